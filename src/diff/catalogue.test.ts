import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { inProject } from '../../test/support/command.js'
import { CHANGES, isBreaking, SCHEMA_CHANGES } from './catalogue.js'

const HEADING = '## Codes\n'

const verdict = (code) => (isBreaking(code) ? 'breaks' : 'safe')

function table(columns, rows) {
  const widths = columns.map((_, index) => Math.max(...[columns, ...rows].map((cells) => cells[index].length)))
  const lines = [columns, widths.map((width) => '-'.repeat(width)), ...rows]
  return lines.map((cells) => `| ${cells.map((cell, index) => cell.padEnd(widths[index])).join(' | ')} |`).join('\n')
}

// `vitest -u` writes the tables.
test('docs/reference/diff.md lists every code', async () => {
  const file = inProject('docs/reference/diff.md')
  const values = Object.entries(SCHEMA_CHANGES).map(([kind, { about }]) => [
    `\`…-${kind}\``,
    verdict(`request-${kind}`),
    verdict(`reply-${kind}`),
    about,
  ])
  const blocks = [
    '### Values',
    'These start with `request-` or `reply-`. A change that shows both ways has the code of the way that it breaks.',
    table(['Code', 'In a request', 'In a reply', 'Meaning'], values),
    ...Object.entries(CHANGES).flatMap(([title, entries]) => [
      `### ${title}`,
      table(
        ['Code', 'Effect', 'Meaning'],
        Object.entries(entries).map(([code, { about }]) => [`\`${code}\``, verdict(code), about]),
      ),
    ]),
  ]
  const [introduction] = readFileSync(file, 'utf8').split(HEADING)
  await expect(`${introduction}${HEADING}\n${blocks.join('\n\n')}\n`).toMatchFileSnapshot(file)
})
