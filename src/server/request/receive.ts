import { showSize } from '../../base/quantity.js'
import { Refusal } from '../../engine/refusal.js'
import type { Limit } from '../../model/limits.js'
import type { Ceilings } from '../ceilings.js'
import type { Exchange } from '../exchange.js'
import { Deadline } from './deadline.js'
import { decompressBody, isCompressed } from './decompress.js'

/**
 * Takes a body that has already arrived whole, as most have, and returns whether it did. This avoids the cost of the
 * stream's events.
 */
export function takeArrived(exchange: Exchange, limit: Limit | undefined, ceilings: Ceilings): boolean {
  const { request } = exchange
  if (!request.complete || request.destroyed || request.readableLength > (limit?.value ?? ceilings.bodySize))
    return false
  exchange.body = (request.read() as Buffer | null) ?? undefined
  return true
}

/** Reads the body into the exchange, holding no more of it than the limit. */
export function receive(
  exchange: Exchange,
  limit: Limit | undefined,
  ceilings: Ceilings,
  deadline: Deadline | undefined,
): Promise<void> {
  const { request, headers } = exchange
  const most = limit?.value ?? ceilings.bodySize
  const tooLarge = (): Refusal =>
    new Refusal('too large', `The body is larger than ${showSize(most)}.`, { at: limit?.at })
  if (Number(headers['content-length']) > most) throw tooLarge()
  const reading = new Promise<void>((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    const cutOff = (): void => reject(new Refusal('malformed', 'The connection closed before the body ended.'))
    if (request.destroyed) cutOff()
    request.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= most) chunks.push(chunk)
      else if (size - chunk.length <= most) reject(tooLarge())
    })
    request.on('end', () => {
      if (size > 0 && size <= most) exchange.body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)
      resolve()
    })
    request.on('error', cutOff)
  })
  return deadline ? deadline.race(reading) : reading
}

/** Reads the body of a request to one of the service's own paths, which no endpoint's limits cover. */
export async function receiveOwn(exchange: Exchange, limit: Limit | undefined, ceilings: Ceilings): Promise<void> {
  const deadline = Deadline.for(exchange.hasBody, undefined, ceilings)
  try {
    if (exchange.hasBody) await receive(exchange, limit, ceilings, deadline)
    if (isCompressed(exchange)) await decompressBody(exchange, limit, ceilings)
  } finally {
    deadline?.end()
  }
}
