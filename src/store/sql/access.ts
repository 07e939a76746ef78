import type { Awaitable } from '../../base/awaitable.js'
import { type JsonObject, parseJson } from '../../base/json.js'
import { count } from '../query/select.js'
import type { Reader, RowContent, Transaction } from '../store.js'
import { arrange } from './arrange.js'
import { addDelivery, deliveries, nextDelivery } from './deliveries.js'
import { eventInsertion, eventsAfter, lastPosition, positionOf } from './events.js'
import { counters, keep, next, raise, recall } from './named.js'
import { dueRows, entries, insert, nextMove, remove, resources, row, rows, update } from './records.js'
import { type Operation, rowsOf, type Session, type Sql, type Steps, sql } from './statement.js'
import { clear } from './tidy.js'

export type Run = <T>(operation: Operation<T>) => Awaitable<T>

/** A reader, given a database's way to run operations. */
export const readerOn = (read: Run): Reader => ({
  rows: (query) => read((session) => rows(session, query)),
  entries: (query) => read((session) => entries(session, query)),
  count: (selection) => read((session) => count(session, selection)),
  row: (seq) => read(() => row(seq)),
  dueRows: (now, limit) => read(() => dueRows(now, limit)),
  nextDue: () =>
    read(function* (session) {
      return { move: yield* nextMove(), delivery: yield* nextDelivery(session) }
    }),
  resources: () => read(resources),
  counters: () => read(counters),
  recall: (shelf, name, now) => read(() => recall(shelf, name, now)),
  eventsAfter: (position, limit) => read((session) => eventsAfter(session, position, limit)),
  positionOf: (eventId) => read(() => positionOf(eventId)),
  lastPosition: () => read(lastPosition),
  deliveries: (limit) => read(() => deliveries(limit)),
})

export interface Runner {
  readonly read: Run
  readonly write: Run
  /** Writes an event, at any time up to the commit. */
  readonly append: (event: Sql) => void
}

export const transactionOn = ({ read, write, append }: Runner): Transaction =>
  Object.assign(readerOn(read), {
    insert: (row, record) => write(withRecord(row, record, (session, same) => insert(session, row, same))),
    update: (row, content, record) =>
      write(withRecord(content, record, (session, same) => update(session, row, content, same))),
    remove: (row) => write((session) => remove(session, row)),
    next: (counter) => write((session) => next(session, counter)),
    raise: (counter, value) => write((session) => raise(session, counter, value)),
    keep: (shelf, name, value, expires) => write(() => keep(shelf, name, value, expires)),
    addEvent: (event) => append(eventInsertion(event)),
    addDelivery: (delivery) => write((session) => addDelivery(session, delivery)),
    nested: (work) => nested(write, work),
    clear: () => write(clear),
    arrange: (layout) => write((session) => arrange(session, layout)),
  } satisfies Omit<Transaction, keyof Reader>)

/** An operation that is done again reads the record from its text, since the caller may have changed the object. */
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
    const { arrangement, cleared, counter } = session
    return { arrangement, cleared, counter, events: [...session.events] }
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
