import { showDuration } from '../../base/quantity.js'
import type { Access, Requirement, Scheme } from '../../model/authentication.js'
import { bothStated, cellOf, type Subject } from '../cells.js'
import type { Comparison } from '../comparison.js'
import { type Pairing, pairUp, without } from '../pairing.js'
import { listed, nowAndWas, quoted, quotedNowAndWas } from '../wording.js'
import { compareAccounts } from './accounts.js'
import { endpointSubject } from './endpoints.js'

/** Describes a scheme as a client knows it, without its name, which is not on the wire. */
function credentialOf(scheme: Scheme): string {
  switch (scheme.kind) {
    case 'OAuth 2 client credentials':
      return `an OAuth 2 token from ${quoted(scheme.tokenPath)}`
    case 'API key':
      return `an API key in the ${scheme.in} ${quoted(scheme.parameter)}${scheme.prefix ? `, after ${quoted(scheme.prefix)}` : ''}`
    case 'Basic':
    case 'Bearer':
    case 'JWT':
      return `a ${scheme.kind} credential`
  }
}

const keyOf = (scheme: Scheme): string =>
  scheme.kind === 'API key' && scheme.in === 'header' ? credentialOf(scheme).toLowerCase() : credentialOf(scheme)

/** Compares part 5, and who may call each endpoint. */
export function compareAuthentication(comparison: Comparison): void {
  const { before, after, changes } = comparison
  const whole = {
    part: 'authentication',
    old: before.parts.authentication.at,
    new: after.parts.authentication.at,
  } as const
  const schemes = pairUp(
    before.authentication.schemes,
    after.authentication.schemes,
    (one) => `${one.name} ${keyOf(one)}`,
    keyOf,
    ({ name }) => name,
  )
  const show = (scheme: Scheme): string => `the scheme ${quoted(scheme.name)}, ${credentialOf(scheme)},`
  for (const old of schemes.removed) changes.add('scheme-removed', { ...whole, old: old.at }, `${show(old)} is gone`)
  for (const fresh of schemes.added) changes.add('scheme-added', { ...whole, new: fresh.at }, `${show(fresh)} is new`)
  for (const [old, fresh] of schemes.pairs) compareScheme(comparison, old, fresh)

  compareAccounts(comparison)
  const roles = pairUp(before.authentication.roles, after.authentication.roles, ({ name }) => name)
  for (const old of roles.removed)
    changes.add('role-removed', { ...whole, old: old.at }, `the role ${quoted(old.name)} is gone`)
  for (const fresh of roles.added)
    changes.add('role-added', { ...whole, new: fresh.at }, `the role ${quoted(fresh.name)} is new`)

  for (const pair of comparison.endpoints.pairs) {
    const row = endpointSubject('endpoints', pair)
    const access = bothStated(comparison, cellOf(row, 'who may call it'), pair[0].access, pair[1].access)
    if (!access) continue
    const [old, fresh] = access
    // In OpenAPI, one `security` at the root may stand for many endpoints.
    const site = { ...row, part: 'authentication', knownBy: 'neither' } as const
    if (old.anyone !== fresh.anyone) {
      changes.add(
        old.anyone ? 'access-narrowed' : 'access-widened',
        site,
        `it ${old.anyone ? 'now needs' : 'no longer needs'} a credential`,
      )
    } else if (!old.anyone) {
      compareRoles(
        comparison,
        row,
        access,
        roles.pairs.map(([{ name }]) => name),
      )
      compareRequirements(comparison, site, access, schemes)
    }
  }
}

const CLAIMS = {
  issuer: 'Issuer',
  audience: 'Audience',
  rolesClaim: 'Roles claim',
  tenantClaim: 'Tenant claim',
} as const

