import type { Json } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'

/** One place in a request that takes a value: a parameter, or a member of the body at any depth. */
export interface Slot {
  /** Such as `/body/lines/0/sku` or `/query/limit`. */
  readonly pointer: string
  readonly name: string
  readonly schema: Schema
  readonly description: string
  readonly isRequired: boolean
  /** Set on the one text of a new record that gets a mark first, where it has no name or free text. */
  readonly carriesMark?: boolean
  /** What the contract's examples have here. */
  readonly examples: readonly Json[]
}

/** A slot as one request filled it. */
export interface Filled extends Slot {
  /** Undefined if the request leaves it out. */
  readonly value: Json | undefined
  /** Which of its values was taken, and how many there were. */
  readonly choice: number
  readonly choices: number
}

/**
 * How to build a request. It holds choices and no values, so the same recipe gives a new name each time, and refers to
 * the records that there are by then.
 */
export interface Recipe {
  /**
   * Which optional slots are filled. `bare`: none. `named`: one that can carry a mark. `rich`: also the flags, choices
   * and references, and those with an example. `full`: all.
   */
  readonly extent: 'bare' | 'named' | 'rich' | 'full'
  /** Which of the contract's examples to follow, if any. */
  readonly example?: number
  /** For a slot, which of its values to take, or that it is left out. */
  readonly choices: ReadonlyMap<string, number | 'none'>
  /** For a slot, the values that refusals have suggested. They come before its others. */
  readonly taught: ReadonlyMap<string, readonly Json[]>
}

export const recipeFor = (extent: Recipe['extent'], example?: number): Recipe => ({
  extent,
  example,
  choices: new Map(),
  taught: new Map(),
})

export const withChoice = (recipe: Recipe, pointer: string, choice: number | 'none'): Recipe => ({
  ...recipe,
  choices: new Map(recipe.choices).set(pointer, choice),
})
