import { ifStated } from '../../model/open.js'
import { isStatedEndpoint } from '../../model/openness.js'
import { parameterNames } from '../../wire/path-template.js'
import { ask, expectRefusal, expectSuccess } from '../accounts/ask.js'
import { claimOn } from '../exchange/verdict.js'
import { type Actor, hasRole } from '../oracle/actor.js'
import type { ProbeContext } from '../run/probe-context.js'

/** Checks, at each list that names roles, that a key or a member has just the roles that its record gives it. */
export async function tryRoles(context: ProbeContext, actor: Actor): Promise<void> {
  const { contract, run } = context
  const tenant = contract.authentication.accounts?.tenantIn?.name
  for (const endpoint of contract.endpoints) {
    const access = ifStated(endpoint.access)
    const isPlain =
      isStatedEndpoint(contract, endpoint) &&
      endpoint.does.kind === 'list' &&
      !endpoint.guard &&
      !endpoint.handler &&
      parameterNames(endpoint.path).every((name) => name === 'version' || name === tenant)
    if (!isPlain || !access?.roles.length || run.callerPool.waysIn(endpoint, actor).length === 0) continue
    const answer = await ask(context, endpoint, { as: actor })
    const why = `it is ${actor.roles.join(' and ') || 'without a role'}`
    if (hasRole(actor, access)) expectSuccess(context, claimOn('caller_refused', endpoint), answer, why)
    else expectRefusal(context, claimOn('role_ignored', endpoint), answer, 'forbidden', why)
  }
}
