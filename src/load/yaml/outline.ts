/** Offsets into a text. */
export interface Range {
  readonly start: number
  readonly end: number
}

/** Where a value stands in its file. Only a diagnostic needs one, so it is never made in advance. */
export interface Outline extends Range {
  readonly key?: Range
  /** By key or index, in the order written. A key that is written twice is here twice. */
  members(): readonly (readonly [string, Outline])[]
}
