import { showDuration } from '../../base/quantity.js'
import { showTenantPlace, signInLimitOf } from '../../model/accounts.js'
import type { SignInLimit } from '../../model/authentication.js'
import type { Comparison } from '../comparison.js'
import { nowAndWas, quotedNowAndWas } from '../wording.js'
import { settingSubject } from './settings.js'

const RESOURCES = { users: 'Users', sessions: 'Sessions', keys: 'Keys', memberships: 'Memberships' } as const

const showLimit = ({ count, window }: SignInLimit): string => `${count} per ${showDuration(window)}`

/** Compares the settings that make callers of records. */
export function compareAccounts(comparison: Comparison): void {
  const { before, after, changes, names } = comparison
  const [old, fresh] = [before.authentication.accounts, after.authentication.accounts]
  if (!old && !fresh) return
  const site = {
    part: 'authentication',
    old: old?.at ?? before.parts.authentication.at,
    new: fresh?.at ?? after.parts.authentication.at,
  } as const
  for (const key of Object.keys(RESOURCES) as (keyof typeof RESOURCES)[]) {
    const [was, is] = [old?.[key], fresh?.[key]]
    if ((was && names.shape(was)) !== is)
      changes.add(was ? 'accounts-changed' : 'accounts-added', site, `${RESOURCES[key]} ${quotedNowAndWas(was, is)}`)
  }
  const [was, is] = [old?.tenantIn, fresh?.tenantIn].map((place) => place && showTenantPlace(place))
  if (was?.toLowerCase() !== is?.toLowerCase())
    changes.add('accounts-changed', site, `Tenant ${quotedNowAndWas(was, is)}`)
  for (const pair of comparison.endpoints.pairs) {
    const [had, has] = pair.map(({ settings }) => settings.acrossTenants)
    const text = `it ${has ? 'now' : 'no longer'} works across tenants`
    if (had !== has) changes.add('accounts-changed', settingSubject(comparison, pair, 'Across tenants'), text)
  }
  const [from, to] = [signInLimitOf(before), signInLimitOf(after)]
  if (!old?.sessions || !fresh?.sessions || showLimit(from) === showLimit(to)) return
  const isLower = to.count < from.count || to.count * from.window < from.count * to.window
  const text = `Sign-in attempts ${nowAndWas(showLimit(from), showLimit(to))}`
  changes.add(isLower ? 'attempts-lowered' : 'attempts-raised', site, text)
}
