import { preciseNow } from '../../base/clock.js'
import type { JsonObject } from '../../base/json.js'
import { dueTime } from '../../expr/due-time.js'
import { programFor } from '../../expr/programs.js'
import { DAY } from '../../expr/values/time.js'
import type { Contract } from '../../model/contract.js'
import type { Expression } from '../../model/expression.js'
import { type Field, isFixed, isServerOwned } from '../../model/resources.js'
import { timeOf } from '../../model/states.js'
import { flatten } from '../../schema/flatten.js'
import { payloadShape } from '../exchange/schemas.js'
import type { Forecast } from '../oracle/forecast.js'
import type { Entry } from '../oracle/ledger.js'
import { rowsOf, showRow, stateOf } from '../oracle/moves.js'
import { type Call, withField } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { endpointsFor } from '../setup/endpoints.js'
import { Skip, unlessSkipped } from '../skip.js'
import { prepared } from './calls.js'
import type { Probe } from './probe.js'
import { readBack } from './read-back.js'
import { followMove, type Timer, timedRecord } from './timers.js'

/** How far off a time is put that the probe will wait for, in ms. It leaves room for the two clocks to differ. */
const SOON = 5000

/** One row whose `After` is an expression, from one of its states. */
type DueTime = Omit<Timer, 'wait'> & { readonly time: Expression }

/** Probes for each move that is made at a time: it comes then and no sooner, and follows an edit of that time. */
export const dueTimeProbes = (contract: Contract): Probe[] =>
  [...contract.machines.values()].flatMap((machine) =>
    rowsOf(contract, machine.resource).flatMap((row) => {
      const time = timeOf(row)
      if (!time) return []
      return row.from.flatMap((state): Probe[] => {
        const claim = { check: 'timer_missed', subject: showRow(machine.resource, row, state), at: row.at } as const
        const timer = { claim, machine, row, state, time }
        const resources = [machine.resource]
        const putOff = { check: 'timer_misplaced', subject: `${claim.subject}, put off`, at: row.at } as const
        const canBePutOff = endpointsFor(contract, machine.resource, 'update', 'replace', 'put').some((endpoint) =>
          timesReadBy(contract, timer).some(
            (field) => !isFixed(field) && payloadShape(contract, endpoint, 'request')?.fields.has(field.name),
          ),
        )
        return [
          { claim, resources, run: (context) => waitForTime(context, timer) },
          ...(canBePutOff
            ? [{ claim: putOff, resources, run: (context: ProbeContext) => postpone(context, timer, putOff) }]
            : []),
        ]
      })
    }),
  )

/** The instants that a client gives, and that the `After` reads. */
const timesReadBy = (contract: Contract, { machine, time }: DueTime): Field[] =>
  [...programFor(contract, time).fieldsOf('self')]
    .flatMap((name) => contract.shapes.get(machine.resource)?.fields.get(name) ?? [])
    .filter((field) => !isServerOwned(field) && flatten(field.schema).format === 'date-time')

/** Gives a call the times with which a record that has `fields` falls due at `wanted`. */
function dueAt({ contract }: ProbeContext, timer: DueTime, fields: JsonObject, wanted: number): (call: Call) => Call {
  const read = timesReadBy(contract, timer)
  const textOf = (instant: number): string => `${new Date(instant).toISOString().slice(0, 19)}Z`
  const whole = Math.ceil(wanted / 1000) * 1000
  const tried = { ...fields, ...Object.fromEntries(read.map(({ name }) => [name, textOf(whole)])) }
  const offset = (dueTime(contract, timer.time, tried) ?? whole) - whole
  return (call) =>
    read
      .filter(({ name }) => payloadShape(contract, call.endpoint, 'request')?.fields.has(name))
      .reduce((timed, field) => withField(timed, field, textOf(whole - offset)), call)
}

/** Writes to a record so that it falls due at about `wanted`, if some endpoint can. */
async function retimed(
  context: ProbeContext,
  timer: DueTime,
  target: Entry,
  wanted: number,
): Promise<Entry | undefined> {
  const { contract } = context
  const isRetimed = ({ isAccepted, result }: Forecast): boolean =>
    isAccepted &&
    result !== undefined &&
    stateOf(contract, result) === timer.state &&
    Math.abs((dueTime(contract, timer.time, result.fields) ?? 0) - wanted) <= 2 * SOON
  const requirements = { target, change: dueAt(context, timer, target.fields, wanted), wanted: isRetimed, within: [] }
  for (const endpoint of endpointsFor(contract, timer.machine.resource, 'update', 'replace', 'put', 'move')) {
    const call = await unlessSkipped(() => prepared(context, endpoint, requirements, 1))
    if (call) return context.perform(call)
  }
  return undefined
}

/** Makes a record that is due soon: by an edit where one can, and else from its start. Gives it with its time. */
async function dueSoon(context: ProbeContext, timer: DueTime): Promise<{ entry: Entry; due: number }> {
  const { contract } = context
  context.requirePause(SOON + 2000)
  const first = await context.arrange((setup) => timedRecord(setup, timer, undefined, { isFull: true }))
  const soon = Date.now() + SOON
  const change = dueAt(context, timer, first.fields, soon)
  const entry =
    (await retimed(context, timer, first, soon)) ??
    (timesReadBy(contract, timer).length > 0
      ? await context.arrange((setup) => timedRecord(setup, timer, undefined, { isFull: true, change }), 3)
      : first)
  const due = dueTime(contract, timer.time, entry.fields)
  if (due === undefined)
    throw new Skip(`no ${timer.machine.resource} was found for which \`${timer.time.text}\` gives a time`)
  context.requirePause(due - preciseNow() + 1000)
  return { entry, due }
}

async function waitForTime(context: ProbeContext, timer: DueTime): Promise<void> {
  const { claim } = timer
  const { entry, due } = await dueSoon(context, timer)
  context.ledger.put({ ...entry, suspect: claim })
  await readBack(context, entry)
  const wait = Math.max(0, Math.ceil(due - (entry.timer?.entered ?? entry.written).received))
  await followMove(context, { ...timer, wait }, entry, claim)
}

/** Puts the time off by a month before it comes. The move must not be made at the old one. */
async function postpone(context: ProbeContext, timer: DueTime, claim: Timer['claim']): Promise<void> {
  const { entry, due } = await dueSoon(context, timer)
  const later = await retimed(context, timer, entry, due + 30 * DAY)
  if (!later) throw new Skip('no write was found that puts the time off')
  context.ledger.put({ ...later, suspect: claim })
  await context.pauseUntil(due + 1000)
  await readBack(context, later)
}
