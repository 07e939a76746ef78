import { getHeapStatistics } from 'node:v8'
import type { Awaitable } from '../base/awaitable.js'
import { isScalar, type JsonObject, type Scalar } from '../base/json.js'
import { lazy } from '../base/memo.js'
import { programFor } from '../expr/programs.js'
import type { MemberFilter } from '../model/any-member.js'
import type { Contract } from '../model/contract.js'
import type { Expression } from '../model/expression.js'
import { fieldOrMember, stepsTo, valueIn } from '../model/field-paths.js'
import { isOpen, type OrOpen } from '../model/open.js'
import type { Resource } from '../model/resources.js'
import type { Term } from '../model/term.js'
import { fieldsOf } from '../model/term.js'
import type { Key } from '../store/layout.js'
import { compare, passes } from '../store/matching.js'
import type { Entry, Order, Place, Selection } from '../store/store.js'
import { BATCH, giveWay, paced } from './batches.js'
import type { Context, Stored } from './context.js'
import { evaluate, isVisible, requestBindings, StoreHost, withShownDerived } from './evaluate.js'
import { forVisibleIf, hidesIn } from './hiding.js'
import { isKey, keyOf, layoutFor } from './layout.js'
import { asFilter, compareUntyped, memberIn, passesFilter } from './member-filters.js'
import { internal } from './refusal.js'
import { queryOf, recordIn, selectionIn, storeCanTest, storedIn, type Window } from './selection.js'

/** The records that an endpoint works on: what the store can test of them, and what is left for the engine. */
export interface Search {
  readonly resource: Resource
  /** The part that the store tests, or `undefined` if no record can match. */
  readonly selection: Selection | undefined
  readonly terms: readonly Term[]
  readonly selects: Expression | undefined
  /** The rows of `Visible if` that the terms do not settle. */
  readonly visibleIf?: Resource['visibleIf']
  readonly memberFilters?: readonly MemberFilter[]
}

export function searchFor(context: Context, resource: Resource, terms: readonly Term[], selects?: Expression): Search {
  const left = terms.filter((term) => !storeCanTest(context, resource, term))
  return { resource, selection: selectionIn(context, resource, terms), terms: left, selects }
}

/** As `searchFor`, among the records that exist for the caller, and for which `selects` is true. */
export const callersSearch = (
  context: Context,
  resource: Resource,
  terms: readonly Term[],
  selects?: Expression,
): Awaitable<Search> =>
  selects || hidesIn(context, resource)
    ? narrowedSearch(context, resource, terms, selects)
    : searchFor(context, resource, terms)

/** Turns as much as possible of `Selects` and `Visible if` into terms. */
async function narrowedSearch(
  context: Context,
  resource: Resource,
  given: readonly Term[],
  selects: Expression | undefined,
): Promise<Search> {
  const nothing = { resource, selection: undefined, terms: [], selects: undefined }
  const rows = hidesIn(context, resource) ? resource.visibleIf : []
  const terms = [...given]
  const settled = new Set<OrOpen<Expression>>()
  const isOnId = ({ field }: Term): boolean => field === resource.id.name
  for (const rule of selects ? [selects, ...rows] : rows) {
    if (isOpen(rule)) return nothing
    // For one record, a test of it costs less than a search for all that the caller has.
    if (rule !== selects && given.some((term) => isOnId(term) && term.test === 'equals')) continue
    const host = new StoreHost(rule === selects ? context : forVisibleIf(context))
    const narrowing = await programFor(context.contract, rule).narrow(requestBindings(context), host)
    if (narrowing.terms === 'never') return nothing
    // A selection holds one id, so a second test of it is left to the expression.
    if (narrowing.terms.some(isOnId) && terms.some(isOnId)) continue
    terms.push(...narrowing.terms)
    if (narrowing.exact) settled.add(rule)
  }
  const search = searchFor(context, resource, terms, selects && settled.has(selects) ? undefined : selects)
  return rows.length > 0 ? { ...search, visibleIf: rows.filter((row) => !settled.has(row)) } : search
}

