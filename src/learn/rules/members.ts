import { isList, type Json, own, sameJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Path } from '../../base/pointer.js'
import { responseFor } from '../../model/declared.js'
import type { Schema } from '../../model/schema.js'
import { allowsNull, flatten, propertiesOf, variantsOf } from '../../schema/flatten.js'
import { isJsonType } from '../../wire/media-type.js'
import type { Sample } from '../formulas/formula.js'
import { knownAt, lastWrite } from '../history/knowledge.js'
import { birthOf, type Resource, type Sighting, type Use, usesOf, type Write } from '../history/model.js'
import { sightingsOf } from '../history/references.js'
import { count, distinct, isNeutral, typeOf } from '../traffic/values.js'

// What the replies of a resource's routes show of its records.

const sightingsByUse = memo((resource: Resource) =>
  memo((use: Use) => sightingsOf(resource).filter((one) => one.use === use)),
)

export const sightingsAt = (use: Use): Sighting[] => sightingsByUse(use.resource)(use)

export const membersAt = memo((use: Use): string[] =>
  distinct(sightingsAt(use).flatMap(({ value }) => Object.keys(value))),
)

/** Whether a write's reply is a short note of its own, such as `{id, message}`, and not the record. */
export function isReceipt(use: Use): boolean {
  if (use.action === 'read' || use.action === 'list') return false
  const read = distinct(
    usesOf(
      use.resource,
      'read',
      'list',
      ...(use.action === 'create' || use.action === 'put' ? [] : (['create'] as const)),
    ).flatMap(membersAt),
  )
  const shared = count(membersAt(use), (name) => read.includes(name))
  return read.length > 0 && shared < membersAt(use).length && shared < read.length / 2
}

/** The members of a resource's records, in the order of the fullest reply. */
export const membersOf = memo((resource: Resource): string[] =>
  distinct(
    resource.uses
      .filter((use) => !isReceipt(use))
      .map(membersAt)
      .sort((a, b) => b.length - a.length)
      .flat(),
  ),
)

/** The members that a list shows as empty, whatever they hold. Some services hide a key so. */
export const blankedAt = memo((use: Use): string[] =>
  use.action === 'list'
    ? membersAt(use).filter(
        (name) =>
          sightingsAt(use).every(({ value }) => isNeutral(own(value, name))) &&
          sightingsAt(use).some(({ record, seen }) =>
            record.sightings.some(
              (other) =>
                other.use !== use &&
                !isNeutral(own(other.value, name)) &&
                typeOf(own(other.value, name)) !== 'number' &&
                own(other.value, name) !== true &&
                lastWrite(record, other.seen.index) === lastWrite(record, seen.index),
            ),
          ),
      )
    : [],
)

/** The members that a route leaves out although the record has them. Others may be absent only because they are empty. */
export const omittedAt = memo((use: Use): string[] =>
  membersOf(use.resource).filter(
    (name) =>
      !membersAt(use).includes(name) &&
      sightingsAt(use).some(({ record, seen }) => knownAt(record, name, seen.index) !== undefined),
  ),
)

const MOST_SAMPLES = 400

/** Each value that a member was seen to have. A sighting that only repeats the one before is left out. */
export function samplesOf(resource: Resource, name: string): Sample[] {
  const isTelling = ({ use, value }: Sighting): boolean =>
    use
      ? !isReceipt(use) && !blankedAt(use).includes(name) && !omittedAt(use).includes(name)
      : Object.hasOwn(value, name)
  const records = resource.records.toSorted(
    (a, b) => Number(!a.created) - Number(!b.created) || b.writes.length - a.writes.length,
  )
  const samples: Sample[] = []
  for (const record of records) {
    let last: Sighting | undefined
    for (const sighting of record.sightings.filter(isTelling).slice(0, MOST_SAMPLES / 8)) {
      const { value, seen } = sighting
      const isRepeat =
        last && sameJson(last.value, value) && lastWrite(record, last.seen.index) === lastWrite(record, seen.index)
      if (!isRepeat) samples.push({ value: own(value, name), seen, record, made: birthOf(record) })
      last = sighting
    }
    if (samples.length >= MOST_SAMPLES) break
  }
  return samples
}

/** The writes whose requests give a record its members. */
export const writesOf = memo(({ records }: Resource): Write[] =>
  records.flatMap(({ writes }) => writes.filter(({ use }) => ['create', 'update', 'put'].includes(use.action))),
)

function schemaAt(schema: Schema | undefined, path: Path): Schema | undefined {
  const inner = path.reduce((outer, step) => outer && propertiesOf(outer).get(String(step)), schema)
  return (inner && flatten(inner).items) ?? inner
}

/** The schemas that the contract gives a resource's records in replies, or in requests. */
export const declaredRecords = ({ uses }: Resource, side: 'reply' | 'request'): Schema[] =>
  uses.flatMap(({ route, shownAt, sentAt, action }) => {
    const declared = route.endpoint?.declared
    const isWrite = ['create', 'update', 'put'].includes(action)
    const contents =
      side === 'request'
        ? isWrite
          ? declared?.body?.content
          : []
        : declared && responseFor(declared, route.successes[0]?.entry.status ?? 200)?.content
    const content = contents?.find(({ mediaType }) => isJsonType(mediaType)) ?? contents?.[0]
    return (
      (side === 'request' ? schemaAt(content?.schema, sentAt) : shownAt && schemaAt(content?.schema, shownAt)) ?? []
    )
  })

export const declaredMember = (resource: Resource, name: string, side: 'reply' | 'request'): Schema | undefined =>
  declaredRecords(resource, side)
    .map((record) => propertiesOf(record).get(name))
    .find(Boolean)

export const ANY_TYPE = 'not shown'

/** The `Type` cell that these values have. */
export function typeOfValues(values: readonly (Json | undefined)[]): string {
  const given = values.filter((value) => value !== undefined && value !== null)
  const [type, other] = distinct(given.map(typeOf))
  if (type === undefined || other !== undefined) return ANY_TYPE
  const items = type === 'list' ? typeOfValues(given.filter(isList).flat()) : undefined
  if (items === ANY_TYPE) return ANY_TYPE
  const isWhole = given.every((value) => typeof value === 'bigint' || Number.isInteger(value))
  const plain = items
    ? `list of ${items.endsWith(' or null') ? `(${items})` : items}`
    : type === 'number' && isWhole
      ? 'integer'
      : type
  return values.includes(null) ? `${plain} or null` : plain
}

/** The `Type` cell of a declared schema, where one cell can say it. */
export function typeOfSchema(schema: Schema): string {
  const [only, other] = variantsOf(schema).filter(({ type }) => type !== 'null')
  const type = only && !other ? (only.type ?? (only.properties && 'object')) : undefined
  const items = type === 'array' && only?.items ? typeOfSchema(only.items) : undefined
  if (typeof type !== 'string' || items === ANY_TYPE || (type === 'array' && !items)) return ANY_TYPE
  const plain = items ? `list of ${items.endsWith(' or null') ? `(${items})` : items}` : type
  return allowsNull(schema) ? `${plain} or null` : plain
}

export const withoutNull = (type: string): string => type.replace(/ or null$/, '')
