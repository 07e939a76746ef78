import type { JsonObject } from '../../../base/json.js'
import type { ResourceIndexes } from '../../keys/index-layout.js'
import { SqlTransaction } from '../../sql/access.js'
import type {
  Entry,
  Namespace,
  NewDelivery,
  NewRow,
  Query,
  Row,
  RowContent,
  Selection,
  StoredEvent,
} from '../../store.js'
import { Changes, type RowChange, valueKey } from './changes.js'
import { addedBy, bearsOn, rowsWith } from './overlay.js'
import type { Turn } from './turn.js'

/** Why a write cannot stay in its group. Every node's writes wait for a group, so it has no long or slow ones. */
export const APART = new Error('This write starts again, apart from the others')

const MOST_OPERATIONS = 100
const MOST_CHARACTERS = 250_000

/** What the writes of a group have drawn so far, finished or not. Each guesses that those before it will be kept. */
export interface Draws {
  readonly counters: Map<string, number>
  /** How many writes have drawn. */
  writes: number
}

/**
 * One run of a write in a group. It reads the stored rows with the changes of `earlier` writes and its own laid over
 * them, and notes what it has read. Any operation that it does not define here makes the write run apart.
 */
export class Draft extends SqlTransaction {
  readonly changes = new Changes()
  /** Its place among the writes that have drawn a number, which is the order that keeps those numbers right. */
  place: number | undefined
  readonly #selections: Selection[] = []
  readonly #seqs: number[] = []
  readonly #values: string[] = []
  readonly #counters = new Map<string, { readonly stored: number; readonly guessed: number }>()
  /** The operations so far. Each waits for the one before, even if the work does not. */
  #operations: Promise<unknown> = Promise.resolve()
  #left = { operations: MOST_OPERATIONS, characters: MOST_CHARACTERS }
  #ended: { readonly reason: unknown } | undefined

  constructor(
    private readonly turn: Turn,
    private readonly earlier: Changes,
    private readonly draws: Draws,
  ) {
    const leave = (): never => this.#leave()
    super(leave, leave, leave)
  }

  get isApart(): boolean {
    return this.#ended?.reason === APART
  }

  /** From now on every call throws `reason`. */
  end(reason: unknown): void {
    this.#ended = { reason }
  }

  /** Resolves once the operations that were begun have ended. */
  settled(): Promise<unknown> {
    return this.#operations
  }

