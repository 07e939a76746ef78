import { type JsonObject, own } from '../../base/json.js'
import { accountsOf } from '../../model/accounts.js'
import { fieldWith } from '../../model/resources.js'
import type { Actor } from '../oracle/actor.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'
import { Skip } from '../skip.js'
import { ask, endpointsOn, recordIn } from './ask.js'
import { asValueOf } from './organisations.js'
import { nameWith, rolesIn, secretsFor } from './users.js'

/** A key that verify has made, as a caller. */
export interface Key extends Actor {
  readonly record: JsonObject
}

/** Makes a key, with this role if keys have roles of their own. */
export async function newKey(
  context: ProbeContext,
  maker: Actor,
  role: string | undefined,
  more: JsonObject = {},
): Promise<Key> {
  const { contract, run } = context
  const { keys } = accountsOf(contract)
  const endpoint = endpointsOn(contract, keys, 'create').find((one) => run.callerPool.admits(one, maker))
  if (!keys || !endpoint) throw new Skip('no caller may create a key')
  const field = fieldWith(keys, 'role')
  const sending = { ...(field && role !== undefined && objectOf([[field.name, asValueOf(field, role)]])), ...more }
  const answer = await ask(context, endpoint, { as: maker, sending })
  const record = { ...answer.input, ...recordIn(answer) }
  const secrets = secretsFor(context, keys, own(record, nameWith(keys, 'token')))
  for (const revoking of endpointsOn(contract, keys, 'delete').filter(({ pathFields }) => pathFields.size > 0))
    run.farewells.push(() => ask(context, revoking, { as: maker, about: record }))
  return { id: maker.id, tenant: maker.tenant, roles: field ? rolesIn(keys, record) : maker.roles, secrets, record }
}
