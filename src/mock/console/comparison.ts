import { compareText } from '../../base/compare-text.js'
import { parseInstant } from '../../base/instant.js'
import {
  exactNumber,
  isList,
  isObject,
  isScalar,
  type Json,
  type JsonObject,
  own,
  type Scalar,
} from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import { stepsTo } from '../../model/field-paths.js'
import type { Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import type { Term, Test } from '../../model/term.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { isNumeric } from '../../store/keys/values.js'
import { typesOf } from '../../wire/text-value.js'

/** Says which part of a filter could not be read, and what to write. */
export class NotUnderstood extends Error {}

/** One part of a filter, such as `total>100`. */
export interface Comparison {
  /** The field, and then the members inside it that lead to the value. */
  readonly steps: readonly string[]
  /** Whether the contract has the field. If not, only the records can tell a member from a slip. */
  readonly isDeclared: boolean
  /** The same test for the store, where there is one, so that an index can answer it. */
  readonly term?: Term
  holds(record: JsonObject): boolean
}

/** For each sign, the store's test and the orders that pass. `!=` is true of just the records that fail `=`. */
const SIGNS = {
  '=': ['equals', [0]],
  '==': ['equals', [0]],
  '!=': ['equals', [0]],
  '>=': ['at least', [0, 1]],
  '<=': ['at most', [-1, 0]],
  '>': ['above', [1]],
  '<': ['below', [-1]],
} as const satisfies Record<string, readonly [Test, readonly number[]]>

type Sign = keyof typeof SIGNS

export const isSign = (text: string): text is Sign => Object.hasOwn(SIGNS, text)

const NUMBER = /^-?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?(?:e[-+]?\d{1,2})?$/i
const MINUTES_IN_A_DAY = 24 * 60

const numberIn = (text: string): number | bigint | undefined =>
  NUMBER.test(text) ? exactNumber(text.replaceAll(',', '')) : undefined

const dayIn = (text: string): number | undefined => parseInstant(`${text}T00:00:00Z`)?.minute

/** The values at these steps, through any lists on the way. An empty list and a null are no value. */
export function valuesAt(value: Json | undefined, steps: readonly string[]): Json[] {
  if (isList(value)) return value.flatMap((item) => valuesAt(item, steps))
  const [step, ...rest] = steps
  if (step === undefined) return value === undefined || value === null ? [] : [value]
  if (!isObject(value)) return []
  return Object.hasOwn(value, step) || rest.length === 0
    ? valuesAt(own(value, step), rest)
    : valuesAt(own(value, steps.join('.')), [])
}

/** Makes the comparison of a field with a value as it was typed, or throws `NotUnderstood`. */
export function comparisonOf(resource: Resource, name: string, sign: Sign, written: string | null): Comparison {
  const steps = stepsTo(resource, name)
  const schema = schemaAt(resource, steps)
  const [test, orders]: readonly [Exclude<Test, 'one of'>, readonly number[]] = SIGNS[sign]
  const comparing = (isMet: (values: readonly Json[]) => boolean): Comparison => ({
    steps,
    isDeclared: schema !== undefined,
    holds: (record) => isMet(valuesAt(record, steps)) !== (sign === '!='),
  })
  if (written === null) {
    if (test !== 'equals') throw new NotUnderstood(`null has no order. Write ${name}=null or ${name}!=null.`)
    return comparing((values) => values.length === 0)
  }
  const value = typedValue(name, schema ?? {}, written, test === 'equals')
  const orderOf = orderAgainst(written)
  const comparison = comparing((values) => values.some((held) => isScalar(held) && orders.includes(orderOf(held))))
  const field = resource.fields.get(name)
  // A selection holds one id, so the store could not take two tests of it.
  if (!field || field === resource.id || value === undefined || sign === '!=') return comparison
  if (!flatten(field.schema).items) return { ...comparison, term: { field: name, test, value } }
  return test === 'equals' ? { ...comparison, term: { field: name, test: 'has', value } } : comparison
}

/** The schema of the values at these steps, if the contract declares them. */
function schemaAt({ fields }: Resource, [first = '', ...rest]: readonly string[]): Schema | undefined {
  const itemOf = (schema: Schema | undefined): Schema | undefined => schema && (flatten(schema).items ?? schema)
  return rest.reduce((outer, step) => itemOf(outer && propertiesOf(outer).get(step)), itemOf(fields.get(first)?.schema))
}

/** Checks that a text suits its field, and gives it in the field's type. A day, or a field of several types, gives none. */
function typedValue(name: string, schema: Schema, text: string, isEquality: boolean): Scalar | undefined {
  const { format, enum: allowed } = flatten(schema)
  const [type, ...others] = [...typesOf(schema)].filter((each) => each !== 'null')
  const refuse = (reason: string): never => {
    throw new NotUnderstood(`${name} ${reason}`)
  }
  if (type === undefined || others.length > 0) return undefined
  if (type === 'integer' || type === 'number')
    return numberIn(text) ?? refuse(`is a number, and "${text}" is not. Write one such as 1000 or 9.5.`)
  if (type === 'boolean')
    return isEquality && /^(?:true|false)$/.test(text)
      ? text === 'true'
      : refuse(`is true or false. Write ${name}=true or ${name}=false.`)
  if (type !== 'string') {
    const [member = 'member'] = propertiesOf(schema).keys()
    return refuse(`holds more than one value. Name one of them, as in ${name}.${member}.`)
  }
  if (format === 'date') return dayIn(text) === undefined ? refuse('is a day. Write one such as 2026-01-31.') : text
  if (format === 'date-time' && dayIn(text) !== undefined) return undefined
  if (format === 'date-time' && !parseInstant(text))
    return refuse('is a time. Write a day such as 2026-01-31, or a time such as 2026-01-31T09:30:00Z.')
  if (isEquality && allowed && !allowed.includes(text))
    return refuse(`is never "${text}". ${suggest(text, allowed.map(String))}`)
  return text
}

/** Orders a stored value against a text: -1, 0 or 1, or NaN if the two cannot be compared. A day is all of that day in UTC. */
function orderAgainst(text: string): (held: Scalar) => number {
  const [number, day, instant] = [numberIn(text), dayIn(text), parseInstant(text)]
  return (held) => {
    if (isNumeric(held)) return number === undefined ? Number.NaN : Number(held > number) - Number(held < number)
    const time = day !== undefined || instant ? parseInstant(held) : undefined
    if (time && day !== undefined) return Math.sign(Math.floor((time.minute - day) / MINUTES_IN_A_DAY))
    if (time && instant) return Math.sign(time.minute - instant.minute || compareText(time.second, instant.second))
    return Math.sign(compareText(String(held), text))
  }
}
