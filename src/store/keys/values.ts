import { isList, isObject, type Json, own } from '../../base/json.js'
import type { Key } from '../layout.js'

export const isPlural = (key: Key): boolean => key.path.includes('*')

/** What a record has at a key's path: at most one value, unless the path has a `*`. */
export function valuesAt(record: Json, path: readonly string[]): readonly (Json | undefined)[] {
  let found: readonly (Json | undefined)[] = [record]
  for (const step of path) {
    if (step === '*') found = found.flatMap(membersOf)
    else found = found.map((value) => (isObject(value) ? own(value, step) : undefined))
  }
  return found
}

function membersOf(value: Json | undefined): readonly (Json | undefined)[] {
  if (isList(value)) return value
  return isObject(value) ? Object.values(value) : []
}

export const isNumeric = (value: unknown): value is number | bigint =>
  typeof value === 'bigint' || Number.isFinite(value)

/**
 * Text without letter case. Going down and then up also unites ß with SS and ς with σ, and dropping the dot that İ
 * leaves behind unites the four forms of i.
 */
export const withoutCase = (text: string): string => text.toLowerCase().toUpperCase().replaceAll('I\u0307', 'I')

/** Orders text by code point, where `<` would order it by UTF-16 unit. */
export function compareText(a: string, b: string): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const difference = (a.codePointAt(index) as number) - (b.codePointAt(index) as number)
    if (difference !== 0) return difference
  }
  return a.length - b.length
}

export interface Instant {
  /** Whole minutes since 1970, in UTC. */
  readonly minute: number
  /** Two digits, which may be a leap second's, then those of the fraction without trailing zeros. */
  readonly second: string
}

const RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)[t\s](\d\d):(\d\d):(\d\d)(?:\.(\d+))?(?:z|([+-])(\d\d)(?::?(\d\d))?)$/i
const MINUTES_IN_400_YEARS = 146_097 * 24 * 60

export function parseInstant(value: Json | undefined): Instant | undefined {
  const parts = typeof value === 'string' ? RFC_3339.exec(value) : null
  if (parts === null) return undefined
  const [, year, month, day, hour, minute, second, fraction = '', sign, hoursAhead = 0, minutesAhead = 0] = parts
  // Date.UTC takes the years 0 to 99 for 1900 to 1999, and the calendar repeats every 400 years.
  const later = Date.UTC(Number(year) + 400, Number(month) - 1, Number(day), Number(hour), Number(minute)) / 60_000
  const ahead = (Number(hoursAhead) * 60 + Number(minutesAhead)) * (sign === '-' ? -1 : 1)
  return { minute: later - MINUTES_IN_400_YEARS - ahead, second: second + withoutTrailingZeros(fraction) }
}

export function withoutTrailingZeros(digits: string): string {
  let end = digits.length
  while (digits[end - 1] === '0') end--
  return digits.slice(0, end)
}
