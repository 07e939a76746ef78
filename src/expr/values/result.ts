import { type Json, type MutableObject, setOwn, stringifyJson } from '../../base/json.js'
import { ANY, isCopied, itemType, memberType, type Type } from '../types.js'
import { shifted } from './decimal.js'
import { instantIn, showDate, showInstant } from './time.js'
import { Duration, Fault, isValueList, keysOf, type Meter, memberOf, type Value, weightOf } from './value.js'

const COPY_STEPS = 4

/** A value of `type` as JSON, with times and durations written as `target` asks. */
export function toJson(value: Value, type: Type, target: Type, meter: Meter): Json {
  meter.charge(COPY_STEPS + weightOf(value))
  if (value === null) return null
  if (value instanceof Date || (type.kind === 'time' && typeof value === 'string')) return timeAs(value, target)
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Fault('the result is not a finite number')
  if (typeof value !== 'object') return value
  if (value instanceof Duration) return durationAs(value, target)
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64')
  if (isValueList(value)) {
    const [from, to] = [itemType(type), itemType(target)]
    return value.map((item) => toJson(item, from, to, meter))
  }
  const object: MutableObject = {}
  // A file keeps its content only on its way into another file.
  const isDescribed = type.schema.file && !target.schema.file
  for (const key of (isDescribed && type.members?.keys()) || keysOf(value)) {
    if (!isCopied(key, type, target)) continue
    setOwn(object, key, toJson(memberOf(value, key), memberType(type, key), memberType(target, key), meter))
  }
  return object
}

/** A value as it stands in longer text. */
export function toText(value: Value, meter: Meter): string {
  const json = toJson(value, ANY, ANY, meter)
  return typeof json === 'string' ? json : stringifyJson(json)
}

function timeAs(time: Date | string, { kind, schema }: Type): Json {
  if (typeof time === 'string' && (kind === 'any' || kind === 'string')) return time
  const instant = instantIn(time)
  if (instant === undefined) return time as string
  if (kind === 'integer') return Math.floor(instant / 1000)
  if (kind === 'number') return instant / 1000
  if (schema.format === 'date') return showDate(instant)
  const isCopy = typeof time === 'string' && (schema.format !== 'date-time' || time.includes(':'))
  return isCopy ? time : showInstant(instant)
}

function durationAs({ milliseconds }: Duration, { kind, schema }: Type): Json {
  const seconds = shifted(milliseconds, -3)
  if (kind === 'integer') return Math.trunc(seconds)
  if (kind === 'number') return seconds
  return schema.format === 'duration' ? `PT${Math.trunc(seconds)}S` : `${seconds}s`
}
