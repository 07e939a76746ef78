import { own, type Scalar } from '../base/json.js'
import type { MemberFilter } from '../model/any-member.js'
import type { Paging } from '../model/endpoints.js'
import type { Expression } from '../model/expression.js'
import type { Resource } from '../model/resources.js'
import type { Term } from '../model/term.js'
import type { Entry, Order, Place, Row } from '../store/store.js'
import { askedBy, viewOf } from './audience/audience.js'
import { isNothing } from './audience/view.js'
import type { Context } from './context.js'
import { readCursor, writeCursor } from './cursor.js'
import { evaluate } from './evaluate.js'
import { rowWithId } from './references.js'
import { invalid } from './refusal.js'
import { comparePlaces, countIn, eachIn, entriesIn, placeOf, type Search } from './search.js'
import { recordIn, type Window } from './selection.js'

/** What a request asks of a list. */
export interface Listing {
  readonly terms: readonly Term[]
  readonly memberFilters?: readonly MemberFilter[]
  readonly order: readonly Order[]
  readonly newestFirst: boolean
  readonly paging?: Paging
  readonly size?: number
  /** A cursor or an id as text; an offset or a page as a number. */
  readonly position?: string | number
  /** Whether the page ends before that cursor or id, and does not start after it. */
  readonly isBackward?: boolean
}

/** The position of a page. `first` is the page that has none. */
export type Position = Scalar | { readonly first: true }

export interface Page {
  readonly entries: readonly Entry[]
  /** What follows `entries` on a page that is too long to hold in memory. */
  readonly rest?: () => AsyncIterable<Entry>
  readonly size: number | undefined
  readonly offset: number | undefined
  readonly more: boolean
  /**
   * The next position. This, `previous` and `total` take further work, so they run only for a reply that shows them.
   */
  next(): Promise<Scalar | undefined>
  previous(): Promise<Position | undefined>
  /** The cursor or id before which the previous page ends. */
  before(): Promise<Scalar | undefined>
  total(): Promise<number>
}

/** The most records of a page that are read at once, where the reply can be sent a piece at a time. */
export const LONGEST_HELD = 1000

/**
 * Reads one page of a list. `selects` is the endpoint's whole `Selects`. `inPieces` says that the caller can take a
 * page with a `rest`.
 */
export async function list(
  context: Context,
  search: Search,
  listing: Listing,
  selects: Expression | undefined,
  inPieces: boolean,
): Promise<Page> {
  const { order, newestFirst, size, paging, position } = listing
  const counted = paging?.kind === 'offset' || paging?.kind === 'page'
  const offset = counted ? offsetOf(listing) : undefined
  const after = !counted && position !== undefined ? await placeAt(context, search, listing, selects) : undefined
  if (after && listing.isBackward) return pageBefore(context, search, listing, after)
  const held = inPieces ? Math.min(size ?? LONGEST_HELD, LONGEST_HELD) : size
  // One more than fits shows whether there are more.
  const window = { order, newestFirst, after, offset, limit: held && held + 1 }
  const found = await entriesIn(context, search, window)
  const goesOn = held !== undefined && found.length > held
  const entries = goesOn ? found.slice(0, held) : found
  const { rest, last } =
    goesOn && held !== size
      ? await restOf(context, search, window, entries, size)
      : { rest: undefined, last: goesOn ? entries.at(-1) : undefined }
  return {
    entries,
    rest,
    size,
    offset,
    more: last !== undefined,
    total: () => countIn(context, search),
    async next() {
      if (!last) return undefined
      return offset === undefined
        ? positionAfter(context, search, listing, last)
        : positionAt(listing, offset + (size as number))
    },
    async previous() {
      if (offset !== undefined)
        return offset > 0 ? positionAt(listing, Math.max(0, offset - (size ?? offset))) : undefined
      return after && positionBefore(context, search, listing, after)
    },
    before: async () => after && entries[0] && positionAfter(context, search, listing, entries[0]),
  }
}

const reversed = ({ order, newestFirst }: Listing): Pick<Listing, 'order' | 'newestFirst'> => ({
  order: order.map(({ key, descending }) => ({ key, descending: !descending })),
  newestFirst: !newestFirst,
})

