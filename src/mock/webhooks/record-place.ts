import type { Path } from '../../base/pointer.js'
import { nounOf, plainName } from '../../base/words.js'
import { isHidden, type Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'

const DEEPEST = 3

/** The names under which envelopes keep their record. */
const WRAPPERS = new Set(['data', 'object', 'payload', 'resource', 'record', 'entity', 'item', 'content', 'body'])

/** The members that an envelope has of its own, and that so say nothing of where the record is. */
const OF_AN_ENVELOPE = /^(?:id|type|object|event|created(?:at)?|timestamp|livemode)$/

/** A place in a body, with the schema of an object there. */
export interface Place {
  readonly path: Path
  readonly schema: Schema
}

/** The places of a body that can hold an object, outermost first. A list counts by its first item. */
function placesIn(body: Schema): (Place & { readonly name: string })[] {
  const places = [{ path: [] as Path, schema: body, name: '' }]
  for (const { path, schema, name } of places) {
    const { items } = flatten(schema)
    if (items && path.length <= DEEPEST) places.push({ path: [...path, 0], schema: items, name })
    for (const [member, property] of path.length < DEEPEST ? propertiesOf(schema) : [])
      if (path.length === 0 || WRAPPERS.has(plainName(name)) || name === '' || path.length === 1)
        places.push({ path: [...path, member], schema: property, name: member })
  }
  return places.filter(({ schema }) => {
    const { type, enum: values, items } = flatten(schema)
    return (type ?? 'object') === 'object' && !values && !items
  })
}

/** Whether a body has a place whose schema is the resource's own, or has nearly all of its fields and few others. */
export function holdsRecordOf(body: Schema, resource: Resource): boolean {
  const fields = [...resource.fields.values()].filter((field) => !isHidden(field)).map(({ name }) => name)
  return placesIn(body).some(({ schema }) => {
    const properties = propertiesOf(schema)
    const shared = fields.filter((name) => properties.has(name)).length
    const isNamed = schema.ref !== undefined && nounOf(schema.ref.name) === nounOf(resource.name)
    return isNamed || (shared >= 3 && shared >= 0.8 * Math.max(fields.length, properties.size))
  })
}

/**
 * Where a body keeps its record: the place that shares most members with it, or that is named after it or as a wrapper.
 * `members` has the record's names as `plainName` gives them.
 */
export function placeOfRecord(body: Schema, noun: string, members: ReadonlySet<string>): Place | undefined {
  const scored = placesIn(body).map(({ path, schema, name }) => {
    const names = [...propertiesOf(schema).keys()].map(plainName)
    const shared = names.filter((each) => members.has(each))
    const telling = shared.filter((each) => !OF_AN_ENVELOPE.test(each)).length
    const isNamed = nounOf(name) === noun || (schema.ref !== undefined && nounOf(schema.ref.name) === noun)
    const isWrapper =
      WRAPPERS.has(plainName(name)) && path.every((step) => step === 0 || WRAPPERS.has(plainName(String(step))))
    // An object below the root that is neither must share more than a name to be the record.
    if (path.length > 0 && name !== '' && !isNamed && !isWrapper && telling < 3) return { path, schema, score: 0 }
    const score = telling + 0.1 * shared.length + (isNamed ? 100 : 0) + (isWrapper ? 1.5 + 0.5 * path.length : 0)
    return { path, schema, score }
  })
  const [best] = scored.toSorted((a, b) => b.score - a.score)
  return best && best.score > 0 ? best : undefined
}
