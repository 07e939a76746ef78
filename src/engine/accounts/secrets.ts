import { type Json, type JsonObject, own, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { type Field, fieldWith, type Resource } from '../../model/resources.js'
import type { Context, DraftContext } from '../context.js'
import { hashPassword, isPasswordHash } from './passwords.js'
import { digestOf, isDigest, newToken } from './tokens.js'

export const holdsSecrets: (resource: Resource) => boolean = memo((resource: Resource) =>
  (['password', 'token'] as const).some((rule) => fieldWith(resource, rule)),
)

/** Whether a value is the hash of a password, which need not fit what its field allows a client to send. */
export const isSealed = ({ rules }: Field, value: Json | undefined): boolean =>
  rules.has('password') && typeof value === 'string' && isPasswordHash(value)

/** Puts a hash in the place of a draft's new password, and gives a new session or key the digest of a new token. */
export async function sealSecrets({ draft: { resource, record, stored }, inputs }: DraftContext): Promise<void> {
  const [password, token, unstored] = (['password', 'token', 'session token'] as const).map((rule) =>
    fieldWith(resource, rule),
  )
  if (unstored) delete record[unstored.name]
  const given = password && own(record, password.name)
  if (password && typeof given === 'string') {
    // Only a data file, a handler or the console gives a password that is not hashed yet, or a hash to keep.
    const hash = inputs.secrets?.hashes.get(given) ?? (isPasswordHash(given) ? given : await hashPassword(given))
    setOwn(record, password.name, hash)
  }
  if (!token || stored || isDigest(String(own(record, token.name)))) return
  const made = newToken(String(own(record, resource.id.name)))
  inputs.secrets?.tokens.set(digestOf(made), made)
  setOwn(record, token.name, digestOf(made))
}

/** A record with the token that this request's reply may show in it: one that it made, or that of the user's session. */
export function withToken({ inputs: { secrets } }: Context, resource: Resource, record: JsonObject): JsonObject {
  const [token, ofSession] = [fieldWith(resource, 'token'), fieldWith(resource, 'session token')]
  if (token) return { ...record, [token.name]: secrets?.tokens.get(String(own(record, token.name))) }
  const session = secrets?.session
  return ofSession && session?.user === String(own(record, resource.id.name))
    ? { ...record, [ofSession.name]: session.token }
    : record
}
