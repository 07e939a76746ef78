import type { Json, JsonObject } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import type { Position } from '../base/position.js'
import type { Expression, Guard } from './expression.js'
import { type FieldRule, RULES } from './field-rules.js'
import type { OrOpen } from './open.js'
import type { Policies } from './policies.js'
import type { Presentation } from './presentation.js'
import type { Schema } from './schema.js'

export interface Field {
  readonly name: string
  /**
   * Type, format and allowed values. A shape is `{ ref }`, `list of T` has `items`, `map of T` has
   * `additionalProperties`, and `X id` has `reference` beside the type of X's id. An open type is `{}`.
   */
  readonly schema: Schema
  readonly required: boolean
  readonly default?: Json
  readonly serverSets?: OrOpen<Expression>
  /** Gives a value, once, to the stored records that have none which the field allows. No write uses it. */
  readonly fill?: Expression
  readonly rules: ReadonlySet<FieldRule>
  /** What its rule `unique` says beyond that word. With other fields it is not unique alone, so `rules` lacks the word. */
  readonly unique?: UniqueTerms
  /** A value that a request may have, for where the other cells do not say enough. */
  readonly example?: Json
  /** The cells that say "not shown". The service enforces nothing for them, and `verify` assumes nothing. */
  readonly openCells?: readonly OpenCell[]
  readonly description?: string
  readonly at: Position
}

/** The words after `unique`, as in `unique in any case with org`. */
export interface UniqueTerms {
  readonly inAnyCase: boolean
  readonly with: readonly string[]
}

export const OPEN_CELLS = ['required', 'allowedValues', 'rules'] as const

export type OpenCell = (typeof OPEN_CELLS)[number]

export const isOpenIn = (field: Field | undefined, cell: OpenCell): boolean => field?.openCells?.includes(cell) === true

/** A resource's first records, in the form of a data file. */
export interface FirstRecords {
  readonly records: readonly JsonObject[]
  readonly at: Position
}

/** A name that a shape had in an earlier contract, under which a store may still keep its records. */
export interface FormerName {
  readonly name: string
  readonly at: Position
}

/** A named set of fields. A shape with an id is a `Resource`. */
export interface Shape {
  readonly name: string
  /** In the order written. */
  readonly fields: ReadonlyMap<string, Field>
  /** A whole value of this shape, with every field, hidden ones too. */
  readonly schema: Schema
  readonly mustHold: readonly OrOpen<Guard>[]
  /** A record exists for a caller only if all of these are true. */
  readonly visibleIf: readonly OrOpen<Expression>[]
  /** Whether a record keeps members that are no field, as an OpenAPI schema may allow. */
  readonly extensible: boolean
  readonly policies: Policies
  readonly presentation: Presentation
  /** The records that an empty store starts with. */
  readonly firstRecords?: FirstRecords
  readonly formerNames?: readonly FormerName[]
  readonly description?: string
  readonly at: Position
}

/** A shape whose records are stored. */
export interface Resource extends Shape {
  readonly id: Field
}

export const isResource = (shape: Shape): shape is Resource => 'id' in shape

/** Whether `Visible if` may hide records of the shape from some caller. */
export const isHideable = (shape: Shape | undefined): boolean => shape !== undefined && shape.visibleIf.length > 0

const byRule = memo(({ fields }: Shape) => {
  const found = new Map<FieldRule, Field[]>()
  for (const field of fields.values()) for (const rule of field.rules) remember(found, rule, () => []).push(field)
  return found
})

const NO_FIELDS: readonly Field[] = []

export const fieldsWith = (shape: Shape, rule: FieldRule): readonly Field[] => byRule(shape).get(rule) ?? NO_FIELDS

export const fieldWith = (shape: Shape, rule: FieldRule): Field | undefined => fieldsWith(shape, rule)[0]

/** Whether no path can name a record with this id, because URLs drop such a segment or read it as the parent. */
export const isUnnameable = (id: unknown): boolean => id === '' || id === '.' || id === '..'

/** The combined meaning of a field's rules. It is cached because every write needs it. */
const meaningOf = memo(({ rules, serverSets }: Field) => {
  const meanings = [...rules].map((rule) => RULES[rule])
  return {
    isServerOwned: serverSets !== undefined || meanings.some(({ isServerOwned }) => isServerOwned),
    isFixed: meanings.some(({ isFixed }) => isFixed),
    shownIn: meanings.find(({ shownIn }) => shownIn !== 'every reply')?.shownIn ?? 'every reply',
  }
})

/** Whether the field never takes a client's value. */
export const isServerOwned = (field: Field): boolean => meaningOf(field).isServerOwned

/** Whether the field keeps the value that it was created with. */
export const isFixed = (field: Field): boolean => meaningOf(field).isFixed

/** Whether a reply shows the field. `isFirst` says that it is the reply to `create`. */
export function isShown(field: Field, isFirst: boolean): boolean {
  const { shownIn } = meaningOf(field)
  return shownIn === 'every reply' || (isFirst && shownIn === 'the first reply')
}

/** Whether replies leave the field out. A `shown once` field counts, although the reply to `create` has it. */
export const isHidden = (field: Field): boolean => !isShown(field, false)
