import { own } from '../../base/json.js'
import { accountsOf } from '../../model/accounts.js'
import { fieldWith } from '../../model/resources.js'
import { contextFor, type Stored, type WriteContext } from '../context.js'
import { create } from '../create.js'
import { userAsCaller } from './callers.js'

/** Starts a session for a user who has just signed up, if the reply can show its token. */
export async function startFirstSession(context: WriteContext, user: Stored): Promise<void> {
  const { users, sessions } = accountsOf(context.contract)
  const { secrets } = context.inputs
  if (!secrets || !users || !sessions || !fieldWith(users, 'session token')) return
  const caller = await userAsCaller(context, user, undefined)
  const asUser = contextFor(context.engine, context.store, { ...context.inputs, caller })
  const { row, record } = await create(asUser, sessions, { sent: {}, actions: ['create'] })
  const token = secrets.tokens.get(String(own(record, fieldWith(sessions, 'token')?.name ?? '')))
  secrets.session = token === undefined ? undefined : { row, user: user.row.id, token }
}
