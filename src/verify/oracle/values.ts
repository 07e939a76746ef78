import {
  entriesOf,
  isList,
  isObject,
  isScalar,
  type Json,
  type JsonObject,
  type MutableObject,
  own,
  type Scalar,
  setOwn,
} from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import { isHidden, isServerOwned, type Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import type { Term } from '../../model/term.js'
import { flatten } from '../../schema/flatten.js'
import { innerSchema } from '../exchange/schemas.js'

export function objectOf(entries: Iterable<readonly [string, Json | undefined]>): MutableObject {
  const object: MutableObject = {}
  for (const [key, value] of entries) if (value !== undefined) setOwn(object, key, value)
  return object
}

/** A copy with `value` at `path`, or with nothing there. */
export function withValue(outer: Json | undefined, path: Path, value: Json | undefined): Json | undefined {
  const [step, ...rest] = path
  if (step === undefined) return value
  if (isList(outer))
    return outer.map((item, index) => (index === Number(step) ? (withValue(item, rest, value) ?? null) : item))
  const members = new Map<string, Json | undefined>(isObject(outer) ? entriesOf(outer) : [])
  return objectOf(members.set(String(step), withValue(members.get(String(step)), rest, value)))
}

const isInstant = (schema: Schema): boolean => flatten(schema).format === 'date-time'

/** Orders two values of one field: numbers by size, date-times as instants, other text by code unit. */
export function compareValues(schema: Schema, a: Scalar, b: Scalar): number {
  const [x, y] = isInstant(schema) ? [Date.parse(String(a)), Date.parse(String(b))] : [a, b]
  return x < y ? -1 : x > y ? 1 : 0
}

/** Equality of meaning: `null` is no value, instants may be written in any zone, and decimals may be rounded. */
export function sameValue(
  contract: Contract,
  schema: Schema,
  expected: Json | undefined,
  actual: Json | undefined,
): boolean {
  const [a, b] = [expected ?? null, actual ?? null]
  if (a === b) return true
  if (typeof a === 'number' && typeof b === 'number')
    return !(Number.isInteger(a) && Number.isInteger(b)) && isNear(a, b)
  if (typeof a === 'string' && typeof b === 'string') return isInstant(schema) && Date.parse(a) === Date.parse(b)
  const same = (step: string | number, x: Json | undefined, y: Json | undefined): boolean =>
    sameValue(contract, innerSchema(schema, step) ?? {}, x, y)
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => same(index, item, b[index]))
  if (!isObject(a) || !isObject(b)) return false
  const shape = shapeOf(contract, schema)
  // The members that a server adds to a described object cannot be predicted; in a map there are none.
  const isDescribed =
    flatten(schema).properties !== undefined || schema.oneOf !== undefined || schema.anyOf !== undefined
  const keys =
    shape?.policies.nestedValues === 'ruled' ? predictable(shape) : Object.keys(isDescribed ? a : { ...a, ...b })
  return keys.every((key) => flatten(innerSchema(schema, key) ?? {}).writeOnly || same(key, own(a, key), own(b, key)))
}

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b), 1)

const predictable = ({ fields }: Shape): string[] =>
  [...fields.values()].filter((field) => !isServerOwned(field) && !isHidden(field)).map(({ name }) => name)

export function passes(schema: Schema, value: Json | undefined, term: Term): boolean {
  if (term.test === 'is null') return ((value ?? null) === null) === term.value
  if (term.test === 'equals' && !isInstant(schema)) return value === term.value
  const equals = (of: Schema, a: Json | undefined, b: Scalar): boolean =>
    isScalar(a) && compareValues(of, a, b) === 0 && (typeof a === 'string') === (typeof b === 'string')
  if (term.test === 'one of') return term.values.some((choice) => equals(schema, value, choice))
  if (term.test === 'has')
    return isList(value) && value.some((item) => equals(flatten(schema).items ?? {}, item, term.value))
  if (!isScalar(value)) return false
  if (term.test === 'equals') return equals(schema, value, term.value)
  if (term.test === 'is not') return !equals(schema, value, term.value)
  if (term.test === 'ends with') return String(value).endsWith(String(term.value))
  if (term.test === 'contains') return String(value).toLowerCase().includes(String(term.value).toLowerCase())
  if (term.test === 'starts with') return String(value).startsWith(String(term.value))
  const order = compareValues(schema, value, term.value)
  return { 'at least': order >= 0, 'at most': order <= 0, above: order > 0, below: order < 0 }[term.test]
}

/** Applies `change` to each value of a shape that stands in `value`, itself or in its lists and maps. */
export function mapShapes(
  contract: Contract,
  schema: Schema,
  value: Json,
  change: (shape: Shape, value: JsonObject) => Json,
): Json {
  const shape = shapeOf(contract, schema)
  if (shape) return isObject(value) ? change(shape, value) : value
  const { items, additionalProperties: values } = schema
  if (items && isList(value)) return value.map((item) => mapShapes(contract, items, item, change))
  if (!values || !isObject(value)) return value
  return objectOf(entriesOf(value).map(([key, member]) => [key, mapShapes(contract, values, member, change)]))
}

/** `value` with the defaults of the shapes inside it. */
export const withDefaults = (contract: Contract, schema: Schema, value: Json): Json =>
  mapShapes(contract, schema, value, (shape, object) => {
    const filled = [...shape.fields.values()].map((field): [string, Json | undefined] => {
      const member = own(object, field.name)
      return [field.name, member === undefined ? field.default : withDefaults(contract, field.schema, member)]
    })
    return objectOf([...entriesOf(object), ...filled])
  })

/** Applies a JSON merge patch (RFC 7396). */
export function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isObject(patch)) return patch
  const members = new Map<string, Json | undefined>(isObject(target) ? entriesOf(target) : [])
  for (const [key, value] of entriesOf(patch))
    members.set(key, value === null ? undefined : mergePatch(members.get(key), value))
  return objectOf(members)
}

const FEWEST_CHARACTERS = 8
const LEAST_NUMBER = 10_000_000

/** Whether a value that verify made up is too unlikely to be in a record that someone else made. */
export function isUnlikely(schema: Schema, value: Json | undefined): boolean {
  const { enum: choices, format } = flatten(schema)
  if (choices || format === 'date') return false
  if (typeof value === 'string') return value.length >= FEWEST_CHARACTERS
  return typeof value === 'bigint' || (typeof value === 'number' && value >= LEAST_NUMBER)
}
