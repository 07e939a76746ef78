import { isList, type Json } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'
import { patternProblem } from '../../schema/pattern.js'
import type { Report } from '../diagnostics/report.js'
import type { Cell } from './cell.js'
import { doubtfulAmong, isSetOff } from './doubtful-values.js'
import { innermost, resolved, withInnermost } from './field-type.js'
import { readFileBounds } from './file-bounds.js'
import { itemsOf } from './items.js'
import { valuesIn } from './listed-values.js'
import { parseNumber, readValue } from './values.js'

const BOUND = String.raw`[-+−–]?\d(?:[\d,_]|[ .]\d|[eE][-+]?\d)*`
const RANGE = new RegExp(String.raw`^(${BOUND})? ?(?:\.\.\.?|…) ?(${BOUND})?$`)
const PATTERN = /^\/(.+)\/([dgimsuvy]*)$/

/**
 * Matches `1.000`, as much of the world writes thousands. Where a whole number is needed, it is unlikely to be a
 * fraction.
 */
const DOTTED_THOUSANDS = /(?<!\d)[1-9]\d{0,2}\.\d{3}(?![\de])/i

/** Words that mean any value is allowed, when they stand alone and not in quotes or backticks. */
export const NO_LIMIT = /^(?:any(?:thing)?|n\/?a|unrestricted|unlimited)$/i

const COUNTS = {
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
  object: ['minProperties', 'maxProperties'],
} as const

/** `schema`, narrowed by an `Allowed values` cell. */
export function readAllowedValues(report: Report, cell: Cell, schema: Schema): Schema | undefined {
  if (innermost(schema).file) {
    const file = readFileBounds(report, cell)
    return file && withInnermost(schema, (inner) => ({ ...inner, file }))
  }
  if (isList(cell.value)) return withValues(report, cell, schema)
  let narrowed: Schema | undefined = schema
  const seen = new Set<typeof withValues>()
  for (const part of itemsOf(cell, ';')) {
    if (NO_LIMIT.test(part.text) && !isSetOff(part)) continue
    const narrow = RANGE.test(part.text) ? withRange : PATTERN.test(part.text) ? withPattern : withValues
    if (seen.has(narrow)) {
      const hint = 'A cell holds at most one range, one pattern and one list of values, which is joined by commas.'
      return report.add('duplicate', part.at, `"${part.text}" is the second of its kind in this cell.`, hint)
    }
    seen.add(narrow)
    narrowed &&= narrow(report, part, narrowed)
  }
  return narrowed
}

function withRange(report: Report, { text, at }: Cell, schema: Schema): Schema | undefined {
  const bounds = (RANGE.exec(text) ?? []).slice(1).map((bound) => bound && (parseNumber(bound) ?? Number.NaN))
  const [least, most] = bounds.map((bound) => (bound === '' ? undefined : bound))
  const given = [least, most].filter((bound) => bound !== undefined)
  const refuse = (message: string, hint: string): undefined => report.add('bad-value', at, message, hint)
  if (given.length === 0 || given.some(Number.isNaN))
    return refuse(`"${text}" is not a range.`, 'Write 1..80, 0.. or ..254.')
  if (least !== undefined && most !== undefined && least > most)
    return refuse(`No value is in the range ${text}.`, 'Write the lower bound first.')
  const { type } = resolved(schema)
  if (type !== 'number' && DOTTED_THOUSANDS.test(text)) return refuseDotted(report, { text, at })
  if (type === 'integer' || type === 'number') return withBounds(schema, ['minimum', 'maximum'], least, most)
  if (type !== 'string' && type !== 'array' && (type !== 'object' || schema.ref)) {
    return refuse(
      'This type cannot have a range.',
      'A range bounds a number, the length of a string, or a count of items.',
    )
  }
  if (given.every((bound) => Number.isSafeInteger(bound) && bound >= 0))
    return withBounds(schema, COUNTS[type], least, most)
  return refuse(`The range ${text} is a length or a count here.`, 'Use whole numbers from 0 up.')
}

function withBounds(
  schema: Schema,
  [low, high]: readonly [string, string],
  least?: number | bigint,
  most?: number | bigint,
): Schema {
  return { ...schema, ...(least !== undefined && { [low]: least }), ...(most !== undefined && { [high]: most }) }
}

function withPattern(report: Report, { text, at }: Cell, schema: Schema): Schema | undefined {
  const [, pattern = '', flags = ''] = PATTERN.exec(text) ?? []
  if (resolved(innermost(schema)).type !== 'string') {
    return report.add('bad-pattern', at, 'Only a string can have a pattern.', 'Change the type, or use a range.')
  }
  if (flags !== '' && flags !== 'u') {
    return report.add(
      'bad-pattern',
      at,
      `A pattern cannot have the flag "${flags}".`,
      'For either letter case, write [A-Za-z].',
    )
  }
  const fault = patternProblem(pattern)
  if (fault)
    return report.add(
      'bad-pattern',
      at,
      `This is not a regular expression: ${fault}.`,
      'Patterns are written as in JavaScript.',
    )
  return withInnermost(schema, (inner) => ({ ...inner, pattern }))
}

function withValues(report: Report, cell: Cell, schema: Schema): Schema | undefined {
  const inner = innermost(schema)
  const items = valuesIn(report, cell, resolved(inner).type)
  if (!items) return undefined
  const doubtful = isList(cell.value)
    ? undefined
    : (items.find(({ text }) => RANGE.test(text)) ?? doubtfulAmong(items, resolved(inner).type === 'string'))
  if (doubtful) {
    const hint =
      'Write values as a, b, c, a range as 1..80 and a pattern as /…/, joined by ";". If this is one value, put it in quotes.'
    return report.add('bad-value', doubtful.at, `"${doubtful.text}" does not look like a value.`, hint)
  }
  const dotted = resolved(inner).type === 'integer' && items.find(({ text }) => DOTTED_THOUSANDS.test(text))
  if (dotted) return refuseDotted(report, dotted)
  const values = items.map((item) => readValue(report, item, inner))
  if (!values.every((value): value is Json => value !== undefined)) return undefined
  const allowed = [...new Set(values)].filter((value) => value !== null)
  if (allowed.length === 0)
    return report.add('bad-value', cell.at, 'This allows no value.', 'List at least one, besides null.')
  return withInnermost(schema, (inner) => ({ ...inner, enum: allowed }))
}

const refuseDotted = (report: Report, { text, at }: Cell): undefined =>
  report.add(
    'bad-value',
    at,
    `The dot in "${text}" may mark a fraction or thousands.`,
    'Write whole numbers, as in 1000.',
  )