function compareScheme(comparison: Comparison, old: Scheme, fresh: Scheme): void {
  const { changes } = comparison
  const subject = {
    part: 'authentication',
    old: old.at,
    new: fresh.at,
    words: `the scheme ${quoted(fresh.name)}`,
  } as const
  if (keyOf(old) !== keyOf(fresh))
    changes.add('scheme-changed', subject, `${subject.words} ${nowAndWas(credentialOf(old), credentialOf(fresh))}`)
  if ((old.records && comparison.names.shape(old.records)) !== fresh.records)
    changes.add('scheme-changed', subject, `Records of ${subject.words} ${quotedNowAndWas(old.records, fresh.records)}`)
  if (old.kind === 'JWT' && fresh.kind === 'JWT') {
    for (const key of Object.keys(CLAIMS) as (keyof typeof CLAIMS)[]) {
      const [was, is] = [old[key], fresh[key]]
      if (was !== is) changes.add('scheme-changed', subject, `${CLAIMS[key]} ${quotedNowAndWas(was, is)}`)
    }
  }
  if (old.kind !== 'OAuth 2 client credentials' || fresh.kind !== old.kind) return
  const [olds = [], news = []] = [old, fresh].map(({ grants = ['client_credentials'] }) => grants)
  for (const grant of without(olds, news))
    changes.add('scheme-changed', subject, `${subject.words} no longer has the grant ${quoted(grant)}`)
  for (const grant of without(news, olds))
    changes.add('scheme-added', subject, `${subject.words} now has the grant ${quoted(grant)}`)
  const lifetime = cellOf(subject, 'the lifetime')
  const [was, is] = bothStated(comparison, lifetime, old.lifetime, fresh.lifetime) ?? [0, 0]
  if (was !== is)
    changes.add(
      is < was ? 'token-life-shortened' : 'token-life-lengthened',
      lifetime,
      `${lifetime.words} ${nowAndWas(showDuration(was), showDuration(is))}`,
    )
}

/** Compares the roles that an endpoint admits. A role that the contract has lost is reported once, in part 5. */
function compareRoles(
  { changes }: Comparison,
  row: Subject,
  [old, fresh]: readonly [Access, Access],
  lasting: readonly string[],
): void {
  const show = (roles: readonly string[]): string => listed(roles.map(quoted))
  if (old.roles.length === 0 || fresh.roles.length === 0) {
    if (fresh.roles.length > 0) changes.add('access-narrowed', row, `it now admits only ${show(fresh.roles)}`)
    if (old.roles.length > 0)
      changes.add('access-widened', row, `it now admits every known caller (was ${show(old.roles)})`)
    return
  }
  const lost = without(old.roles, fresh.roles).filter((role) => lasting.includes(role))
  const gained = without(fresh.roles, old.roles)
  if (lost.length > 0) changes.add('access-narrowed', row, `it no longer admits ${show(lost)}`)
  if (gained.length > 0) changes.add('access-widened', row, `it now also admits ${show(gained)}`)
}

/** Compares the schemes and scopes that an endpoint needs. Only the schemes that both contracts have count here. */
function compareRequirements(
  { changes }: Comparison,
  site: Subject,
  [old, fresh]: readonly [Access, Access],
  schemes: Pairing<Scheme>,
): void {
  const newNames = new Map(schemes.pairs.map(([was, is]) => [was.name, is.name]))
  const olds = old.requirements
    .filter((all) => all.every(({ scheme }) => newNames.has(scheme.name)))
    .map((all) =>
      all.map(({ scheme, scopes }) => ({ scheme: { ...scheme, name: newNames.get(scheme.name) as string }, scopes })),
    )
  const meets = (held: Requirement, needed: Requirement): boolean =>
    needed.every(({ scheme, scopes }) =>
      held.some((one) => one.scheme.name === scheme.name && without(scopes, one.scopes).length === 0),
    )
  const show = (all: Requirement): string =>
    listed(
      all.map(
        ({ scheme, scopes }) =>
          `${quoted(scheme.name)}${scopes.length > 0 ? ` with ${listed(scopes.map(quoted))}` : ''}`,
      ),
    )
  const lost = olds.filter((held) => !fresh.requirements.some((needed) => meets(held, needed)))
  for (const held of lost) {
    changes.add(
      'access-narrowed',
      site,
      `${show(held)} no longer admits a caller: it takes ${fresh.requirements.map(show).join(', or ') || 'a scheme that is open'}`,
    )
  }
  const isLasting = (all: Requirement): boolean =>
    all.every(({ scheme }) => [...newNames.values()].includes(scheme.name))
  const gained = fresh.requirements.filter((held) => isLasting(held) && !olds.some((needed) => meets(held, needed)))
  for (const held of lost.length > 0 ? [] : gained)
    changes.add('access-widened', site, `${show(held)} now admits a caller`)
}
