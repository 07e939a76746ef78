import type { Json } from '../../base/json.js'
import type { Random } from '../../base/random.js'

/** What is known of the place for which a scalar is made. */
export interface Setting {
  readonly random: Random
  readonly now: number
  /** The field's name in `snake_case`, or empty. */
  readonly name: string
  /** The name of the definition or field that holds it, likewise. */
  readonly owner: string
  /** Examples from its own schema and from those around it. They are not known to be valid. */
  readonly examples: readonly Json[]
  readonly varied?: boolean
  /** With `varied`, a number that the members of one object share, so that they can be about the same person. */
  readonly objectSeed?: number
}

export const snakeCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^\p{L}\d]+/gu, '_')
    .toLowerCase()

/** A test for a name whose last words are one of these. */
export const endingIn = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words.replaceAll(' ', '|')})$`)

/** A test for a name that has one of these words anywhere. */
export const having = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words.replaceAll(' ', '|')})(?:_|$)`)

export const ID = endingIn('ids? sids? uids? uuids? guids? identifier')
