import { groupBy } from '../base/group-by.js'
import { type JsonObject, own, setOwn } from '../base/json.js'
import { memo } from '../base/memo.js'
import { dueTime } from '../expr/due-time.js'
import type { Contract } from '../model/contract.js'
import { ifStated } from '../model/open.js'
import { isStatedTransition, openPairsFor, type StatedTransition } from '../model/openness.js'
import type { Resource } from '../model/resources.js'
import { mayRepeatAtOnce, type StateMachine, type Transition, timeOf } from '../model/states.js'
import { applySets } from './compute.js'
import { type DraftContext, type Subject, subjectOf } from './context.js'
import { holds, refusalBy } from './guards.js'
import { LeftOpen, Refusal } from './refusal.js'

const statedRows = memo(({ transitions }: StateMachine) => transitions.filter(isStatedTransition))

const rowsByMove = memo((machine: StateMachine) => groupBy(statedRows(machine), (row) => row.move))

const NO_ROWS: readonly StatedTransition[] = []

export const rowsFor = (machine: StateMachine | undefined, move: string): readonly StatedTransition[] =>
  (machine && rowsByMove(machine).get(move)) ?? NO_ROWS

const stateIn = ({ field }: StateMachine, record: JsonObject): string => String(own(record, field))

/** The subject of a guard: `self` is the stored record or, on `create`, the proposed one. */
export function guardSubject({ draft }: DraftContext): Subject {
  const stored = draft.stored?.record
  return stored ? { shape: draft.resource, self: stored, old: stored } : subjectOf(draft)
}

/** The first of `rows` whose guard holds, with the draft put in the state that it leads to. */
export async function firstAllowed(
  context: DraftContext,
  machine: StateMachine,
  rows: readonly StatedTransition[],
): Promise<StatedTransition | undefined> {
  for (const row of rows) {
    setOwn(context.draft.record, machine.field, row.to)
    if (!row.guard || (await holds(context, row.guard, guardSubject(context)))) return row
  }
  return undefined
}

/** Chooses the row for a move, or refuses it. `to` is the state that an update asks for. */
export async function chooseMove(context: DraftContext, move: string, to?: string): Promise<StatedTransition> {
  const { resource, stored } = context.draft
  const machine = context.contract.machines.get(resource.name) as StateMachine
  const state = stored && stateIn(machine, stored.record)
  const candidates = rowsFor(machine, move).filter((row) => to === undefined || row.to === to)
  const rows = candidates.filter(({ from }) => state === undefined || from.includes(state))
  const open = state === undefined ? [] : openPairsFor(machine, move, state)
  // An update says where it goes, so a stated row that goes there comes before any open one.
  const comesFirst = (row: Transition): boolean =>
    to !== undefined || open.every((other) => machine.transitions.indexOf(row) < machine.transitions.indexOf(other))
  const chosen = await firstAllowed(context, machine, open.length > 0 ? rows.filter(comesFirst) : rows)
  if (chosen) return chosen
  const subject = guardSubject(context)
  if (open[0])
    throw new LeftOpen(
      'states',
      `The contract leaves open what "${move}" does to a ${resource.name} that is ${state}.`,
      open[0].at,
    )
  if (rows[0]?.guard) throw refusalBy(rows[0].guard, 'illegal move', subject)
  const from = [...new Set(candidates.flatMap((row) => row.from))].join(' or ')
  const asked = to === undefined ? `"${move}"` : `changing it to ${to}`
  const reason = from === '' ? `no update changes it to ${to}` : `${asked} needs it to be ${from}`
  throw new Refusal('illegal move', `This ${resource.name} is ${state}, and ${reason}.`, {
    subject,
    at: (candidates[0] ?? machine).at,
  })
}

export function takeMove(context: DraftContext, row: StatedTransition, entered: number = context.now): Promise<void> {
  context.draft.entered = entered
  context.draft.row = row
  return applySets(context, row.sets)
}

export interface TimedRow {
  readonly row: StatedTransition
  readonly due: number
}

/** The rows with `After` that will lead from the record's state, which it `entered` then, soonest first. */
export function timedRows(contract: Contract, resource: Resource, record: JsonObject, entered: number): TimedRow[] {
  const machine = contract.machines.get(resource.name)
  if (!machine) return []
  const state = stateIn(machine, record)
  const timed: TimedRow[] = []
  for (const { row, wait, time } of timersOf(machine)) {
    if (!row.from.includes(state)) continue
    const notBefore = time ? dueTime(contract, time, record) : entered
    if (notBefore !== undefined) timed.push({ row, due: Math.max(entered + wait, notBefore) })
  }
  return timed.sort((a, b) => a.due - b.due)
}

/** The least wait of a move that may come round again, in ms. A time that stays in the past would otherwise never let it rest. */
const LEAST_REPEAT = 1000

const timersOf = memo((machine: StateMachine) =>
  statedRows(machine).flatMap((row) => {
    const [after, time] = [ifStated(row.after), timeOf(row)]
    const wait = typeof after === 'number' ? after : time && mayRepeatAtOnce(machine, row) ? LEAST_REPEAT : 0
    return after === undefined ? [] : [{ row, wait, time }]
  }),
)

export const firstDue = (contract: Contract, resource: Resource, record: JsonObject, entered: number): number | null =>
  timedRows(contract, resource, record, entered)[0]?.due ?? null
