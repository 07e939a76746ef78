import {
  cut,
  type Index,
  LONGEST_POSTING,
  type PlacedKey,
  type ResourceIndexes,
  scopeOf,
} from '../keys/index-layout.js'
import { sortable } from '../keys/sortable.js'
import { END, handleOf, handleOfId, PAST } from '../keys/text.js'
import type { Holder, Query, Selection } from '../store.js'
import { type Condition, conditionOf, overlap, type Span } from './conditions.js'

/** Where to look for a query's rows. */
export type Source =
  | { readonly kind: 'resource' }
  | ({ readonly kind: 'handles' } & Span)
  | { readonly kind: 'posting'; readonly posting: string }
  | ({ readonly kind: 'postings' } & Span)
  | { readonly kind: 'prefixes'; readonly prefixes: readonly string[] }

/** One way to answer a query. */
export interface Route {
  readonly source: Source
  /** What the handle or a posting of every row that it finds starts with. */
  readonly prefix: string
  /** Whether it finds only the tenant's rows, and only the owner's. */
  readonly byTenant: boolean
  readonly byOwner: boolean
  /** What is left to test on each row. */
  readonly untested: readonly Condition[]
  /** Whether it finds rows in the order asked for, or at least in that of the first key. */
  readonly order: 'whole' | 'leading' | 'none'
  /** A rank that is higher for a route that is likely to find fewer rows. */
  readonly narrowness: number
}

export interface Sorting {
  readonly key: PlacedKey
  readonly descending: boolean
  /** The sortable form of the query's `after` for this key. */
  readonly after: string
}

/** The best routes for a query, among which `select.ts` chooses as it runs. */
export interface Plan {
  readonly query: Query
  /** The tenant and the owner whose rows are wanted. Each is absent where there is nothing to test. */
  readonly holder: Partial<Holder>
  readonly sorting: readonly Sorting[]
  readonly narrowest: Route
  /** The narrowest of the routes that need no sorting. */
  readonly ordered?: Route
  /** The narrowest of those that are in order by the first key alone. */
  readonly leading?: Route
}

/** Plans a query, or returns `undefined` if no record can pass its terms. */
export function planOf(resourceIndexes: ResourceIndexes, query: Query): Plan | undefined {
  const conditions: Condition[] = []
  for (const term of query.terms) {
    const condition = conditionOf(resourceIndexes, term)
    if (condition === undefined) return undefined
    conditions.push(condition)
  }
  const sorting = sortingOf(resourceIndexes, query)
  const holder = holderIn(resourceIndexes, query)
  if (query.id !== undefined) {
    return { query, holder, sorting, narrowest: routeById(resourceIndexes, query, query.id, conditions) }
  }
  let narrowest = routeByResource(resourceIndexes, conditions, sorting)
  const best: Partial<Record<Route['order'], Route>> = { [narrowest.order]: narrowest }
  for (const index of resourceIndexes.indexes) {
    const route = routeByIndex(index, query, conditions, sorting)
    if (route === undefined) continue
    if (route.narrowness > narrowest.narrowness) narrowest = route
    if (route.narrowness > (best[route.order]?.narrowness ?? -1)) best[route.order] = route
  }
  if (best.whole?.narrowness === narrowest.narrowness) narrowest = best.whole
  return { query, holder, sorting, narrowest, ordered: best.whole, leading: best.leading }
}

export const holderIn = ({ layout }: ResourceIndexes, { tenant, owner }: Selection): Partial<Holder> => ({
  tenant: layout.hasTenant ? tenant : tenant || undefined,
  owner: layout.hasOwner ? owner : owner || undefined,
})

function sortingOf(resourceIndexes: ResourceIndexes, { order = [], after }: Query): Sorting[] {
  const sorting = order.map(({ key: name, descending }, index): Sorting => {
    const key = resourceIndexes.key(name)
    return { key, descending, after: sortable(key.kind, after?.values[index]) }
  })
  // A key with `*` has no one value to sort by.
  return sorting.filter(({ key }) => !key.plural)
}

/** A row's unique handle. Without `tenant` or `owner`, it is the prefix of the handles of all such rows. */
export const rowHandle = ({ prefix }: ResourceIndexes, id: string, tenant?: string, owner?: string): string =>
  prefix +
  handleOfId(id) +
  END +
  (tenant === undefined ? '' : handleOf(tenant) + END) +
  (owner === undefined ? '' : handleOf(owner) + END)

/** All the compound keys that start with `prefix`. */
export const spanOf = (prefix: string): Span => ({ low: prefix, high: prefix.slice(0, -1) + PAST })

function routeById(
  resourceIndexes: ResourceIndexes,
  { tenant }: Query,
  id: string,
  untested: readonly Condition[],
): Route {
  const byTenant = tenant !== undefined
  const prefix = byTenant ? rowHandle(resourceIndexes, id, tenant) : rowHandle(resourceIndexes, id)
  const source: Source = { kind: 'handles', ...spanOf(prefix) }
  return { source, prefix, byTenant, byOwner: false, untested, order: 'none', narrowness: Infinity }
}

