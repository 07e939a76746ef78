import { type Json, sameJson } from '../../base/json.js'
import { member } from '../../infer/names.js'
import type { Evidence } from '../evidence.js'
import { choicesOf } from '../formulas/counts.js'
import { sourcesOf } from '../formulas/explain.js'
import { expression, type Formula, literal, type Sample } from '../formulas/formula.js'
import { nowLike } from '../formulas/time.js'
import { knownAt } from '../history/knowledge.js'
import type { Resource } from '../history/model.js'
import { isWord, leavesOf } from '../traffic/values.js'
import type { SentField } from './sent-fields.js'

/** A member that follows a choice which clients make: the time since which a record is closed, or a flag for that. */
export function byStateFormula(
  { times }: Evidence,
  resource: Resource,
  name: string,
  samples: readonly Sample[],
  sent: ReadonlyMap<string, SentField>,
): Formula | undefined {
  for (const [field, values] of choicesOf(resource).filter(([other]) => other !== name && sent.has(other))) {
    for (const state of values) {
      const isIn = ({ record, seen }: Sample): boolean =>
        record !== undefined && sameJson(knownAt(record, field, seen.index), state)
      const [inside, outside] = [samples.filter(isIn), samples.filter((sample) => !isIn(sample))]
      const other = outside[0] && (outside[0].value ?? null)
      const [first] = inside
      if (
        !first ||
        other === undefined ||
        outside.some(({ value }) => !sameJson(value ?? null, other)) ||
        inside.some(({ value }) => sameJson(value ?? null, other))
      )
        continue
      const test = `${member('self', field)} == ${literal(state)}`
      const isSince = inside.every(
        ({ value, made, seen }) => made && times.isDuring(times.in(value) ?? 0, made.entry, seen.entry),
      )
      const old = member('old', name)
      if (isSince && (typeof other !== 'object') === (other !== null))
        return expression(
          `${test} ? (${member('old', field)} == ${literal(state)} ? ${old} : ${nowLike(first.value)}) : ${literal(other)}`,
          `the time since which ${field} is ${literal(state)}`,
          'write',
        )
      const changed = samples.some((a) => samples.some((b) => a.record === b.record && isIn(a) !== isIn(b)))
      const isTelling = changed || [inside, outside].every((own) => sourcesOf(own) > 1)
      if (isTelling && inside.every(({ value }) => sameJson(value, first.value)) && [first.value, other].every(isPlain))
        return expression(`${test} ? ${literal(first.value ?? null)} : ${literal(other)}`, `decided by ${field}`)
    }
  }
  return undefined
}

const isPlain = (value: Json | undefined): boolean =>
  leavesOf(value).every(([, leaf]) => typeof leaf !== 'string' || leaf === '' || isWord(leaf))
