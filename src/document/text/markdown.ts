import MarkdownIt, { type Token } from 'markdown-it'
import { cellTextsOf, layoutOf } from '../../load/markdown/table-rows.js'
import { codePieces } from './code-pieces.js'
import { isLabel, LABEL_LEVEL, MINOR_LEVEL, type Piece, rowOf } from './piece.js'
import { isLaidOut, plainPieces } from './plain-text.js'

// With HTML on, the `<id>` of a path would be taken for a tag.
const parser = new MarkdownIt({ html: false })

const TAG =
  /<\/?(?:a|b|i|p|em|strong|span|div|aside|small|sup|sub|details|summary|ul|li|img|kbd)\b(?: [^<>]{0,300})?>/gi

const BOLD_NAME = /`[^`]*`|\*\*([A-Za-z_][\w-]*)\*\*/g
const EMPHASIS =
  /^(?:required|optional|not|no|must|never|only|all|any|read-only|always|before|after|cannot|important|warning|unique|immutable|default|yes|as|given|when|then|and)$/i

/** Turns one word in bold into one in backticks, since it is mostly a name or a value. Emphasis and labels stay. */
const asName = (found: string, word: string | undefined): string =>
  word === undefined || EMPHASIS.test(word) || (/^\p{Lu}/u.test(word) && isLabel(word) && word !== 'Status')
    ? found
    : `\`${word}\``

/** Text as it would be shown, with backticks around names and values. */
function shown(markdown: string): string {
  const source = markdown
    .replace(/<\/?code>/gi, '`')
    .replace(/<br ?\/?>/gi, '; ')
    .replace(TAG, '')
    .replace(/^\[![A-Z]+\]/, '')
  const tokens = parser.parseInline(source.replace(BOLD_NAME, asName), {})[0]?.children ?? []
  let struck = false
  const textOf = ({ type, content }: Token): string => {
    if (type === 's_open' || type === 's_close') struck = type === 's_open'
    if (struck || type === 'image') return ''
    return type === 'code_inline' ? `\`${content}\`` : type.endsWith('break') ? '\n' : content
  }
  return tokens.map(textOf).join('').replace(/[“”]/g, '"').trim()
}

const BOLD_LINE = /^(\*\*|__)(?:(?!\1).){1,120}\1:?$/
const ROUTE_LINE = /^[*`]*(?:GET|POST|PUT|PATCH|DELETE)[*`]* +\S+[*`]*$/
/** Matches a line that its author means to stand alone, although Markdown joins it to the paragraph. */
const STARTS_ANEW =
  /^(?:\*\*[^*]{1,60}(?::\*\*|\*\* ?[:—–-])|\p{Lu}[\w ]{0,24}: |`\w+`(?:$| ?[(:—–])|\d+(?:\.\d+)+\.? |\S+ (?:-+>|→) |[A-Z_]{4,} \(?(?:HTTP )?[45]\d\d)/u

/** Matches a line that defines a name, as in "title: a string". A paragraph that starts with one may hold several. */
const NAMED_LINE = /^[`*]{0,2}[a-z_]\w*[`*]{0,2}(?::| [—–-]) /

function paragraphPieces(content: string, line: number, depth: number): Piece[] {
  const lines = content.split('\n').map((text) => text.trim())
  const standsAlone = (text = ''): boolean =>
    (BOLD_LINE.test(text) && !/^\W*\p{Ll}\w*\W*$/u.test(text)) || ROUTE_LINE.test(text)
  const starts = lines.flatMap((text, index) => {
    const before = lines[index - 1]
    const follows =
      before !== undefined && !text.startsWith(':') && (/[.:]$/.test(before) || !/\p{Ll},?$/u.test(before))
    const isNextTerm = NAMED_LINE.test(text) && NAMED_LINE.test(lines[0] ?? '')
    return before === undefined ||
      standsAlone(before) ||
      isNextTerm ||
      (follows && (standsAlone(text) || STARTS_ANEW.test(text)))
      ? [index]
      : []
  })
  return starts.map((start, nth): Piece => {
    const source = lines.slice(start, starts[nth + 1]).join('\n')
    const command = /^`((?:\$ *)?(?:curl|http) [^`]+)`$/.exec(source)?.[1]
    if (command) return { kind: 'code', text: command, line: line + start, depth }
    const text = shown(source)
    const isBold = standsAlone(source) && BOLD_LINE.test(source) && !text.endsWith('.')
    const level = (isBold || text.endsWith(':')) && isLabel(text) ? LABEL_LEVEL : isBold ? MINOR_LEVEL : undefined
    return { kind: level && depth === 0 ? 'heading' : 'text', text, level, line: line + start, depth }
  })
}

/** The pieces of a Markdown document, in order. */
export function markdownPieces(source: string): Piece[] {
  const lines = source.split('\n')
  const tokens = parser.parse(source, {})
  const lists: object[] = []
  const pieces: Piece[][] = []
  for (const [index, { type, map, content, tag, info }] of tokens.entries()) {
    if (/_list_open$/.test(type)) lists.push({})
    else if (/_list_close$/.test(type)) lists.pop()
    if (!map) continue
    const [line, depth, inline] = [map[0] + 1, lists.length, tokens[index + 1]?.content ?? '']
    const own = (): string[] => lines.slice(...map)
    if (type === 'heading_open')
      pieces.push([{ kind: 'heading', text: shown(inline), level: Number(tag[1]), line, depth: 0 }])
    else if (type === 'table_open') pieces.push(tablePieces(own(), line, depth))
    else if (type === 'fence') pieces.push(codePieces(content, info, line + 1, depth))
    else if (type === 'code_block') pieces.push(codePieces(content, '', line, depth))
    else if (type !== 'paragraph_open') continue
    else if (tokens[index - 1]?.type === 'list_item_open') pieces.push(itemPieces(inline, line, depth, lists.at(-1)))
    else if (isLaidOut(inline) && !/\n:\s/.test(inline))
      pieces.push(
        plainPieces(
          own().map((text) => text.replace(/^ *>/, '')),
          line,
          depth,
        ),
      )
    else pieces.push(paragraphPieces(inline, line, depth))
  }
  return pieces.flat()
}

/** The pieces of a list item. JSON that follows its words with no blank line between is split off as an example. */
function itemPieces(content: string, line: number, depth: number, group: object | undefined): Piece[] {
  const [words = '', ...rest] = content.split(/\n(?=\s*[{[]\s*[\n"{])/)
  const item: Piece = {
    kind: 'entry',
    text: shown(words).replace(/^(?:\(?[a-z]\)|\[[ x]\]) +/, ''),
    line,
    depth,
    group,
  }
  return rest.length === 0
    ? [item]
    : [item, { kind: 'code', text: rest.join('\n'), line: line + words.split('\n').length, depth }]
}

/**
 * The rows of a table. They are split again here, as the parser cuts a cell at a `|` in backticks and drops the excess.
 */
function tablePieces(lines: readonly string[], line: number, depth: number): Piece[] {
  const [header = '', , ...rows] = lines.map((text) => text.replace(/^[\s>]+/, ''))
  const layout = layoutOf(header, '|')
  const cellsIn = (row: string): string[] => {
    const cells = cellTextsOf(row, layout).map((cell) => cell.replaceAll('\\|', '|'))
    return [...cells.slice(0, layout.width - 1), cells.slice(layout.width - 1).join('|')].map(shown)
  }
  const [columns, group] = [cellsIn(header), {}]
  return rows.map((row, index) => ({
    ...rowOf(columns, cellsIn(row)),
    line: line + 2 + index,
    depth: depth + 1,
    group,
  }))
}
