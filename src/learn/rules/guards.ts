import { isList, isObject, type Json, own, sameJson } from '../../base/json.js'
import { member } from '../../infer/names.js'
import { entriesIn, operationRule, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { choicesOf } from '../formulas/counts.js'
import { literal } from '../formulas/formula.js'
import { knownAt } from '../history/knowledge.js'
import type { Tracked } from '../history/model.js'
import type { Subjects } from '../history/track.js'
import { keyOf, type Observation } from '../traffic/observation.js'
import { distinct, isNeutral } from '../traffic/values.js'
import { membersOf } from './members.js'
import { moveNameOf } from './operations.js'
import { errorFor, mentions } from './refusals.js'
import type { Machine } from './states.js'

/** A request for a record, as a guard would meet it. */
interface Case {
  readonly seen: Observation
  readonly record: Tracked
}

interface Guard {
  readonly text: string
  readonly name: string
  holds(one: Case): boolean
}

const before = ({ record, seen }: Case, name: string): Json | undefined => knownAt(record, name, seen.index - 1)

const sentIn = ({ seen: { sent } }: Case, name: string): Json | undefined =>
  isObject(sent) ? own(sent, name) : undefined

/** The tests of a record and a request that held at every success of a route. */
function guardsOver({ use }: Subjects, accepted: readonly Case[]): Guard[] {
  const members = membersOf(use.resource)
  const inputs =
    use.action === 'action'
      ? distinct(accepted.flatMap(({ seen: { sent } }) => Object.keys(isObject(sent) ? sent : {})))
      : []
  const byChoice = choicesOf(use.resource).map(([name]): Guard => {
    const values = distinct(accepted.map((one) => before(one, name) ?? null))
    const [self, [only]] = [member('self', name), values]
    const text =
      values.length > 1
        ? `${self} in ${literal(values)}`
        : typeof only === 'boolean'
          ? `${only ? '' : '!'}${self}`
          : `${self} == ${literal(only ?? null)}`
    return { text, name, holds: (one) => values.includes(before(one, name) ?? null) }
  })
  const byInput = inputs.flatMap((input) => [
    { text: `has(${member('input', input)})`, name: input, holds: (one: Case) => !isNeutral(sentIn(one, input)) },
    ...members
      .filter((name) => accepted.some((one) => !isNeutral(before(one, name))))
      .map((name) => ({
        text: `${member('input', input)} == ${member('self', name)}`,
        name: input,
        holds: (one: Case) => sameJson(sentIn(one, input), before(one, name)),
      })),
  ])
  const byPresence = members.flatMap((name): Guard[] =>
    accepted.some((one) => isList(before(one, name)))
      ? [{ text: `size(${member('self', name)}) > 0`, name, holds: (one) => !isNeutral(before(one, name)) }]
      : [
          { text: `has(${member('self', name)})`, name, holds: (one) => (before(one, name) ?? null) !== null },
          { text: `!has(${member('self', name)})`, name, holds: (one) => (before(one, name) ?? null) === null },
        ],
  )
  const isOfState = ({ name }: Guard): boolean => /state|status/i.test(name)
  return [
    ...byChoice.filter(isOfState),
    ...byInput,
    ...byChoice.filter((guard) => !isOfState(guard)),
    ...byPresence,
  ].filter((guard) => accepted.every((one) => guard.holds(one)))
}

/** The guards that could have refused a request for a record that exists, the likeliest first. */
export function guardsFor(
  evidence: Evidence,
  seen: Observation,
  subjects: Subjects,
  machine: Machine | undefined,
): Rule[] {
  const [{ history, callers, builtIn }, { use, record }] = [evidence, subjects]
  if (!record) return []
  const cases = use.route.successes.flatMap((one) => {
    const written = history.subjects.get(one)?.record
    return written && written.created !== one ? [{ seen: one, record: written }] : []
  })
  const route = keyOf(use.route)
  const isHidden = use.action === 'read' && seen.entry.status === 404
  if (isHidden && callers.of(seen.entry) === undefined) return hiddenFromStrangers(seen, subjects, record)
  const failing =
    cases.length === 0 ? [] : guardsOver(subjects, cases).filter((guard) => !guard.holds({ seen, record }))
  const named = failing.filter(({ name }) => mentions(seen, name))
  // Among many fields, one differs between two records by chance.
  const likely = failing.filter(
    ({ name, text }) => cases.length > 2 || /state|status/i.test(name) || /input|size/.test(text),
  )
  const [key] = history.keysOf(use.resource)
  const spared =
    builtIn.has(record) && key !== undefined && cases.every((one) => one.record !== record)
      ? [{ text: `${member('self', key)} != ${literal(knownAt(record, key, seen.index) ?? null)}` }]
      : []
  return distinct([...spared, ...named, ...likely])
    .slice(0, 2)
    .map(({ text }): Rule => {
      const says = 'It was refused where this was false, and never succeeded there.'
      const entries = entriesIn([seen, ...cases])
      if (isHidden)
        return {
          ...operationRule(route, { selects: [text] }),
          says: 'A record for which this is false was not found.',
          entries,
        }
      const { otherwise, draft } = errorFor(
        evidence,
        seen,
        seen.entry.status === 409 || !text.includes('input') ? 'illegal move' : 'invalid',
        `The guard ${text} does not hold.`,
      )
      if (!machine?.moves.has(use))
        return {
          adds: together(draft, operationRule(route, { onlyIf: text, otherwise }).adds),
          at: ['operations', route],
          says,
          entries,
        }
      const [name, move] = [use.resource.name, moveNameOf(use)]
      return {
        adds: together(draft, { states: { [name]: { [move]: { onlyIf: text, otherwise } } } }),
        at: ['states', name, move],
        says,
        entries,
      }
    })
}

/** That a record exists only for callers with a credential, at least while it has a flag such as `private`. */
function hiddenFromStrangers(seen: Observation, { use }: Subjects, record: Tracked): Rule[] {
  const flags = choicesOf(use.resource).flatMap(([name]) => {
    const value = knownAt(record, name, seen.index)
    const isPrivate =
      /private|hidden|secret|draft/i.test(value === true ? name : String(value)) ||
      (value === false && /public|published/i.test(name))
    return isPrivate ? [` || ${member('self', name)} != ${literal(value ?? null)}`] : []
  })
  return [...flags, ''].map((flag) => ({
    ...operationRule(keyOf(use.route), { roles: 'anyone', selects: [`caller.id != null${flag}`] }),
    says: 'Without a credential, a record that existed was not found.',
    entries: [seen.entry],
  }))
}
