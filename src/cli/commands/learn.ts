import { chmodSync, writeFileSync } from 'node:fs'
import { extname, resolve } from 'node:path'
import type { Command } from 'commander'
import { type Learned, learn } from '../../api/learn.js'
import { Failure } from '../../base/failure.js'
import { type Json, stringifyJson } from '../../base/json.js'
import { counted } from '../../base/quantity.js'
import { writeYaml } from '../../load/yaml/write-yaml.js'
import { type ContractOptions, loadOptionsFrom, withLoadOptions } from '../contract-argument.js'
import { keepEarlier } from '../keep-earlier.js'
import { showSummary } from '../learn-report.js'
import { errorColors, say, writeResult } from '../output.js'

interface Options extends ContractOptions {
  readonly contract?: string
  readonly output?: string
  readonly host?: string
  readonly saveData?: string
  readonly verbose?: boolean
}

const EXAMPLES = `
Examples:
  ninefold learn traffic.har -o contract.md
  ninefold mock contract.md

  ninefold learn traffic.har --contract openapi.yaml -o learned.yaml
  ninefold mock openapi.yaml --overlay learned.yaml`

export function define(command: Command): void {
  withLoadOptions(
    command
      .argument('<traffic...>', 'HAR files, from a browser or from `ninefold proxy --record`')
      .option(
        '--contract <file>',
        'what is known already: OpenAPI gets an overlay, and Markdown its open points filled',
      ),
  )
    .option('-o, --output <file>', 'write to a file; a whole contract is Markdown if its name ends in .md')
    .option('--host <host>', 'the host to learn (default: the one with the most API traffic)')
    .option('--save-data <file>', 'also write the records that were there before the traffic, for --data')
    .option('--verbose', 'list all that is open, not reproduced or refuted')
    .addHelpText('after', EXAMPLES)
    .action(run)
}

async function run(files: string[], options: Options): Promise<void> {
  const { contract, output, host, saveData, verbose = false } = options
  const ending = extname(output ?? '').toLowerCase()
  const taken = [...files, contract, ...(options.overlay ?? []), output].flatMap((file) =>
    file === undefined ? [] : resolve(file),
  )
  if (saveData !== undefined && taken.includes(resolve(saveData)))
    throw new Failure(`${saveData} is named twice, and would be overwritten.`, 'Name another file after --save-data.')
  if (output !== undefined && [...files, ...(options.overlay ?? [])].some((file) => resolve(file) === resolve(output)))
    throw new Failure(`${output} is an input, and would be overwritten.`, 'Write the result to another file.')
  const to = output === undefined ? undefined : ['.md', '.markdown'].includes(ending) ? 'markdown' : 'openapi'
  const learned = await learn(files, { ...loadOptionsFrom(options), contract, to, json: ending === '.json', host })
  if (
    contract !== undefined &&
    output !== undefined &&
    resolve(contract) === resolve(output) &&
    learned.form !== 'markdown'
  )
    throw new Failure(`${output} is the contract, and would be overwritten.`, 'Write the result to another file.')
  if (output !== undefined) keepEarlier(output, learned.text)
  writeResult(learned.text, output)
  if (saveData !== undefined) writeData(learned, saveData)
  say(showSummary(learned.summary, errorColors, verbose))
  say(['', ...nextSteps(learned, options)].join('\n'))
}

/** Writes the data file, which only its owner may read, since it holds what real people stored. */
function writeData({ data }: Learned, file: string): void {
  const text = extname(file).toLowerCase() === '.json' ? stringifyJson(data as Json, 2) : writeYaml(data as Json)
  keepEarlier(file, text)
  writeResult('', file)
  chmodSync(file, 0o600)
  writeFileSync(file, text)
}

function nextSteps(
  { form, summary: { oldRecords } }: Learned,
  { contract, overlay = [], output = 'FILE', saveData }: Options,
): string[] {
  const files =
    form === 'overlay' ? [contract, ...[...overlay, output].map((file) => `--overlay ${file}`)].join(' ') : output
  const old =
    oldRecords > 0 && saveData === undefined
      ? [
          `The twin starts without the ${counted(oldRecords, 'record')} from before the traffic. --save-data writes them to a file.`,
        ]
      : []
  return [...old, `To run the twin: ninefold mock ${files}${saveData === undefined ? '' : ` --data ${saveData}`}`]
}
