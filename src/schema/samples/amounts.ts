import { exactNumber } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'
import { INTEGER_FORMATS } from '../formats.js'
import { isNumeric, type Numeric, toDecimal } from '../numbers.js'
import { endingIn, having, ID, type Setting } from './setting.js'
import { instantFor, TIME } from './times.js'

const RANGES: readonly (readonly [RegExp, number, number])[] = [
  [having('offset skip errors failed failures retries refunded discount'), 0, 0],
  [endingIn('page version revision index position sequence count'), 1, 1],
  [endingIn('quantity qty rating priority level'), 1, 5],
  [endingIn('limit per_page page_size'), 10, 20],
  [endingIn('month'), 1, 12],
  [endingIn('day hours? minutes?'), 1, 23],
  [endingIn('age'), 20, 60],
  [endingIn('lat latitude lon lng longitude'), -60, 60],
  [endingIn('port'), 8000, 8999],
  [endingIn('expires_in ttl'), 3600, 3600],
  [having('amount cents bytes size'), 500, 9999],
]

/** The names of numbers that differ from record to record, as a code or a version need not. */
const MEASURE = having(
  'amount price total cost balance fee count quantity qty size weight height width length duration score rating age',
)

/** The ranges that differ where values are to vary. */
const VARIED_RANGES: typeof RANGES = [
  [endingIn('count'), 0, 40],
  [endingIn('price total cost balance fee'), 5, 500],
  [endingIn('people guests persons seats nights'), 1, 8],
]

/** Numbers that may suit a schema, the most lifelike first. */
export function* amountsFor(flat: Schema, setting: Setting): Generator<Numeric> {
  const { random, name, now } = setting
  const examples = setting.examples.filter(isNumeric)
  const [example] = examples
  if (isTime(flat, name, example)) {
    yield example !== undefined && example > 1e11 ? instantFor(setting) : Math.floor(instantFor(setting) / 1000)
  }
  if (ID.test(name)) {
    const digits = Math.min(Math.max(String(example).length, 6), 15)
    yield random.integer(10 ** (digits - 1), 10 ** digits - 1)
  } else {
    if (setting.varied && example && MEASURE.test(name)) {
      const near = Number(example) * (0.25 + 1.75 * random.fraction())
      yield nearestAmount(flat, Number(near.toFixed(Number.isInteger(example) ? 0 : 2)))
    }
    yield* examples
  }
  if (/(?:^|_)year$/.test(name)) yield new Date(now).getUTCFullYear() - (setting.varied ? random.integer(0, 9) : 0)
  const ranges = setting.varied ? [...VARIED_RANGES, ...RANGES] : RANGES
  const [, least, most] = ranges.find(([names]) => names.test(name)) ?? [undefined, 1, 100]
  const fraction = (): number => (flat.type === 'integer' || least === most ? 0 : random.integer(0, 99) / 100)
  if (!ID.test(name)) yield Number((random.integer(least, most) + fraction()).toFixed(2))
  const low = Number(flat.minimum ?? flat.exclusiveMinimum ?? Math.min(0, Number(upperBound(flat) ?? 0) - 1000))
  const width = Math.min(Number(upperBound(flat) ?? Number.MAX_VALUE) - low, 1e6 * (flat.multipleOf ?? 1))
  for (let attempt = 0; attempt < 8; attempt++) {
    const wanted = low + random.fraction() * (ID.test(name) ? width : Math.min(width, 1000 * (flat.multipleOf ?? 1)))
    if (Number.isFinite(wanted)) yield* [Number(wanted.toFixed(2)), wanted].map((one) => nearestAmount(flat, one))
  }
}

const upperBound = ({ maximum, exclusiveMaximum }: Schema): Numeric | undefined => maximum ?? exclusiveMaximum

function isTime({ format = '' }: Schema, name: string, example: Numeric | undefined): boolean {
  if (/unix|timestamp|epoch|date-time/.test(format)) return true
  // A bare `time` is as often a duration.
  if (example === undefined) return TIME.test(name) && !name.endsWith('time')
  return example > 1e9 && (TIME.test(name) || name.endsWith('date'))
}

/** The number closest to `wanted` that keeps to the bounds and is a multiple of the step, worked out exactly. */
export function nearestAmount(flat: Schema, wanted: Numeric): Numeric {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, format = '' } = flat
  const [least, most] = INTEGER_FORMATS.get(format) ?? []
  const given = [wanted, multipleOf, minimum, maximum, exclusiveMinimum, exclusiveMaximum].filter(isNumeric)
  // One digit more than any of them has, so that there is room between two exclusive bounds.
  const exponent = Math.min(0, ...given.map((one) => toDecimal(one).exponent)) - 1
  const scaled = (value: Numeric): bigint =>
    toDecimal(value).digits * 10n ** BigInt(toDecimal(value).exponent - exponent)
  const isInteger = flat.type === 'integer' || least !== undefined
  const step = leastCommonMultiple(multipleOf ? scaled(multipleOf) : 1n, isInteger ? scaled(1) : 1n)
  const stepsUpTo = (value: bigint): bigint => (value - (((value % step) + step) % step)) / step
  let steps = stepsUpTo(scaled(wanted) + step / 2n)
  for (const [bound, gap] of [
    [minimum, 0n],
    [least, 0n],
    [exclusiveMinimum, 1n],
  ] as const) {
    if (bound !== undefined && steps * step < scaled(bound) + gap) steps = stepsUpTo(scaled(bound) + gap + step - 1n)
  }
  for (const [bound, gap] of [
    [maximum, 0n],
    [most, 0n],
    [exclusiveMaximum, 1n],
  ] as const) {
    if (bound !== undefined && steps * step > scaled(bound) - gap) steps = stepsUpTo(scaled(bound) - gap)
  }
  const result = steps * step
  return exactNumber(result % scaled(1) === 0n ? String(result / scaled(1)) : `${result}e${exponent}`)
}

function leastCommonMultiple(a: bigint, b: bigint): bigint {
  let [x, y] = [a, b]
  while (y !== 0n) [x, y] = [y, x % y]
  return (a / x) * b
}
