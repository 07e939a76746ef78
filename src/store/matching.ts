import { compareText } from '../base/compare-text.js'
import { parseInstant } from '../base/instant.js'
import type { Json, JsonObject } from '../base/json.js'
import type { Term } from '../model/term.js'
import { isNumeric, valuesAt, withoutCase } from './keys/values.js'
import type { Key } from './layout.js'

type Value = Json | undefined

/** Whether a store would find `record` for `term`. With `*` in the key, one item that passes is enough. */
export function passes(key: Key, term: Term, record: JsonObject): boolean {
  if (term.test === 'is null') return valuesAt(record, key.path).some((value) => isOfKind(key, value)) !== term.value
  return valuesAt(record, key.path).some((value) => isOfKind(key, value) && holds(key, term, value))
}

/** The order in which a store sorts two values of `key`. No value, or one of another kind, is below every value. */
export function compare(key: Key, a: Value, b: Value): number {
  const [hasA, hasB] = [isOfKind(key, a), isOfKind(key, b)]
  if (!hasA || !hasB) return Number(hasA) - Number(hasB)
  if (typeof a === 'boolean') return Number(a) - Number(b)
  if (isNumeric(a) && isNumeric(b)) return Number(asWritten(a) > asWritten(b)) - Number(asWritten(a) < asWritten(b))
  if (key.kind === 'caseless') return compareText(withoutCase(String(a)), withoutCase(String(b)))
  const [early, late] = key.kind === 'instant' ? [parseInstant(a), parseInstant(b)] : []
  if (early && late) return early.minute - late.minute || compareText(early.second, late.second)
  return compareText(String(a), String(b))
}

function isOfKind({ kind }: Key, value: Value): boolean {
  if (kind === 'number') return isNumeric(value)
  if (kind === 'instant') return parseInstant(value) !== undefined
  return typeof value === (kind === 'boolean' ? 'boolean' : 'string')
}

function holds(key: Key, term: Term, value: Value): boolean {
  if (term.test === 'one of') return term.values.some((choice) => compare(key, value, choice) === 0)
  if (term.test === 'is null' || !isOfKind(key, term.value)) return false
  switch (term.test) {
    case 'equals':
    case 'has':
      return compare(key, value, term.value) === 0
    case 'is not':
      return compare(key, value, term.value) !== 0
    case 'at least':
      return compare(key, value, term.value) >= 0
    case 'at most':
      return compare(key, value, term.value) <= 0
    case 'above':
      return compare(key, value, term.value) > 0
    case 'below':
      return compare(key, value, term.value) < 0
    case 'starts with':
      return key.kind === 'text' && isAt(String(value), String(term.value), 0)
    case 'ends with':
      return (
        key.kind === 'text' && isAt(String(value), String(term.value), String(value).length - String(term.value).length)
      )
    case 'contains':
      return key.kind === 'text' && includes(withoutCase(String(value)), withoutCase(String(term.value)))
  }
}

/** The value of a number as JSON writes it. For a large `number`, those digits differ from its binary value. */
function asWritten(value: number | bigint): number | bigint {
  if (typeof value === 'bigint' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value
  const [digits = '', exponent] = value.toExponential().split('e')
  const [whole, fraction = ''] = digits.split('.')
  return BigInt(whole + fraction) * 10n ** BigInt(Number(exponent) - fraction.length)
}

function includes(text: string, part: string): boolean {
  for (let at = text.indexOf(part); at !== -1; at = text.indexOf(part, at + 1)) if (isAt(text, part, at)) return true
  return false
}

/** Whether `part` occurs in `text` at this index. A match that splits a surrogate pair does not count. */
function isAt(text: string, part: string, at: number): boolean {
  const splitsPair = (index: number): boolean => (text.codePointAt(index - 1) ?? 0) > 0xffff
  return text.startsWith(part, at) && !splitsPair(at) && !splitsPair(at + part.length)
}
