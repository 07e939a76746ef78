import { memo } from '../base/memo.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import { deletedWith, detachedBy } from '../model/deleting.js'
import type { Endpoint } from '../model/endpoints.js'
import type { Guard } from '../model/expression.js'
import { ifStated } from '../model/open.js'
import type { Resource } from '../model/resources.js'
import { dependsOnTenant, reachOf } from './reach.js'
import { type WayBack, waysBack } from './search/ways-back.js'

/** A `Must hold` that a write to another record can break. */
export interface SharedRule {
  readonly resource: Resource
  readonly guard: Guard
  /** The fields of other records that it reads, by resource. */
  readonly reads: ReadonlyMap<string, ReadonlySet<string>>
}

/**
 * The contract's shared rules. A rule that reads the request or the time is left out: it is about one write, so it
 * applies only when its own record is written.
 */
export const sharedRulesOf: (contract: Contract) => readonly SharedRule[] = memo((contract) =>
  resourcesOf(contract).flatMap((resource) =>
    resource.mustHold.flatMap((rule) => {
      const guard = ifStated(rule)
      const reach = guard && reachOf(contract, guard.holds, resource)
      return guard && reach?.names.size === 0 && reach.fetched.size > 0
        ? [{ resource, guard, reads: reach.fetched }]
        : []
    }),
  ),
)

export const rulesReading = (contract: Contract, resource: string): SharedRule[] =>
  sharedRulesOf(contract).filter(({ reads }) => reads.has(resource))

/** The errors with which the rules of other records can refuse a request to the endpoint. */
export function errorsOfOthers(contract: Contract, { does }: Endpoint): string[] {
  if (!('resource' in does) || does.kind === 'read' || does.kind === 'list') return []
  const written =
    does.kind === 'delete'
      ? [...deletedWith(contract, does.resource), ...detachedBy(contract, does.resource).map(({ name }) => name)]
      : [does.resource]
  const mayBreak = ({ guard, resource }: SharedRule, name: string): boolean =>
    waysBack(contract, guard.holds, resource).some(({ from, steps }) => from.name === name && canLead(steps, does.kind))
  return written.flatMap((name) =>
    rulesReading(contract, name).flatMap((rule) =>
      mayBreak(rule, name) ? [ifStated(rule.guard.otherwise) ?? 'invalid'] : [],
    ),
  )
}

/**
 * Whether a way back can find any record after `action`. One that starts with a reference cannot after `create` or
 * `delete`, since nothing refers to a new record or to a deleted one.
 */
export const canLead = ([first]: WayBack['steps'], action: string): boolean =>
  first?.by !== 'reference' || (action !== 'create' && action !== 'delete')

/** Whether the rule belongs to a resource that all tenants share, but reads records that belong to a tenant. */
export const spansTenants = (contract: Contract, { resource, guard }: SharedRule): boolean =>
  dependsOnTenant(contract, resource, reachOf(contract, guard.holds, resource))
