import type { Awaitable } from '../../base/awaitable.js'
import { codeOf } from '../../base/failure.js'
import type { IndexLayout } from '../keys/index-layout.js'
import { SqlReader } from '../sql/access.js'
import { storedIndexLayout } from '../sql/arrange.js'
import { claim } from '../sql/claims.js'
import { settle } from '../sql/deliveries.js'
import { type Operation, type Rows, type Sql, sessionOn, sql } from '../sql/statement.js'
import { sweepSome } from '../sql/tidy.js'
import type {
  Allowance,
  Claim,
  CommitTopic,
  Delivery,
  DeliveryProgress,
  Peers,
  Reader,
  Signal,
  Store,
  Transaction,
} from '../store.js'
import { Superseded } from '../superseded.js'
import { Watchers } from '../watchers.js'
import type { Address } from './address.js'
import { admission } from './allowances.js'
import { Attempt } from './attempt.js'
import { run } from './connection.js'
import { openDatabase } from './database.js'
import { POSTGRES } from './dialect.js'
import { explain } from './errors.js'
import { ANY_GENERATION, ifCurrent, isAttended, nextGeneration, storedGeneration } from './generation.js'
import { Queues } from './group/queues.js'
import { Write } from './group/write.js'
import { Locks, refusedTopics, type Topic, UNLOCK } from './locks.js'
import { lookupBy, rowsByHandle } from './lookups.js'
import { REFUSED } from './migrations.js'
import { abortable, NamedQueues, shared } from './named-queues.js'
import { Server } from './server.js'

export async function openPostgres(url: string): Promise<Store> {
  const { address, connection } = await openDatabase(url)
  try {
    return new PostgresStore(address, await run(storedIndexLayout(), connection.send))
  } catch (error) {
    throw explain(error, url)
  } finally {
    await connection.end()
  }
}

/** After this many conflicts a write runs alone, and so cannot have another. */
const MOST_CONFLICTS = 8

/** A transaction's work. It is given the store's generation. */
type Work<T> = (attempt: Attempt, generation: number) => Promise<T>

