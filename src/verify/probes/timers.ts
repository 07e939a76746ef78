import { preciseNow } from '../../base/clock.js'
import { own } from '../../base/json.js'
import { showDuration } from '../../base/quantity.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { StatedTransition } from '../../model/openness.js'
import type { StateMachine } from '../../model/states.js'
import { type Claim, verdictIf } from '../exchange/verdict.js'
import { Forecast, type Situation } from '../oracle/forecast.js'
import { settle } from '../oracle/judge.js'
import { fieldsSeen, judgeValues, type RecordAppearance } from '../oracle/judge-values.js'
import type { Entry } from '../oracle/ledger.js'
import { rowsOf, showRow } from '../oracle/moves.js'
import { predictTimedMove } from '../oracle/predict.js'
import { raise } from '../oracle/raise.js'
import type { ProbeContext } from '../run/probe-context.js'
import { reproduce } from '../run/reproduce.js'
import { type SetupContext, situationOf } from '../run/setup-context.js'
import { type CallRequirements, moveTo, recordIn } from '../setup/prepare.js'
import { Skip, unlessSkipped } from '../skip.js'
import { tryAllFrom } from './moves.js'
import type { Probe } from './probe.js'
import { lookAt, readBack, readEverywhere, routesTo } from './read-back.js'

export const GRACE = 5000

/** One row with a wait under `After`, from one of its states. */
export interface Timer {
  readonly claim: Claim
  readonly machine: StateMachine
  readonly row: StatedTransition
  readonly state: string
  readonly wait: number
}

export const timersOf = (contract: Contract): Timer[] =>
  [...contract.machines.values()].flatMap((machine) =>
    rowsOf(contract, machine.resource).flatMap((row) =>
      (typeof row.after === 'number' ? row.from : []).map((state) => {
        const claim = { check: 'timer_missed', subject: showRow(machine.resource, row, state), at: row.at } as const
        return { claim, machine, row, state, wait: Number(row.after) }
      }),
    ),
  )

/** Probes for each move with `After` that is short enough to wait for. It must not come too soon, and must then come. */
export const timerProbes = (contract: Contract): Probe[] =>
  timersOf(contract).map((timer) => ({
    claim: timer.claim,
    resources: [timer.machine.resource],
    run: (context) => waitForTimer(context, timer),
  }))

function stateIn(context: ProbeContext, { machine }: Timer, entry: Entry, appearance: RecordAppearance): unknown {
  const situation = situationOf(context, { caller: entry.by }, entry.written)
  return own(fieldsSeen(new Forecast(situation), entry.resource, appearance), machine.field)
}

/** The state that a record shows, by the quickest route. The oracle no longer follows the record. */
export async function stateNow(context: ProbeContext, timer: Timer, entry: Entry): Promise<unknown> {
  context.lose(entry)
  return stateIn(context, timer, entry, await look(context, entry, routesTo(context, entry)))
}

/** Waits for a record to leave the timer's state, and reports if it does not. Gives the record as it then is. */
export async function awaitMove(
  context: ProbeContext,
  timer: Timer,
  entry: Entry,
  claim: Claim,
): Promise<RecordAppearance | undefined> {
  const { state, wait, row } = timer
  const due = (entry.timer?.entered ?? entry.written).received + wait
  // By a list first, since a service might make the move only when the record itself is read.
  const routes = routesTo(context, entry).toReversed()
  await context.pauseUntil(due + 200)
  let [asked, appearance] = [preciseNow(), await look(context, entry, routes)]
  while (stateIn(context, timer, entry, appearance) === state && asked < due + GRACE) {
    await context.pauseUntil(preciseNow() + 300)
    asked = preciseNow()
    appearance = await look(context, entry, routes)
  }
  const hasMoved = stateIn(context, timer, entry, appearance) !== state
  const expected = `the state ${row.to} after ${showDuration(wait)}`
  context.note(verdictIf(claim, hasMoved, expected, `${state} still, ${showDuration(GRACE)} later`))
  return hasMoved ? appearance : undefined
}

