import { expect, test } from 'vitest'
import { PARTS } from '../model/parts.js'
import { CHECKS } from './catalogue.js'

const INTRODUCTION = `# The checks of verify

Each check is named after the fault that it finds. [\`verify\`](../guides/verify.md) applies it to every field, row or endpoint that it
fits, and reports one result for each. A check marked † tests a convention: a departure is a warning, and fails only with
\`--strict\`.

This page is generated from \`src/verify/catalogue.ts\`; \`npx vitest run src/verify/catalogue.test.ts -u\` writes it.
`

function tableOf([head, ...rows]) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)))
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')
}

test('docs/reference/checks.md lists the catalogue', async () => {
  const sections = PARTS.flatMap(({ number, name, title }) => {
    const rows = Object.entries(CHECKS)
      .filter(([, { part }]) => part === name)
      .map(([check, { about, convention }]) => [`\`${check}\`${convention ? ' †' : ''}`, about])
    return rows.length === 0 ? [] : [`## ${number}. ${title}\n\n${tableOf([['Check', 'What must hold'], ...rows])}\n`]
  })
  await expect([INTRODUCTION, ...sections].join('\n')).toMatchFileSnapshot('../../docs/reference/checks.md')
})
