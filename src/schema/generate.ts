import type { Json } from '../base/json.js'
import type { Random } from '../base/random.js'
import type { Schema } from '../model/schema.js'
import type { Direction } from './direction.js'
import { Maker } from './samples/maker.js'

export interface Making {
  readonly random: Random
  readonly now: number
  /** The field's name, which says what would be plausible. */
  readonly name?: string
  /** Leaves out the properties that do not travel that way. */
  readonly direction?: Direction
  /** Fills optional properties and lists too, near the top of the value. */
  readonly optional?: boolean
}

/**
 * A small value that is valid and looks real, and is the same for the same `random` and `now`. If no valid value can
 * be found, as for a schema that contradicts itself, it is the nearest that was.
 */
export const generate = (schema: Schema, making: Making): Json => new Maker(making).whole(schema)
