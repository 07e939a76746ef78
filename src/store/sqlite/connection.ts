import type { Database, Statement } from 'better-sqlite3'
import { type Dialect, NOTHING, type Rows, type Sql, type Steps, sql } from '../sql/statement.js'

export const SQLITE: Dialect = {
  items: (list) => sql`json_each(${list})`,
  byCodePoint: (text) => text,
  contains: (text, part) => sql`instr(${text}, ${part}) > 0`,
  lookUp: (table, alias, test) => sql`CROSS JOIN ${table} AS ${alias} ON ${test}`,
  isOfResource: (name) => sql`r.resource = ${name}`,
  // RETURNING costs as much again as the insert, so `Connection` gives the new row's number instead.
  returningSeq: NOTHING,
  realTime: sql`unixepoch('subsec') * 1000`,
  lastPosition: sql`SELECT seq FROM sqlite_sequence WHERE name = 'events'`,
  // Only one process has the file.
  arrangedAs: (_revision, query) => query,
}

const MOST_PREPARED = 500

/** Runs statements, and keeps them prepared. */
export class Connection {
  readonly #prepared = new Map<string, Statement>()

  constructor(
    private readonly database: Database,
    private readonly lock?: Database,
  ) {}

  get inTransaction(): boolean {
    return this.database.inTransaction
  }

  query({ text, values }: Sql): Rows {
    const statement = this.#prepared.get(text) ?? this.#prepare(text)
    if (statement.reader) return statement.all(...values) as Rows
    const { changes, lastInsertRowid } = statement.run(...values)
    return changes > 0 ? [[lastInsertRowid]] : []
  }

  run<T>(steps: Steps<T>): T {
    let step = steps.next()
    while (!step.done) step = steps.next(this.query(step.value))
    return step.value
  }

  close(): void {
    this.database.close()
    this.lock?.close()
  }

  #prepare(text: string): Statement {
    const statement = this.database.prepare(text)
    if (statement.reader) statement.raw()
    if (this.#prepared.size === MOST_PREPARED) this.#prepared.delete(this.#prepared.keys().next().value as string)
    this.#prepared.set(text, statement)
    return statement
  }
}
