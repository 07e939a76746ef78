import type { Awaitable } from '../base/awaitable.js'
import { isScalar, type JsonObject, own, type Scalar } from '../base/json.js'
import { programFor } from '../expr/programs.js'
import type { Expression } from '../model/expression.js'
import type { Field, Resource } from '../model/resources.js'
import type { Term } from '../model/term.js'
import type { Key } from '../store/layout.js'
import { compare, passes } from '../store/matching.js'
import type { Entry, Order, Place, Query, Selection } from '../store/store.js'
import type { Context } from './context.js'
import { evaluate, requestBindings, StoreHost, withDerived } from './evaluate.js'
import { isKey, keyOf } from './layout.js'
import { recordIn, selectionIn, storeCanTest } from './selection.js'

/** The records that an endpoint works on: what the store can test of them, and what is left for the engine. */
export interface Search {
  readonly resource: Resource
  /** `undefined` where no record can match. */
  readonly selection: Selection | undefined
  readonly terms: readonly Term[]
  readonly selects: Expression | undefined
}

export type Window = Pick<Query, 'order' | 'newestFirst' | 'after' | 'offset' | 'limit'>

/** Spelt out, since on Node 20 a spread that gains members costs as much as the store takes to answer. */
export const queryOf = (
  { resource, tenant, owner, id, terms }: Selection,
  { order, newestFirst, after, offset, limit }: Window,
): Query => ({ resource, tenant, owner, id, terms, order, newestFirst, after, offset, limit })

export function searchFor(context: Context, resource: Resource, terms: readonly Term[], selects?: Expression): Search {
  const left = terms.filter((term) => !storeCanTest(context, resource, term))
  return { resource, selection: selectionIn(context, resource, terms), terms: left, selects }
}

/** As `searchFor`, with as much of `Selects` as possible turned into terms. */
export async function narrowedSearch(
  context: Context,
  resource: Resource,
  terms: readonly Term[],
  selects: Expression,
): Promise<Search> {
  const narrowing = await programFor(context.contract, selects).narrow(requestBindings(context), new StoreHost(context))
  if (narrowing.terms === 'never') return { resource, selection: undefined, terms: [], selects: undefined }
  // A selection holds one id, so a second test of it is left to the expression.
  const clashes = narrowing.terms.some(
    ({ field }) => field === resource.id.name && terms.some((term) => term.field === field),
  )
  if (clashes) return searchFor(context, resource, terms, selects)
  return searchFor(context, resource, [...terms, ...narrowing.terms], narrowing.exact ? undefined : selects)
}

export const isExact = ({ terms, selects }: Search): boolean => terms.length === 0 && selects === undefined

export function entriesIn(context: Context, search: Search, window: Window): Awaitable<readonly Entry[]> {
  const { resource, selection } = search
  if (!selection) return []
  const { order = [] } = window
  if (!order.every(({ key }) => isKey(context.contract, resource, key))) return sortedHere(context, search, window)
  return isExact(search) ? context.store.entries(queryOf(selection, window)) : testedHere(context, search, window)
}

async function testedHere(context: Context, search: Search, window: Window): Promise<Entry[]> {
  const { offset = 0, limit = Number.POSITIVE_INFINITY } = window
  const found: Entry[] = []
  for await (const entry of scan(context, search, window)) if (found.push(entry) >= offset + limit) break
  return found.slice(offset)
}

export async function countIn(context: Context, search: Search): Promise<number> {
  if (!search.selection) return 0
  if (isExact(search)) return context.store.count(search.selection)
  let count = 0
  for await (const _ of scan(context, search, {})) count++
  return count
}

export async function placeOf(
  context: Context,
  resource: Resource,
  order: readonly Order[],
  [seq, json]: Entry,
): Promise<Place> {
  if (order.length === 0) return { values: [], seq }
  const record = await withDerived(context, resource, recordIn(json), new Set(order.map(({ key }) => key)))
  return { values: order.map(({ key }) => scalarIn(record, key)), seq }
}

function scalarIn(record: JsonObject, field: string): Scalar | null {
  const value = own(record, field)
  return isScalar(value) ? value : null
}

const BATCH = 200

/** Reads in batches, so that memory stays flat however many records are passed over. */
async function* scan(
  context: Context,
  search: Search,
  { order = [], newestFirst, after }: Window,
): AsyncGenerator<Entry> {
  for (let from = after; search.selection; ) {
    const batch = await context.store.entries(
      queryOf(search.selection, { order, newestFirst, after: from, limit: BATCH }),
    )
    for (const entry of batch) if (isExact(search) || (await matches(context, search, recordIn(entry[1])))) yield entry
    if (batch.length < BATCH) return
    from = await placeOf(context, search.resource, order, batch.at(-1) as Entry)
  }
}

export async function matches(
  context: Context,
  { resource, terms, selects }: Search,
  record: JsonObject,
): Promise<boolean> {
  if (terms.length > 0) {
    const whole = await withDerived(context, resource, record, new Set(terms.map(({ field }) => field)))
    if (
      !terms.every((term) =>
        passes(keyFor(resource, term.field, 'value' in term ? term.value : term.values[0]), term, whole),
      )
    )
      return false
  }
  return !selects || (await evaluate(context, selects, { shape: resource, self: record })) === true
}

/** A field of no one type is compared as the value in hand. */
function keyFor(resource: Resource, name: string, like: Scalar | null | undefined): Key {
  const kind = typeof like === 'string' ? 'text' : typeof like === 'boolean' ? 'boolean' : 'number'
  return keyOf(resource.fields.get(name) as Field) ?? { name, path: [name], kind, searched: false }
}

/** For an order that the store cannot give, such as by a derived field. */
async function sortedHere(
  context: Context,
  search: Search,
  { order = [], newestFirst, after, offset = 0, limit }: Window,
): Promise<Entry[]> {
  const { resource } = search
  const difference = (a: Place, b: Place): number => {
    for (const [index, { key, descending }] of order.entries()) {
      const [left = null, right = null] = [a.values[index], b.values[index]]
      const sign = compare(keyFor(resource, key, left ?? right), left, right)
      if (sign !== 0) return descending ? -sign : sign
    }
    return newestFirst ? b.seq - a.seq : a.seq - b.seq
  }
  const placed: { entry: Entry; place: Place }[] = []
  for await (const entry of scan(context, search, {})) {
    const place = await placeOf(context, resource, order, entry)
    if (!after || difference(place, after) > 0) placed.push({ entry, place })
  }
  placed.sort((a, b) => difference(a.place, b.place))
  return placed.slice(offset, limit === undefined ? undefined : offset + limit).map(({ entry }) => entry)
}
