import type { Chunk } from '../store.js'
import { limitTo, rowsOf, type Sql, type Steps, scalarOf, sql, topicOf } from './statement.js'

// A file's chunks are kept for as long as it has a row in `uploads` or in `holdings`.

const chunkInsertion = ({ file, start, bytes }: Chunk): Sql =>
  sql`INSERT INTO chunks (file, start, bytes) VALUES (${file}, ${start}, ${bytes})`

const holdingInsertion = (seq: number, file: string): Sql =>
  sql`INSERT INTO holdings (seq, file) VALUES (${seq}, ${file})`

export function* addChunk(chunk: Chunk, expires: number): Steps<boolean> {
  const { file, start } = chunk
  const upload = yield start === 0
    ? sql`INSERT INTO uploads (file, expires) VALUES (${file}, ${expires}) RETURNING 1`
    : sql`UPDATE uploads SET expires = ${expires} WHERE file = ${file} RETURNING 1`
  if (upload.length > 0) yield chunkInsertion(chunk)
  return upload.length > 0
}

export function* chunkAt(file: string, offset: number): Steps<Chunk | undefined> {
  const [found] = yield* rowsOf<[number, Uint8Array]>(
    sql`SELECT start, bytes FROM chunks WHERE file = ${file} AND start <= ${offset} ORDER BY start DESC LIMIT 1`,
  )
  return found && offset < found[0] + found[1].length ? { file, start: found[0], bytes: found[1] } : undefined
}

/** Ends an upload, and says whether there was one. */
function* endUpload(file: string): Steps<boolean> {
  return (yield sql`DELETE FROM uploads WHERE file = ${file} RETURNING 1`.owning(topicOf('file', file))).length > 0
}

function* isHeld(file: string): Steps<boolean> {
  const holding = sql`SELECT 1 FROM holdings WHERE file = ${file} LIMIT 1`.owning(topicOf('file', file))
  return (yield* scalarOf<number>(holding)) !== undefined
}

const chunkRemoval = (file: string): Sql => sql`DELETE FROM chunks WHERE file = ${file}`

export function* dropUpload(file: string): Steps<void> {
  if (yield* endUpload(file)) yield chunkRemoval(file)
}

export function* holdFile(seq: number, file: string): Steps<boolean> {
  if (!(yield* endUpload(file)) && !(yield* isHeld(file))) return false
  yield sql`${holdingInsertion(seq, file)} ON CONFLICT DO NOTHING`
  return true
}

export function* releaseFiles(seq: number, only: string | undefined): Steps<void> {
  const released = yield* rowsOf<[string]>(
    only === undefined
      ? sql`DELETE FROM holdings WHERE seq = ${seq} RETURNING file`
      : sql`DELETE FROM holdings WHERE seq = ${seq} AND file = ${only} RETURNING file`,
  )
  for (const [file] of released) if (!(yield* isHeld(file))) yield chunkRemoval(file)
}

/** Drops one upload that no request has ended, as after a crash. Says whether there was one. */
export function* sweepUpload(now: number): Steps<boolean> {
  const file = yield* scalarOf<string>(sql`SELECT file FROM uploads WHERE expires <= ${now} ${limitTo(1)}`)
  if (file !== undefined) yield* dropUpload(file)
  return file !== undefined
}
