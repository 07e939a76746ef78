import { canonicalJson, isList, type Json } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { typeOf } from '../../emit/plain-schema.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { isWhole } from '../../schema/numbers.js'
import { validate } from '../../schema/validate.js'

const MOST_LISTED_NUMBERS = 256

export const allows = (schema: Schema, value: Json): boolean => validate(schema, value).length === 0

/** Every value but null that a schema allows, where those are few. */
export const valuesOf: (schema: Schema) => readonly Json[] | undefined = memo((schema: Schema) => {
  const flat = flatten(schema)
  const all = flat.enum ?? (flat.type === 'boolean' ? [true, false] : wholeNumbersOf(flat))
  return all?.filter((value) => value !== null && allows(flat, value))
})

function wholeNumbersOf(flat: Schema): number[] | undefined {
  const least = Math.ceil(Number(flat.minimum ?? flat.exclusiveMinimum))
  const count = Math.floor(Number(flat.maximum ?? flat.exclusiveMaximum)) - least + 1
  const isFew = flat.type === 'integer' && count <= MOST_LISTED_NUMBERS && Number.isSafeInteger(least)
  return isFew ? Array.from({ length: count }, (_, index) => least + index) : undefined
}

/** Whether `schema` allows few values, and `other` allows each of them. */
export const isListedIn = (schema: Schema, other: Schema): boolean =>
  valuesOf(schema)?.every((value) => allows(other, value)) ?? false

/** The values of one list that the other lacks. Null is left aside, since it is compared by itself. */
export function valuesNotIn(these: readonly Json[], those: readonly Json[]): Json[] {
  const known = new Set(those.map(canonicalJson))
  return these.filter((value) => value !== null && !known.has(canonicalJson(value)))
}

/** The type of a value. A whole number counts as a `number`, so that it goes together with the others. */
export function typeOfValue(value: Json): SchemaType {
  if (value === null) return 'null'
  if (typeof value === 'object') return isList(value) ? 'array' : 'object'
  return typeof value === 'string' ? 'string' : typeof value === 'boolean' ? 'boolean' : 'number'
}

/** The type of a flat schema, also where only its values or its other keywords imply it. */
export function impliedType(flat: Schema): SchemaType | undefined {
  if (flat.type === 'number' && Number.isInteger(flat.multipleOf)) return 'integer'
  const values = flat.enum?.filter((value) => value !== null) ?? []
  if (flat.type !== undefined || values.length === 0) return typeOf(flat) ?? typeByKeywords(flat)
  const [type, ...others] = new Set(values.map(typeOfValue))
  return others.length > 0 ? undefined : values.every(isWhole) ? 'integer' : type
}

function typeByKeywords(flat: Schema): SchemaType | undefined {
  if (flat.required?.length || flat.additionalProperties !== undefined || flat.patternProperties) return 'object'
  return flat.prefixItems ? 'array' : (flat.contentMediaType ?? flat.contentEncoding) ? 'string' : undefined
}

/** A type with `integer` taken as `number`. No value has two of these. */
export const kindOf = (flat: Schema): SchemaType | undefined => {
  const type = impliedType(flat)
  return type === 'integer' ? 'number' : type
}

/** Whether it is plain that no value fits both: their types or values differ, or those of a member that one requires. */
export function areApart(one: Schema, other: Schema, depth = 1): boolean {
  const [a, b] = [flatten(one), flatten(other)]
  const kinds = [kindOf(a), kindOf(b)]
  if (!kinds.includes(undefined) && kinds[0] !== kinds[1]) return true
  if (a.enum && b.enum) return valuesNotIn(a.enum, b.enum).length === valuesNotIn(a.enum, []).length
  return (
    depth > 0 &&
    [...(a.required ?? []), ...(b.required ?? [])].some((name) => {
      const [x, y] = [a.properties?.get(name), b.properties?.get(name)]
      return x !== undefined && y !== undefined && areApart(x, y, depth - 1)
    })
  )
}
