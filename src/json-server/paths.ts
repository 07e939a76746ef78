import type { Json, JsonObject } from '../base/json.js'
import type { Collection, Database } from './database.js'
import { LIST_FORMS } from './lists.js'

type PathItem = readonly [path: string, item: JsonObject]

const ANY_OBJECT = { type: 'object' }
const BODY = {
  required: true,
  content: {
    'application/json': { schema: ANY_OBJECT },
    'application/x-www-form-urlencoded': { schema: ANY_OBJECT },
  },
}

/** The `paths` of the contract: json-server's routes for each key of the file. */
export function pathsOf(database: Database): JsonObject {
  const { collections, relations, constants } = database
  return Object.fromEntries([
    ...collections.flatMap((one) => (one.isSingle ? [single(one)] : [...list(one, database), record(one, database)])),
    ...relations.flatMap(({ parent, child, field }) => list(child, database, { parent, field })),
    ...[...constants].map(([key, value]) => constant(key, value)),
  ])
}

const refTo = ({ name }: Collection): JsonObject => ({ $ref: `#/components/schemas/${name}` })

const inPath = (name: string): JsonObject => ({ name, in: 'path', required: true, schema: { type: 'string' } })

const replying = (status: number, description: string, schema: JsonObject): JsonObject => ({
  [status]: { description, content: { 'application/json': { schema } } },
})

const read = (collection: Collection, keys?: JsonObject): JsonObject => ({
  responses: replying(200, 'The record', refTo(collection)),
  'x-ninefold': { does: `read ${collection.name}`, ...keys },
})

const write = (action: string, status: number, collection: Collection, keys?: JsonObject): JsonObject => ({
  requestBody: BODY,
  responses: replying(status, 'The record as it is now', refTo(collection)),
  'x-ninefold': { does: `${action} ${collection.name}`, ...keys },
})

/** The paths that list a collection and add to it, either whole or below the record that `field` names. */
function list(
  collection: Collection,
  { release }: Database,
  below?: { parent: Collection; field: string },
): PathItem[] {
  const path = `${below ? `/${below.parent.key}/{id}` : ''}/${collection.key}`
  const pathFields = below && { id: below.field }
  const records = { type: 'array', items: refTo(collection) }
  return LIST_FORMS[release].map(({ chosenBy, summary, settings, isWrapped }) => [
    chosenBy.length > 0 ? `${path}?${chosenBy.join('&')}` : path,
    {
      parameters: below && [inPath('id')],
      get: {
        summary,
        responses: replying(
          200,
          'The records',
          isWrapped ? { type: 'object', properties: { data: records } } : records,
        ),
        'x-ninefold': { does: `list ${collection.name}`, pathFields, ...settings },
      },
      post: chosenBy.length > 0 ? undefined : write('create', 201, collection, { pathFields }),
    },
  ])
}

function record(collection: Collection, { release, relations }: Database): PathItem {
  const hasDependents = relations.some(({ parent }) => parent === collection)
  const showsRecord = release === '1'
  return [
    `/${collection.key}/{id}`,
    {
      parameters: [inPath('id')],
      get: read(collection),
      put: write('replace', 200, collection),
      patch: write('update', 200, collection),
      delete: {
        responses: showsRecord
          ? replying(200, 'The record as it was', refTo(collection))
          : replying(200, 'An empty object', ANY_OBJECT),
        'x-ninefold': {
          does: `delete ${collection.name}`,
          itemBody: showsRecord ? undefined : {},
          parameters: hasDependents ? { _dependent: { meaning: 'cascade' } } : undefined,
        },
      },
    },
  ]
}

function single(collection: Collection): PathItem {
  const theOne = { selects: 'true' }
  return [
    `/${collection.key}`,
    {
      get: read(collection, theOne),
      post: write('replace', 201, collection, theOne),
      put: write('replace', 200, collection, theOne),
      patch: write('update', 200, collection, theOne),
    },
  ]
}

/** A list that holds no records cannot be stored, so it is the example of an open operation. */
const constant = (key: string, example: Json): PathItem => [
  `/${key}`,
  { get: { responses: { 200: { description: 'The list', content: { 'application/json': { example } } } } } },
]
