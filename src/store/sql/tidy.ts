import { sweepUpload } from './files.js'
import { EVERYTHING, limitTo, type Session, type Steps, sql, topicOf } from './statement.js'

export function* clear(session: Session): Steps<void> {
  session.cleared = true
  session.counter = undefined
  yield sql`DELETE FROM records`.reading(EVERYTHING)
  yield sql`DELETE FROM postings`
  yield sql`DELETE FROM counters`
  yield sql`DELETE FROM shelves WHERE shelf <> 'notes'`
  yield sql`DELETE FROM events`
  yield sql`DELETE FROM deliveries`
  yield sql`DELETE FROM claims`
  yield sql`DELETE FROM chunks`
  yield sql`DELETE FROM uploads`
  yield sql`DELETE FROM holdings`
}

const BATCH = 1000

/** Drops a batch of what is out of date, so that no write waits long. Says whether there may be more. */
export function* sweepSome(now: number, before: number): Steps<boolean> {
  const batch = limitTo(BATCH)
  // The second test of `expires` spares a value that another node has just renewed.
  const values = yield sql`DELETE FROM shelves WHERE (shelf, handle) IN
    (SELECT shelf, handle FROM shelves WHERE expires <= ${now} ${batch}) AND expires + 0 <= ${now} RETURNING 1`.owning(
    topicOf('sweep'),
  )
  // Events are nearly in order of time, so that looking at the oldest saves an index on it.
  const events = yield sql`DELETE FROM events WHERE position IN
    (SELECT position FROM events ORDER BY position ${batch}) AND time < ${before} RETURNING 1`
  const deliveries = yield sql`DELETE FROM deliveries WHERE id IN
    (SELECT id FROM deliveries WHERE state <> 'pending' AND due < ${before} ${batch}) RETURNING 1`
  return (yield* sweepUpload(now)) || values.length === BATCH || events.length > 0 || deliveries.length === BATCH
}
