import { codeOf, messageOf } from '../../base/failure.js'
import { cut } from '../keys/index-layout.js'
import { END } from '../keys/text.js'
import { EVERYTHING, NOTHING, Sql, sql } from '../sql/statement.js'
import { PATIENCE } from './connection.js'
import { REFUSED } from './migrations.js'

/*
 * Writes that run apart from any group (`group/group.ts`) are serialisable by two-phase locking on topics, with advisory locks. PostgreSQL's own SERIALIZABLE sees index
 * pages, not keys, so on shared tables it would take most unrelated writes for conflicts.
 *
 * A topic is a prefix of a compound key: "this resource", "…of this tenant", "…with this value". A query locks the
 * narrowest topic that holds all it could find, before it runs. A write locks every prefix of the keys that it
 * touched, just before its commit. Readers must exclude writers, but neither their own kind, so a topic has stripes: a
 * reader shares all of them, and a writer has any one to itself.
 *
 * A transaction never waits for a topic once it has begun its work, so there are no deadlocks. If it is refused one, it
 * starts again, and this time first waits for that topic.
 *
 * A group locks nothing that it reads, since no other write commits during its turn. At its commit it tries the topics
 * that it has written, but only if some write holds locks.
 */
const STRIPES = 16
/** Stripe 0 comes last, since owners and groups need that one. */
const EVERY_STRIPE = new Sql(`generate_series(${STRIPES - 1}, 0, -1) AS stripe`)

const lockNumbered = (number: number): Sql => new Sql(String(0x39666c64 * 16 + number))
/** The lock that every write shares. A write that holds it exclusively runs alone, and needs no other lock. */
export const GATE = lockNumbered(0)
export const STREAM = lockNumbered(1)
export const SETUP = lockNumbered(2)
/** A group has this lock to itself, and other writes share it for their commit. */
const TURN = lockNumbered(3)
/** The writes that lock topics share this lock, so that a group can tell whether there are any. */
const LOCKING = lockNumbered(4)
/** The second key of the locks on generations. It is no stripe, so they are no topic's. */
export const PRESENCE = new Sql(String(STRIPES))

/** Releases all locks. They are session locks, since rolling back to a savepoint would lose those of a transaction. */
export const UNLOCK = sql`SELECT pg_advisory_unlock_all()`

// Limits on a transaction's locks, past which it takes wider ones. The server has room for only some thousands in all.
const MOST_NARROW_READS = 24
const MOST_READS = 64
const MOST_WRITES = 400
/** The limit for a group. It is higher, since only one group has the turn. */
export const MOST_OF_A_GROUP = 2000

/** A topic's hash. Two that collide only make for a needless conflict. */
export type Topic = number
const ALL: Topic = 0

/** The topics of a key's prefixes, widest first, by FNV-1a. */
function topicsOf(key: string): Topic[] {
  const stored = cut(key)
  const topics: Topic[] = []
  for (let index = 0, hash = 0x811c9dc5; index < stored.length; index++) {
    hash = Math.imul(hash ^ stored.charCodeAt(index), 0x01000193)
    if (index > 0 && stored[index] === END) topics.push(hash || 1)
  }
  return topics
}

const REFUSAL = 'Another write has topic '

/** The topics that an error says were locked, if it is such a refusal. */
export function refusedTopics(error: unknown): Topic[] {
  const message = messageOf(error)
  return codeOf(error) === REFUSED && message.startsWith(REFUSAL)
    ? message.slice(REFUSAL.length).split(' ').map(Number)
    : []
}

export const topicsOfAll = (keys: readonly string[]): ReadonlySet<Topic> => new Set(keys.flatMap(topicsOf))

/**
 * Statements that begin a group. They wait for a topic, and then for the turn. It is only one topic, since a group that
 * held one while it waited for another would pass a slow write's delay on to unrelated records.
 */
export const takeTurn = (topic: Topic | undefined): Sql[] => [
  ...(topic === undefined
    ? []
    : [sql`SELECT pg_advisory_xact_lock_shared(${GATE}), pg_advisory_xact_lock(${topic}, 0)`]),
  // Neither a node that freezes in its turn nor a statement that is stuck may hold up the others for long.
  sql`SELECT pg_advisory_xact_lock_shared(${GATE}), pg_advisory_xact_lock(${TURN}),
    set_config('idle_in_transaction_session_timeout', ${String(PATIENCE)}, true),
    set_config('statement_timeout', ${String(PATIENCE)}, true)`,
]

/** Whether no write holds locks on topics. If so, none can begin before the group has ended. */
export const IS_UNRIVALLED = sql`(SELECT pg_try_advisory_xact_lock(${LOCKING}))`

/** A statement that must succeed before a group's commit. Stripe 0 is the one that readers and owners both hold. */
export const unlessLocked = (topics: ReadonlySet<Topic>): Sql =>
  sql`SELECT demand(count(*) = 0, ${REFUSAL} || string_agg(CAST(topic AS text), ' '))
    FROM unnest(CAST(${`{${[...topics]}}`} AS integer[])) AS topic WHERE NOT pg_try_advisory_xact_lock(topic, 0)`

