import { entriesOf, isList, isObject, type Json, type JsonObject, own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { expansionOf, mayExpand, targetOf } from '../../model/expansion.js'
import type { Field, Resource, Shape } from '../../model/resources.js'
import { nameIn } from './translate.js'
import { mapShapes, objectOf } from './values.js'

const asList = (value: Json): readonly Json[] => (isList(value) ? value : [value])

/** The resource whose records a reply may show in a field, by the rule of the record's own field or of the shown one. */
export function expandedTarget(contract: Contract, ...fields: (Field | undefined)[]): Resource | undefined {
  const field = fields.find((one) => one && expansionOf(contract, one) !== 'never')
  return field && targetOf(contract, field)
}

/**
 * The fields that a reply shows, with each expanded record put back to its id. A field is left out if its records do
 * not show their ids.
 */
export function withIds(
  contract: Contract,
  resource: Shape,
  shown: Shape,
  seen: JsonObject,
  version: string | undefined,
): JsonObject {
  if (!mayExpand(contract, resource) && !mayExpand(contract, shown)) return seen
  const asStored = (name: string, value: Json): Json | undefined => {
    const field = shown.fields.get(name)
    const target = expandedTarget(contract, field, resource.fields.get(name))
    if (!target)
      return mapShapes(contract, field?.schema ?? {}, value, (inner, object) =>
        withIds(contract, inner, inner, object, version),
      )
    const idName = nameIn(contract, target, target.id.name, version) ?? target.id.name
    const ids = asList(value).map((item) => (isObject(item) ? own(item, idName) : item))
    if (!ids.every((id) => id !== undefined)) return undefined
    return isList(value) ? ids : ids[0]
  }
  return objectOf(entriesOf(seen).map(([name, value]) => [name, asStored(name, value)]))
}
