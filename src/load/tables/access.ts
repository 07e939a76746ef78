import { suggest } from '../../base/nearest.js'
import type { Position } from '../../base/position.js'
import { schemesAt } from '../../model/accounts.js'
import type { Access, Requirement, Scheme } from '../../model/authentication.js'
import { eachScheme } from '../../model/authentication.js'
import { ifStated, isOpen, OPEN, type OrOpen } from '../../model/open.js'
import { isSettled } from '../../model/parts.js'
import type { Cell } from './cell.js'
import { namesIn } from './items.js'
import type { Known } from './known.js'
import { namesOf } from './names.js'
import { unquoted } from './quotes.js'
import { type Route, UNAVAILABLE } from './routes.js'
import { keyOf } from './words.js'

/** Who may call an endpoint, from its `Roles` cell and, in OpenAPI, its `security`. */
export function compileAccess(known: Known, route: Route): OrOpen<Access> {
  const { reader, row } = route
  const schemes = schemesAt(known.authentication, route)
  const given = row.given?.access
  const roles = reader.optional('roles', UNAVAILABLE, (cell) => readRoles(known, cell))
  if (isOpen(roles) || (isOpen(given) && !roles)) return OPEN
  const declared = ifStated(given)
  const own = declared?.requirements.flatMap((requirement) => relinked(requirement, schemes))
  const requirements = own && (own.length > 0 || !roles || !declared?.anyone) ? own : eachScheme(schemes)
  if (roles === 'anyone') return { anyone: true, requirements, roles: [] }
  if (roles) return { anyone: false, requirements, roles, at: row.roles?.at }
  return {
    anyone: declared?.anyone ?? known.tables.parts.authentication.state !== 'stated',
    requirements,
    roles: declared?.roles ?? [],
    at: declared?.at,
  }
}

/** The requirement with its schemes replaced by the compiled ones, or nothing if one of them admits nobody. */
function relinked(requirement: Requirement, schemes: readonly Scheme[]): Requirement[] {
  const linked = requirement.flatMap(({ scheme: { name }, scopes }) =>
    schemes.filter((scheme) => scheme.name === name).map((scheme) => ({ scheme, scopes })),
  )
  return linked.length === requirement.length ? [linked] : []
}

function readRoles(known: Known, cell: Cell): string[] | 'anyone' | undefined {
  const items = namesIn(cell, (item) => namesOf(known.authentication.roles).has(unquoted(item)))
  if (items.some(({ text }) => keyOf(text) === 'anyone')) {
    if (items.length === 1) return 'anyone'
    return known.report.add(
      'bad-value',
      cell.at,
      '"anyone" needs no credential, so no role can stand beside it.',
      'Write either "anyone" or the roles.',
    )
  }
  const roles = items.map((item) => readRole(known, unquoted(item), item.at))
  return roles.every((role) => role !== undefined) ? [...new Set(roles)] : undefined
}

function readRole({ report, tables, authentication }: Known, name: string, at: Position): string | undefined {
  const { roles } = authentication
  if (!isSettled(tables.parts.authentication) || namesOf(roles).has(name)) return name
  const hint = (): string =>
    roles.length > 0
      ? suggest(name, ['anyone', ...namesOf(roles)])
      : 'List it among the roles of part 5; or, if no credential is needed, write "anyone".'
  return report.addOnce('unknown-role', at, `Part 5 has no role "${name}".`, hint)
}
