import { createHmac } from 'node:crypto'
import type { Signature } from '../../model/events.js'
import type { Headers } from '../exchange.js'

export function signatureHeaders(
  signature: Signature | undefined,
  secret: string | undefined,
  id: string,
  body: string,
): Headers {
  if (secret === undefined || !signature || signature.kind === 'none') return {}
  if (signature.kind === 'HMAC-SHA256')
    return { [signature.header]: createHmac('sha256', secret).update(body).digest('hex') }
  // Real time, since the receiver compares it with its own clock.
  const timestamp = String(Math.floor(Date.now() / 1000))
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64')
  return {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`,
  }
}
