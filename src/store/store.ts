import type { Awaitable } from '../base/awaitable.js'
import type { JsonObject, Scalar } from '../base/json.js'
import type { Term } from '../model/term.js'
import type { Layout } from './layout.js'

/** Whose a record is. Each is empty where the resource has no such field. */
export interface Holder {
  readonly tenant: string
  readonly owner: string
}

/** The parts of a row that an update replaces. */
export interface RowContent {
  /** The record, stored and returned character for character. */
  readonly json: string
  /** A tag that changes at every write. */
  readonly tag: string
  /** When the record entered its state. */
  readonly entered: number
  /** When a timed move is next to be tried. */
  readonly due: number | null
}

export interface NewRow extends Holder, RowContent {
  readonly resource: string
  /** The record's id, which is unique for its resource and holder. */
  readonly id: string
}

/** A stored record, with the columns that the store keeps beside it. */
export interface Row extends NewRow {
  /** The order of creation. It names the row among all resources, and is never reused. */
  readonly seq: number
}

export interface Order {
  readonly key: string
  readonly descending: boolean
}

/** A place in an ordered list, which need not hold a record any longer. */
export interface Place {
  /** The record's value for each `Order`, as the record has it. */
  readonly values: readonly (Scalar | null)[]
  readonly seq: number
}

/** Which rows of a resource a query or a count is about. */
export interface Selection {
  readonly resource: string
  /** The tenant whose rows are wanted, or `undefined` for every tenant's. The same goes for `owner`. */
  readonly tenant: string | undefined
  readonly owner: string | undefined
  readonly id?: string
  readonly terms: readonly Term[]
}

/** A selection, with an order and the part of the result that is wanted. */
export interface Query extends Selection {
  /** The keys to sort by. A missing value sorts below all others. Ties are in order of creation. */
  readonly order?: readonly Order[]
  readonly newestFirst?: boolean
  readonly after?: Place
  readonly offset?: number
  readonly limit?: number
}

export type Entry = readonly [seq: number, json: string]

export interface StoredEvent extends Holder {
  readonly id: string
  readonly type: string
  readonly time: number
  readonly resource: string
  /**
   * The JSON from which each receiver is given what it may read. It is either the record, or a list of the record, the
   * record before the write and the other records that decide who sees it.
   */
  readonly record: string
  /** What is sent to a receiver that may read the whole record. */
  readonly body: string
}

export interface CommittedEvent extends StoredEvent {
  /** Its place in the stream. Positions rise in commit order: once a reader has seen one, no lower one appears. */
  readonly position: number
}

export interface NewDelivery {
  readonly eventId: string
  readonly eventType: string
  readonly body: string
  /** The `seq` of the record that subscribes. Removing that row removes its pending deliveries. */
  readonly subscription: number
  readonly due: number
}

export interface DeliveryProgress {
  readonly state: 'pending' | 'delivered' | 'failed'
  readonly attempts: number
  /** When the next attempt is to be made; once there is none, when the last was. */
  readonly due: number
  /** How the last attempt went. */
  readonly outcome: string
}

/** One event on its way to one webhook subscription, with its progress so far. */
export interface Delivery extends NewDelivery, DeliveryProgress {
  readonly id: number
}

/** A piece of a file's content. */
export interface Chunk {
  /** The file's key, which is drawn at random and is in no reply. */
  readonly file: string
  /** The offset of its first byte. */
  readonly start: number
  readonly bytes: Uint8Array
}

export const NAMESPACES = ['replies', 'tokens', 'presumed', 'subscribers', 'notes'] as const

/**
 * Small values by name: replies under idempotency keys, issued tokens, marks on the records that were made up because
 * nothing creates them, whom each subscription acts for and what its receiver has said, and the service's own notes.
 */
export type Namespace = (typeof NAMESPACES)[number]

