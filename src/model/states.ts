import type { Position } from '../base/position.js'
import type { Assignment, Guard } from './expression.js'
import type { OrOpen } from './open.js'

/** One row of part 3. */
export interface Transition {
  /** Empty for `create`. */
  readonly from: OrOpen<readonly string[]>
  /** `create`, `update` or the contract's own word. */
  readonly move: string
  readonly to: OrOpen<string>
  readonly after?: OrOpen<number>
  readonly guard?: OrOpen<Guard>
  readonly sets: OrOpen<readonly Assignment[]>
  /** The function that runs once the move is made. */
  readonly handler?: OrOpen<string>
  readonly description?: string
  readonly at: Position
}

export interface StateMachine {
  readonly resource: string
  /** The field with the rule `state`. */
  readonly field: string
  readonly states: readonly string[]
  /** In the order written, which decides between rows that share a move. */
  readonly transitions: readonly Transition[]
  readonly at: Position
}
