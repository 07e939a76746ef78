import type { Scalar } from '../base/json.js'

export const TESTS = [
  'equals',
  'one of',
  'has',
  'at least',
  'at most',
  'above',
  'below',
  'contains',
  'starts with',
] as const

export type Test = (typeof TESTS)[number]

/**
 * A test on one field of a record, from a path, a filter or an expression. A record with no value there fails every
 * test. Date-times are given as RFC 3339 text and compare as instants.
 */
export type Term =
  | { readonly field: string; readonly test: Exclude<Test, 'one of'>; readonly value: Scalar }
  | { readonly field: string; readonly test: 'one of'; readonly values: readonly Scalar[] }
