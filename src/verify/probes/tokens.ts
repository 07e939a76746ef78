import { isObject, type JsonObject } from '../../base/json.js'
import { secretFor, type TokenScheme } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { ifStated, isOpen } from '../../model/open.js'
import { headerOf, isRead, jsonOf } from '../exchange/message.js'
import { type Claim, showReply, showValue, verdictIf } from '../exchange/verdict.js'
import { variableFor } from '../http/credentials.js'
import type { Actor } from '../oracle/actor.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { ownCredential, tokenIn } from '../run/tokens.js'
import type { Sent } from '../run/transport.js'
import { freshText } from '../setup/samples.js'
import { Skip } from '../skip.js'
import { callOn } from './calls.js'
import type { Probe } from './probe.js'

const GRANT = 'grant_type=client_credentials'

/** Probes that check the token path's replies, and that a token is refused after its lifetime. */
export function tokenProbes({ authentication }: Contract): Probe[] {
  return authentication.schemes.flatMap((scheme): Probe[] => {
    // OpenAPI's token address is often on another host, so it is only the contract's own rows that promise one here.
    if (
      !('tokenPath' in scheme) ||
      (scheme.grants && (isOpen(scheme.lifetime) || !scheme.grants.includes('client_credentials')))
    )
      return []
    const claim = (check: Claim['check']): Claim => ({ check, subject: scheme.tokenPath, at: scheme.at })
    const lifetime = ifStated(scheme.lifetime)
    const replies = { claim: claim('wrong_token_reply'), run: (context: ProbeContext) => askForTokens(context, scheme) }
    const end = claim('expired_token_accepted')
    return lifetime === undefined
      ? [replies]
      : [replies, { claim: end, run: (context) => outliveToken(context, scheme, lifetime, end) }]
  })
}

function clientOf({ run }: ProbeContext, scheme: TokenScheme): Actor {
  const client = run.callerPool.actors.find((actor) => secretFor(actor, scheme.name) !== undefined)
  if (!client) throw new Skip('it needs a client: give --callers')
  return client
}

const bodyOf = ({ reply }: Sent): JsonObject => {
  const body = jsonOf(reply)
  return isObject(body) ? body : {}
}

async function askForTokens(context: ProbeContext, scheme: TokenScheme): Promise<void> {
  const { tokens } = context.run
  const client = clientOf(context, scheme)
  const judge = (what: string, sent: Sent, holds: boolean, expected: string, actual = showReply(sent.reply)): void => {
    context.steps.push(sent)
    context.note(
      verdictIf(
        { check: 'wrong_token_reply', subject: `${what} at ${scheme.tokenPath}`, at: scheme.at },
        holds,
        expected,
        actual,
      ),
    )
  }
  const granted = await tokens.askAs(scheme, client)
  const { token_type: type, expires_in: life } = bodyOf(granted)
  judge(
    'a token',
    granted,
    tokenIn(granted.reply) !== undefined && String(type).toLowerCase() === 'bearer',
    '200 with an access_token of the type bearer',
  )
  if (granted.reply.status !== 200) return
  const caching = headerOf(granted.reply, 'cache-control')
  judge('caching', granted, /no-store/i.test(caching ?? ''), 'Cache-Control: no-store', showValue(caching))
  const seconds = (ifStated(scheme.lifetime) ?? 0) / 1000
  if (seconds > 0)
    judge(
      'expires_in',
      granted,
      typeof life === 'number' && Math.abs(life - seconds) <= 1,
      `expires_in to be ${seconds}`,
      showValue(life),
    )

  const own = ownCredential(scheme, client)
  const refusals = [
    ['a wrong secret', GRANT, { user: client.id, secret: freshText() }, [401], ['invalid_client']],
    ['an unknown client', GRANT, { ...own, user: freshText() }, [401], ['invalid_client']],
    ['no client', GRANT, undefined, [400, 401], ['invalid_client', 'invalid_request']],
    ['another grant', 'grant_type=ninefold', own, [400], ['unsupported_grant_type']],
    ['no grant', 'ninefold=1', own, [400], ['invalid_request', 'unsupported_grant_type']],
  ] as const
  for (const [what, form, credential, statuses, errors] of refusals) {
    const sent = await tokens.ask(scheme, form, credential)
    const holds =
      statuses.some((status) => status === sent.reply.status) && errors.some((error) => error === bodyOf(sent).error)
    judge(what, sent, holds, `${statuses[0]} with the error ${errors[0]}, for ${what}`)
  }
}

async function outliveToken(context: ProbeContext, scheme: TokenScheme, lifetime: number, claim: Claim): Promise<void> {
  const { contract, run } = context
  const client = clientOf(context, scheme)
  const takesToken = (requirement: Call['requirement']): boolean =>
    requirement?.length === 1 && requirement[0]?.scheme === scheme
  const endpoint = contract.endpoints.find(
    (one) =>
      isRead(one) &&
      !ifStated(one.access)?.anyone &&
      run.callerPool.admits(one, client) &&
      run.callerPool.waysIn(one, client).some(takesToken),
  )
  if (!endpoint) throw new Skip('no endpoint that only reads takes a token')
  context.requirePause(lifetime + 2000)
  const sent = await run.tokens.askAs(scheme, client)
  const secret = tokenIn(sent.reply)
  if (secret === undefined) throw new Skip(`${scheme.tokenPath} gave no token`)
  context.steps.push(sent)
  await context.pauseUntil(sent.span.received + lifetime + 1200)
  const forged = [{ scheme, user: client.id, secret, variable: variableFor(client.id, 'token') }]
  await context.send({
    ...callOn(context, endpoint, undefined),
    forged,
    flaws: [{ ...claim, error: 'unauthenticated', why: 'its token has expired' }],
  })
}
