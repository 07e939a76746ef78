#!/usr/bin/env node
import { createRequire } from 'node:module'
import { Command, CommanderError } from 'commander'
import { codeOf, Failure, messageOf } from '../base/failure.js'
import { EXIT, errorColors, say } from './output.js'

const COMMANDS = {
  init: 'Write a nine-part contract to fill in',
  check: 'Say what a contract states, leaves open or gets wrong',
  serve: 'Run a contract as a real, durable service',
  mock: 'Run a contract for development and tests',
  draft: 'Write a document as an exact contract, or propose what OpenAPI leaves open',
  verify: 'Test any implementation against a contract',
  proxy: 'Pass traffic through, and report where it breaks a contract',
  learn: 'Learn a contract, or what one leaves open, from recorded traffic',
  diff: 'List the changes between two contracts, and fail on breaking ones',
  export: 'Write a contract as OpenAPI, Markdown or TypeScript types',
  dump: 'Write out everything that a store holds',
  load: 'Fill an empty store from a dump',
}

interface CommandModule {
  define(command: Command): void
}

async function main(args: string[]): Promise<void> {
  const { version } = createRequire(import.meta.url)('../../package.json') as { version: string }
  const program = new Command('ninefold')
    .description('Runs a nine-part service contract, and verifies any implementation of it.')
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride()
  const asked = args[0] === 'help' ? args[1] : args[0]
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary)
    // Only the command that runs is loaded, which keeps start-up short.
    if (name === asked) ((await import(`./commands/${name}.js`)) as CommandModule).define(command)
  }
  await program.parseAsync(args, { from: 'user' })
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.holds : EXIT.couldNotRun
  const hint =
    error instanceof Failure
      ? error.hint
      : 'This is a fault in Ninefold. Run it again with NINEFOLD_DEBUG=1, and report what it prints.'
  say(`${errorColors.red('error')}: ${messageOf(error)}\n${hint}`)
  if (process.env.NINEFOLD_DEBUG) console.error(error)
  return EXIT.couldNotRun
}

// Ignore a broken pipe, since a reader such as `head` may exit early.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') process.exit(EXIT.couldNotRun)
  })
}
process.on('uncaughtException', (error) => process.exit(report(error)))

await main(process.argv.slice(2)).catch((error: unknown) => {
  process.exitCode = report(error)
})
