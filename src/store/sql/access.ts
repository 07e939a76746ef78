import type { Awaitable } from '../../base/awaitable.js'
import { count } from '../query/select.js'
import type { Reader, Transaction } from '../store.js'
import { arrange } from './arrange.js'
import { addDelivery, deliveries, nextDelivery } from './deliveries.js'
import { eventInsertion, eventsAfter, lastPosition, positionOf } from './events.js'
import { counters, keep, next, raise, recall } from './named.js'
import { dueRows, entries, insert, nextMove, remove, resources, row, rows, update } from './records.js'
import type { Operation, Sql } from './statement.js'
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
  readonly append: (statement: Sql) => void
  /** Has the counts of requests forgotten at the commit. */
  readonly clearAllowances: () => void
}

export const transactionOn = ({ read, write, append, clearAllowances }: Runner): Transaction =>
  Object.assign(readerOn(read), {
    insert: (row, record) => write((session) => insert(session, row, record)),
    update: (row, content, record) => write((session) => update(session, row, content, record)),
    remove: (row) => write((session) => remove(session, row)),
    next: (counter) => write(() => next(counter)),
    raise: (counter, value) => write(() => raise(counter, value)),
    keep: (shelf, name, value, expires) => write(() => keep(shelf, name, value, expires)),
    addEvent: (event) => append(eventInsertion(event)),
    addDelivery: (delivery) => write((session) => addDelivery(session, delivery)),
    clear: () => {
      clearAllowances()
      return write(clear)
    },
    arrange: (layout) => write((session) => arrange(session, layout)),
  } satisfies Omit<Transaction, keyof Reader>)
