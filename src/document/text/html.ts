const lineCount = (text: string): number => text.split('\n').length

const oneLine = (html: string): string => html.replace(/\s+/g, ' ').trim().replaceAll('|', '\\|')

/** An HTML table as a Markdown one, on as many lines. */
function asTable(html: string): string {
  const rows = html
    .split(/<tr\b/i)
    .slice(1)
    .map((row) =>
      row
        .split(/<t[hd]\b[^>]*>/i)
        .slice(1)
        .map((cell) => oneLine(cell.replace(/<\/t[hd]>.*/is, ''))),
    )
  // A first row that has a heading only at its side, or starts with code, is one of the entries.
  const first = html.split(/<tr\b/i, 2)[1] ?? ''
  const hasNoHeader = (/<th\b/i.test(first) && /<td\b/i.test(first)) || rows[0]?.[0]?.startsWith('<code>')
  const titles = rows[0]?.map((_, index, all) =>
    index === 0 ? 'Name' : index === all.length - 1 ? 'Description' : 'Type',
  )
  const [header = [], ...rest] = hasNoHeader ? [titles ?? [], ...rows] : rows
  const table = ['', ...[header, header.map(() => '---'), ...rest].map((cells) => `| ${cells.join(' | ')} |`)].join(
    '\n',
  )
  return table + '\n'.repeat(Math.max(1, lineCount(html) - lineCount(table)))
}

/**
 * Converts HTML tables and definition lists to Markdown. Documents use HTML for both, since Markdown has no definition
 * lists and only plain tables.
 */
export const withoutHtmlLists = (source: string): string =>
  source
    .split(/(?=<table\b)/i)
    .map((stretch) => stretch.replace(/^<table\b.*?<\/table>/is, asTable))
    .join('')
    .replace(/^[ \t]*<\/?dl>/gim, '')
    .replace(/^[ \t]*<dt>(?:<code>)?([^<>\n]*)(?:<\/code>)?([^\n]{0,200}?)<\/dt>/gim, '- `$1`$2:')
    .replace(/[ \t]{0,16}<dd>|<\/dd>/gi, '  ')

/** Rows as a Markdown table, with blank lines after it to fill `count` lines. */
export function tableOn(count: number, [titles = [], ...rows]: readonly (readonly string[])[]): string[] {
  const lines = [titles, titles.map(() => '---'), ...rows].map((cells) => `| ${cells.map(oneLine).join(' | ')} |`)
  return Array.from({ length: count }, (_, index) => lines[index] ?? '')
}
