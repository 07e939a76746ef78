import { entriesOf, isObject, type Json, type JsonObject, own } from '../../base/json.js'
import { fromPointer, toPointer } from '../../base/pointer.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import type { Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { membersIn } from '../../model/versions.js'
import { mapShapes, objectOf } from './values.js'

/** The name that `version` has for a field, if it has the field. */
export function nameIn(
  contract: Contract,
  shape: Shape,
  field: string,
  version: string | undefined,
): string | undefined {
  for (const [name, member] of membersIn(contract, shape, version)) {
    if ('field' in member && member.field.name === field) return name
  }
  return undefined
}

/** A value of the newest version as `version` writes it. Members that are no field stay as they are. */
export function toVersion(
  contract: Contract,
  shape: Shape,
  value: JsonObject,
  version: string | undefined,
): JsonObject {
  return objectOf(
    entriesOf(value).flatMap(([key, member]): [string, Json][] => {
      const field = shape.fields.get(key)
      if (!field) return [[key, member]]
      const name = nameIn(contract, shape, key, version)
      const inner = mapShapes(contract, field.schema, member, (of, object) => toVersion(contract, of, object, version))
      return name === undefined ? [] : [[name, inner]]
    }),
  )
}

/** The fields of a value in `version`, by their newest names. Members that are no field there are dropped. */
export function fromVersion(contract: Contract, shape: Shape, value: Json, version: string | undefined): JsonObject {
  if (!isObject(value)) return {}
  return objectOf(
    [...membersIn(contract, shape, version)].flatMap(([name, member]): [string, Json][] => {
      const inner = own(value, name)
      if (!('field' in member) || inner === undefined) return []
      const forward = (of: Shape, object: JsonObject): Json =>
        of.extensible ? object : fromVersion(contract, of, object, version)
      return [[member.field.name, mapShapes(contract, member.field.schema, inner, forward)]]
    }),
  )
}

/** A pointer into a value of the newest version, as `version` writes it. */
export function pointerIn(contract: Contract, shape: Shape, pointer: string, version: string | undefined): string {
  let schema: Schema | undefined = { ref: { name: shape.name, schema: shape.schema } }
  const steps = fromPointer(pointer).map((step) => {
    const outer: Shape | undefined = schema && shapeOf(contract, schema)
    schema = outer ? outer.fields.get(step)?.schema : (schema?.items ?? (schema?.additionalProperties || undefined))
    return (outer && nameIn(contract, outer, step, version)) ?? step
  })
  return toPointer(steps)
}