class PostgresStore implements Store {
  readonly reader: Reader = new SqlReader((operation) => this.#read(operation))
  readonly #watchers = new Watchers()
  readonly #turns = new NamedQueues<number>()
  readonly #writes = new Set<Promise<unknown>>()
  readonly #server: Server
  readonly #queues: Queues
  /** The index layout as last seen. Every use checks that it is still current. */
  #indexLayout: IndexLayout
  #generation = ANY_GENERATION
  #onSuperseded: (() => void) | undefined
  #closed: Promise<void> | undefined

  constructor(address: Address, indexLayout: IndexLayout) {
    this.#server = new Server(address, (news) => this.#watchers.tell(news))
    this.#indexLayout = indexLayout
    this.#queues = new Queues(this.#server, () => ({ indexLayout: this.#indexLayout, generation: this.#generation }))
  }

  write<T>(work: (transaction: Transaction) => Awaitable<T>, signal?: Signal): Promise<T> {
    return this.#track(this.#write(work, signal))
  }

  async join<T>(work: (transaction: Transaction, peers: Peers) => Promise<T>, onSuperseded: () => void): Promise<T> {
    const before = this.#generation
    try {
      const result = await this.#transact(new Locks(false), async ({ transaction, perform }) => {
        const result = await work(transaction, {
          areRunning: () => perform(isAttended),
          dismiss: () => perform(nextGeneration),
        })
        // Before the commit, so that no node finds the new generation with nobody in it.
        this.#generation = await perform(storedGeneration)
        await this.#server.attend(this.#generation)
        return result
      })
      this.#onSuperseded = onSuperseded
      return result
    } catch (error) {
      this.#generation = before
      throw error
    }
  }

  admit(allowances: readonly Allowance[], now: number): Awaitable<number> {
    return allowances.length === 0 ? 0 : this.#admit({ allowances, now })
  }

  claim(wanted: Claim): Promise<readonly Delivery[]> {
    return this.#keepUp((session) => claim(session, wanted))
  }

  settle(id: number, progress: DeliveryProgress): Promise<void> {
    // What a superseded node has delivered still counts.
    return this.#transact(new Locks(true), (attempt) => attempt.perform((session) => settle(session, id, progress)))
  }

  async sweep(now: number, before: number): Promise<void> {
    await this.#send(sql`DELETE FROM allowances WHERE handle IN
      (SELECT handle FROM allowances WHERE ends <= ${now} FOR UPDATE SKIP LOCKED)`)
    for (let more = true; more && !this.#closed; ) more = await this.#keepUp(() => sweepSome(now, before))
  }

  watch(listener: (news: CommitTopic) => void): () => void {
    return this.#watchers.add(listener)
  }

  async ping(): Promise<void> {
    this.#check(await run(storedGeneration(), this.#send))
  }

  /** Closes the store, once the writes that are under way have ended. */
  close(): Promise<void> {
    this.#closed ??= Promise.allSettled(this.#writes).then(() => this.#server.close())
    return this.#closed
  }

  /** Reads the last event position. That holds up commits for a moment, so all streams share one query. */
  readonly #lastPosition = shared(() => this.#send(POSTGRES.lastPosition))

  readonly #send = async (statement: Sql): Promise<Rows> => {
    const connection = await this.#server.borrow('read')
    try {
      return await connection.send(statement)
    } finally {
      connection.release()
    }
  }

  readonly #admit = admission(this.#send)

  /** Finds a row by its handle, which no layout changes. The reads of one turn of the event loop share a statement. */
  readonly #byHandle = lookupBy(
    rowsByHandle,
    (query) => this.#send(ifCurrent(query, this.#indexLayout.revision, this.#generation)),
    { cache: false, batchScheduleFn: setImmediate },
  )

  async #read<T>(operation: Operation<T>): Promise<T> {
    for (;;) {
      const indexLayout = this.#indexLayout
      try {
        return await run(operation(sessionOn(POSTGRES, indexLayout)), (query) => {
          if (query === POSTGRES.lastPosition) return this.#lastPosition()
          if (query.isExact) return this.#byHandle.load(query.reads as string)
          return this.#send(ifCurrent(query, indexLayout.revision, this.#generation))
        })
      } catch (error) {
        if (codeOf(error) !== REFUSED) throw error
        await this.ping()
        this.#indexLayout = await run(storedIndexLayout(), this.#send)
      }
    }
  }

  /** Tries a write in groups, and apart if it cannot stay in one. */
  async #write<T>(work: (transaction: Transaction) => Awaitable<T>, signal?: Signal): Promise<T> {
    let topic: Topic | undefined
    for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
      const outcome = await this.#queues.add(new Write(work, signal), topic)
      if (outcome.kind === 'returned') return outcome.result as T
      if (outcome.kind === 'threw') throw outcome.error
      if (outcome.kind === 'apart') break
      topic = outcome.topic
    }
    const apart: Work<T> = async (attempt, generation) => {
      this.#check(generation)
      return work(attempt.transaction)
    }
    return this.#untilNoConflict(apart, new Locks(false), signal)
  }

  #keepUp<T>(operation: Operation<T>): Promise<T> {
    return this.#transact(new Locks(true), async (attempt, generation) => {
      this.#check(generation)
      return attempt.perform(operation)
    })
  }

  /** Throws if the store's generation is later than this node's. */
  #check(generation: number): void {
    if (generation <= this.#generation) return
    this.#onSuperseded?.()
    this.#onSuperseded = undefined
    throw new Superseded()
  }

  #transact<T>(locks: Locks, work: Work<T>): Promise<T> {
    return this.#track(this.#untilNoConflict(work, locks))
  }

  /** Notes a write as under way, so that closing waits for it. */
  #track<T>(outcome: Promise<T>): Promise<T> {
    const write = outcome.finally(() => this.#writes.delete(write))
    this.#writes.add(write)
    return write
  }

  async #untilNoConflict<T>(work: Work<T>, locks: Locks, signal?: Signal): Promise<T> {
    let outcome = await this.#attempt(work, locks, signal)
    for (let conflicts = 1; 'conflict' in outcome; conflicts++) {
      const [topic] = refusedTopics(outcome.conflict)
      locks.refused(conflicts < MOST_CONFLICTS ? topic : undefined)
      // Waiting here, and not at the server, leaves the connections to writes on other topics.
      const leave = await abortable(this.#turns.wait(topic ?? 0), signal, (leave) => leave())
      outcome = await this.#attempt(work, locks, signal).finally(leave)
    }
    return outcome.result
  }

  /**
   * Runs `work` once, and returns its result or a conflict. A conflict is the server's answer that nothing was
   * committed. After any other error nothing is run again.
   */
  async #attempt<T>(
    work: Work<T>,
    locks: Locks,
    signal?: Signal,
  ): Promise<{ readonly result: T } | { readonly conflict: unknown }> {
    const connection = await abortable(this.#server.borrow('write'), signal, (late) => late.release())
    const attempt = new Attempt(connection, locks, this.#indexLayout)
    const wasAlone = locks.alone
    try {
      const generation = await abortable(attempt.begin(), signal)
      this.#indexLayout = attempt.session.indexLayout
      const result = await abortable(
        attempt.carryOut(() => work(attempt, generation)),
        signal,
      )
      await attempt.commit()
      connection.release()
      this.#indexLayout = attempt.session.indexLayout
      this.#server.tell(attempt.session.news)
      return { result }
    } catch (error) {
      attempt.end(error)
      connection.sendAll([sql`ROLLBACK`, UNLOCK]).then(() => connection.release(), connection.release)
      if (!wasAlone && attempt.isConflict(error)) return { conflict: error }
      throw error
    }
  }
}
