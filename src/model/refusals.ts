import { memo } from '../base/memo.js'
import { signsIn, tenantPlaceOf } from './accounts.js'
import type { Access } from './authentication.js'
import { consequencesAt } from './consequences.js'
import type { Contract } from './contract.js'
import type { Parameter } from './declared.js'
import { canBeHeld, detachedBy } from './deleting.js'
import { actionOfEffect, type Effect } from './effects.js'
import { existsIn, movesOf, pagingOf, resourceOf, takesParametersInBody, writesExisting } from './endpoint-facts.js'
import type { Endpoint } from './endpoints.js'
import { CONDITIONS, type Condition } from './errors.js'
import type { Guard } from './expression.js'
import { ifStated, isOpen, type OrOpen } from './open.js'
import { fieldsSelectedBy } from './path-lookups.js'
import { type Field, isFixed, isHideable, isServerOwned, type Shape } from './resources.js'
import { type Uniqueness, uniquenessesOf } from './uniqueness.js'

/** Whether a condition can arise at an endpoint in a version. With no version, whether it can in any. */
type Arises = (contract: Contract, endpoint: Endpoint, version: string | undefined) => boolean

/** The conditions, and the codes of the contract's own errors, with which an endpoint can refuse a request. */
export function refusalsAt(contract: Contract, endpoint: Endpoint, version?: string): string[] {
  const conditions = (Object.keys(CONDITIONS) as Condition[]).filter((name) =>
    ARISES[name](contract, endpoint, version),
  )
  const byHandler = isHandled(contract, endpoint) ? codesForHandlers(contract) : []
  return [...new Set([...conditions, ...raisedByGuards(contract, endpoint), ...byHandler])]
}

/** As `refusalsAt`, for one condition. It reads no more of the endpoint than that needs. */
export const canArise = (contract: Contract, endpoint: Endpoint, condition: Condition): boolean =>
  ARISES[condition](contract, endpoint, undefined) || raisedByGuards(contract, endpoint).includes(condition)

/**
 * The conditions with which the event stream can refuse a request. It is not an endpoint of part 4: it admits any known
 * caller, and takes no body.
 */
export function refusalsAtStream(contract: Contract, version?: string): Condition[] {
  const arises: Partial<Record<Condition, boolean>> = {
    unauthenticated: contract.authentication.schemes.length > 0,
    'not acceptable': true,
    'rate limited': contract.limits.rates.length > 0,
    'unknown version': selectsVersion(contract),
    'retired version': hasSunset(contract, version),
    internal: true,
  }
  return (Object.keys(arises) as Condition[]).filter((condition) => arises[condition])
}

const isHandled = (contract: Contract, endpoint: Endpoint): boolean =>
  endpoint.handler !== undefined || consequencesAt(contract, endpoint).handled.length > 0

const takesBody: Arises = (_, endpoint) =>
  endpoint.request.kind === 'shape' || endpoint.request.kind === 'declared' || takesParametersInBody(endpoint)

const creates = ({ does }: Endpoint): boolean => does.kind === 'create' || does.kind === 'put'

const writes = (endpoint: Endpoint): boolean =>
  creates(endpoint) || (writesExisting(endpoint) && endpoint.does.kind !== 'delete')

const selectsVersion = ({ versioning }: Contract): boolean =>
  versioning.versions.length > 0 && !isOpen(versioning.selectedBy)

const hasSunset = ({ versioning }: Contract, version: string | undefined): boolean =>
  versioning.versions.some(({ name, sunset }) => name === (version ?? name) && sunset !== undefined)

const fieldsOf = (contract: Contract, endpoint: Endpoint): Field[] => [
  ...(resourceOf(contract, endpoint)?.fields.values() ?? []),
]

const fieldsInPath = (contract: Contract, endpoint: Endpoint): Field[] =>
  fieldsOf(contract, endpoint).filter(({ name }) => [...endpoint.pathFields.values()].includes(name))

const canBeInvalid: Arises = (contract, endpoint, version) => {
  const paging = pagingOf(endpoint)
  return (
    takesBody(contract, endpoint, version) ||
    endpoint.parameters.length > 0 ||
    (paging?.positionParameter ?? paging?.sizeParameter) !== undefined ||
    // The path gives a new record these fields, so they must keep their rules.
    (creates(endpoint) && fieldsInPath(contract, endpoint).some(({ schema }) => schema.reference === undefined)) ||
    (endpoint.declared?.parameters ?? []).some((parameter) => canBeBroken(contract, endpoint, parameter))
  )
}

const DESCRIBES = ['type', 'title', 'description', 'examples', 'knownValues', 'default', 'deprecated', 'at']

