import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import { type Path, valueAt } from '../../base/pointer.js'
import { nounOf, plainName } from '../../base/words.js'
import { findList, findRecord, locateRecord } from '../../infer/places.js'
import { schemaLike } from '../../infer/schemas.js'
import type { Schema } from '../../model/schema.js'
import type { FieldFacts, Fields } from '../fields/facts.js'

export const WRAPPER = /^(?:data|result|item|payload|resource|record)$/i

const namesOnly = (fields: Fields): Schema => ({
  type: 'object',
  properties: new Map([...fields.keys()].map((name) => [name, {}])),
})

/** Where an example of a body has its record. `"data": {...}` has a place for one, though it shows no field. */
export function recordPath(body: Json, noun: string, fields: Fields): Path {
  const schema = schemaLike(body)
  const located = fields.size > 1 ? locateRecord(schema, namesOnly(fields), noun).path : []
  const members = isObject(body) ? entriesOf(body) : []
  if (located.length > 0 || members.filter(([name]) => fields.has(name)).length * 2 > members.length) return located
  const { path } = findRecord(schema, noun, ['id', `${noun}id`])
  const [hollow] =
    members.find(
      ([name, value]) =>
        (WRAPPER.test(name) || nounOf(name) === noun) &&
        !fields.has(name) &&
        (isObject(value) || /^[<.]/.test(String(value))),
    ) ?? []
  return path.length === 0 && hollow !== undefined ? [hollow] : path
}

/** Whether a list is something other than the items. `messages` count as items only in a body with paging members. */
const isBeside = (name: string, body: JsonObject): boolean =>
  /^(?:errors|links)$/.test(plainName(name)) ||
  (plainName(name) === 'messages' && !Object.keys(body).some((key) => /total|page|count|next/i.test(key)))

/** Where an example of a list's body has its items. */
export function listPath(body: Json, noun: string): Path | undefined {
  const hollowed = (value: Json): Json =>
    isList(value)
      ? value.filter(isObject)
      : isObject(value)
        ? Object.fromEntries(entriesOf(value).map(([name, inner]) => [name, hollowed(inner)]))
        : value
  const found = findList(schemaLike(hollowed(body)), noun)?.path
  const lists =
    isObject(body) && !Object.hasOwn(body, 'id')
      ? entriesOf(body).filter(([name, value]) => isList(value) && !isBeside(name, body))
      : []
  return found ?? (lists.length === 1 ? [lists[0]?.[0] ?? ''] : undefined)
}

export function objectAt(body: Json | undefined, path: Path): JsonObject | undefined {
  const value = valueAt(body, path)
  return isObject(value) ? value : undefined
}

/** Whether a member of a body only holds the record, as `data` of the type `Wine` does. */
export const isWrapper = ({ name, named, list, about }: FieldFacts, noun: string): boolean =>
  !list && nounOf(named ?? about) === noun && (WRAPPER.test(name) || nounOf(name) === noun)
