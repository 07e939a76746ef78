import { remember } from '../../base/memo.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { ifStated, isOpen } from '../../model/open.js'
import { fieldWith } from '../../model/resources.js'
import { mayNotWait, type StateMachine, type Transition, timeOf } from '../../model/states.js'
import type { Report } from '../diagnostics/report.js'
import { findRing } from './rings.js'

export function checkMachines(report: Report, contract: Contract, whole: boolean): void {
  for (const machine of contract.machines.values()) {
    checkTimers(report, contract, machine)
    checkShadows(report, machine)
    if (whole) checkReach(report, contract, machine)
  }
  if (contract.parts.states.state !== 'none') return
  for (const resource of resourcesOf(contract)) {
    const field = fieldWith(resource, 'state')
    if (field)
      report.add(
        'conflicting-rules',
        field.at,
        `${resource.name}.${field.name} holds a state, but part 3 says "None."`,
        'Write its moves in part 3, or drop the rule "state".',
      )
  }
}

function byState(transitions: readonly Transition[]): Map<string, Transition[]> {
  const leaving = new Map<string, Transition[]>()
  for (const row of transitions)
    for (const state of ifStated(row.from) ?? []) remember(leaving, state, () => []).push(row)
  return leaving
}

/** The states that `rows` lead to, and all that can be reached from there. */
function reached(rows: readonly Transition[], leaving: ReadonlyMap<string, readonly Transition[]>): Set<string> {
  const states = new Set(rows.flatMap(({ to }) => ifStated(to) ?? []))
  for (const state of states) for (const { to } of leaving.get(state) ?? []) if (!isOpen(to)) states.add(to)
  return states
}

function checkTimers(report: Report, { shapes }: Contract, { resource, states, transitions }: StateMachine): void {
  const words = new Set(transitions.flatMap((row) => timeOf(row)?.text.match(/\w+/g) ?? []))
  const isRecomputed = [...words].some((name) => shapes.get(resource)?.fields.get(name)?.rules.has('recomputed'))
  const mayPutOff = (row: Transition): boolean =>
    (isRecomputed && timeOf(row) !== undefined) || (ifStated(row.sets)?.some(({ field }) => words.has(field)) ?? true)
  const ringOf = (rows: readonly Transition[]): Transition | undefined => {
    const leaving = byState(rows)
    return findRing(
      states,
      (state) => leaving.get(state) ?? [],
      ({ to }) => ifStated(to),
    )?.edge
  }
  const looping =
    ringOf(transitions.filter(({ after }) => after === 0)) ??
    ringOf(transitions.filter((row) => mayNotWait(row) && !mayPutOff(row)))
  if (looping) {
    report.add(
      'timer-cycle',
      looping.at,
      `"${looping.move} ${resource}" leads back to itself without any wait.`,
      timeOf(looping)
        ? 'Under "Sets", give the field that "After" reads a later time, or null.'
        : 'Give one of the moves in the ring an "After" above zero.',
    )
  }
}

function checkShadows(report: Report, { resource, transitions }: StateMachine): void {
  const taken = new Map<string, Transition>()
  for (const row of transitions) {
    // An update is told apart by where it goes, and a timer by how long it waits.
    const starts = row.move === 'create' ? [''] : (ifStated(row.from) ?? [])
    const keys = starts.map((state) =>
      JSON.stringify([row.move, state, row.move === 'update' && row.to, timeOf(row)?.text ?? row.after]),
    )
    const earlier = keys.every((key) => taken.has(key)) ? taken.get(keys[0] ?? '') : undefined
    if (earlier && !isOpen(row.to)) {
      report.add(
        'unmade-move',
        row.at,
        `This row of "${row.move} ${resource}" is never taken: the one on line ${earlier.at.line} always comes first.`,
        'Put the row with "Only if" above the one without.',
      )
    }
    if (!row.guard) for (const key of keys) remember(taken, key, () => row)
  }
}

function checkReach(
  report: Report,
  { shapes }: Contract,
  { resource, field, states, transitions, at }: StateMachine,
): void {
  const first = transitions.filter(({ move }) => move === 'create')
  if (first.length === 0 || transitions.some(({ from, to }) => isOpen(from) || isOpen(to))) return
  const leaving = byState(transitions)
  const reachable = reached(first, leaving)
  const shape = shapes.get(resource)
  const isStranded = ({ from }: Transition): boolean => !ifStated(from)?.some((state) => reachable.has(state))
  // A generated resource stands in for a service that may have other ways into a state. So an unreachable state is
  // reported only if it makes a move impossible.
  const matters = (state: string): boolean =>
    shape?.policies.uncreatedRecords !== 'made up' || (leaving.get(state)?.some(isStranded) ?? false)
  for (const state of states.filter((state) => !reachable.has(state) && matters(state))) {
    const place = leaving.get(state)?.[0]?.at ?? shape?.fields.get(field)?.at ?? at
    report.add(
      'unreachable-state',
      place,
      `No ${resource} can come to be "${state}".`,
      'Add a move that leads there, or take the state out.',
    )
  }
}