/** The read operations of a store. */
export interface Reader {
  rows(query: Query): Awaitable<readonly Row[]>
  /** As `rows`, but only what a list needs, which is much cheaper. */
  entries(query: Query): Awaitable<readonly Entry[]>
  /**
   * As `entries`, with the text left empty for each record that fails `sieve`. So a test that no index answers can be
   * made on a bounded number of records at a time.
   */
  sift(query: Query, sieve: readonly Term[]): Awaitable<readonly Entry[]>
  count(selection: Selection): Awaitable<number>
  row(seq: number): Awaitable<Row | undefined>
  /** The rows whose `due` has come, earliest first. */
  dueRows(now: number, limit: number): Awaitable<readonly Row[]>
  /** The earliest `due` of any row, and of any pending delivery that is not claimed. */
  nextDue(): Awaitable<{ readonly move: number | undefined; readonly delivery: number | undefined }>
  /** The resources that have rows, whether or not the layout knows them. */
  resources(): Awaitable<readonly string[]>
  /** Every counter, by name. */
  counters(): Awaitable<ReadonlyMap<string, number>>

  /** The value of a name, or `undefined` if there is none or it has expired. */
  getValue(namespace: Namespace, name: string, now: number): Awaitable<string | undefined>

  eventsAfter(position: number, limit: number): Awaitable<readonly CommittedEvent[]>
  positionOf(eventId: string): Awaitable<number | undefined>
  /** The position of the latest event, or 0 before the first. */
  lastPosition(): Awaitable<number>
  /** The latest deliveries, newest first. */
  deliveries(limit: number): Awaitable<readonly Delivery[]>

  /** The chunk that has this byte of a file, or `undefined` if the file is gone. */
  chunkAt(file: string, offset: number): Awaitable<Chunk | undefined>
}

/**
 * The operations of one write. Its reads see its own writes. `record` is the parsed form of `json`, so that the store
 * need not parse it.
 */
export interface Transaction extends Reader {
  /**
   * Says that the work is about to wait, or to do what had better not happen twice, as a handler may. A store that groups
   * writes throws here, and starts the work again apart from the others.
   */
  mayBeSlow(): void

  /**
   * Inserts a row. If the id is taken, it writes nothing and returns `undefined`. `isDrawn` says that the id comes from a
   * sequence or by chance, so that it is seldom taken.
   */
  insert(row: NewRow, record: JsonObject, isDrawn?: boolean): Awaitable<Row | undefined>
  update(row: Row, content: RowContent, record: JsonObject): Awaitable<Row>
  remove(row: Row): Awaitable<void>
  /** Draws the next number from a counter: 1, 2, 3… for each name. */
  next(counter: string): Awaitable<number>
  /** Makes sure that `next` gives more than `value`. */
  raise(counter: string, value: number): Awaitable<void>

  setValue(namespace: Namespace, name: string, value: string, expires: number | null): Awaitable<void>

  addEvent(event: StoredEvent): Awaitable<void>
  rewriteEvent(position: number, content: Pick<StoredEvent, 'record' | 'body'>): Awaitable<void>
  addDelivery(delivery: NewDelivery): Awaitable<void>

  /**
   * Adds to an upload, which the chunk at 0 begins. An upload that no row holds by `expires` is dropped, and this
   * returns false if it has been.
   */
  addChunk(chunk: Chunk, expires: number): Awaitable<boolean>
  /** Drops an upload, unless a row holds it by now. */
  dropUpload(file: string): Awaitable<void>
  /** Keeps an upload, or another row's file, for a row. Returns false if there is no such file. */
  holdFile(seq: number, file: string): Awaitable<boolean>
  /** Lets go of all of a row's files, or of one. A file goes when no row holds it. */
  releaseFiles(seq: number, only?: string): Awaitable<void>

  /** Runs `work`, and if it throws undoes only its own writes. Two of these never run side by side. */
  nested<T>(work: () => Promise<T>): Promise<T>

