import type { Schema } from '../model/schema.js'
import { type Direction, namesStayingBehind } from './direction.js'

/** What the schemas that enclose one, and apply to the same value, need of it. */
export interface Enclosure {
  readonly schemas: readonly Schema[]
  /** Properties that do not travel in this direction. */
  readonly excused: readonly string[]
}

export const NO_ENCLOSURE: Enclosure = { schemas: [], excused: [] }

/** The enclosure of the parts of `schema`, which itself stands in `outer`. */
export const enclosedBy = (schema: Schema, outer: Enclosure, direction: Direction | undefined): Enclosure => ({
  schemas: [...outer.schemas, schema],
  excused: [...outer.excused, ...namesStayingBehind(schema, direction)],
})

/** The enclosure of an `if` or a `not`. Those ask what a value has, so no property is excused. */
export const forCondition = (enclosure: Enclosure): Enclosure => ({ ...enclosure, excused: [] })
