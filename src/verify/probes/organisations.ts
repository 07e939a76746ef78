import { type JsonObject, own } from '../../base/json.js'
import { accountsOf, actsOn, tenantPlaceOf } from '../../model/accounts.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import { effectsOf } from '../../model/effects.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { isStatedEndpoint } from '../../model/openness.js'
import { parameterNames } from '../../wire/path-template.js'
import { ask, endpointsOn, expectAlike, expectRefusal, expectSuccess, recordIn } from '../accounts/ask.js'
import {
  invitationsIn,
  invite,
  newMember,
  newOrganisation,
  type Organisation,
  rolesOf,
  withRole,
} from '../accounts/organisations.js'
import { nameWith, newUser, type User } from '../accounts/users.js'
import { resourceOf } from '../exchange/schemas.js'
import { claimOn, showReply, showValue, verdictIf } from '../exchange/verdict.js'
import { hasRole } from '../oracle/actor.js'
import { Evaluator } from '../oracle/evaluator.js'
import type { ProbeContext } from '../run/probe-context.js'
import { changesCallers } from '../setup/endpoints.js'
import { missingValue } from '../setup/samples.js'
import type { Probe } from './probe.js'
import { tryRoles } from './roles.js'

/** A probe of who is in an organisation, and with which role. It makes an organisation of its own. */
export function organisationProbes(contract: Contract): Probe[] {
  const { memberships } = accountsOf(contract)
  if (!memberships) return []
  const claim = { check: 'non_member_admitted', subject: memberships.name, at: memberships.at } as const
  const run = async (context: ProbeContext): Promise<void> => {
    const organisation = await newOrganisation(context)
    const outsider = await newUser(context)
    await context.attempt(claim, () => knock(context, organisation, outsider))
    await context.attempt(claim, () => edit(context, organisation))
    await context.attempt(claim, () => lookAcross(context, organisation, outsider))
    for (const role of rolesOf(memberships).filter((one) => !organisation.founder.roles.includes(one)))
      await context.attempt(claim, async () =>
        joinAndLeave(context, organisation, await newMember(context, organisation, role)),
      )
  }
  const [endpoint] = endpointsOn(contract, accountsOf(contract).organisations, 'create')
  return [{ claim, endpoint, run }]
}

/** The endpoints within an organisation that read it, with nothing else in their path. */
const doorsOf = (contract: Contract): Endpoint[] =>
  contract.endpoints.filter((endpoint) => {
    const place = tenantPlaceOf(contract, endpoint)
    const isRead = isStatedEndpoint(contract, endpoint) && endpoint.method === 'GET'
    return place && isRead && parameterNames(endpoint.path).every((name) => name === 'version' || name === place.name)
  })

/** The endpoints within an organisation that no other probe sends. */
const changesIn = (contract: Contract) =>
  contract.endpoints
    .filter((endpoint) => isStatedEndpoint(contract, endpoint))
    .filter(
      (endpoint) => changesCallers(contract, endpoint) && tenantPlaceOf(contract, endpoint) && !endpoint.access.anyone,
    )
    .filter((endpoint) => {
      const { organisations, memberships } = accountsOf(contract)
      return actsOn(endpoint, memberships) || (actsOn(endpoint, organisations) && endpoint.does.kind !== 'create')
    })

const subjectAt = (
  contract: Contract,
  endpoint: Endpoint,
  { record, founder }: Organisation,
): JsonObject | undefined => (actsOn(endpoint, accountsOf(contract).organisations) ? record : founder.membership)

/** A user who is no member names the organisation, and one that does not exist. */
async function knock(context: ProbeContext, organisation: Organisation, outsider: User): Promise<void> {
  const { contract } = context
  const id = accountsOf(contract).organisations?.id
  const [real, unreal] = [
    organisation.founder.tenant ?? '',
    String(missingValue(id?.schema ?? { type: 'string' }, 'id')),
  ]
  for (const endpoint of [...doorsOf(contract), ...changesIn(contract)]) {
    const claim = claimOn('non_member_admitted', endpoint)
    const attempt = async (tenant: string) => {
      const about = tenant === real ? subjectAt(contract, endpoint, organisation) : undefined
      const answer = await ask(context, endpoint, { as: { ...outsider, tenant }, about })
      expectRefusal(context, claim, answer, 'not found', 'the caller is no member')
      return [answer, tenant] as const
    }
    if (endpoint.method !== 'GET') await attempt(real)
    else expectAlike(context, claim, [await attempt(real), await attempt(real), await attempt(unreal)])
  }
}

