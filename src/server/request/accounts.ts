import { own } from '../../base/json.js'
import { userAsCaller } from '../../engine/accounts/callers.js'
import { hashPassword } from '../../engine/accounts/passwords.js'
import { contextFor, type Secrets, type WriteContext } from '../../engine/context.js'
import { type Call, select } from '../../engine/execute.js'
import { Refusal } from '../../engine/refusal.js'
import { recordIn } from '../../engine/selection.js'
import { accountsOf, actsOn, isOnOwnSession, signsIn } from '../../model/accounts.js'
import { writesExisting } from '../../model/endpoint-facts.js'
import { fieldWith } from '../../model/resources.js'
import { userSigningIn } from '../auth/sign-in.js'
import type { Service } from '../service.js'
import type { ReplyContext } from './reply-context.js'

/** Readies a call where callers are records. The slow work on passwords is done here, before the transaction. */
export async function withAccounts(service: Service, replyContext: ReplyContext): Promise<ReplyContext> {
  const { engine } = service
  const { contract } = engine
  const { exchange, call } = replyContext
  const { endpoint, caller } = call
  const { users, sessions, keys, organisations } = accountsOf(contract)
  const { session } = exchange
  const secrets: Secrets = { hashes: new Map(), tokens: new Map(), session }
  const asking = (more: Partial<Call>): ReplyContext => ({ ...replyContext, call: { ...call, secrets, ...more } })
  if ([users, sessions, keys].some((resource) => actsOn(endpoint, resource)))
    exchange.replyHeaders['Cache-Control'] = 'no-store'
  const isKeyOfTenant = keys && fieldWith(keys, 'tenant') && caller?.row !== undefined && !session
  if (isKeyOfTenant && endpoint.does.kind === 'create' && actsOn(endpoint, organisations))
    throw new Refusal('forbidden', `This key works only in its own ${organisations?.name}.`, { at: keys.at })
  if (signsIn(contract, endpoint)) {
    const user = await userSigningIn(service, exchange, call.input)
    exchange.caller = await userAsCaller(contextFor(engine, engine.store.reader, {}), user, undefined)
    return { ...asking({ caller: exchange.caller }), signingIn: user }
  }
  if (sessions && isOnOwnSession(contract, endpoint)) {
    const id = session && own(recordIn(session.row.json), sessions.id.name)
    return asking({ path: new Map([[sessions.id, id ?? null]]) })
  }
  const password = users && actsOn(endpoint, users) ? fieldWith(users, 'password') : undefined
  for (const { sent } of call.items ?? [call]) {
    const given = password && own(sent, password.name)
    if (typeof given === 'string') secrets.hashes.set(given, await hashPassword(given))
  }
  return asking({ acrossTenants: endpoint.settings.acrossTenants && caller?.row !== undefined })
}

/** For a write across tenants: the context within the tenant of its record, where its rules and effects belong. */
export async function inTenantOfRecord(context: WriteContext, call: Call): Promise<WriteContext> {
  const tenant = writesExisting(call.endpoint) ? (await select(context, call))?.tenant : undefined
  if (!tenant || !call.caller) return context
  return { ...context, tenant, inputs: { ...context.inputs, caller: { ...call.caller, tenant } } }
}