/** The search with a request's filters on any member, but for the doubtful ones whose member no record has. */
export async function withMemberFilters(
  context: Context,
  search: Search,
  filters: readonly MemberFilter[],
): Promise<Search> {
  const { resource } = search
  const unseen = new Set(filters.filter(({ isDoubtful, member = '' }) => isDoubtful && !resource.fields.has(member)))
  for await (const [, json] of unseen.size > 0 ? scan(context, searchFor(context, resource, []), {}) : []) {
    const record = recordIn(json)
    for (const filter of unseen) if (memberIn(record, filter.member ?? '') !== undefined) unseen.delete(filter)
    if (unseen.size === 0) break
  }
  return { ...search, memberFilters: filters.filter((filter) => !unseen.has(filter)) }
}

export const isExact = ({ terms, selects, visibleIf, memberFilters }: Search): boolean =>
  terms.length === 0 && selects === undefined && !visibleIf?.length && !memberFilters?.length

const storeCanSort = ({ contract }: Context, { resource }: Search, { order = [] }: Window): boolean =>
  order.every(({ key }) => isKey(contract, resource, key))

export function entriesIn(context: Context, search: Search, window: Window): Awaitable<readonly Entry[]> {
  const { selection } = search
  if (!selection) return []
  const isOneQuery =
    isExact(search) && storeCanSort(context, search, window) && (window.limit ?? Infinity) <= LARGEST_BATCH + 1
  return isOneQuery ? context.store.entries(queryOf(selection, window)) : collect(eachIn(context, search, window))
}

/** The most characters of records that one request may hold. Parsing and replying take several times as much. */
const mostHeld = lazy(() => getHeapStatistics().heap_size_limit / 24)

async function collect(entries: AsyncIterable<Entry>): Promise<Entry[]> {
  const all: Entry[] = []
  let held = 0
  for await (const entry of entries) {
    held += entry[1].length
    if (held > mostHeld())
      throw internal(
        new Error(
          `more than ${all.length} records would have to be held in memory at once: state Paging, or give the list a limit`,
        ),
      )
    all.push(entry)
  }
  return all
}

/** As `entriesIn`, with flat memory and no long stall however many records there are. */
export async function* eachIn(context: Context, search: Search, window: Window): AsyncGenerator<Entry> {
  const { offset = 0, limit = Number.POSITIVE_INFINITY } = window
  if (!storeCanSort(context, search, window)) return yield* sortedHere(context, search, window)
  let count = 0
  for await (const entry of limit > 0 ? scan(context, search, window) : []) {
    if (++count > offset) yield entry
    if (count >= offset + limit) return
  }
}

/** The records of a search with their rows, oldest first. They may be changed or deleted on the way. */
export async function* storedAmong(context: Context, search: Search): AsyncGenerator<Stored> {
  for await (const [seq] of scan(context, search, {})) {
    const row = await context.store.row(seq)
    if (row) yield storedIn(row)
  }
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
  const record = await withShownDerived(
    context,
    resource,
    recordIn(json),
    holdersOf(
      resource,
      order.map(({ key }) => key),
    ),
  )
  return { values: order.map(({ key }) => scalarIn(resource, record, key)), seq }
}

/** The fields that these names are, or lie inside. */
const holdersOf = (resource: Resource, names: readonly string[]): Set<string> =>
  new Set(names.map((name) => stepsTo(resource, name)[0] ?? name))

function scalarIn(resource: Resource, record: JsonObject, field: string): Scalar | null {
  const value = valueIn(resource, record, field)
  return isScalar(value) ? value : null
}

/** The most records that a scan reads at once. Its batches double in size up to this. */
const LARGEST_BATCH = 1000

async function* scan(
  context: Context,
  search: Search,
  { order = [], newestFirst, after }: Window,
): AsyncGenerator<Entry> {
  const { store, contract } = context
  const { resource, selection, terms } = search
  // In any other order, the next batch starts from the values of a record that the sieve may have left out.
  const sieve = order.length > 0 ? [] : terms.filter((term) => isSifted(contract, resource, term))
  const rest = { ...search, terms: terms.filter((term) => !sieve.includes(term)) }
  for (let from = after, limit = BATCH; selection; limit = Math.min(limit * 2, LARGEST_BATCH)) {
    const query = queryOf(selection, { order, newestFirst, after: from, limit })
    const batch = await (sieve.length > 0 ? store.sift(query, sieve) : store.entries(query))
    for (const entry of batch)
      if (entry[1] !== '' && (isExact(rest) || (await matches(context, rest, recordIn(entry[1]))))) yield entry
    if (batch.length < limit) return
    from = await placeOf(context, resource, order, batch.at(-1) as Entry)
    await giveWay()
  }
}

