import { hash } from 'node:crypto'
import { own } from '../../base/json.js'
import { matchesWeakly } from '../../engine/conditional.js'
import type { Context } from '../../engine/context.js'
import { executeRead, type Outcome } from '../../engine/execute.js'
import { isStoredFile, type StoredFile } from '../../engine/files.js'
import { internal, Refusal } from '../../engine/refusal.js'
import { recordIn } from '../../engine/selection.js'
import type { Chunk, Reader } from '../../store/store.js'
import { attachmentNamed, type ByteRange, rangeIn } from '../../wire/download.js'
import type { Exchange, Headers, Reply } from '../exchange.js'
import type { Service } from '../service.js'
import { problem } from './refuse.js'
import type { ReplyContext } from './reply-context.js'
import { streamOf } from './stream-of.js'

/** The headers that keep a browser from running a file as a page, a script or a style of this origin. */
const INERT: Headers = {
  'X-Content-Type-Options': 'nosniff',
  'Content-Security-Policy': "sandbox; default-src 'none'",
}

/** Answers a `read` with the content of the record's file in `field`. */
export async function fileReply(
  service: Service,
  context: Context,
  replyContext: ReplyContext,
  outcome: Outcome,
  field: string,
): Promise<Reply> {
  const { exchange, call } = replyContext
  const { name: resource } = outcome.resource
  const file = outcome.kind === 'record' ? own(recordIn(outcome.row.json), field) : undefined
  if (outcome.kind !== 'record' || !isStoredFile(file))
    throw new Refusal('not found', `This ${resource} has no ${field}.`, { at: call.endpoint.at, resource })
  const reply = await contentReply(service, context.store, exchange, file)
  if (reply) return reply
  // A write has replaced or deleted the file since its record was read.
  const again = await executeRead(context, call)
  if (again.kind === 'record' && again.row.tag === outcome.row.tag)
    throw internal(new Error(`the store has lost the ${field} of ${resource} ${outcome.row.id}`), call.endpoint.at)
  return fileReply(service, context, replyContext, again, field)
}

/** The reply that sends a file, or as much of it as the request asks for. It is `undefined` if the file is gone. */
async function contentReply(
  service: Service,
  reader: Reader,
  exchange: Exchange,
  file: StoredFile,
): Promise<Reply | undefined> {
  const { name, type, size, digest, key } = file
  const tag = `"${hash('sha256', JSON.stringify([name, type, digest]), 'base64url').slice(0, 24)}"`
  // Who may read a file can change at any time, so no shared cache may keep it, and a browser must ask again.
  const common: Headers = { ...INERT, ETag: tag, 'Accept-Ranges': 'bytes', 'Cache-Control': 'private, no-cache' }
  const { 'if-match': ifMatch, 'if-none-match': ifNoneMatch } = exchange.headers
  if (ifMatch?.split(',').every((each) => ![tag, '*'].includes(each.trim())))
    throw new Refusal('stale', 'This file is not as it was when that ETag was given. Read it again.')
  if (ifNoneMatch !== undefined && matchesWeakly(tag, ifNoneMatch)) return { status: 304, headers: common }
  const isCurrent = exchange.method === 'GET' && (exchange.header('if-range') ?? tag) === tag
  const asked = isCurrent ? rangeIn(exchange.headers.range, size) : undefined
  if (asked === 'unsatisfiable')
    return problem(416, `The file has ${size} bytes.`, undefined, { 'Content-Range': `bytes */${size}` })
  const range = asked ?? { first: 0, last: size - 1 }
  const headers: Headers = {
    ...common,
    'Content-Type': type,
    'Content-Disposition': attachmentNamed(name),
    'Content-Length': String(range.last + 1 - range.first),
    ...(asked && { 'Content-Range': `bytes ${range.first}-${range.last}/${size}` }),
  }
  if (size === 0) return { status: 200, headers }
  const chunk = await reader.chunkAt(key, range.first)
  const pieces = chunk && bytesIn(service.engine.store.reader, chunk, range)
  return pieces && { status: asked ? 206 : 200, headers, stream: streamOf(service, exchange, pieces, 'a file') }
}

/** The bytes of a range, which starts in `opening`. Each chunk is a read of its own, so none waits for the client. */
async function* bytesIn(reader: Reader, opening: Chunk, { first, last }: ByteRange): AsyncGenerator<Uint8Array> {
  for (let chunk: Chunk | undefined = opening; chunk; ) {
    const { file, start, bytes }: Chunk = chunk
    yield bytes.subarray(Math.max(0, first - start), last + 1 - start)
    if (start + bytes.length > last) return
    chunk = await reader.chunkAt(file, start + bytes.length)
  }
  throw new Error('it was replaced or deleted meanwhile')
}