  /** Removes everything but the notes. Positions of events go on rising. */
  clear(): Awaitable<void>
  /** Makes keys and indexes follow `layout`, from this transaction on. It costs little if they already do. */
  arrange(layout: Layout): Awaitable<void>
  /** Gives the rows and events of one resource to another, which must have no rows if this one has. Each keeps its `seq`. */
  renameResource(from: string, to: string): Awaitable<void>
}

/** A count of requests in a window that starts with the first of them. */
export interface Allowance {
  readonly name: string
  readonly count: number
  readonly window: number
}

/** A node's request to take due deliveries. See `Store.claim`. */
export interface Claim {
  readonly now: number
  readonly limit: number
  /** How long, in real time, the deliveries stay with this node if it never settles them. */
  readonly lease: number
  /**
   * Whether a subscription may have one more delivery claimed, with `free` left of the limit. More load must never turn
   * a no into a yes.
   */
  readonly admits: (load: Load, free: number) => boolean
}

/** How many deliveries are claimed, on any node, of a subscription, of its owner in its tenant, and of that tenant. */
export interface Load {
  /** The subscription's `seq`, or `undefined` where the load stands for all those of an owner or a tenant. */
  readonly subscription: number | undefined
  readonly ofSubscription: number
  readonly ofOwner: number
  readonly ofTenant: number
}

export const NEWS = ['events', 'deliveries', 'timers'] as const

/** What a commit added that someone may be waiting for. */
export type CommitTopic = (typeof NEWS)[number]

/** As much of an `AbortSignal` as a write needs. Making a real one takes as long as an insert. */
export interface Signal {
  readonly aborted: boolean
  readonly reason: unknown
  addEventListener(type: 'abort', listener: () => void): void
  removeEventListener(type: 'abort', listener: () => void): void
}

/** The other nodes that have joined a store, and have not been dismissed. */
export interface Peers {
  areRunning(): Promise<boolean>
  /** Dismisses them: from the commit on, all their reads and writes throw `Superseded`. */
  dismiss(): Promise<void>
}

/** A service's storage, in SQLite or PostgreSQL: its records, counters, named values, events and deliveries. */
export interface Store {
  /** Reads outside a transaction. It sees only what is committed, and each call on it stands alone. */
  readonly reader: Reader
  /**
   * Runs `work` as if no other write ran at the same time, on any node, and resolves once its writes are durable. If
   * `work` throws, none of them is kept. `work` may be run again after a conflict, so it must have no other effect. If
   * `signal` aborts before `work` has returned, the writes are dropped at once, later calls on the transaction throw,
   * and the promise rejects with the signal's reason.
   */
  write<T>(work: (transaction: Transaction) => Awaitable<T>, signal?: Signal): Promise<T>
  /**
   * The write with which a node takes up a contract. `onSuperseded` is called once the node finds that a later one has
   * dismissed it. A store that serves one node has no `peers`.
   */
  join<T>(work: (transaction: Transaction, peers?: Peers) => Promise<T>, onSuperseded: () => void): Promise<T>

  /** Counts a request against all the allowances and gives 0, or against none and gives the time to wait. */
  admit(allowances: readonly Allowance[], now: number): Awaitable<number>

  /** Takes due deliveries that no other node has: from each subscription in turn, oldest first. */
  claim(claim: Claim): Promise<readonly Delivery[]>
  /** Records an attempt and ends the claim. */
  settle(id: number, progress: DeliveryProgress): Promise<void>

  /** Drops what has expired by `now`, and the events and finished deliveries from before `before`. */
  sweep(now: number, before: number): Promise<void>
  /** Calls `listener` for commits on any node, at least once each. Returns a function that unsubscribes. */
  watch(listener: (news: CommitTopic) => void): () => void
  /** Rejects if the store cannot be reached, or this node is superseded. */
  ping(): Promise<void>
  close(): Promise<void>
}

/**
 * The note that says which command uses a store. It is about that store and not its content, so no dump holds it, and
 * `load` sets it to `NOBODY`.
 */
export const USER_NOTE = 'used by'

export const NOBODY = 'nobody'
