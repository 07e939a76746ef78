import { hash } from 'node:crypto'
import { type Json, own } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { showDuration } from '../../base/quantity.js'
import { liveRecordsWith } from '../../engine/accounts/callers.js'
import { removeExpiredSessions } from '../../engine/accounts/end-sessions.js'
import { isPassword } from '../../engine/accounts/passwords.js'
import { contextFor, type Stored, type WriteContext } from '../../engine/context.js'
import { Refusal } from '../../engine/refusal.js'
import { recordIn } from '../../engine/selection.js'
import { accountsOf, signInLimitOf } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import { type Field, fieldWith, type Resource } from '../../model/resources.js'
import { withoutCase } from '../../store/keys/values.js'
import type { Exchange } from '../exchange.js'
import type { Service } from '../service.js'
import { challengeFor } from './credentials.js'

/** How many times the attempts of one login an address may make, since an office or a school shares one. */
const LOGINS_AT_AN_ADDRESS = 30

/** `check` makes sure that a contract with sessions has these. */
function signInFields(contract: Contract): { users: Resource; login: Field; password: Field } {
  const users = accountsOf(contract).users as Resource
  return { users, login: fieldWith(users, 'login') as Field, password: fieldWith(users, 'password') as Field }
}

function wrongCredentials(contract: Contract): Refusal {
  const { login, password } = signInFields(contract)
  const { schemes, accounts } = contract.authentication
  const challenges = schemes
    .filter(({ records }) => records === accounts?.sessions)
    .map((one) => challengeFor(one, false))
  return new Refusal('unauthenticated', `The ${login.name} or the ${password.name} is wrong.`, {
    headers: { 'WWW-Authenticate': challenges.join(', ') },
    at: login.at,
  })
}

/** The user whose login and password a request gives. Whichever is wrong, the work and the refusal are the same. */
export async function userSigningIn(service: Service, exchange: Exchange, input: Json | undefined): Promise<Stored> {
  const { engine } = service
  const { users, login, password } = signInFields(engine.contract)
  const [name, secret] = [login, password].map((field) => valueAt(input, [field.name]))
  if (typeof name !== 'string' || typeof secret !== 'string') throw wrongCredentials(engine.contract)
  await countAttempt(service, exchange, name)
  const [user] = await liveRecordsWith(contextFor(engine, engine.store.reader, {}), users, login, name)
  const stored = user && own(user.record, password.name)
  const isRight = await isPassword(secret, typeof stored === 'string' ? stored : undefined)
  if (!user || !isRight) throw wrongCredentials(engine.contract)
  return user
}

async function countAttempt({ engine }: Service, { address }: Exchange, login: string): Promise<void> {
  const { count, window } = signInLimitOf(engine.contract)
  const allowances = [
    { name: `login ${hash('sha256', withoutCase(login))}`, count, window },
    { name: `sign-in from ${address}`, count: count * LOGINS_AT_AN_ADDRESS, window },
  ]
  const seconds = Math.ceil((await engine.store.admit(allowances, engine.clock.now())) / 1000)
  if (seconds > 0)
    throw new Refusal(
      'rate limited',
      `There have been too many attempts. Try again in ${showDuration(seconds * 1000)}.`,
      {
        headers: { 'Retry-After': String(seconds) },
        at: engine.contract.authentication.accounts?.at,
      },
    )
}

/** In the transaction that starts a session: refuses it if the password has changed since it was checked. */
export async function confirmSignIn(context: WriteContext, user: Stored): Promise<void> {
  const { name } = signInFields(context.contract).password
  const row = await context.store.row(user.row.seq)
  if (!row || own(recordIn(row.json), name) !== own(user.record, name)) throw wrongCredentials(context.contract)
  await removeExpiredSessions(context, user)
}
