import { showSize } from '../../base/quantity.js'
import { Refusal } from '../../engine/refusal.js'
import type { Limit } from '../../model/limits.js'
import { decompress } from '../../wire/content-coding.js'
import type { Ceilings } from '../ceilings.js'
import type { Exchange } from '../exchange.js'

export const isCompressed = ({ body, headers }: Exchange): boolean =>
  body !== undefined && headers['content-encoding'] !== undefined

/** Replaces the body with what its `Content-Encoding` stands for. The limit on a body holds for that size too. */
export async function decompressBody(exchange: Exchange, limit: Limit | undefined, ceilings: Ceilings): Promise<void> {
  const most = limit?.value ?? ceilings.bodySize
  const seen = await decompress(exchange.body ?? Buffer.alloc(0), exchange.headers['content-encoding'], most)
  if (Buffer.isBuffer(seen)) {
    exchange.body = seen.length > 0 ? seen : undefined
    return
  }
  if (seen.cause === 'size')
    throw new Refusal('too large', `Decompressed, the body is larger than ${showSize(most)}.`, { at: limit?.at })
  if (seen.cause === 'coding')
    throw new Refusal('wrong media type', `The body ${seen.unseen}. Send it in one of those, or uncompressed.`, {
      headers: { 'Accept-Encoding': 'gzip, deflate, br' },
    })
  throw new Refusal('malformed', `The body ${seen.unseen}. Send it whole, in the Content-Encoding that it names.`)
}
