import type { Position } from '../base/position.js'
import { showDuration } from '../base/quantity.js'
import type { Assignment, Expression, Guard } from './expression.js'
import { ifStated, type OrOpen } from './open.js'

/** When a move happens by itself: after so many milliseconds in the state, or at the time that an expression gives. */
export type After = number | Expression

export const showAfter = (after: After): string => (typeof after === 'number' ? showDuration(after) : after.text)

/** One row of part 3. */
export interface Transition {
  /** Empty for `create`. */
  readonly from: OrOpen<readonly string[]>
  /** `create`, `update` or the contract's own word. */
  readonly move: string
  readonly to: OrOpen<string>
  readonly after?: OrOpen<After>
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

/** The row's `After`, if that is an expression. */
export function timeOf({ after }: Pick<Transition, 'after'>): Expression | undefined {
  const stated = ifStated(after)
  return typeof stated === 'object' ? stated : undefined
}

/** Whether a timer may make the move as soon as its state is entered. */
export const mayNotWait = (row: Transition): boolean => row.after === 0 || timeOf(row) !== undefined

/** Whether such moves can lead from the end of this row back to its start. */
export function mayRepeatAtOnce({ transitions }: StateMachine, row: Transition): boolean {
  const reached = new Set([ifStated(row.to)])
  for (const state of reached)
    for (const { from, to } of transitions.filter(mayNotWait))
      if (ifStated(from)?.some((start) => start === state)) reached.add(ifStated(to))
  return ifStated(row.from)?.some((state) => reached.has(state)) ?? false
}