/** Comes before events take their positions: see `lastPosition` in `dialect.ts`. */
export const SHARE_STREAM = sql`SELECT pg_advisory_xact_lock_shared(${STREAM})`

/** What one write has locked in its present attempt, and has learnt from those before. */
export class Locks {
  #alone = false
  /** The topics to wait for before the work begins. */
  readonly #contended = new Set<Topic>()
  readonly #known = { read: new Set<Topic>(), written: new Set<Topic>(), owned: new Set<Topic>() }
  #held = { read: new Set<Topic>(), written: new Set<Topic>(), owned: new Set<Topic>() }

  /** `isUpkeep` says that it touches nothing that a group reads or writes, as with claims on deliveries. */
  constructor(private readonly isUpkeep: boolean) {}

  get alone(): boolean {
    return this.#alone
  }

  /** Statements that begin an attempt. They wait, all writes in the same order. */
  atStart(): Sql[] {
    this.#held = { read: new Set(), written: new Set(), owned: new Set() }
    if (this.#alone) return [sql`SELECT pg_advisory_lock(${GATE})`]
    const waits = [...this.#contended].sort((a, b) => a - b).map((topic) => this.#waitFor(topic))
    const locking = this.isUpkeep ? NOTHING : sql`, pg_advisory_lock_shared(${LOCKING})`
    return [sql`SELECT pg_advisory_lock_shared(${GATE})${locking}`, ...waits]
  }

  /** Statements that must succeed before `statement` may run. */
  before({ reads, writes = [], owns }: Sql): Sql[] {
    if (this.#alone) return []
    for (const key of writes) for (const topic of topicsOf(key)) this.#note('written', topic)
    const { read, written, owned } = this.#held
    if (reads === EVERYTHING || read.size > MOST_READS || written.size + owned.size > MOST_WRITES) {
      this.#alone = true
      return [sql`SELECT demand(pg_try_advisory_lock(${GATE}), ${REFUSAL + ALL})`]
    }
    if (owns !== undefined) {
      const topic = topicsOf(owns).at(-1) as Topic
      if (!this.#note('owned', topic)) return []
      return [sql`SELECT demand(pg_try_advisory_lock(${topic}, 0), ${REFUSAL + topic})`]
    }
    return reads === undefined ? [] : this.#read(topicsOf(reads))
  }

  /** Statements that must succeed before the commit. */
  atCommit(): Sql[] {
    const { written, owned } = this.#held
    if (this.#alone || this.isUpkeep || written.size + owned.size === 0) return []
    const topics = [...written].filter((topic) => !owned.has(topic))
    return [
      sql`SELECT pg_advisory_xact_lock_shared(${TURN})`,
      sql`SELECT demand(
        EXISTS (SELECT FROM ${EVERY_STRIPE} WHERE pg_try_advisory_lock(topic, stripe)),
        ${REFUSAL} || topic
      ) FROM unnest(CAST(${`{${topics}}`} AS integer[])) AS topic`,
    ]
  }

  /** Prepares the next attempt. Without a topic, it will run alone. */
  refused(topic: Topic = ALL): void {
    if (topic === ALL) this.#alone = true
    this.#contended.add(topic)
    // Two writes that each read a topic and then write to it would only refuse each other again.
    const { read, written, owned } = this.#known
    for (const other of read) if (written.has(other) || owned.has(other)) this.#contended.add(other)
  }

  #read(topics: readonly Topic[]): Sql[] {
    const { read } = this.#held
    if (topics.some((topic) => read.has(topic))) return []
    const topic = topics.at(read.size < MOST_NARROW_READS ? -1 : 0) as Topic
    this.#note('read', topic)
    return [
      sql`SELECT demand(bool_and(pg_try_advisory_lock_shared(${topic}, stripe)), ${REFUSAL + topic})
        FROM ${EVERY_STRIPE}`,
    ]
  }

  /** Records a use of a topic, and returns whether it is new to this attempt. */
  #note(use: 'read' | 'written' | 'owned', topic: Topic): boolean {
    if (this.#held[use].has(topic)) return false
    this.#known[use].add(topic)
    this.#held[use].add(topic)
    return true
  }

  #waitFor(topic: Topic): Sql {
    const { read, written, owned } = this.#known
    if (!read.has(topic)) {
      // A mere writer keeps off stripe 0, which groups need.
      const stripe = owned.has(topic) ? 0 : 1 + Math.floor(Math.random() * (STRIPES - 1))
      return sql`SELECT pg_advisory_lock(${topic}, ${stripe})`
    }
    this.#held.read.add(topic)
    const toItself = written.has(topic) || owned.has(topic) ? 1 : 0
    return sql`SELECT CASE WHEN stripe < ${toItself} THEN pg_advisory_lock(${topic}, stripe)
      ELSE pg_advisory_lock_shared(${topic}, stripe) END FROM ${EVERY_STRIPE}`
  }
}
