import { isScalar, type JsonObject, own } from '../../base/json.js'
import { showDuration } from '../../base/quantity.js'
import { accountsOf, isOnOwnSession, signInLimitOf } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ask, endpointsOn, expectAlike, expectRefusal, expectSuccess, recordIn, takes } from '../accounts/ask.js'
import {
  doorFor,
  nameWith,
  newUser,
  ownReads,
  passwordFor,
  secretsFor,
  signIn,
  type User,
  withNewSession,
} from '../accounts/users.js'
import { claimOn, showReply, showValue, verdictIf } from '../exchange/verdict.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'
import { freshValue } from '../setup/samples.js'
import { Skip } from '../skip.js'
import { type Probe, probeOn } from './probe.js'

const MOST_ATTEMPTS = 25

/** Probes of signing in and out, of changing a password, and of a session's end. Each has a user of its own. */
export function sessionProbes(contract: Contract): Probe[] {
  const { users, sessions } = accountsOf(contract)
  const [start] = endpointsOn(contract, sessions, 'create')
  if (!start) return []
  const changes = endpointsOn(contract, users, 'update').filter((one) =>
    takes(contract, one, nameWith(users, 'password')),
  )
  return [
    probeOn('wrong_password_accepted', start, (context) => signInWrongly(context, start)),
    ...endpointsOn(contract, sessions, 'list', 'read')
      .filter(({ pathFields }) => pathFields.size === 0)
      .map((look) => probeOn('foreign_record_reached', look, (context) => lookAtSessions(context, look))),
    probeOn('attempts_unlimited', start, (context) => keepGuessing(context, start)),
    ...endpointsOn(contract, sessions, 'delete').map((end) =>
      probeOn('ended_session_accepted', end, (context) => signOut(context, end)),
    ),
    ...changes.map((change) => probeOn('ended_session_accepted', change, (context) => changePassword(context, change))),
    ...(nameWith(users, 'session token')
      ? [probeOn('wrong_session_token', start, (context) => readOwnToken(context, start))]
      : []),
    ...(nameWith(sessions, 'expires')
      ? [probeOn('expired_token_accepted', start, (context) => outlive(context, start))]
      : []),
  ]
}

/** A user's record with another value for the login or the password. */
function withOther({ contract }: ProbeContext, { record }: User, rule: 'login' | 'password'): JsonObject {
  const { users } = accountsOf(contract)
  const name = nameWith(users, rule)
  return { ...record, ...objectOf([[name, freshValue(users?.fields.get(name)?.schema ?? {}, name)]]) }
}

async function signInWrongly(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const user = await newUser(context)
  const login = nameWith(accountsOf(context.contract).users, 'login')
  const attempt = async (record: JsonObject, why: string) => {
    const answer = await signIn(context, record)
    expectRefusal(context, claimOn('wrong_password_accepted', endpoint), answer, 'unauthenticated', why)
    return [answer, String(own(record, login))] as const
  }
  const guess = withOther(context, user, 'password')
  expectAlike(context, claimOn('unknown_user_revealed', endpoint), [
    await attempt(guess, 'the password is wrong'),
    await attempt(guess, 'the password is wrong'),
    await attempt(withOther(context, user, 'login'), 'there is no such user'),
  ])
}

async function keepGuessing(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { count, window } = signInLimitOf(context.contract)
  if (count > MOST_ATTEMPTS) throw new Skip(`it needs more than ${MOST_ATTEMPTS} attempts`)
  const guess = withOther(context, await newUser(context), 'password')
  const began = Date.now()
  let answer = await signIn(context, guess, true)
  // As with a rate, one window may end and the next begin among the attempts.
  for (let made = 2; made <= 2 * count && !context.run.transport.isThrottled(answer); made++)
    answer = await signIn(context, guess, true)
  const isLimited = context.run.transport.isThrottled(answer)
  if (!isLimited && Date.now() - began > window) throw new Skip('the attempts took longer than their window')
  const expected = `"rate limited", after ${count} attempts in ${showDuration(window)}`
  context.note(
    verdictIf(claimOn('attempts_unlimited', endpoint), isLimited, expected, showReply(answer.reply)),
    endpoint,
  )
}

