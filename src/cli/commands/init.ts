import { readFileSync, writeFileSync } from 'node:fs'
import { extname } from 'node:path'
import type { Command } from 'commander'
import { codeOf, Failure, messageOf } from '../../base/failure.js'
import { PART_EXAMPLES } from '../../load/checks/part-examples.js'
import { PARTS } from '../../model/parts.js'
import { say } from '../output.js'

const EXAMPLE = new URL('../../../examples/orders/contract.md', import.meta.url)

const INTRODUCTION = `# My service

<!--
Every part is open until you fill it in. The comment under each holds an example: put it in place of
"Not shown." and make it your own, or write "None." if the service has no such thing.
Tables and templates carry the rules; prose is never interpreted.
-->`

export function define(command: Command): void {
  command
    .argument('[file]', 'where to write it', 'contract.md')
    .option('--example', 'write a full contract, for a service of orders')
    .addHelpText('after', '\nExamples:\n  ninefold init\n  ninefold init --example orders.md')
    .action((file: string, { example }: { example?: boolean }) => {
      create(file, example ? readFileSync(EXAMPLE, 'utf8') : blankContract())
      say(`Wrote ${file}. Next: ${example ? `ninefold mock ${file}` : `fill it in, and run ninefold check ${file}`}`)
    })
}

function blankContract(): string {
  const parts = PARTS.map(
    ({ number, name, title }) => `## ${number}. ${title}\n\nNot shown.\n\n<!--\n${PART_EXAMPLES[name]}\n-->`,
  )
  return `${[INTRODUCTION, ...parts].join('\n\n')}\n`
}

function create(file: string, text: string): void {
  if (/^\.(json|ya?ml)$/i.test(extname(file))) {
    throw new Failure(
      `"init" writes Markdown, which ${file} is not named for.`,
      'Name a .md file. "ninefold export --to openapi" converts it.',
    )
  }
  try {
    writeFileSync(file, text, { flag: 'wx' })
  } catch (error) {
    if (codeOf(error) === 'EEXIST')
      throw new Failure(`${file} exists already, and was left as it is.`, 'Name another file.')
    throw new Failure(
      `Cannot write ${file}: ${messageOf(error)}`,
      'Name a file in a folder that exists and that you may write to.',
    )
  }
}
