import { Failure } from '../../base/failure.js'
import { isPostgres } from '../location.js'
import type { Purpose, WholeStore } from './whole-store.js'

export async function openWhole(location: string, purpose: Purpose): Promise<WholeStore> {
  if (isPostgres(location)) return (await import('../postgres/whole.js')).wholeDatabase(location, purpose)
  if (location !== 'memory') return (await import('../sqlite/whole.js')).wholeFile(location, purpose)
  throw new Failure(
    `A store in memory ends with its process, so there is nothing to ${purpose}.`,
    'Give --db a SQLite file or a postgres:// URL.',
  )
}
