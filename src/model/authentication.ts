import type { Position } from '../base/position.js'
import type { OrOpen } from './open.js'

/** Where a request carries an API key. */
export interface KeyPlace {
  readonly in: 'header' | 'query' | 'cookie'
  readonly parameter: string
  /** The word before the key in a header, as in `Authorization: Token …`. */
  readonly prefix?: string
}

/** What is written before the key itself. */
export const keyLead = ({ prefix }: KeyPlace): string => (prefix === undefined ? '' : `${prefix} `)

/** The key in a header's value, if the value has the stated form. */
export function keyInHeader(place: KeyPlace, value: string | undefined): string | undefined {
  const lead = keyLead(place).toLowerCase()
  return value?.slice(0, lead.length).toLowerCase() === lead ? value.slice(lead.length).trimStart() : undefined
}

export type Scheme = {
  readonly name: string
  /** The resource of sessions or of keys whose tokens are its credentials. */
  readonly records?: string
  readonly description?: string
  readonly at: Position
} & (
  | ({ readonly kind: 'API key' } & KeyPlace)
  | { readonly kind: 'Basic' }
  | { readonly kind: 'Bearer' }
  /** Also OpenAPI's other flows with a token address. `tokenPath` is from the root, not from the base path. */
  | {
      readonly kind: 'OAuth 2 client credentials'
      readonly tokenPath: string
      /** OpenAPI's flows, as grant types. Without them, `client_credentials` alone. */
      readonly grants?: readonly string[]
      readonly lifetime: OrOpen<number>
    }
  | {
      readonly kind: 'JWT'
      readonly issuer?: string
      readonly audience?: string
      readonly rolesClaim?: string
      readonly tenantClaim?: string
    }
)

export type TokenScheme = Extract<Scheme, { kind: 'OAuth 2 client credentials' }>

/** What a kind of scheme means, as far as every part of Ninefold must agree on it. */
interface SchemeMeaning {
  /** What a request presents: the caller's own secret, a token that the service issued, or one that an outside issuer signed. */
  readonly presents: 'secret' | 'issued token' | 'signed token'
}

/**
 * The meaning of each kind of scheme. Where a request carries the credential is not here: that differs for each kind,
 * so the code that needs it has a `switch`.
 */
export const SCHEMES: Readonly<Record<Scheme['kind'], SchemeMeaning>> = {
  'API key': { presents: 'secret' },
  Basic: { presents: 'secret' },
  Bearer: { presents: 'secret' },
  'OAuth 2 client credentials': { presents: 'issued token' },
  JWT: { presents: 'signed token' },
}

export const SCHEME_KINDS = Object.keys(SCHEMES) as readonly Scheme['kind'][]

/** Whether a scheme's callers come from the callers file, and not from records or an outside issuer. */
export const needsListedCallers = ({ kind, records }: Scheme): boolean =>
  records === undefined && SCHEMES[kind].presents !== 'signed token'

export interface Role {
  readonly name: string
  readonly description?: string
  readonly at: Position
}

/** Where a request names its organisation. */
export interface TenantPlace {
  readonly in: 'path' | 'header'
  readonly name: string
}

/** How often one login may be tried. */
export interface SignInLimit {
  readonly count: number
  readonly window: number
}

/** The settings of part 5 that make callers of records. The first four name resources. */
export interface Accounts {
  readonly users?: string
  readonly sessions?: string
  readonly keys?: string
  readonly memberships?: string
  readonly tenantIn?: TenantPlace
  readonly attempts?: SignInLimit
  readonly at: Position
}

export interface Authentication {
  /** A scheme with an open `Kind` or `Where` is left out: it admits nobody. */
  readonly schemes: readonly Scheme[]
  readonly roles: readonly Role[]
  /** Whether a row of the roles says "not shown": what one caller may do and see tells nothing of another. */
  readonly hasOtherRoles?: boolean
  readonly accounts?: Accounts
}

/** Credentials that must all be present. A caller's roles are its scopes. */
export type Requirement = readonly { readonly scheme: Scheme; readonly scopes: readonly string[] }[]

/** Who may call an endpoint. */
export interface Access {
  /** No credential is needed. One that is sent is still read. */
  readonly anyone: boolean
  /** Any one of these admits a caller. */
  readonly requirements: readonly Requirement[]
  /** The caller needs one of these. Empty admits every known caller. */
  readonly roles: readonly string[]
  /** Where the roles or the scopes are written, if they are. */
  readonly at?: Position
}

/** `caller` in an expression. */
export interface Caller {
  readonly id: string
  readonly roles: readonly string[]
  readonly tenant?: string
  /** The row of the user or the key, if the caller is one. What acts for the caller later reads its roles anew from there. */
  readonly row?: number
}

export const hasRole = (caller: Caller | undefined, { roles }: Access): boolean =>
  roles.length === 0 || roles.some((role) => caller?.roles.includes(role))

/** Whether an endpoint would let this caller in, by whichever scheme. */
export function admits(access: Access, caller: Caller | undefined): boolean {
  const hasScopes = (all: Requirement): boolean =>
    all.every(({ scopes }) => scopes.every((scope) => caller?.roles.includes(scope)))
  return hasRole(caller, access) && (access.anyone || (caller !== undefined && access.requirements.some(hasScopes)))
}

/** An entry of the callers file. */
export interface CallerWithSecret extends Caller {
  /** The secret for every scheme that `secrets` does not name. */
  readonly secret?: string
  /** Secrets by the name of their scheme. */
  readonly secrets?: Readonly<Record<string, string>>
}

/** The caller's secret for the scheme of that name. Undefined if the caller cannot use the scheme. */
export const secretFor = ({ secret, secrets = {} }: CallerWithSecret, scheme: string): string | undefined =>
  Object.hasOwn(secrets, scheme) ? secrets[scheme] : secret

export const secretsOf = ({ secret, secrets = {} }: CallerWithSecret): string[] => [
  ...(secret === undefined ? [] : [secret]),
  ...Object.values(secrets),
]

/** One requirement for each scheme, so that a credential of any one of them admits a caller. */
export const eachScheme = (schemes: readonly Scheme[]): Requirement[] =>
  schemes.map((scheme) => [{ scheme, scopes: [] }])
