import {
  type Accounts,
  type Authentication,
  type KeyPlace,
  type Role,
  SCHEME_KINDS,
  type Scheme,
} from '../../model/authentication.js'
import { ifStated, isOpen } from '../../model/open.js'
import type { Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import { compileAccounts } from './accounts.js'
import { type Cell, isOpenCell, sliceCell } from './cell.js'
import { define } from './names.js'
import { readFixedPath } from './paths.js'
import { unquoted } from './quotes.js'
import { RowReader } from './row-reader.js'
import { SettingsTable } from './settings.js'
import type { SchemeRow, Tables } from './tables.js'
import { keyOf, readParameterName, readPositiveDuration, readToken, readWord, wordFor } from './words.js'

const OAUTH = 'OAuth 2 client credentials'
const SPELLINGS: readonly [RegExp, Scheme['kind']][] = [
  [/^(oauth(20?)?)?clientcredentials$/, OAUTH],
  [/^(http)?basic(auth)?$/, 'Basic'],
  [/^(http)?bearer(token)?$/, 'Bearer'],
]

const CLAIMS = ['Issuer', 'Audience', 'Roles claim', 'Tenant claim'] as const

const ADMITS_NOBODY = 'it admits nobody'

type Claims = Omit<Extract<Scheme, { kind: 'JWT' }>, 'kind' | 'name' | 'records' | 'description' | 'at'>

/** Compiles part 5: the schemes and the roles. */
export function compileAuthentication(
  report: Report,
  tables: Tables,
  shapes: ReadonlyMap<string, Shape>,
): Authentication {
  const settings = new SettingsTable(report, tables, 'authentication')
  const claims = readClaims(settings)
  const accounts = compileAccounts(report, settings, shapes)
  const schemes = new Map<string, Scheme>()
  for (const row of tables.schemes) {
    const scheme = compileScheme(report, row, claims)
    const records = scheme && row.records && readRecords(report, scheme, row.records, accounts)
    // A scheme whose records are open, or could not be read, admits nobody.
    if (scheme && (records || !row.records))
      define(report, schemes, scheme.name, { ...scheme, records }, `The scheme "${scheme.name}"`)
  }
  const setting = tables.settings.authentication.find((row) => wordFor(row.setting?.text ?? '', CLAIMS))
  if (setting && schemes.size === tables.schemes.length && ![...schemes.values()].some(({ kind }) => kind === 'JWT')) {
    report.add(
      'no-effect',
      setting.at,
      'These settings are for JWTs, but no scheme is of that kind.',
      'Add a scheme of the kind "JWT".',
    )
  }
  const roles = new Map<string, Role>()
  for (const row of tables.roles) {
    const cell = new RowReader(report, 'roles', row).key('role')
    if (!cell) continue
    const name = unquoted(cell)
    if (keyOf(name) === 'anyone')
      report.add(
        'bad-value',
        cell.at,
        '"anyone" is not a role: it means that no credential is needed.',
        'Remove this row.',
      )
    else define(report, roles, name, { name, description: row.description?.text, at: cell.at }, `The role "${name}"`)
  }
  const hasOtherRoles = tables.roles.some(({ role }) => role && isOpenCell(role)) || undefined
  return { schemes: [...schemes.values()], roles: [...roles.values()], hasOtherRoles, accounts }
}

/** Reads which records a scheme's credentials are: the sessions or the keys. */
function readRecords(report: Report, { kind }: Scheme, cell: Cell, accounts: Accounts | undefined): string | undefined {
  const hint = 'Write the resource that the setting "Sessions" or "Keys" names.'
  if (isOpenCell(cell))
    return void report.open('authentication', `The records of a scheme are open, so ${ADMITS_NOBODY}.`, hint, cell.at)
  if (kind !== 'API key' && kind !== 'Bearer')
    return report.add(
      'bad-accounts',
      cell.at,
      `A ${kind} credential cannot be the token of a record.`,
      'Make the kind "Bearer" or "API key", or clear this cell.',
    )
  if (cell.text === accounts?.sessions || cell.text === accounts?.keys) return cell.text
  return report.add('bad-accounts', cell.at, `${cell.text} holds neither the sessions nor the keys.`, hint)
}

/**
 * Reads the JWT settings. Returns nothing if `Issuer` or `Audience` is open, since a wrong token could then be
 * admitted.
 */
function readClaims(settings: SettingsTable<'authentication'>): Claims | undefined {
  const values = CLAIMS.map((name) => settings.single(name, unquoted)?.value)
  const [issuer, audience, rolesClaim, tenantClaim] = values.map(ifStated)
  return values.slice(0, 2).some(isOpen) ? undefined : { issuer, audience, rolesClaim, tenantClaim }
}

function compileScheme(report: Report, row: SchemeRow, claims: Claims | undefined): Scheme | undefined {
  const { given } = row
  const unnamed = new RowReader(report, 'schemes', row, 'a scheme')
  const name = given?.name ?? (row.scheme ? unnamed.key('scheme') : unnamed.key('kind'))?.text
  if (name === undefined) return undefined
  const reader = unnamed.about(`the scheme "${name}"`)
  const common = { name, description: row.description?.text ?? given?.description, at: row.scheme?.at ?? row.at }
  const kind =
    given && !row.kind ? given.kind : ifStated(reader.needed('kind', ADMITS_NOBODY, (cell) => readKind(report, cell)))
  if (kind === undefined) return undefined
  if (kind === OAUTH) {
    const known = given?.kind === OAUTH ? given : undefined
    const tokenPath =
      known && !row.where
        ? known.tokenPath
        : ifStated(reader.needed('where', ADMITS_NOBODY, (cell) => readTokenPath(report, cell)))
    const lifetime =
      known && !row.lifetime
        ? known.lifetime
        : reader.needed('lifetime', 'its tokens never expire', (cell) => readPositiveDuration(report, cell))
    return tokenPath === undefined ? undefined : { ...common, kind, tokenPath, lifetime, grants: known?.grants }
  }
  if (row.lifetime)
    report.add(
      'no-effect',
      row.lifetime.at,
      'Only the tokens of OAuth 2 have a lifetime here.',
      row.records ? 'Clear this cell, and give the records a field with the rule "expires".' : 'Clear this cell.',
    )
  if (kind === 'API key') {
    const place =
      given?.kind === kind && !row.where
        ? given
        : ifStated(reader.needed('where', ADMITS_NOBODY, (cell) => readPlace(report, cell)))
    return place && { ...common, kind, in: place.in, parameter: place.parameter, prefix: place.prefix }
  }
  if (row.where && !/\bauthorization\b/i.test(row.where.text)) {
    report.add(
      'bad-value',
      row.where.at,
      `A ${kind} credential always comes in the Authorization header.`,
      'Clear this cell, or make the kind "API key".',
    )
  }
  switch (kind) {
    case 'JWT':
      return claims && { ...common, kind, ...claims }
    case 'Basic':
    case 'Bearer':
      return { ...common, kind }
    default:
      return kind satisfies never
  }
}

const readKind = (report: Report, cell: Cell): Scheme['kind'] | undefined =>
  SPELLINGS.find(([spelling]) => spelling.test(keyOf(cell.text)))?.[1] ??
  readWord(report, cell, SCHEME_KINDS, 'a kind of scheme')

const readTokenPath = (report: Report, cell: Cell): string | undefined =>
  readFixedPath(report, sliceCell(cell, /^POST /i.exec(cell.text)?.[0].length ?? 0))

function readPlace(report: Report, cell: Cell): KeyPlace | undefined {
  const [head, word = ''] = /^(\S+?)(?: parameter)?:? (?=\S)/.exec(cell.text) ?? []
  if (!head)
    return report.add(
      'bad-value',
      cell.at,
      `"${cell.text}" does not say where the key is sent.`,
      'Write "header N", "query N" or "cookie N".',
    )
  const place = readWord(report, sliceCell(cell, 0, word.length), ['header', 'query', 'cookie'], 'a place for a key')
  const prefixed = place === 'header' ? /: ([A-Za-z][\w-]*)$/.exec(cell.text.slice(head.length)) : null
  const name = sliceCell(cell, head.length, prefixed ? head.length + prefixed.index : undefined)
  const parameter = place && (place === 'query' ? readParameterName : readToken)(report, name)
  return place && parameter ? { in: place, parameter, prefix: prefixed?.[1] } : undefined
}
