import { storedArrangement } from '../sql/arrange.js'
import { type Operation, type Session, sessionOn, sql } from '../sql/statement.js'
import { type Connection, SQLITE } from './connection.js'

/** What a write's work is given. */
export interface Turn {
  read<T>(operation: Operation<T>): T
  write<T>(operation: Operation<T>): T
}

interface Write {
  readonly work: (turn: Turn) => Promise<unknown>
  readonly signal: AbortSignal | undefined
  readonly resolve: (value: unknown) => void
  readonly reject: (reason: unknown) => void
  /** Set once it has failed: later calls throw the reason, and nothing of it is kept. */
  failure?: { readonly reason: unknown }
}

interface Running {
  readonly write: Write
  session: Session
  /** What it has written so far, which can be undone and done again. */
  readonly operations: Operation<unknown>[]
  /** Whether those are in the open transaction at present, under a savepoint. */
  applied: boolean
}

interface Finished {
  readonly write: Write
  /** Settles its promise, with a result or a refusal that may rest on the uncommitted writes before it. */
  readonly answer: () => void
}

/** Bounds how long the first write of a group waits for the last. */
const LARGEST_GROUP = 1000

/**
 * Runs writes one at a time, and commits all those of one turn of the event loop together.
 *
 * There is one connection, so a work that waits for I/O would keep readers and finished writes waiting too. Instead it
 * is set aside: its operations are undone, and done again when it goes on. No other write runs in between, so they
 * come out the same.
 */
export class Writer {
  readonly #queue: Write[] = []
  #running: Running | undefined
  #finished: Finished[] = []
  #scheduled = false
  #begun = false
  #committed: Session
  /** With the finished writes. */
  #pending: Session

  constructor(
    private readonly connection: Connection,
    private readonly onCommit: (session: Session) => void,
  ) {
    this.#committed = sessionOn(SQLITE, connection.run(storedArrangement()))
    this.#pending = sessionOn(SQLITE, this.#committed.arrangement)
  }

  /** Sees only what is committed. */
  read<T>(operation: Operation<T>): T {
    if (this.#begun) this.#commit()
    return this.connection.run(operation(this.#committed))
  }

  write<T>(work: (turn: Turn) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (signal?.aborted) return Promise.reject(signal.reason)
    let abort: () => void
    const outcome = new Promise<T>((resolve, reject) => {
      const write: Write = { work, signal, resolve: resolve as Write['resolve'], reject }
      abort = () => this.#abort(write)
      signal?.addEventListener('abort', abort)
      this.#queue.push(write)
      this.#schedule()
    })
    return signal ? outcome.finally(() => signal.removeEventListener('abort', abort)) : outcome
  }

  #schedule(): void {
    if (this.#scheduled) return
    this.#scheduled = true
    setImmediate(() => {
      this.#scheduled = false
      if (this.#running === undefined) this.#startNext()
    })
    // Promises settle between these two, so a work that is still running by now is waiting for I/O.
    setImmediate(() => {
      if (this.#finished.length > 0) this.#commit()
    })
  }

  #startNext(): void {
    const write = this.#finished.length < LARGEST_GROUP ? this.#queue.shift() : undefined
    if (write === undefined) {
      this.#commit()
      if (this.#queue.length > 0) this.#schedule()
      return
    }
    const running: Running = {
      write,
      session: sessionOn(SQLITE, this.#pending.arrangement),
      operations: [],
      applied: false,
    }
    this.#running = running
    const turn: Turn = {
      read: (operation) => this.#perform(running, operation, false),
      write: (operation) => this.#perform(running, operation, true),
    }
    new Promise((resolve) => resolve(write.work(turn))).then(
      (value) => this.#end(running, true, () => write.resolve(value)),
      (error) => this.#end(running, false, () => write.reject(error)),
    )
  }

  #perform<T>(running: Running, operation: Operation<T>, writes: boolean): T {
    if (running !== this.#running) throw running.write.failure?.reason ?? new Error('The transaction has ended')
    try {
      if (writes || running.operations.length > 0) this.#apply(running)
      const result = this.connection.run(operation(running.session))
      if (writes) running.operations.push(operation)
      return result
    } catch (error) {
      // Half an operation must not be kept, even if the work catches this.
      this.#fail(running.write, error)
      throw error
    }
  }

  #apply(running: Running): void {
    if (running.applied) return
    if (!this.#begun) this.connection.query(sql`BEGIN IMMEDIATE`)
    this.#begun = true
    this.connection.query(sql`SAVEPOINT work`)
    running.applied = true
    running.session = sessionOn(SQLITE, this.#pending.arrangement)
    for (const operation of running.operations) this.connection.run(operation(running.session))
  }

  /** Undoes what the running work has written. */
  #setAside(): void {
    if (!this.#running?.applied) return
    this.#running.applied = false
    this.connection.query(sql`ROLLBACK TO work`)
    this.connection.query(sql`RELEASE work`)
  }

  #end(running: Running, keep: boolean, answer: () => void): void {
    if (running !== this.#running) return
    try {
      if (!keep) this.#setAside()
      else if (running.operations.length > 0) {
        this.#apply(running)
        this.connection.query(sql`RELEASE work`)
        this.#pending.arrangement = running.session.arrangement
        this.#pending.cleared ||= running.session.cleared
        for (const news of running.session.news) this.#pending.news.add(news)
      }
    } catch (error) {
      this.#failGroup(error)
      return
    }
    this.#running = undefined
    this.#finished.push({ write: running.write, answer })
    this.#schedule()
    this.#startNext()
  }

  #commit(): void {
    try {
      this.#setAside()
      if (this.#begun) this.connection.query(sql`COMMIT`)
      this.#begun = false
    } catch (error) {
      this.#failGroup(error)
      return
    }
    const finished = this.#finished
    this.#finished = []
    this.#committed = this.#pending
    this.#pending = sessionOn(SQLITE, this.#committed.arrangement)
    for (const { answer } of finished) answer()
    this.onCommit(this.#committed)
  }

  /** A finished write is past recall, since those after it may have read what it wrote. */
  #abort(write: Write): void {
    const place = this.#queue.indexOf(write)
    if (place !== -1) this.#queue.splice(place, 1)
    if (place !== -1 || write === this.#running?.write) this.#fail(write, write.signal?.reason)
  }

  #fail(write: Write, reason: unknown): void {
    write.failure = { reason }
    write.reject(reason)
    if (write !== this.#running?.write) return
    try {
      // After some errors, a full disk among them, SQLite has rolled back the whole transaction.
      if (this.#begun && !this.connection.inTransaction) throw reason
      this.#setAside()
    } catch {
      this.#failGroup(reason)
    }
    this.#running = undefined
    this.#schedule()
  }

  /** The running work goes with the finished ones, since it may have read what they wrote. */
  #failGroup(reason: unknown): void {
    const lost = [...this.#finished, ...(this.#running ? [this.#running] : [])]
    this.#finished = []
    this.#running = undefined
    this.#begun = false
    this.#pending = sessionOn(SQLITE, this.#committed.arrangement)
    for (const { write } of lost) this.#fail(write, reason)
    this.#schedule()
    if (this.connection.inTransaction) this.connection.query(sql`ROLLBACK`)
  }
}