/**
 * Whether a declared parameter can make a request `invalid`. The version selector cannot, since it has errors of its
 * own. Nor can a path field, since a value that fits no record is `not found`.
 */
function canBeBroken({ versioning }: Contract, { pathFields, pathSteps }: Endpoint, parameter: Parameter): boolean {
  const { name, schema, required } = parameter
  const selector = ifStated(versioning.selectedBy)
  const selecting = selector?.in !== parameter.in ? undefined : selector.in === 'path' ? 'version' : selector.name
  if (
    name.toLowerCase() === selecting?.toLowerCase() ||
    (parameter.in === 'path' && (pathFields.has(name) || pathSteps.has(name)))
  )
    return false
  const takesAnyText =
    (schema.type ?? 'string') === 'string' &&
    Object.entries(schema).every(([keyword, value]) => value === undefined || DESCRIBES.includes(keyword))
  return !takesAnyText || (required && parameter.in !== 'path')
}

const canBeForbidden: Arises = (contract, endpoint) => {
  const { requirements, roles }: Omit<Access, 'anyone'> = ifStated(endpoint.access) ?? { requirements: [], roles: [] }
  const credentials = requirements.flat()
  const mayNameNone = tenantPlaceOf(contract, endpoint)?.in === 'header'
  // A new record takes these from the caller, whose JWT may name no tenant, and whose id may be no integer.
  const mayNotFit = ({ rules, schema }: Field): boolean =>
    (rules.has('tenant') && (mayNameNone || credentials.some(({ scheme }) => scheme.kind === 'JWT'))) ||
    ((rules.has('tenant') || rules.has('owner')) && schema.type === 'integer')
  return (
    roles.length > 0 ||
    credentials.some(({ scopes }) => scopes.length > 0) ||
    (creates(endpoint) && fieldsOf(contract, endpoint).some(mayNotFit))
  )
}

const canBeNotFound: Arises = (contract, endpoint, version) => {
  const { does, handler } = endpoint
  if (!existsIn(contract, endpoint, version ?? contract.versioning.versions[0]?.name)) return true
  if (tenantPlaceOf(contract, endpoint)) return true
  if (!('resource' in does)) return handler !== undefined
  if (endpoint.pathSteps.size > 0) return true
  if (does.kind !== 'list' && !creates(endpoint)) return true
  const mustAgree = creates(endpoint) && resourceOf(contract, endpoint)?.policies.paths !== 'trusted'
  return fieldsInPath(contract, endpoint).some(
    (field) => (field.schema.items ?? field.schema).reference !== undefined || (mustAgree && isServerOwned(field)),
  )
}

