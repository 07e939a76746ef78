import { exactNumber, isDeeperThan, type Json, parseJson } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, isLiteral } from './cell.js'
import { resolved } from './field-type.js'
import { valuesIn } from './listed-values.js'
import { straighten, unquoted } from './quotes.js'
import { readYesOrNo } from './words.js'

const DEEPEST_JSON = 64

const NO_ITEMS = /^(none|empty( list)?)$/i

export function parseNumber(written: string): number | bigint | undefined {
  const text = written.replace(/^[−–]/, '-').replace(/(?<=\d)[,_ ](?=\d{3}(?!\d))/g, '')
  if (!/^[-+]?(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?$/i.test(text) || /^[-+]?0,/.test(written)) return undefined
  return Number.isFinite(Number(text)) ? exactNumber(text) : undefined
}

/** JSON as people paste it. Throws a `SyntaxError`. */
export function parseWrittenJson(text: string): Json {
  const json = parseJson(straighten(text))
  if (isDeeperThan(json, DEEPEST_JSON)) throw new SyntaxError(`it is nested more than ${DEEPEST_JSON} deep`)
  return json
}

/** A value written in a cell, read by the type that it is for. */
export function readValue(report: Report, cell: Cell, schema: Schema): Json | undefined {
  const { text, value, at } = cell
  if (value !== undefined) return value
  const { type, format, items = {} } = resolved(schema)
  if (text === 'null' && (schema.nullable || type !== 'string' || !isLiteral(cell))) return null
  if (format === 'date-time' && /^\d{4}-\d\d-\d\d$/.test(text)) return `${text}T00:00:00Z`
  if (type === 'string') return unquoted(cell)
  if (type === 'boolean') return readYesOrNo(report, cell)
  if (type === 'integer' || type === 'number') {
    const number = parseNumber(text)
    if (number !== undefined && (type === 'number' || Number.isInteger(Number(number)))) return number
    const wanted = type === 'integer' ? 'an integer' : 'a number'
    return report.add('bad-value', at, `"${text}" is not ${wanted}.`, 'Write it in digits. A range is written 1..80.')
  }
  if (type === 'array' && !text.startsWith('[')) {
    if (NO_ITEMS.test(text) && !isLiteral(cell) && !resolved(items).enum?.includes(text)) return []
    const values = valuesIn(report, cell, resolved(items).type)?.map((item) =>
      readValue(report, item, resolved(items).type === 'array' ? {} : items),
    )
    return values?.every((item) => item !== undefined) ? values : undefined
  }
  try {
    return parseWrittenJson(text)
  } catch {
    if (type === undefined) return unquoted(cell)
    const example = type === 'array' ? '[] or ["a", "b"]' : '{} or {"a": 1}'
    return report.add('bad-value', at, `${text} is not JSON.`, `Write it like ${example}.`)
  }
}
