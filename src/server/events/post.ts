import type { LookupAddress } from 'node:dns'
import type { LookupFunction } from 'node:net'
import type { Headers } from '../exchange.js'
import { addressesOf, type Targets } from './targets.js'

const aborted = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason), { once: true }))

/** The status and the `Retry-After` header of a webhook receiver's reply. */
export interface Receipt {
  readonly status: number
  readonly retryAfter: string | undefined
}

/** Posts a body, or sends it by another method. It follows no redirect, and reads nothing of the reply's body. */
export async function post(
  url: URL,
  headers: Headers,
  body: string | Buffer | undefined,
  targets: Targets,
  signal: AbortSignal,
  method = 'POST',
): Promise<Receipt> {
  const addresses = await Promise.race([addressesOf(url, targets), aborted(signal)])
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'))
  const lookup: LookupFunction = (_, { all }, done) => {
    const { address, family } = addresses[0] as LookupAddress
    process.nextTick(() => (all ? done(null, [...addresses]) : done(null, address, family)))
  }
  return new Promise((resolve, reject) => {
    const sent = {
      ...(body !== undefined && { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(body) }),
      'User-Agent': 'Ninefold',
      ...headers,
    }
    const outgoing = request(url, { method, headers: sent, agent: false, lookup, signal }, (reply) => {
      resolve({ status: reply.statusCode ?? 0, retryAfter: reply.headers['retry-after'] })
      reply.destroy()
    })
    outgoing.on('error', (error) => reject(signal.aborted ? signal.reason : error)).end(body)
  })
}
