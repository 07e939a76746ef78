import { type Json, type JsonObject, own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { isHidden, type Resource, type Shape } from '../../model/resources.js'
import { type Entry, idOf, isCallersOwn, type Ledger } from './ledger.js'
import { sameValue } from './values.js'

// No reply to a write gives the id of a record that its effect makes. Such a record is known by its other fields.

export const isNamed = ({ unseen, resource }: Entry): boolean => !unseen.has(resource.id.name)

/** Whether the fields that a reply shows, as `shape`, agree with all that is known of the record. */
export const mayShow = (contract: Contract, entry: Entry, seen: JsonObject, shape: Shape | undefined): boolean =>
  [...entry.resource.fields.values()].every((field) => {
    const { name, schema, rules } = field
    const isShown = own(seen, name) !== undefined || shape?.fields.has(name)
    if (!isShown || entry.unseen.has(name) || isHidden(field) || rules.has('derived')) return true
    return sameValue(contract, schema, own(entry.fields, name) ?? null, own(seen, name))
  })

/**
 * For each of the records that a list shows under ids that verify does not know, the unnamed entry that it must be.
 * That is sure if both refer to a record of verify's own, and neither fits any other.
 */
export function entriesShownAs(
  contract: Contract,
  ledger: Ledger,
  resource: Resource,
  strangers: readonly JsonObject[],
  shape: Shape | undefined,
): Map<JsonObject, Entry> {
  const unnamed = strangers.length > 0 ? ledger.of(resource.name).filter((one) => one.isOfEffect && !isNamed(one)) : []
  if (unnamed.length === 0) return new Map()
  const isOwn = (target: string, id: Json | undefined): boolean =>
    ledger
      .of(target)
      .some((one) => idOf(one) === id && one.lifecycle === 'live' && !one.mayHaveChildren && !isCallersOwn(one))
  const pairs = strangers.flatMap((seen): [JsonObject, Entry][] => {
    const tie = [...resource.fields.values()].find(
      ({ name, schema }) => schema.reference !== undefined && isOwn(schema.reference, own(seen, name) ?? null),
    )
    if (!tie) return []
    const [entry, ...rivals] = unnamed
      .filter(({ fields, unseen }) => unseen.has(tie.name) || own(fields, tie.name) === own(seen, tie.name))
      .filter((one) => mayShow(contract, one, seen, shape))
    return entry?.lifecycle === 'live' && rivals.length === 0 && !entry.unseen.has(tie.name) ? [[seen, entry]] : []
  })
  return new Map(pairs.filter(([, entry]) => pairs.filter(([, other]) => other === entry).length === 1))
}
