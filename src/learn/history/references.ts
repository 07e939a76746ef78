import { isList, isObject, type Json, own } from '../../base/json.js'
import { plainName, singular, wordsOf } from '../../base/words.js'
import { best, distinct, isKey, isNeutral, looksRandom } from '../traffic/values.js'
import { knownAt, lastSent } from './knowledge.js'
import { isAlive, isCreated, type Reference, type Resource, type Sighting, type Tracked } from './model.js'
import { areAlike } from './places.js'
import type { History } from './track.js'

export const sightingsOf = ({ records }: Resource): Sighting[] => records.flatMap(({ sightings }) => sightings)

/** A resource's name as that of a field: `work_pool` for WorkPool. */
const fieldNameFor = ({ name }: Resource): string => wordsOf(name).join('_')

const itemsOf = (value: Json | undefined): readonly (Json | undefined)[] => (isList(value) ? value : [value])

/**
 * Finds the fields that hold ids of other records. `isKept` says which resources have records in the twin, since a
 * reference to any other could never be met.
 */
export function findReferences(history: History, isKept: (resource: Resource) => boolean): void {
  const targets = history.resources.filter((target) => target.id !== undefined && isCreated(target))
  for (const resource of history.resources) {
    if (resource.parent && isKept(resource.parent)) resource.references.push(parentReference(resource, resource.parent))
    const writes = resource.records.flatMap((record) => record.writes).filter(({ use }) => use.action !== 'delete')
    for (const field of distinct(writes.flatMap(({ sent }) => Object.keys(sent)))) {
      if (field === resource.id || resource.references.some((one) => one.field === field)) continue
      const sent = writes.flatMap((write) =>
        isNeutral(own(write.sent, field)) ? [] : [{ ...write, value: own(write.sent, field) }],
      )
      const ids = sent.flatMap(({ value, seen }) => itemsOf(value).map((id) => ({ id, index: seen.index })))
      if (ids.length === 0 || !ids.every(({ id }) => isKey(id))) continue
      const target = best(targets, (one) => {
        const found = ids.map(({ id, index }) => history.withId(one, id, index))
        if (!found.every((record, at) => record && isAlive(record, (ids[at]?.index ?? 0) - 1))) return 0
        return 2 * Number(namesResource(field, one, resource)) + Number(ids.every(({ id }) => looksRandom(String(id))))
      })
      if (!target || outlivesTarget(history, resource, field, target)) continue
      const isExpanded = sightingsOf(resource).some(({ value }) => itemsOf(own(value, field)).some(isObject))
      resource.references.push({
        field,
        target,
        isList: sent.some(({ value }) => isList(value)),
        isHidden: false,
        isExpanded,
      })
    }
  }
  for (const resource of history.resources) sightEmbedded(history, resource)
}

/** Whether a field such as `label_ids` or `parent` is named after a resource. */
function namesResource(field: string, target: Resource, holder: Resource): boolean {
  const words = wordsOf(field).filter((word) => !/^(ids?|uid|uuid|key)$/.test(word))
  const [stem, name] = [singular(words.join('')), plainName(target.name)]
  return stem !== '' && (stem.endsWith(name) || name.endsWith(stem) || (stem === 'parent' && target === holder))
}

/** Whether a record still showed an id after that record was deleted. The service then takes it for any other value. */
const outlivesTarget = (history: History, resource: Resource, field: string, target: Resource): boolean =>
  sightingsOf(resource).some(({ value, seen }) =>
    itemsOf(own(value, field)).some((id) => {
      const record = history.withId(target, id, seen.index)
      return record !== undefined && !isAlive(record, seen.index)
    }),
  )

/** The member that shows the parent's id or, failing that, a hidden field. */
function parentReference(resource: Resource, target: Resource): Reference {
  const sightings = sightingsOf(resource).filter(({ record }) => record.parent)
  const members = distinct(sightings.flatMap(({ value }) => Object.keys(value)))
  const holdsId = (name: string): boolean =>
    sightings.every(
      ({ record: { parent }, value, seen }) =>
        !Object.hasOwn(value, name) || own(value, name) === (parent && knownAt(parent, target.id ?? '', seen.index)),
    )
  const shown =
    target.id === undefined
      ? undefined
      : members.find((name) => name !== resource.id && namesResource(name, target, resource) && holdsId(name))
  const sent = resource.records.flatMap(({ writes }) => writes.flatMap((write) => Object.keys(write.sent)))
  const name = fieldNameFor(target)
  const field =
    shown ?? [name, `in_${name}`, `in_${name}_id`].find((one) => ![...members, ...sent].includes(one)) ?? name
  return { field, target, isList: false, isHidden: shown === undefined, isExpanded: false }
}

export const parentReferenceOf = ({ references, parent }: Resource): Reference | undefined =>
  references[0]?.target === parent ? references[0] : undefined

/** The records that a reference of a record led to at a time. */
export function targetsOf(history: History, record: Tracked, reference: Reference, index: number): Tracked[] {
  const { field, target, isExpanded } = reference
  if (reference === parentReferenceOf(record.resource)) return record.parent ? [record.parent] : []
  const known =
    knownAt(record, field, index) ?? (isExpanded ? undefined : own(lastSent(record, field, index)?.sent ?? {}, field))
  return itemsOf(known).flatMap(
    (held) => history.withId(target, isObject(held) ? own(held, target.id ?? '') : held, index) ?? [],
  )
}

/** Adds a sighting for each record that a reply shows in full inside another. */
function sightEmbedded(history: History, resource: Resource): void {
  const expanded = resource.references.filter(({ isExpanded }) => isExpanded)
  for (const { value, seen } of expanded.length > 0 ? sightingsOf(resource) : []) {
    for (const { field, target } of expanded) {
      for (const inner of itemsOf(own(value, field)).filter(isObject)) {
        const record = history.withId(target, own(inner, target.id ?? ''), seen.index)
        const known = record?.sightings[0]
        if (!record || !known || !areAlike(inner, known.value)) continue
        const place = record.sightings.findLastIndex((one) => one.seen.index <= seen.index) + 1
        record.sightings.splice(place, 0, { record, seen, value: inner, use: undefined })
      }
    }
  }
}

/** The shortest chain of single references from one resource to another. */
export function chainTo(from: Resource, target: Resource, longest = 4): Reference[] | undefined {
  const single = from.references.filter(({ isList }) => !isList)
  const direct = single.find((reference) => reference.target === target)
  if (direct) return [direct]
  const chains =
    longest > 1
      ? single.flatMap((reference) => {
          const rest = chainTo(reference.target, target, longest - 1)
          return rest ? [[reference, ...rest]] : []
        })
      : []
  return best(chains, ({ length }) => 1 / length)
}

/** The record at the end of a chain of references. */
export const along = (
  history: History,
  record: Tracked | undefined,
  chain: readonly Reference[],
  index: number,
): Tracked | undefined =>
  chain.reduce((from, reference) => from && targetsOf(history, from, reference, index)[0], record)
