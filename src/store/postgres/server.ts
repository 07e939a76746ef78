import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { Semaphore } from 'async-mutex'
import pg from 'pg'
import { codeOf } from '../../base/failure.js'
import { sql } from '../sql/statement.js'
import { type CommitTopic, NEWS } from '../store.js'
import type { Address } from './address.js'
import { Connection, PATIENCE } from './connection.js'
import { attending } from './generation.js'

export type Borrowed = Connection & Pick<pg.PoolClient, 'release'>

const POOL_SIZES = { read: 4, write: 10 }
const HEARTBEAT = 2000
const RECONNECT = 200
const TOO_MANY_CONNECTIONS = '53300'

/**
 * One node's connections to the server: a pool for reads, a pool for writes, and a listener. The listener carries
 * notifications, shows that the node is running and notices when the server has gone.
 */
export class Server {
  readonly #pools: Readonly<Record<keyof typeof POOL_SIZES, pg.Pool>>
  readonly #slowWrites = new Semaphore(POOL_SIZES.write - 1)
  readonly #pooled = new Set<Connection>()
  readonly #node = randomUUID()
  readonly #untold = new Set<CommitTopic>()
  readonly #closing = new AbortController()
  readonly #listening: Promise<void>
  #listener: Connection | undefined
  #generation: number | undefined
  /** Resolves once the first try to listen has worked or failed. */
  readonly #tried: Promise<void>
  #onTried = (): void => {}
  #telling = false
  /** Set while the server is silent, so that calls need not each wait to find out. */
  #silence: Error | undefined

  constructor(
    private readonly address: Address,
    private readonly hear: (news: Iterable<CommitTopic>) => void,
  ) {
    this.#pools = { read: this.#pool(POOL_SIZES.read), write: this.#pool(POOL_SIZES.write) }
    this.#tried = new Promise((resolve) => {
      this.#onTried = resolve
    })
    this.#listening = this.#listen()
  }

  /**
   * Borrows a pooled connection. So that slow writes can keep neither reads nor groups waiting, reads have their own
   * pool, and writes leave one connection of theirs to the groups.
   */
  async borrow(use: 'read' | 'write' | 'group'): Promise<Borrowed> {
    if (use !== 'write') return this.#borrow(use === 'read' ? 'read' : 'write')
    const [, leave] = await this.#slowWrites.acquire()
    try {
      const connection = await this.#borrow('write')
      const { release } = connection
      connection.release = (error) => {
        leave()
        release(error)
      }
      return connection
    } catch (error) {
      leave()
      throw error
    }
  }

  async #borrow(use: keyof typeof POOL_SIZES): Promise<Borrowed> {
    for (const began = Date.now(); ; await sleep(RECONNECT * Math.random())) {
      if (this.#silence) throw this.#silence
      try {
        return (await this.#pools[use].connect()) as Borrowed
      } catch (error) {
        // With many nodes the server may have no connection to spare, but one of the pool's will soon be free.
        if (codeOf(error) !== TOO_MANY_CONNECTIONS || Date.now() - began > PATIENCE) throw error
      }
    }
  }

  /**
   * Tells this node's watchers and the other nodes of a commit. The notification is sent apart from the commit, because
   * PostgreSQL commits transactions that notify one at a time.
   */
  tell(news: Iterable<CommitTopic>): void {
    this.hear(news)
    for (const item of news) this.#untold.add(item)
    if (!this.#telling) void this.#tellOthers()
  }

  /** Takes the lock by which the other nodes can see that one of this generation is running. */
  async attend(generation: number): Promise<void> {
    this.#generation = generation
    await this.#tried
    await this.#listener?.send(attending(generation))
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.#pools).map((pool) => pool.end()))
    this.#closing.abort()
    await this.#listening
  }

  async #tellOthers(): Promise<void> {
    this.#telling = true
    while (this.#listener && this.#untold.size > 0) {
      const message = [this.#node, ...this.#untold].join(' ')
      this.#untold.clear()
      // What is lost here is made up for at the others' next heartbeat.
      await this.#listener.send(sql`SELECT pg_notify('ninefold', ${message})`).catch(() => {})
    }
    this.#telling = false
  }

  #pool(max: number): pg.Pool {
    const server = this
    class Pooled extends Connection {
      constructor() {
        super(server.address.target)
        server.#pooled.add(this)
        this.once('end', () => server.#pooled.delete(this))
        // Fails the calls that were waiting for the pool when the server fell silent.
        if (server.#silence) queueMicrotask(() => this.sever(server.#silence as Error))
      }
    }
    const pool = new pg.Pool({ Client: Pooled, max, onConnect: (client) => (client as Connection).setUp() })
    // The pool drops an idle connection that breaks, and makes another when one is needed.
    return pool.on('error', () => {})
  }

  async #listen(): Promise<void> {
    const { signal } = this.#closing
    while (!signal.aborted) {
      // Whatever went wrong, the remedy is to connect again.
      const connection = await this.address.connect((each) => this.#promptly(each, each.connect())).catch(() => {})
      if (connection) {
        await this.#listenOn(connection).catch(() => {})
        this.#listener = undefined
        await this.#promptly(connection, connection.end())
      }
      this.#onTried()
      await sleep(RECONNECT, undefined, { signal }).catch(() => {})
    }
  }

  async #listenOn(connection: Connection): Promise<void> {
    connection.on('notification', ({ payload = '' }) => {
      const [node, ...words] = payload.split(' ')
      if (node !== this.#node) this.hear(NEWS.filter((news) => words.includes(news)))
    })
    await this.#promptly(connection, connection.setUp())
    await this.#promptly(connection, connection.query('LISTEN ninefold'))
    this.#listener = connection
    this.#silence = undefined
    this.#onTried()
    if (this.#generation !== undefined) await this.#promptly(connection, connection.send(attending(this.#generation)))
    for (;;) {
      // A node may have died between a commit and telling of it, so watchers look again at every heartbeat.
      this.tell(new Set())
      this.hear(NEWS)
      await sleep(HEARTBEAT, undefined, { signal: this.#closing.signal })
      await this.#promptly(connection, connection.send(sql`SELECT 1`))
    }
  }

  /** Awaits `answer`. If it does not come in time, every call that is waiting for the server fails. */
  async #promptly(connection: Connection, answer: Promise<unknown>): Promise<void> {
    let answered = false
    const giveUp = (): void => {
      if (answered) return
      this.#silence = new Error(`The database has not answered for ${PATIENCE / 1000} seconds`)
      for (const each of [connection, ...this.#pooled]) each.sever(this.#silence)
    }
    // If it was this process that stood still, the answer is read between the timer and the immediate.
    const timer = setTimeout(() => setImmediate(giveUp), PATIENCE - RECONNECT)
    try {
      await answer
    } finally {
      answered = true
      clearTimeout(timer)
    }
  }
}
