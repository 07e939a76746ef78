import { parseDuration } from '../../base/quantity.js'
import type { Accounts, SignInLimit, TenantPlace } from '../../model/authentication.js'
import { ifStated } from '../../model/open.js'
import type { Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, sliceCell } from './cell.js'
import { resourceNamed } from './names.js'
import type { SettingName, SettingsTable } from './settings.js'
import { readCount, readParameterName, readPositiveDuration, readToken } from './words.js'

/** Reads the settings of part 5 that make callers of records. Returns nothing if there are none. */
export function compileAccounts(
  report: Report,
  settings: SettingsTable<'authentication'>,
  shapes: ReadonlyMap<string, Shape>,
): Accounts | undefined {
  const resource = (name: SettingName<'authentication'>) =>
    settings.single(name, (cell) => resourceNamed(report, shapes, cell)?.name)
  const [users, sessions, keys, memberships] = (['Users', 'Sessions', 'Keys', 'Memberships'] as const).map(resource)
  const tenantIn = settings.single('Tenant', (cell) => readTenantPlace(report, cell))
  const attempts = settings.single('Sign-in attempts', (cell) => readAttempts(report, cell))
  const first = users ?? sessions ?? keys ?? memberships ?? tenantIn ?? attempts
  return (
    first && {
      users: ifStated(users?.value),
      sessions: ifStated(sessions?.value),
      keys: ifStated(keys?.value),
      memberships: ifStated(memberships?.value),
      tenantIn: ifStated(tenantIn?.value),
      attempts: ifStated(attempts?.value),
      at: first.at,
    }
  )
}

function readTenantPlace(report: Report, cell: Cell): TenantPlace | undefined {
  const [, word, name] = /^(path|header) \{?([^\s{}]+)\}?$/di.exec(cell.text)?.indices ?? []
  if (!word || !name)
    return report.add(
      'bad-value',
      cell.at,
      `"${cell.text}" does not say where a request names its tenant.`,
      'Write "path org" for a parameter {org}, or "header X-Org".',
    )
  const place = /^path/i.test(cell.text) ? 'path' : 'header'
  const read = (place === 'path' ? readParameterName : readToken)(report, sliceCell(cell, ...name))
  return read === undefined ? undefined : { in: place, name: read }
}

function readAttempts(report: Report, cell: Cell): SignInLimit | undefined {
  const [, countAt, windowAt] = /^(.+?) per (.+)$/di.exec(cell.text)?.indices ?? []
  if (!countAt || !windowAt)
    return report.add('bad-value', cell.at, `"${cell.text}" is no limit.`, 'Write it like "10 per 5 minutes".')
  const count = readCount(report, sliceCell(cell, ...countAt))
  const length = sliceCell(cell, ...windowAt)
  const window =
    (/^\p{L}+$/u.test(length.text) && parseDuration(`1 ${length.text}`)) || readPositiveDuration(report, length)
  return count && window ? { count, window } : undefined
}
