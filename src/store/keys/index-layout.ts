import type { JsonObject } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import type { Key, Layout, ResourceLayout } from '../layout.js'
import type { Holder } from '../store.js'
import { NONE, sortable } from './sortable.js'
import { END, escapeText, handleOf } from './text.js'
import { isPlural, valuesAt, withoutCase } from './values.js'

/** What a row keeps beside its record for queries to test: a sortable form for each key, or a list for one with `*`. */
export type KeyValues = readonly (string | null | readonly string[])[]

/** A key, with its position in a row's facts. */
export interface PlacedKey extends Key {
  readonly plural: boolean
  /** Its place in the facts. If it is searched, the next place holds its text without letter case. */
  readonly slot: number
}

/** One index of a resource: its keys, and whether its postings start with the tenant and the owner. */
export interface Index {
  /** What all its postings start with. */
  readonly prefix: string
  readonly byTenant: boolean
  readonly byOwner: boolean
  readonly keys: readonly PlacedKey[]
}

/** The keys and indexes of one resource. It computes a record's facts and postings. */
export class ResourceIndexes {
  /** What the handles and the postings of all its rows start with. */
  readonly prefix: string
  readonly indexes: readonly Index[]
  readonly #keys = new Map<string, PlacedKey>()

  constructor(readonly layout: ResourceLayout) {
    this.prefix = handleOf(layout.name) + END
    let slot = 0
    for (const key of layout.keys) {
      this.#keys.set(key.name, { ...key, plural: isPlural(key), slot })
      slot += key.searched ? 2 : 1
    }
    // An owner's lists must not wade through other owners' records, while rules look across owners.
    const scopes = layout.hasOwner ? [true, false] : [false]
    const withinTenants = scopes
      .flatMap((byOwner) => [[], ...layout.indexes].map((names) => ({ byOwner, names })))
      .filter(({ byOwner, names }) => layout.hasTenant || byOwner || names.length > 0)
      .map((index) => ({ ...index, byTenant: layout.hasTenant }))
    const acrossTenants = (layout.acrossTenants ?? []).map((name) => ({
      byTenant: false,
      byOwner: false,
      names: [name],
    }))
    this.indexes = [...withinTenants, ...acrossTenants].map(({ byTenant, byOwner, names }, number) => ({
      prefix: this.prefix + number + END,
      byTenant,
      byOwner,
      keys: names.map((name) => this.key(name)),
    }))
  }

  key(name: string): PlacedKey {
    const key = this.#keys.get(name)
    if (key === undefined) throw new Error(`The store is not arranged for "${name}" of ${this.layout.name}`)
    return key
  }

  keyValuesOf(record: JsonObject): KeyValues {
    const facts: KeyValues[number][] = []
    for (const key of this.layout.keys) {
      const values = valuesAt(record, key.path)
      if (isPlural(key)) {
        facts.push(values.map((value) => sortable(key.kind, value)).filter((form) => form !== NONE))
        if (key.searched) facts.push(values.filter((value) => typeof value === 'string').map(searchable))
      } else {
        const [value] = values
        facts.push(sortable(key.kind, value))
        if (key.searched) facts.push(typeof value === 'string' ? searchable(value) : null)
      }
    }
    return facts
  }

  /** The entries of a row in all the indexes. */
  postingsOf(holder: Holder, facts: KeyValues): string[] {
    const postings: string[] = []
    for (const index of this.indexes) {
      const scope = scopeOf(index, holder)
      const [first] = index.keys
      if (first?.plural) {
        const items = facts[first.slot] as readonly string[]
        for (const posting of new Set(items.map((item) => cut(scope + item + END)))) postings.push(posting)
      } else {
        postings.push(cut(index.keys.reduce((posting, key) => posting + facts[key.slot] + END, scope)))
      }
    }
    return postings
  }
}

export const searchable = (text: string): string => escapeText(withoutCase(text))

/** What the postings of one holder's rows in `index` start with. */
export const scopeOf = (index: Index, { tenant, owner }: Holder): string =>
  index.prefix + (index.byTenant ? handleOf(tenant) + END : '') + (index.byOwner ? handleOf(owner) + END : '')

/** The longest posting, in code points of up to four bytes each, so that it fits in an entry of a PostgreSQL index. */
export const LONGEST_POSTING = 600

export const cut = (posting: string): string =>
  posting.length <= LONGEST_POSTING
    ? posting
    : [...posting.slice(0, 2 * LONGEST_POSTING)].slice(0, LONGEST_POSTING).join('')

/** The layout that a store's facts and postings follow. It is kept in the store, so that every writer follows it. */
export class IndexLayout {
  readonly #layouts: ReadonlyMap<string, ResourceLayout>
  readonly #filings = new Map<string, ResourceIndexes>()

  constructor(
    layout: Layout,
    /** Rises with every change of layout. */
    readonly revision: number,
  ) {
    this.#layouts = new Map(layout.map((resource) => [resource.name, resource]))
  }

  /** The keys and indexes of a resource. One that the layout does not know has no keys. */
  of(name: string): ResourceIndexes {
    return remember(this.#filings, name, this.#file)
  }

  readonly #file = (name: string): ResourceIndexes =>
    new ResourceIndexes(this.#layouts.get(name) ?? { name, hasTenant: false, hasOwner: false, keys: [], indexes: [] })
}