  /** Whether this run, which saw no other write of its group, would have gone the same way after `earlier`. */
  canFollow({ rows, values, counters }: Changes): boolean {
    for (const [name, { stored, guessed }] of this.#counters)
      if ((counters.get(name) ?? stored) !== guessed) return false
    if (this.#seqs.some((seq) => rows.has(seq)) || this.#values.some((key) => values.has(key))) return false
    const inserted = [...this.changes.rows].filter(([, { stored }]) => !stored)
    for (const [seq, change] of rows) {
      const indexes = this.#indexesOf(change)
      if (this.#selections.some((selection) => bearsOn(indexes, selection, change))) return false
      // Lists show rows in the order of their `seq`.
      if (inserted.some(([own, { resource }]) => own < seq && resource === change.resource)) return false
    }
    return true
  }

  override mayBeSlow(): never {
    this.#leave()
  }

  override rows(query: Query): Promise<readonly Row[]> {
    return this.#perform(() => this.#rows(query))
  }

  override async entries(query: Query): Promise<readonly Entry[]> {
    return (await this.rows(query)).map(({ seq, json }) => [seq, json])
  }

  override count(selection: Selection): Promise<number> {
    return this.#perform(
      async () =>
        addedBy(this.#indexesOf(selection), selection, this.#bearingOn(selection)) + (await this.turn.count(selection)),
    )
  }

  override row(seq: number): Promise<Row | undefined> {
    return this.#perform(async () => (await this.#versionsOf(seq)).current)
  }

  override insert(given: NewRow, record: JsonObject, isDrawn = false): Promise<Row | undefined> {
    const { resource, tenant, owner, id, json, tag, entered, due } = given
    return this.#perform(async () => {
      const facts = this.#indexesOf(given).keyValuesOf(record)
      const same = { resource, tenant, owner, id, terms: [] }
      // If a stored row has a drawn id after all, the commit fails, and the group's writes run apart.
      const isTaken = isDrawn && this.#bearingOn(same).length === 0 ? false : (await this.#rows(same)).length > 0
      if (isTaken) return undefined
      this.place ??= this.draws.writes++
      const row = { seq: await this.turn.newSeq(), resource, tenant, owner, id, json, tag, entered, due }
      this.changes.setRow(row.seq, { resource, stored: undefined, current: { row, facts } })
      return row
    }, json)
  }

  override update(given: Row, { json, tag, entered, due }: RowContent, record: JsonObject): Promise<Row> {
    return this.#perform(async () => {
      const facts = this.#indexesOf(given).keyValuesOf(record)
      const { stored, current } = await this.#versionsOf(given.seq)
      if (!current) throw new Error(`Row ${given.seq} was removed, and cannot be updated`)
      const row = { ...current, json, tag, entered, due }
      this.changes.setRow(row.seq, { resource: row.resource, stored, current: { row, facts } })
      return row
    }, json)
  }

  override remove({ seq, resource }: Row): Promise<void> {
    return this.#perform(async () => {
      const { stored, current } = await this.#versionsOf(seq)
      if (current) this.changes.setRow(seq, { resource, stored, current: undefined })
    })
  }

  override next(counter: string): Promise<number> {
    return this.#setCounter(counter, (value) => value + 1)
  }

  override async raise(counter: string, least: number): Promise<void> {
    await this.#setCounter(counter, (value) => Math.max(value, Math.floor(least)))
  }

  override getValue(namespace: Namespace, name: string, now: number): Promise<string | undefined> {
    return this.#perform(async () => {
      const key = valueKey(namespace, name)
      this.#values.push(key)
      const found =
        this.changes.values.get(key) ?? this.earlier.values.get(key) ?? (await this.turn.value(namespace, name))
      return found && (found.expires === null || found.expires > now) ? found.value : undefined
    })
  }

  override setValue(namespace: Namespace, name: string, value: string, expires: number | null): Promise<void> {
    return this.#perform(() => {
      this.changes.values.set(valueKey(namespace, name), { namespace, name, value, expires })
    }, value)
  }

  override addEvent(event: StoredEvent): void {
    this.#spend(event.record.length + event.body.length)
    this.changes.events.push(event)
  }

  override addDelivery(delivery: NewDelivery): Promise<void> {
    return this.#perform(() => {
      this.changes.deliveries.push(delivery)
    }, delivery.body)
  }

  #perform<T>(operation: () => T | Promise<T>, written = ''): Promise<T> {
    const result = this.#operations.then(() => {
      this.#spend(written.length)
      return operation()
    })
    this.#operations = result.catch(() => {})
    return result
  }

  #spend(characters: number): void {
    this.#left.characters -= characters
    if (this.#ended || --this.#left.operations < 0 || this.#left.characters < 0) this.#leave()
  }

  #leave(): never {
    this.#ended ??= { reason: APART }
    throw this.#ended.reason
  }

  #indexesOf({ resource }: { readonly resource: string }): ResourceIndexes {
    return this.turn.terms.indexLayout.of(resource)
  }

  #rows(query: Query): Promise<readonly Row[]> {
    const changes = this.#bearingOn(query)
    if (changes.length === 0) return this.turn.rows(query)
    return rowsWith(this.#indexesOf(query), query, changes, (stored) => this.turn.rows(stored))
  }

  /** Notes that a selection was read, and gives the changes that bear on it. */
  #bearingOn(selection: Selection): RowChange[] {
    this.#selections.push(selection)
    const indexes = this.#indexesOf(selection)
    const changes =
      this.earlier.rows.size > 0 ? new Map([...this.earlier.rows, ...this.changes.rows]) : this.changes.rows
    return [...changes.values()].filter((change) => bearsOn(indexes, selection, change))
  }

  async #versionsOf(seq: number): Promise<{ readonly stored: Row | undefined; readonly current: Row | undefined }> {
    this.#seqs.push(seq)
    const change = this.changes.rows.get(seq) ?? this.earlier.rows.get(seq)
    if (change) return { stored: change.stored, current: change.current?.row }
    const stored = await this.turn.row(seq)
    return { stored, current: stored }
  }

  #setCounter(name: string, change: (value: number) => number): Promise<number> {
    return this.#perform(async () => {
      const stored = await this.turn.counter(name)
      const guessed = this.draws.counters.get(name) ?? stored
      if (!this.#counters.has(name)) this.#counters.set(name, { stored, guessed })
      const value = change(this.changes.counters.get(name) ?? guessed)
      this.place ??= this.draws.writes++
      this.changes.counters.set(name, value)
      this.draws.counters.set(name, value)
      return value
    })
  }
}
