import { type JsonObject, type MutableObject, own, sameJson, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { reachOf } from '../../expr/reach.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Field, Resource } from '../../model/resources.js'
import { flatten } from '../../schema/flatten.js'

// A write that hides a record from a receiver is, for that receiver, a deletion: it gets the record as it was.

const read = memo((contract: Contract) =>
  memo((resource: Resource): readonly Field[] => {
    const rows = resource.visibleIf.flatMap((row) => ifStated(row) ?? [])
    const names = new Set(rows.flatMap((row) => [...reachOf(contract, row, resource).own]))
    return [...names].flatMap((name) => resource.fields.get(name) ?? [])
  }),
)

/** The record's own fields that its `Visible if` reads. */
export const fieldsThatHide = (contract: Contract, resource: Resource): readonly Field[] => read(contract)(resource)

export const mayHaveHidden = (contract: Contract, resource: Resource, old: JsonObject, self: JsonObject): boolean =>
  fieldsThatHide(contract, resource).some(({ name }) => !sameJson(own(old, name), own(self, name)))

/** Whether a value tells why a record went, and not where to or what it holds now. */
function isMark({ schema, rules }: Field): boolean {
  const { type, format } = flatten(schema)
  return type === 'boolean' || format === 'date-time' || format === 'date' || rules.has('state')
}

/** The record as it was before the write that hid it, with the new values of the marks that did so. */
export function lastSightOf(contract: Contract, resource: Resource, was: JsonObject, self: JsonObject): JsonObject {
  const shown: MutableObject = { ...was }
  for (const { name } of fieldsThatHide(contract, resource).filter(isMark)) {
    const value = own(self, name)
    if (value === undefined) delete shown[name]
    else setOwn(shown, name, value)
  }
  return shown
}
