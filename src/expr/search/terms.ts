import type { Scalar } from '../../base/json.js'
import type { Narrowing } from '../program.js'
import { isNumber, type Type } from '../types.js'
import { DAY, instantIn, isWritable, showDate, showInstant } from '../values/time.js'
import { isNumeric, isValueList, type Value } from '../values/value.js'
import { NO_RECORD, oneOf, only, UNKNOWN } from './narrowing.js'

export type Bound = 'at least' | 'at most' | 'above' | 'below'

/** A stored field that a store can test. */
export interface Tested {
  readonly name: string
  readonly type: Type
}

export const isTestable = ({ kind }: Type): boolean => ['string', 'integer', 'number', 'boolean', 'time'].includes(kind)

/** The value as the field would hold it, or `undefined` if the store would not compare it as the expression does. */
function held(value: Value, type: Type): Scalar | undefined {
  if (isNumber(type)) return isNumeric(value) && Number.isFinite(Number(value)) ? value : undefined
  if (type.kind !== 'time') return typeof value !== 'object' && typeof value === type.kind ? value : undefined
  const instant = instantIn(value)
  if (instant === undefined || !isWritable(instant)) return undefined
  if (type.schema.format === 'date') return instant % DAY === 0 ? showDate(instant) : undefined
  return typeof value === 'string' && value.includes(':') ? value : showInstant(instant)
}

export function among({ name, type }: Tested, list: Value): Narrowing {
  if (list === null) return NO_RECORD
  if (!isValueList(list)) return UNKNOWN
  const values = list.map((value) => held(value, type))
  return values.every((value) => value !== undefined) ? oneOf(name, values) : UNKNOWN
}

export function bounded({ name, type }: Tested, test: Bound, bound: Value): Narrowing {
  if (bound === null) return NO_RECORD
  const value = held(type.schema.format === 'date' ? toWholeDay(bound, test) : bound, type)
  return value === undefined ? UNKNOWN : only({ field: name, test, value })
}

/** The midnight that divides dates as the bound does. */
function toWholeDay(bound: Value, test: Bound): Value {
  const instant = instantIn(bound)
  const round = test === 'at least' || test === 'below' ? Math.ceil : Math.floor
  return instant === undefined ? bound : new Date(round(instant / DAY) * DAY)
}

export function holding({ name, type }: Tested, test: 'has' | 'starts with', part: Value): Narrowing {
  const value = held(part, type)
  return value === undefined ? UNKNOWN : only({ field: name, test, value })
}
