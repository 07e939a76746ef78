// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the contract's own templates
import type { JsonObject } from '../base/json.js'
import type { Collection, Database } from './database.js'
import { LIST_PARAMETERS } from './lists.js'
import { pathsOf } from './paths.js'
import { embedsOf, resourceOf, schemaOf } from './resources.js'

const CONDITIONS = [
  { condition: 'malformed', status: 400 },
  { condition: 'invalid', status: 400 },
  { condition: 'not found', status: 404 },
  { condition: 'wrong method', status: 405 },
  { condition: 'not acceptable', status: 406 },
  { condition: 'duplicate', status: 409 },
  { condition: 'too large', status: 413 },
  { condition: 'wrong media type', status: 415 },
  { condition: 'internal', status: 500 },
]

/** An OpenAPI document with `x-ninefold` that answers as json-server does for this file. */
export function contractFor(database: Database, title: string): JsonObject {
  const { collections, release } = database
  const byName = (describe: (collection: Collection, database: Database) => JsonObject): JsonObject =>
    Object.fromEntries(collections.map((collection) => [collection.name, describe(collection, database)]))
  return {
    openapi: '3.1.0',
    info: { title, version: '1', description: `The routes that json-server ${release} has for ${title}.` },
    'x-ninefold': {
      resources: byName(resourceOf),
      endpoints: endpointSettings(database),
      errors: { conditions: CONDITIONS, errorBody: { error: '${message}' } },
      states: 'none',
      authentication: 'none',
      events: 'none',
      versioning: 'none',
    },
    paths: pathsOf(database),
    components: { schemas: byName(schemaOf) },
  }
}

function endpointSettings(database: Database): JsonObject[] {
  const lists = database.collections.filter(({ isSingle }) => !isSingle)
  const related = lists.filter((collection) => embedsOf(collection, database).length > 0)
  const expand = { meaning: 'expand' }
  const groups = [
    { appliesTo: lists.map(({ name }) => `list ${name}`), totalHeader: 'X-Total-Count', parameters: LIST_PARAMETERS },
    {
      appliesTo: related.flatMap(({ name }) => [`list ${name}`, `read ${name}`]),
      parameters: { _embed: expand, _expand: expand },
    },
  ]
  return [
    { listOrder: 'oldest first', locationHeader: true },
    ...groups.filter(({ appliesTo }) => appliesTo.length > 0),
  ]
}
