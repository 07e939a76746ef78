import { hash, randomBytes } from 'node:crypto'

const TOKEN = /^nfr_([\w-]+)\.[\w-]{43}$/

/** A new token for the record with this id. It holds the id, by which the store finds a record in whichever tenant. */
export const newToken = (id: string): string =>
  `nfr_${Buffer.from(id).toString('base64url')}.${randomBytes(32).toString('base64url')}`

/** The id of the record that a token claims to be of. Undefined if it has not the form of a token. */
export function idInToken(token: string): string | undefined {
  const encoded = TOKEN.exec(token)?.[1]
  return encoded && Buffer.from(encoded, 'base64url').toString()
}

export const digestOf = (token: string): string => `sha256:${hash('sha256', token)}`

export const isDigest = (text: string): boolean => /^sha256:[\da-f]{64}$/.test(text)
