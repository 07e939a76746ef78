import { Failure } from '../../base/failure.js'
import type { Position } from '../../base/position.js'
import { fenced } from '../../emit/markdown/blocks.js'
import { NOT_SHOWN } from '../../emit/tables/cell.js'
import { isError } from '../../load/diagnostics/report.js'
import type { Loaded } from '../../load/loaded.js'
import { loadMarkdown } from '../../load/markdown/load-markdown.js'
import { cellTextsOf, layoutOf } from '../../load/markdown/table-rows.js'
import type { Item } from './draft.js'
import { type Contents, type Written, writeDraft } from './write.js'

/** A draft loaded as a contract, with the readings that had to be left out for it to load. */
export interface Compiled {
  readonly loaded: Loaded
  /** The draft's contents, without what had to be left out. */
  readonly contents: Contents
  readonly leftOut: readonly { readonly item: Item; readonly why: string }[]
}

/** The most times that a draft is loaded. One error can hide the next, but each round opens a cell or drops a row. */
const MOST_ROUNDS = 40

/** The cells that can be open while the rest of their row holds. */
const MAY_OPEN = [
  'format',
  'allowedValues',
  'default',
  'serverSets',
  'type',
  'onlyIf',
  'selects',
  'sets',
  'after',
  'when',
  'message',
  'body',
  'lifetime',
]

/**
 * Loads a draft as any contract is loaded. Readings can contradict each other, as a default outside its own range does,
 * so each that is an error is left out, at no more cost than its cell or its row.
 */
export function compile(whole: Contents, file: string, source: string): Compiled {
  let contents = whole
  const leftOut: { item: Item; why: string }[] = []
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const written = writeDraft(contents, false)
    const lines = written.text.split('\n')
    const errors = loadMarkdown(written.text, file).diagnostics.filter(isError)
    if (errors.length === 0) {
      const { contract } = loadMarkdown(written.text, file, (at) => placeInSource(at, written, lines, contents))
      return { loaded: { contract, diagnostics: [], sources: new Map([[file, source]]) }, contents, leftOut }
    }
    const mended = new Map<Item, Item | undefined>()
    for (const error of errors) {
      const origin = written.origins.get(error.at.line)
      if (!origin || mended.has(origin.item)) continue
      mended.set(origin.item, without(origin.item, origin.columns[columnAt(lines, error.at)]))
      leftOut.push({ item: origin.item, why: error.message })
    }
    // What is left to be at fault is the document's own text, which a code block makes harmless.
    const isInProse = errors.some(({ at }) => !written.origins.has(at.line)) && contents.prose === whole.prose
    if (isInProse)
      [contents, leftOut.length] = [
        { ...whole, prose: new Map([...whole.prose].map(([part, text]) => [part, text && fenced('text', text)])) },
        0,
      ]
    else
      contents = {
        ...contents,
        items: contents.items.flatMap((item) => (mended.has(item) ? (mended.get(item) ?? []) : item)),
      }
  }
  throw new Failure(
    `${file} says too many things that contradict each other to be run.`,
    `The first: ${leftOut[0]?.why ?? 'its text cannot stand in a contract.'} Correct it, or write the contract in the exact language.`,
  )
}

function columnAt(lines: readonly string[], at: Position): number {
  const row = lines[at.line - 1] ?? ''
  let end = 1
  return cellTextsOf(row, layoutOf(row, '|')).findIndex((cell) => {
    end += cell.length + 1
    return end >= at.column
  })
}

/** Removes from a row the cell at fault, or else its likeliest cause. Returns undefined if no cell can go. */
function without(item: Item, column: string | undefined): Item | undefined {
  const { cells, table } = item
  const isSet = (name: string | undefined): name is string =>
    name !== undefined && cells[name] !== undefined && cells[name] !== NOT_SHOWN
  if (table === 'endpoints' && isSet('does') && !MAY_OPEN.includes(column ?? ''))
    return {
      ...item,
      cells: {
        method: cells.method,
        path: cells.path,
        does: NOT_SHOWN,
        request: undefined,
        status: cells.status,
        response: undefined,
        roles: cells.roles,
      },
    }
  const blamed =
    isSet(column) && MAY_OPEN.includes(column)
      ? column
      : table === 'fields'
        ? ['default', 'allowedValues', 'rules'].find(isSet)
        : undefined
  if (blamed === undefined) return undefined
  const staysOpen = (table !== 'fields' && blamed !== 'sets') || blamed === 'type'
  return { ...item, cells: { ...cells, [blamed]: staysOpen ? NOT_SHOWN : undefined } }
}

function placeInSource(
  at: Position,
  written: Written,
  text: readonly string[],
  { lines, resourceLines }: Contents,
): Position {
  const below = written.headings.get(at.line)
  const start = below && (resourceLines.get(below.heading ?? '') ?? below.quotes[0]?.line)
  const { item, columns = [] } = written.origins.get(at.line) ?? {}
  const isGuess = item?.guesses.some(
    ({ instead, column }) =>
      !instead || Object.keys(instead).length > 0 || (column !== undefined && column === columns[columnAt(text, at)]),
  )
  return {
    file: at.file,
    line: start ?? item?.quotes[0]?.line ?? lines.get(written.partAt(at.line)) ?? 1,
    column: 1,
    isGuess: isGuess || undefined,
  }
}
