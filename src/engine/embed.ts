import { isList, isObject, isScalar, type Json, type JsonObject, own, type Scalar } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import { resourceNamed } from '../model/contract.js'
import type { Embed } from '../model/presentation.js'
import type { Resource } from '../model/resources.js'
import type { Entry } from '../store/store.js'
import { fromText, toText } from '../wire/text-value.js'
import type { Context } from './context.js'
import { textsAt } from './member-filters.js'
import { callersSearch, entriesIn, isExact } from './search.js'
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
    const found: JsonObject[] = []
    for (const [, json] of await entriesHolding(context, resource, field, value))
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

async function entriesHolding(
  context: Context,
  resource: Resource,
  field: string,
  value: Scalar,
): Promise<readonly Entry[]> {
  const search = await callersSearch(context, resource, [{ field, test: 'equals', value }])
  if (isExact(search) || resource.policies.comparisons !== 'as written')
    return entriesIn(context, search, { limit: MOST_EMBEDDED })
  const groups = await remember(groupsIn(context)(resource), field, () => groupedBy(context, resource, field))
  return groups.get(String(value))?.slice(0, MOST_EMBEDDED) ?? []
}

/** One request's records by the value of a field. A field with no type has no index, so a list reads them only once. */
const groupsIn = memo((_: Context) => memo((_: Resource) => new Map<string, Promise<Map<string, Entry[]>>>()))

async function groupedBy(context: Context, resource: Resource, field: string): Promise<Map<string, Entry[]>> {
  const groups = new Map<string, Entry[]>()
  for (const entry of await entriesIn(context, await callersSearch(context, resource, []), {}))
    for (const text of new Set(textsAt(recordIn(entry[1]), field))) remember(groups, text, () => []).push(entry)
  return groups
}
