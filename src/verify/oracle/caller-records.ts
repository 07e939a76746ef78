import { type Contract, resourcesOf } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Field, Resource } from '../../model/resources.js'

/** The member of `caller` that a field is set from. */
export function callerKeyOf({ rules, serverSets }: Field): 'id' | 'tenant' | undefined {
  const text = ifStated(serverSets)?.text.trim()
  if (rules.has('owner') || text === 'caller.id') return 'id'
  return rules.has('tenant') || text === 'caller.tenant' ? 'tenant' : undefined
}

/**
 * The member of `caller` that is the id of a resource's records, as a member's id may be `caller.id`. That shows in the
 * id's own `Server sets`, or in that of a reference to the resource.
 */
export function callerKeyFor(contract: Contract, { name, id }: Resource): 'id' | 'tenant' | undefined {
  const references = resourcesOf(contract).flatMap(({ fields }) =>
    [...fields.values()].filter(({ schema }) => schema.reference === name),
  )
  return [id, ...references].map(callerKeyOf).find((key) => key !== undefined)
}
