import { memo } from '../base/memo.js'
import type { Contract } from './contract.js'
import type { Declared } from './declared.js'
import type { Endpoint, Paging } from './endpoints.js'
import { ifStated } from './open.js'
import { fieldsSelectedBy } from './path-lookups.js'
import { type Field, fieldWith, isHideable, isShown, type Shape } from './resources.js'
import type { Transition } from './states.js'
import { isBefore } from './versioning.js'

export const resourceOf = ({ shapes }: Contract, { does }: Endpoint): Shape | undefined =>
  'resource' in does ? shapes.get(does.resource) : undefined

/** Whether the endpoint changes a record that is already there. */
export const writesExisting = ({ does }: Endpoint): boolean =>
  ['update', 'replace', 'put', 'delete', 'move'].includes(does.kind)

/** Whether it updates or deletes every record that passes its filters. */
export const writesMany = ({ does, parameters }: Endpoint): boolean =>
  does.kind !== 'list' && parameters.some(({ kind }) => kind === 'filter')

export function pagingOf({ does, settings }: Endpoint): Paging | undefined {
  const paging = ifStated(settings.paging)
  return does.kind === 'list' && paging !== 'none' ? paging : undefined
}

/** The names of an endpoint's own parameters and those of its paging. */
export function parameterNamesOf(endpoint: Endpoint): string[] {
  const paging = pagingOf(endpoint)
  const ofPaging = [paging?.positionParameter, paging?.backParameter, paging?.endParameter, paging?.sizeParameter]
  return [...endpoint.parameters.map(({ name }) => name), ...ofPaging.filter((name) => name !== undefined)]
}

/** Whether the endpoint is a list whose parameters may be members of a JSON body. */
export const takesParametersInBody = (endpoint: Endpoint): boolean =>
  endpoint.method !== 'GET' &&
  endpoint.method !== 'HEAD' &&
  endpoint.does.kind === 'list' &&
  parameterNamesOf(endpoint).length > 0

export const existsIn = ({ versioning }: Contract, { since }: Endpoint, version: string | undefined): boolean =>
  since === undefined || version === undefined || !isBefore(versioning, version, since)

const MOVES_OF_ACTIONS: Partial<Record<string, readonly string[]>> = {
  create: ['create'],
  update: ['update'],
  replace: ['update'],
  put: ['create', 'update'],
}

/** The rows of part 3 that a request to the endpoint can take. */
export function movesOf({ machines }: Contract, { does }: Endpoint): Transition[] {
  if (!('resource' in does)) return []
  const moves = does.kind === 'move' ? [does.move] : (MOVES_OF_ACTIONS[does.kind] ?? [])
  return machines.get(does.resource)?.transitions.filter(({ move }) => moves.includes(move)) ?? []
}

const createdIn = memo(
  ({ endpoints }: Contract) =>
    new Set(endpoints.flatMap(({ does }) => (does.kind === 'create' || does.kind === 'put' ? [does.resource] : []))),
)

/** Whether the resource's records are made up when they are first asked for, since no endpoint creates any. */
export const isPresumed = (contract: Contract, { name, policies }: Shape): boolean =>
  policies.uncreatedRecords === 'made up' && !createdIn(contract).has(name)

/** Whether it is OpenAPI that describes a body, and not a shape or `none`. */
export const isDeclared = (endpoint: Endpoint, side: 'request' | 'response'): boolean =>
  endpoint.declared !== undefined && (ifStated(endpoint[side])?.kind ?? 'declared') === 'declared'

/** OpenAPI's declaration, if the success is written by it: with its statuses, media types and headers, and its body or none. */
export const declaredSuccessOf = ({ declared, response }: Endpoint): Declared | undefined =>
  response.kind === 'shape' || response.kind === 'file' ? undefined : declared

/**
 * The references in the path to records that may not exist for a caller while the endpoint's own do: by their
 * `Visible if`, or by a tenant or an owner that those lack.
 */
export function scopedParents(contract: Contract, endpoint: Endpoint): { field: Field; target: string }[] {
  const resource = resourceOf(contract, endpoint)
  return [...endpoint.pathFields.values()].flatMap((name) => {
    const field = resource?.fields.get(name)
    const parent = contract.shapes.get(field?.schema.reference ?? '')
    if (!resource || !field || !parent) return []
    const isScoped = (['tenant', 'owner'] as const).some(
      (rule) => fieldWith(parent, rule) && !fieldWith(resource, rule),
    )
    return isScoped || isHideable(parent) ? [{ field, target: parent.name }] : []
  })
}

/** The fields that a request need not hold although they are required: those that the path or `Sets` gives, or that `replace` keeps. */
export function fieldsGiven(contract: Contract, endpoint: Endpoint): string[] {
  const { does, sets } = endpoint
  const replaced = does.kind === 'replace' || does.kind === 'put' ? resourceOf(contract, endpoint) : undefined
  const kept = [...(replaced?.fields.values() ?? [])].filter((field) => !isShown(field, true))
  return [
    ...fieldsSelectedBy(endpoint),
    ...(ifStated(sets) ?? []).map(({ field }) => field),
    ...kept.map(({ name }) => name),
  ]
}

/** Whether an endpoint reads the resource: a `read`, a `list`, or a handler's `GET` whose `Response` is the resource. */
export const isReadOf = ({ does, method, response }: Endpoint, { name }: Shape): boolean =>
  does.kind === 'custom'
    ? method === 'GET' && response.kind === 'shape' && response.shape === name
    : (does.kind === 'read' || does.kind === 'list') && does.resource === name
