import { type Command, InvalidArgumentError, Option } from 'commander'
import picocolors from 'picocolors'
import { verify } from '../../api/verify.js'
import { Failure } from '../../base/failure.js'
import { counted } from '../../base/quantity.js'
import type { PartName } from '../../model/parts.js'
import { countOf, type Report, type VerifyEvent } from '../../verify/report.js'
import { toHtml } from '../../verify/reports/html.js'
import { toJunit } from '../../verify/reports/junit.js'
import { showReport } from '../../verify/reports/text.js'
import { type ContractOptions, loadOptionsFrom, withContract } from '../contract-argument.js'
import { colors, EXIT, errorColors, say, writeResult } from '../output.js'

interface Options extends ContractOptions {
  readonly baseUrl?: string
  readonly url?: string
  readonly callers?: string
  readonly header?: Readonly<Record<string, string>>
  readonly infer?: boolean
  readonly strict?: boolean
  readonly seed?: number
  readonly maxTime?: string
  readonly allowWrites?: boolean
  readonly readOnly?: boolean
  readonly allow?: readonly string[]
  readonly param?: Readonly<Record<string, string>>
  readonly accept?: string
  readonly testLimits?: boolean
  readonly receiverUrl?: string
  readonly part?: readonly PartName[]
  readonly endpoint?: readonly string[]
  readonly json?: boolean
  readonly junit?: string
  readonly html?: string
  readonly output?: string
}

const EXAMPLES = `
Examples:
  ninefold verify contract.md --base-url http://127.0.0.1:4010 --callers callers.yaml
  ninefold verify contract.md --url http://127.0.0.1:4010 --callers callers.yaml --part states --seed 7
  ninefold verify openapi.yaml --url http://127.0.0.1:8080/v1 -H "Authorization: Bearer $TOKEN" --infer`

export function define(command: Command): void {
  const collect = (value: string, values: readonly string[] = []): string[] => [...values, value]
  withContract(command)
    .option('--base-url <url>', 'the service, prefix included; the only address contacted (also --url)')
    .addOption(new Option('--url <url>').hideHelp())
    .option('--callers <file>', 'whom to call as: a list of id, secret or secrets, roles and tenant')
    .option(
      '-H, --header <header>',
      'send "Name: value" with each request, such as one caller’s credential (repeatable)',
      parseHeader,
    )
    .option('--infer', 'also check what `draft` guesses, as warnings')
    .option('--strict', 'fail on warnings too')
    .option('--part <name>', 'check only this part, such as states (repeatable)', collect)
    .option(
      '--endpoint <name>',
      'check only this endpoint, such as "GET /orders" or "list Order" (repeatable)',
      collect,
    )
    .option('--seed <number>', 'repeat the choices of an earlier run', parseSeed)
    .option('--max-time <duration>', 'bound the run, such as 30s; a check that needs longer is skipped')
    .option('--param <name=value>', 'use this value for a parameter or member of that name (repeatable)', parseParam)
    .option('--accept <file>', 'known findings, one a line, as the text report names them')
    .option('--read-only', 'send nothing but reads')
    .option(
      '--allow <operation>',
      'send an operation that is skipped as unsafe, such as "POST /cache/flush" (repeatable)',
      collect,
    )
    .option('--allow-writes', 'write to a service that is not on loopback')
    .option('--test-limits', 'exceed the rates of a service that is not on loopback')
    .option('--receiver-url <url>', 'where the service can reach this machine, for webhooks')
    .option('--json', 'write the result as JSON')
    .option('--junit <file>', 'also write a JUnit report')
    .option('--html <file>', 'also write a report as one HTML page')
    .option('-o, --output <file>', 'write the result to a file')
    .addHelpText('after', EXAMPLES)
    .action(run)
}

function parseHeader(text: string, headers: Options['header'] = {}): Options['header'] {
  const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+):\s*([\t -~]*)$/.exec(text) ?? []
  // Throw a `Failure`, because Commander's own error would repeat the argument, which may hold a secret.
  if (name === undefined)
    throw new Failure(
      'A header given with -H is not of the form "Name: value".',
      'Write it in ASCII, like -H "X-Api-Key: abc".',
    )
  return { ...headers, [name]: value.trim() }
}

function parseParam(text: string, params: Options['param'] = {}): Options['param'] {
  const [, name, value = ''] = /^([^=]+)=(.+)$/s.exec(text) ?? []
  if (name === undefined) throw new InvalidArgumentError('Give a name and a value, such as server_id=localhost.')
  return { ...params, [name]: value }
}

function parseSeed(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number, such as 7.')
  return Number(text)
}

async function run(file: string, options: Options): Promise<void> {
  const { url, baseUrl = url, header: headers, part: parts, endpoint: endpoints, json, junit, html, output } = options
  if (baseUrl === undefined)
    throw new Failure(
      'verify needs the address of the service, and never takes it from the contract.',
      'Add it, like --base-url http://127.0.0.1:4010.',
    )
  const interruption = new AbortController()
  const stop = (): void => {
    say('\nStopping, and removing the records that were made. Press Ctrl-C again to leave them.')
    interruption.abort()
  }
  process.once('SIGINT', stop).once('SIGTERM', stop)
  const progress = new Progress()
  const report = await verify(file, {
    ...options,
    ...loadOptionsFrom(options),
    ...{ baseUrl, headers, parts, endpoints, params: options.param },
    signal: interruption.signal,
    onEvent: (event) => progress.show(event),
  }).finally(() => progress.clear())

  const palette = output === undefined ? colors : picocolors.createColors(false)
  writeResult(json ? JSON.stringify(report, undefined, 2) : showReport(report, palette), output)
  if (junit !== undefined) writeResult(toJunit(report), junit)
  if (html !== undefined) writeResult(toHtml(report), html)
  process.exitCode = exitStatusOf(report, interruption.signal.aborted)
}

function exitStatusOf({ checks, inconclusive }: Report, wasInterrupted: boolean): number {
  if (countOf(checks, 'failed') > 0) return EXIT.findings
  if (wasInterrupted) return EXIT.couldNotRun
  const isChecked = checks.some(({ outcome }) => outcome !== 'skipped' && outcome !== 'open')
  return isChecked && inconclusive === undefined ? EXIT.holds : EXIT.nothingToCheck
}

/** Shows progress: one line that is rewritten on a terminal, or elsewhere a line every few seconds. */
class Progress {
  readonly #isLive = process.stderr.isTTY === true
  #shown = Date.now()
  #findings = 0

  show(event: VerifyEvent): void {
    if (event.kind === 'finding') {
      this.#findings++
    } else if (Date.now() - this.#shown >= (this.#isLive ? 80 : 5000)) {
      const line = `${Math.floor((100 * event.done) / event.total)}%, ${event.requests} requests, ${counted(this.#findings, 'finding')}: ${event.doing}`
      this.#shown = Date.now()
      this.clear()
      process.stderr.write(this.#isLive ? errorColors.dim(line.slice(0, process.stderr.columns - 1)) : `${line}\n`)
    }
  }

  clear(): void {
    if (this.#isLive) process.stderr.write('\r\x1b[K')
  }
}
