import DataLoader from 'dataloader'
import { type Rows, type Sql, sql } from '../sql/statement.js'

/** Finds one row by its key. The keys that are asked for together go into one statement. */
export type Lookup<Key> = DataLoader<Key, Rows>

/** `statement` finds the rows of any of the keys, and has the key as its last column. */
export function lookupBy<Key>(
  statement: (keys: readonly Key[]) => Sql,
  send: (statement: Sql) => Promise<Rows>,
  options?: DataLoader.Options<Key, Rows>,
): Lookup<Key> {
  return new DataLoader(async (keys) => {
    const found = new Map((await send(statement(keys))).map((row) => [row.at(-1), [row]]))
    return keys.map((key) => found.get(key) ?? [])
  }, options)
}

/** What a statement that is `finding` a handle gives, for several at once. */
export const rowsByHandle = (handles: readonly string[]): Sql =>
  sql`SELECT seq, json, tag, entered, due, handle FROM records WHERE handle = ANY (CAST(${handles} AS text[]))`
