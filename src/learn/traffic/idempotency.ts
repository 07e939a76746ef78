import { credentialsOf } from './credentials.js'
import type { Observation } from './observation.js'

/** The header in which a write has an idempotency key, and a key that only a repeat of the request has too. */
export function idempotencyOf({ entry }: Observation): { name: string; key: string } | undefined {
  const { method, path, request } = entry
  const name = method === 'GET' ? undefined : Object.keys(request.headers).find((one) => /idempoten/.test(one))
  return name === undefined
    ? undefined
    : { name, key: [path, request.headers[name], credentialsOf(entry)[0]?.secret].join(' ') }
}
