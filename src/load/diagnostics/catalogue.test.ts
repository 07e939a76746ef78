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

\`ninefold check\` reports every mistake in a [contract](language.md) at once, each with its place, its code and what to do.

\`\`\`
contract.md:31:21: error: "strng" is neither a type nor a shape. [unknown-shape]
   31 │ | currency        | strng          |
      │                     ^^^^^
  Did you mean "string"?
\`\`\`

No command runs a contract that has an error; \`check\` then exits with 1. A warning stops nothing. What a contract leaves
[open](language.md#nothing-is-assumed) is neither: \`check\` lists it apart, and fails on it only with \`--complete\`.

An unknown name is reported at its first use. Checks for what is missing or unused wait until every row can be read.
At most 200 errors and 200 warnings about cells and rows are collected.`

/** Aligned, as the formatter would write it. */
function table(header, rows) {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)))
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')
}

test('docs/reference/diagnostics.md lists every code', async () => {
  const sections = Object.entries(GROUPS).map(([title, codes]) => {
    const tables = Object.entries({ error: 'Error', warning: 'Warning' }).map(([wanted, heading]) => {
      const rows = Object.entries(codes)
        .filter(([, { severity }]) => severity === wanted)
        .map(([code, { about }]) => [`\`${code}\``, about.replaceAll('|', '\\|')])
      return table([heading, 'Meaning'], rows)
    })
    return [`## ${title}`, ...tables].join('\n\n')
  })
  await expect(`${[INTRODUCTION, ...sections].join('\n\n')}\n`).toMatchFileSnapshot(
    '../../../docs/reference/diagnostics.md',
  )
})

test('no code has two meanings', () => {
  const codes = Object.values(GROUPS).flatMap(Object.keys)
  expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([])
})
