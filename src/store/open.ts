import type { Store } from './store.js'

/** `location` is a SQLite file or `memory`. Throws a Failure if it cannot be used. */
export async function openStore(location: string): Promise<Store> {
  return (await import('./sqlite/sqlite-store.js')).openSqlite(location)
}
