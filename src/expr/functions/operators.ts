import { BYTES, DURATION, INTEGER, itemType, listOf, NUMBER, STRING, TIME, type Type, unionOf } from '../types.js'
import { add, divide, divisor, multiply, remainder, subtract } from '../values/integer.js'
import { timeAt } from '../values/time.js'
import { Duration } from '../values/value.js'
import { type Overload, overload } from './overload.js'

/** A stored time is text too, but `now + '1h'` and `start + end` are mistakes. */
const joinedText = ([a, b]: readonly Type[]): Type | undefined =>
  a === TIME || (a?.kind === 'time' && b?.kind === 'time') ? undefined : STRING

/** Arithmetic. Unlike plain CEL, it lets integers and decimals mix. */
export const OPERATORS: readonly Overload[] = [
  overload('+', ['integer', 'integer'], INTEGER, ([a, b]) => add(a, b)),
  overload('+', ['number', 'number'], NUMBER, ([a, b]) => a + b),
  overload('+', ['string', 'string'], joinedText, ([a, b]) => a + b),
  overload('+', ['bytes', 'bytes'], BYTES, ([a, b]) => Buffer.concat([a, b])),
  overload('+', ['time', 'duration'], TIME, ([a, b]) => timeAt(a + b.milliseconds)),
  overload('+', ['duration', 'time'], TIME, ([a, b]) => timeAt(a.milliseconds + b)),
  overload('+', ['duration', 'duration'], DURATION, ([a, b]) => new Duration(a.milliseconds + b.milliseconds)),
  overload(
    '+',
    ['list', 'list'],
    (types) => listOf(unionOf(types.map(itemType))),
    ([a, b]) => [...a, ...b],
  ),

  overload('-', ['integer', 'integer'], INTEGER, ([a, b]) => subtract(a, b)),
  overload('-', ['number', 'number'], NUMBER, ([a, b]) => a - b),
  overload('-', ['time', 'time'], DURATION, ([a, b]) => new Duration(a - b)),
  overload('-', ['time', 'duration'], TIME, ([a, b]) => timeAt(a - b.milliseconds)),
  overload('-', ['duration', 'duration'], DURATION, ([a, b]) => new Duration(a.milliseconds - b.milliseconds)),
  overload('-', ['integer'], INTEGER, ([a]) => subtract(0, a)),
  overload('-', ['number'], NUMBER, ([a]) => -a),
  overload('-', ['duration'], DURATION, ([a]) => new Duration(-a.milliseconds)),

  overload('*', ['integer', 'integer'], INTEGER, ([a, b]) => multiply(a, b)),
  overload('*', ['number', 'number'], NUMBER, ([a, b]) => a * b),
  overload('*', ['duration', 'number'], DURATION, ([a, b]) => new Duration(a.milliseconds * b)),
  overload('*', ['number', 'duration'], DURATION, ([a, b]) => new Duration(a * b.milliseconds)),

  // JSON does not tell 5 from 5.0, so an untyped number is divided as a decimal.
  overload(
    '/',
    ['integer', 'integer'],
    (types) => (types.some(({ kind }) => kind === 'any') ? undefined : INTEGER),
    ([a, b]) => divide(a, b),
  ),
  overload('/', ['number', 'number'], NUMBER, ([a, b]) => a / divisor(b)),

  overload('%', ['integer', 'integer'], INTEGER, ([a, b]) => remainder(a, b)),
  overload('%', ['number', 'number'], NUMBER, ([a, b]) => a % divisor(b)),
]
