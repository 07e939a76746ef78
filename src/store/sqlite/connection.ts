import type { Database, Statement } from 'better-sqlite3'
import type { Rows, Sql, Steps, Value } from '../sql/statement.js'
import { Backlog } from './backlog.js'

type Prepared = (values: readonly Value[]) => Rows

const asRow = (value: unknown): Rows[number] => [value]

function quickest(statement: Statement): Prepared {
  if (!statement.reader) {
    return (values) => {
      statement.run(...values)
      return []
    }
  }
  const single = statement.columns().length === 1
  // The driver takes several times as long to make a list as JavaScript does.
  if (single) statement.pluck()
  else statement.raw()
  return (values) => (single ? statement.all(...values).map(asRow) : (statement.all(...values) as Rows))
}

const MOST_PREPARED = 500

/** Runs statements, and keeps them prepared. */
export class Connection {
  readonly #prepared = new Map<string, Prepared>()
  #backlog = new Backlog()

  constructor(
    private readonly database: Database,
    private readonly lock?: Database,
  ) {}

  get inTransaction(): boolean {
    return this.database.inTransaction
  }

  query(statement: Sql): Rows {
    if (statement.mayWait) {
      this.#backlog.add(statement)
      if (this.#backlog.isFull) this.#catchUp()
      return []
    }
    if (this.#backlog.bearsOn(statement)) this.#catchUp()
    return this.#send(statement)
  }

  /** Before a rollback, which would undo them anyway. */
  dropBacklog(): void {
    if (!this.#backlog.isEmpty) this.#backlog = new Backlog()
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

  /** The rows may be those of any write in the transaction, so if one fails, nothing of it may be committed. */
  #catchUp(): void {
    const statements = this.#backlog.statements()
    this.dropBacklog()
    try {
      for (const statement of statements) this.#send(statement)
    } catch (error) {
      if (this.inTransaction) this.database.exec('ROLLBACK')
      throw error
    }
  }

  #send({ text, values }: Sql): Rows {
    return (this.#prepared.get(text) ?? this.#prepare(text))(values)
  }

  #prepare(text: string): Prepared {
    const statement = quickest(this.database.prepare(text))
    if (this.#prepared.size === MOST_PREPARED) this.#prepared.delete(this.#prepared.keys().next().value as string)
    this.#prepared.set(text, statement)
    return statement
  }
}
