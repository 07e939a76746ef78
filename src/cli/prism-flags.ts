import { type Command, Option } from 'commander'
import { DROPPED } from '../server/exchange.js'
import { type Log, type LogEntry, tell } from '../server/log.js'
import { addSwitch, option } from './service-options.js'

/** Prism's log levels, from the one that shows most. */
export const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const

export type Level = (typeof LEVELS)[number]

/** The options that `addPrismFlags` adds. */
export interface PrismFlags {
  readonly verboseLevel?: Level
  readonly ignoreExamples?: boolean
  readonly errors?: boolean
  readonly multiprocess?: boolean
  readonly validateRequest?: boolean
  readonly jsonSchemaFakerFillProperties?: boolean
}

/** Adds the flags of `prism mock` that `mock` would not otherwise have. Those that change nothing here are hidden. */
export function addPrismFlags(command: Command): void {
  addSwitch(command, '--ignore-examples', 'answer from the schemas in place of examples, the same each time')
  addSwitch(command, '--errors', 'answer 500 in place of a preferred example that breaks its schema')
  command.addOption(option('-v, --verbose-level <level>', 'the least that the log shows').choices(LEVELS))
  for (const flags of ['-m, --multiprocess', '--validate-request', '--json-schema-faker-fill-properties'])
    command.addOption(new Option(flags).hideHelp())
}

/** Says, in one line each, which of the flags that were given change nothing here. */
export function noteIdleFlags(flags: PrismFlags, log: Log): void {
  const { multiprocess, validateRequest, jsonSchemaFakerFillProperties } = flags
  if (multiprocess !== undefined) tell(log, 'notice', '--multiprocess changes nothing: the mock is always one process.')
  if (validateRequest !== undefined)
    tell(log, 'notice', '--validate-request changes nothing: a mock always validates requests, as Prism’s does.')
  if (jsonSchemaFakerFillProperties !== undefined)
    tell(
      log,
      'notice',
      '--json-schema-faker-fillProperties changes nothing: generated objects get no members beyond their schema’s.',
    )
}

function levelOf(entry: LogEntry): Level {
  if (entry.kind === 'request')
    return entry.status >= 500 || entry.status === DROPPED ? 'error' : entry.status >= 400 ? 'warn' : 'info'
  return entry.kind === 'notice' ? 'info' : entry.kind === 'warning' ? 'warn' : 'error'
}

/** The log without the entries below a level. */
export const fromLevel =
  (least: Level, log: Log): Log =>
  (entry) => {
    if (LEVELS.indexOf(levelOf(entry)) >= LEVELS.indexOf(least)) log(entry)
  }
