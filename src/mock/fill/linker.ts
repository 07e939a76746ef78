import { entriesOf, isList, isObject, isScalar, type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import type { Context } from '../../engine/context.js'
import type { Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { accepts } from '../../schema/accepts.js'
import { allowsNull, flatten, propertiesOf } from '../../schema/flatten.js'
import { isKey, itemsOf, type Link, linkBack, linkOf } from './links.js'

/** The stored records of a resource that the caller has. */
export type RecordsOf = (resource: Resource) => Promise<readonly JsonObject[]>

/** A value in the type of a schema, if the schema takes it as it is, as text or as a number. */
export function inTypeOf(schema: Schema, value: Json | undefined): Json | undefined {
  if (value === undefined || value === null) return undefined
  const forms = isScalar(value)
    ? [value, String(value), ...(/^\d{1,15}$/.test(`${value}`) ? [Number(value)] : [])]
    : [value]
  return forms.find((form) => accepts(schema, form, 'reply'))
}

/** Makes the ids in one generated record name stored records. */
export class Linker {
  /** The fields that name a resource of which there is no record yet. */
  readonly unlinked = new Set<string>()
  /** The ids that the record has so far, by field. Its other links prefer records that have the same. */
  readonly #chosen: Map<string, Json>

  /** `turn` picks the record for a field that must be unique, so that each gets another. `self` is the record, once it is stored. */
  constructor(
    private readonly context: Context,
    private readonly resource: Resource,
    private readonly recordsOf: RecordsOf,
    fixed: JsonObject,
    private readonly turn: number,
    private readonly self?: JsonObject,
  ) {
    this.#chosen = new Map(entriesOf(fixed))
  }

  /** The members with their links made. An optional link that has nothing to name is left out. */
  async link(schema: Schema, members: JsonObject, field?: string): Promise<JsonObject> {
    const entries: [string, Json][] = []
    for (const [name, value] of entriesOf(members)) {
      const property = propertiesOf(schema).get(name) ?? {}
      const linked = await this.#member(name, property, value, field)
      if (linked !== undefined) entries.push([name, linked])
      else if (flatten(schema).required?.includes(name))
        entries.push([name, allowsNull(property) ? null : accepts(property, []) && isList(value) ? [] : value])
    }
    return Object.fromEntries(entries)
  }

  async #member(name: string, schema: Schema, value: Json, within: string | undefined): Promise<Json | undefined> {
    if (value === null) return value
    const link = linkOf(this.context.contract, this.resource, name, schema)
    const item = isList(value) ? (itemsOf(schema) ?? {}) : schema
    const back = link && isList(value) && !within ? linkBack(this.context.contract, this.resource, link) : undefined
    if (link && back && flatten(item).reference === undefined) {
      if (!this.self) return void this.unlinked.add(name)
      const id = String(own(this.self, back.key.name))
      const held = (await this.recordsOf(link.target)).filter((record) => String(own(record, back.field.name)) === id)
      const list = held.map((record) => naming(record, link, item, valueAt(value, [0]) ?? null))
      return accepts(schema, list, 'reply') ? list : undefined
    }
    const records = link ? await this.#candidates(link) : []
    if (link && records.length === 0) return void this.unlinked.add(within ?? name)
    const field = within === undefined ? this.resource.fields.get(name) : undefined
    const first = field && isKey(field) ? this.turn : this.context.engine.random.integer(0, records.length)
    const made: Json[] = []
    for (const [index, one] of (isList(value) ? value : [value]).entries()) {
      if (link && index >= records.length) break
      const record = records[(first + index) % records.length]
      const inner = isObject(one) ? await this.link(item, one, within ?? name) : one
      made.push(link && record ? naming(record, link, item, inner) : inner)
    }
    const linked = isList(value) ? made : (made[0] ?? null)
    if (link && field && isScalar(linked)) this.#chosen.set(name, linked)
    return accepts(schema, linked, 'reply') || !accepts(schema, value, 'reply') ? linked : value
  }

  async #candidates({ target }: Link): Promise<readonly JsonObject[]> {
    const stored = await this.recordsOf(target)
    // A record of its own kind that is linked afterwards could close a circle of parents.
    const all = this.self && target === this.resource ? [] : stored
    const shared = [...this.#chosen].filter(([name]) => target.fields.has(name) && name !== target.id.name)
    const agreeing = all.filter((record) => shared.every(([name, value]) => sameJson(own(record, name), value)))
    return agreeing.length > 0 ? agreeing : all
  }
}

/** The record's key in place of `value`. An object that stands for the record gets all the members that the two share. */
function naming(record: JsonObject, { key }: Link, schema: Schema, value: Json): Json {
  if (!isObject(value)) return inTypeOf(schema, own(record, key.name)) ?? value
  const shared = [...propertiesOf(schema)].flatMap(([name, property]) => {
    const member = inTypeOf(property, own(record, name))
    return member !== undefined && (name === key.name || own(value, name) !== undefined) ? [[name, member]] : []
  })
  return { ...value, ...Object.fromEntries(shared) }
}
