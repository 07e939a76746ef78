import { memo } from '../../base/memo.js'
import { plainName } from '../../base/words.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import { isPresumed } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Field, Resource } from '../../model/resources.js'
import { literalsOf, parameterNames, splitTemplate } from '../../wire/path-template.js'
import { endpointsOf } from '../resource-names.js'
import { isKey, linkOf } from './links.js'

/** A path parameter that stands above a record. */
export interface Level {
  readonly parameter: string
  readonly field: Field
  /** The path up to the parameter, without names, so that it is the same for all endpoints below it. */
  readonly prefix: string
}

/** A place where a resource's records lie, such as `/projects/{id}/tasks`. */
export interface Collection {
  readonly endpoint: Endpoint
  readonly levels: readonly Level[]
  /** The resource that the path names above them, and for each field that the path gives, the parent's field. */
  readonly parent?: { readonly resource: Resource; readonly fields: ReadonlyMap<Field, Field> }
  /** Whether it holds one record, which its path names with no key. */
  readonly isSingle: boolean
}

const ON_ONE = ['read', 'update', 'replace', 'put', 'delete'] as const

/** The `prefix` of the parameter that has this index in a path. */
export const prefixOf = (path: string, index: number): string =>
  `${literalsOf(path)
    .slice(0, index + 1)
    .join('{}')}{}`

/** The parameters of an endpoint's path that give fields of its resource, in order. */
export function levelsOf({ path, pathFields }: Endpoint, resource: Resource): Level[] {
  return parameterNames(path).flatMap((parameter, index) => {
    const field = resource.fields.get(pathFields.get(parameter) ?? '')
    return field ? { parameter, field, prefix: prefixOf(path, index) } : []
  })
}

/** Whether the resource's records are worth making: a list shows them, or nothing makes them up on demand. */
export const isFillable = (contract: Contract, resource: Resource): boolean =>
  endpointsOf(contract, resource, 'list').length > 0 ||
  (endpointsOf(contract, resource, 'read').length > 0 && !isPresumed(contract, resource))

/** A resource's collections, with the one that shows most first. They are its lists, or else where it is read. */
export const collectionsOf: (contract: Contract) => (resource: Resource) => readonly Collection[] = memo(
  (contract: Contract) =>
    memo((resource: Resource) => {
      const lists = endpointsOf(contract, resource, 'list')
      const found = (lists.length > 0 ? lists : endpointsOf(contract, resource, 'read')).map((endpoint): Collection => {
        const all = levelsOf(endpoint, resource)
        const levels = lists.length === 0 && endsInOwnKey(contract, endpoint, resource) ? all.slice(0, -1) : all
        const isSingle = lists.length === 0 && levels === all && !endpoint.selects
        return { endpoint, levels, isSingle, parent: parentOf(contract, resource, levels) }
      })
      const rank = ({ levels, endpoint }: Collection): number => 2 * levels.length + Number(Boolean(endpoint.selects))
      return found.toSorted((a, b) => rank(a) - rank(b))
    }),
)

function endsInOwnKey(contract: Contract, endpoint: Endpoint, resource: Resource): boolean {
  const last = levelsOf(endpoint, resource).at(-1)
  return (
    last !== undefined && (recordsAt(contract).get(last.prefix)?.resource === resource || endsInParameter(endpoint))
  )
}

const endsInParameter = ({ path }: Endpoint): boolean => /\}(?:\.\w+|\))?\/?$/.test(splitTemplate(path).path)

/** For each path that names one record, its resource and the levels of that path. */
const recordsAt = memo((contract: Contract) => {
  const found = new Map<string, { resource: Resource; levels: readonly Level[] }>()
  for (const endpoint of contract.endpoints.toReversed()) {
    const { does } = endpoint
    if (!('resource' in does) || !ON_ONE.some((kind) => kind === does.kind) || !endsInParameter(endpoint)) continue
    const resource = resourceNamed(contract, does.resource)
    const levels = levelsOf(endpoint, resource)
    const last = levels.at(-1)
    if (last) found.set(last.prefix, { resource, levels })
  }
  return found
})

/** The nearest resource that the path names: by an endpoint for one of its records, by a reference, or by its list. */
function parentOf(contract: Contract, child: Resource, levels: readonly Level[]): Collection['parent'] {
  for (const level of levels.toReversed()) {
    const { field, parameter, prefix } = level
    const link = linkOf(contract, child, parameter, field.schema)
    const isStated = (field.schema.items ?? field.schema).reference !== undefined
    const byLink = link && { resource: link.target, levels: [{ ...level, field: link.key }] }
    const byPath = recordsAt(contract).get(prefix)
    const found =
      isStated && byPath?.resource !== link?.target ? byLink : (byPath ?? listedAt(contract, level) ?? byLink)
    if (!found || found.resource === child || !(isStated || isFillable(contract, found.resource))) continue
    const pairs = levels.flatMap((own) =>
      found.levels.filter((its) => its.prefix === own.prefix).map((its) => [own.field, its.field] as const),
    )
    return { resource: found.resource, fields: new Map(pairs) }
  }
  return undefined
}

/** The resource that is listed just above a level, where no endpoint names one of its records. */
function listedAt(contract: Contract, level: Level): { resource: Resource; levels: Level[] } | undefined {
  const list = contract.endpoints.find(
    ({ does, path }) => does.kind === 'list' && `${literalsOf(path).join('{}').replace(/\/$/, '')}/{}` === level.prefix,
  )
  if (!list || !('resource' in list.does)) return undefined
  const resource = resourceNamed(contract, list.does.resource)
  const fields = [...resource.fields.values()]
  const named = fields.find((field) => isKey(field) && plainName(level.parameter).endsWith(plainName(field.name)))
  return { resource, levels: [...levelsOf(list, resource), { ...level, field: named ?? resource.id }] }
}
