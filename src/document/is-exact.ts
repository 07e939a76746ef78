import { nearest } from '../base/nearest.js'
import { Report } from '../load/diagnostics/report.js'
import { readBlocks, type Table } from '../load/markdown/blocks.js'
import { withoutAsides } from '../load/markdown/source.js'
import { cellTextsOf } from '../load/markdown/table-rows.js'
import { ACTIONS } from '../model/endpoints.js'
import { CONDITIONS } from '../model/errors.js'
import { FIELD_RULES } from '../model/field-rules.js'

type Columns = ReadonlyMap<string, readonly string[]>

const DOES = new RegExp(`^(?:(?:${ACTIONS.join('|')}) \\p{Lu}[\\p{L}\\d]*|custom|not shown)$`, 'iu')
const HOLE = /"\$\{(?:items|self|input|code|message|status|event\.)/

const under = (columns: Columns, title: string): readonly string[] | undefined =>
  columns.get(nearest(title, columns.keys()) ?? title)

/**
 * Tests for what only a table of the exact language has. Each tolerates a typo in a title, so that the typo is still
 * reported as an error.
 */
const MARKS: readonly ((columns: Columns) => boolean | undefined)[] = [
  (columns) =>
    under(columns, 'does')?.some((cell) => DOES.test(cell) && !/ \p{Ll}+$/u.test(cell.replace('not shown', ''))),
  (columns) =>
    (under(columns, 'server sets') ?? under(columns, 'must hold') ?? under(columns, 'visible if'))?.some((cell) =>
      /[(.]|^now$/.test(cell),
    ),
  (columns) =>
    under(columns, 'rules')?.some(
      (cell) => /^id\b/.test(cell) && cell.split(/, ?/).every((word) => nearest(word, FIELD_RULES)),
    ),
  (columns) => under(columns, 'move')?.some((cell, row) => cell === 'create' && under(columns, 'from')?.[row] === ''),
  (columns) => under(columns, 'scheme') !== undefined && under(columns, 'kind') !== undefined,
  (columns) =>
    under(columns, 'condition')?.some(
      (cell) => /^(?:illegal move|key reused|wrong method)$/.test(cell) && cell in CONDITIONS,
    ),
]

function columnsOf({ header, rows, layout }: Table): Columns {
  const [titles = [], ...cells] = [header, ...rows].map(({ text }) =>
    cellTextsOf(text, layout).map((cell) => cell.replace(/[`*]/g, '').trim()),
  )
  return new Map(titles.map((title, index) => [title.toLowerCase(), cells.map((row) => row[index] ?? '')]))
}

/** Whether a text uses words that only the exact language has, however many errors it has besides. */
export function hasExactMarks(source: string, file: string): boolean {
  const report = new Report()
  return readBlocks(report, withoutAsides(report, source, file), file).some((block) => {
    if (block.kind !== 'table') return block.kind === 'fence' && HOLE.test(block.text)
    const columns = columnsOf(block)
    return MARKS.some((mark) => mark(columns))
  })
}
