import { preciseNow } from '../../base/clock.js'
import { isObject } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { type Scheme, secretFor, type TokenScheme } from '../../model/authentication.js'
import { ifStated } from '../../model/open.js'
import { encodePercent } from '../../wire/percent.js'
import { type HttpReply, type HttpRequest, jsonOf } from '../exchange/message.js'
import { FORM } from '../exchange/schemas.js'
import { showReply } from '../exchange/verdict.js'
import { type Credential, variableFor } from '../http/credentials.js'
import type { Actor } from '../oracle/actor.js'
import { Skip } from '../skip.js'
import type { Sent, Transport } from './transport.js'

/** The grant that needs no browser, if the scheme has one. */
export const grantOf = ({ grants = ['client_credentials'] }: TokenScheme): string | undefined =>
  ['client_credentials', 'password'].find((grant) => grants.includes(grant))

export function tokenIn(reply: HttpReply): string | undefined {
  const body = jsonOf(reply)
  const token = reply.status === 200 && isObject(body) ? body.access_token : undefined
  return typeof token === 'string' && /^[!-~]+$/.test(token) ? token : undefined
}

const USUAL_LIFE = 600_000

interface Token {
  readonly token: string
  /** When to ask for a new one. */
  readonly renew: number
}

/** Gets and keeps the callers' access tokens. */
export class Tokens {
  readonly #kept = new Map<string, Promise<Token>>()

  constructor(
    private readonly transport: Transport,
    private readonly basePath: string,
  ) {}

  /** Sends a form to the token path, with the client's id and secret as RFC 6749 asks. */
  ask(scheme: TokenScheme, form: string, client?: Pick<Credential, 'user' | 'secret' | 'variable'>): Promise<Sent> {
    const { tokenPath, name, at } = scheme
    const { prefix } = this.transport.client
    const isBelowBase = tokenPath.startsWith(`${this.basePath}/`)
    const root = prefix.endsWith(this.basePath) ? prefix.slice(0, prefix.length - this.basePath.length) : ''
    const target = isBelowBase ? tokenPath.slice(this.basePath.length) : tokenPath
    const request: HttpRequest = { method: 'POST', target, headers: { 'content-type': FORM }, body: Buffer.from(form) }
    const credentials = client
      ? [
          {
            ...client,
            scheme: { kind: 'Basic', name, at } as const,
            user: encodePercent(client.user),
            secret: encodePercent(client.secret),
          },
        ]
      : []
    return this.transport.send({ request, credentials, prefix: isBelowBase ? prefix : root, isHarmless: true })
  }

  askAs(scheme: TokenScheme, actor: Actor, scopes: readonly string[] = []): Promise<Sent> {
    const [grant, client] = [grantOf(scheme), ownCredential(scheme, actor)]
    const form = {
      grant_type: grant,
      ...(grant === 'password' && { username: client.user, password: client.secret }),
      ...(scopes.length > 0 && { scope: scopes.join(' ') }),
    }
    const pairs = Object.entries(form).map(([name, value = '']) => `${name}=${encodePercent(value)}`)
    return this.ask(scheme, pairs.join('&'), client)
  }

  /** The actor's credential for a scheme. A token is asked for with these scopes, and kept for a third of its life. */
  async credential(scheme: Scheme, scopes: readonly string[], actor: Actor): Promise<Credential> {
    if (!('tokenPath' in scheme)) return ownCredential(scheme, actor)
    const key = [scheme.name, actor.id, ...scopes].join(' ')
    const kept = this.#kept.get(key)
    // Requests that find the token too old at the same time share one new token.
    if (!kept || ((await kept).renew <= preciseNow() && this.#kept.get(key) === kept))
      this.#kept.set(key, this.#fetch(scheme, scopes, actor))
    const { token } = await (this.#kept.get(key) as Promise<Token>)
    return { scheme, user: actor.id, secret: token, variable: variableFor(actor.id, 'token') }
  }

  async #fetch(scheme: TokenScheme, scopes: readonly string[], actor: Actor): Promise<Token> {
    const { reply, span } = await this.askAs(scheme, actor, scopes)
    const token = tokenIn(reply)
    // A caller who may not have those scopes still gets its usual token, so that it can be seen to be refused.
    if (token === undefined && scopes.length > 0) return this.#fetch(scheme, [], actor)
    if (token === undefined) throw new Skip(`${scheme.tokenPath} gave ${actor.id} no token, but ${showReply(reply)}`)
    const seconds = Number(valueAt(jsonOf(reply), ['expires_in']))
    const life = Math.min(seconds > 0 ? seconds * 1000 : USUAL_LIFE, ifStated(scheme.lifetime) ?? USUAL_LIFE)
    return { token, renew: span.sent + life / 3 }
  }
}

/** The actor's own secret for a scheme, which for a scheme with tokens is the client's secret. */
export function ownCredential(scheme: Scheme, actor: Actor): Credential {
  const isOwn = Object.hasOwn(actor.secrets ?? {}, scheme.name)
  const variable = variableFor(actor.id, ...(isOwn ? [scheme.name] : []), 'secret')
  return { scheme, user: actor.id, secret: secretFor(actor, scheme.name) ?? '', variable }
}
