import { isObject, own } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Entry } from '../../har/entry.js'
import { isSecretName } from '../../har/secrets.js'
import { parseCookies } from '../../wire/cookies.js'
import { parseQuery } from '../../wire/query.js'
import { bodyOf, isSuccess } from './observation.js'

/** Something in a request that may be its credential, described as a row of part 5 would describe it. */
export interface Credential {
  readonly kind: 'API key' | 'Basic' | 'Bearer'
  readonly where?: string
  readonly secret: string
}

const SESSION = /sess|auth|token|jwt|^sid$|\.sid$/i
const FORGERY_GUARD = /[cx]srf|expir/i

export const schemeOf = ({ kind, where }: Credential): string => where ?? kind

/** The credentials that a request offers, the likeliest first. */
export const credentialsOf = memo(({ request: { headers }, search }: Entry): Credential[] => {
  const key = (where: string, secret: string): Credential => ({ kind: 'API key', where, secret })
  const isKey = (name: string): boolean => isSecretName(name) && !FORGERY_GUARD.test(name)
  const { authorization, cookie = '', ...others } = headers
  return [
    ...(authorization ? [fromAuthorization(authorization)] : []),
    ...Object.entries(others).flatMap(([name, value]) => (isKey(name) ? key(`header ${headerName(name)}`, value) : [])),
    ...[...parseQuery(search)].flatMap(([name, [value = '']]) => (isKey(name) ? key(`query ${name}`, value) : [])),
    ...[...parseCookies(cookie)].flatMap(([name, value]) =>
      SESSION.test(name) && !FORGERY_GUARD.test(name) ? key(`cookie ${name}`, value) : [],
    ),
  ].filter(({ secret }) => secret !== '')
})

/** A header's name as it is usually written. */
export const headerName = (name: string): string => name.replace(/(^|-)[a-z]/g, (start) => start.toUpperCase())

function fromAuthorization(value: string): Credential {
  const [, word, secret = value] = /^([A-Za-z][\w-]{0,19}) +(.+)$/.exec(value) ?? []
  if (/^basic$/i.test(word ?? '')) return { kind: 'Basic', secret }
  if (/^bearer$/i.test(word ?? '')) return { kind: 'Bearer', secret }
  return { kind: 'API key', where: `header Authorization${word ? `: ${word}` : ''}`, secret }
}

/** Whether a client asked for an OAuth token with its own credentials, and got one. */
export function isTokenRequest(entry: Entry): boolean {
  if (entry.method !== 'POST' || !isSuccess(entry) || !entry.request.body?.includes('client_credentials')) return false
  return issuedBy(entry) !== undefined
}

export function issuedBy({ reply }: Entry): { token: string; lifetime: number | undefined } | undefined {
  const body = bodyOf(reply)
  const [token, lifetime] = isObject(body) ? [own(body, 'access_token'), own(body, 'expires_in')] : []
  return typeof token === 'string'
    ? { token, lifetime: typeof lifetime === 'number' ? lifetime * 1000 : undefined }
    : undefined
}

/** Tells who made a request. A token counts as the client that it was issued to. */
export class Callers {
  readonly #names = new Map<string, string>()

  constructor(tokenRequests: readonly Entry[]) {
    for (const entry of tokenRequests) {
      const [issued, form] = [issuedBy(entry), bodyOf(entry.request)]
      const basic = Buffer.from(credentialsOf(entry)[0]?.secret ?? '', 'base64').toString()
      const client = (isObject(form) && own(form, 'client_secret')) || basic.slice(basic.indexOf(':') + 1)
      if (issued) this.#names.set(issued.token, this.#nameFor(String(client)))
    }
  }

  /** A made-up name for the caller, or undefined for a request with no credential. */
  of(entry: Entry): string | undefined {
    const [credential] = credentialsOf(entry)
    return credential && this.#nameFor(credential.secret)
  }

  #nameFor(secret: string): string {
    const name = this.#names.get(secret) ?? `caller-${this.#names.size + 1}`
    this.#names.set(secret, name)
    return name
  }
}
