import type { Scalar } from '../base/json.js'
import type { SchemaType } from './schema.js'

/** The comparison that a filter or a term makes. */
export type Test =
  | 'equals'
  | 'is not'
  | 'one of'
  | 'has'
  | 'at least'
  | 'at most'
  | 'above'
  | 'below'
  | 'contains'
  | 'starts with'
  | 'ends with'
  | 'is null'

/** What a filter's meaning asks of its field and its parameter, and of an index. */
export interface TestMeaning {
  /** The types of field that it can test. */
  readonly types: readonly SchemaType[]
  /** What the parameter holds: values that the field allows, a value of its type or of its items', any text, or true or false. */
  readonly takes: 'allowed value' | 'allowed values' | 'item' | 'bound' | 'text' | 'flag'
  /** How an index on the field answers it. */
  readonly index: 'equal' | 'item' | 'range' | 'none'
}

const ORDERED: readonly SchemaType[] = ['string', 'integer', 'number']
export const SCALAR_TYPES: readonly SchemaType[] = [...ORDERED, 'boolean']
const BOUND: TestMeaning = { types: ORDERED, takes: 'bound', index: 'range' }

export const TEST_MEANINGS: Readonly<Record<Test, TestMeaning>> = {
  equals: { types: SCALAR_TYPES, takes: 'allowed value', index: 'equal' },
  'is not': { types: SCALAR_TYPES, takes: 'allowed value', index: 'none' },
  'one of': { types: SCALAR_TYPES, takes: 'allowed values', index: 'equal' },
  has: { types: ['array'], takes: 'item', index: 'item' },
  'at least': BOUND,
  'at most': BOUND,
  above: BOUND,
  below: BOUND,
  contains: { types: ['string'], takes: 'text', index: 'none' },
  'starts with': { types: ['string'], takes: 'text', index: 'range' },
  'ends with': { types: ['string'], takes: 'text', index: 'none' },
  'is null': { types: [...SCALAR_TYPES, 'array', 'object'], takes: 'flag', index: 'equal' },
}

export const TESTS = Object.keys(TEST_MEANINGS) as readonly Test[]

/**
 * A test on one field of a record, from a path, a filter or an expression. A record with no value there fails every
 * test but `is null` with the value true. Date-times are given as RFC 3339 text and compare as instants.
 */
export type Term = {
  readonly field: string
  /** Further fields, of which any may pass in its place. No store tests such a term. */
  readonly orIn?: readonly string[]
} & (
  | { readonly test: Exclude<Test, 'one of' | 'is null'>; readonly value: Scalar }
  | { readonly test: 'is null'; readonly value: Scalar }
  | { readonly test: 'one of'; readonly values: readonly Scalar[] }
)

export const fieldsOf = ({ field, orIn = [] }: Pick<Term, 'field' | 'orIn'>): string[] => [field, ...orIn]
