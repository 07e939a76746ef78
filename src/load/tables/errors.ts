import { remember } from '../../base/memo.js'
import { suggest } from '../../base/nearest.js'
import { CONDITIONS, type Condition, type ErrorRule, type Errors, PLAIN_BODIES } from '../../model/errors.js'
import { ifStated, OPEN } from '../../model/open.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, isOpenCell } from './cell.js'
import { straighten, unquoted } from './quotes.js'
import type { Route } from './routes.js'
import { RowReader } from './row-reader.js'
import { Scoped, type Targets } from './scoped.js'
import type { Row, Tables, TemplateBlock } from './tables.js'
import { templateOf } from './templates.js'
import { readValue } from './values.js'
import { readStatus, wordFor } from './words.js'

export interface ScopedRule {
  readonly rule: ErrorRule
  readonly appliesTo?: Cell
}

const CONDITION_NAMES = Object.keys(CONDITIONS) as Condition[]

/** The rows of part 7. They are compiled first, since every other part may name their codes. */
export const compileErrorRows = (report: Report, tables: Tables): ScopedRule[] =>
  tables.errors.flatMap((row) => {
    const rule = compileRule(report, row)
    return rule ? [{ rule, appliesTo: row.appliesTo }] : []
  })

function compileRule(report: Report, row: Row<'errors'>): ErrorRule | undefined {
  const cell = new RowReader(report, 'errors', row, 'an error').key(row.condition || !row.code ? 'condition' : 'code')
  if (!cell) return undefined
  const condition = row.condition && wordFor(cell.text, CONDITION_NAMES)
  if (!condition && !row.code) {
    const hint = `${suggest(cell.text, CONDITION_NAMES)} An error of your own needs a Code.`
    return report.add('unknown-word', cell.at, `"${cell.text}" is not a condition that the service raises.`, hint)
  }
  const reader = new RowReader(report, 'errors', row, `the error "${condition ?? cell.text}"`)
  const readMessage = ({ text, at }: Cell): ErrorRule['message'] => ({
    json: text.replace(/\$\{[^}]*\}/g, straighten),
    at,
  })
  return {
    condition,
    description: condition ? undefined : (row.condition ?? row.description)?.text,
    status: reader.needed('status', 'the usual status is sent', (cell) => readStatus(report, cell, 599)),
    code: reader.optional('code', 'the error has no code of its own', unquoted),
    message: ifStated(reader.optional('message', 'the service words it', readMessage)),
    ...ifStated(reader.optional('body', 'it is the Error body', (cell) => readBody(report, cell))),
    at: cell.at,
  }
}

function readBody(report: Report, cell: Cell): Pick<ErrorRule, 'body' | 'plainBody'> | undefined {
  const plainBody = wordFor(cell.text, PLAIN_BODIES)
  if (plainBody) return { plainBody }
  const json = readValue(report, cell, { type: 'object' })
  return json === undefined ? undefined : { body: { json, at: cell.at } }
}

/** Compiles part 7: the errors of the whole contract, and of each endpoint. */
export function compileErrors(
  report: Report,
  rows: readonly ScopedRule[],
  bodies: Scoped<TemplateBlock>,
  targets: Targets,
  { errors: written }: Tables,
): { general: Errors; for(route: Route): Errors } {
  const byName = new Map<string, Scoped<ErrorRule>>()
  const narrowed = new Set<Route>()
  for (const { rule, appliesTo } of rows) {
    const name = rule.condition
      ? `The condition "${rule.condition}"`
      : `The error "${ifStated(rule.code) ?? rule.description}"`
    const chosen = appliesTo && targets.named(appliesTo)
    remember(byName, name, () => new Scoped<ErrorRule>(report, name)).add(rule, chosen)
    for (const route of chosen?.keys() ?? []) narrowed.add(route)
  }
  const hasOthers = written.some(({ condition }) => condition && isOpenCell(condition)) || undefined
  const errorsWith = (rules: readonly ErrorRule[], block: TemplateBlock | undefined): Errors => ({
    rules,
    body: block ? templateOf(block) : OPEN,
    mediaType: block?.mediaType,
    hasOthers,
  })
  const general = errorsWith(
    [...byName.values()].flatMap((rule) => rule.general ?? []),
    bodies.general,
  )
  return {
    general,
    for(route) {
      const body = bodies.for(route)
      if (narrowed.has(route))
        return errorsWith(
          [...byName.values()].flatMap((rule) => rule.for(route) ?? []),
          body,
        )
      return body === bodies.general ? general : errorsWith(general.rules, body)
    },
  }
}
