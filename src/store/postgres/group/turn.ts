import { setImmediate as immediate } from 'node:timers/promises'
import pg from 'pg'
import { remember } from '../../../base/memo.js'
import type { IndexLayout } from '../../keys/index-layout.js'
import { handleOf, unescapeText } from '../../keys/text.js'
import { count } from '../../query/select.js'
import { row, rows } from '../../sql/records.js'
import { type Rows, type Session, type Sql, type Steps, sessionOn, sql } from '../../sql/statement.js'
import type { Namespace, Query, Row, Selection } from '../../store.js'
import { type Connection, run } from '../connection.js'
import { POSTGRES } from '../dialect.js'
import { ifCurrent } from '../generation.js'
import { IS_UNRIVALLED, type Topic, takeTurn } from '../locks.js'
import { type Lookup, lookupBy, rowsByHandle } from '../lookups.js'
import type { NamedValue } from './changes.js'

/** The state of the store that a node expects, and what a turn waits for before it begins. */
export interface Terms {
  readonly indexLayout: IndexLayout
  readonly generation: number
  readonly topic: Topic | undefined
}

/** Numbers for new rows, as one text with spaces. */
const drawSeqs = (count: number): Sql =>
  sql`(SELECT string_agg(CAST(nextval('records_seq_seq') AS text), ' ') FROM generate_series(1, ${count}))`

const seqsIn = ([first]: Rows): number[] => String(first?.[0]).split(' ').map(Number)

/**
 * The transaction of one group. No other write commits while it lasts, so each answer of the database is asked for once
 * and holds to the end. It begins with its first statement, and statements do not wait for one another.
 */
export class Turn {
  readonly #session: Session
  readonly #answers = new Map<string, Promise<Rows>>()
  readonly #rows = new Map<number, Row>()
  readonly #byHandle = lookupBy(rowsByHandle, (statement) => this.#send(statement))
  readonly #byName = new Map<Namespace, Lookup<string>>()
  readonly #underWay = new Set<Promise<unknown>>()
  /** Numbers for new rows, in blocks. */
  readonly #seqs: Promise<readonly number[]>[] = []
  #opening: Promise<Rows> | undefined
  readonly #counters = new Map<string, Promise<number>>()
  #seqsGiven = 0
  #state: 'open' | 'committing' | 'rolled back' = 'open'
  #failure: { readonly cause: unknown } | undefined

  /** `block` is how many numbers for new rows it draws at a time. */
  constructor(
    private readonly connection: Connection,
    readonly terms: Terms,
    private readonly block: number,
  ) {
    this.#session = sessionOn(POSTGRES, terms.indexLayout)
  }

  get hasBegun(): boolean {
    return this.#opening !== undefined
  }

  get rowsAdded(): number {
    return this.#seqsGiven
  }

  get mayHaveCommitted(): boolean {
    return this.#state === 'committing'
  }

  /** Resolves once the turn has come, or if nothing has asked for it yet. */
  async begun(): Promise<void> {
    await immediate()
    await this.#opening?.catch(() => {})
  }

  /** Whether there is no write that holds locks, which the group's changes might meet. */
  async isUnrivalled(): Promise<boolean> {
    return (await this.#begin())[0]?.[1] === true
  }

  async rows(query: Query): Promise<readonly Row[]> {
    const found = await this.#run(rows(this.#session, query))
    for (const row of found) this.#rows.set(row.seq, row)
    return found
  }

  count(selection: Selection): Promise<number> {
    return this.#run(count(this.#session, selection))
  }

  async row(seq: number): Promise<Row | undefined> {
    return this.#rows.get(seq) ?? this.#run(row(seq))
  }

  async value(namespace: Namespace, name: string): Promise<NamedValue | undefined> {
    const lookup = remember(this.#byName, namespace, () =>
      lookupBy<string>(
        (handles) => sql`SELECT value, expires, handle FROM shelves
          WHERE shelf = ${namespace} AND handle = ANY (CAST(${handles} AS text[]))`,
        (statement) => this.#send(statement),
      ),
    )
    const [found] = (await lookup.load(handleOf(name))) as readonly (readonly [string, number | null])[]
    return found && { namespace, name, value: unescapeText(found[0]), expires: found[1] }
  }

  counter(name: string): Promise<number> {
    return remember(this.#counters, name, async () => {
      const [found] = await this.#send(sql`SELECT value FROM counters WHERE handle = ${handleOf(name)}`)
      return (found?.[0] ?? 0) as number
    })
  }

  /** The `seq` for a new row, which is higher than all before. */
  async newSeq(): Promise<number> {
    const place = this.#seqsGiven++
    const block = Math.floor(place / this.block)
    this.#seqs[block] ??= (block === 0 ? this.#begin() : this.#send(sql`SELECT ${drawSeqs(this.block)}`)).then(seqsIn)
    return (await this.#seqs[block])[place % this.block] as number
  }

  /** Resolves once nothing waits for the database. A work that has not ended by then waits for something else. */
  async idle(): Promise<void> {
    do {
      await Promise.all(this.#underWay)
      await immediate()
    } while (this.#underWay.size > 0)
  }

  /** Sends the statements and commits, once the turn has come. It throws if they or any before them have failed. */
  async commit(statements: readonly Sql[]): Promise<void> {
    await this.#begin()
    if (this.#failure) throw this.#failure.cause
    const written = this.#sendAll(statements)
    this.#state = 'committing'
    const [before, commit] = await Promise.allSettled([written, this.#send(sql`COMMIT`)])
    // After a statement that the server has refused, COMMIT rolls back.
    if (before.status === 'rejected' && before.reason instanceof pg.DatabaseError) this.#state = 'rolled back'
    for (const outcome of [before, commit]) if (outcome.status === 'rejected') throw outcome.reason
  }

  async rollBack(): Promise<void> {
    if (this.hasBegun && this.#state === 'open') await this.#send(sql`ROLLBACK`)
  }

  #begin(): Promise<Rows> {
    const { indexLayout, generation, topic } = this.terms
    this.#opening ??= this.#sendAll([
      sql`BEGIN`,
      ...takeTurn(topic),
      ifCurrent(sql`SELECT ${drawSeqs(this.block)}, ${IS_UNRIVALLED}`, indexLayout.revision, generation),
    ])
    return this.#opening
  }

  #run<T>(steps: Steps<T>): Promise<T> {
    return run(steps, (statement) =>
      statement.isExact ? this.#byHandle.load(statement.reads as string) : this.#ask(statement),
    )
  }

  #ask(statement: Sql): Promise<Rows> {
    return remember(this.#answers, statement.text + JSON.stringify(statement.values), () => this.#send(statement))
  }

  #send(statement: Sql): Promise<Rows> {
    void this.#begin()
    return this.#sendAll([statement])
  }

  #sendAll(statements: readonly Sql[]): Promise<Rows> {
    const answer = this.connection.sendSoon(statements)
    const settled: Promise<unknown> = answer
      .catch((cause) => {
        this.#failure ??= { cause }
      })
      .then(() => this.#underWay.delete(settled))
    this.#underWay.add(settled)
    return answer
  }
}
