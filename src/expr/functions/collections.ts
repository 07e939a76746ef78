import { canonicalJson } from '../../base/json.js'
import { ANY, DURATION, INTEGER, isNumber, itemType, listOf, mapOf, NUMBER, type Type } from '../types.js'
import { compare, compareInstants, type Ordering } from '../values/compare.js'
import * as decimal from '../values/decimal.js'
import { add, type Integer } from '../values/integer.js'
import { toJson } from '../values/result.js'
import { instantIn } from '../values/time.js'
import { Duration, Fault, isNumeric, keysOf, type Meter, type Operand, showValue, type Value } from '../values/value.js'
import { firstType, type Overload, overload } from './overload.js'

const itemOfFirst = (types: readonly Type[]): Type => itemType(firstType(types))

export const orderingFor = (types: readonly Type[]): Ordering =>
  types.some(({ kind }) => kind === 'time') ? compareInstants : compare

export const isOrdered = ({ kind }: Type): boolean => kind !== 'list' && kind !== 'object'

function sumType(types: readonly Type[]): Type | undefined {
  const item = itemOfFirst(types)
  if (item.kind === 'duration') return DURATION
  if (item.kind === 'integer' || item.kind === 'null') return INTEGER
  return isNumber(item) || item.kind === 'any' ? NUMBER : undefined
}

/** Adds up numbers or durations. It skips nulls, so that an optional field can be summed. */
function sum(items: readonly Value[], { kind }: Type, meter: Meter): Operand {
  let total: decimal.Amount = 0
  for (const item of items) {
    const amount = kind === 'duration' && item instanceof Duration ? item.milliseconds : (item ?? 0)
    if (!isNumeric(amount)) throw new Fault(`${showValue(item)} cannot be summed`)
    total =
      kind !== 'number' && isInteger(total) && isInteger(amount)
        ? add(total, amount)
        : decimal.add(total, amount, meter)
  }
  return kind === 'duration' ? new Duration(decimal.toDouble(total)) : total
}

const isInteger = (amount: decimal.Amount): amount is Integer => typeof amount === 'bigint' || Number.isInteger(amount)

function distinct(items: readonly Value[], { kind }: Type, meter: Meter): Value[] {
  const seen = new Set<number | string>()
  return items.filter((item) => {
    const key = (kind === 'time' ? instantIn(item) : undefined) ?? canonicalJson(toJson(item, ANY, ANY, meter))
    return !seen.has(key) && seen.add(key)
  })
}

function flatten(lists: readonly Value[], meter: Meter): Value[] {
  for (const list of lists) if (Array.isArray(list)) meter.charge(list.length)
  return lists.flatMap((list) => list ?? [])
}

/** A map from each key to the value at the same place. Of two equal keys, the later wins. */
function paired(keys: readonly Value[], values: readonly Value[], meter: Meter): Value {
  meter.charge(keys.length)
  if (keys.length !== values.length) throw new Fault('mapOf() needs as many values as keys')
  if (!keys.every((key) => typeof key === 'string')) throw new Fault('the keys of a map must be text')
  return Object.fromEntries(keys.map((key, index) => [key, values[index] ?? null]))
}

function flatType(types: readonly Type[]): Type {
  const item = itemOfFirst(types)
  return listOf(item.kind === 'list' ? itemType(item) : item)
}

export const COLLECTIONS: readonly Overload[] = [
  ...['size', '.size'].flatMap((name) => [
    overload(name, ['list'], INTEGER, ([items]) => items.length),
    overload(name, ['object'], INTEGER, ([object], meter) => {
      const { length } = keysOf(object)
      meter.charge(length)
      return length
    }),
  ]),
  overload('sum', ['list'], sumType, ([items], meter, types) => sum(items, itemOfFirst(types), meter)),
  overload(
    'mapOf',
    ['list', 'list'],
    ([, values = ANY]) => mapOf(itemType(values)),
    ([keys, values], meter) => paired(keys, values, meter),
  ),
  overload('.distinct', ['list'], firstType, ([items], meter, types) => distinct(items, itemOfFirst(types), meter)),
  overload('.flatten', ['list'], flatType, ([lists], meter) => flatten(lists, meter)),
  overload(
    '.sort',
    ['list'],
    (types) => (isOrdered(itemOfFirst(types)) ? firstType(types) : undefined),
    ([items], meter, types) => {
      meter.charge(items.length * Math.log2(items.length + 1))
      return items.toSorted(orderingFor([itemOfFirst(types)]))
    },
  ),
]
