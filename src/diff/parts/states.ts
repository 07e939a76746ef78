import { showDuration } from '../../base/quantity.js'
import { ifStated, isOpen } from '../../model/open.js'
import type { After, StateMachine, Transition } from '../../model/states.js'
import { bothStated, cellOf, compareGuards, compareSets, type Subject } from '../cells.js'
import type { Comparison } from '../comparison.js'
import { type Pairing, pairUp } from '../pairing.js'
import { isSameExpression } from '../reading.js'
import { quoted, quotedNowAndWas } from '../wording.js'

/** A row as it applies to one state, so that it does not matter how states are grouped into rows. */
interface Step {
  readonly from: string | undefined
  readonly row: Transition
}

const stepsOf = (machine: StateMachine | undefined): Step[] =>
  (machine?.transitions ?? []).flatMap((row): Step[] => {
    const states = ifStated(row.from) ?? []
    return states.length > 0 ? states.map((from) => ({ from, row })) : [{ from: undefined, row }]
  })

/** Compares part 3. The states themselves are the allowed values of a field, and are compared as those. */
export function compareStates(comparison: Comparison): void {
  const { before, after, shapes, changes } = comparison
  for (const [oldShape, newShape] of shapes.pairs) {
    const [oldMachine, newMachine] = [before.machines.get(oldShape.name), after.machines.get(newShape.name)]
    const whole = {
      part: 'states',
      old: oldMachine?.at ?? before.parts.states.at,
      new: newMachine?.at ?? after.parts.states.at,
    } as const
    const steps = pairUp(
      stepsOf(oldMachine),
      stepsOf(newMachine),
      ({ from, row }) => JSON.stringify([row.move, from, row.to]),
      // An update is known by the state that it asks for.
      ({ from, row }) => (row.move === 'update' ? undefined : JSON.stringify([row.move, from])),
    )
    const { pairs, removed, added } = acrossOpenFrom(steps)
    const move = ({ row }: Step): string =>
      `the move ${quoted(row.move)}${row.move === 'update' ? ` to ${quoted(ifStated(row.to) ?? '?')}` : ''} of ${newShape.name}`
    const from = (step: Step): string => (step.from === undefined ? '' : ` from ${quoted(step.from)}`)
    const rowFor = (machine: StateMachine | undefined, { row }: Step): Transition | undefined =>
      machine?.transitions.find((other) => other.move === row.move)
    for (const old of removed) {
      const site = { ...whole, old: old.row.at, new: rowFor(newMachine, old)?.at ?? whole.new }
      const remains = pairs.some(
        ([other]) => other.row.move === old.row.move && other.from === old.from && old.row.move !== 'update',
      )
      const text = remains
        ? `${from(old)} no longer leads to ${quoted(ifStated(old.row.to) ?? '?')}`
        : ` can no longer be made${from(old)}`
      changes.add('move-removed', site, `${move(old)}${text}`)
    }
    for (const fresh of added) {
      const site = { ...whole, old: rowFor(oldMachine, fresh)?.at ?? whole.old, new: fresh.row.at }
      const isRival = ([, other]: readonly [Step, Step]): boolean =>
        fresh.row.move !== 'update' &&
        other.row.move === fresh.row.move &&
        other.from === fresh.from &&
        comesFirst(newMachine, fresh.row, other.row)
      const target = quoted(ifStated(fresh.row.to) ?? '?')
      if (pairs.some(isRival))
        changes.add('move-target-changed', site, `${move(fresh)}${from(fresh)} may now lead to ${target}`)
      else if (ifStated(fresh.row.after) !== undefined)
        changes.add('timer-shortened', site, `${move(fresh)} now happens by itself${from(fresh)}`)
      else changes.add('move-added', site, `${move(fresh)} can now be made${from(fresh)}`)
    }
    for (const [old, fresh] of pairs) {
      const subject = { part: 'states', old: old.row.at, new: fresh.row.at, words: move(fresh) } as const
      compareRows(comparison, subject, oldShape.name, old.row, fresh.row)
      const overtakes = ([otherOld, other]: readonly [Step, Step]): boolean =>
        other.row.move === fresh.row.move &&
        other.from === fresh.from &&
        fresh.row.move !== 'update' &&
        comesFirst(oldMachine, otherOld.row, old.row) &&
        comesFirst(newMachine, fresh.row, other.row)
      if (pairs.some(overtakes))
        changes.add(
          'move-target-changed',
          subject,
          `the rows of ${move(fresh)}${from(fresh)} are tried in another order`,
        )
    }
  }
}

/** Pairs a row whose `From` is open, and so may mean any states, with the other side's unpaired rows of that move. */
function acrossOpenFrom({ pairs, removed, added }: Pairing<Step>): Pairing<Step> {
  const answers = ({ row: old }: Step, { row: fresh }: Step): boolean =>
    isOpen(old.from) !== isOpen(fresh.from) && old.move === fresh.move && (old.move !== 'update' || old.to === fresh.to)
  const found = removed.flatMap((old) => {
    const rows = added.filter((fresh) => answers(old, fresh))
    const alike = rows.filter(({ row }) => row.to === old.row.to)
    return (alike.length > 0 ? alike : rows).map((fresh) => [old, fresh] as const)
  })
  const paired = new Set(found.flat())
  return {
    pairs: [...pairs, ...found],
    removed: removed.filter((step) => !paired.has(step)),
    added: added.filter((step) => !paired.has(step)),
  }
}

const comesFirst = (machine: StateMachine | undefined, a: Transition, b: Transition): boolean =>
  machine !== undefined && machine.transitions.indexOf(a) < machine.transitions.indexOf(b)

function compareRows(
  comparison: Comparison,
  subject: Subject,
  resource: string,
  old: Transition,
  fresh: Transition,
): void {
  const { changes } = comparison
  bothStated(comparison, cellOf(subject, 'From'), old.from, fresh.from)
  const [was, is] = bothStated(comparison, cellOf(subject, 'To'), old.to, fresh.to) ?? []
  if (was && is && was !== is)
    changes.add('move-target-changed', subject, `${subject.words} now leads to ${quoted(is)} (was ${quoted(was)})`)
  compareGuards(comparison, cellOf(subject, 'the guard'), [old.guard, fresh.guard], 'illegal move')
  compareSets(comparison, subject, resource, old.sets, fresh.sets)
  const [oldHandler, newHandler] = bothStated(comparison, cellOf(subject, 'Handler'), old.handler, fresh.handler) ?? []
  if (oldHandler !== newHandler)
    changes.add(
      'handler-changed',
      subject,
      `the handler of ${subject.words} ${quotedNowAndWas(oldHandler, newHandler)}`,
    )
  const [oldWait, newWait] = bothStated(comparison, cellOf(subject, 'After'), old.after, fresh.after) ?? []
  if (oldWait === newWait) return
  if (newWait === undefined) changes.add('timer-removed', subject, `${subject.words} no longer happens by itself`)
  else {
    const areTimes = typeof oldWait === 'object' && typeof newWait === 'object'
    if (areTimes && isSameExpression(comparison, oldWait, newWait)) return
    const show = (wait: After): string => (typeof wait === 'number' ? showDuration(wait) : quoted(wait.text))
    const text = `${subject.words} now happens by itself after ${show(newWait)}${oldWait === undefined ? '' : ` (was ${show(oldWait)})`}`
    // Of two times, either may be the sooner.
    const isLater = typeof oldWait === 'number' && typeof newWait === 'number' && newWait > oldWait
    changes.add(isLater ? 'timer-lengthened' : 'timer-shortened', subject, text)
  }
}
