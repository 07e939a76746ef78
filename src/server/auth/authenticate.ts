import type { Awaitable } from '../../base/awaitable.js'
import { idInToken } from '../../engine/accounts/tokens.js'
import { Refusal } from '../../engine/refusal.js'
import type { Access, Caller, Requirement, Scheme } from '../../model/authentication.js'
import { SCHEMES } from '../../model/authentication.js'
import type { Exchange } from '../exchange.js'
import { callerFromHook } from '../handlers/run.js'
import type { Service } from '../service.js'
import { type Credential, challengeFor, credentialFor, showScheme } from './credentials.js'
import { callerOfRecord, noSuchTenant, tenantNamedBy } from './record-callers.js'
import { callerOfToken, isIssuedHere } from './tokens.js'

/** An authenticated caller, with any required scopes that it lacks. */
export interface Identity {
  readonly caller: Caller
  /** The scopes that the request requires and the caller does not have. */
  readonly lacks: readonly string[]
}

/**
 * Identifies the caller, or throws `unauthenticated`. Returns `undefined` only if anyone may call and no credential was
 * sent: one that was sent must be valid.
 */
export async function authenticate(
  service: Service,
  exchange: Exchange,
  access: Access,
): Promise<Identity | undefined> {
  let offered = false
  let short: Identity | undefined
  for (const requirement of access.requirements) {
    const credentials = requirement.map(({ scheme }) => credentialFor(exchange, scheme))
    if (credentials.length === 0 || credentials.includes(undefined)) continue
    offered = true
    const identity = await identityUnder(service, exchange, requirement, credentials as Credential[])
    if (identity && service.engine.contract.authentication.accounts) requireMember(service, exchange, identity.caller)
    if (identity?.lacks.length === 0) return identity
    short ??= identity
  }
  if (short) return short
  if (access.anyone && !offered) return undefined
  throw unauthenticated(exchange, access, offered)
}

function requireMember({ engine: { contract } }: Service, exchange: Exchange, { tenant }: Caller): void {
  if ((tenantNamedBy(contract, exchange) ?? tenant) !== tenant) throw noSuchTenant(contract)
}

async function identityUnder(
  service: Service,
  exchange: Exchange,
  requirement: Requirement,
  credentials: readonly Credential[],
): Promise<Identity | undefined> {
  let first: Caller | undefined
  const lacks: string[] = []
  for (const [index, { scheme, scopes }] of requirement.entries()) {
    const caller = await callerUnder(service, exchange, scheme, credentials[index] as Credential)
    // All the credentials of one requirement must belong to the same caller.
    if (!caller || (first && first.id !== caller.id && !service.directory.admitsAll)) return undefined
    first ??= caller
    lacks.push(...scopes.filter((scope) => !caller.roles.includes(scope)))
  }
  return first && { caller: first, lacks }
}

function callerUnder(
  service: Service,
  exchange: Exchange,
  scheme: Scheme,
  credential: Credential,
): Awaitable<Caller | undefined> {
  const { directory, readJwt } = service
  if (scheme.records !== undefined && idInToken(credential.secret) !== undefined)
    return callerOfRecord(service, exchange, scheme.records, credential.secret)
  if (scheme.kind === 'JWT' && readJwt) return readJwt(scheme, credential.secret)
  const needsToken = SCHEMES[scheme.kind].presents !== 'secret'
  if ((needsToken || scheme.kind === 'Bearer') && isIssuedHere(credential.secret))
    return callerOfToken(service, scheme, credential.secret)
  // A caller's secret is not accepted where the scheme needs a token.
  return needsToken && !directory.admitsAll ? undefined : identify(service, exchange, credential)
}

export const identify = (service: Service, exchange: Exchange, credential: Credential): Awaitable<Caller | undefined> =>
  service.directory.identify(credential) ?? callerFromHook(service, exchange, credential)

function unauthenticated({ endpoint, headers }: Exchange, { requirements }: Access, offered: boolean): Refusal {
  const wrongToken = offered && /^Bearer /i.test(headers.authorization ?? '')
  const challenges = requirements.flat().map(({ scheme }) => challengeFor(scheme, wrongToken))
  const ways = new Set(requirements.map((all) => all.map(({ scheme }) => showScheme(scheme)).join(' with ')))
  const cause = offered ? 'The credential is not known, or has expired.' : 'There is no credential.'
  return new Refusal('unauthenticated', `${cause} Send ${[...ways].join('; or ')}.`, {
    headers: { 'WWW-Authenticate': [...new Set(challenges)].sort().reverse().join(', ') },
    at: (requirements[0]?.[0]?.scheme ?? endpoint)?.at,
  })
}
