import { groupBy } from '../../base/group-by.js'
import { type Cell, code, type Row, words } from '../../emit/tables/cell.js'
import type { Loaded } from '../../load/loaded.js'
import { tablesIn } from '../../load/markdown/load-markdown.js'
import { isOpenCell, type Cell as Written } from '../../load/tables/cell.js'
import { camelCase } from '../../load/tables/settings.js'
import type { EndpointRow, Tables as WrittenTables } from '../../load/tables/tables.js'
import { isOpen } from '../../model/open.js'
import { PARTS } from '../../model/parts.js'
import type { Draft } from '../draft.js'
import type { Route } from '../traffic/observation.js'
import type { Notes } from './notes.js'
import { endpointRow, fieldRow, Tables } from './tables.js'
import { unstated } from './unstated.js'

/** What a contract in Markdown is written from. */
export interface Contents {
  readonly draft: Draft
  readonly routes: ReadonlyMap<string, Route>
  readonly notes: Notes
  readonly title: string
  readonly basePath: string
  readonly introduction: string
}

const headingOf = ({ number, title }: (typeof PARTS)[number]): string => `## ${number}. ${title}`

/** A draft as a whole contract. A part of which the traffic showed nothing is "not shown". */
export function wholeMarkdown({ draft, routes, notes, title, basePath, introduction }: Contents): string {
  const tables = new Tables(draft, routes, notes, { basePath, isAlone: true })
  const sections = PARTS.flatMap((part) => {
    const blocks = tables.blocksOf(part.name)
    return [headingOf(part), ...(blocks.length > 0 ? blocks : ['Not shown.'])]
  })
  return `${[`# ${words(title).markdown}`, introduction, ...sections].join('\n\n')}\n`
}

/**
 * A contract with its open points filled from a draft. All else of its text stays: an open cell is written over, and
 * new tables go to the end of their parts.
 */
export function filledMarkdown(contents: Contents, { contract, sources }: Loaded): string {
  if (PARTS.every(({ name }) => contract.parts[name].state === 'open')) return wholeMarkdown(contents)
  const { draft, routes, notes } = contents
  const source = sources.get(contract.file) ?? ''
  const [written, lines] = [tablesIn(source, contract.file), source.split('\n') as (string | undefined)[]]
  const further = unstated(draft, contract, routes)
  const rowFor = ({ endpoint }: Route): EndpointRow | undefined =>
    written.endpoints.find(({ at }) => at.line === endpoint?.at.line)
  fillCells(lines, [...openFields(written, draft), ...openEndpoints(draft, routes, rowFor)])
  for (const line of supersededLines(written, further, routes)) lines[line - 1] = undefined
  const statedCells = (route: Route): Row => {
    const { status, request, response, roles, selects, onlyIf, otherwise, sets, handler, since } = rowFor(route) ?? {}
    const cells = Object.entries({ status, request, response, roles, selects, onlyIf, otherwise, sets, handler, since })
    return Object.fromEntries(
      cells.flatMap(([column, cell]) =>
        cell && !isOpenCell(cell)
          ? [[column, /selects|onlyIf|sets/.test(column) ? code(cell.text) : words(cell.text)]]
          : [],
      ),
    )
  }
  const isAlone = contract.endpoints.length === 0
  const tables = new Tables(further, routes, notes, {
    basePath: isAlone && !contract.basePath ? contents.basePath : '',
    isAlone: isAlone && written.settings.endpoints.length + written.templates.length === 0,
    statedCells,
  })
  const starts = PARTS.flatMap(({ name }) => contract.parts[name].at?.line ?? []).sort((a, b) => a - b)
  const added: string[] = []
  for (const part of PARTS) {
    const [blocks, { at, state }] = [tables.blocksOf(part.name), contract.parts[part.name]]
    if (blocks.length === 0) continue
    if (at)
      addToSection(lines, at.line, starts.find((line) => line > at.line) ?? lines.length + 1, blocks, state === 'open')
    else added.push(headingOf(part), ...blocks)
  }
  return `${[
    lines
      .filter((line) => line !== undefined)
      .join('\n')
      .trimEnd(),
    ...added,
  ].join('\n\n')}\n`
}

/** Adds blocks at the end of the section that has the lines from `start` up to `end`. An open one loses its "not shown". */
function addToSection(
  lines: (string | undefined)[],
  start: number,
  end: number,
  blocks: readonly string[],
  isEmptied: boolean,
): void {
  const body = start + Number(/^\s*(=+|-+)\s*$/.test(lines[start] ?? ''))
  if (isEmptied) lines.fill(undefined, body, end - 1)
  const last = lines.findLastIndex((line, index) => index < end - 1 && Boolean(line?.trim()))
  lines.fill(undefined, last + 1, end - 1)
  lines[last] += `\n\n${blocks.join('\n\n')}\n`
}

type Filling = readonly [open: Written, learned: Cell]

const fillingsOf = (row: Readonly<Record<string, unknown>>, learned: Row): Filling[] =>
  Object.entries(learned).flatMap(([column, cell]): Filling[] => {
    const own = row[column] as Written | undefined
    return own && cell && isOpenCell(own) && cell.markdown !== 'not shown' ? [[own, cell]] : []
  })

const openFields = ({ shapes }: WrittenTables, { resources = {} }: Draft): Filling[] =>
  shapes.flatMap(({ name, fields }) =>
    fields.flatMap((row) => {
      const learned = resources[name.text]?.fields?.[row.field?.text ?? '']
      return learned ? fillingsOf(row, fieldRow('', learned)) : []
    }),
  )

const openEndpoints = (
  { operations = {} }: Draft,
  routes: ReadonlyMap<string, Route>,
  rowFor: (route: Route) => EndpointRow | undefined,
): Filling[] =>
  Object.entries(operations).flatMap(([key, operation]) => {
    const route = routes.get(key) as Route
    const row = rowFor(route)
    return row && route.endpoint && !isOpen(route.endpoint.does)
      ? fillingsOf({ ...row }, endpointRow(route, operation))
      : []
  })

function fillCells(lines: (string | undefined)[], fillings: readonly Filling[]): void {
  for (const [line, own] of groupBy(fillings, ([open]) => open.at.line)) {
    for (const [{ at, text }, { markdown }] of own.toSorted(([a], [b]) => b.at.column - a.at.column)) {
      const old = lines[line - 1] ?? ''
      lines[line - 1] = old.slice(0, at.column - 1) + markdown + old.slice(at.column - 1 + (at.length ?? text.length))
    }
  }
}

/** The lines of the rows that are open in what matters most, and for which the draft has whole new rows. */
function supersededLines(written: WrittenTables, further: Draft, routes: ReadonlyMap<string, Route>): number[] {
  const operations = Object.entries(further.operations ?? {})
  const endpoints = operations.flatMap(([key, { does }]) =>
    does === undefined ? [] : (routes.get(key)?.endpoint?.at.line ?? []),
  )
  const keys = new Set(
    [...operations.map(([, { settings }]) => settings), ...Object.values(further.settings ?? {})].flatMap((settings) =>
      Object.entries(settings ?? {}).flatMap(([key, value]) => (value === undefined ? [] : key)),
    ),
  )
  const settings = Object.values(written.settings)
    .flat()
    .filter(({ setting, value }) => setting && keys.has(camelCase(setting.text)) && (!value || isOpenCell(value)))
  const errors = written.errors.filter(
    ({ condition, status }) => further.errors?.[condition?.text.toLowerCase() ?? ''] && (!status || isOpenCell(status)),
  )
  return [...endpoints, ...[...settings, ...errors].map(({ at }) => at.line)]
}
