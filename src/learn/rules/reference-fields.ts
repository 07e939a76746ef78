import { entriesIn, type FieldDraft, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import type { Sample } from '../formulas/formula.js'
import { isAlive, isCreated, type Reference, type Resource, type Tracked, usesOf } from '../history/model.js'
import { parentReferenceOf, targetsOf } from '../history/references.js'
import { isRefusal } from '../traffic/observation.js'
import { isNeutral } from '../traffic/values.js'

const FATES = {
  cascade: 'When that is deleted, the record goes with it.',
  detach: 'When that is deleted, the record loses the reference.',
  'in use': 'The record keeps that from being deleted.',
} as const

/** What a delete did to the records that referred to the deleted one, and the exchanges that show it. */
function fateOf(
  { history }: Evidence,
  resource: Resource,
  reference: Reference,
): { rule?: keyof typeof FATES; entries: Rule['entries'] } {
  const referrers = (target: Tracked, index: number): Tracked[] =>
    resource.records.filter(
      (record) => isAlive(record, index - 1) && targetsOf(history, record, reference, index - 1).includes(target),
    )
  const deletes = usesOf(reference.target, 'delete')
    .flatMap(({ route }) => route.seen)
    .flatMap((seen) => {
      const target = history.subjects.get(seen)?.record
      const held = target ? referrers(target, seen.index) : []
      return held.length > 0 ? [{ seen, held }] : []
    })
  const done = deletes.filter(({ seen }) => !isRefusal(seen.entry))
  const refused = deletes.filter(
    ({ seen: { entry } }) => isRefusal(entry) && ![401, 403, 404, 412, 429].includes(entry.status),
  )
  if (done.length <= refused.length / 2)
    return { rule: refused.length > 0 ? 'in use' : undefined, entries: entriesIn(refused) }
  const isMetLater = (record: Tracked, index: number): boolean =>
    [...record.sightings, ...record.writes].some(({ seen }) => seen.index > index) ||
    [...history.subjects].some(
      ([seen, subjects]) => seen.index > index && subjects.record === record && !isRefusal(seen.entry),
    )
  const isMissed = (record: Tracked, index: number): boolean =>
    [...history.subjects].some(
      ([seen, subjects]) => seen.index > index && subjects.record === record && seen.entry.status === 404,
    )
  const stay = done.some(({ seen, held }) => held.some((record) => isMetLater(record, seen.index)))
  const go =
    reference === parentReferenceOf(resource) ||
    done.some(({ seen, held }) => held.some((record) => isMissed(record, seen.index)))
  if (go && !stay) for (const { seen, held } of done) for (const record of held) record.deleted ??= seen
  return { rule: go && !stay ? 'cascade' : 'detach', entries: entriesIn(done) }
}

/** A reference's row, with what becomes of the record when its target is deleted. */
export function referenceCells(
  evidence: Evidence,
  resource: Resource,
  reference: Reference,
  samples: readonly Sample[],
): { cells: FieldDraft; says: string; entries: Rule['entries'] } {
  const { target, isList, isHidden, isExpanded } = reference
  const isParent = reference === parentReferenceOf(resource)
  const values = samples.map(({ value }) => value)
  const fate = fateOf(evidence, resource, reference)
  const isAlways = isParent || (!isList && values.length > 0 && values.every((value) => !isNeutral(value)))
  const rule = fate.rule ?? (isParent ? 'cascade' : isAlways ? 'in use' : 'detach')
  if (!fate.rule && isCreated(target))
    evidence.questions.push({
      about: `What becomes of ${resource.name} records when their ${target.name} is deleted`,
      request: `Delete the ${target.name} of one, and read that one.`,
    })
  const origin = isParent
    ? `The ${target.name} in whose path the record was made.`
    : `Clients send the id of the ${target.name}.`
  return {
    cells: {
      type: `${isList ? 'list of ' : ''}${target.name} id${values.includes(null) && !isParent ? ' or null' : ''}`,
      default: isList && values.length > 0 && !values.includes(null) && !values.includes(undefined) ? [] : undefined,
      rules: [
        ...(isHidden || samples.length === 0 ? ['write-only'] : []),
        ...(isExpanded ? ['expanded'] : []),
        ...(rule === 'in use' ? [] : [rule]),
      ],
      open: isAlways && !isParent ? ['required'] : [],
    },
    says: fate.rule ? `${origin} ${FATES[fate.rule]}` : origin,
    entries: [...fate.entries, ...entriesIn(resource.records.flatMap(({ created }) => created ?? []))],
  }
}