async function waitForTimer(context: ProbeContext, timer: Timer): Promise<void> {
  const { claim, machine, wait } = timer
  context.requirePause(wait + 1000)
  const entry = await recordFor(context, timer)
  context.ledger.put({ ...entry, suspect: claim })
  await context.pauseUntil((entry.timer?.earliest ?? 0) - 200)
  await readBack(context, entry)
  const moved = await followMove(context, timer, entry, claim)
  if (!moved) return
  await readEverywhere(context, moved)
  await tryAllFrom(context, machine, moved)
}

/** Waits for a timed move, and judges what it did. Gives the record, if the oracle can still follow it. */
export async function followMove(
  context: ProbeContext,
  timer: Timer,
  entry: Entry,
  claim: Claim,
): Promise<Entry | undefined> {
  const { ledger } = context
  const { row, wait } = timer
  const before = { ...ledger.current(entry), lifecycle: 'live' } as const
  const appearance = await awaitMove(context, timer, entry, claim)
  if (!appearance) return undefined
  const sent = (entry.timer?.entered ?? entry.written).sent + wait - 1000
  const situationNow = (): Situation => situationOf(context, { caller: entry.by }, { sent, received: preciseNow() })
  const observed = fieldsSeen(new Forecast(situationNow()), entry.resource, appearance)
  const forecast = await predictTimedMove({ ...situationNow(), observed }, before, row.move)
  // With a further timer running, the record may be a step on already.
  if (
    !forecast.isAccepted ||
    !forecast.result ||
    (forecast.result.timer && forecast.result.timer.earliest < preciseNow())
  )
    return undefined
  const { verdicts, entry: moved } = await judgeValues(
    forecast,
    forecast.result,
    appearance,
    undefined,
    forecast.expectations,
  )
  for (const verdict of verdicts) context.note(verdict)
  const raised = await raise(forecast, row.move, moved, context.run.callerPool.actors)
  context.run.raised.push(
    ...raised.map((event) => ({ ...event, reproduce: () => reproduce(context.run.transport, context.steps) })),
  )
  settle(ledger, { forecast, entries: [moved] })
  return moved
}

async function look(context: ProbeContext, entry: Entry, routes: readonly Endpoint[]): Promise<RecordAppearance> {
  for (const endpoint of routes) {
    const appearance = await lookAt(context, endpoint, entry)
    if (appearance) return appearance
  }
  throw new Skip(`no endpoint shows the ${entry.resource.name}`)
}

/** Makes a record in the timer's state that the row would move, or takes `start` there. */
export async function timedRecord(
  setup: SetupContext,
  { machine, row, state }: Omit<Timer, 'wait'>,
  start?: Entry,
  requirements?: CallRequirements,
): Promise<Entry> {
  const entry = await (start
    ? moveTo(setup, start, state)
    : recordIn(setup, machine.resource, state, { focus: row.guard?.holds, ...requirements }))
  const forecast = await predictTimedMove(situationOf(setup, { caller: entry.by }, entry.written), entry, row.move)
  if (!forecast.isAccepted || forecast.row !== row)
    throw new Skip(`no ${machine.resource} was found that this row would move`)
  return entry
}

/**
 * Makes a record in the timer's state. Where it can, it makes the record well before it enters the state, so that a
 * timer wrongly counted from creation fires too soon.
 */
async function recordFor(context: ProbeContext, timer: Timer): Promise<Entry> {
  const { machine, state, wait } = timer
  const direct = (): Promise<Entry> => context.arrange((setup) => timedRecord(setup, timer))
  const isFirstState = rowsOf(context.contract, machine.resource).some(
    ({ move, to }) => move === 'create' && to === state,
  )
  const early =
    isFirstState || wait > GRACE
      ? undefined
      : await context.arrange((setup) => recordIn(setup, machine.resource, undefined))
  if (!early || early.timer) return direct()
  await context.pauseUntil(preciseNow() + wait * 0.7)
  return (await unlessSkipped(() => context.arrange((setup) => timedRecord(setup, timer, early), 4))) ?? direct()
}
