/** Something that records can be tested and sorted by. */
export interface Key {
  /** What a term or an order calls it: a field's name, or the steps of `path` joined by dots. */
  readonly name: string
  /** Where its value is in a record. `*` stands for each item of a list or value of a map; `has` tests such a key. */
  readonly path: readonly string[]
  /**
   * Text sorts by code point, and `caseless` text does so without its letter case. Numbers are exact to 64 bits. An
   * instant is RFC 3339 text with any offset.
   */
  readonly kind: 'text' | 'caseless' | 'number' | 'boolean' | 'instant'
  /** Whether `contains` is used on it, which ignores letter case in every script. */
  readonly searched: boolean
}

/** The keys and indexes that the store keeps for one resource. */
export interface ResourceLayout {
  readonly name: string
  readonly hasTenant: boolean
  readonly hasOwner: boolean
  /** Every key that a query on this resource may name. */
  readonly keys: readonly Key[]
  /**
   * The lists of keys that queries lean on: the ones tested for equality, then one tested for a range or sorted by.
   * The tenant comes before them and the order of creation after. A key with `*` stands alone.
   */
  readonly indexes: readonly (readonly string[])[]
  /** The keys by which records are also looked for in every tenant at once. */
  readonly acrossTenants?: readonly string[]
}

/** What the store needs to know of a contract. The engine works it out. */
export type Layout = readonly ResourceLayout[]
