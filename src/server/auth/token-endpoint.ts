import type { Caller, TokenScheme } from '../../model/authentication.js'
import { type Declared, responseFor } from '../../model/declared.js'
import { ifStated } from '../../model/open.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { type Exchange, type Headers, jsonReply, type Reply } from '../exchange.js'
import { countAgainst } from '../request/admit.js'
import { receiveOwn } from '../request/receive.js'
import type { Service } from '../service.js'
import { identify } from './authenticate.js'
import { basicPair } from './credentials.js'
import { TokenError, tokenOperationOf, tokenParameters } from './token-request.js'
import { newToken } from './tokens.js'

const UNCACHED: Headers = { 'Cache-Control': 'no-store', Pragma: 'no-cache' }

export async function issueToken(service: Service, exchange: Exchange, scheme: TokenScheme): Promise<Reply> {
  const { limits } = service.engine.contract
  const byAddress = limits.rates.filter(({ per }) => per === 'address')
  if (byAddress.length > 0) await countAgainst(service, exchange, byAddress)
  await receiveOwn(exchange, limits.bodySize, service.ceilings)
  exchange.source = 'stated'
  try {
    const declared = tokenOperationOf(service.engine.contract, scheme)
    const form = await tokenParameters(exchange, scheme, declared, service.ceilings)
    const caller = await callerFor(service, exchange, scheme, form)
    exchange.caller = caller
    const lifetime = ifStated(scheme.lifetime)
    const token = {
      access_token: await newToken(service, scheme, caller),
      token_type: bearerAsDeclared(declared),
      expires_in: lifetime === undefined ? undefined : Math.floor(lifetime / 1000),
      // A token always has all of its caller's roles, so a client that asked for a scope is told what it got.
      scope: form.has('scope') && !service.directory.admitsAll ? caller.roles.join(' ') : form.get('scope'),
    }
    return jsonReply(200, JSON.stringify(token), UNCACHED)
  } catch (error) {
    if (!(error instanceof TokenError)) throw error
    const body = JSON.stringify({ error: error.code, error_description: error.message })
    return error.code === 'invalid_client'
      ? jsonReply(401, body, { ...UNCACHED, 'WWW-Authenticate': 'Basic realm="api"' })
      : jsonReply(400, body, UNCACHED)
  }
}

/**
 * The `token_type` to send: "Bearer", spelt as the OpenAPI document declares it. The standard allows any letter case,
 * but a document may allow only one.
 */
function bearerAsDeclared(declared: Declared | undefined): string {
  const schema = declared && responseFor(declared, 200)?.content[0]?.schema
  const type = schema && propertiesOf(schema).get('token_type')
  const words = type && flatten(type).enum?.filter((word) => typeof word === 'string')
  return words?.find((word) => word.toLowerCase() === 'bearer') ?? 'Bearer'
}

async function callerFor(
  service: Service,
  exchange: Exchange,
  scheme: TokenScheme,
  form: ReadonlyMap<string, string>,
): Promise<Caller> {
  const { admitsAll } = service.directory
  const grant = form.get('grant_type')
  if (grant === undefined) throw new TokenError('invalid_request', 'grant_type is missing.')
  // The service has no page on which a person could agree, so it has given out no code that it could check.
  const grants = (scheme.grants ?? ['client_credentials']).filter((each) => admitsAll || each !== 'authorization_code')
  if (!grants.includes(grant))
    throw new TokenError(
      'unsupported_grant_type',
      `grant_type must be ${grants.join(' or ') || 'one that this service does not offer'}.`,
    )

  const known = async (id: string | undefined, secret: string | undefined): Promise<Caller | undefined> =>
    id === undefined || secret === undefined
      ? undefined
      : identify(service, exchange, { scheme: scheme.name, id, secret })
  if (grant !== 'client_credentials') {
    const caller =
      grant === 'password'
        ? await known(form.get('username'), form.get('password'))
        : await known(form.get('client_id') ?? '', form.get('code'))
    if (caller) return caller
    throw new TokenError(
      'invalid_grant',
      grant === 'password' ? 'The username or the password is wrong.' : 'code is missing.',
    )
  }
  const basic = basicPair(exchange)
  if (basic && form.has('client_secret'))
    throw new TokenError('invalid_request', 'Send the secret in Authorization or in the body, not in both.')
  // The standard has the pair form-encoded, and many clients send it as it is.
  const caller = basic
    ? ((await known(formDecoded(basic.id), formDecoded(basic.secret))) ?? (await known(basic.id, basic.secret)))
    : await known(form.get('client_id'), form.get('client_secret'))
  if (!caller) throw new TokenError('invalid_client', 'The client id or the secret is missing or wrong.')
  return caller
}

const formDecoded = (text: string): string => new URLSearchParams(`_=${text.replaceAll('&', '%26')}`).get('_') ?? text
