import { Failure } from '../../base/failure.js'
import { memo } from '../../base/memo.js'
import { suggest } from '../../base/nearest.js'
import type { Random } from '../../base/random.js'
import { programFor } from '../../expr/programs.js'
import { accountsOf, actsOn, signsUp } from '../../model/accounts.js'
import { consequencesAt } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { writesMany } from '../../model/endpoint-facts.js'
import { type Does, type Endpoint, nameOf, showDoes } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import { isStatedEndpoint, type StatedEndpoint, type StatedTransition } from '../../model/openness.js'
import { allLookups, lookupsOf } from '../../model/path-lookups.js'
import type { Field } from '../../model/resources.js'
import { timeOf } from '../../model/states.js'
import { requestContents } from '../exchange/schemas.js'
import { rowsOf } from '../oracle/moves.js'

/** The endpoints whose outcome the oracle can predict. */
export const predictable = memo((contract: Contract): readonly StatedEndpoint[] =>
  contract.endpoints
    .filter((endpoint) => isStatedEndpoint(contract, endpoint))
    .filter(
      (endpoint) => endpoint.does.kind !== 'custom' && !writesMany(endpoint) && !changesCallers(contract, endpoint),
    ),
)

/**
 * Whether an endpoint could change who verify's callers are, or looks beyond their tenants. Only the probes of accounts
 * use those, with users of their own.
 */
export function changesCallers(contract: Contract, endpoint: Endpoint): boolean {
  const { users, sessions, memberships, organisations } = accountsOf(contract)
  const writes = !['read', 'list'].includes(endpoint.does.kind) && !signsUp(contract, endpoint)
  return (
    endpoint.settings.acrossTenants ||
    actsOn(endpoint, sessions) ||
    (writes && [users, memberships, organisations].some((resource) => actsOn(endpoint, resource)))
  )
}

/** The endpoints of which the contract says enough to send them anything. */
export const checkable = (contract: Contract): Endpoint[] =>
  contract.endpoints.filter(
    (endpoint) =>
      !isOpen(endpoint.access) &&
      !changesCallers(contract, endpoint) &&
      (endpoint.declared || isStatedEndpoint(contract, endpoint)),
  )

/** The endpoints that can be sent something, but whose behaviour is open or custom. */
export const openEndpoints = memo((contract: Contract): readonly Endpoint[] =>
  checkable(contract).filter((endpoint) => isOpenEndpoint(contract, endpoint)),
)

export const isOpenEndpoint = (contract: Contract, endpoint: Endpoint): boolean =>
  !isStatedEndpoint(contract, endpoint) || endpoint.does.kind === 'custom' || writesMany(endpoint)

const byName = memo((contract: Contract) => new Map(contract.endpoints.map((one) => [nameOf(one), one])))

/** An endpoint as the contract has it, without what has been proposed for it. */
export const asWritten = (stated: Contract, endpoint: Endpoint): Endpoint =>
  stated.endpoints.includes(endpoint) ? endpoint : (byName(stated).get(nameOf(endpoint)) ?? endpoint)

const namesOf = (endpoint: Endpoint): string[] => [
  nameOf(endpoint),
  ...(isOpen(endpoint.does) ? [] : [showDoes(endpoint.does)]),
]

/** The endpoints that a user names as `GET /orders` or `list Order`. Throws a `Failure` for a name that fits none. */
export function endpointsNamed({ endpoints }: Contract, names: readonly string[]): Endpoint[] {
  return names.flatMap((name) => {
    const found = endpoints.filter((one) => namesOf(one).some((known) => known.toLowerCase() === name.toLowerCase()))
    if (found.length > 0) return found
    throw new Failure(`The contract has no endpoint "${name}".`, suggest(name, endpoints.flatMap(namesOf)))
  })
}

/** The predictable endpoints with one of `actions` on a resource, in that order and then by fewest conditions. */
export function endpointsFor(contract: Contract, resource: string, ...actions: Does['kind'][]): StatedEndpoint[] {
  const conditions = ({ selects, guard, pathFields, pathSteps, response }: Endpoint): number =>
    // One that serves a file shows nothing else of the record, and so comes last.
    10 * Number(response.kind === 'file') +
    Number(selects !== undefined) +
    Number(guard !== undefined) +
    (pathFields.size + pathSteps.size) / 10
  return actions.flatMap((action) =>
    predictable(contract)
      .filter(({ does }) => does.kind === action && 'resource' in does && does.resource === resource)
      // A read that has effects is no way to look at a record.
      .filter((endpoint) => action !== 'read' || consequencesAt(contract, endpoint).effects.length === 0)
      .sort((a, b) => conditions(a) - conditions(b)),
  )
}

export function endpointsTaking(
  contract: Contract,
  resource: string,
  { move }: Pick<StatedTransition, 'move'>,
): StatedEndpoint[] {
  if (move === 'create') return endpointsFor(contract, resource, 'create')
  if (move === 'update')
    return endpointsFor(contract, resource, 'update', 'replace', 'put').filter(
      (endpoint) => requestContents(endpoint).length > 0,
    )
  return endpointsFor(contract, resource, 'move').filter(({ does }) => 'move' in does && does.move === move)
}

/** The shortest list of transitions that requests can take between two states. With `random`, any of the shortest. */
export function routeTo(
  contract: Contract,
  resource: string,
  from: string,
  to: string,
  random?: Random,
): StatedTransition[] | undefined {
  const rows = rowsOf(contract, resource).filter((row) => endpointsTaking(contract, resource, row).length > 0)
  const order = new Map(rows.map((row) => [row, random?.fraction() ?? Number(row.guard !== undefined)]))
  rows.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0))
  const routes = new Map<string, StatedTransition[]>([[from, []]])
  for (const [state, route] of routes) {
    for (const row of rows) if (row.from.includes(state) && !routes.has(row.to)) routes.set(row.to, [...route, row])
  }
  return routes.get(to)
}

/** The fields by which some path finds a record that it goes through. */
export const lookedUpFields = memo(
  (contract: Contract): ReadonlySet<Field> =>
    new Set(
      contract.endpoints.flatMap((endpoint) =>
        allLookups(lookupsOf(contract, endpoint)).flatMap(({ parameters }) => [...parameters.values()]),
      ),
    ),
)

/** The fields that some `After` reads. */
export const timingFields = memo(
  (contract: Contract): ReadonlySet<Field> =>
    new Set(
      [...contract.machines.values()].flatMap(({ resource, transitions }) =>
        transitions
          .flatMap((row) => timeOf(row) ?? [])
          .flatMap((time) => [...programFor(contract, time).fieldsOf('self')])
          .flatMap((name) => contract.shapes.get(resource)?.fields.get(name) ?? []),
      ),
    ),
)
