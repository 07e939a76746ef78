import { showDuration } from '../../base/quantity.js'
import { showTenantPlace } from '../../model/accounts.js'
import type { KeyPlace, Scheme } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { NOT_SHOWN, orOpen, prose, type Row, words } from './cell.js'
import { type Setting, settingsOf } from './scope.js'

/** Formats where an API key goes, as the `Where` column writes it. */
const showKeyPlace = ({ in: place, parameter, prefix }: KeyPlace): string =>
  `${place} ${parameter}${prefix === undefined ? '' : `: ${prefix}`}`

function whereOf(scheme: Scheme): string | undefined {
  switch (scheme.kind) {
    case 'API key':
      return showKeyPlace(scheme)
    case 'OAuth 2 client credentials':
      return scheme.tokenPath
    case 'Basic':
    case 'Bearer':
    case 'JWT':
      return undefined
    default:
      return scheme satisfies never
  }
}

function schemeRow(scheme: Scheme): Row {
  const isOAuth = scheme.kind === 'OAuth 2 client credentials'
  return {
    scheme: words(scheme.name),
    kind: words(scheme.kind),
    where: orOpen(whereOf(scheme), words),
    lifetime: isOAuth ? orOpen(scheme.lifetime, (lifetime) => words(showDuration(lifetime))) : undefined,
    records: orOpen(scheme.records, words),
    description: prose(scheme.description),
  }
}

/**
 * The rows of the schemes table. The model leaves out an open scheme, so a stated part with none gets a placeholder
 * row: with no row at all, the part would be open, and admit everyone.
 */
export function schemeRows({ authentication: { schemes }, parts }: Contract): Row[] {
  if (schemes.length === 0 && parts.authentication.state === 'stated')
    return [{ scheme: words('credential'), kind: NOT_SHOWN }]
  return schemes.map(schemeRow)
}

export const roleRows = ({ authentication }: Contract): Row[] => [
  ...authentication.roles.map(({ name, description }) => ({ role: words(name), description: prose(description) })),
  ...(authentication.hasOtherRoles ? [{ role: NOT_SHOWN }] : []),
]

export function authenticationSettings({ authentication }: Contract): Setting[] {
  const jwt = authentication.schemes.find((scheme) => scheme.kind === 'JWT')
  const { users, sessions, keys, memberships, tenantIn, attempts } = authentication.accounts ?? {}
  return settingsOf({
    Issuer: orOpen(jwt?.issuer, words),
    Audience: orOpen(jwt?.audience, words),
    'Roles claim': orOpen(jwt?.rolesClaim, words),
    'Tenant claim': orOpen(jwt?.tenantClaim, words),
    Users: orOpen(users, words),
    Sessions: orOpen(sessions, words),
    Keys: orOpen(keys, words),
    Memberships: orOpen(memberships, words),
    Tenant: tenantIn && words(showTenantPlace(tenantIn)),
    'Sign-in attempts': attempts && words(`${attempts.count} per ${showDuration(attempts.window)}`),
  })
}
