import { own, sameJson } from '../../base/json.js'
import { dueTime } from '../../expr/due-time.js'
import { programFor } from '../../expr/programs.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import type { Forecast } from './forecast.js'
import type { Entry } from './ledger.js'
import { stateOf } from './moves.js'

/** How early a timed move may come, in milliseconds, since a service may keep its times in whole seconds. */
const EARLY = 1000

/** The timer of a record that has just been written. A change of state starts it anew, and a new time resets it. */
export function timerOf(forecast: Forecast, entry: Entry): Entry['timer'] {
  const { target: before, situation } = forecast
  const { contract, span } = situation
  const state = stateOf(contract, entry)
  const afters = (contract.machines.get(entry.resource.name)?.transitions ?? []).flatMap(({ from, after }) =>
    state !== undefined && ifStated(from)?.includes(state) ? (ifStated(after) ?? []) : [],
  )
  const stays = before !== undefined && stateOf(contract, before) === state
  const read = afters.flatMap((after) => (typeof after === 'number' ? [] : fieldsReadBy(forecast, after)))
  if (stays && read.every((name) => sameJson(own(before.fields, name), own(entry.fields, name)))) return before.timer
  const entered = (stays ? before.timer?.entered : undefined) ?? span
  const times = afters.map((after) =>
    typeof after === 'number'
      ? entered.sent + Math.max(after - EARLY, after * 0.6)
      : earliestFor(forecast, entry, after),
  )
  return times.length === 0 ? undefined : { entered, earliest: Math.min(...times) }
}

const fieldsReadBy = ({ situation }: Forecast, time: Expression): string[] => [
  ...programFor(situation.contract, time).fieldsOf('self'),
]

/** When, by our clock, the service may take the time to have come. */
function earliestFor(forecast: Forecast, { fields, unseen }: Entry, time: Expression): number {
  const { contract, span, window } = forecast.situation
  // The sample of a value that is counted from the service's clock is the earliest that it can be.
  const isKnown = (name: string): boolean =>
    !unseen.has(name) || forecast.expectations.get(name)?.estimate.kind === 'timed'
  if (!fieldsReadBy(forecast, time).every(isKnown)) return span.sent
  const ahead = window.latest - span.received
  return (dueTime(contract, time, fields) ?? Number.POSITIVE_INFINITY) - ahead
}
