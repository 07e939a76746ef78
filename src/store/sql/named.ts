import { END, escapeText, handleOf, unescapeText } from '../keys/text.js'
import type { Shelf } from '../store.js'
import { EVERYTHING, rowsOf, type Steps, scalarOf, sql } from './statement.js'

// Counters need no topics: whoever touches one holds its row until the commit.

export function* next(counter: string): Steps<number> {
  return (yield* scalarOf<number>(
    sql`INSERT INTO counters (handle, name, value) VALUES (${handleOf(counter)}, ${escapeText(counter)}, 1)
      ON CONFLICT (handle) DO UPDATE SET value = counters.value + 1 RETURNING value`,
  )) as number
}

export function* raise(counter: string, value: number): Steps<void> {
  yield sql`INSERT INTO counters (handle, name, value)
    VALUES (${handleOf(counter)}, ${escapeText(counter)}, ${Math.max(0, Math.floor(value))})
    ON CONFLICT (handle) DO UPDATE SET value = excluded.value WHERE counters.value < excluded.value`
}

export function* counters(): Steps<ReadonlyMap<string, number>> {
  const all = yield* rowsOf<[string, number]>(sql`SELECT name, value FROM counters`.reading(EVERYTHING))
  return new Map(all.map(([name, value]) => [unescapeText(name), value]))
}

const topicOf = (shelf: Shelf, handle: string): string => `${END}${shelf} ${handle}${END}`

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
    ON CONFLICT (shelf, handle) DO UPDATE SET expires = excluded.expires, value = excluded.value`.writing([
    topicOf(shelf, handle),
  ])
}
