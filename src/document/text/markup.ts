import { inBatches } from '../../emit/tables/scope.js'
import { tableOn } from './html.js'
import { withoutRestructured } from './restructured.js'

const IS_HTML = /^\s*<h[2-4][ >]/im
const IS_WIKI = /^h[1-6]\. \S/m
const IS_ASCIIDOC = /^==? \S.*[^=\n]\n(?:.*\n)*?(?:={2,4} \S.*[^=\n]|\|===)$/m

/** Jira's and Confluence's wiki markup. A table's header takes the line above it for its rule, if that is blank. */
const fromWiki = (source: string): string =>
  source
    .replace(/^#+ /gm, (marks) => `${'   '.repeat(marks.length - 2)}1. `)
    .replace(/^\*{2,} /gm, (marks) => `${'  '.repeat(marks.length - 2)}* `)
    .replace(/^h([1-6])\. /gm, (_, level: string) => `${'#'.repeat(Number(level))} `)
    .replace(/^\{(?:code|noformat)(?::[^}\n]*)?\}$/gm, '```')
    .replace(/\{(?:panel|info|note|warning|tip|quote|toc)(?::[^}\n]*)?\}/g, '')
    .replace(/\{\{([^\n]{1,200}?\}?)\}\}/g, (_, text: string) => `\`${text.replace(/\\(?=[{}[\]])/g, '')}\``)
    .replace(/\n?\n\|\|(.*)\|\| *$/gm, (_, titles: string) => `\n${tableOn(2, [titles.split('||')]).join('\n')}`)

/** A table of AsciiDoc, whose first line gives the number of columns unless each cell has a line to itself. */
function asciidocTable(whole: string, inner: string): string {
  const cellsIn = (text: string): string[] => text.split(/(?<!\\)\|/).slice(1)
  const [first = ''] = inner.trim().split('\n')
  const width = cellsIn(cellsIn(first).length > 1 ? first : (inner.trim().split('\n\n')[0] ?? '')).length
  const rows = inBatches(cellsIn(inner), Math.max(1, width))
  return tableOn(whole.split('\n').length, rows).join('\n')
}

const fromAsciidoc = (source: string): string =>
  source
    .replace(/^(?:\[[\w%.,="' :*<>^~-]*\]|:[\w-]+:.*|={4,})$/gm, '')
    .replace(/^={1,5}(?= \S)/gm, (marks) => '#'.repeat(marks.length))
    .replace(/^(?:-{4}|\.{4})$/gm, '```')
    .replace(/^\*{2,} /gm, (marks) => `${'  '.repeat(marks.length - 2)}* `)
    .replace(/^\. /gm, '1. ')
    .replace(/^\.(\p{Lu}.*)/gmu, '$1:')
    .replace(/^`?([^`:\n]{1,40})`?( \([^()\n]*\))?::(?= |$)/gm, '- `$1`$2:')
    .replace(/`\+([^`\n]+)\+`/g, '`$1`')
    .replace(/^\|===\n((?:(?!\|===).*\n)*)\|===$/gm, asciidocTable)

/** HTML's titles, items and blocks of code. Its tables and the rest of its tags are read as they are in Markdown. */
const fromHtml = (source: string): string =>
  source
    .replace(
      /^[ \t]*<h([1-6])\b[^<>\n]*>(.*)<\/h\1>/gim,
      (_, level: string, title: string) => `${'#'.repeat(Number(level))} ${title}`,
    )
    .replace(/^[ \t]*<li>/gim, '- ')
    .replace(/^[ \t]*<\/?[uo]l>[ \t]*$/gim, '')
    .replace(/^[ \t]*<pre>(?:<code[^<>\n]*>)?[ \t]*$|^[ \t]*(?:<\/code>)?<\/pre>[ \t]*$/gim, '```')
    .replace(/<\/?pre>/gi, '')

/** Rewrites HTML, reStructuredText, AsciiDoc or wiki markup as Markdown, line for line. Any other text is unchanged. */
export function asMarkdown(source: string): string {
  if (/^```/m.test(source)) return source
  if (IS_HTML.test(source)) return fromHtml(source)
  if (IS_WIKI.test(source)) return fromWiki(source)
  return IS_ASCIIDOC.test(source.slice(0, 5000)) ? fromAsciidoc(source) : withoutRestructured(source)
}
