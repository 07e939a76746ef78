import { tableOn } from './html.js'

const MARKS = /^ *\.\. (?:http:\w+|code-block|sourcecode|code|list-table|contents|note)::/m
const ENDPOINT = /^\.\. http:(\w+):: (\S+)/
const OPENS_CODE = /^\.\. (?:code-block|sourcecode|code)::/
const FIELD = /^:([<>]?\w+)(?: (\S+))??(?: (\S+))?: ?(.*)/
const UNDERLINE = /^([=~^"*+-])\1{3,}$/

/** The label above each kind of item in Sphinx's lists of fields. */
const LABELS: readonly (readonly [RegExp, string])[] = [
  [/^(?:<json|reqjson|json|form)/, 'body'],
  [/^(?:>json|resjson)/, 'reply'],
  [/^q/, 'query'],
  [/header$/, 'header'],
  [/^(?:param|arg)/, 'path'],
]

const indentOf = (line: string): number => line.length - line.trimStart().length

/** An item such as `:<json int rent: Required.`, as one of a Markdown list. */
function itemFor([, kind = '', type, name, words]: RegExpExecArray): string {
  const place = LABELS.find(([kinds]) => kinds.test(kind))?.[1]
  if (/^(?:status|code)/.test(kind)) return `* ${name}: ${words}`
  return place && name ? `- \`${name}\` (${[place, type].filter(Boolean).join(', ')}): ${words}` : `${kind}: ${words}`
}

/** The lines of a `list-table`, each row on the line where it starts. The first row holds the titles. */
function listTable(lines: readonly string[]): string[] {
  const rows: string[][] = []
  for (const line of lines) {
    const [, starts, cell] = /^\s*(\* )?-(?: (.*))?$/.exec(line) ?? []
    const row = starts ? undefined : rows.at(-1)
    if (starts) rows.push([cell ?? ''])
    else if (/^\s*-(?: |$)/.test(line)) row?.push(cell ?? '')
    else row?.push(`${row.pop()} ${line.trim()}`)
  }
  return tableOn(lines.length, rows)
}

/**
 * Rewrites reStructuredText as Markdown with the same number of lines, Sphinx's directives for HTTP included. Any other
 * text is unchanged.
 */
export function withoutRestructured(source: string): string {
  if (!MARKS.test(source)) return source
  const lines = source
    .replace(/``([^`\n]+)``/g, '`$1`')
    .replace(/:http:(\w+):`([^`\n]+)`/g, (_, method: string, path: string) => `\`${method.toUpperCase()} ${path}\``)
    .replace(/(?<=\/)\((?:\w+:)?(\w+)\)/g, '{$1}')
    .split('\n')
  const underlines: string[] = []
  const written: string[] = []
  while (written.length < lines.length) {
    const at = written.length
    const line = lines[at] ?? ''
    const [text, underline] = [line.trim(), UNDERLINE.exec(lines[at + 1] ?? '')?.[1]]
    const inside = (): string[] => {
      let end = at + 1
      while (end < lines.length && (lines[end]?.trim() === '' || indentOf(lines[end] ?? '') > indentOf(line))) end++
      return lines.slice(at + 1, end)
    }
    const [endpoint, field] = [ENDPOINT.exec(text), FIELD.exec(text)]
    if (underline && /^\S/.test(line)) {
      if (!underlines.includes(underline)) underlines.push(underline)
      written.push(`${'#'.repeat(Math.min(5, underlines.indexOf(underline) + 1))} ${text}`, '')
    } else if (endpoint) written.push(`###### ${endpoint[1]?.toUpperCase()} ${endpoint[2]}`)
    else if (text.startsWith('.. list-table::')) written.push('', ...listTable(inside()))
    else if (OPENS_CODE.test(text) || (text.endsWith('::') && !text.startsWith('..'))) {
      const code = inside()
      const lead = text.startsWith('..') ? '' : text.slice(0, -1)
      written.push(
        lead,
        ...(code.length > 2 && code.at(-1)?.trim() === '' ? ['```', ...code.slice(1, -1), '```'] : code),
      )
    } else
      written.push(
        field
          ? itemFor(field)
          : text.startsWith('..') || UNDERLINE.test(text)
            ? ''
            : /^[*+-] /.test(text)
              ? line.replace(/^ {3}/, '')
              : / {2}|^[=+|]/.test(text)
                ? line
                : text,
      )
  }
  return written.join('\n')
}
