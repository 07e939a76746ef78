import { memo } from '../../base/memo.js'
import { innermost } from '../../load/tables/field-type.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { CONDITIONS, type Condition } from '../../model/errors.js'
import type { Guard } from '../../model/expression.js'
import { ifStated, isOpen, type OrOpen } from '../../model/open.js'
import { type Field, isServerOwned, type Shape } from '../../model/resources.js'
import type { Transition } from '../../model/states.js'
import { pagingOf, resourceOf, writesExisting } from './endpoint-facts.js'
import { shapesWithin } from './views.js'

/** The conditions, and the codes of the contract's own errors, with which an endpoint can refuse a request. */
export function errorsOf(contract: Contract, endpoint: Endpoint, version: string | undefined): string[] {
  const possible = possibleConditions(contract, endpoint, version)
  const conditions = Object.keys(CONDITIONS).filter((name) => possible[name as Condition])
  const byHandler = endpoint.handler === undefined ? [] : codesForHandlers(contract)
  return [...new Set([...conditions, ...raisedByGuards(contract, endpoint), ...byHandler])]
}

const writes = ({ does }: Endpoint): boolean => ['create', 'update', 'replace', 'put', 'move'].includes(does.kind)

function possibleConditions(
  contract: Contract,
  endpoint: Endpoint,
  version: string | undefined,
): Record<Condition, boolean> {
  const { does, request, response, settings, limits, method } = endpoint
  const { selectedBy, versions } = contract.versioning
  const access = ifStated(endpoint.access)
  const resource = resourceOf(contract, endpoint)
  const fields = [...(resource?.fields.values() ?? [])]
  const hasBody = request.kind === 'shape' || request.kind === 'declared'
  const isChosenId = (field: Field): boolean =>
    field.rules.has('id') && (!isServerOwned(field) || field.rules.has('owner'))
  return {
    malformed: hasBody,
    invalid: hasBody || endpoint.parameters.length > 0 || pagingOf(endpoint) !== undefined,
    unauthenticated: access?.anyone === false,
    forbidden:
      access?.anyone === false &&
      (access.roles.length > 0 || access.requirements.flat().some(({ scopes }) => scopes.length > 0)),
    'not found': canMissRecord(endpoint, resource),
    'wrong method': false,
    'not acceptable': response.kind === 'shape' || response.kind === 'declared',
    'wrong media type': hasBody,
    duplicate:
      (does.kind === 'create' && fields.some(isChosenId)) ||
      (writes(endpoint) && does.kind !== 'move' && fields.some(({ rules }) => rules.has('unique'))),
    'in use': does.kind === 'delete' && heldResources(contract).has(does.resource),
    'illegal move': movesOf(contract, endpoint).some(({ move }) => move !== 'create'),
    stale: settings.conditionalRequests && writesExisting(endpoint),
    'key reused': settings.idempotencyHeader !== undefined && method === 'POST',
    'too large': hasBody && limits.bodySize !== undefined,
    'rate limited': limits.rates.length > 0,
    'timed out': limits.timeOut !== undefined,
    'unknown version': versions.length > 0 && !isOpen(selectedBy),
    'retired version': versions.some(({ name, sunset }) => name === version && sunset !== undefined),
    internal: true,
  }
}

function canMissRecord({ does, pathFields, handler }: Endpoint, resource: Shape | undefined): boolean {
  if (does.kind === 'open' || does.kind === 'custom') return handler !== undefined
  if (does.kind !== 'list' && does.kind !== 'create' && does.kind !== 'put') return true
  return [...pathFields.values()].some((name) => resource?.fields.get(name)?.schema.reference !== undefined)
}

/** Those whose records a reference can keep from being deleted, directly or at the end of a cascade. */
const heldResources = memo((contract: Contract): ReadonlySet<string> => {
  const references = resourcesOf(contract).flatMap((resource) =>
    shapesWithin(contract, resource)
      .flatMap(({ fields }) => [...fields.values()])
      .flatMap(({ schema, rules }) => {
        const target = innermost(schema).reference
        if (target === undefined || rules.has('detach') || rules.has('derived')) return []
        return [{ from: resource.name, target, cascades: rules.has('cascade') }]
      }),
  )
  const held = new Set(references.filter(({ cascades }) => !cascades).map(({ target }) => target))
  for (const name of held) for (const { from, target } of references) if (from === name) held.add(target)
  return held
})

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

function raisedByGuards(contract: Contract, endpoint: Endpoint): string[] {
  const raised = (guard: OrOpen<Guard> | undefined, usual: Condition): string[] =>
    guard === undefined || isOpen(guard) || isOpen(guard.otherwise) ? [] : [guard.otherwise ?? usual]
  const mustHold = writes(endpoint) ? (resourceOf(contract, endpoint)?.mustHold ?? []) : []
  return [
    ...raised(endpoint.guard, 'forbidden'),
    ...movesOf(contract, endpoint).flatMap(({ guard }) => raised(guard, 'illegal move')),
    ...mustHold.flatMap((guard) => raised(guard, 'invalid')),
  ]
}

/** An error of the contract's own that no cell raises is there for the handlers. */
const codesForHandlers = memo((contract: Contract): string[] => {
  const raised = new Set(contract.endpoints.flatMap((endpoint) => raisedByGuards(contract, endpoint)))
  return contract.errors.rules.flatMap(({ condition, code }) =>
    condition === undefined && typeof code === 'string' && !raised.has(code) ? [code] : [],
  )
})
