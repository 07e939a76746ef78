import type { Position } from '../base/position.js'
import { type Does, type Endpoint, nameOf } from './endpoints.js'
import type { Assignment, Expression } from './expression.js'
import { ifStated, isOpen, type Open, type OrOpen } from './open.js'

/** One item of an effect's `When`. With neither an action nor an endpoint, it is every write of the resource. */
export interface Cause {
  readonly resource: string
  /** An action or a move. */
  readonly action?: string
  /** An endpoint's name, such as `POST /orders`. */
  readonly endpoint?: string
}

/** An effect's `Does`. Here `put` creates a record unless `Selects` finds one, which it leaves as it is. */
export type EffectAction =
  { readonly kind: 'create' | 'put' | 'update' | 'delete'; readonly resource: string } | Extract<Does, { kind: 'move' }>

/** One row of the table of effects in part 4. With `When` open, it never happens. */
export interface Effect {
  readonly when: OrOpen<readonly Cause[]>
  readonly onlyIf?: OrOpen<Expression>
  readonly forEach?: OrOpen<Expression>
  readonly does: OrOpen<EffectAction>
  readonly selects?: OrOpen<Expression>
  readonly sets: OrOpen<readonly Assignment[]>
  readonly description?: string
  readonly at: Position
}

export type StatedEffect = { readonly [Key in keyof Effect]: Exclude<Effect[Key], Open> }

export const isStatedEffect = (effect: Effect): effect is StatedEffect => !Object.values(effect).some(isOpen)

/** Something done to a record, which may set effects off. */
export interface Occasion {
  readonly resource: string
  /** The actions that it counts as, as for events, the narrowest first. A `read` has none. */
  readonly actions: readonly string[]
  /** The endpoint whose own action it is. */
  readonly endpoint?: Endpoint
}

export function isCause({ resource, action, endpoint }: Cause, occasion: Occasion): boolean {
  if (resource !== occasion.resource) return false
  if (endpoint !== undefined) return occasion.endpoint !== undefined && endpoint === nameOf(occasion.endpoint)
  return action === undefined ? occasion.actions.length > 0 : occasion.actions.includes(action)
}

/** Those of `effects` that the occasion sets off, in the order written. */
export const effectsOf = (effects: readonly Effect[], occasion: Occasion): readonly Effect[] =>
  effects.length === 0 ? effects : effects.filter(({ when }) => ifStated(when)?.some((one) => isCause(one, occasion)))

/** The action by which events and further effects know the write that an effect makes. */
export const actionOfEffect = (does: EffectAction): string =>
  does.kind === 'move' ? does.move : does.kind === 'put' ? 'create' : does.kind

/** Formats a cause as `When` writes it. */
export const showCause = ({ resource, action, endpoint }: Cause): string =>
  endpoint ?? (action === undefined ? resource : `${action} ${resource}`)
