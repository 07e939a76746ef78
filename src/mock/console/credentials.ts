import { accountsOf } from '../../model/accounts.js'
import { type Caller, keyLead, type Requirement, SCHEMES } from '../../model/authentication.js'
import { newToken } from '../../server/auth/tokens.js'
import type { Mock } from '../mock.js'
import type { Credentials } from './protocol.js'
import { sessionTokenFor } from './users.js'

/** Ranks credentials, most convenient first. An issued token expires, and a JWT cannot be signed here. */
const BOTHER = { secret: 0, 'issued token': 1, 'signed token': 2 }

const bother = (requirement: Requirement): number =>
  requirement.reduce((sum, { scheme }) => sum + BOTHER[SCHEMES[scheme.kind].presents], 0)

/** Builds credentials for `caller` by the most convenient of `ways`. They use a pass, never the caller's own secret. */
export async function credentialsFor(mock: Mock, ways: readonly Requirement[], caller: Caller): Promise<Credentials> {
  const { service } = mock.runtime
  // A user calls by a session, as it would from a client.
  const sessions = caller.row === undefined ? undefined : accountsOf(service.engine.contract).sessions
  const [requirement = []] = ways
    .filter((each) => each.length > 0 && (!sessions || each.every(({ scheme }) => scheme.records === sessions.name)))
    .sort((a, b) => bother(a) - bother(b))
  const pass = sessions
    ? await sessionTokenFor(service.engine, sessions, caller)
    : mock.definition.passes.for(caller.id)
  const [headers, query]: [[string, string][], [string, string][]] = [[], []]
  for (const { scheme } of requirement) {
    switch (scheme.kind) {
      case 'API key':
        if (scheme.in === 'cookie') headers.push(['Cookie', `${scheme.parameter}=${pass}`])
        else (scheme.in === 'query' ? query : headers).push([scheme.parameter, keyLead(scheme) + pass])
        break
      case 'Basic':
        headers.push(['Authorization', `Basic ${Buffer.from(`${caller.id}:${pass}`).toString('base64')}`])
        break
      case 'OAuth 2 client credentials':
        headers.push([
          'Authorization',
          `Bearer ${service.directory.admitsAll ? pass : await newToken(service, scheme, caller)}`,
        ])
        break
      case 'Bearer':
      case 'JWT':
        headers.push(['Authorization', `Bearer ${pass}`])
        break
      default:
        scheme satisfies never
    }
  }
  return { headers, query }
}
