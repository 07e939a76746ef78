import type { IndexLayout } from '../keys/index-layout.js'
import { END } from '../keys/text.js'
import type { CommitTopic, NewRow } from '../store.js'

export type Item = string | number | null

/** What a statement binds. Only PostgreSQL takes an array. */
export type Value = Item | Uint8Array | readonly Item[]

/** SQL with a `?` for each value. Nothing that a user wrote is ever in `text`. */
export class Sql {
  // What a store with several writers must lock for it. See `postgres/locks.ts`.
  /** What the compound keys of all that it may find start with. */
  reads: string | undefined
  /** The compound keys of what it adds, changes or removes. */
  writes: readonly string[] | undefined
  /** Names the one row that it changes, which no other transaction may then touch. */
  owns: string | undefined
  // What lets a store join statements together. See `sqlite/backlog.ts` and `postgres/lookups.ts`.
  /** Whether `reads` is a whole handle, and not a prefix. */
  isExact = false
  /** Whether it may be deferred: it inserts one row, needs no answer, and breaks no constraint. */
  mayWait = false

  constructor(
    readonly text: string,
    readonly values: readonly Value[] = [],
  ) {}

  reading(topic: string): this {
    this.reads = topic
    return this
  }

  finding(handle: string): this {
    this.isExact = true
    return this.reading(handle)
  }

  later(): this {
    this.mayWait = true
    return this
  }

  writing(keys: readonly string[]): this {
    this.writes = keys
    return this
  }

  owning(topic: string): this {
    this.owns = topic
    return this
  }
}

/** The topic of a statement that may depend on, or change, anything in the store. */
export const EVERYTHING = ''

/** The topic of something other than records. Theirs start with the name of a resource. */
export const topicOf = (kind: string, handle: string | number = ''): string => `${END}${kind} ${handle}${END}`

export const NOTHING = new Sql('')

/** Builds a statement. Pieces of `Sql` become part of it, and all else is bound. */
export function sql(strings: TemplateStringsArray, ...parts: readonly (Sql | Value)[]): Sql {
  let shape = shapeAfter(shapes, strings)
  if (parts.every(isValue)) return new Sql(textFor(shape, strings, parts), parts)
  const values: Value[] = []
  for (const part of parts) {
    if (isValue(part)) values.push(part)
    else for (const value of part.values) values.push(value)
    shape = shapeAfter(shape, textOf(part))
  }
  return new Sql(textFor(shape, strings, parts), values)
}

function textFor(shape: Shape, strings: TemplateStringsArray, parts: readonly (Sql | Value)[]): string {
  shape.text ??= String.raw({ raw: strings }, ...parts.map(textOf))
  return shape.text
}

/**
 * A cache of the texts built so far, by template and then by piece. Joining and hashing anew costs as much as a read.
 */
interface Shape {
  text?: string
  readonly next: Map<TemplateStringsArray | string, Shape>
}

const MOST_SHAPES = 20_000
const shapes: Shape = { next: new Map() }
let shapeCount = 0

function shapeAfter(shape: Shape, step: TemplateStringsArray | string): Shape {
  let next = shape.next.get(step)
  if (next === undefined) {
    if (++shapeCount % MOST_SHAPES === 0) shapes.next.clear()
    next = { next: new Map() }
    shape.next.set(step, next)
  }
  return next
}

const textOf = (part: Sql | Value): string => (isValue(part) ? '?' : part.text)

const isValue = (part: Sql | Value): part is Value => !(part instanceof Sql)

export const joined = (pieces: readonly Sql[], separator: string): Sql =>
  new Sql(
    pieces.map((piece) => piece.text).join(separator),
    pieces.flatMap((piece) => piece.values),
  )

/** A `LIMIT` and `OFFSET` clause. The cast keeps SQLite from preparing the statement again for every new number. */
export const limitTo = (limit: number, offset = 0): Sql =>
  sql`LIMIT CAST(${limit} AS bigint) OFFSET CAST(${offset} AS bigint)`

export type Rows = readonly (readonly unknown[])[]

/**
 * Work on a database: it yields statements and is given their rows. SQLite runs it without waiting and PostgreSQL with,
 * so that both stores are one piece of code.
 */
export type Steps<T> = Generator<Sql, T, Rows>

export function* rowsOf<Row extends readonly unknown[]>(statement: Sql): Steps<readonly Row[]> {
  return (yield statement) as readonly Row[]
}

/** The first column of the first row, unless that is missing or null. */
export function* scalarOf<T extends string | number>(statement: Sql): Steps<T | undefined> {
  return ((yield statement)[0]?.[0] ?? undefined) as T | undefined
}

/** A row of `records`, with its texts escaped. */
export interface Columns extends NewRow {
  readonly handle: string
  readonly facts: string
}

/** What the indexes hold of a row. */
export interface Filing {
  readonly seq: number
  readonly facts: string
  readonly postings: readonly string[]
}

/** Where the two databases differ. */
export interface Dialect {
  /** A table whose column `value` holds the texts of a JSON list. */
  items(list: Sql | string): Sql
  /** Text that compares by code point. */
  byCodePoint(text: Sql): Sql
  contains(text: Sql, part: string): Sql
  /** A join that the database may not turn round: for each row so far, it looks up those of `table` that pass. */
  lookUp(table: Sql, alias: Sql, test: Sql): Sql
  /** A test on the row `r`, in a form that only the index by resource can put in order. */
  isOfResource(name: string): Sql
  /** Whether writes share a transaction, so that it pays to hold a counter in memory until their commit. */
  readonly holdsCounter: boolean
  /** Gives the new row's `seq`, or nothing if its handle is taken. `keys` are those that it writes. */
  addRow(session: Session, columns: Columns, keys: readonly string[]): Steps<number | undefined>
  /** Adds a row's postings. */
  post(seq: number, postings: readonly string[]): readonly Sql[]
  /** Sets the facts and adds the postings of many rows, in a write that runs alone. */
  file(filings: readonly Filing[]): readonly Sql[]
  /** Milliseconds since 1970, by a clock that all nodes share. */
  readonly realTime: Sql
  /** The position up to which no event is still to be committed. */
  readonly lastPosition: Sql
}

/** The state that the operations of one transaction or read share. */
export interface Session {
  readonly dialect: Dialect
  indexLayout: IndexLayout
  /** What to tell the watchers after the commit. */
  news: ReadonlySet<CommitTopic>
  /** Whether the store was cleared, so that the counts of requests are to be forgotten at the commit. */
  cleared: boolean
  /** Events that are still to be written. */
  events: Sql[]
  /** The counter that was last drawn from, with its value here and in its row. */
  counter: { readonly name: string; readonly value: number; readonly saved: number } | undefined
  /** The last `seq` that was given out, where the writer does that itself. */
  lastSeq: number | undefined
  /** A range of handles that no row has, starting after the highest that this transaction has added. */
  gap: { readonly after: string; readonly before: string | undefined } | undefined
}

export const sessionOn = (dialect: Dialect, indexLayout: IndexLayout): Session => ({
  dialect,
  indexLayout,
  news: new Set(),
  cleared: false,
  events: [],
  counter: undefined,
  lastSeq: undefined,
  gap: undefined,
})

/**
 * Notes a topic to tell the watchers after the commit. It replaces the set, so that copies of a session can share one.
 */
export function announce(session: Session, news: CommitTopic): void {
  if (!session.news.has(news)) session.news = new Set(session.news).add(news)
}

export type Operation<T> = (session: Session) => Steps<T>
