import { resolve } from 'node:path'
import { type Command, InvalidArgumentError, Option } from 'commander'
import picocolors from 'picocolors'
import { Failure, messageOf } from '../../base/failure.js'
import { parseDuration, parseSize, showDuration, showSize } from '../../base/quantity.js'
import { loadAny } from '../../document/open.js'
import type { Loaded } from '../../load/loaded.js'
import type { Contract } from '../../model/contract.js'
import type { Entry, Report } from '../../proxy/proxied-exchange.js'
import { type ProxyOptions, proxy } from '../../proxy/proxy.js'
import { learnCommand, showRecording, showSummary, showViolation } from '../../proxy/show-summary.js'
import { isError } from '../../proxy/violation.js'
import { CEILINGS } from '../../server/ceilings.js'
import { type Log, tell } from '../../server/log.js'
import { parseAddress } from '../../verify/http/client.js'
import { banner } from '../banner.js'
import { type ContractOptions, loadOptionsFrom, withContract } from '../contract-argument.js'
import { LOG_FORMATS, type LogFormat, logAsJson, logIn } from '../logs.js'
import { colors, EXIT, say, writeResult } from '../output.js'
import { LEVELS, type Level } from '../prism-flags.js'
import { acceptPrismSpellings } from '../prism-spellings.js'
import { addOrigins, addSwitch, option, withAddress } from '../service-options.js'
import { stopOnSignal } from '../stop-on-signal.js'

interface ProxyFlags extends ContractOptions {
  readonly host: string
  readonly port: number
  readonly errors?: boolean
  readonly validateRequest?: boolean
  readonly cors?: string[] | false
  readonly upstreamProxy?: string
  readonly mock: boolean
  readonly dynamic?: boolean
  readonly ignoreExamples?: boolean
  readonly seed?: string
  readonly verboseLevel: Level
  readonly timeout: number
  readonly maxBody: number
  readonly log: LogFormat
  readonly json?: boolean
  readonly output?: string
  readonly record?: string
}

const EXAMPLES = `
Stop it with Ctrl-C or SIGTERM to get the summary. It exits with 1 if there were violations.

Examples:
  ninefold proxy contract.md http://127.0.0.1:8080
  ninefold proxy http://127.0.0.1:8080 --record traffic.har
  ninefold proxy openapi.yaml https://staging.example.com/v1 --errors
  ninefold proxy openapi.yaml http://127.0.0.1:8080 --log json --json -o summary.json`

const LONGEST_TIMEOUT = 24 * 60 * 60 * 1000
const LARGEST_BODY = 256 * 1024 * 1024

const amountUpTo =
  (most: number, parse: (text: string) => number | undefined, hint: string) =>
  (text: string): number => {
    const amount = parse(text)
    if (!amount || amount > most) throw new InvalidArgumentError(hint)
    return amount
  }

export function define(command: Command): void {
  withAddress(withContract(command)).argument('[url]', 'the service; the only address contacted')
  command.usage('[options] <contract> <url>\n       ninefold proxy [options] <url> --record <file>')
  addSwitch(command, '--errors', 'answer a breaking request with its stated error, and a breaking reply with a 500')
  addSwitch(
    command,
    '--validate-request',
    'check parameters and bodies (default); =false checks only routes and credentials',
  )
  command
    .addOption(
      option('--cors <origin>', 'answer CORS for this origin in the service’s place; alone, for any').argParser(
        addOrigins,
      ),
    )
    .option('--no-cors', 'leave CORS to the service, even for pages on this machine')
    .addOption(option('--upstream-proxy <url>', 'reach the service through this HTTP proxy'))
    .addOption(option('--record <file>', 'write the traffic to a HAR file, with credentials masked'))
    .option('--no-mock', 'pass a 501 on, in place of answering it with a sample')
    .addOption(option('--seed <number>', 'make the generated data of samples repeatable'))
  addSwitch(command, '-d, --dynamic', 'make samples of generated data in place of examples')
  addSwitch(command, '--ignore-examples', 'the same, with the same data each time')
  // Prism's flags that change nothing here.
  for (const flags of ['-m, --multiprocess', '--json-schema-faker-fill-properties'])
    command.addOption(new Option(flags).hideHelp())
  command
    .addOption(
      option('--timeout <duration>', 'how long the service may be silent before a 504')
        .default(CEILINGS.timeOut, showDuration(CEILINGS.timeOut))
        .argParser(amountUpTo(LONGEST_TIMEOUT, parseDuration, 'Give a duration of up to a day, such as 30s.')),
    )
    .addOption(
      option('--max-body <size>', 'pass larger bodies on without checking them')
        .default(CEILINGS.bodySize, showSize(CEILINGS.bodySize))
        .argParser(amountUpTo(LARGEST_BODY, parseSize, 'Give a size of up to 256MiB, such as 16MiB.')),
    )
    .addOption(option('--log <format>', 'how to write the log, on standard error').choices(LOG_FORMATS).default('text'))
    .addOption(option('-v, --verbose-level <level>', 'the least that the log shows').choices(LEVELS).default('info'))
    .option('--json', 'write the summary as JSON')
    .option('-o, --output <file>', 'write the summary to a file')
    .addHelpText('after', EXAMPLES)
    .action(run)
  acceptPrismSpellings(command)
  acceptCorsBeforeUrl(command)
}

/** Reads `--cors URL` as a bare `--cors` and the service's URL, if that would otherwise be missing. */
function acceptCorsBeforeUrl(command: Command): void {
  const parse = command.parseOptions.bind(command)
  command.parseOptions = (args) => {
    const parsed = parse(args)
    const next = args.includes('--cors') ? args[args.lastIndexOf('--cors') + 1] : undefined
    if (parsed.operands.length !== 1 || isOnlyRecorded(parsed.operands[0] ?? '', command.opts())) return parsed
    if (!next?.startsWith('http') || parsed.operands.includes(next)) return parsed
    command.setOptionValueWithSource('cors', ['*'], 'cli')
    return { ...parsed, operands: [...parsed.operands, next] }
  }
}

