import { own } from '../../base/json.js'
import { type Contract, resourceNamed, resourcesOf } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Field, Resource } from '../../model/resources.js'
import type { Actor } from './actor.js'
import { type Entry, idOf, isGone, isKeyOf, type Ledger } from './ledger.js'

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

/** The user, the organisation or the membership with which verify enrolled a caller. */
export const enrolledAs = (ledger: Ledger, resource: string, caller: Actor | undefined): Entry | undefined =>
  ledger
    .of(resource)
    .find((entry) => entry.isEnrolled && (!caller || entry.by === caller || isKeyOf(caller, idOf(entry))))

/** The one record that a caller, or its tenant, can have, since a field that must be unique is set from that. */
export function onlyOneOf(
  { contract, ledger }: { readonly contract: Contract; readonly ledger: Ledger },
  resource: string,
  caller: Actor | undefined,
): Entry | undefined {
  for (const field of resourceNamed(contract, resource).fields.values()) {
    const key = field.rules.has('id') || field.rules.has('unique') ? callerKeyOf(field) : undefined
    if (key === undefined) continue
    const isCallers = ({ fields, by }: Entry): boolean =>
      by === caller || (caller?.[key] !== undefined && own(fields, field.name) === caller[key])
    const found = ledger.of(resource).find((entry) => !isGone(entry) && !entry.isRemoved && isCallers(entry))
    if (found) return found
  }
  return undefined
}
