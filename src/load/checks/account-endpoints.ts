import { accountsOf, actsOn, isOnOwnSession, signsIn, tenantPlaceOf } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { fieldWith, isHidden, isServerOwned, type Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import { rolesGivenBy } from './accounts.js'

type Fault = readonly [message: string, hint: string]

/** Checks that each endpoint can do its part for accounts, and gives no caller more than its own. */
export function checkAccountEndpoints(report: Report, contract: Contract): void {
  for (const endpoint of contract.endpoints) {
    if (!contract.authentication.accounts && !endpoint.settings.acrossTenants) continue
    const resource = resourceOf(contract, endpoint)
    const faults = [
      ['bad-accounts', signInFault(contract, endpoint) ?? tenantFault(contract, endpoint, resource)],
      [
        'unguarded-accounts',
        resource && (reachFault(contract, endpoint, resource) ?? roleFault(contract, endpoint, resource)),
      ],
    ] as const
    for (const [code, fault] of faults)
      if (fault) report.add(code, endpoint.at, `${nameOf(endpoint)} ${fault[0]}.`, fault[1])
  }
}

const sentTo = ({ shapes }: Contract, { request }: Endpoint): Shape | undefined =>
  request.kind === 'shape' ? shapes.get(request.shape) : undefined

function signInFault(contract: Contract, endpoint: Endpoint): Fault | undefined {
  const { users, sessions } = accountsOf(contract)
  const [login, password] = (['login', 'password'] as const).map((rule) => users && fieldWith(users, rule)?.name)
  if (login === undefined || password === undefined) return undefined
  if (actsOn(endpoint, users) && ifStated(endpoint.sets)?.some(({ field }) => field === password))
    return ['sets a password from an expression', `Let its Request have the field "${password}".`]
  if (actsOn(endpoint, sessions) && endpoint.does.kind === 'put')
    return ['would make a session without a password', 'Make it a "create".']
  if (!signsIn(contract, endpoint)) return undefined
  if (ifStated(endpoint.access)?.anyone === false)
    return ['signs a user in, but needs a credential', 'Write "anyone" under Roles.']
  const sent = sentTo(contract, endpoint)
  if (endpoint.request.kind === 'declared' || [login, password].every((name) => sent?.fields.get(name)?.required))
    return undefined
  return ['signs a user in, but does not ask who', `Give it a Request that requires "${login}" and "${password}".`]
}

function tenantFault(contract: Contract, endpoint: Endpoint, resource: Shape | undefined): Fault | undefined {
  const { users, memberships } = accountsOf(contract)
  const place = contract.authentication.accounts?.tenantIn
  const { does, tenantParameter, settings } = endpoint
  const roles = ifStated(endpoint.access)?.roles ?? []
  const ofMembers = roles.length > 0 && !roles.some((role) => rolesGivenBy(users).includes(role))
  if (settings.acrossTenants) {
    const hint = 'Take it out of the setting "Across tenants".'
    if (!memberships) return ['works across tenants, but part 5 has no "Memberships"', hint]
    if (tenantParameter !== undefined) return ['works across tenants, but names one', hint]
    if (!resource || does.kind === 'create' || does.kind === 'put')
      return ['works across tenants, but not on records that are there', hint]
    return ofMembers ? ['works across tenants, where no member has a role', 'Clear its Roles.'] : undefined
  }
  if (!place || tenantPlaceOf(contract, endpoint)) return undefined
  if (resource && fieldWith(resource, 'tenant'))
    return [
      `names no organisation, and each ${resource.name} belongs to one`,
      `Put {${place.name}} in its path. Or give it a Selects, and the setting "Across tenants".`,
    ]
  return ofMembers
    ? ['names no organisation, so no member has a role there', `Put {${place.name}} in its path.`]
    : undefined
}

function reachFault(contract: Contract, endpoint: Endpoint, resource: Shape): Fault | undefined {
  const { users, sessions, keys, organisations } = accountsOf(contract)
  const { does, selects, guard, handler, pathFields, settings } = endpoint
  if (selects || handler || does.kind === 'create') return undefined
  if (settings.acrossTenants) {
    const needsSecret = [...pathFields.values()].some((name) =>
      [resource.fields.get(name)].some((one) => one && isHidden(one)),
    )
    return needsSecret
      ? undefined
      : [`reaches every tenant’s ${resource.name}`, 'Say under Selects which are the caller’s.']
  }
  const roles = ifStated(endpoint.access)?.roles ?? []
  // A role within an organisation is no guard for what lies outside it, since anyone may make an organisation.
  if (roles.length > 0 && roles.every((role) => rolesGivenBy(users).includes(role))) return undefined
  if (resource === organisations && pathFields.get(tenantPlaceOf(contract, endpoint)?.name ?? '') === undefined)
    return [
      `shows who is no member that a ${resource.name} exists`,
      'Name it in the path as the setting "Tenant" says, or say under Selects which are the caller’s.',
    ]
  if (guard) return undefined
  if (resource === users && does.kind !== 'read' && does.kind !== 'list')
    return [`lets a caller change any ${resource.name}`, `Write \`self.${users.id.name} == caller.id\` under Selects.`]
  const isHeld = fieldWith(resource, 'owner') ?? fieldWith(resource, 'tenant')
  if ((resource === sessions || resource === keys) && users && !isHeld && !isOnOwnSession(contract, endpoint))
    return [`reaches every user’s ${resource.name}`, 'Give the field of its user the rule "owner".']
  return undefined
}

function roleFault(contract: Contract, endpoint: Endpoint, resource: Shape): Fault | undefined {
  const role = fieldWith(resource, 'role')
  const { does, guard, handler, access, request } = endpoint
  if (!role || isServerOwned(role) || guard || handler || ifStated(access)?.roles.length !== 0) return undefined
  const isSent = request.kind === 'declared' || sentTo(contract, endpoint)?.fields.has(role.name)
  // Keys that are no user's are made by callers from elsewhere.
  if (!isSent || !accountsOf(contract).users || !['create', 'update', 'replace', 'put'].includes(does.kind))
    return undefined
  return ['lets any caller choose a role', `Fill in Roles or Only if, or give it a Request without "${role.name}".`]
}
