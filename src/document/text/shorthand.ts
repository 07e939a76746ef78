import { tickedIn } from './sentence.js'

const METHOD = '(?:GET|POST|PUT|PATCH|DELETE)'
const BELOW_A_RECORD = String.raw`${METHOD} \S{0,100}?/(?:\{\w+\}|:\w+|<\w+>)/`

const IN_LOWER_CASE = /(?<=^|[|`:] ?|^[-*] )(?:[Gg]et|[Pp](?:ost|ut|atch)|[Dd]elete)(?= \/\w)/g
/** `POST /books/{id}/lend|return`, with or without brackets. */
const ALTERNATIVES = new RegExp(
  String.raw`(${BELOW_A_RECORD})[{(]?([\w-]+(?:(?:\||(?<=[{(][\w,-]+),)[\w-]+)+)[})]?`,
  'g',
)
/** "`POST /books/{id}/lend`, `/return` and `/retire`". */
const SIBLINGS = new RegExp(
  String.raw`(${BELOW_A_RECORD})([\w-]+\x60?)((?:(?:,|,? and|,? or) \x60?(?:\.{3}|…)?/[a-z][\w-]*(?![\w/-])\x60?)+)`,
  'g',
)
/** "`POST /books/{id}/{action}`, where the action is `lend` or `return`". */
const PLACEHOLDER = new RegExp(
  String.raw`(${BELOW_A_RECORD})[{<:](?:action|verb|transition)\b[}>]?(?=\x60?,? \(?(?:where|with)([^.;]*))`,
)

const listed = (start: string, verbs: readonly string[]): string => verbs.map((verb) => start + verb).join(', ')

/** Writes out the endpoints that a text names in short, each with its method in capitals and its whole path. */
export function spelledOut(text: string): string {
  if (!text.includes('/')) return text
  return text
    .replace(IN_LOWER_CASE, (method) => method.toUpperCase())
    .replace(ALTERNATIVES, (_, start: string, verbs: string) => listed(start, verbs.split(/[|,]/)))
    .replace(SIBLINGS, (_, start: string, first: string, rest: string) =>
      listed(start, [first, ...(rest.match(/(?<=\/)[\w-]+\x60?/g) ?? [])]),
    )
    .replace(PLACEHOLDER, (whole, start: string, words: string) => {
      const verbs = tickedIn(words).filter((word) => /^(?!action$|verb$|transition$)[\w-]+$/.test(word))
      return verbs.length > 1 ? listed(start, verbs) : whole
    })
}

/** Gives each method that is indented below a path that path. */
export function withPathsRepeated(lines: readonly string[]): string[] {
  let path: string | undefined
  return lines.map((line, index) => {
    const [, method, rest] = /^\s+(GET|POST|PUT|PATCH|DELETE)\b(?!\s+\/)(.*)/.exec(line) ?? []
    if (method && path) return `${method} ${path}  ${rest?.trim() || '-'}`
    path = /^\s+(?:GET|POST|PUT|PATCH|DELETE)\b/.test(lines[index + 1] ?? '')
      ? /^\s*(\/\S*?):?\s*$/.exec(line)?.[1]
      : undefined
    return path === undefined ? line : ''
  })
}
