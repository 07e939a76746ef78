import { hash } from 'node:crypto'
import type { Awaitable } from '../base/awaitable.js'
import { Clock } from '../base/clock.js'
import { Failure } from '../base/failure.js'
import type { Json } from '../base/json.js'
import { fromPointer } from '../base/pointer.js'
import { showPosition } from '../base/position.js'
import type { Random } from '../base/random.js'
import { readTextFile } from '../base/text-file.js'
import { importData } from '../engine/data.js'
import { withFirstRecords } from '../engine/data-file.js'
import { Refusal } from '../engine/refusal.js'
import { checkCallers, readCallers } from '../load/callers.js'
import { readData } from '../load/data.js'
import type { Loaded } from '../load/loaded.js'
import { readYaml } from '../load/yaml/read-yaml.js'
import type { CallerWithSecret } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import { openStore } from '../store/open.js'
import { jwtReader } from './auth/jwt.js'
import { CEILINGS } from './ceilings.js'
import { systemResolver } from './events/targets.js'
import type { Responder } from './exchange.js'
import { isHandlerSet, loadHandlers } from './handlers/load.js'
import { asJson } from './handlers/records.js'
import type { HandlerSet } from './handlers/types.js'
import { type Log, tell } from './log.js'
import type { ServiceOptions } from './options.js'
import { type Definition, Runtime } from './runtime.js'

export const DEFAULT_HOST = '127.0.0.1'
const DEFAULT_PORT = 4010

const onlyErrors: Log = (entry) => {
  if (entry.kind === 'error') console.error(`ninefold: ${entry.stack ?? entry.message}`)
}

export const logOf = ({ log }: ServiceOptions): Log => log ?? onlyErrors

export function callersOf(
  contract: Contract,
  callers: ServiceOptions['callers'],
): readonly CallerWithSecret[] | undefined {
  if (callers === undefined) return undefined
  const listed = typeof callers === 'string' ? readCallers(callers) : callers
  checkCallers(contract, listed, typeof callers === 'string' ? callers : 'The list of callers')
  return listed
}

export async function handlersOf({ handlers }: ServiceOptions): Promise<HandlerSet | undefined> {
  if (typeof handlers === 'string') return loadHandlers(handlers)
  if (handlers === undefined || isHandlerSet(handlers)) return handlers
  throw new Failure(
    'The option "handlers" is neither a file nor a set of handlers.',
    "Wrap the functions in `defineHandlers({ … })`, imported from 'ninefold'.",
  )
}

/** A digest of a contract's sources. `guessed` tells a contract with inferred behaviour from the same text without. */
export const fingerprintOf = ({ sources }: Loaded, guessed: boolean): string =>
  hash('sha256', [guessed, ...[...sources.values()].map((text) => hash('sha256', text))].join())

/** How `serve` and `mock` differ before they have a store. */
export interface StartMode {
  readonly db: string
  readonly random: Random
  readonly allowPrivateWebhooks: boolean
  readonly alsoWithoutBase: boolean
}

/**
 * Opens the store, loads the data, lets `prepare` make the responder, and listens. If any step fails, nothing is left
 * running.
 */
export async function start<Front extends { readonly respond: Responder }>(
  definition: Definition,
  options: ServiceOptions,
  mode: StartMode,
  prepare: (runtime: Runtime) => Awaitable<Front>,
): Promise<Front & { runtime: Runtime; url: string }> {
  const { host = DEFAULT_HOST, port = DEFAULT_PORT, trustProxy = 0, jwks } = options
  const data = typeof options.data === 'string' ? readData(options.data) : options.data && asJson(options.data)
  const clock = new Clock()
  const readJwt = jwks === undefined ? undefined : await jwtReader(jwks, clock, logOf(options))
  const targets = { allowPrivate: mode.allowPrivateWebhooks, resolve: systemResolver }
  const store = await openStore(mode.db)
  let runtime: Runtime | undefined
  try {
    const { random, alsoWithoutBase } = mode
    runtime = await Runtime.open(
      {
        store,
        clock,
        random,
        alsoWithoutBase,
        readJwt,
        targets,
        ceilings: { ...CEILINGS, ...options.ceilings },
        log: logOf(options),
      },
      definition,
    )
    await loadData(runtime, data, typeof options.data === 'string' ? options.data : undefined)
    const front = await prepare(runtime)
    return { ...front, runtime, url: await runtime.listen(front.respond, { host, port, proxies: trustProxy }) }
  } catch (error) {
    await (runtime ?? store).close()
    throw error
  }
}

async function loadData(
  { service: { engine, directory, log } }: Runtime,
  given: Json | undefined,
  file: string | undefined,
): Promise<void> {
  const data = withFirstRecords(engine.contract, given)
  if (data === undefined) return
  try {
    const loaded = await engine.store.write(async (transaction) => {
      if ((await transaction.resources()).length > 0) return false
      await importData(engine, transaction, data, directory.onlyTenant)
      return true
    })
    if (!loaded && given !== undefined)
      tell(log, 'notice', `The store has records already, so ${file ?? 'the data'} is not loaded.`)
  } catch (error) {
    throw error instanceof Refusal
      ? dataFailure(error, file, given === undefined ? 'A first record' : undefined)
      : error
  }
}

export function dataFailure({ details, message }: Refusal, file?: string, what = file ?? 'The data'): Failure {
  const root = file === undefined ? undefined : readYaml(readTextFile(file), file)
  const lines = (details.fields ?? [{ path: '', message }]).map((violation) => {
    const steps = fromPointer(violation.path)
    const node = steps.reduce((outer, step) => {
      const inner = outer?.get(Array.isArray(outer.value) ? Number(step) : step)
      return inner?.exists ? inner : outer
    }, root)
    const place = steps
      .map((step, index) => (/^\d+$/.test(step) ? `[${step}]` : index === 0 ? step : `.${step}`))
      .join('')
    return `  ${node ? `${showPosition(node.at)}: ` : ''}${place || 'It'} ${violation.message}`
  })
  return new Failure(
    `${what} breaks the contract, so none of it was loaded:\n${lines.join('\n')}`,
    'Mend these records.',
  )
}