/** The founder has the role that an effect gives it, and changes the organisation by each endpoint that admits it. */
async function edit(context: ProbeContext, { founder, record }: Organisation): Promise<void> {
  const { contract, run } = context
  const { organisations, memberships } = accountsOf(contract)
  const founding = effectsOf(contract.effects, { resource: organisations?.name ?? '', actions: ['create'] })
  for (const { does, sets, onlyIf } of founding) {
    const given = ifStated(sets)?.find(({ field }) => field === nameWith(memberships, 'role'))?.value
    const role = /^['"]([^'"]*)['"]$/.exec(given?.text.trim() ?? '')?.[1]
    if (ifStated(does)?.resource !== memberships?.name || onlyIf || role === undefined) continue
    const claim = { check: 'wrong_set_value', subject: 'the role of a founder', at: given?.at } as const
    context.note(verdictIf(claim, founder.roles.includes(role), `the role ${role}`, showValue(founder.roles)))
  }
  for (const endpoint of endpointsOn(contract, organisations, 'update', 'replace')) {
    if (!tenantPlaceOf(contract, endpoint) || !run.callerPool.admits(endpoint, founder)) continue
    const answer = await ask(context, endpoint, { as: founder, about: record, sending: record })
    if (!endpoint.guard && !endpoint.handler && !endpoint.selects)
      expectSuccess(context, claimOn('valid_request_refused', endpoint), answer, 'it changes nothing')
  }
}

/** At the endpoints that work across tenants, a user finds nothing of an organisation that has nothing to do with it. */
async function lookAcross(context: ProbeContext, { founder }: Organisation, outsider: User): Promise<void> {
  const { contract, ledger } = context
  const { organisations, memberships } = accountsOf(contract)
  const lists = [organisations, memberships].flatMap((resource) => endpointsOn(contract, resource, 'list'))
  for (const list of lists.filter(
    ({ settings, selects }) =>
      settings.acrossTenants && /\bcaller\.id\b/.test(selects?.text ?? '') && !selects?.text.includes('||'),
  )) {
    const { shown, reply } = await ask(context, list, { as: outsider })
    const expected = 'no record, as the caller is in no organisation'
    context.note(verdictIf(claimOn('non_member_admitted', list), shown.length === 0, expected, showReply(reply)), list)
  }
  for (const [start, accept] of invitationsIn(contract)) {
    const resource = resourceOf(contract, accept)
    if (!isStatedEndpoint(contract, accept) || !accept.selects || !resource || resource === memberships) continue
    const fields = await invite(context, start, founder, await newUser(context))
    if (!fields) continue
    const span = { sent: Date.now(), received: Date.now() }
    const entryOf = (name: string, known: JsonObject) => {
      const of = resourceNamed(contract, name)
      const unseen = new Set([...of.fields.keys()].filter((field) => own(known, field) === undefined))
      const suspect = claimOn('wrong_value', accept)
      return {
        key: Symbol(),
        resource: of,
        by: outsider,
        fields: known,
        unseen,
        lifecycle: 'live',
        born: span,
        written: span,
        suspect,
      } as const
    }
    const records = ledger.with([entryOf(contract.authentication.accounts?.users ?? '', outsider.record)])
    const evaluator = new Evaluator(contract, outsider, { earliest: span.sent, latest: span.sent })
    const { surely } = await evaluator.holds(
      accept.selects,
      { self: entryOf(resource.name, fields), input: fields, params: fields },
      records,
    )
    if (surely !== false) continue
    const answer = await ask(context, accept, { as: outsider, about: fields, sending: fields })
    expectRefusal(
      context,
      claimOn('selects_ignored', accept),
      answer,
      'not found',
      `\`${accept.selects.text}\` is false`,
    )
  }
}

/** A member has its role and no other, has a new one at once, and is outside once it is removed. */
async function joinAndLeave(context: ProbeContext, organisation: Organisation, member: User): Promise<void> {
  const { contract } = context
  const { founder } = organisation
  const { memberships } = accountsOf(contract)
  await tryRoles(context, member)
  for (const endpoint of changesIn(contract).filter(({ access }) => !hasRole(member, access))) {
    const answer = await ask(context, endpoint, { as: member, about: subjectAt(contract, endpoint, organisation) })
    expectRefusal(
      context,
      claimOn('role_ignored', endpoint),
      answer,
      'forbidden',
      `it is ${member.roles.join(' and ')}`,
    )
  }
  const other = rolesOf(memberships).find((role) => !member.roles.includes(role))
  const changed = other === undefined ? undefined : await withRole(context, founder, member, other)
  if (changed) await tryRoles(context, changed)
  const [door] = doorsOf(contract).filter((one) => context.run.callerPool.admits(one, founder))
  const removal = endpointsOn(contract, memberships, 'delete').find(
    (one) =>
      !one.settings.acrossTenants &&
      [...one.pathFields.values()].some((name) => own(member.membership ?? {}, name) !== undefined),
  )
  if (!door || !removal) return
  recordIn(await ask(context, removal, { as: founder, about: member.membership }))
  const claim = claimOn('non_member_admitted', removal)
  expectRefusal(context, claim, await ask(context, door, { as: member }), 'not found', 'the caller was removed')
}
