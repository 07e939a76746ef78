import type { JsonObject } from '../../base/json.js'
import type { Access, CallerWithSecret, Requirement } from '../../model/authentication.js'

/** Someone whom verify can call as. */
export interface Actor extends CallerWithSecret {
  /** Set for a caller that is given as headers alone, whose id, roles and tenant are therefore not known. */
  readonly headers?: Readonly<Record<string, string>>
  /** Set where it stands for a timer, which works on this caller's records but is no caller. */
  readonly isTimer?: true
}

export const isKnown = (actor: Actor | undefined): boolean => actor?.headers === undefined

export const hasRole = (actor: Actor, { roles }: Access): boolean =>
  roles.length === 0 || roles.some((role) => actor.roles.includes(role))

export const hasScopes = (actor: Actor, requirement: Requirement): boolean =>
  requirement.every(({ scopes }) => scopes.every((scope) => actor.roles.includes(scope)))

/** The value of `caller` in an expression. */
export const callerValue = (actor: Actor | undefined): JsonObject =>
  actor && !actor.isTimer
    ? { id: actor.id, roles: actor.roles, tenant: actor.tenant ?? null }
    : { id: null, roles: [], tenant: null }
