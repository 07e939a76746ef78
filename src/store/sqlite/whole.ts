import type { Purpose, WholeStore } from '../dump/whole-store.js'
import { sql } from '../sql/statement.js'
import { SQLITE } from './dialect.js'
import { resultCodeOf } from './driver.js'
import { explain, openFile, openFileToRead } from './file.js'

export function wholeFile(file: string, purpose: Purpose): WholeStore {
  const connection = purpose === 'dump' ? openFileToRead(file) : openFile(file)
  connection.query(sql`BEGIN`)
  return {
    dialect: SQLITE,
    run: (steps) => connection.run(steps),
    sendAll: (statements) => statements.map((statement) => connection.query(statement)),
    // Without `OR FAIL`, it would first copy every page that it changes.
    insertMany: 'INSERT OR FAIL',
    format: sql`PRAGMA user_version`,
    lastNumber: (table) => sql`SELECT seq FROM sqlite_sequence WHERE name = ${table}`,
    skipTo: (table, last) => [
      sql`DELETE FROM sqlite_sequence WHERE name = ${table}`,
      sql`INSERT INTO sqlite_sequence (name, seq) VALUES (${table}, CAST(${last} AS INTEGER))`,
    ],
    isDuplicate: (error) => resultCodeOf(error) === 'SQLITE_CONSTRAINT',
    explain: (error) => explain(error, file),
    close: () => connection.close(),
  }
}
