import { hash } from 'node:crypto'
import { canonicalJson } from '../../base/json.js'
import type { WriteContext } from '../../engine/context.js'
import { Refusal } from '../../engine/refusal.js'
import type { Limit } from '../../model/limits.js'
import type { StatedEndpoint } from '../../model/openness.js'
import type { Exchange, Headers, Reply } from '../exchange.js'
import { queryWithoutKeys } from './links.js'

export interface IdempotencyKey {
  /** A digest of the caller and its key. */
  readonly name: string
  /** A digest of the path, query, version and body. */
  readonly request: string
}

interface Kept {
  readonly request: string
  readonly status: number
  readonly headers: Headers
  readonly body?: string
  readonly bytes?: string
}

export function idempotencyKeyOf(exchange: Exchange, endpoint: StatedEndpoint): IdempotencyKey | undefined {
  const header = endpoint.settings.idempotencyHeader
  const key = header !== undefined && exchange.method === 'POST' ? exchange.header(header.toLowerCase()) : undefined
  if (!key) return undefined
  const { caller, path, version = null, parsed, body, files } = exchange
  const who = caller ? [caller.tenant ?? null, caller.id] : [exchange.address]
  // The draft standard writes the key in quotes, and most clients without.
  const name = hash('sha256', JSON.stringify([who, key.replace(/^"(.*)"$/, '$1')]))
  // The value, not the bytes: a client that retries may order its keys differently.
  const sent = parsed ?? body?.toString('base64') ?? null
  const query = String(queryWithoutKeys(exchange, endpoint))
  const contents = files?.size ? [Object.fromEntries([...files].map(([part, { digest }]) => [part, digest]))] : []
  return { name, request: hash('sha256', canonicalJson([path, query, version, sent, ...contents])) }
}

/** The reply that the key had before, or else that of `work`, which is kept if it is a success. */
export async function onlyOnce(
  context: WriteContext,
  key: IdempotencyKey,
  kept: Limit | undefined,
  work: (context: WriteContext) => Promise<Reply | Refusal>,
): Promise<Reply | Refusal> {
  const replay = await replayOf(context, key)
  if (replay) return replay
  const reply = await work(context)
  if (!(reply instanceof Refusal)) await keepReply(context, key, reply, kept)
  return reply
}

async function replayOf({ store, now }: WriteContext, key: IdempotencyKey): Promise<Reply | undefined> {
  const text = await store.getValue('replies', key.name, now)
  if (text === undefined) return undefined
  const { request, status, headers, body, bytes } = JSON.parse(text) as Kept
  if (request !== key.request)
    throw new Refusal(
      'key reused',
      'This key was used with another path, version or body. Send a new key for a new request.',
    )
  return { status, headers, body: bytes === undefined ? body : Buffer.from(bytes, 'base64') }
}

async function keepReply(
  { store, now }: WriteContext,
  { name, request }: IdempotencyKey,
  { status, headers, body }: Reply,
  kept: Limit | undefined,
): Promise<void> {
  const reply: Kept = {
    request,
    status,
    headers,
    ...(typeof body === 'string' ? { body } : { bytes: body?.toString('base64') }),
  }
  await store.setValue('replies', name, JSON.stringify(reply), kept ? now + kept.value : null)
}
