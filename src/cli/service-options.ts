import { type Command, InvalidArgumentError, Option } from 'commander'
import { messageOf } from '../base/failure.js'
import { suggest } from '../base/nearest.js'
import { parseDuration, parseSize } from '../base/quantity.js'
import { CEILINGS, type Ceilings } from '../server/ceilings.js'
import { type Log, tell } from '../server/log.js'
import type { ServiceOptions } from '../server/options.js'
import { type ContractOptions, loadOptionsFrom, withContract } from './contract-argument.js'
import { LOG_FORMATS, type LogFormat, logIn } from './logs.js'

/** The options that `withServiceOptions` adds. */
export interface ServiceFlags extends ContractOptions {
  readonly host: string
  readonly port: number
  readonly db?: string
  readonly callers?: string
  readonly data?: string
  readonly handlers?: string
  readonly jwks?: string
  readonly trustProxy?: number
  readonly ceiling?: Partial<Ceilings>
  readonly log?: LogFormat
}

/** An option that also reads `NINEFOLD_<FLAG>`. */
export function option(flags: string, description: string): Option {
  const made = new Option(flags, description)
  return made.env(`NINEFOLD_${made.name().toUpperCase().replaceAll('-', '_')}`)
}

/**
 * Adds a boolean flag that also reads its environment variable. Commander alone takes a switch as on whenever its
 * variable is set, even to `false`.
 */
export function addSwitch(command: Command, flags: string, description: string): void {
  const made = option(flags, description)
  command.addOption(made).on(`optionEnv:${made.name()}`, () => {
    command.setOptionValue(made.attributeName(), !/^(|0|false|no|off)$/i.test(process.env[made.envVar ?? ''] ?? ''))
  })
}

export const wholeNumberUpTo =
  (most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(`It must be a whole number from 0 to ${most}.`)
  }

export const withAddress = (command: Command): Command =>
  command
    .helpOption('--help', 'show this help')
    .addOption(option('-h, --host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(
      option('-p, --port <number>', 'the port to listen on; 0 picks a free one')
        .default(4010)
        .argParser(wholeNumberUpTo(65_535)),
    )

export const withServiceOptions = (command: Command, defaultStore: string): Command =>
  withAddress(withContract(command))
    .addOption(option('--db <store>', `a SQLite file, "memory" or a postgres:// URL (default: ${defaultStore})`))
    .addOption(option('--callers <file>', 'a YAML or JSON list of {id, secret, roles, tenant}'))
    .addOption(option('--data <file>', 'records to load into an empty store'))
    .addOption(option('--handlers <file>', 'the TypeScript file with the contract’s handlers'))
    .addOption(option('--jwks <file|url>', 'the keys with which to check JWTs'))
    .addOption(
      option('--trust-proxy <count>', 'how many proxies stand in front, for X-Forwarded-For').argParser(
        wholeNumberUpTo(100),
      ),
    )
    .addOption(
      option(
        '--ceiling <name=value>',
        `change one of the service’s own limits: ${[...CEILING_NAMES.keys()].join(', ')}`,
      ).argParser(addCeilings),
    )
    .addOption(option('--log <format>', 'how to write the log, on standard error').choices(LOG_FORMATS))

export function serviceOptionsFrom(flags: ServiceFlags, format: LogFormat): ServiceOptions {
  const { host, port, db, callers, data, handlers, jwks, trustProxy, ceiling } = flags
  const log = logIn(flags.log ?? format)
  if (handlers !== undefined) surviveStrayRejections(log)
  return {
    ...loadOptionsFrom(flags),
    host,
    port,
    db,
    callers,
    data,
    handlers,
    jwks,
    trustProxy,
    ceilings: ceiling,
    log,
  }
}

/** Logs unhandled rejections, so that a promise that a handler forgot to await does not end the service. */
function surviveStrayRejections(log: Log): void {
  process.on('unhandledRejection', (error) =>
    tell(log, 'error', `A promise failed that nothing awaited: ${messageOf(error)}`, {
      stack: error instanceof Error ? error.stack : undefined,
    }),
  )
}

const CEILING_NAMES = new Map(
  (Object.keys(CEILINGS) as (keyof Ceilings)[]).map((key) => [
    key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
    key,
  ]),
)

const count = {
  read: (text: string): number | undefined => (/^\d+$/.test(text) ? Number(text) : undefined),
  example: '1000',
}

const duration = { read: parseDuration, example: '30s' }
const UNITS: Record<keyof Ceilings, typeof count> = {
  bodySize: { read: parseSize, example: '16MiB' },
  depth: count,
  values: count,
  parameters: count,
  fieldErrors: count,
  timeOut: duration,
  slowClient: duration,
  delivery: duration,
}

function addCeilings(text: string, earlier: Partial<Ceilings> = {}): Partial<Ceilings> {
  const added = text.split(',').map((pair) => {
    const [name = '', written = ''] = pair.split('=').map((part) => part.trim())
    const key = CEILING_NAMES.get(name)
    if (!key) throw new InvalidArgumentError(`There is no ceiling "${name}". ${suggest(name, CEILING_NAMES.keys())}`)
    const value = UNITS[key].read(written)
    if (!value) throw new InvalidArgumentError(`Write it as ${name}=${UNITS[key].example}.`)
    return [key, value]
  })
  return { ...earlier, ...Object.fromEntries(added) }
}

/** Parses a value of `--cors`, and adds its origins to the earlier ones. Several may be joined by commas. */
export function addOrigins(text: string, earlier: unknown): string[] {
  const origins = text.split(',').map((each) => {
    const origin = each.trim()
    if (origin === '*' || origin === 'local') return origin
    if (/^https?:\/\/[^/]+\/?$/i.test(origin) && URL.canParse(origin)) return new URL(origin).origin
    throw new InvalidArgumentError(
      'An origin is a scheme and a host, such as https://app.example.com; or "local", or "*".',
    )
  })
  return [...(Array.isArray(earlier) ? earlier : []), ...origins]
}