/** Matches an expression that generates an id. Such an id is never a duplicate: the server retries if it is taken. */
const DRAWS = /\b(?:random|uuid|sequence|any)\s*\(/

/** Whether clearing a reference can make a record the same as another that has none. */
const isUniqueWithDetached = (shape: Shape): boolean =>
  uniquenessesOf(shape).some(({ field, fields }) =>
    fields.some((other) => other !== field && other.rules.has('detach')),
  )

const canBeDuplicate: Arises = (contract, endpoint) => {
  const { does, selects } = endpoint
  if (does.kind === 'delete') return detachedBy(contract, does.resource).some(isUniqueWithDetached)
  if (!writes(endpoint)) return false
  const resource = resourceOf(contract, endpoint)
  const set = [endpoint, ...movesOf(contract, endpoint)].flatMap(({ sets }) => ifStated(sets) ?? [])
  const canChange = (field: Field): boolean =>
    field.rules.has('recomputed') ||
    set.some((assignment) => assignment.field === field.name) ||
    (does.kind !== 'move' && !isServerOwned(field) && !isFixed(field))
  const canBeTaken = (id: Field): boolean => {
    const computed = ifStated(id.serverSets)
    if (does.kind === 'create') return computed ? !DRAWS.test(computed.text) : !id.rules.has('read-only')
    // `put` replaces the record that has the id, unless something more selects and so hides it.
    const selectsById =
      !selects &&
      !isHideable(resource) &&
      fieldsSelectedBy(endpoint).length === 1 &&
      fieldsInPath(contract, endpoint).includes(id)
    return does.kind === 'put' && !isServerOwned(id) && !selectsById
  }
  const isAtStake = ({ field, fields }: Uniqueness): boolean =>
    (!field.rules.has('id') || field.unique !== undefined) && (creates(endpoint) || fields.some(canChange))
  return (
    fieldsOf(contract, endpoint).some((field) => field.rules.has('id') && canBeTaken(field)) ||
    (resource !== undefined && uniquenessesOf(resource).some(isAtStake))
  )
}

const canBeIllegal: Arises = (contract, endpoint) => {
  const { does } = endpoint
  const rows = movesOf(contract, endpoint)
  if (does.kind !== 'move') return rows.some(({ move }) => move === 'update')
  const states = contract.machines.get(does.resource)?.states ?? []
  return states.some((state) => !rows.some(({ from }) => ifStated(from)?.includes(state)))
}

/**
 * For each condition, whether the service can raise it without a guard. Keep in step with `server/request` and
 * `engine`.
 */
const ARISES: Readonly<Record<Condition, Arises>> = {
  malformed: takesBody,
  invalid: canBeInvalid,
  // A credential that is sent must be good, also where none is needed.
  unauthenticated: (_, { access }) => !isOpen(access) && (!access.anyone || access.requirements.length > 0),
  forbidden: canBeForbidden,
  'not found': canBeNotFound,
  'wrong method': () => false,
  'not acceptable': (_, { response, templates }) =>
    response.kind === 'shape' || response.kind === 'declared' || templates.reply !== undefined,
  'wrong media type': takesBody,
  duplicate: canBeDuplicate,
  'in use': (contract, { does }) => does.kind === 'delete' && canBeHeld(contract, does.resource),
  'illegal move': canBeIllegal,
  stale: (_, endpoint) => endpoint.settings.conditionalRequests && writesExisting(endpoint),
  'key reused': (_, { method, settings }) => method === 'POST' && settings.idempotencyHeader !== undefined,
  // Where the contract states no limit, the service has a ceiling of its own for a body and for a handler.
  'too large': takesBody,
  'rate limited': (contract, endpoint) => endpoint.limits.rates.length > 0 || signsIn(contract, endpoint),
  'timed out': (contract, endpoint) => endpoint.limits.timeOut !== undefined || isHandled(contract, endpoint),
  'unknown version': selectsVersion,
  'retired version': (contract, _, version) => hasSunset(contract, version),
  internal: () => true,
}

const raisedByGuards = (contract: Contract, endpoint: Endpoint): string[] => guardErrors(contract)(endpoint)

const guardErrors = memo((contract: Contract) => memo((endpoint: Endpoint) => findGuardErrors(contract, endpoint)))

const raised = (guard: OrOpen<Guard> | undefined, usual: Condition): string[] =>
  guard === undefined || isOpen(guard) ? [] : [ifStated(guard.otherwise) ?? usual]

/** The errors with which the write that an effect makes can be refused. */
function raisedByEffect(contract: Contract, { does, sets }: Effect): string[] {
  const resource = isOpen(does) ? undefined : contract.shapes.get(does.resource)
  if (isOpen(does) || !resource) return []
  const rulesOf = ({ mustHold }: Shape): string[] => mustHold.flatMap((guard) => raised(guard, 'invalid'))
  if (does.kind === 'delete')
    return [
      ...(canBeHeld(contract, resource.name) ? ['in use'] : []),
      ...detachedBy(contract, resource.name).flatMap(rulesOf),
    ]
  const action = actionOfEffect(does)
  const rows = contract.machines.get(resource.name)?.transitions.filter(({ move }) => move === action) ?? []
  const mayClash = ({ rules, serverSets }: Field): boolean =>
    rules.has('unique') || (rules.has('id') && action === 'create' && !DRAWS.test(ifStated(serverSets)?.text ?? ''))
  return [
    ...(ifStated(sets)?.length ? ['invalid'] : []),
    ...([...resource.fields.values()].some(mayClash) ? ['duplicate'] : []),
    ...(action === 'update' ? [] : rows.flatMap(({ guard }) => raised(guard, 'illegal move'))),
    ...rulesOf(resource),
  ]
}

function findGuardErrors(contract: Contract, endpoint: Endpoint): string[] {
  const { does } = endpoint
  const own = writes(endpoint) ? resourceOf(contract, endpoint) : undefined
  const written = does.kind === 'delete' ? detachedBy(contract, does.resource) : own ? [own] : []
  return [
    ...raised(endpoint.guard, 'forbidden'),
    ...movesOf(contract, endpoint).flatMap(({ guard }) => raised(guard, 'illegal move')),
    ...written.flatMap(({ mustHold }) => mustHold.flatMap((guard) => raised(guard, 'invalid'))),
    ...consequencesAt(contract, endpoint).effects.flatMap((effect) => raisedByEffect(contract, effect)),
  ]
}

/** The codes that handlers are taken to raise: the contract's own errors that no endpoint's guards raise. */
const codesForHandlers = memo((contract: Contract): string[] => {
  const raised = new Set(contract.endpoints.flatMap((endpoint) => raisedByGuards(contract, endpoint)))
  return contract.errors.rules.flatMap(({ condition, code }) =>
    condition === undefined && typeof code === 'string' && !raised.has(code) ? [code] : [],
  )
})
