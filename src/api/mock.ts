import { randomBytes } from 'node:crypto'
import { Failure, messageOf } from '../base/failure.js'
import { Random } from '../base/random.js'
import { Refusal } from '../engine/refusal.js'
import { withProposals } from '../infer/with-proposals.js'
import { type Loaded, loadContract } from '../load/load.js'
import { isSettled } from '../model/parts.js'
import { anyCaller, listedCallers } from '../server/callers/directory.js'
import type { Responder } from '../server/exchange.js'
import { missingHandlers } from '../server/handlers/load.js'
import { asJson } from '../server/handlers/records.js'
import { tell } from '../server/log.js'
import { advanceIn, answerControl } from '../server/mock/controls.js'
import type { Fault } from '../server/mock/faults.js'
import { Mock, type MockDefinition } from '../server/mock/mock.js'
import { standIns } from '../server/mock/stand-ins.js'
import { withCors } from '../server/operations/cors.js'
import { isLoopback } from '../server/operations/loopback.js'
import { isOwnPath, OWN_PREFIX } from '../server/operations/own-paths.js'
import type { MockOptions, RunningService } from './options.js'
import { callersOf, DEFAULT_HOST, dataFailure, fingerprintOf, handlersOf, logOf, start } from './start.js'
import { type Watcher, watchFiles } from './watch.js'

/** A mock, with the test controls as methods. */
export interface Mocked extends RunningService {
  /** Back to the records, the time and the chance of the start. Faults and logs are cleared. */
  reset(): Promise<void>
  /** All records, by resource. */
  data(): Promise<Record<string, Record<string, unknown>[]>>
  /** Replaces all records. */
  setData(data: object): Promise<void>
  /** Moves the clock on by a duration such as `31 minutes`, and resolves once the moves that fall due are made. */
  advance(duration: string): Promise<void>
  injectFault(fault: Fault): void
}

/** Runs a contract for development and tests: as `serve` does, with inferred behaviour and test controls. */
export async function mock(file: string, options: MockOptions = {}): Promise<Mocked> {
  const { url, close, controls } = await mockLoaded(await loadContract(file, options), options)
  const explained = (error: unknown): never => {
    throw error instanceof Refusal ? dataFailure(error) : error
  }
  return {
    url,
    close,
    reset: () => controls.reset().catch(explained),
    data: () => controls.data() as ReturnType<Mocked['data']>,
    setData: (data) => controls.setData(asJson(data)).catch(explained),
    advance: async (duration) => controls.advance(advanceIn(controls, duration)),
    injectFault: (fault) => controls.faults.add(controls.runtime.service.engine.contract, asJson(fault)),
  }
}

export async function mockLoaded(
  loaded: Loaded,
  options: MockOptions,
): Promise<RunningService & { controls: Mock; token: string | undefined }> {
  const { host = DEFAULT_HOST, db = 'memory', cors = ['local'], seed } = options
  const token = options.controlToken ?? (isLoopback(host) ? undefined : randomBytes(18).toString('hex'))
  if (!isLoopback(host) && !isSettled(loaded.contract.parts.authentication)) {
    tell(logOf(options), 'warning', `Authentication is open, so anyone who can reach ${host} can call this mock.`)
  }
  const definition = await defineMock(loaded, options)
  const manner = {
    db,
    allowPrivateWebhooks: true,
    alsoWithoutBase: true,
    random: seed === undefined ? Random.secure() : Random.seeded(seed),
  }
  const { runtime, url, controls } = await start(definition, options, manner, async (opened) => {
    const controls = await Mock.open(opened, definition, seed)
    const service = withCors((exchange) => controls.respond(exchange), cors, true)
    const respond: Responder = (exchange) => {
      if (!exchange.path.startsWith(OWN_PREFIX)) return service(exchange)
      return isOwnPath(exchange.path) ? opened.respond(exchange) : answerControl(controls, exchange, token)
    }
    return { controls, respond }
  })
  // Not awaited: the first answer need not wait for the watcher.
  const watching = options.watch ? reloadOnChange(loaded, options, controls) : undefined
  return {
    url,
    token,
    controls,
    async close() {
      controls.faults.clear()
      await (await watching)?.close()
      await runtime.close()
    },
  }
}

async function defineMock(stated: Loaded, options: MockOptions): Promise<MockDefinition> {
  const { loaded, inferred } = await withProposals(stated)
  const { contract } = loaded
  const handlers = await handlersOf(options)
  const missing = missingHandlers(contract, handlers)
  if (missing) tell(logOf(options), 'warning', `${missing.message}\n${missing.hint}`)
  const callers = callersOf(contract, options.callers)
  return {
    contract,
    handlers,
    inferred,
    directory: callers || handlers?.hooks.caller ? listedCallers(callers ?? []) : anyCaller(contract),
    standInFor: standIns({ dynamic: options.dynamic ?? false, describe: ({ declared }) => declared }),
    fingerprint: fingerprintOf(stated, inferred.size > 0),
  }
}

function reloadOnChange(first: Loaded, options: MockOptions, controls: Mock): Promise<Watcher> {
  const { file } = first.contract
  const beside = [...(options.overlays ?? []), options.callers, options.handlers].filter(
    (each) => typeof each === 'string',
  )
  return watchFiles(
    [...first.sources.keys(), ...beside],
    async (watcher) => {
      const loaded = await loadContract(file, options)
      watcher.add([...loaded.sources.keys()])
      await controls.replace(await defineMock(loaded, options))
      tell(logOf(options), 'notice', `Reloaded ${file}. The records are kept.`)
    },
    (error) => {
      const hint = error instanceof Failure ? `\n${error.hint}` : ''
      tell(logOf(options), 'warning', `Not reloaded: the last good contract goes on.\n${messageOf(error)}${hint}`)
    },
  )
}
