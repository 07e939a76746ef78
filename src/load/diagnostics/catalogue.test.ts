import { expect, test } from 'vitest'
import { EXPRESSION_CODES } from '../checks/expression-codes.js'
import { OPENAPI_CODES } from '../openapi/codes.js'
import { CHECK_CODES, MARKDOWN_CODES, ROW_CODES } from './catalogue.js'

const GROUPS = {
  'Reading Markdown': MARKDOWN_CODES,
  'Reading OpenAPI': OPENAPI_CODES,
  'Cells and names': ROW_CODES,
  'Expressions and templates': EXPRESSION_CODES,
  'The contract as a whole': CHECK_CODES,
}

const INTRODUCTION = `# Diagnostics

<!-- Generated from the catalogues. To update it, run: npx vitest run src/load/diagnostics --update -->

\`ninefold check\` reports all that is wrong in a contract at once, each with its place, its code and the next step.

\`\`\`
contract.md:31:21: error: "strng" is neither a type nor a shape. [unknown-shape]
   31 │ | currency        | strng          |
      │                     ^^^^^
  Did you mean "string"?
\`\`\`

No command runs a contract that has an error; \`check\` then exits with 1. A warning stops nothing. What a contract leaves
[open](language.md#nothing-is-assumed) is neither: \`check\` lists it apart, and fails on it only with \`--complete\`.

A name that is unknown is reported at its first use. Checks for what is missing or unused wait until every row can be read.
Past 200 errors, or 200 warnings, about cells and rows, no more are collected.`

/** Aligned, as the formatter would write it. */
function table(header, rows) {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)))
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')
}

test('docs/reference/diagnostics.md lists every code', async () => {
  const sections = Object.entries(GROUPS).map(([title, codes]) => {
    const rows = Object.entries(codes).map(([code, { severity, about }]) => [
      `\`${code}\``,
      severity,
      about.replaceAll('|', '\\|'),
    ])
    return `## ${title}\n\n${table(['Code', 'Severity', 'Meaning'], rows)}`
  })
  await expect(`${[INTRODUCTION, ...sections].join('\n\n')}\n`).toMatchFileSnapshot(
    '../../../docs/reference/diagnostics.md',
  )
})

test('no code has two meanings', () => {
  const codes = Object.values(GROUPS).flatMap(Object.keys)
  expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([])
})
