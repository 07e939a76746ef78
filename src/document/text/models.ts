import { type Enums, enumsIn, withEnumValues } from './enums.js'
import type { Notation } from './languages.js'
import { LANGUAGES } from './languages.js'
import { MINOR_LEVEL, type Piece } from './piece.js'

const remarkIn = (line: string): string => /(?:\/\/|--) *(.*)|"([^"]*)"$/.exec(line)?.slice(1).find(Boolean) ?? ''

/** `string title "At most 80 characters"` in Mermaid, and `repeated string tags = 3;` in Protocol Buffers. */
const TYPE_FIRST: Notation = {
  marks: /^\s*(?:erDiagram|classDiagram|message \w+ \{)/m,
  record: /^(?:class |message )?(\w+) \{$/,
  fieldIn(line) {
    const [, many, type, name, rest = ''] =
      /^[+#-]?(?:(repeated) |optional )?([\w.[\]]+) (\w+)\b(?!\()(.*)/.exec(line) ?? []
    const words = [
      `${many ? 'array of ' : ''}${type?.replace(/.*\./, '')}`,
      /\bUK\b/.test(rest) ? 'unique' : '',
      remarkIn(rest),
    ]
    return name === undefined || /^(?:enum|oneof|reserved|option)$/.test(type ?? '')
      ? undefined
      : [name, words.join('; ')]
  },
}

const COMPARED = /(?<=[(]|\band )\s*(?:(\w*length)\("?(\w+)"?\)|"?(\w+)"?) *([<>]=?) *(-?[\d.]+)\s*(?=\)|and\b)/gi

/** The bounds that a column's `CHECK` puts on its value or its length. One with `OR` bounds nothing for certain. */
function boundsIn(column: string, clauses: string): string[] {
  const check = /\bcheck ?(\(.*\))/i.exec(clauses.replace(/--.*/, ''))?.[1] ?? ''
  if (/\bor\b|\bnot ?\(/i.test(check)) return []
  return [...check.matchAll(COMPARED)].flatMap(([, length, measured, plain, operator = '', number]) => {
    if ((measured ?? plain) !== column) return []
    if (!length) return `${operator} ${number}`
    const limit = Number(number) + (operator === '>' ? 1 : operator === '<' ? -1 : 0)
    return `${operator.startsWith('>') ? 'at least' : 'at most'} ${limit} characters`
  })
}

const SQL: Notation = {
  marks: /^\s*create table\b/im,
  record: /^create table (?:if not exists )?(?:\w+\.)?"?(\w+)"? ?\(/i,
  fieldIn(line) {
    const [, name, type = '', length, rest = ''] = /^"?(\w+)"? +(\w+)(?:\((\d+)\))?(.*)/.exec(line) ?? []
    if (name === undefined || /^(?:primary|foreign|unique|constraint|check|index|key)$/i.test(name)) return undefined
    const fallback = /\bdefault ('[^']*'|[\w.-]+\(?)/i.exec(rest)?.[1]
    const isMade = /serial/i.test(type) || /\bprimary key\b/i.test(rest) || fallback?.endsWith('(')
    const values = /\bin \(('[^)]*)\)/i.exec(rest)?.[1]
    const words = [
      type
        .toLowerCase()
        .replace(/.*(?:serial|int)$/, 'integer')
        .replace(/^timestamptz$/, 'timestamp'),
      length && `at most ${length} characters`,
      isMade ? 'read-only' : fallback ? `default: ${fallback}` : /\bnot null\b/i.test(rest) && 'required',
      /\bunique\b/i.test(rest) && 'unique',
      values && `one of ${values}`,
      /\bbetween \d+ and \d+/i.exec(rest)?.[0],
      ...boundsIn(name, rest),
      remarkIn(rest),
    ]
    return [name, words.filter(Boolean).join('; ')]
  },
}

/** `title: string  # required`, with or without a line such as `Book:` above. */
const NAME_FIRST: Notation = {
  marks: /(?:^ *(?!type:)\w+\??: +(?:string|int(?:eger)?|number|bool(?:ean)?)\b.*\n){2}/m,
  record: /^([A-Z]\w*):$/,
  fieldIn(line) {
    const [, name, words = ''] = /^(\w+\??): +(.+)/.exec(line) ?? []
    return name === undefined ? undefined : [name, words.replace(/ *(?:#|\/\/) */, '; ')]
  },
}

/** The same between `Book {` and `}`. */
const BRACED: Notation = { ...NAME_FIRST, marks: /^[A-Z]\w* (?:= )?\{\n\s*\w+\??: /m, record: /^([A-Z]\w*) (?:= )?\{$/ }

/** Matches the start of a line that goes on with the field above: a clause of SQL, or a chained call. */
const GOES_ON = /^(?:(?:check|references|on (?:delete|update)|default|not null|unique)\b|\.\w)/i

const hasOpenBracket = (text: string): boolean => {
  const code = text.replace(/(?:\/\/|--|#).*|"[^"]*"|'[^']*'/g, '')
  return code.split(/[([]/).length > code.split(/[)\]]/).length
}

/** The lines of a model, with each field whole on the line where it starts. */
function linesOf(code: string, { record }: Notation): string[] {
  const lines: string[] = []
  let start = 0
  for (const written of code.split('\n')) {
    const [text, field = ''] = [written.trim().slice(0, 500), lines[start]]
    const goesOn =
      /^\s/.test(written) &&
      field !== '' &&
      field.length < 500 &&
      !record.test(field) &&
      (hasOpenBracket(field) || (GOES_ON.test(text) && !/,(?:$| *--)/.test(field)))
    if (goesOn) lines[start] = `${field}${/[([]$/.test(field) ? '' : ' '}${text}`
    else start = lines.length
    lines.push(goesOn ? '' : text)
  }
  return lines
}

/**
 * Rewrites each data model in Mermaid, Protocol Buffers, SQL, YAML or a programming language as a title and a list for
 * each record. Any other piece is unchanged.
 */
export function withModelsAsLists(pieces: readonly Piece[]): Piece[] {
  const enums = enumsIn(pieces.flatMap(({ kind, text }) => (kind === 'code' ? text.slice(0, 20_000) : [])).join('\n'))
  return pieces.flatMap((piece) => asLists(piece, enums))
}

function asLists(piece: Piece, enums: Enums): Piece[] {
  const notation =
    piece.kind === 'code'
      ? [...LANGUAGES, TYPE_FIRST, SQL, BRACED, ...(piece.text.includes('}') ? [] : [NAME_FIRST])].find(({ marks }) =>
          marks.test(piece.text),
        )
      : undefined
  if (!notation) return [piece]
  let group: object | undefined = notation === NAME_FIRST ? {} : undefined
  const pieces = linesOf(piece.text, notation).flatMap((text, index): Piece[] => {
    const line = piece.line + index
    const record = notation.record.exec(text)?.[1]
    if (record !== undefined || /^[})]/.test(text)) group = record === undefined ? undefined : {}
    if (record !== undefined) return [{ kind: 'heading', text: record, level: MINOR_LEVEL, line, depth: 0 }]
    const field = group && notation.fieldIn(text)
    return field
      ? [{ kind: 'entry', text: `\`${field[0]}\`: ${withEnumValues(field[1], enums)}`, line, depth: 1, group }]
      : []
  })
  return pieces.some(({ kind }) => kind === 'entry') ? pieces : [piece]
}
