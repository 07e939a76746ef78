import { entriesOf, isList, isObject, type Json, type JsonObject } from '../base/json.js'
import { memo } from '../base/memo.js'
import type { Path } from '../base/pointer.js'
import type { Contract } from '../model/contract.js'
import { describeFile, isFile } from '../model/files.js'
import { type Field, isHidden, isShown, type Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { variantsOf } from '../schema/flatten.js'
import { withoutWriteOnly } from '../schema/write-only.js'
import { elementOf, mapShapes, nestedShape, shapesUnder } from './nesting.js'

/** A copy without the members, at any depth, that `drops` picks. It is given no field for a member that has none. */
export function withoutFields(
  contract: Contract,
  shape: Shape,
  object: JsonObject,
  drops: (field: Field | undefined, shape: Shape, name: string) => boolean,
): JsonObject {
  const within = (inner: Shape, nested: JsonObject): Json => withoutFields(contract, inner, nested, drops)
  return Object.fromEntries(
    entriesOf(object).flatMap(([name, value]) => {
      const field = shape.fields.get(name)
      return drops(field, shape, name) ? [] : [[name, field ? mapShapes(contract, field.schema, value, within) : value]]
    }),
  )
}

/**
 * Whether the field's value may have members that no reply shows: it is a file, or is described by a schema of
 * OpenAPI's, which may mark some `writeOnly`.
 */
export const isDescribed = (contract: Contract, schema: Schema): boolean => {
  const element = elementOf(schema)
  if (element) return isDescribed(contract, element)
  const isStructured = (variant: Schema): boolean =>
    Boolean(variant.properties || variant.items || variant.additionalProperties)
  return !nestedShape(contract, schema) && variantsOf(schema).some(isStructured)
}

const hiding = memo((contract: Contract) =>
  memo((shape: Shape) =>
    [...shapesUnder(contract, shape)].some(({ fields }) =>
      [...fields.values()].some((field) => isHidden(field) || isDescribed(contract, field.schema)),
    ),
  ),
)

/** Whether a value of the shape may hold something that no reply shows. */
export const mayHide = (contract: Contract, shape: Shape): boolean => hiding(contract)(shape)

/** A copy without what no reply shows, at any depth. With `isFirst`, `shown once` fields stay. */
export const withoutHidden = (contract: Contract, shape: Shape, object: JsonObject, isFirst = false): JsonObject =>
  Object.fromEntries(
    entriesOf(object).flatMap(([name, value]) => {
      const field = shape.fields.get(name)
      return !field
        ? [[name, value]]
        : isShown(field, isFirst)
          ? [[name, shownIn(contract, field, value, isFirst)]]
          : []
    }),
  )

/** As `withoutHidden`, for the value of one field. */
export const shownIn = (contract: Contract, { schema }: Field, value: Json, isFirst: boolean): Json =>
  schema.file && isFile(value)
    ? describeFile(value)
    : isDescribed(contract, schema)
      ? withoutWriteOnly(schema, value)
      : mapShapes(contract, schema, value, (inner, object) => withoutHidden(contract, inner, object, isFirst))

type Stray = readonly [path: Path, shape: Shape]

/** The members, at any depth, that their shape does not have. */
export function unknownMembers(contract: Contract, shape: Shape, object: JsonObject, path: Path = []): Stray[] {
  const inValue = (schema: Schema, value: Json, at: Path): Stray[] => {
    const [inner, element] = [nestedShape(contract, schema), elementOf(schema)]
    if (inner) return isObject(value) ? unknownMembers(contract, inner, value, at) : []
    if (!element) return []
    const members = isList(value) ? [...value.entries()] : isObject(value) ? entriesOf(value) : []
    return members.flatMap(([key, member]) => inValue(element, member, [...at, key]))
  }
  return entriesOf(object).flatMap(([name, value]): Stray[] => {
    const field = shape.fields.get(name)
    if (field) return inValue(field.schema, value, [...path, name])
    return shape.extensible ? [] : [[[...path, name], shape]]
  })
}
