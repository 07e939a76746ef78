import { groupBy } from '../../base/group-by.js'
import { showDuration } from '../../base/quantity.js'
import { wordsOf } from '../../base/words.js'
import type { Entry } from '../../har/entry.js'
import { isSignIn } from '../../mock/session-cookies.js'
import type { Scheme } from '../../model/authentication.js'
import { ifStated } from '../../model/open.js'
import { entriesIn, operationRule, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { type Credential, credentialsOf, issuedBy, schemeOf } from '../traffic/credentials.js'
import { isSuccess, keyOf } from '../traffic/observation.js'

/** Whether a scheme of the contract reads its credential where this one is. */
function covers(scheme: Scheme, { kind, where = 'header Authorization' }: Credential): boolean {
  if (scheme.kind === 'API key')
    return where.replace(/:.*/, '').toLowerCase() === `${scheme.in} ${scheme.parameter}`.toLowerCase()
  return scheme.kind === 'Basic' ? kind === 'Basic' : kind === 'Bearer'
}

export const isTurnedAway = ({ status }: Entry): boolean => status === 401 || status === 403

/** Whether a client keeps the cookies that it is given, as against sending one that it was set up with. */
const isOfBrowser = ({ request, reply }: Entry): boolean =>
  reply.headers['set-cookie'] !== undefined || (request.headers['user-agent'] ?? '').startsWith('Mozilla')

/** The schemes that the accepted credentials have, where the contract has none for them. */
export function schemeRules({ study, contract, questions }: Evidence): Rule[] {
  const { entries, tokenRequests } = study
  const issued = new Map(
    tokenRequests.flatMap((entry) =>
      [issuedBy(entry)].flatMap((token) => (token ? [[token.token, { ...token, entry }] as const] : [])),
    ),
  )
  const accepted = entries.flatMap((entry) =>
    isSuccess(entry) && !tokenRequests.includes(entry)
      ? credentialsOf(entry)
          .slice(0, 1)
          .map((credential) => ({ entry, credential }))
      : [],
  )
  const strangers = entries.filter((entry) => isTurnedAway(entry) && credentialsOf(entry).length === 0)
  if (strangers.length === 0 && entries.every((entry) => credentialsOf(entry).length > 0))
    questions.push({ about: 'Which operations need a credential', request: 'Send a read and a write with none.' })
  if (
    entries.some(
      (entry) =>
        entry.status === 403 &&
        accepted.some(({ credential }) => credential.secret === credentialsOf(entry)[0]?.secret),
    )
  )
    questions.push({
      about: 'The roles, since a known caller was refused',
      request: 'No request shows their names. State them in part 5.',
    })
  return [
    ...groupBy(accepted, ({ credential }) => (issued.has(credential.secret) ? 'token' : schemeOf(credential))).values(),
  ].flatMap((group): Rule[] => {
    const [{ credential }] = group
    if (contract?.authentication.schemes.some((scheme) => covers(scheme, credential))) return []
    const isGiven = strangers.length > 0 && entries.some((entry) => isSignIn(entry) && isSuccess(entry))
    if (credential.where?.startsWith('cookie') && entries.some(isOfBrowser) && !isGiven) {
      const request = 'Record the sign-in too. Without it no browser could get the cookie, so the twin asks for none.'
      if (strangers.length > 0) questions.push({ about: `The service wants the ${credential.where}`, request })
      return []
    }
    const token = issued.get(credential.secret)
    const row = token
      ? {
          kind: 'OAuth 2 client credentials',
          where: token.entry.path,
          lifetime: token.lifetime === undefined ? undefined : showDuration(token.lifetime),
        }
      : { kind: credential.kind, where: credential.where }
    const name = token
      ? 'oauth'
      : wordsOf(credential.where?.replace(/^header (X-)?|^query /, '') ?? credential.kind).join('_')
    return [
      {
        adds: { schemes: { [name]: row }, hasOtherRoles: true },
        at: ['schemes', name],
        says: `Requests with this credential succeeded${strangers.length > 0 ? ', and some with none were refused' : ''}.`,
        entries: entriesIn([...strangers.map((entry) => ({ entry })), ...group]),
        onlyDescribes: true,
        departs: Boolean(contract?.endpoints.some(({ declared }) => declared)),
      },
      { adds: {}, at: ['hasOtherRoles'], says: 'No request names a role.', entries: [], onlyDescribes: true },
    ]
  })
}

/** The routes that answered a request with no credential, in a service that has credentials. */
export function anyoneRules({ study, contract }: Evidence, hasSchemes: boolean): Rule[] {
  if (!hasSchemes && !contract?.authentication.schemes.length) return []
  return study.routes.flatMap((route) => {
    const open = route.successes.filter(({ entry }) => credentialsOf(entry).length === 0)
    const access = route.endpoint && ifStated(route.endpoint.access)
    if (open.length === 0 || (access?.anyone && !hasSchemes)) return []
    const departs = access?.anyone === false
    const says = `It answered a request with no credential${departs ? ', although the contract asks for one' : ''}.`
    return [
      {
        ...operationRule(keyOf(route), { roles: 'anyone' }),
        says,
        entries: entriesIn(open),
        departs,
        onlyDescribes: true,
      },
    ]
  })
}
