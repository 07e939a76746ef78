import type { Awaitable } from '../../base/awaitable.js'
import type { Dialect, Sql, Steps } from '../sql/statement.js'

/** The columns whose numbers are never used twice. */
export const NUMBERED = { records: 'seq', events: 'position', deliveries: 'id' } as const
export type Numbered = keyof typeof NUMBERED

/** One transaction on a whole store: a snapshot for a dump, or exclusive access for a load. */
export interface WholeStore {
  readonly dialect: Dialect
  run<T>(steps: Steps<T>): Awaitable<T>
  sendAll(statements: readonly Sql[]): Awaitable<unknown>
  /** The words that an insert of many rows starts with. */
  readonly insertMany: string
  /** Asks for the store's format. A dump reads a store of an earlier one as it is. */
  readonly format: Sql
  /** Asks for the highest number that a table has ever given. */
  lastNumber(table: Numbered): Sql
  /** Makes a table give only numbers above `last`. */
  skipTo(table: Numbered, last: number): readonly Sql[]
  /** Whether an error is the database's refusal of a row whose key it has already. */
  isDuplicate(error: unknown): boolean
  /** Words one of the database's errors for the user. */
  explain(error: unknown): unknown
  /** Drops what was not committed. */
  close(): Awaitable<void>
}

export type Purpose = 'dump' | 'load'
