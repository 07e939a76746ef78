import type { Position } from '../../base/position.js'
import { showSize } from '../../base/quantity.js'
import { PARTS } from '../../model/parts.js'
import { type Code, inSourceOrder, isError, Report } from '../diagnostics/report.js'
import type { Loaded } from '../loaded.js'
import { compileContract } from '../tables/compile-contract.js'
import type { Tables } from '../tables/tables.js'
import { readBlocks } from './blocks.js'
import { headedEndpoints } from './headed-endpoints.js'
import { readTables } from './read-tables.js'
import { readSections } from './sections.js'
import { tidy, withoutAsides } from './source.js'

const LARGEST_CONTRACT = 16 * 1024 ** 2

/**
 * The errors that cause rows to be lost. After one, unknown names are not reported, since a lost row may define them.
 */
const LOSES_ROWS: readonly Code[] = [
  'too-large',
  'unclosed',
  'merge-conflict',
  'unknown-table',
  'misplaced',
  'missing-heading',
  'surplus-cells',
]

/** Loads a contract written in Markdown. If the text was generated from another file, `moved` maps positions to it. */
export function loadMarkdown(text: string, file: string, moved?: (at: Position) => Position): Loaded {
  const report = new Report()
  const start = { file, line: 1, column: 1 }
  const tooLarge = text.length > LARGEST_CONTRACT
  const source = tooLarge ? '' : tidy(text)
  const sections = readSections(report, readBlocks(report, withoutAsides(report, source, file), file))
  const titles = `"## 1. ${PARTS[0].title}" to "## 9. ${PARTS[8].title}"`
  if (tooLarge) {
    report.add(
      'too-large',
      start,
      `A contract in Markdown can be at most ${showSize(LARGEST_CONTRACT)}.`,
      'Move pictures and long prose to other files.',
    )
  } else if (source.trim() === '') {
    report.add('empty-contract', start, 'The file is empty.', 'Run "ninefold init" for a contract to fill in.')
  } else if (sections.length === 1) {
    report.add(
      'no-parts',
      start,
      'No heading names any of the nine parts.',
      `The parts have the headings ${titles}. "ninefold init" writes them.`,
    )
  }
  const written = readTables(report, sections, file)
  const tables = moved ? withPlaces(written, moved) : written
  const unreadable = report.diagnostics.some((found) => isError(found) && LOSES_ROWS.includes(found.code as Code))
  const sources = new Map([[file, source]])
  const { contract, diagnostics } = compileContract(
    { ...tables, sources: moved ? undefined : sources, lacksRows: unreadable },
    report,
  )
  // Skip this after errors: a faulty row is missing from the contract, so its heading would seem to have no row.
  const unread = diagnostics.some(isError) ? [] : headedEndpoints(sections, contract)
  return { contract, diagnostics: inSourceOrder([...diagnostics, ...unread]), sources }
}

/** The rows of a contract as they are written. `source` is the text that `loadMarkdown` kept for it. */
export function tablesIn(source: string, file: string): Tables {
  const report = new Report()
  return readTables(report, readSections(report, readBlocks(report, withoutAsides(report, source, file), file)), file)
}

function withPlaces<T>(value: T, moved: (at: Position) => Position): T {
  if (Array.isArray(value)) return value.map((item) => withPlaces(item, moved)) as T
  if (typeof value !== 'object' || value === null) return value
  const members = Object.entries(value).map(([key, member]) => [
    key,
    key === 'json' ? member : key === 'at' ? member && moved(member) : withPlaces(member, moved),
  ])
  return Object.fromEntries(members)
}
