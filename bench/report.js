const show = (cell) =>
  typeof cell === 'number' ? cell.toLocaleString('en', { maximumSignificantDigits: 3 }) : String(cell)

/** Prints a Markdown table, with numbers to the right. */
export function table(titles, rows) {
  const texts = [titles, ...rows].map((row) => row.map(show))
  const widths = titles.map((_, column) => Math.max(...texts.map((row) => row[column].length)))
  const isNumber = (column) => typeof rows[0][column] === 'number'
  const pad = (text, column) => (isNumber(column) ? text.padStart(widths[column]) : text.padEnd(widths[column]))
  const rule = widths.map((width, column) => (isNumber(column) ? ':' : '-').padStart(width, '-'))
  for (const row of texts.toSpliced(1, 0, rule)) console.log(`| ${row.map(pad).join(' | ')} |`)
  console.log()
}
