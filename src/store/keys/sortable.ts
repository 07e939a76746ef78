import { parseInstant, withoutTrailingZeros } from '../../base/instant.js'
import type { Json } from '../../base/json.js'
import type { Key } from '../layout.js'
import { escapeText } from './text.js'
import { isNumeric, withoutCase } from './values.js'

/** The sortable form of no value, and of a value of another kind than the key's. */
export const NONE = ''
/** Every other sortable form is from `LOWEST` up to, but not including, `HIGHEST`. */
export const LOWEST = '='
export const HIGHEST = '>'

/**
 * A value as text whose order by code point is the order of the values. Databases then only ever compare text, and so
 * cannot disagree about numbers, instants or letters. These forms are stored: changing one takes a new format version.
 */
export function sortable(kind: Key['kind'], value: Json | undefined): string {
  switch (kind) {
    case 'text':
      return typeof value === 'string' ? LOWEST + escapeText(value) : NONE
    case 'caseless':
      return typeof value === 'string' ? LOWEST + escapeText(withoutCase(value)) : NONE
    case 'number':
      return isNumeric(value) ? LOWEST + sortableNumber(value) : NONE
    case 'boolean':
      return typeof value === 'boolean' ? LOWEST + Number(value) : NONE
    case 'instant': {
      const instant = parseInstant(value)
      return instant ? LOWEST + (instant.minute + TO_TEN_DIGITS) + instant.second : NONE
    }
  }
}

// Added to the minutes of the years 0 to 9999, and to the exponents of numbers, these give a fixed number of digits.
const TO_TEN_DIGITS = 3e9
const TO_THREE_DIGITS = 500

/** Encodes a number as its sign (N, O or P), exponent and digits. Those of a negative number are complemented. */
function sortableNumber(value: number | bigint): string {
  const isWhole = typeof value === 'bigint' || Number.isSafeInteger(value)
  const [mantissa = '', power] = isWhole ? [String(value)] : value.toExponential().split('e')
  const written = isWhole && value > 0 ? mantissa : mantissa.replace(/[-.]/g, '')
  const exponent = power === undefined ? written.length - 1 : Number(power)
  const digits = withoutTrailingZeros(written)
  if (digits === '') return 'O'
  if (value > 0) return `P${TO_THREE_DIGITS + exponent}${digits}`
  return `N${TO_THREE_DIGITS - exponent}${digits.replace(/\d/g, (digit) => String(9 - Number(digit)))}~`
}
