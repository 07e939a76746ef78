import { resolve } from 'node:path'
import type { Command } from 'commander'
import { Failure } from '../../base/failure.js'
import { counted } from '../../base/quantity.js'
import { loadAny } from '../../document/open.js'
import { draftText, readsOfUncreated } from '../../infer/draft.js'
import { withProposals } from '../../infer/with-proposals.js'
import { isOpen } from '../../model/open.js'
import { type ContractOptions, loadOptionsFrom, withContract } from '../contract-argument.js'
import { keepEarlier } from '../keep-earlier.js'
import { countNotes } from '../notes-report.js'
import { say, writeResult } from '../output.js'

const EXAMPLES = `
Examples:
  ninefold draft spec.md -o contract.md
  ninefold serve contract.md

  ninefold draft openapi.yaml -o behaviour.yaml
  ninefold serve openapi.yaml --overlay behaviour.yaml`

export function define(command: Command): void {
  withContract(command)
    .option('-o, --output <file>', 'write the draft to a file')
    .addHelpText('after', EXAMPLES)
    .action(draft)
}

async function draft(file: string, options: ContractOptions & { readonly output?: string }): Promise<void> {
  const loaded = await loadAny(file, loadOptionsFrom(options))
  if (!loaded.document && !loaded.openapi)
    throw new Failure(
      `${file} is in the exact language already, so there is nothing to draft.`,
      'Run "ninefold check" on it to see what it leaves open, and what to write.',
    )
  const proposed = await withProposals(loaded)
  const text = loaded.jsonServer?.draft ?? loaded.document?.draft() ?? draftText(proposed)
  if (loaded.jsonServer && options.output !== undefined && resolve(options.output) === resolve(file))
    throw new Failure(`${file} holds the records, and would be overwritten.`, 'Name another file after -o.')
  if (options.output !== undefined) keepEarlier(options.output, text)
  writeResult(text, options.output)
  if (loaded.jsonServer) return say(`The records stay in ${file}. Run the draft with --data ${file}.`)
  if (loaded.document)
    return say(`${countNotes(loaded.document.notes)}. The Notes column gives each row’s source, or says "Guess".`)
  const { endpoints } = proposed.loaded.contract
  const open = endpoints.filter(({ does }) => isOpen(does)).length
  const { size } = proposed.inferred
  say(`Operations: ${endpoints.length - size - open} stated, ${size} proposed, ${open} still open.`)
  const uncreated = readsOfUncreated(proposed.loaded.contract).length
  if (uncreated > 0)
    say(`Nothing creates the records of ${counted(uncreated, 'read')}. The draft lists them at its end.`)
}
