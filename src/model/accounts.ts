import { memo } from '../base/memo.js'
import type { Authentication, Scheme, SignInLimit, TenantPlace } from './authentication.js'
import type { Contract } from './contract.js'
import type { Endpoint } from './endpoints.js'
import { ifStated } from './open.js'
import { type Field, fieldWith, isResource, type Resource, type Shape } from './resources.js'

/** The resources that part 5 names, and the one whose ids are the tenants. */
export interface AccountResources {
  readonly users?: Resource
  readonly sessions?: Resource
  readonly keys?: Resource
  readonly memberships?: Resource
  /** What the `tenant` field of the memberships refers to. */
  readonly organisations?: Resource
}

type Named = Pick<Contract, 'shapes' | 'authentication'>

export const accountsOf: (contract: Named) => AccountResources = memo(({ shapes, authentication }: Named) => {
  const named = (name: string | undefined): Resource | undefined => {
    const shape = name === undefined ? undefined : shapes.get(name)
    return shape && isResource(shape) ? shape : undefined
  }
  const { accounts } = authentication
  const memberships = named(accounts?.memberships)
  return {
    users: named(accounts?.users),
    sessions: named(accounts?.sessions),
    keys: named(accounts?.keys),
    memberships,
    organisations: named(memberships && fieldWith(memberships, 'tenant')?.schema.reference),
  }
})

/** The limit on signing in with one login, where the contract states none. */
const USUAL_ATTEMPTS: SignInLimit = { count: 10, window: 300_000 }

export const signInLimitOf = ({ authentication }: Contract): SignInLimit =>
  authentication.accounts?.attempts ?? USUAL_ATTEMPTS

const isSetToCaller = ({ rules, serverSets }: Field): boolean =>
  rules.has('owner') || (ifStated(serverSets)?.text.trim() === 'caller.id' && !rules.has('recomputed'))

/**
 * The field that says whose a session, a key or a membership is. In the first two it is the one that the server sets to
 * the caller, since whoever could choose it could act as anyone.
 */
export function userFieldOf(contract: Named, resource: Shape): Field | undefined {
  const { users, memberships } = accountsOf(contract)
  const references = [...resource.fields.values()].filter(
    ({ schema, rules }) => users && schema.reference === users.name && !rules.has('derived'),
  )
  return resource === memberships ? references[0] : references.find(isSetToCaller)
}

/** The schemes that an endpoint can take. A key does not reach sessions or change a user, so a lost one costs no account. */
export function schemesAt({ schemes, accounts }: Authentication, { does }: Pick<Endpoint, 'does'>): readonly Scheme[] {
  if (accounts?.keys === undefined || !('resource' in does)) return schemes
  const changesUser = does.resource === accounts.users && !['read', 'list'].includes(does.kind)
  return changesUser || does.resource === accounts.sessions
    ? schemes.filter(({ records }) => records !== accounts.keys)
    : schemes
}

export const actsOn = ({ does }: Pick<Endpoint, 'does'>, resource: Shape | undefined): boolean =>
  'resource' in does && does.resource === resource?.name

export const signsIn = (contract: Named, endpoint: Endpoint): boolean =>
  endpoint.does.kind === 'create' && actsOn(endpoint, accountsOf(contract).sessions)

export const signsUp = (contract: Named, endpoint: Endpoint): boolean =>
  endpoint.does.kind === 'create' &&
  actsOn(endpoint, accountsOf(contract).users) &&
  ifStated(endpoint.access)?.anyone === true

/** Whether the endpoint is about the session by which it is called, since nothing else says which session. */
export const isOnOwnSession = (contract: Named, endpoint: Endpoint): boolean =>
  actsOn(endpoint, accountsOf(contract).sessions) &&
  !['create', 'list'].includes(endpoint.does.kind) &&
  endpoint.pathFields.size + endpoint.pathSteps.size === 0 &&
  endpoint.selects === undefined

/** Where a request to the endpoint names its organisation. Nowhere, if the endpoint is outside them all. */
export function tenantPlaceOf(
  { authentication }: Named,
  { tenantParameter, settings }: Endpoint,
): TenantPlace | undefined {
  const place = authentication.accounts?.tenantIn
  if (!place || settings.acrossTenants) return undefined
  return place.in === 'header' || tenantParameter !== undefined ? place : undefined
}

export const showTenantPlace = ({ in: place, name }: TenantPlace): string => `${place} ${name}`
