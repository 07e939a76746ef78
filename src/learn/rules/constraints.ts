import { isObject, own, sameJson } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { member } from '../../infer/names.js'
import { entriesIn, fieldRule, operationRule, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { knownAt } from '../history/knowledge.js'
import { isAlive, type Resource, type Tracked, type Use, usesOf } from '../history/model.js'
import { parentReferenceOf } from '../history/references.js'
import type { Subjects } from '../history/track.js'
import { keyOf, type Observation } from '../traffic/observation.js'
import { distinct, isKey } from '../traffic/values.js'
import { changesAt, writesAt } from './effects.js'
import type { Fields } from './fields.js'
import { membersOf, writesOf } from './members.js'
import type { PathFields } from './path-fields.js'
import { mentions, type Refused, wordingOf } from './refusals.js'
import { HIDDEN_ID } from './skeleton.js'
import { valueRulesFor } from './value-rules.js'

/** The rules of a resource that could have refused a write, the likeliest first. None contradicts a write that succeeded. */
export function constraintsFor(
  evidence: Evidence,
  seen: Observation,
  subjects: Subjects,
  fields: Fields,
  paths: PathFields,
): Rule[] {
  const { use } = subjects
  if (!['create', 'update', 'put'].includes(use.action)) return []
  const given = valueAt(seen.sent, use.sentAt)
  const key =
    use.action !== 'update' && use.own?.key !== undefined ? { [use.own.key]: seen.values[use.own.length - 1] } : {}
  const refused = { evidence, seen, subjects, sent: { ...key, ...(isObject(given) && given) }, fields, paths }
  const isClash = seen.entry.status === 409 || /exist|duplicate|taken|unique|already|conflict/i.test(wordingOf(seen))
  const [unique, missing] = [uniquenessFor(refused, isClash), requiredFor(refused)]
  return [
    ...(isClash ? unique : []),
    ...missing.named,
    ...immutableFor(refused),
    ...unknownFor(refused),
    ...valueRulesFor(refused),
    ...missing.others,
    ...(isClash ? [] : unique),
  ]
}

/** The members that every accepted create had, and this one lacks. */
function requiredFor({ seen, subjects: { use }, sent }: Refused): { named: Rule[]; others: Rule[] } {
  const creates =
    use.action === 'update'
      ? []
      : usesOf(use.resource, 'create', 'put')
          .flatMap(writesAt)
          .filter(({ record, seen: made }) => record.created === made)
  const always = Object.keys(creates[0]?.sent ?? {}).filter((name) =>
    creates.every((write) => (own(write.sent, name) ?? null) !== null),
  )
  const missing = always.filter((name) => (own(sent, name) ?? null) === null)
  const rule = (name: string): Rule => ({
    ...fieldRule(use.resource.name, name, { required: true }),
    says: 'A create without it was refused.',
    entries: [seen.entry],
  })
  const named = missing.filter((name) => mentions(seen, name))
  return { named: named.map(rule), others: named.length === 0 ? missing.slice(0, 1).map(rule) : [] }
}

/** The fields that say where a record is. */
const scopeOf = (resource: Resource, paths: PathFields): string[] => [
  ...[parentReferenceOf(resource)?.field ?? []].flat(),
  ...paths.scopesOf(resource).map(({ name }) => name),
]

/** That no two records have one value of a field, among those that agree in the fields of `scope`. */
function uniqueRule(resource: Resource, name: string, scope: readonly string[]): Pick<Rule, 'adds' | 'at'> {
  if (scope.length === 0) return fieldRule(resource.name, name, { rules: ['unique'] })
  const id = resource.id ?? HIDDEN_ID
  const tests = [...scope, name].map((one) => `${member('other', one)} == ${member('self', one)}`)
  const mustHold = `!records.${resource.name}.exists(other, ${[...tests, `${member('other', id)} != ${member('self', id)}`].join(' && ')})`
  return {
    adds: { resources: { [resource.name]: { mustHold: { [mustHold]: { otherwise: 'duplicate' } } } } },
    at: ['resources', resource.name, 'mustHold', mustHold],
  }
}

/** The rules for the keys that clients choose: a path can name one record only if each has a key of its own. */
export function keyRules({ history }: Evidence, resource: Resource, fields: Fields, paths: PathFields): Rule[] {
  const creates = usesOf(resource, 'create', 'put')
  const isChosen = (name: string): boolean =>
    creates.length > 0 &&
    creates.every((use) => use.own?.key === name || writesAt(use).every(({ sent }) => isKey(own(sent, name))))
  const entries = entriesIn(creates.flatMap(({ route }) => route.successes))
  return history
    .keysOf(resource)
    .filter((name) => name !== resource.id && fields.types.has(name) && isChosen(name))
    .map((name) => ({
      ...uniqueRule(resource, name, scopeOf(resource, paths)),
      says: `Paths name a record by its ${name}.`,
      entries,
      onlyDescribes: true,
    }))
}

/** The members whose value another record had, and that no two records ever shared. */
function uniquenessFor({ evidence, seen, subjects, sent, fields, paths }: Refused, isClash: boolean): Rule[] {
  const { resource } = subjects.use
  const parent = parentReferenceOf(resource)
  const within = scopeOf(resource, paths)
  const home = subjects.record?.parent ?? subjects.outer
  const others = resource.records.filter((record) => record !== subjects.record && isAlive(record, seen.index))
  const keys = evidence.history.keysOf(resource)
  const names = Object.keys(sent).filter(
    (name) =>
      isKey(own(sent, name)) && fields.types.has(name) && !resource.references.some(({ field }) => field === name),
  )
  const rank = (name: string): number =>
    Number(mentions(seen, name) || wordingOf(seen).includes(String(own(sent, name)))) + Number(keys.includes(name))
  return names
    .toSorted((a, b) => rank(b) - rank(a))
    .flatMap((name) => {
      const rivals = others.filter((record) => sameJson(knownAt(record, name, seen.index), own(sent, name)))
      const isBeside = (record: Tracked): boolean => record.parent === home
      if (rivals.length === 0 || (!isClash && rivals.length > 1)) return []
      const entries = entriesIn([seen, ...rivals.flatMap(({ created }) => created ?? [])])
      const everywhere = {
        ...uniqueRule(resource, name, []),
        says: 'A second record with the same value was refused.',
        entries,
      }
      const beside = (scope: readonly string[], where: string): Rule => ({
        ...uniqueRule(resource, name, scope),
        says: `A second record with the same ${name} ${where} was refused.`,
        entries,
      })
      const shared = resource.references.filter(
        ({ field, isList }) =>
          !isList &&
          rivals.some(
            (record) => Object.hasOwn(sent, field) && sameJson(knownAt(record, field, seen.index), own(sent, field)),
          ),
      )
      const byReference = shared.map(({ field }) => beside([field], `and ${field}`))
      return within.length > 0 && (!parent || rivals.some(isBeside))
        ? [beside(within, 'below one parent')]
        : [everywhere, ...byReference]
    })
}

/** The members that this update would have changed, and that no update ever did. */
function immutableFor({ seen, subjects: { use, record }, sent, fields }: Refused): Rule[] {
  const changed = Object.keys(sent).filter(
    (name) => record && fields.sent.has(name) && !sameJson(knownAt(record, name, seen.index), own(sent, name)),
  )
  const wasChanged = (name: string): boolean =>
    usesOf(use.resource, 'update', 'put').some((one: Use) =>
      changesAt(one, name).some(({ before, after }) => !sameJson(before, after)),
    )
  const isSaidSo = /immutable|cannot (be )?(change|modif|update)|read.?only|not (be )?(editable|changed|updat)/i.test(
    wordingOf(seen),
  )
  const references = use.resource.references.filter(
    ({ field }) =>
      record && Object.hasOwn(sent, field) && !sameJson(knownAt(record, field, seen.index), own(sent, field)),
  )
  return [...changed, ...references.map(({ field }) => field)]
    .filter(
      (name) => isSaidSo && !wasChanged(name) && (changed.length + references.length === 1 || mentions(seen, name)),
    )
    .map((name) => ({
      ...fieldRule(use.resource.name, name, { rules: ['immutable'] }),
      says: 'An update that changed it was refused.',
      entries: [seen.entry],
    }))
}

/** That members which are no field are refused, where a refusal names such a member. */
function unknownFor({ evidence, seen, subjects: { use }, sent }: Refused): Rule[] {
  const known = new Set([
    ...membersOf(use.resource),
    ...writesOf(use.resource).flatMap((write) => Object.keys(write.sent)),
  ])
  const isNamed = Object.keys(sent).some((name) => !known.has(name) && mentions(seen, name))
  if (
    !isNamed ||
    !/unknown|unexpected|not allowed|not a field|not permitted|additional|extra|unrecogni/i.test(wordingOf(seen))
  )
    return []
  const writes = evidence.history.resources.flatMap((resource) => usesOf(resource, 'create', 'update', 'put'))
  const rule = (uses: readonly Use[]): Rule => ({
    adds: together(
      ...uses.map(({ route }) => operationRule(keyOf(route), { settings: { unknownFields: 'refused' } }).adds),
    ),
    at: ['operations', keyOf(use.route)],
    says: 'A member that is no field was refused.',
    entries: [seen.entry],
  })
  return [rule(distinct([use, ...writes])), rule([use])]
}
