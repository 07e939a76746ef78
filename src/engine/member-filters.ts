import { compareText } from '../base/compare-text.js'
import { exactNumber, isList, isObject, type Json, type JsonObject, own, type Scalar } from '../base/json.js'
import { memo } from '../base/memo.js'
import { valueAt } from '../base/pointer.js'
import type { MemberFilter, MemberTest } from '../model/any-member.js'
import type { Term } from '../model/term.js'
import { caselessMatcher } from '../schema/patterns/linear.js'
import { isNumeric, withoutCase } from '../store/keys/values.js'

/** A record's member by a name that may have dots. A member whose own name has them is meant first. */
export const memberIn = (record: JsonObject, name: string): Json | undefined =>
  Object.hasOwn(record, name) ? own(record, name) : valueAt(record, name.split('.'))

/** Whether a record passes. A list passes if one of its items does, and a record with no value there never does. */
export function passesFilter(filter: MemberFilter, record: JsonObject): boolean {
  const { member, test } = filter
  const held = member === undefined ? record : memberIn(record, member)
  const values = member === undefined ? scalarsIn(held) : valuesOf(held)
  const checks = checksOf(filter)
  const isMet = values.some((value) => checks.some((check) => check(value)))
  return test === 'is not' ? held !== undefined && held !== null && !isMet : isMet
}

/** A term as a filter, for a field that has no type. So the id `1` finds both `1` and `"1"`. */
export const asFilter = memo(
  (term: Exclude<Term, { test: 'is null' }>): MemberFilter => ({
    member: term.field,
    test: term.test === 'has' ? 'equals' : term.test,
    texts: ('value' in term ? [term.value] : term.values).map(String),
  }),
)

/** The texts for which a record passes `equals` on this member. */
export const textsAt = (record: JsonObject, member: string): string[] => valuesOf(memberIn(record, member)).map(String)

/** The order of values of no known type: numbers, then the rest by their text, and last those that are missing. */
export function compareUntyped(a: Scalar | null, b: Scalar | null): number {
  if (isNumeric(a) && isNumeric(b)) return Number(a > b) - Number(a < b)
  const rankOf = (value: Scalar | null): number => (value === null ? 2 : isNumeric(value) ? 0 : 1)
  return rankOf(a) - rankOf(b) || compareText(String(a), String(b))
}

const valuesOf = (member: Json | undefined): Scalar[] => (isObject(member) ? [] : scalarsIn(member))

function scalarsIn(value: Json | undefined): Scalar[] {
  if (value === undefined || value === null) return []
  if (typeof value !== 'object') return [value]
  return (isList(value) ? value : Object.values(value)).flatMap(scalarsIn)
}

type Check = (value: Scalar) => boolean

const checksOf = memo(({ test, texts }: MemberFilter) => texts.map(CHECKS[test]))

const isWritten =
  (text: string): Check =>
  (value) =>
    String(value) === text

/** A number is compared as a number, and anything else as text. */
const compared = (holds: (sign: number) => boolean) => (text: string) => {
  const number = /^-?\d{1,40}(?:\.\d+)?$/.test(text) ? exactNumber(text) : Number(text)
  return (value: Scalar): boolean =>
    isNumeric(value)
      ? !Number.isNaN(number) && holds(Number(value > number) - Number(value < number))
      : holds(compareText(String(value), text))
}

const inAnyCase = (holds: (value: string, part: string) => boolean) => (text: string) => {
  const part = withoutCase(text)
  return (value: Scalar): boolean => holds(withoutCase(String(value)), part)
}

/** For each test, the check of a value against one of the request's texts. `is not` holds where its check never does. */
const CHECKS: Readonly<Record<MemberTest, (text: string) => Check>> = {
  equals: isWritten,
  'is not': isWritten,
  'one of': isWritten,
  'at least': compared((sign) => sign >= 0),
  'at most': compared((sign) => sign <= 0),
  above: compared((sign) => sign > 0),
  below: compared((sign) => sign < 0),
  contains: inAnyCase((value, part) => value.includes(part)),
  'starts with': inAnyCase((value, part) => value.startsWith(part)),
  'ends with': inAnyCase((value, part) => value.endsWith(part)),
  matches(text) {
    const matches = caselessMatcher(text)
    return (value) => matches?.(String(value)) === true
  },
}
