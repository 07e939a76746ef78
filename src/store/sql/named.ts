import { escapeText, handleOf, unescapeText } from '../keys/text.js'
import type { Shelf } from '../store.js'
import { EVERYTHING, rowsOf, type Steps, scalarOf, sql, topicOf } from './statement.js'

export function* next(counter: string): Steps<number> {
  const handle = handleOf(counter)
  return (yield* scalarOf<number>(
    sql`INSERT INTO counters (handle, name, value) VALUES (${handle}, ${escapeText(counter)}, 1)
      ON CONFLICT (handle) DO UPDATE SET value = counters.value + 1 RETURNING value`.owning(topicOf('counter', handle)),
  )) as number
}

export function* raise(counter: string, value: number): Steps<void> {
  const handle = handleOf(counter)
  yield sql`INSERT INTO counters (handle, name, value)
    VALUES (${handle}, ${escapeText(counter)}, ${Math.max(0, Math.floor(value))})
    ON CONFLICT (handle) DO UPDATE SET value = excluded.value WHERE counters.value < excluded.value`.owning(
    topicOf('counter', handle),
  )
}

export function* counters(): Steps<ReadonlyMap<string, number>> {
  const all = yield* rowsOf<[string, number]>(sql`SELECT name, value FROM counters`.reading(EVERYTHING))
  return new Map(all.map(([name, value]) => [unescapeText(name), value]))
}

export function* recall(shelf: Shelf, name: string, now: number): Steps<string | undefined> {
  const handle = handleOf(name)
  const value = yield* scalarOf<string>(
    sql`SELECT value FROM shelves WHERE shelf = ${shelf} AND handle = ${handle}
      AND (expires IS NULL OR expires > ${now})`.reading(topicOf(shelf, handle)),
  )
  return value === undefined ? undefined : unescapeText(value)
}

export function* keep(shelf: Shelf, name: string, value: string, expires: number | null): Steps<void> {
  const handle = handleOf(name)
  yield sql`INSERT INTO shelves (shelf, handle, name, expires, value)
    VALUES (${shelf}, ${handle}, ${escapeText(name)}, ${expires}, ${escapeText(value)})
    ON CONFLICT (shelf, handle) DO UPDATE SET expires = excluded.expires, value = excluded.value`.owning(
    topicOf(shelf, handle),
  )
}
