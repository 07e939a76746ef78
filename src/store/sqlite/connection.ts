import type { StatementSyncInstance as Statement } from '@photostructure/sqlite'
import type { Rows, Sql, Steps, Value } from '../sql/statement.js'
import { Backlog } from './backlog.js'
import type { Database } from './driver.js'

const MOST_PREPARED = 500

/** Runs statements, and keeps them prepared. */
export class Connection {
  readonly #prepared = new Map<string, Statement>()
  #backlog = new Backlog()

  constructor(
    private readonly database: Database,
    private readonly lock?: Database,
  ) {}

  get inTransaction(): boolean {
    return this.database.isTransaction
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

  /** Discards the deferred inserts, as before a rollback, which would undo them anyway. */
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

  /**
   * Runs the deferred inserts. They may belong to any write in the transaction, so if one fails, all is rolled back.
   */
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
    return (this.#prepared.get(text) ?? this.#prepare(text)).all(...(values as Exclude<Value, readonly unknown[]>[]))
  }

  #prepare(text: string): Statement {
    const statement = this.database.prepare(text, { returnArrays: true })
    if (this.#prepared.size === MOST_PREPARED) this.#prepared.delete(this.#prepared.keys().next().value as string)
    this.#prepared.set(text, statement)
    return statement
  }
}
