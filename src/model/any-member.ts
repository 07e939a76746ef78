// A parameter whose `Field` is `*` works on whichever member of a `schemaless` record the request names.

/** The `Field` of such a parameter, and the part of its name that stands for the member's, as in `*_gte`. */
export const ANY_MEMBER = '*'

export const MEMBER_TESTS = [
  'equals',
  'is not',
  'one of',
  'at least',
  'at most',
  'above',
  'below',
  'contains',
  'starts with',
  'ends with',
  'matches',
] as const

export type MemberTest = (typeof MEMBER_TESTS)[number]

/** A filter on a member of no known type. Its values stay text until they meet the value that a record holds. */
export interface MemberFilter {
  /** Its name, with dots for one inside another. Without it, any value in the record may pass. */
  readonly member?: string
  readonly test: MemberTest
  /** A value must pass for one of these, or under `is not` for all. */
  readonly texts: readonly string[]
  /** Whether it is dropped if no record has the member. A bare `_=1712` is more likely a client's own than a filter. */
  readonly isDoubtful?: boolean
}
