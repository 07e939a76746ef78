import { expect, test } from 'vitest'
import { PARTS } from '../model/parts.js'
import { CHECKS } from './catalogue.js'

const INTRODUCTION = `# The checks of verify

<!-- Generated from src/verify/catalogue.ts. To update it, run: npx vitest run src/verify/catalogue.test.ts -u -->

Each check is named after the fault that it finds. [\`verify\`](../guides/verify.md) applies it to every field, row or endpoint of the
[contract](language.md) that it fits. Breaking a stated rule fails, and breaking a [convention](#conventions) is a warning.
`

const CONVENTIONS = `## Conventions

Ninefold keeps to these, but a contract does not demand them. They fail only with \`--strict\`.
`

const NOT_CHECKED = `## What is not checked

**Open cells.** \`verify\` always sends a field whose \`Required\` is open, and uses its \`Example\` if its \`Allowed values\` are. An optional
field with open \`Rules\` may be the server's own, so it is neither sent nor judged. An open move is not tried, and one with an open \`After\` may happen at any time. If part 7 has a row whose
\`Condition\` is "not shown", no refusal counts as a fault, and no wrong paths or methods are tried.

**Ninefold's own choices.** Another implementation may differ in whatever the manual does not say, and in these:

- The order of checks, default wording, the rate algorithm, and the form of cursors, tags and tokens.
- A counter for each \`sequence()\` field, \`detach\` raising no event, a failed \`derived\` value, and where a loop of expansions ends.
- Retrying a timed move after its guard was false, the one-second wait in a loop, and changing state by \`replace\` or \`put\`.
- The further events of \`put\`, JSON:API, HAL and JSON-LD requests, and a wrong credential where \`anyone\` is admitted.
- The format of a filter's bound, the order of ties and text, a page past the end, and the query winning over the body.
- A receiver's 410 or \`Retry-After\`, when a delivery is repeated, and the stream's first id.
- For files: default limits of size and time, several ranges, \`If-Match\`, and a tag that outlasts other changes.
`

function tableOf([head, ...rows]) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)))
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')
}

function checksWhere(isWanted) {
  const rows = Object.entries(CHECKS)
    .filter(([, entry]) => isWanted(entry))
    .map(([check, { about }]) => [`\`${check}\``, about])
  return `${tableOf([['Check', 'What must hold'], ...rows])}\n`
}

test('docs/reference/checks.md lists the catalogue', async () => {
  const parts = PARTS.filter(({ name }) => Object.values(CHECKS).some(({ part }) => part === name))
  const sections = parts.flatMap(({ number, name, title }) => [
    `## ${number}. ${title}\n`,
    checksWhere(({ part, convention }) => part === name && !convention),
  ])
  const page = [INTRODUCTION, ...sections, CONVENTIONS, checksWhere(({ convention }) => convention), NOT_CHECKED]
  await expect(page.join('\n')).toMatchFileSnapshot('../../docs/reference/checks.md')
})
