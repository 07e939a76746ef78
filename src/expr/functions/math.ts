import { INTEGER, itemType, NUMBER, type Type, unionOf } from '../types.js'
import { subtract } from '../values/integer.js'
import type { Value } from '../values/value.js'
import { isOrdered, orderingFor } from './collections.js'
import { type Overload, overload } from './overload.js'

const ROUNDINGS: Readonly<Record<string, (value: number) => number>> = {
  ceil: Math.ceil,
  floor: Math.floor,
  // A half goes away from zero.
  round: (value) => Math.sign(value) * Math.round(Math.abs(value)),
}

const ordered = (types: readonly Type[]): Type | undefined => (types.every(isOrdered) ? unionOf(types) : undefined)

/** Leaves out nulls, and gives null if nothing is left. */
function extreme(sign: number, values: readonly Value[], types: readonly Type[]): Value {
  const order = orderingFor(types)
  let best: Value = null
  for (const value of values) if (value !== null && (best === null || sign * order(value, best) > 0)) best = value
  return best
}

/** The commonest functions of CEL's math extension. */
export const MATH: readonly Overload[] = [
  overload('math.abs', ['integer'], INTEGER, ([value]) => (value < 0 ? subtract(0, value) : value)),
  overload('math.abs', ['number'], NUMBER, ([value]) => Math.abs(value)),
  ...Object.entries(ROUNDINGS).map(([name, round]) =>
    overload(`math.${name}`, ['number'], NUMBER, ([value]) => round(value) + 0),
  ),
  ...Object.entries({ 'math.least': -1, 'math.greatest': 1 }).flatMap(([name, sign]) => [
    overload(name, ['any', 'any'], ordered, (values, _, types) => extreme(sign, values, types)),
    overload(
      name,
      ['list'],
      (types) => ordered(types.map(itemType)),
      ([values], _, types) => extreme(sign, values, types.map(itemType)),
    ),
  ]),
]
