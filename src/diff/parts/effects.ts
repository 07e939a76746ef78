import { type Cause, type Effect, showCause } from '../../model/effects.js'
import { showDoes } from '../../model/endpoints.js'
import type { Expression } from '../../model/expression.js'
import { ifStated, isOpen, type OrOpen } from '../../model/open.js'
import { bothStated, cellOf, compareSets, type Subject } from '../cells.js'
import type { Comparison } from '../comparison.js'
import { pairUp } from '../pairing.js'
import { isSameExpression } from '../reading.js'
import { quoted, quotedNowAndWas } from '../wording.js'

/** An effect as it applies to one cause, so that it does not matter how causes are grouped into rows. */
interface Step {
  readonly cause: Cause
  readonly effect: Effect
}

const stepsOf = (effects: readonly Effect[]): Step[] =>
  effects.flatMap((effect) => (ifStated(effect.when) ?? []).map((cause) => ({ cause, effect })))

const show = ({ cause, effect: { does } }: Step): string =>
  `the effect ${quoted(isOpen(does) ? '?' : showDoes(does))} of ${quoted(showCause(cause))}`

/** Compares the effects of part 4. */
export function compareEffects(comparison: Comparison): void {
  const { before, after, changes, names } = comparison
  const whole = { part: 'endpoints', old: before.parts.endpoints.at, new: after.parts.endpoints.at } as const
  const keyOf = ({ cause, effect: { does } }: Step, isBefore: boolean): string => {
    const renamed = <T extends { resource: string }>(one: T): T =>
      isBefore ? { ...one, resource: names.shape(one.resource) } : one
    // A client does not see the names of a path's parameters.
    return `${showCause(renamed(cause)).replace(/\{[^}]*\}/g, '{}')}: ${isOpen(does) ? '' : showDoes(renamed(does))}`
  }
  const textOf = ({ onlyIf, forEach, selects, sets }: Effect): string =>
    JSON.stringify([onlyIf, forEach, selects, ...(ifStated(sets) ?? []).map(({ value }) => value)], ['text'])
  const [olds, news] = [stepsOf(before.effects), stepsOf(after.effects)]
  const { pairs, removed, added } = pairUp(
    olds,
    news,
    (step, isBefore) => `${keyOf(step, isBefore)} ${textOf(step.effect)}`,
    keyOf,
  )
  for (const old of removed) changes.add('effect-removed', { ...whole, old: old.effect.at }, `${show(old)} is gone`)
  for (const fresh of added) {
    const { does, at } = fresh.effect
    const kind = does.kind === 'create' || does.kind === 'put' ? 'effect-added' : 'changing-effect-added'
    changes.add(kind, { ...whole, new: at }, `${show(fresh)} is new`)
  }
  for (const [old, fresh] of pairs) {
    const [was, is] = [old.effect, fresh.effect]
    const subject = { ...whole, old: was.at, new: is.at, words: show(fresh) }
    compareCell(comparison, cellOf(subject, 'Only if'), was.onlyIf, is.onlyIf)
    compareCell(comparison, cellOf(subject, 'For each'), was.forEach, is.forEach)
    compareCell(comparison, cellOf(subject, 'Selects'), was.selects, is.selects)
    compareSets(comparison, subject, ifStated(was.does)?.resource, was.sets, is.sets)
    const overtakes = ([otherOld, other]: readonly [Step, Step]): boolean =>
      showCause(other.cause) === showCause(fresh.cause) &&
      olds.indexOf(otherOld) < olds.indexOf(old) &&
      news.indexOf(fresh) < news.indexOf(other)
    if (pairs.some(overtakes)) changes.add('effect-changed', subject, `${subject.words} now comes before another`)
  }
}

/** Reports any change to a cell, since an effect that reaches more records is no safer than one that reaches fewer. */
function compareCell(
  comparison: Comparison,
  subject: Subject,
  before: OrOpen<Expression> | undefined,
  after: OrOpen<Expression> | undefined,
): void {
  const [old, fresh] = bothStated(comparison, subject, before, after) ?? []
  if (old === fresh || (old && fresh && isSameExpression(comparison, old, fresh))) return
  comparison.changes.add('effect-changed', subject, `${subject.words} ${quotedNowAndWas(old?.text, fresh?.text)}`)
}
