import {
  entriesOf,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type MutableObject,
  own,
  setOwn,
} from '../base/json.js'
import { memo } from '../base/memo.js'
import { fromPointer } from '../base/pointer.js'
import type { Position } from '../base/position.js'
import { type Contract, shapeOf } from '../model/contract.js'
import type { Field, Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import type { Violation } from '../schema/explain.js'

/** The shape whose rules hold for a value inside a record. */
export function nestedShape(contract: Contract, schema: Schema): Shape | undefined {
  const shape = shapeOf(contract, schema)
  return shape?.policies.nestedValues === 'plain' ? undefined : shape
}

/** The type of each item of a list, or of each value of a map. */
export const elementOf = (schema: Schema): Schema | undefined =>
  schema.items ?? (schema.properties ? undefined : schema.additionalProperties || undefined)

/** The shape inside any depth of lists and maps. */
export function shapeWithin(contract: Contract, schema: Schema): Shape | undefined {
  const element = elementOf(schema)
  return element ? shapeWithin(contract, element) : nestedShape(contract, schema)
}

/** Where the field that a violation is about is written. Steps that name no field, such as a wrapper's, are passed over. */
export function placeOfViolation(contract: Contract, shape: Shape, [first]: readonly Violation[]): Position {
  let [within, { at }]: [Shape | undefined, Shape] = [shape, shape]
  for (const step of fromPointer(first?.path ?? '')) {
    const field: Field | undefined = within?.fields.get(step)
    if (field) [within, at] = [shapeWithin(contract, field.schema), field.at]
  }
  return at
}

/** A shape, and every shape that its fields can hold at any depth. */
export function shapesUnder(contract: Contract, shape: Shape): ReadonlySet<Shape> {
  const found = new Set([shape])
  for (const { fields } of found) {
    for (const { schema } of fields.values()) {
      const inner = shapeWithin(contract, schema)
      if (inner) found.add(inner)
    }
  }
  return found
}

/** Makes a remembered look-up of the fields of a shape that hold, at any depth, a field that passes `test`. */
export function fieldsHolding(test: (field: Field) => boolean): (contract: Contract, shape: Shape) => readonly Field[] {
  const lookUp = memo((contract: Contract) =>
    memo((shape: Shape) =>
      [...shape.fields.values()].filter(({ schema }) => {
        const inner = shapeWithin(contract, schema)
        return inner && [...shapesUnder(contract, inner)].some(({ fields }) => [...fields.values()].some(test))
      }),
    ),
  )
  return (contract, shape) => lookUp(contract)(shape)
}

/** A copy of `value` in which `change` has replaced each outermost object that has a shape. */
export function mapShapes(
  contract: Contract,
  schema: Schema,
  value: Json,
  change: (shape: Shape, object: JsonObject) => Json,
): Json {
  const shape = nestedShape(contract, schema)
  if (shape) return isObject(value) ? change(shape, value) : value
  const element = elementOf(schema)
  if (!element || !shapeWithin(contract, element)) return value
  if (isList(value)) return value.map((item) => mapShapes(contract, element, item, change))
  if (!isObject(value)) return value
  return Object.fromEntries(
    entriesOf(value).map(([key, member]) => [key, mapShapes(contract, element, member, change)]),
  )
}

/** Replaces `field` of `record` with a copy, and lets `change` edit each outermost object in it that has a shape. */
export async function editShapes(
  contract: Contract,
  record: MutableObject,
  field: Field,
  change: (shape: Shape, object: MutableObject) => Promise<void>,
): Promise<void> {
  const value = own(record, field.name)
  if (value === undefined) return
  const copies: [Shape, MutableObject][] = []
  const copy = mapShapes(contract, field.schema, value, (shape, object) => {
    const editable = { ...object }
    copies.push([shape, editable])
    return editable
  })
  setOwn(record, field.name, copy)
  for (const [shape, object] of copies) await change(shape, object)
}
