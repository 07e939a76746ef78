import { codeOf } from '../../base/failure.js'
import { NUMBERED, type Numbered, type Purpose, type WholeStore } from '../dump/whole-store.js'
import { type Sql, sql } from '../sql/statement.js'
import { run } from './connection.js'
import { openDatabase, openDatabaseToRead } from './database.js'
import { POSTGRES } from './dialect.js'
import { explain } from './errors.js'
import { GATE } from './locks.js'

const sequenceOf = (table: Numbered): Sql => sql`pg_get_serial_sequence(${table}, ${NUMBERED[table]})`

export async function wholeDatabase(url: string, purpose: Purpose): Promise<WholeStore> {
  const { connection } = await (purpose === 'dump' ? openDatabaseToRead(url) : openDatabase(url))
  const begin =
    purpose === 'dump'
      ? [sql`BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY`]
      : [sql`BEGIN`, sql`SELECT pg_advisory_xact_lock(${GATE})`]
  // The other end of a pipe may take its time.
  await connection.sendAll([sql`SET idle_in_transaction_session_timeout = 0`, ...begin])
  return {
    dialect: POSTGRES,
    run: (steps) => run(steps, connection.send),
    sendAll: (statements) => connection.sendAll(statements),
    insertMany: 'INSERT',
    format: sql`SELECT version FROM store_format`,
    lastNumber: (table) => sql`SELECT pg_sequence_last_value(${sequenceOf(table)})`,
    skipTo: (table, last) => [sql`SELECT setval(${sequenceOf(table)}, ${last})`],
    isDuplicate: (error) => codeOf(error) === '23505',
    explain: (error) => explain(error, url),
    close: () => connection.end(),
  }
}
