import { isList, isObject, isScalar, type Json, type JsonObject, own } from '../base/json.js'
import { resourceNamed } from '../model/contract.js'
import type { Embed } from '../model/presentation.js'
import type { Resource } from '../model/resources.js'
import type { Term } from '../model/term.js'
import { fromText, toText } from '../wire/text-value.js'
import type { Context } from './context.js'
import { entriesIn, searchFor } from './search.js'
import { recordIn } from './selection.js'

/** The most records that one member shows of those that refer to its record. */
const MOST_EMBEDDED = 1000

/**
 * What an embed's member shows: the records that `record` names, or those that name it. An id that fits no record stays
 * as it is, since a `generated` record need not refer to one that exists.
 */
export async function embedded(
  context: Context,
  { id }: Resource,
  record: JsonObject,
  { resource: name, by, whose }: Embed,
  show: (resource: Resource, record: JsonObject) => Promise<JsonObject>,
): Promise<Json | undefined> {
  const resource = resourceNamed(context.contract, name)
  const find = async (field: string, given: Json | undefined): Promise<JsonObject[]> => {
    const value = isScalar(given) ? fromText(toText(given), resource.fields.get(field)?.schema ?? {}) : undefined
    if (!isScalar(value)) return []
    const term: Term = { field, test: 'equals', value }
    const found: JsonObject[] = []
    for (const [, json] of await entriesIn(context, searchFor(context, resource, [term]), { limit: MOST_EMBEDDED }))
      found.push(await show(resource, recordIn(json)))
    return found
  }
  if (whose !== undefined) return find(whose, own(record, id.name))
  const one = async (held: Json | undefined): Promise<Json | undefined> =>
    (await find(resource.id.name, isObject(held) ? own(held, resource.id.name) : held))[0]
  const held = own(record, by ?? '')
  if (!isList(held)) return one(held)
  const all: Json[] = []
  for (const item of held) all.push((await one(item)) ?? item)
  return all
}
