import { type JsonObject, own, type Scalar } from '../../base/json.js'
import { accountsOf, userFieldOf } from '../../model/accounts.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import type { Stored, WriteContext } from '../context.js'
import { raiseEvents } from '../events.js'
import { hasExpired, recordsWith } from './callers.js'

/** Deletes those of a user's sessions that `isOver` picks. Nothing can refer to a session, so nothing else follows. */
async function endSessions(
  context: WriteContext,
  user: Stored,
  isOver: (session: Stored, of: Resource) => boolean,
): Promise<void> {
  const { users, sessions } = accountsOf(context.contract)
  const field = sessions && userFieldOf(context.contract, sessions)
  if (!users || !field) return
  for (const session of await recordsWith(context, sessions, field, own(user.record, users.id.name) as Scalar)) {
    if (!isOver(session, sessions)) continue
    await raiseEvents(context, ['delete'], session.row, { shape: sessions, self: session.record, old: session.record })
    await context.store.remove(session.row)
  }
}

/** If a write has changed a user's password, ends all of that user's sessions but the one that asked. */
export async function afterPasswordChange(
  context: WriteContext,
  resource: Resource,
  user: Stored,
  old: JsonObject,
): Promise<void> {
  const password = fieldWith(resource, 'password')
  if (password && own(user.record, password.name) !== own(old, password.name))
    await endSessions(context, user, ({ row }) => row.seq !== context.inputs.secrets?.session?.row.seq)
}

export const removeExpiredSessions = (context: WriteContext, user: Stored): Promise<void> =>
  endSessions(context, user, ({ record }, sessions) => hasExpired(context, sessions, record))
