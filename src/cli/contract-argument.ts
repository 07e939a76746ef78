import type { Command } from 'commander'
import type { LoadOptions } from '../load/load.js'

/** The options that `withContract` adds. */
export interface ContractOptions {
  readonly overlay?: readonly string[]
  readonly fetchRefs?: boolean
}

export const withContract = (command: Command): Command =>
  withLoadOptions(command.argument('<contract>', 'nine-part Markdown (.md, .txt), or OpenAPI as JSON or YAML'))

/** For a command that names its contracts in its own way. */
export const withLoadOptions = (command: Command): Command =>
  command
    .option('--overlay <file>', 'apply an OpenAPI Overlay (repeatable)', (file: string, files: string[] = []) => [
      ...files,
      file,
    ])
    .option('--fetch-refs', 'fetch $refs to http and https addresses')

export const loadOptionsFrom = ({ overlay, fetchRefs }: ContractOptions): LoadOptions => ({
  overlays: overlay,
  fetchRefs,
})
