import { entriesOf, isScalar, type JsonObject, type MutableObject, own, setOwn } from '../base/json.js'
import type { Lookup } from '../model/path-lookups.js'
import type { Context } from './context.js'
import { recordIfThere } from './evaluate.js'

/**
 * The values that a path's lookups must be given to lead to this record. There are none if a reference on the way is
 * empty, or leads to a record that does not exist for the caller.
 */
export async function pathValuesFor(
  context: Context,
  lookups: readonly Lookup[],
  record: JsonObject,
): Promise<JsonObject | undefined> {
  const values: MutableObject = {}
  for (const { reference, target, parameters, further } of lookups) {
    const read = [...parameters.values(), ...further.map((next) => next.reference)].map(({ name }) => name)
    const other = await recordIfThere(context, target.name, own(record, reference.name), new Set(read))
    const beyond = other && (await pathValuesFor(context, further, other))
    if (!other || !beyond) return undefined
    for (const [name, value] of entriesOf(beyond)) setOwn(values, name, value)
    for (const [name, field] of parameters) {
      const value = own(other, field.name)
      if (!isScalar(value)) return undefined
      setOwn(values, name, value)
    }
  }
  return values
}
