import { EVERYTHING, type Sql, type Steps, scalarOf, sql } from '../sql/statement.js'
import { PRESENCE } from './locks.js'

/*
 * The nodes that can serve side by side are a generation. The store has the number of the present one, which every
 * read and write checks, and each node shares a lock on the number of its own for as long as it runs.
 */

/** The generation of a node that has not joined one. It is the highest possible, so that none is later. */
export const ANY_GENERATION = 2 ** 31 - 1

export function* storedGeneration(): Steps<number> {
  return (yield* scalarOf<number>(sql`SELECT generation FROM arrangement`)) as number
}

/** Starts a new generation. It runs alone, so that no write of the old generation is under way. */
export function* nextGeneration(): Steps<void> {
  yield sql`UPDATE arrangement SET generation = generation + 1`.reading(EVERYTHING)
}

export const attending = (generation: number): Sql => sql`SELECT pg_advisory_lock_shared(${generation}, ${PRESENCE})`

export function* isAttended(): Steps<boolean> {
  const locks = yield sql`SELECT FROM pg_locks, arrangement
    WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
      AND classid = generation AND objid = ${PRESENCE} AND objsubid = 2`
  return locks.length > 0
}

/** Makes a query fail if the store has another layout by now, or a later generation. */
export const ifCurrent = (query: Sql, revision: number, generation: number): Sql =>
  sql`SELECT * FROM (${query}) AS found WHERE (
    SELECT revision = ${revision} AND generation <= ${generation} OR demand(false, 'The contract has changed')
    FROM arrangement
  )`
