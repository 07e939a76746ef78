import { canonicalJson, entriesOf, isList, isObject, type Json, sameJson, stringifyJson } from '../base/json.js'
import { memo } from '../base/memo.js'
import { counted } from '../base/quantity.js'
import { isFile } from '../model/files.js'
import type { FileBounds, Schema, SchemaType } from '../model/schema.js'
import { fileRules, NOT_A_FILE } from './file-rules.js'
import { INTEGER_FORMATS, TEXT_FORMATS } from './formats.js'
import { isMultiple, isNumeric, isWhole, type Numeric } from './numbers.js'
import { patternMatcher } from './pattern.js'

/** One thing that a schema asks of a value itself, leaving its members and items aside. */
export interface Rule {
  /** What is wrong with a value that breaks the rule. It never quotes the value, which may be long or secret. */
  readonly message: string
  readonly holds: (value: Json) => boolean
}

export const TYPES: Readonly<Record<SchemaType, { words: string; holds: (value: Json) => boolean }>> = {
  string: { words: 'a string', holds: (value) => typeof value === 'string' },
  integer: { words: 'an integer', holds: isWhole },
  number: { words: 'a number', holds: (value) => Number.isFinite(value) || typeof value === 'bigint' },
  boolean: { words: 'true or false', holds: (value) => typeof value === 'boolean' },
  object: { words: 'an object', holds: isObject },
  array: { words: 'a list', holds: isList },
  null: { words: 'null', holds: (value) => value === null },
}

const MOST_VALUES_SHOWN = 12

/**
 * A schema's own assertions, cheapest first. They are not left to Ajv, which takes no bigint, divides in binary, and
 * can be stalled by a pattern or by `uniqueItems`.
 */
export const rulesOf: (schema: Schema) => readonly Rule[] = memo((schema: Schema) => [
  ...(schema.file ? rulesOfFile(schema.file) : []),
  ...(schema.enum ? [enumRule(schema.enum)] : []),
  ...(schema.type ? [{ message: `must be ${TYPES[schema.type].words}`, holds: TYPES[schema.type].holds }] : []),
  ...textRules(schema),
  ...numberRules(schema),
  ...countRules(schema),
])

const rulesOfFile = (bounds: FileBounds): Rule[] => [
  { message: NOT_A_FILE, holds: isFile },
  ...[...fileRules(bounds)].map(
    ({ message, holds }): Rule => ({ message, holds: (value) => !isFile(value) || holds(value) }),
  ),
]

export function enumRule(values: readonly Json[]): Rule {
  const shown = values.slice(0, MOST_VALUES_SHOWN).map(showValue)
  if (values.length > shown.length) shown.push(`and ${values.length - shown.length} more`)
  const scalars = new Set(values)
  return {
    message:
      values.length === 0 ? 'is not allowed' : `must be ${values.length > 1 ? 'one of: ' : ''}${shown.join(', ')}`,
    holds: (value) => scalars.has(value) || (typeof value === 'object' && values.some((one) => sameJson(one, value))),
  }
}

/** A value for a message. Text is quoted only where it could be taken for something else. */
const showValue = (value: Json): string =>
  typeof value === 'string' && !/^(?:|true|false|null|[-\d.]+)$|,/.test(value) ? value : stringifyJson(value)

function codePointsIn(text: string): number {
  let count = 0
  for (let index = 0; index < text.length; count++) index += (text.codePointAt(index) as number) > 0xffff ? 2 : 1
  return count
}

function* textRules({ minLength, maxLength, format = '', pattern }: Schema): Generator<Rule> {
  const rule = (message: string, holds: (text: string) => boolean): Rule => ({
    message,
    holds: (value) => typeof value !== 'string' || holds(value),
  })
  if (minLength) {
    const message = minLength === 1 ? 'must not be empty' : `must be at least ${minLength} characters long`
    yield rule(message, (text) => text.length >= 2 * minLength || codePointsIn(text) >= minLength)
  }
  if (maxLength !== undefined) {
    const message = `must be at most ${counted(maxLength, 'character')} long`
    yield rule(message, (text) => text.length <= maxLength || codePointsIn(text) <= maxLength)
  }
  const known = TEXT_FORMATS.get(format)
  if (known) yield rule(`must be ${known.words}`, known.holds)
  if (pattern !== undefined) yield rule(`must match the pattern ${pattern}`, patternMatcher(pattern))
}

function* numberRules(schema: Schema): Generator<Rule> {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, format = '' } = schema
  const rule = (words: string, holds: (value: Numeric) => boolean): Rule => ({
    message: `must be ${words}`,
    holds: (value) => !isNumeric(value) || holds(value),
  })
  if (minimum !== undefined) yield rule(`at least ${minimum}`, (value) => value >= minimum)
  if (maximum !== undefined) yield rule(`at most ${maximum}`, (value) => value <= maximum)
  if (exclusiveMinimum !== undefined) yield rule(`above ${exclusiveMinimum}`, (value) => value > exclusiveMinimum)
  if (exclusiveMaximum !== undefined) yield rule(`below ${exclusiveMaximum}`, (value) => value < exclusiveMaximum)
  if (multipleOf) yield rule(`a multiple of ${multipleOf}`, (value) => isMultiple(value, multipleOf))
  const [least, most] = INTEGER_FORMATS.get(format) ?? []
  if (least !== undefined && most !== undefined) {
    yield rule(`an integer from ${least} to ${most}`, (value) => isWhole(value) && value >= least && value <= most)
  }
}

function* countRules({ minItems, maxItems, uniqueItems, minProperties, maxProperties }: Schema): Generator<Rule> {
  const ofList = (message: string, holds: (list: readonly Json[]) => boolean): Rule => ({
    message,
    holds: (value) => !isList(value) || holds(value),
  })
  const ofFields = (message: string, holds: (count: number) => boolean): Rule => ({
    message,
    holds: (value) => !isObject(value) || holds(entriesOf(value).length),
  })
  if (minItems) yield ofList(`must have at least ${counted(minItems, 'item')}`, (list) => list.length >= minItems)
  if (maxItems !== undefined) {
    yield ofList(`must have at most ${counted(maxItems, 'item')}`, (list) => list.length <= maxItems)
  }
  if (uniqueItems) {
    yield ofList('must not have the same item twice', (list) => new Set(list.map(canonicalJson)).size === list.length)
  }
  if (minProperties) {
    yield ofFields(`must have at least ${counted(minProperties, 'field')}`, (count) => count >= minProperties)
  }
  if (maxProperties !== undefined) {
    yield ofFields(`must have at most ${counted(maxProperties, 'field')}`, (count) => count <= maxProperties)
  }
}