/** Whether a lone argument is the service's URL. Recording needs no contract. */
const isOnlyRecorded = (argument: string, { record }: ProxyFlags): boolean =>
  Boolean(record) && /^https?:\/\//i.test(argument)

async function run(first: string, second: string | undefined, flags: ProxyFlags, command: Command): Promise<void> {
  const { errors, json, output, record } = flags
  if (second === undefined && !isOnlyRecorded(first, flags))
    throw new Failure(
      'The proxy needs a contract, and then the service’s URL.',
      'Give both, or give the URL alone with --record FILE.',
    )
  const [file, address] = second === undefined ? [undefined, first] : [first, second]
  if (record && output !== undefined && resolve(record) === resolve(output))
    throw new Failure(`--record and -o both name ${record}.`, 'Give the summary a file of its own.')
  const upstream = upstreamAt(address)
  const upstreamProxy = flags.upstreamProxy ? proxyAt(flags.upstreamProxy) : undefined
  const loaded = file === undefined ? await noContract() : await loadAny(file, loadOptionsFrom(flags))
  // A file that cannot be written must be found out before the traffic, not after it.
  if (output !== undefined) writeResult('', output)
  const log = logIn(flags.log)
  const report = reportTo(log, flags.log, flags.verboseLevel)
  const { url, recording, close } = await proxy(loaded, upstream, {
    ...flags,
    cors: flags.cors === false ? [] : flags.cors,
    upstreamProxy,
    record: record ? { file: record, version: command.parent?.version() ?? '' } : undefined,
    sampleFor: flags.mock ? samplesOf(loaded.contract, flags) : undefined,
    report: file === undefined ? (entry) => report({ ...entry, unchecked: [] }) : report,
    onFault: (error) => tell(log, 'error', messageOf(error)),
  })
  stopOnSignal(async () => {
    const summary = await close()
    const shown =
      file === undefined && summary.recording
        ? showRecording(summary.recording)
        : showSummary(summary, output === undefined ? colors : picocolors.createColors(false))
    const text = output === undefined ? `\n${shown}` : shown
    writeResult(json ? JSON.stringify(summary, undefined, 2) : text, output)
    if (summary.recording && (json || output !== undefined)) say(showRecording(summary.recording))
    process.exitCode = summary.violations.some(isError) ? EXIT.findings : EXIT.holds
  })
  if (recording?.earlier) say(`${recording.file} was there already. It is kept as ${recording.earlier}.`)
  const whereTo = recording && `${recording.file}, with credentials masked\nAfterwards: ${learnCommand(recording.file)}`
  const greeting =
    file === undefined
      ? `The proxy to ${address} is listening on ${url}\nRecording to ${whereTo}`
      : banner(loaded, loaded.contract, url, [
          ['Upstream', address],
          ['Mode', errors ? 'violations are answered with errors' : 'violations are reported and passed on'],
          ...(whereTo ? [['Recording', whereTo] as const] : []),
        ])
  // One line is easy to skip for whatever reads the JSON after it.
  const isBrief = json && output === undefined
  if (isBrief && whereTo) say(`Recording to ${whereTo}`)
  writeResult(isBrief ? `listening on ${url}` : greeting)
}

/** A contract that leaves everything open, so that no traffic breaks it. */
const noContract = async (): Promise<Loaded> =>
  (await import('../../load/markdown/load-markdown.js')).loadMarkdown('', '')

function upstreamAt(address: string): URL {
  try {
    return parseAddress(address, 'service’s URL')
  } catch (error) {
    throw new Failure(messageOf(error), 'Give a scheme, a host and at most a path, like http://127.0.0.1:8080/v1.')
  }
}

function proxyAt(address: string): URL {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address)
  // The address is not quoted, since it may hold a password.
  throw new Failure('--upstream-proxy is not an http or https URL.', 'Write it as http://user:password@host:port.')
}

/** The samples that stand in for a 501. Their code is loaded at the first one. */
function samplesOf(contract: Contract, { dynamic, ignoreExamples, seed }: ProxyFlags): ProxyOptions['sampleFor'] {
  const options = {
    dynamic: Boolean(dynamic || ignoreExamples),
    seed: dynamic || !ignoreExamples ? seed : (seed ?? ''),
  }
  return async (request) => (await import('../../api/proxy-samples.js')).sampleFor(contract, request, options)
}

function levelOf({ violations, outcome }: Omit<Entry, 'isLate'>): Level {
  if (outcome === 'unanswered' || violations.some(isError)) return 'error'
  return outcome === 'mocked' || violations.length > 0 ? 'warn' : 'info'
}

function reportTo(log: Log, format: LogFormat, least: Level): Report {
  if (format === 'none') return () => {}
  return ({ isLate, ...entry }: Entry) => {
    if (LEVELS.indexOf(levelOf(entry)) < LEVELS.indexOf(least)) return
    const request = { kind: 'request', time: Date.now(), ...entry } as const
    if (format === 'json')
      return logAsJson(
        Object.assign(request, { milliseconds: Math.round(entry.milliseconds * 100) / 100 }, isLate && { late: true }),
      )
    if (!isLate) log(request)
    const where = isLate ? `${entry.method} ${entry.path}: ` : ''
    for (const violation of entry.violations) tell(log, violation.severity, where + showViolation(violation))
    for (const reason of entry.unchecked) tell(log, 'notice', `${where}not checked: ${reason}`)
  }
}
