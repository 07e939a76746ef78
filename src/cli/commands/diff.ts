import { type Command, Option } from 'commander'
import { accept } from '../../diff/accepted.js'
import { diff } from '../../diff/diff.js'
import { REPORTS } from '../../diff/reports.js'
import { loadSides } from '../../diff/sides.js'
import { type ContractOptions, loadOptionsFrom, withGuessesIf, withLoadOptions } from '../contract-argument.js'
import { colors, EXIT, errorColors, say, writeResult } from '../output.js'

interface Options extends ContractOptions {
  readonly format: keyof typeof REPORTS
  readonly accept?: string
  readonly infer?: boolean
  readonly output?: string
}

const EXAMPLES = `
Examples:
  ninefold diff old.md new.md
  ninefold diff main:openapi.yaml openapi.yaml --format github
  ninefold diff v1.4:contract.md contract.md --accept accepted-changes.txt

Exits with 1 if a change breaks a client or stored records, and is not accepted.`

export function define(command: Command): void {
  withLoadOptions(command)
    .argument('<old>', 'the contract that clients rely on: a file, a URL, or git-ref:path')
    .argument('<new>', 'the contract that is to replace it, in either form')
    .addOption(
      new Option('--format <format>', 'how to write the changes').choices(Object.keys(REPORTS)).default('text'),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('--accept <file>', 'known changes, one a line, as the text report words them')
    .option('--infer', 'also compare what `mock` guesses')
    .option('-o, --output <file>', 'write to a file')
    .addHelpText('after', EXAMPLES)
    .action(async (old: string, fresh: string, options: Options) => {
      const [before, after] = await loadSides([old, fresh], loadOptionsFrom(options))
      const was = await withGuessesIf(options.infer, before.loaded, old)
      const is = await withGuessesIf(options.infer, after.loaded, fresh)
      const found = diff(was.contract, is.contract).map((change) => ({
        ...change,
        old: before.placed(change.old),
        // GitHub looks for an annotation's file from the root, wherever the step ran.
        new: options.format === 'github' ? after.placedFromRoot(change.new) : after.placed(change.new),
      }))
      const { changes, unmatched } = accept(found, options.accept)
      for (const line of unmatched) say(`${errorColors.yellow('warning')}: ${line} matches no change. Remove the line.`)
      writeResult(REPORTS[options.format](changes, options.output === undefined ? colors : undefined), options.output)
      process.exitCode = changes.some(({ breaking, accepted }) => breaking && !accepted) ? EXIT.findings : EXIT.holds
    })
}
