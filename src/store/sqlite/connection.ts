import type { Database, Statement } from 'better-sqlite3'
import { type Dialect, NOTHING, type Rows, type Sql, type Steps, sql, type Value } from '../sql/statement.js'

export const SQLITE: Dialect = {
  items: (list) => sql`json_each(${list})`,
  byCodePoint: (text) => text,
  contains: (text, part) => sql`instr(${text}, ${part}) > 0`,
  lookUp: (table, alias, test) => sql`CROSS JOIN ${table} AS ${alias} ON ${test}`,
  isOfResource: (name) => sql`r.resource = ${name}`,
  holdsCounter: true,
  // A statement that inserts several rows first copies every page that it changes.
  post: (seq, postings) => postings.map((key) => sql`INSERT INTO postings (key, seq) VALUES (${key}, ${seq})`),
  // RETURNING costs as much again as the insert, so `Connection` gives the new row's number instead.
  returningSeq: NOTHING,
  realTime: sql`unixepoch('subsec') * 1000`,
  lastPosition: sql`SELECT seq FROM sqlite_sequence WHERE name = 'events'`,
  // Only one process has the file.
  arrangedAs: (_revision, query) => query,
}

type Prepared = (values: readonly Value[]) => Rows

function quickest(statement: Statement): Prepared {
  if (!statement.reader) {
    return (values) => {
      const { changes, lastInsertRowid } = statement.run(...values)
      return changes > 0 ? [[lastInsertRowid]] : []
    }
  }
  const single = statement.columns().length === 1
  // The driver takes several times as long to make a list as JavaScript does.
  if (single) statement.pluck()
  else statement.raw()
  return (values) => (single ? statement.all(...values).map((value) => [value]) : (statement.all(...values) as Rows))
}

const MOST_PREPARED = 500

/** Runs statements, and keeps them prepared. */
export class Connection {
  readonly #prepared = new Map<string, Prepared>()

  constructor(
    private readonly database: Database,
    private readonly lock?: Database,
  ) {}

  get inTransaction(): boolean {
    return this.database.inTransaction
  }

  query({ text, values }: Sql): Rows {
    return (this.#prepared.get(text) ?? this.#prepare(text))(values)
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

  #prepare(text: string): Prepared {
    const statement = quickest(this.database.prepare(text))
    if (this.#prepared.size === MOST_PREPARED) this.#prepared.delete(this.#prepared.keys().next().value as string)
    this.#prepared.set(text, statement)
    return statement
  }
}
