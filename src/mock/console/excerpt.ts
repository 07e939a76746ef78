import { memo, remember } from '../../base/memo.js'
import type { Position } from '../../base/position.js'
import { placeOf } from '../../base/position.js'
import type { Excerpt } from './protocol.js'

type Sources = ReadonlyMap<string, string>

/** The most characters in one piece of an excerpt's line. A file may be one line of several megabytes. */
const WIDEST = 400

/** How many lines before and after a place are shown when it is opened. */
export const LINES_AROUND = 10

const splitSources = memo((_: Sources) => new Map<string, readonly string[]>())

/** The source lines around a position. There are none unless the contract was read from that file. */
export function excerptAt(sources: Sources, at: Position, around: number): Excerpt {
  const lines = sources.has(at.file)
    ? remember(splitSources(sources), at.file, (file) => sources.get(file)?.split('\n') ?? [])
    : []
  const numbers = Array.from({ length: 2 * around + 1 }, (_, index) => at.line - around + index)
  return {
    at: placeOf(at),
    lines: [...new Set([...tableHeading(lines, at.line), ...numbers])]
      .sort((a, b) => a - b)
      .flatMap((number) => {
        const text = lines[number - 1]
        if (text === undefined) return []
        return [{ number, pieces: number === at.line ? marked(text, at) : [text.slice(0, WIDEST)] }]
      }),
  }
}

/** The number of the header line of the Markdown table at `line`, if any. A row says little without column names. */
function tableHeading(lines: readonly string[], line: number): number[] {
  const isRow = (number: number): boolean => lines[number - 1]?.trimStart().startsWith('|') ?? false
  let first = line
  while (isRow(first) && isRow(first - 1)) first--
  return isRow(first) ? [first] : []
}

function marked(text: string, { column, length = 0 }: Position): string[] {
  const [start, end] = [column - 1, column - 1 + Math.min(length, WIDEST)]
  return [text.slice(Math.max(0, start - WIDEST), start), text.slice(start, end), text.slice(end, end + WIDEST)]
}
