import { accountsOf } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { fieldWith, isServerOwned } from '../../model/resources.js'
import { ask, endpointsOn, expectRefusal, recordIn, takes } from '../accounts/ask.js'
import { newKey } from '../accounts/keys.js'
import { rolesOf } from '../accounts/organisations.js'
import { doorFor, nameWith } from '../accounts/users.js'
import { claimOn } from '../exchange/verdict.js'
import type { Actor } from '../oracle/actor.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'
import { Skip } from '../skip.js'
import { type Probe, probeOn } from './probe.js'
import { tryRoles } from './roles.js'

/** How long a key lasts that is made to expire. */
const SHORT_LIFE = 3000

/** Probes that make a key, and use it before and after it ends. */
export function keyProbes(contract: Contract): Probe[] {
  const { keys } = accountsOf(contract)
  const [start] = endpointsOn(contract, keys, 'create')
  if (!start || !keys) return []
  const expires = fieldWith(keys, 'expires')
  const canExpire = expires && !isServerOwned(expires) && takes(contract, start, expires.name)
  return [
    ...endpointsOn(contract, keys, 'delete')
      .filter(({ pathFields }) => pathFields.size > 0)
      .map((end) => probeOn('revoked_key_accepted', end, (context) => revoke(context, start, end))),
    ...(canExpire ? [probeOn('expired_token_accepted', start, (context) => outlive(context, start))] : []),
    ...rolesOf(keys).map((role) =>
      probeOn('role_ignored', start, async (context) =>
        tryRoles(context, await newKey(context, makerAt(context, start), role)),
      ),
    ),
  ]
}

function makerAt({ run }: ProbeContext, endpoint: Endpoint): Actor {
  const maker = run.callerPool.callerFor(endpoint)
  if (!maker) throw new Skip('it needs a caller who may create a key')
  return maker
}

async function revoke(context: ProbeContext, start: Endpoint, end: Endpoint): Promise<void> {
  const maker = makerAt(context, start)
  const key = await newKey(context, maker, rolesOf(accountsOf(context.contract).keys)[0])
  const door = await doorFor(context, key)
  recordIn(await ask(context, end, { as: context.run.callerPool.callerFor(end, maker), about: key.record }))
  const answer = await ask(context, door, { as: key })
  expectRefusal(context, claimOn('revoked_key_accepted', end), answer, 'unauthenticated', 'its key was deleted')
}

async function outlive(context: ProbeContext, start: Endpoint): Promise<void> {
  const { keys } = accountsOf(context.contract)
  const [maker, [role]] = [makerAt(context, start), rolesOf(keys)]
  context.requirePause(SHORT_LIFE + 1000)
  // Another key finds the door, since a slow service might let this one expire first.
  const door = await doorFor(context, await newKey(context, maker, role))
  const end = Date.now() + SHORT_LIFE
  const key = await newKey(context, maker, role, objectOf([[nameWith(keys, 'expires'), new Date(end).toISOString()]]))
  await context.pauseUntil(end + 1000)
  const answer = await ask(context, door, { as: key })
  expectRefusal(context, claimOn('expired_token_accepted', start), answer, 'unauthenticated', 'its key has expired')
}
