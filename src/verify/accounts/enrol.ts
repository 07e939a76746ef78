import { sameJson } from '../../base/json.js'
import { accountsOf, userFieldOf } from '../../model/accounts.js'
import { fieldWith } from '../../model/resources.js'
import { fromText } from '../../wire/text-value.js'
import type { Actor } from '../oracle/actor.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'
import { unlessSkipped } from '../skip.js'
import { newKey } from './keys.js'
import { noteRecord } from './note-record.js'
import { newMember, newOrganisation, rolesOf } from './organisations.js'
import { newUser, type User } from './users.js'

/**
 * Makes callers through the service's own endpoints: a member for each role of one organisation, and the founder of
 * another. Without organisations, they are two users.
 */
export async function enrol(context: ProbeContext): Promise<Actor[]> {
  const { users, memberships, organisations } = accountsOf(context.contract)
  const at = context.contract.authentication.accounts?.at
  const callers: User[] = []
  const attempt = (subject: string, work: () => Promise<unknown>): Promise<void> =>
    context.attempt({ check: 'caller_refused', subject, at }, work)
  const admit = async (given: User): Promise<User> => {
    const user = await withKey(context, given)
    callers.push(user)
    noteRecord(context, users, user, user.record)
    const tenant = memberships && fieldWith(memberships, 'tenant')
    if (!tenant || user.tenant === undefined) return user
    noteRecord(context, memberships, user, {
      ...user.membership,
      ...objectOf([[tenant.name, fromText(user.tenant, tenant.schema)]]),
    })
    // The organisation is new, so it has no members but these.
    context.ledger.noteEmpty(memberships.name, user)
    return user
  }
  for (const isFirst of memberships ? [true, false] : []) {
    await attempt('the founder of an organisation', async () => {
      const organisation = await newOrganisation(context)
      noteRecord(context, organisations, await admit(organisation.founder), organisation.record)
      const roles = rolesOf(memberships).filter((role) => !organisation.founder.roles.includes(role))
      for (const role of !isFirst ? [] : roles.length > 0 ? roles : [undefined])
        await attempt(`a member${role ? ` who is ${role}` : ''}`, async () =>
          admit(await newMember(context, organisation, role)),
        )
    })
  }
  for (let left = memberships ? 0 : 2; left > 0; left--)
    await attempt('a new user', async () => admit(await newUser(context)))
  return callers
}

/** The user with a key too, if it may make one that acts just as it does. */
async function withKey(context: ProbeContext, user: User): Promise<User> {
  const { keys } = accountsOf(context.contract)
  if (!keys || !userFieldOf(context.contract, keys)) return user
  const key = await unlessSkipped(() => newKey(context, user, user.roles[0]))
  if (key) noteRecord(context, keys, user, key.record, false)
  return key && sameJson(key.roles, user.roles) ? { ...user, secrets: { ...user.secrets, ...key.secrets } } : user
}
