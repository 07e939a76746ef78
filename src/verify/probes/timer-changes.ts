import { preciseNow } from '../../base/clock.js'
import { showDuration } from '../../base/quantity.js'
import type { Contract } from '../../model/contract.js'
import type { StatedTransition } from '../../model/openness.js'
import { isSuccess } from '../exchange/message.js'
import { type Claim, verdictIf } from '../exchange/verdict.js'
import type { Entry } from '../oracle/ledger.js'
import { rowsOf, stateOf } from '../oracle/moves.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { endpointsFor, endpointsTaking, routeTo } from '../setup/endpoints.js'
import { moveTo, prepareRow } from '../setup/prepare.js'
import { Skip, unlessSkipped } from '../skip.js'
import { prepared } from './calls.js'
import type { Probe } from './probe.js'
import { readBack } from './read-back.js'
import { awaitMove, followMove, GRACE, stateNow, type Timer, timedRecord, timersOf } from './timers.js'

/** How long after its time a timer that should have stopped is given to fire. */
const MARGIN = 400

/** Probes for what must stop a timer or start it anew, which is a change of state, and for what must not. */
export const timerChangeProbes = (contract: Contract): Probe[] =>
  timersOf(contract).flatMap((timer) => {
    const { machine, state, claim } = timer
    const { resource } = machine
    const rows = rowsOf(contract, resource).filter(
      (row) => row.from.includes(state) && endpointsTaking(contract, resource, row).length > 0,
    )
    const exits = rows.filter(({ to }) => to !== state)
    const probe = (what: string, run: (context: ProbeContext, claim: Claim) => Promise<void>): Probe => {
      const own = { check: 'timer_misplaced', subject: `${claim.subject}, ${what}`, at: claim.at } as const
      return { claim: own, resources: [resource], run: (context) => run(context, own) }
    }
    const detours = exits.filter(({ to }) => routeTo(contract, resource, to, state))
    const canStay =
      rows.length > exits.length || endpointsFor(contract, resource, 'update', 'replace', 'put').length > 0
    return [
      ...exits.map((exit) =>
        probe(`after ${exit.move} to ${exit.to}`, (context, own) => leave(context, timer, exit, own)),
      ),
      ...detours.map((exit) => probe(`back from ${exit.to}`, (context, own) => comeBack(context, timer, exit, own))),
      ...(routeTo(contract, resource, timer.row.to, state)
        ? [probe('a second time', (context, own) => fireAgain(context, timer, own))]
        : []),
      ...(canStay ? [probe('with other writes', (context, own) => keepWriting(context, timer, own))] : []),
    ]
  })

/** Makes a record whose timer runs, and takes an exit. Gives the record, and when that timer would have fired. */
async function left(
  context: ProbeContext,
  timer: Timer,
  exit: StatedTransition,
): Promise<{ entry: Entry; due: number }> {
  context.requirePause(timer.wait + 1000)
  const call = await context.arrange(async (setup) => {
    const target = await timedRecord(setup, timer)
    return prepareRow(setup, timer.machine.resource, exit, { target, focus: exit.guard?.holds, within: [] })
  })
  const due = preciseNow() + timer.wait
  return { entry: await context.perform(call), due }
}

async function leave(context: ProbeContext, timer: Timer, exit: StatedTransition, claim: Claim): Promise<void> {
  const { entry, due } = await left(context, timer, exit)
  const own = entry.timer?.earliest ?? Number.POSITIVE_INFINITY
  if (own < due + MARGIN) throw new Skip(`the timer of ${exit.to} may fire first`)
  context.ledger.put({ ...entry, suspect: claim })
  await context.pauseUntil(due + MARGIN)
  await readBack(context, entry)
}

/** Returns to the state shortly before the first timer's time. That one must not fire, and a new one must. */
async function comeBack(context: ProbeContext, timer: Timer, exit: StatedTransition, claim: Claim): Promise<void> {
  const { wait, state } = timer
  context.requirePause(2 * wait + 1000)
  const { entry, due } = await left(context, timer, exit)
  await context.pauseUntil(Math.min(due - wait * 0.3, (entry.timer?.earliest ?? due) - MARGIN))
  const back = await context.arrange((setup) => moveTo(setup, setup.ledger.current(entry), state), 4)
  const { earliest = 0, entered = back.written } = back.timer ?? {}
  const seen = await context.withoutTurn(async () => {
    await context.run.transport.wait(Math.min(due + MARGIN, earliest - 100) - preciseNow())
    return stateNow(context, timer, back)
  })
  if (preciseNow() < earliest) {
    const expected = `the state ${state} for ${showDuration(wait)} from its return`
    context.note(
      verdictIf(claim, seen === state, expected, `${seen}, after ${Math.round(preciseNow() - entered.sent)} ms`),
    )
  }
  if (seen === state && stateOf(context.contract, back) === state) await awaitMove(context, timer, back, claim)
}

/** Lets the timer fire, and returns to the state. It must fire again. */
async function fireAgain(context: ProbeContext, timer: Timer, claim: Claim): Promise<void> {
  context.requirePause(2 * timer.wait + 1000)
  const entry = await context.arrange((setup) => timedRecord(setup, timer))
  const moved = await followMove(context, timer, entry, timer.claim)
  if (!moved) throw new Skip('the first move could not be followed')
  const back = await context.arrange((setup) => timedRecord(setup, timer, moved), 4)
  await awaitMove(context, timer, back, claim)
}

/** Writes to a record again and again without changing its state. Its timer must fire all the same. */
async function keepWriting(context: ProbeContext, timer: Timer, claim: Claim): Promise<void> {
  const { contract } = context
  const { wait, state, machine } = timer
  context.requirePause(wait + 1000)
  const target = await context.arrange((setup) => timedRecord(setup, timer))
  const stays = rowsOf(contract, machine.resource).filter(({ from, to }) => from.includes(state) && to === state)
  const calls: Call[] = []
  for (const endpoint of [
    ...endpointsFor(contract, machine.resource, 'update', 'replace', 'put'),
    ...stays.flatMap((row) => endpointsTaking(contract, machine.resource, row)),
  ]) {
    const wanted = ({ isAccepted, result }: { isAccepted: boolean; result?: Entry }): boolean =>
      isAccepted && result !== undefined && stateOf(contract, result) === state
    const call = await unlessSkipped(() => prepared(context, endpoint, { target, wanted, within: [] }, 2))
    if (call) calls.push(call)
  }
  if (calls.length === 0) throw new Skip(`no write was found that leaves the state ${state} as it is`)
  // The writes race with the timer, so the oracle cannot follow them.
  for (const call of calls) for (const other of (await foresee(context, call)).others) context.lose(other)
  context.lose(target)
  const giveUp = (target.timer?.entered.received ?? preciseNow()) + wait + GRACE
  let [seen, writes]: [unknown, number] = [state, 0]
  while (seen === state && preciseNow() < giveUp) {
    for (const call of calls) writes += Number(isSuccess((await context.sendAside(call)).reply))
    await context.pauseUntil(preciseNow() + Math.min(wait / 3, 1000))
    seen = await stateNow(context, timer, target)
  }
  if (writes === 0) throw new Skip('the writes were refused')
  context.note(
    verdictIf(
      claim,
      seen !== state,
      `the move after ${showDuration(wait)} in the state`,
      `${state} still, while writes went on`,
    ),
  )
}
