import type { Diagnostic } from '../../base/diagnostic.js'
import type { Contract } from '../../model/contract.js'
import { isOpen } from '../../model/open.js'
import { isSettled, PARTS } from '../../model/parts.js'
import { checkContract } from '../checks/check-contract.js'
import { checkExpressions } from '../checks/expressions.js'
import { type Code, Report } from '../diagnostics/report.js'
import { compileAuthentication } from './authentication.js'
import { compileEffects } from './effects.js'
import { compileSettings } from './endpoint-settings.js'
import { compileEndpoint } from './endpoints.js'
import { compileErrorRows, compileErrors, type ScopedRule } from './errors.js'
import { compileEvents } from './events.js'
import { codesOf } from './expressions.js'
import type { Known } from './known.js'
import { compileLimits } from './limits.js'
import { compileMachines } from './machines.js'
import { compileParameters } from './parameters.js'
import { compileReply } from './replies.js'
import { compileRoute } from './routes.js'
import { Targets } from './scoped.js'
import { compileShapes } from './shapes.js'
import type { Tables } from './tables.js'
import { scopeTemplates, templatesFor } from './templates.js'
import { compileVersioning } from './versioning.js'

const AFTER_LOST_ROWS: readonly Code[] = [
  'unknown-shape',
  'unknown-field',
  'unknown-state',
  'unknown-move',
  'unknown-endpoint',
  'unknown-role',
  'unknown-error',
  'unknown-version',
  'not-a-resource',
]

/**
 * Compiles the rows of a contract, and checks the whole. `report` may already hold the diagnostics of the file's
 * reader.
 */
export function compileContract(
  tables: Tables,
  report: Report = new Report(),
): { contract: Contract; diagnostics: Diagnostic[] } {
  if (tables.lacksRows) report.mute(AFTER_LOST_ROWS)
  const errorRows = compileErrorRows(report, tables)
  const contract = assemble(compileNames(report, tables, errorRows), errorRows)
  checkContract(report, contract, tables)
  return {
    contract,
    diagnostics: [...report.diagnostics, ...checkExpressions(contract, tables.sources ?? new Map())],
  }
}

function compileNames(report: Report, tables: Tables, errorRows: readonly ScopedRule[]): Known {
  const codes = codesOf(
    tables,
    errorRows.map(({ rule }) => rule),
  )
  const { shapes, types } = compileShapes(report, tables, codes)
  return {
    report,
    tables,
    codes,
    shapes,
    types,
    machines: compileMachines(report, tables, shapes, codes),
    authentication: compileAuthentication(report, tables, shapes),
    versioning: compileVersioning(report, tables, shapes),
  }
}

function assemble(known: Known, errorRows: readonly ScopedRule[]): Contract {
  const { report, tables, shapes, machines, authentication, versioning } = known
  const before = report.errors
  const routes = tables.endpoints.flatMap((row) => compileRoute(known, row) ?? [])
  const misread = report.errors > before && routes.some(({ does }) => isOpen(does))
  const targets = new Targets(
    report,
    routes,
    misread || routes.length < tables.endpoints.length || !isSettled(tables.parts.endpoints),
  )
  const limits = compileLimits(known, targets)
  const settings = compileSettings(known, targets, limits)
  const parameters = compileParameters(known, targets)
  const templates = scopeTemplates(known, targets)
  const errors = compileErrors(report, errorRows, templates['Error body'], targets, tables)
  const endpoints = routes.map((route) => ({
    ...compileEndpoint(known, route, {
      parameters: [...(parameters.get(route)?.values() ?? [])],
      settings: settings.for(route),
      templates: templatesFor(templates, route),
      limits: limits.for(route),
      errors: errors.for(route),
    }),
    ...(route.does.kind === 'reply' && compileReply(known, route, templates['Reply body'].for(route))),
  }))
  // Each list of open points is the report's own, so that the checks can still add to it.
  const parts = Object.fromEntries(
    PARTS.map(({ name }) => [name, { ...tables.parts[name], open: report.openIn(name) }]),
  )
  return {
    title: tables.title,
    file: tables.file,
    basePath: settings.basePath,
    parts: parts as unknown as Contract['parts'],
    shapes,
    machines,
    endpoints,
    effects: compileEffects(known, targets),
    authentication,
    events: compileEvents(known, templates['Event body'].general),
    errors: errors.general,
    limits: limits.general,
    versioning,
  }
}