function routeByResource(
  { prefix }: ResourceIndexes,
  untested: readonly Condition[],
  sorting: readonly Sorting[],
): Route {
  const order = sorting.length === 0 ? 'whole' : 'none'
  return { source: { kind: 'resource' }, prefix, byTenant: false, byOwner: false, untested, order, narrowness: 0 }
}

// How much each kind of test narrows an index. Nothing is known of how values are spread, so these are only ranks.
const NARROWNESS = { tenant: 1, within: 2, among: 4, owner: 6, equal: 8 }

function routeByIndex(
  index: Index,
  { tenant, owner }: Query,
  conditions: readonly Condition[],
  sorting: readonly Sorting[],
): Route | undefined {
  const { byTenant, byOwner } = index
  if ((byTenant && tenant === undefined) || (byOwner && owner === undefined)) return undefined
  const [first] = index.keys
  if (first && !conditions.some(({ key }) => key === first) && sorting[0]?.key !== first) return undefined
  let prefix = scopeOf(index, { tenant: tenant ?? '', owner: owner ?? '' })
  let narrowness = Number(byTenant) * NARROWNESS.tenant + Number(byOwner) * NARROWNESS.owner
  let untested = conditions
  let free = index.keys
  for (const key of index.keys) {
    const equal = untested.find((condition) => condition.key === key && condition.kind === 'equal')
    if (equal?.kind !== 'equal') break
    prefix += equal.form + END
    narrowness += NARROWNESS.equal
    untested = untested.filter((condition) => condition !== equal)
    free = free.slice(1)
  }
  const [next] = free
  // A row has any number of postings for a key with `*`, but at most one for each value.
  if (next?.plural) return undefined
  const { source, tested } = next ? sourceOver(prefix, next, untested) : sourceAt(prefix)
  if (tested[0]) narrowness += source.kind === 'prefixes' ? NARROWNESS.among : NARROWNESS.within
  if (mayBeCut(source)) {
    return {
      source: widened(source, prefix),
      prefix,
      byTenant,
      byOwner,
      untested: conditions,
      order: 'none',
      narrowness,
    }
  }
  if (tested[0]) untested = untested.filter((condition) => !tested.includes(condition))
  const order = source.kind === 'prefixes' ? 'none' : orderOf(prefix, free, sorting)
  return { source, prefix, byTenant, byOwner, untested, order, narrowness }
}

interface Narrowed {
  readonly source: Source
  readonly tested: readonly Condition[]
}

const sourceAt = (posting: string): Narrowed => ({ source: { kind: 'posting', posting }, tested: [] })

/** The postings after `prefix` that can pass the conditions on `key`. */
function sourceOver(prefix: string, key: PlacedKey, conditions: readonly Condition[]): Narrowed {
  let span = spanOf(prefix)
  const tested: Condition[] = []
  for (const condition of conditions) {
    if (condition.key !== key) continue
    if (condition.kind === 'among') {
      const prefixes = condition.forms.map((form) => prefix + form)
      return { source: { kind: 'prefixes', prefixes }, tested: [condition] }
    }
    if (condition.kind !== 'within') continue
    span = overlap(span, { low: prefix + condition.low, high: prefix + condition.high })
    tested.push(condition)
  }
  return { source: { kind: 'postings', ...span }, tested }
}

function orderOf(prefix: string, keys: readonly PlacedKey[], sorting: readonly Sorting[]): Route['order'] {
  const follows = ({ key, descending }: Sorting, index: number): boolean =>
    key === keys[index] && descending === sorting[0]?.descending
  if (keys.length === sorting.length && sorting.every(follows) && !isLong(postingAfter(prefix, sorting))) return 'whole'
  return keys.length === 1 && keys[0] === sorting[0]?.key ? 'leading' : 'none'
}

/** The posting that a row at the query's `after` would have. */
export const postingAfter = (prefix: string, sorting: readonly Sorting[]): string =>
  sorting.reduce((posting, { after }) => posting + after + END, prefix)

const isLong = (posting: string): boolean => posting.length >= LONGEST_POSTING - 1

/** Whether a source has bounds so long that postings, which are stored cut short, cannot be compared with them. */
function mayBeCut(source: Source): boolean {
  if (source.kind === 'postings') return isLong(source.low) || isLong(source.high)
  if (source.kind === 'prefixes') return source.prefixes.some(isLong)
  return source.kind === 'posting' && isLong(source.posting)
}

/** A source that finds at least the rows of `source`, whether or not their postings were cut. */
function widened(source: Source, prefix: string): Source {
  if (source.kind === 'posting') return { kind: 'posting', posting: cut(source.posting) }
  const { low, high } = source.kind === 'postings' ? source : spanOf(prefix)
  return { kind: 'postings', low: cut(low), high }
}
