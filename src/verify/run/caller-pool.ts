import { type Requirement, type Scheme, secretFor } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { defaultVersionOf } from '../../model/versions.js'
import type { VerifyOptions } from '../options.js'
import { type Actor, hasRole, hasScopes, isKnown } from '../oracle/actor.js'
import { Skip } from '../skip.js'
import type { Call } from './call.js'
import { grantOf } from './tokens.js'

const MOST_OTHER_WAYS = 6

/** A caller, and the schemes by which it proves who it is. */
interface Way {
  readonly caller: Actor
  readonly requirement: Requirement
}

/** The callers that verify can act as, and the API version that its requests use. */
export class CallerPool {
  /** The callers, with those whom most endpoints admit first. Where the roles are not shown, only the first. */
  readonly actors: readonly Actor[]
  /** The given headers that are no credential, and so go with every request. */
  readonly commonHeaders: Readonly<Record<string, string>>
  /** The newest version that can be reached. */
  readonly version: string | undefined
  readonly #namesVersion: boolean
  /** What the service has admitted after it refused the usual choice: a caller for an endpoint, and schemes. */
  readonly #admittedTo = new Map<Endpoint, Actor>()
  readonly #admittedBy = new Set<Scheme>()

  constructor(contract: Contract, { callers = [], headers = {} }: VerifyOptions) {
    const { schemes } = contract.authentication
    const keys = schemes.flatMap((scheme) => (scheme.kind === 'API key' ? [scheme.parameter.toLowerCase()] : []))
    const isCredential = ([name]: [string, string]): boolean =>
      callers.length === 0 && schemes.length > 0 && ['authorization', 'cookie', ...keys].includes(name.toLowerCase())
    const given = Object.entries(headers)
    this.commonHeaders = Object.fromEntries(given.filter((header) => !isCredential(header)))
    const lone = { id: 'caller', roles: [], headers: Object.fromEntries(given.filter(isCredential)) }
    const reach = (actor: Actor): number => contract.endpoints.filter((endpoint) => this.admits(endpoint, actor)).length
    const company = ({ tenant }: Actor): number => callers.filter((other) => other.tenant === tenant).length
    this.actors = given.some(isCredential)
      ? [lone]
      : callers
          .toSorted((a, b) => reach(b) - reach(a) || company(b) - company(a))
          .slice(0, contract.authentication.hasOtherRoles ? 1 : undefined)
    const { versions, selectedBy } = contract.versioning
    this.version = isOpen(selectedBy) ? defaultVersionOf(contract) : versions.at(-1)?.name
    this.#namesVersion = isOpen(contract.versioning.defaultVersion) || this.version !== defaultVersionOf(contract)
  }

  /** The ways in which the actor can prove who it is to the endpoint, the simplest first. */
  waysIn({ access }: Endpoint, actor: Actor): Requirement[] {
    const cost = (requirement: Requirement): number =>
      Number(!requirement.every(({ scheme }) => this.#admittedBy.has(scheme))) * 4 +
      Number(!hasScopes(actor, requirement)) * 2 +
      Number(requirement.some(({ scheme }) => 'tokenPath' in scheme))
    const usable = (ifStated(access)?.requirements ?? []).filter(
      (all) => all.length > 0 && all.every(({ scheme }) => canUse(actor, scheme)),
    )
    return usable.toSorted((a, b) => cost(a) - cost(b))
  }

  admits(endpoint: Endpoint, actor: Actor): boolean {
    const access = ifStated(endpoint.access)
    if (!access || !isKnown(actor)) return access !== undefined
    return this.waysIn(endpoint, actor).length > 0 && (access.anyone || hasRole(actor, access))
  }

  /** A caller whom the endpoint admits: `near` if it can be, or else one of the same tenant. */
  callerFor(endpoint: Endpoint, near?: Actor): Actor | undefined {
    const admitted = this.actors.filter((actor) => this.admits(endpoint, actor))
    const home = this.#admittedTo.get(endpoint) ?? near ?? this.actors[0]
    const caller = admitted.find((actor) => actor === home) ?? admitted.find(({ tenant }) => tenant === home?.tenant)
    if (caller ?? (!near && admitted[0])) return caller ?? admitted[0]
    if (ifStated(endpoint.access)?.anyone) return undefined
    if (this.actors.length === 0) throw new Skip('it needs a credential: give --callers or -H')
    if (this.actors.every((actor) => this.waysIn(endpoint, actor).length === 0))
      throw new Skip('it needs a token that verify cannot get by itself, or another secret: give one with -H')
    throw new Skip(
      `no caller${near?.tenant === undefined ? '' : ` of ${near.tenant}`} is admitted to ${nameOf(endpoint)}`,
    )
  }

  /** The other callers and schemes to try when an endpoint refuses a call. OpenAPI does not say whom it admits. */
  otherWays({ endpoint, caller, requirement }: Call): Way[] {
    const callers = this.actors.filter((actor) => actor.tenant === caller?.tenant && this.admits(endpoint, actor))
    const ways = callers.flatMap((actor) =>
      this.waysIn(endpoint, actor).map((way) => ({ caller: actor, requirement: way })),
    )
    return ways.filter((way) => way.caller !== caller || way.requirement !== requirement).slice(0, MOST_OTHER_WAYS)
  }

  prefer(endpoint: Endpoint, { caller, requirement }: Way): void {
    this.#admittedTo.set(endpoint, caller)
    for (const { scheme } of requirement) this.#admittedBy.add(scheme)
  }

  /** The start of a call, which has yet to be given its path and input. */
  call(endpoint: Endpoint, caller: Actor | undefined): Call {
    return {
      endpoint,
      ...this.wayFor(endpoint, caller),
      version: this.version,
      namesVersion: this.#namesVersion,
      path: {},
    }
  }

  /** The caller with its simplest way in, or nobody if it has none. */
  wayFor(endpoint: Endpoint, caller: Actor | undefined): Pick<Call, 'caller' | 'requirement'> {
    const [requirement] = caller ? this.waysIn(endpoint, caller) : []
    return { caller: requirement !== undefined || !isKnown(caller) ? caller : undefined, requirement }
  }
}

/** Whether the actor can authenticate by the scheme. verify cannot issue a JWT, but a caller's secret may be one. */
function canUse(actor: Actor, scheme: Scheme): boolean {
  const secret = secretFor(actor, scheme.name)
  if (secret === undefined) return false
  const isJwt = /^[\w-]+\.[\w-]+\.[\w-]+$/.test(secret)
  return scheme.kind === 'JWT' ? isJwt : !('tokenPath' in scheme) || grantOf(scheme) !== undefined
}