async function signOut(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { sessions } = accountsOf(context.contract)
  const staying = await newUser(context)
  const leaving = await withNewSession(context, staying)
  const isNamed = [...endpoint.pathFields.values()].every((name) => own(leaving.session, name) !== undefined)
  if (!isOnOwnSession(context.contract, endpoint) && (endpoint.pathFields.size === 0 || !isNamed))
    throw new Skip(`signing in does not show what names a ${sessions?.name} here`)
  const door = await doorFor(context, leaving)
  const claim = claimOn('ended_session_accepted', endpoint)
  const answer = await ask(context, endpoint, { as: leaving, about: leaving.session })
  if (!endpoint.guard && context.run.callerPool.admits(endpoint, leaving))
    expectSuccess(context, claimOn('valid_request_refused', endpoint), answer, 'the session is the caller’s')
  recordIn(answer)
  expectRefusal(context, claim, await ask(context, door, { as: leaving }), 'unauthenticated', 'it has signed out')
  expectSuccess(context, claim, await ask(context, door, { as: staying }), 'another session has signed out')
}

async function lookAtSessions(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const owner = nameWith(accountsOf(context.contract).sessions, 'owner')
  const user = await newUser(context)
  const answer = await ask(context, endpoint, { as: user })
  recordIn(answer)
  const holds = answer.shown
    .map((session) => own(session, owner))
    .every((id) => !isScalar(id) || String(id) === user.id)
  const claim = claimOn('foreign_record_reached', endpoint)
  context.note(verdictIf(claim, holds, 'only the caller’s sessions', showReply(answer.reply)), endpoint)
}

async function changePassword(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const user = await newUser(context)
  const other = await withNewSession(context, user)
  const door = await doorFor(context, other)
  const sending = objectOf([[nameWith(accountsOf(context.contract).users, 'password'), passwordFor(context, endpoint)]])
  recordIn(await ask(context, endpoint, { as: user, about: user.record, sending, isBare: true }))
  const claim = claimOn('ended_session_accepted', endpoint)
  expectRefusal(context, claim, await ask(context, door, { as: other }), 'unauthenticated', 'the password has changed')
  expectSuccess(context, claim, await ask(context, door, { as: user }), 'this session changed the password')
  const stale = await signIn(context, user.record)
  expectRefusal(
    context,
    claimOn('wrong_password_accepted', endpoint),
    stale,
    'unauthenticated',
    'the password has changed',
  )
  await withNewSession(context, { record: { ...user.record, ...sending } })
}

async function readOwnToken(context: ProbeContext, start: Endpoint): Promise<void> {
  const { contract } = context
  const { users, sessions } = accountsOf(contract)
  const name = nameWith(users, 'session token')
  const user = await newUser(context)
  const expectToken = (
    endpoint: Endpoint,
    record: JsonObject,
    wanted: (token: unknown) => boolean,
    what: string,
  ): void => {
    const token = own(record, name)
    context.note(verdictIf(claimOn('wrong_session_token', endpoint), wanted(token), what, showValue(token)), endpoint)
  }
  const shows = ({ response }: Endpoint): boolean =>
    response.kind === 'shape' && contract.shapes.get(response.shape)?.fields.has(name) === true
  for (const endpoint of ownReads(contract).filter(shows)) {
    const token = own(user.session, nameWith(sessions, 'token'))
    expectToken(
      endpoint,
      recordIn(await ask(context, endpoint, { as: user })),
      (shown) => shown === token,
      'the token that was sent',
    )
  }
  const [signUp = start] = endpointsOn(contract, users, 'create')
  if (!shows(signUp)) return
  expectToken(signUp, user.record, (shown) => typeof shown === 'string', 'the token of a new session')
  await doorFor(context, { ...user, secrets: secretsFor(context, sessions, own(user.record, name)) })
}

async function outlive(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { sessions } = accountsOf(context.contract)
  const user = await newUser(context)
  const end = Date.parse(String(own(user.session, nameWith(sessions, 'expires'))))
  if (Number.isNaN(end)) throw new Skip('signing in does not show when the session ends')
  context.requirePause(end - Date.now() + 1000)
  const door = await doorFor(context, user)
  await context.pauseUntil(end + 1000)
  const answer = await ask(context, door, { as: user })
  expectRefusal(
    context,
    claimOn('expired_token_accepted', endpoint),
    answer,
    'unauthenticated',
    'its session has expired',
  )
}
