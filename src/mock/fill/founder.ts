import type { Engine } from '../../engine/context.js'
import { accountsOf } from '../../model/accounts.js'
import type { Caller } from '../../model/authentication.js'
import type { Resource } from '../../model/resources.js'
import { rolesOf } from '../../server/auth/directory.js'

/**
 * The first user as a caller in the first organisation, if callers are records and none is a member yet. Lists are filled
 * for each tenant at its first request, and with no members nobody could make one.
 */
export async function founderOf({ contract, store }: Engine): Promise<Caller | undefined> {
  const { users, organisations, memberships } = accountsOf(contract)
  if (!users || !organisations || !memberships) return undefined
  const firstId = async ({ name }: Resource): Promise<string | undefined> =>
    (await store.reader.rows({ resource: name, tenant: undefined, owner: undefined, terms: [], limit: 1 }))[0]?.id
  const [id, tenant, member] = await Promise.all([users, organisations, memberships].map(firstId))
  return id === undefined || tenant === undefined || member !== undefined
    ? undefined
    : { id, tenant, roles: rolesOf(contract) }
}
