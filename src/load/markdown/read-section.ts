import { PARTS, type PartName } from '../../model/parts.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, isLiteral, meansAll } from '../tables/cell.js'
import type { Row, ShapeTable, TableKind, TemplateBlock } from '../tables/tables.js'
import type { Block, Fence, Heading, Table } from './blocks.js'
import { checkPlace, columnsFor, kindOf } from './columns.js'
import { type Section, unnumbered } from './sections.js'
import { cellsOf } from './table-rows.js'
import {
  mayBeTemplate,
  readRecords,
  readRecordsHeading,
  readTemplate,
  readTemplateHeading,
  type TemplateHeading,
} from './templates.js'

/** What stands under one heading of a part. */
export interface Passage {
  readonly heading?: Heading
  readonly tables: { readonly kind: TableKind; readonly rows: readonly Row<TableKind>[]; readonly at: Cell['at'] }[]
  readonly prose: string[]
  template?: TemplateBlock
  /** Under `Records of X`: that name, and the records. */
  records?: { readonly of: Cell; readonly written: ShapeTable['records'] }
  /** Whether it has a table or a template, even one that could not be read. */
  hasRules: boolean
}

const TEMPLATE_HOMES: Readonly<Record<TemplateBlock['kind'], PartName>> = {
  'List body': 'endpoints',
  'Item body': 'endpoints',
  'Request body': 'endpoints',
  'Reply body': 'endpoints',
  'Event body': 'events',
  'Error body': 'errors',
}

const LISTS = new Set(['allowedValues', 'rules', 'from', 'roles', 'when', 'endpoint', 'appliesTo'])

const STRUCK_OUT = /~~\S.*~~/

const THEMATIC_BREAK = /^(-{3,}|\*{3,}|_{3,})$/

export function readSection(report: Report, { part, blocks }: Section): Passage[] {
  const groups: { heading?: Heading; blocks: Block[] }[] = [{ blocks: [] }]
  for (const block of blocks) {
    if (block.kind === 'heading') groups.push({ heading: block, blocks: [] })
    else groups.at(-1)?.blocks.push(block)
  }
  return groups.map(({ heading, blocks }) => {
    const passage: Passage = { heading, tables: [], prose: [], hasRules: false }
    const fence = blocks.find((block): block is Fence => block.kind === 'fence' && mayBeTemplate(block))
    const recordsOf = heading && part === 'resources' ? readRecordsHeading(unnumbered(heading.title)) : undefined
    if (recordsOf && fence) {
      passage.records = { of: recordsOf, written: readRecords(report, fence) }
      passage.hasRules = true
    }
    const mayName = heading && (fence || (part !== undefined && Object.values(TEMPLATE_HOMES).includes(part)))
    const named = mayName ? readTemplateHeading(report, unnumbered(heading.title)) : undefined
    for (const block of blocks) {
      if (block.kind === 'table') readTable(report, passage, block, part)
      else if (block.kind === 'prose')
        passage.prose.push(THEMATIC_BREAK.test(block.text.trim()) ? '' : block.text.trimEnd())
      else if (block.kind === 'fence' && !((named || recordsOf) && block === fence))
        readFence(report, passage, block, part)
    }
    if (named) addTemplate(report, passage, named, fence, part)
    return passage
  })
}

function readFence(report: Report, passage: Passage, fence: Fence, part: PartName | undefined): void {
  // A diagram is drawn from the tables, and adds nothing to them.
  if (fence.language !== 'mermaid') passage.prose.push(fence.source)
  const kinds = Object.entries(TEMPLATE_HOMES).flatMap(([kind, home]) => (home === part ? `"${kind}"` : []))
  if (kinds.length > 0 && mayBeTemplate(fence) && fence.text.includes('"${')) {
    report.add(
      'unread-template',
      fence.at,
      'This looks like a template, but is read as prose.',
      `Put it first under a heading ${kinds.join(' or ')}.`,
    )
  }
}

function addTemplate(
  report: Report,
  passage: Passage,
  named: TemplateHeading,
  fence: Fence | undefined,
  part: PartName | undefined,
): void {
  const home = PARTS.find(({ name }) => name === TEMPLATE_HOMES[named.kind])
  if (!fence) {
    if (!passage.prose.some((line) => /^\s*`?[{[]/.test(line))) return
    report.add(
      'bad-template',
      named.at,
      `The JSON of "${named.kind}" is not in a code block.`,
      'Put ```json on the line above it, and ``` below.',
    )
  } else if (home?.name === part) passage.template = readTemplate(report, named, fence)
  else
    report.add(
      'misplaced',
      named.at,
      `"${named.kind}" belongs in part ${home?.number}, "${home?.title}".`,
      'Move it there.',
    )
  passage.hasRules = true
}

function readTable(
  report: Report,
  passage: Passage,
  { header, layout, rows }: Table,
  part: PartName | undefined,
): void {
  const titles = cellsOf(report, header, layout)
  const kind = titles && kindOf(titles, part)
  if (!titles || !checkPlace(report, kind, part, header.at) || !part) {
    passage.hasRules = true
    return
  }
  const columns = columnsFor(report, kind, part, titles)
  const holdsList = columns.map((column) => LISTS.has(column ?? ''))
  const lastOfAccess = columns.findLastIndex((column) => ['roles', 'selects', 'onlyIf'].includes(column ?? ''))
  const before = report.errors
  const read = rows.flatMap((line): Row<TableKind>[] => {
    const cells = cellsOf(report, line, layout, holdsList, lastOfAccess) ?? []
    const struck = cells.find(
      (cell, index) => cell && STRUCK_OUT.test(cell.text) && !isLiteral(cell) && columns[index] !== 'description',
    )
    if (struck) {
      const hint = 'Delete what no longer holds, or put it in an HTML comment.'
      return report.add('bad-value', struck.at, 'Text that is struck out would still be read as a rule.', hint) ?? []
    }
    const row: Record<string, Cell> = {}
    for (const [index, cell] of cells.entries()) {
      const column = columns[index]
      if (cell && !titles[index])
        report.add('unknown-column', cell.at, 'This cell is in a column with no title.', 'Give the column a title.')
      if (!cell || !column || (column === 'appliesTo' && meansAll(cell))) continue
      const earlier = row[column]
      row[column] = earlier ? { text: `${earlier.text} ${cell.text}`, at: earlier.at } : cell
    }
    return Object.keys(row).length > 0 ? [{ ...row, at: line.at }] : []
  })
  passage.tables.push({ kind, rows: read, at: header.at })
  passage.hasRules ||= read.length > 0 || report.errors > before
}
