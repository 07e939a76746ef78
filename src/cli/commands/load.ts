import { createReadStream } from 'node:fs'
import type { Command } from 'commander'
import { Failure, messageOf } from '../../base/failure.js'
import { loadStore } from '../../store/dump/load.js'
import { showLocation } from '../../store/location.js'
import { say } from '../output.js'
import { showTally, storeOption } from '../stored.js'

const HELP = `
All of the dump is loaded, or none of it.

Examples:
  ninefold load orders.ndjson --db .ninefold/orders.db
  gunzip -c orders.ndjson.gz | ninefold load - --db postgres://localhost/orders`

export function define(command: Command): void {
  command
    .argument('[file]', 'what "ninefold dump" wrote, or - for standard input', '-')
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(async (file: string, { db }: { db: string }) => {
      const tally = await loadStore(db, bytesOf(file), file === '-' ? 'standard input' : file)
      say(`Loaded ${showTally(tally)} into ${showLocation(db)}.`)
    })
}

async function* bytesOf(file: string): AsyncGenerator<Buffer> {
  const hint = 'Name a file that "ninefold dump" wrote, or pipe one in.'
  if (file === '-' && process.stdin.isTTY) throw new Failure('There is no dump to load.', hint)
  try {
    yield* file === '-' ? process.stdin : createReadStream(file)
  } catch (error) {
    throw new Failure(`Cannot read ${showLocation(file)}: ${messageOf(error).replace(/, \w+ '.*/s, '')}.`, hint)
  }
}
