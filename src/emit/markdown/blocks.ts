import { titleOf } from '../../load/tables/column-help.js'
import { type Cell, type Row, words } from '../tables/cell.js'
import type { Setting } from '../tables/scope.js'

/** The greatest width of a column. A longer cell sticks out, and does not widen the whole column. */
const WIDEST = 56

/** Writes rows as a Markdown table, without its empty columns. With no rows there is no table. */
export function table(rows: readonly Row[]): string[] {
  if (rows.length === 0) return []
  const columns = [...new Set(rows.flatMap(Object.keys))].filter((column) => rows.some((row) => row[column]))
  const lines = [columns.map(titleOf), ...rows.map((row) => columns.map((column) => row[column]?.markdown ?? ''))]
  const widths = columns.map((_, index) =>
    lines
      .map((cells) => cells[index]?.length ?? 0)
      .reduce((widest, length) => (length > WIDEST ? widest : Math.max(widest, length)), 3),
  )
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  )
  return [
    lines.map((cells) => `| ${cells.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join(' | ')} |`).join('\n'),
  ]
}

export const settingsTable = (settings: readonly Setting[], column = 'setting'): string[] =>
  table(settings.map(({ name, value, appliesTo }) => ({ [column]: words(name), value, appliesTo })))

export const heading = (name: string): string => `### ${words(name).markdown}`

export function fenced(language: string, text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`{3,}/g) ?? []).map((run) => run.length)) + 1)
  return `${fence}${language}\n${text}\n${fence}`
}

export const templateBlocks = (templates: readonly (Setting & { readonly mediaType?: string })[]): string[] =>
  templates.flatMap(({ name, value, appliesTo, mediaType }) => [
    `### ${name}${forWhom(appliesTo)}${mediaType === undefined ? '' : ` as ${mediaType}`}`,
    fenced('json', value.markdown),
  ])

export const errorBodyTitle = (mediaType: string | undefined): string =>
  mediaType === undefined ? 'Error body' : `Error body as ${mediaType}`

const forWhom = (appliesTo: Cell | undefined): string => (appliesTo ? ` for ${appliesTo.markdown}` : '')

const FENCE = /^( {0,3}(`{3,}|~{3,}).*\n[\s\S]*?(?:^ {0,3}\2[`~]* *$|(?![\s\S])))/m
const TABLE = /^[^|\n]*\|.*\n(?=[^|\n]*\|)[ >]*\|? *:?-[-:| ]*$(?:\n[^\S\n]*\S.*)*/gm

/**
 * Documentation, made safe to stand in a contract: there a heading would start a part or a shape, and a table would be
 * read as rules. A diagram from an earlier export is dropped, since it is drawn afresh.
 */
export function paragraphs(text: string | undefined): string[] {
  const safe = (text ?? '')
    .replace(/\r\n?/g, '\n')
    .split(FENCE)
    .map((piece, index, pieces) => {
      if (index % 3 === 0) return withoutStructure(piece)
      if (index % 3 === 2 || piece.includes('mermaid\nstateDiagram-v2')) return ''
      const fence = pieces[index + 1] as string
      return piece.trimEnd().endsWith(fence) ? piece : `${piece}\n${fence}`
    })
    .join('')
    .trim()
  return safe === '' ? [] : [safe]
}

const withoutStructure = (text: string): string =>
  text
    .replace(/^ {0,3}#{1,6}[ \t]+(.*?)[ \t#]*$/gm, '\n**$1**\n')
    .replace(/^(?=.*[^\s|])(.+)\n {0,3}(?:=+|-+) *$/gm, '**$1**\n')
    .replace(TABLE, (rows) => `\n${fenced('text', rows)}`)
    .replace(/^( {0,3})<(?=!--|script|pre|style|textarea|\?|!)/gim, '$1&lt;')
    .replace(/\n{3,}/g, '\n\n')
