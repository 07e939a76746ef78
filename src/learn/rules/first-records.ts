import { groupBy } from '../../base/group-by.js'
import { isList, isObject, type Json, type JsonObject, own } from '../../base/json.js'
import { fromText } from '../../wire/text-value.js'
import { entriesIn, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { knownAt } from '../history/knowledge.js'
import type { Resource, Tracked } from '../history/model.js'
import { parentReferenceOf } from '../history/references.js'
import type { Fields } from './fields.js'
import { byAge } from './listings.js'
import type { PathFields } from './path-fields.js'
import { HIDDEN_ID } from './skeleton.js'

function idOf(record: Tracked): Json | undefined {
  const { resource, first } = record
  return resource.id === undefined
    ? `${resource.name.toLowerCase()}-${resource.records.indexOf(record) + 1}`
    : knownAt(record, resource.id, first.index)
}

/** A record from before the traffic as a data file would give it: its stored fields, as they were first seen. */
export function storedForm(record: Tracked, { types, derived }: Fields, paths: PathFields): JsonObject {
  const { resource, first, parent } = record
  const stored = (name: string, type: string | undefined): Json | undefined => {
    const reference = resource.references.find(({ field }) => field === name)
    const scope = paths
      .scopesOf(resource)
      .find((one) => one.name === name && first.route.pattern.startsWith(one.prefix))
    if (name === HIDDEN_ID) return idOf(record)
    if (parent && reference && reference === parentReferenceOf(resource)) return idOf(parent)
    const value =
      knownAt(record, name, first.index - 1) ??
      knownAt(record, name, first.index) ??
      (scope && first.values[scope.index])
    const asId = (held: Json): Json =>
      reference && isObject(held) ? (own(held, reference.target.id ?? '') ?? null) : held
    if (value === undefined)
      return record.sightings.some((sighting) => own(sighting.value, name) === null) ? null : undefined
    return typeof value === 'string' && type === 'integer'
      ? fromText(value, { type })
      : isList(value)
        ? value.map(asId)
        : asId(value)
  }
  return Object.fromEntries(
    [...types]
      .flatMap(([name, { type }]) => (derived.has(name) ? [] : [[name, stored(name, type)]]))
      .filter(([, value]) => value !== undefined),
  )
}

/** The records that belong to the service itself, as the first records of their resources. */
export function firstRecordRules(
  { builtIn, privacy }: Evidence,
  fieldsBy: ReadonlyMap<Resource, Fields>,
  paths: PathFields,
): Rule[] {
  return [...groupBy([...builtIn], ({ resource }) => resource)].map(([resource, own]) => {
    const records = byAge(resource)
      .filter((record) => builtIn.has(record))
      .map(
        (record) =>
          privacy.masked([resource.name], storedForm(record, fieldsBy.get(resource) as Fields, paths)) as JsonObject,
      )
    return {
      adds: { resources: { [resource.name]: { records } } },
      at: ['resources', resource.name, 'records'],
      says: 'They were there before the traffic, and are taken to come with the service.',
      entries: entriesIn(own.flatMap(({ sightings }) => sightings)),
      onlyDescribes: true,
    }
  })
}