/** The page that ends just before `end`. Its `more` looks backwards too, since that is the way the client is going. */
async function pageBefore(context: Context, search: Search, listing: Listing, end: Place): Promise<Page> {
  const { size, order } = listing
  const found = await entriesIn(context, search, { ...reversed(listing), after: end, limit: size && size + 1 })
  const entries = found.slice(0, size).reverse()
  const [first, last, earlier] = [entries[0], entries.at(-1), found[entries.length]]
  return {
    entries,
    size,
    offset: undefined,
    more: earlier !== undefined,
    total: () => countIn(context, search),
    next: async () => last && positionAfter(context, search, listing, last),
    previous: async () =>
      earlier && positionBefore(context, search, listing, await placeOf(context, search.resource, order, earlier)),
    before: async () => earlier && first && positionAfter(context, search, listing, first),
  }
}

/** The records after `first` on a long page and, if another page follows, the `last` of them. */
async function restOf(
  context: Context,
  search: Search,
  { order = [], newestFirst }: Window,
  first: readonly Entry[],
  size: number | undefined,
): Promise<{ rest: () => AsyncIterable<Entry>; last: Entry | undefined }> {
  const { resource } = search
  const window = { order, newestFirst, after: await placeOf(context, resource, order, first.at(-1) as Entry) }
  const [last, beyond] =
    size === undefined ? [] : await entriesIn(context, search, { ...window, offset: size - first.length - 1, limit: 2 })
  const end = last && beyond && (await placeOf(context, resource, order, last))
  // It ends at a place and not at a count, so that the next page follows on whatever is written meanwhile.
  async function* rest(): AsyncGenerator<Entry> {
    for await (const entry of eachIn(context, search, window)) {
      if (end && comparePlaces(resource, window, await placeOf(context, resource, order, entry), end) > 0) return
      yield entry
    }
  }
  return { rest, last: end && last }
}

function offsetOf({ paging, position, size }: Listing): number {
  if (typeof position !== 'number') return 0
  if (paging?.kind === 'offset') return position
  // Without a size, the first page holds everything.
  return Math.min((position - 1) * (size ?? Number.MAX_SAFE_INTEGER), Number.MAX_SAFE_INTEGER)
}

const positionAt = ({ paging, size }: Listing, offset: number): number =>
  paging?.kind === 'offset' ? offset : Math.floor(offset / (size ?? Number.MAX_SAFE_INTEGER)) + 1

async function placeAt(
  context: Context,
  { resource }: Search,
  { paging, position, order, isBackward }: Listing,
  selects: Expression | undefined,
): Promise<Place> {
  const refuse = (message: string): never => {
    throw invalid([{ path: (isBackward ? paging?.backParameter : paging?.positionParameter) ?? '', message }], {
      at: paging?.at,
    })
  }
  if (paging?.kind === 'cursor') {
    return (
      readCursor(context, { resource: resource.name, order }, String(position)) ??
      refuse('is not a cursor that this list gave, in this order')
    )
  }
  const row = await rowWithId(context, resource, String(position))
  // The page would tell where the record stands, so it must be one that this list or another shows to the caller.
  const isKnown = row && (!selects || (await mayRead(context, resource, selects, row)))
  return isKnown
    ? placeOf(context, resource, order, [row.seq, row.json])
    : refuse(`is not the id of any ${resource.name}`)
}

async function mayRead(context: Context, resource: Resource, selects: Expression, row: Row): Promise<boolean> {
  const self = recordIn(row.json)
  if ((await evaluate(context, selects, { shape: resource, self })) === true) return true
  return !isNothing(await viewOf(askedBy(context, context.inputs.caller), resource, row, self))
}

async function positionAfter(
  context: Context,
  { resource }: Search,
  { paging, order }: Listing,
  entry: Entry,
): Promise<Scalar> {
  if (paging?.kind === 'after id') return own(recordIn(entry[1]), resource.id.name) as Scalar
  return writeCursor(context, { resource: resource.name, order }, await placeOf(context, resource, order, entry))
}

/** The position of the previous page. That page ends at `end`, so it starts after the record one page further back. */
async function positionBefore(context: Context, search: Search, listing: Listing, end: Place): Promise<Position> {
  const { size } = listing
  if (size === undefined) return { first: true }
  const [entry] = await entriesIn(context, search, {
    ...reversed(listing),
    after: end,
    offset: size - 1,
    limit: 1,
  })
  return entry ? positionAfter(context, search, listing, entry) : { first: true }
}
