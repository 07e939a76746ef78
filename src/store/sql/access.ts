import type { Awaitable } from '../../base/awaitable.js'
import { type JsonObject, parseJson } from '../../base/json.js'
import type { Term } from '../../model/term.js'
import type { Layout } from '../layout.js'
import { count } from '../query/select.js'
import type {
  Chunk,
  CommittedEvent,
  Delivery,
  Entry,
  Namespace,
  NewDelivery,
  NewRow,
  Query,
  Reader,
  Row,
  RowContent,
  Selection,
  StoredEvent,
  Transaction,
} from '../store.js'
import { arrange, renameResource } from './arrange.js'
import { addDelivery, deliveries, nextDelivery } from './deliveries.js'
import { eventInsertion, eventsAfter, lastPosition, positionOf, rewriteEvent } from './events.js'
import { addChunk, chunkAt, dropUpload, holdFile, releaseFiles } from './files.js'
import { counters, getValue, next, raise, setValue } from './named.js'
import { dueRows, entries, insert, nextMove, remove, resources, row, rows, sift, update } from './records.js'
import { type Operation, rowsOf, type Session, type Sql, type Steps, sql } from './statement.js'
import { clear } from './tidy.js'

export type Run = <T>(operation: Operation<T>) => Awaitable<T>

/** A reader, given a database's way to run operations. */
export class SqlReader implements Reader {
  constructor(private readonly read: Run) {}

  rows(query: Query): Awaitable<readonly Row[]> {
    return this.read((session) => rows(session, query))
  }

  entries(query: Query): Awaitable<readonly Entry[]> {
    return this.read((session) => entries(session, query))
  }

  sift(query: Query, sieve: readonly Term[]): Awaitable<readonly Entry[]> {
    return this.read((session) => sift(session, query, sieve))
  }

  count(selection: Selection): Awaitable<number> {
    return this.read((session) => count(session, selection))
  }

  row(seq: number): Awaitable<Row | undefined> {
    return this.read(() => row(seq))
  }

  dueRows(now: number, limit: number): Awaitable<readonly Row[]> {
    return this.read(() => dueRows(now, limit))
  }

  nextDue(): ReturnType<Reader['nextDue']> {
    return this.read(function* (session) {
      return { move: yield* nextMove(), delivery: yield* nextDelivery(session) }
    })
  }

  resources(): Awaitable<readonly string[]> {
    return this.read(resources)
  }

  counters(): Awaitable<ReadonlyMap<string, number>> {
    return this.read(counters)
  }

  getValue(namespace: Namespace, name: string, now: number): Awaitable<string | undefined> {
    return this.read(() => getValue(namespace, name, now))
  }

  eventsAfter(position: number, limit: number): Awaitable<readonly CommittedEvent[]> {
    return this.read((session) => eventsAfter(session, position, limit))
  }

  positionOf(eventId: string): Awaitable<number | undefined> {
    return this.read(() => positionOf(eventId))
  }

  lastPosition(): Awaitable<number> {
    return this.read(lastPosition)
  }

  deliveries(limit: number): Awaitable<readonly Delivery[]> {
    return this.read(() => deliveries(limit))
  }

  chunkAt(file: string, offset: number): Awaitable<Chunk | undefined> {
    return this.read(() => chunkAt(file, offset))
  }
}

export class SqlTransaction extends SqlReader implements Transaction {
  /** `append` writes an event, at any time up to the commit. */
  constructor(
    read: Run,
    private readonly write: Run,
    private readonly append: (event: Sql) => void,
  ) {
    super(read)
  }

  mayBeSlow(): void {}

  insert(row: NewRow, record: JsonObject): Awaitable<Row | undefined> {
    return this.write(withRecord(row, record, (session, same) => insert(session, row, same)))
  }

  update(row: Row, content: RowContent, record: JsonObject): Awaitable<Row> {
    return this.write(withRecord(content, record, (session, same) => update(session, row, content, same)))
  }

  remove(row: Row): Awaitable<void> {
    return this.write((session) => remove(session, row))
  }

  next(counter: string): Awaitable<number> {
    return this.write((session) => next(session, counter))
  }

  raise(counter: string, value: number): Awaitable<void> {
    return this.write((session) => raise(session, counter, value))
  }

  setValue(namespace: Namespace, name: string, value: string, expires: number | null): Awaitable<void> {
    return this.write(() => setValue(namespace, name, value, expires))
  }

  addEvent(event: StoredEvent): void {
    this.append(eventInsertion(event))
  }

  rewriteEvent(position: number, content: Pick<StoredEvent, 'record' | 'body'>): Awaitable<void> {
    return this.write(() => rewriteEvent(position, content))
  }

  addDelivery(delivery: NewDelivery): Awaitable<void> {
    return this.write((session) => addDelivery(session, delivery))
  }

  addChunk(chunk: Chunk, expires: number): Awaitable<boolean> {
    return this.write(() => addChunk(chunk, expires))
  }

  dropUpload(file: string): Awaitable<void> {
    return this.write(() => dropUpload(file))
  }

  holdFile(seq: number, file: string): Awaitable<boolean> {
    return this.write(() => holdFile(seq, file))
  }

  releaseFiles(seq: number, only?: string): Awaitable<void> {
    return this.write(() => releaseFiles(seq, only))
  }

  nested<T>(work: () => Promise<T>): Promise<T> {
    return nested(this.write, work)
  }

  clear(): Awaitable<void> {
    return this.write(clear)
  }

  arrange(layout: Layout): Awaitable<void> {
    return this.write((session) => arrange(session, layout))
  }

  renameResource(from: string, to: string): Awaitable<void> {
    return this.write((session) => renameResource(session, from, to))
  }
}

/**
 * Makes an operation that uses `record` on its first run. A replay parses the record from its text instead, since the
 * caller may have changed the object.
 */
function withRecord<T>(
  { json }: RowContent,
  record: JsonObject,
  operation: (session: Session, record: JsonObject) => Steps<T>,
): Operation<T> {
  let given: JsonObject | undefined = record
  return (session) => {
    const steps = operation(session, given ?? (parseJson(json) as JsonObject))
    given = undefined
    return steps
  }
}

async function nested<T>(write: Run, work: () => Promise<T>): Promise<T> {
  const before = await write(function* (session) {
    yield sql`SAVEPOINT nested`
    const { indexLayout, cleared, counter, gap } = session
    return { indexLayout, cleared, counter, gap, events: [...session.events] }
  })
  try {
    return await work()
  } catch (error) {
    await write(function* (session) {
      yield sql`ROLLBACK TO nested`
      Object.assign(session, before)
    })
    throw error
  } finally {
    await write(() => rowsOf(sql`RELEASE nested`))
  }
}
