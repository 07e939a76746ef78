import { statSync } from 'node:fs'
import type { JSONWebKeySet, JWTPayload, JWTVerifyGetKey } from 'jose'
import type { Clock } from '../../base/clock.js'
import { codeOf, Failure, messageOf } from '../../base/failure.js'
import { isList, isScalar, type Json, type JsonObject, own } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { readTextFile } from '../../base/text-file.js'
import type { Caller, Scheme } from '../../model/authentication.js'

type JwtScheme = Extract<Scheme, { kind: 'JWT' }>

export type JwtReader = (scheme: JwtScheme, token: string) => Promise<Caller | undefined>

/** Public-key algorithms only: with any other, whoever can check a token can also make one. */
const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA', 'Ed25519']

/** How soon a token with an unknown key makes the service fetch the keys again. */
const REFETCH_AFTER = 5000
const CLOCK_TOLERANCE_SECONDS = 5

/** These say that the keys could not be had, not that the token is bad. */
const KEY_FAILURES = ['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID']

/** `source` is a JSON Web Key Set: a file, read again when it changes, or a URL. */
export async function jwtReader(source: string, clock: Clock): Promise<JwtReader> {
  const jose = await import('jose')
  const keys = /^https?:\/\//i.test(source)
    ? jose.createRemoteJWKSet(new URL(source), { cooldownDuration: REFETCH_AFTER })
    : keysInFile(source, jose.createLocalJWKSet)
  return async (scheme, token) => {
    const { issuer, audience } = scheme
    try {
      const { payload } = await jose.jwtVerify(token, keys, {
        issuer,
        audience,
        algorithms: ALGORITHMS,
        requiredClaims: ['sub', 'exp'],
        currentDate: new Date(clock.now()),
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      })
      return callerIn(payload, scheme)
    } catch (error) {
      if (error instanceof jose.errors.JOSEError && !KEY_FAILURES.includes(codeOf(error) ?? '')) return undefined
      throw new Error(`cannot get the keys for JWTs: ${messageOf(error)}`, { cause: error })
    }
  }
}

/** The time from which a token is refused for its age. It does not check the token. */
export async function expiryOfJwt(token: string): Promise<number | undefined> {
  const { decodeJwt } = await import('jose')
  try {
    const { exp } = decodeJwt(token)
    return typeof exp === 'number' ? (Math.ceil(exp) + CLOCK_TOLERANCE_SECONDS) * 1000 : undefined
  } catch {
    // It is a credential of another scheme.
    return undefined
  }
}

function keysInFile(file: string, create: (set: JSONWebKeySet) => JWTVerifyGetKey): JWTVerifyGetKey {
  const stamp = (): string => {
    const stats = statSync(file, { throwIfNoEntry: false })
    return `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`
  }
  const read = (): JWTVerifyGetKey => {
    const text = readTextFile(file)
    try {
      return create(JSON.parse(text) as JSONWebKeySet)
    } catch (error) {
      throw new Failure(
        `${file} is not a JSON Web Key Set: ${messageOf(error)}`,
        'It must be JSON of the form {"keys": [{"kty": …}, …]}.',
      )
    }
  }
  let [readAt, keys] = [stamp(), read()]
  return (header, token) => {
    const now = stamp()
    if (now !== readAt) [readAt, keys] = [now, read()]
    return keys(header, token)
  }
}

function callerIn(payload: JWTPayload, { rolesClaim, tenantClaim }: JwtScheme): Caller | undefined {
  // A claim's name may be a URL, with dots of its own, or a path into nested claims.
  const claim = (name: string | undefined): Json | undefined =>
    name === undefined
      ? undefined
      : (own(payload as JsonObject, name) ?? valueAt(payload as JsonObject, name.split('.')))
  const [roles, tenant] = [claim(rolesClaim), claim(tenantClaim)]
  if (
    typeof payload.sub !== 'string' ||
    payload.sub === '' ||
    (tenantClaim !== undefined && (!isScalar(tenant) || tenant === ''))
  )
    return undefined
  return {
    id: payload.sub,
    roles: isList(roles)
      ? roles.filter((role) => typeof role === 'string')
      : typeof roles === 'string'
        ? roles.split(/\s+/).filter(Boolean)
        : [],
    tenant: isScalar(tenant) ? String(tenant) : undefined,
  }
}
