import { Failure } from '../base/failure.js'

/**
 * The migrations that a store of format `version` still needs. A store's version is the number of migrations that it
 * has had, so a list of them only ever grows, and none that was released may change.
 */
export function migrationsFrom<Migration>(version: number, all: readonly Migration[], store: string): Migration[] {
  if (version <= all.length) return all.slice(version)
  throw new Failure(
    `${store} is in store format ${version}, and this version of Ninefold knows formats up to ${all.length}.`,
    'Use the newer Ninefold that wrote it. Nothing was changed.',
  )
}
