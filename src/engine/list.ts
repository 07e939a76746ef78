import { own, type Scalar } from '../base/json.js'
import type { Paging } from '../model/endpoints.js'
import type { Term } from '../model/term.js'
import type { Entry, Order, Place } from '../store/store.js'
import type { Context } from './context.js'
import { readCursor, writeCursor } from './cursor.js'
import { invalid } from './refusal.js'
import { countIn, entriesIn, placeOf, type Search } from './search.js'
import { recordIn, selectionIn } from './selection.js'

/** What a request asks of a list. */
export interface Listing {
  readonly terms: readonly Term[]
  readonly order: readonly Order[]
  readonly newestFirst: boolean
  readonly paging?: Paging
  readonly size?: number
  /** A cursor or an id as text; an offset or a page as a number. */
  readonly position?: string | number
}

/** The position of a page. `first` is the page that has none. */
export type Position = Scalar | { readonly first: true }

export interface Page {
  readonly entries: readonly Entry[]
  readonly size: number | undefined
  readonly offset: number | undefined
  readonly more: boolean
  /** These take further work, so they are worked out only for a reply that shows them. */
  next(): Promise<Scalar | undefined>
  previous(): Promise<Position | undefined>
  total(): Promise<number>
}

export async function list(context: Context, search: Search, listing: Listing): Promise<Page> {
  const { order, newestFirst, size, paging, position } = listing
  const counted = paging?.kind === 'offset' || paging?.kind === 'page'
  const offset = counted ? offsetOf(listing) : undefined
  const after = !counted && position !== undefined ? await placeAt(context, search, listing) : undefined
  // One more than fits shows whether there is a next page.
  const found = await entriesIn(context, search, { order, newestFirst, after, offset, limit: size && size + 1 })
  const more = size !== undefined && found.length > size
  const entries = more ? found.slice(0, size) : found
  return {
    entries,
    size,
    offset,
    more,
    total: () => countIn(context, search),
    async next() {
      if (!more) return undefined
      return offset === undefined
        ? positionAfter(context, search, listing, entries.at(-1) as Entry)
        : positionAt(listing, offset + entries.length)
    },
    async previous() {
      if (offset !== undefined)
        return offset > 0 ? positionAt(listing, Math.max(0, offset - (size ?? offset))) : undefined
      return after && positionBefore(context, search, listing, after)
    },
  }
}

function offsetOf({ paging, position, size }: Listing): number {
  if (typeof position !== 'number') return 0
  if (paging?.kind === 'offset') return position
  // Without a size, the first page holds everything.
  return Math.min((position - 1) * (size ?? Number.MAX_SAFE_INTEGER), Number.MAX_SAFE_INTEGER)
}

const positionAt = ({ paging, size }: Listing, offset: number): number =>
  paging?.kind === 'offset' ? offset : Math.floor(offset / (size ?? Number.MAX_SAFE_INTEGER)) + 1

async function placeAt(context: Context, { resource }: Search, { paging, position, order }: Listing): Promise<Place> {
  const refuse = (message: string): never => {
    throw invalid([{ path: paging?.positionParameter ?? '', message }], { at: paging?.at })
  }
  if (paging?.kind === 'cursor') {
    return (
      readCursor(context, { resource: resource.name, order }, String(position)) ??
      refuse('is not a cursor that this list gave, in this order')
    )
  }
  const [entry] = await context.store.entries({ ...selectionIn(context, resource), id: String(position) })
  return entry ? placeOf(context, resource, order, entry) : refuse(`is not the id of any ${resource.name}`)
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

/** The page before ends at `end`, so it starts after the record that is a page further back. */
async function positionBefore(context: Context, search: Search, listing: Listing, end: Place): Promise<Position> {
  const { order, newestFirst, size } = listing
  if (size === undefined) return { first: true }
  const backwards = order.map(({ key, descending }) => ({ key, descending: !descending }))
  const [entry] = await entriesIn(context, search, {
    order: backwards,
    newestFirst: !newestFirst,
    after: end,
    offset: size - 1,
    limit: 1,
  })
  return entry ? positionAfter(context, search, listing, entry) : { first: true }
}
