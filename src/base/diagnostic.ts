import type { Position } from './position.js'

/** Something wrong or doubtful in a contract. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning'
  readonly code: string
  readonly message: string
  /** The next step. */
  readonly hint?: string
  readonly at: Position
}
