import { codeOf } from '../../base/failure.js'
import type { IndexLayout } from '../keys/index-layout.js'
import { SqlTransaction } from '../sql/access.js'
import { storedIndexLayout } from '../sql/arrange.js'
import { announce, type Operation, type Rows, type Session, type Sql, sessionOn, sql } from '../sql/statement.js'
import type { Transaction } from '../store.js'
import { type Connection, run } from './connection.js'
import { POSTGRES } from './dialect.js'
import { type Locks, STREAM, UNLOCK } from './locks.js'
import { REFUSED } from './migrations.js'

/** The error codes after which a write is retried: a refused lock, a deadlock, and no room for more locks. */
const CONFLICTS = new Set<string | undefined>([REFUSED, '40P01', '53200'])

const MOST_UNSENT = 200

/**
 * Whether a statement's result must be awaited before more is sent. A `ROLLBACK` must be: rolling back to a savepoint
 * revives a failed transaction, so no COMMIT may follow it before its answer is known.
 */
const needsAnswer = ({ text }: Sql): boolean => /^(SELECT|WITH|ROLLBACK)|RETURNING/.test(text)

/** One try at a write that runs apart, in a transaction of its own. */
export class Attempt {
  readonly session: Session
  readonly transaction: Transaction
  /** The operations so far. Each waits for the one before, even if the work does not. */
  #operations: Promise<unknown> = Promise.resolve()
  /** The buffered statements. Those that need no answer are sent with the next that does, which saves round trips. */
  readonly #unsent: Sql[] = []
  #failure: unknown
  #ended: { readonly reason: unknown } | undefined

  constructor(
    private readonly connection: Connection,
    private readonly locks: Locks,
    indexLayout: IndexLayout,
  ) {
    this.session = sessionOn(POSTGRES, indexLayout)
    this.transaction = new SqlTransaction(this.perform, this.perform, (event) => {
      this.#check()
      this.session.events.push(event)
      announce(this.session, 'events')
    })
  }

  /** Waits for the locks, and returns the store's generation. From then on, neither it nor the index layout changes. */
  async begin(): Promise<number> {
    const asking = sql`SELECT revision, generation FROM arrangement`
    const [revision, generation] = (await this.#exchange([sql`BEGIN`, ...this.locks.atStart(), asking]))[0] ?? []
    this.#check()
    if (revision !== this.session.indexLayout.revision) this.session.indexLayout = await this.perform(storedIndexLayout)
    return generation as number
  }

  readonly perform = <T>(operation: Operation<T>): Promise<T> => {
    const result = this.#operations.then(() => run(operation(this.session), this.#send))
    // Half an operation must not be kept, even if the work catches the error.
    this.#operations = result.catch((reason) => this.end(reason))
    return result
  }

  /**
   * Runs `work` and waits for its operations. A failed operation's error replaces whatever `work` returned or threw.
   */
  async carryOut<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work()
    } finally {
      await this.#operations
      this.#check()
    }
  }

  /** Whether `error` is the server's report of a conflict with another write, and not an error of the work's own. */
  isConflict(error: unknown): boolean {
    return error === this.#failure && CONFLICTS.has(codeOf(error))
  }

  async commit(): Promise<void> {
    this.end(new Error('The transaction has ended'))
    const allowances = this.session.cleared ? [sql`TRUNCATE allowances`] : []
    // If one of these fails, the COMMIT rolls back.
    await this.#exchange([...this.locks.atCommit(), ...allowances, ...this.#takeEvents(), sql`COMMIT`, UNLOCK])
  }

  /** Ends the attempt. From now on every call throws the first reason that was given. */
  end(reason: unknown): void {
    this.#ended ??= { reason }
  }

  readonly #send = async (statement: Sql): Promise<Rows> => {
    this.#check()
    const locking = this.locks.before(statement)
    // Only a write that runs alone reads events, and it must see its own.
    const statements = [...locking, ...(this.locks.alone ? this.#takeEvents() : []), statement]
    if (needsAnswer(statement) || this.#unsent.length >= MOST_UNSENT) return this.#exchange(statements)
    for (const each of statements) this.#unsent.push(each)
    return []
  }

  #exchange(statements: readonly Sql[]): Promise<Rows> {
    return this.connection.sendAll([...this.#unsent.splice(0), ...statements]).catch((error) => {
      this.#failure = error
      throw error
    })
  }

  /**
   * Takes the statements that insert the pending events. Events get their positions as late as possible, since readers
   * of the stream then wait for the commit.
   */
  #takeEvents(): Sql[] {
    if (this.session.events.length === 0) return []
    return [sql`SELECT pg_advisory_lock_shared(${STREAM})`, ...this.session.events.splice(0)]
  }

  #check(): void {
    if (this.#ended) throw this.#ended.reason
  }
}