/** Whether the store can search a field's text for a term, which is quicker than reading each record. */
const isSifted = (contract: Contract, resource: Resource, { field, test, orIn }: Term): boolean =>
  test === 'contains' &&
  !orIn &&
  layoutFor(contract, resource).keys.some(({ name, searched }) => name === field && searched)

async function matches(
  context: Context,
  { resource, terms, selects, visibleIf, memberFilters }: Search,
  record: JsonObject,
): Promise<boolean> {
  if (memberFilters && !memberFilters.every((filter) => passesFilter(filter, record))) return false
  if (terms.length > 0) {
    const whole = await withShownDerived(context, resource, record, holdersOf(resource, terms.flatMap(fieldsOf)))
    const isPassed = (term: Term): boolean =>
      term.test === 'is null'
        ? fieldsOf(term).some((name) => ((valueIn(resource, whole, name) ?? null) === null) === term.value)
        : !term.orIn && isUntyped(resource, term.field)
          ? passesFilter(asFilter(term), whole)
          : fieldsOf(term).some((name) =>
              passes(keyFor(resource, name, 'value' in term ? term.value : term.values[0]), term, whole),
            )
    if (!terms.every(isPassed)) return false
  }
  if (visibleIf && !(await isVisible(context, resource, record, visibleIf))) return false
  return !selects || (await evaluate(context, selects, { shape: resource, self: record })) === true
}

/** The key by which a field is compared. A field with no single type is compared as the type of `like`. */
function keyFor(resource: Resource, name: string, like: Scalar | null | undefined): Key {
  const kind = typeof like === 'string' ? 'text' : typeof like === 'boolean' ? 'boolean' : 'number'
  return typedKey(resource, name) ?? { name, path: stepsTo(resource, name), kind, searched: false }
}

/** Whether this is a member of a schemaless record that has no type to be compared by. */
const isUntyped = (resource: Resource, name: string): boolean =>
  resource.policies.comparisons === 'as written' && !typedKey(resource, name)

function typedKey(resource: Resource, name: string): Key | undefined {
  // A request may sort a schemaless resource by any name, and `fieldOrMember` would remember each.
  const field =
    resource.policies.comparisons === 'as written' ? resource.fields.get(name) : fieldOrMember(resource, name)
  return field && keyOf(field, stepsTo(resource, name))
}

/** Below 0 if `a` comes before `b` in a list. */
export function comparePlaces(resource: Resource, { order = [], newestFirst }: Window, a: Place, b: Place): number {
  for (const [index, { key, descending }] of order.entries()) {
    const [left = null, right = null] = [a.values[index], b.values[index]]
    const sign = isUntyped(resource, key)
      ? compareUntyped(left, right)
      : compare(keyFor(resource, key, left ?? right), left, right)
    if (sign !== 0) return descending ? -sign : sign
  }
  return newestFirst ? b.seq - a.seq : a.seq - b.seq
}

/**
 * Sorts in the engine, for an order that the store cannot give, such as by a derived field. Only the places are held in
 * memory, and not the records.
 */
async function* sortedHere(context: Context, search: Search, window: Window): AsyncGenerator<Entry> {
  const { resource } = search
  const { order = [], after, offset = 0, limit = Number.POSITIVE_INFINITY } = window
  const places: Place[] = []
  for await (const entry of scan(context, search, {})) {
    const place = await placeOf(context, resource, order, entry)
    if (!after || comparePlaces(resource, window, place, after) > 0) places.push(place)
  }
  places.sort((a, b) => comparePlaces(resource, window, a, b))
  // A record may have been changed or deleted since it was scanned.
  const whole = { ...search, terms: [...search.terms, ...(search.selection?.terms ?? [])] }
  let count = 0
  for await (const { seq } of paced(places.slice(offset))) {
    if (count === limit) return
    const row = await context.store.row(seq)
    if (!row || !(await matches(context, whole, recordIn(row.json)))) continue
    count++
    yield [seq, row.json]
  }
}
