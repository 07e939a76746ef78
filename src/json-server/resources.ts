import { entriesOf, isScalar, type Json, type JsonObject, mapping } from '../base/json.js'
import type { Collection, Database } from './database.js'

const MOST_PROPERTIES = 100
const LONGEST_EXAMPLE = 60

/** The hidden id of a single record, which has no id in its path and may have an `id` member of its own. */
const KEY_OF_SINGLE = '_key'

/** The schema of a collection's records. It names their members and limits only the id, since json-server takes any. */
export function schemaOf(collection: Collection, { relations }: Database): JsonObject {
  const properties = new Map<string, JsonObject>()
  for (const [name, value] of collection.records.flatMap(entriesOf)) {
    if (!properties.has(name) && properties.size < MOST_PROPERTIES)
      properties.set(name, isExample(value) ? { examples: [value] } : {})
  }
  if (collection.isSingle) return { type: 'object', properties: Object.fromEntries(properties) }
  for (const { parent, field } of relations.filter(({ child }) => child === collection)) {
    // Naming the number makes `/posts/1/comments` store 1 and not "1".
    const type = parent.ids === 'number' && { anyOf: [{ type: 'integer' }, {}] }
    properties.set(field, { description: `The id of one of ${parent.key}.`, ...type })
  }
  properties.set('id', { type: ['number', 'string'] })
  return { type: 'object', properties: Object.fromEntries(properties) }
}

const isExample = (value: Json): boolean => isScalar(value) && String(value).length <= LONGEST_EXAMPLE

/** A collection's entry under `resources` in `x-ninefold`. */
export function resourceOf(collection: Collection, database: Database): JsonObject {
  const { name, isSingle, ids } = collection
  const fields = isSingle
    ? { [KEY_OF_SINGLE]: { type: 'integer', rules: ['id', 'write-only'], serverSets: '1' } }
    : { id: { rules: 'id', serverSets: ids === 'number' ? 'sequence()' : 'random(8)' } }
  return { schema: name, schemaless: true, fields, embeds: mapping(embedsOf(collection, database)) }
}

/** What `_embed` and `_expand` can add to a record: `comments` to a post, and `post` to a comment. */
export function embedsOf(collection: Collection, { relations, release }: Database): [string, JsonObject][] {
  const onDelete = release === '1' ? 'detach' : 'cascade'
  const embeds: [string, JsonObject][] = []
  for (const { parent, child, field } of relations) {
    if (child === collection) embeds.push([field.slice(0, -2), { resource: parent.name, by: field }])
    if (parent === collection) embeds.push([child.key, { resource: child.name, whose: field, onDelete }])
  }
  return embeds
}
