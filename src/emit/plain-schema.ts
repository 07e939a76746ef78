import { memo } from '../base/memo.js'
import type { Definition, Schema, SchemaType } from '../model/schema.js'
import { allowsNull, flatten, variantsOf } from '../schema/flatten.js'

/** The type of a flat schema, also where it is only implied. */
export function typeOf({ type, properties, items, enum: values }: Schema): SchemaType | undefined {
  if (type !== undefined) return type
  if (properties || items) return properties ? 'object' : 'array'
  return values?.every((value) => typeof value === 'string' || value === null) ? 'string' : undefined
}

const isNull = (schema: Schema): boolean => {
  const { type, enum: values } = flatten(schema)
  return type === 'null' || (values?.length === 1 && values[0] === null)
}

/** The alternatives of a `oneOf` or `anyOf` other than `null`, which `allowsNull` covers. */
export const alternativesOf = ({ oneOf, anyOf }: Schema): Schema[] =>
  (oneOf ?? anyOf ?? []).filter((one) => !isNull(one))

const ANNOTATIONS: ReadonlySet<string> = new Set([
  ...['nullable', 'default', 'examples', 'readOnly', 'writeOnly', 'deprecated', 'title', 'description', 'at'],
  ...['field', 'standIn', 'clearable'],
])

/** How many keywords of a schema do more than describe it. */
export const constraintsIn = (schema: Schema): number =>
  Object.entries(schema).filter(([keyword, value]) => value !== undefined && !ANNOTATIONS.has(keyword)).length

/** What a schema stands for, where it only wraps another: a reference, an `allOf` of one, or one alternative. */
function innerOf(schema: Schema): Schema | undefined {
  if (constraintsIn(schema) !== 1) return undefined
  const parts = schema.allOf?.filter((part) => constraintsIn(part) > 0)
  const inner = schema.ref ? [schema.ref.schema] : (parts ?? alternativesOf(schema))
  return inner.length === 1 ? inner[0] : undefined
}

/** A schema without the references and one-item combinations that only wrap it. */
export interface Unwrapped {
  readonly schema: Schema
  /** The innermost named definition on the way to the schema. */
  readonly definition?: Definition
}

export const unwrapped: (outermost: Schema) => Unwrapped = memo((outermost: Schema) => {
  let found: Unwrapped = { schema: outermost }
  const passed = new Set<Schema>()
  for (let inner = innerOf(outermost); inner && !passed.has(inner); inner = innerOf(inner)) {
    passed.add(inner)
    found = { schema: inner, definition: found.schema.ref ?? found.definition }
  }
  return found
})

/** The schema flattened, with a lone alternative merged in. */
export const plainOf: (schema: Schema) => Schema = memo((schema: Schema) => {
  const flat = flatten(schema)
  const alternatives = alternativesOf(flat)
  if (alternatives.length !== 1) return flat
  return flatten({ allOf: [...alternatives, { ...flat, oneOf: undefined, anyOf: undefined }] })
})

/**
 * Whether a schema explicitly allows null. One that only leaves out its `type` allows null too, but nobody means that.
 */
export const meansNull = (schema: Schema): boolean =>
  allowsNull(schema) &&
  variantsOf(schema).some((one) => one.nullable || one.type === 'null' || one.enum?.includes(null))
