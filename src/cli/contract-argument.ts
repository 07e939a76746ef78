import { resolve } from 'node:path'
import type { Command } from 'commander'
import { Failure } from '../base/failure.js'
import type { Loaded, LoadOptions } from '../load/loaded.js'
import { say } from './output.js'

/** The options that `withContract` adds. */
export interface ContractOptions {
  readonly overlay?: readonly string[]
  readonly fetchRefs?: boolean
}

export const withContract = (command: Command): Command =>
  withLoadOptions(
    command.argument('<contract>', 'a file or URL: a document or contract in Markdown or plain text, or OpenAPI'),
  )

/** Adds the options for loading a contract, without the argument, for a command that names its contracts itself. */
export const withLoadOptions = (command: Command): Command =>
  command
    .option('--overlay <file>', 'apply an OpenAPI Overlay (repeatable)', (file: string, files: string[] = []) => [
      ...files,
      file,
    ])
    .option('--fetch-refs', 'fetch $refs to http and https addresses')
    .hook('preAction', refuseToOverwriteInput)

function refuseToOverwriteInput(command: Command): void {
  const {
    output,
    junit,
    html,
    overlay = [],
    callers,
    accept,
  } = command.opts<Record<string, string | string[] | undefined>>()
  const named = (...given: (string | string[] | undefined)[]): string[] =>
    given.flat().filter((file) => file !== undefined)
  const read = new Set(named(command.args, overlay, callers, accept).map((file) => resolve(file)))
  const clash = named(output, junit, html).find((file) => read.has(resolve(file)))
  if (clash !== undefined)
    throw new Failure(
      `${clash} is read by this command, and would be overwritten.`,
      'Write the result to another file.',
    )
}

export const loadOptionsFrom = ({ overlay, fetchRefs }: ContractOptions): LoadOptions => ({
  overlays: overlay,
  fetchRefs,
})

/** Adds what `mock` would guess, if `--infer` asks for it. Otherwise it says when a document's guesses are left out. */
export async function withGuessesIf(isAsked: boolean | undefined, loaded: Loaded, name: string): Promise<Loaded> {
  if (isAsked) return (await (await import('../infer/with-proposals.js')).withProposals(loaded)).loaded
  if (loaded.document?.notes.some(({ kind }) => kind === 'guess'))
    say(`Only what ${name} says is used. --infer adds the guesses that "ninefold check" lists.`)
  return loaded
}
