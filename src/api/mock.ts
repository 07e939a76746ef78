import { randomBytes } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { Failure } from '../base/failure.js'
import { Random } from '../base/random.js'
import { Refusal } from '../engine/refusal.js'
import type { Loaded } from '../load/loaded.js'
import { isRemote } from '../load/read-source.js'
import { advanceIn, answerControl, webhookControls } from '../mock/controls.js'
import { defineMock } from '../mock/define.js'
import type { Fault } from '../mock/faults.js'
import { MOST_FILLED, Mock } from '../mock/mock.js'
import { Passes } from '../mock/passes.js'
import { isSettled } from '../model/parts.js'
import type { Responder } from '../server/exchange.js'
import { asJson } from '../server/handlers/records.js'
import { isLoopback } from '../server/listen.js'
import { tell } from '../server/log.js'
import { withCors } from '../server/operations/cors.js'
import { isOwnPath, OWN_PREFIX } from '../server/operations/own-paths.js'
import type { MockOptions, RunningService } from '../server/options.js'
import { DEFAULT_HOST, dataFailure, logOf, start } from '../server/start.js'
import { type ContractSource, loadedFrom } from './contract.js'

const WATCH_AFTER = 100

/** A mock, with the test controls as methods. */
export interface Mocked extends RunningService {
  /** Restores the initial records, the clock and the seeded random sequence. Faults and logs are cleared. */
  reset(): Promise<void>
  /** All records, by resource. */
  data(): Promise<Record<string, Record<string, unknown>[]>>
  /** Replaces all records. */
  setData(data: object): Promise<void>
  /** Moves the clock on by a duration such as `31 minutes`, and resolves once the moves that fall due are made. */
  advance(duration: string): Promise<void>
  injectFault(fault: Fault): void
  /** The latest deliveries of webhooks and callbacks, oldest first. */
  deliveries(): Promise<Record<string, unknown>[]>
  /** Replaces the addresses that get the webhooks that OpenAPI declares, until a reset. */
  setWebhookUrls(urls: readonly string[]): Promise<void>
  /** Sends a declared webhook or callback now, and resolves with its deliveries once they have ended. */
  sendWebhook(
    name: string,
    options?: { url?: string; id?: string | number; body?: unknown },
  ): Promise<Record<string, unknown>[]>
}

/** Runs a contract for development and tests: as `serve` does, with inferred behaviour and test controls. */
export async function mock(contract: ContractSource, options: MockOptions = {}): Promise<Mocked> {
  const { url, close, controls } = await mockLoaded(await loadedFrom(contract, options), options)
  const explained = (error: unknown): never => {
    if (!(error instanceof Refusal)) throw error
    throw error.cause instanceof Failure ? error.cause : dataFailure(error)
  }
  return {
    url,
    close,
    reset: () => controls.reset().catch(explained),
    data: () => controls.data().catch(explained) as ReturnType<Mocked['data']>,
    setData: (data) => controls.setData(asJson(data)).catch(explained),
    advance: async (duration) => controls.advance(advanceIn(controls, duration)),
    injectFault: (fault) => controls.faults.add(controls.runtime.service.engine.contract, asJson(fault)),
    deliveries: () => controls.deliveries(),
    setWebhookUrls: async (urls) => void (await webhookControls(controls)).setUrls({ urls }),
    sendWebhook: async (name, demand) => (await webhookControls(controls)).send(asJson({ ...demand, name })),
  }
}

/** Whether there is a file to watch. A contract at a URL is read once, unless a file beside it changes. */
const hasLocalFile = ({ sources }: Loaded, { callers, handlers }: MockOptions): boolean =>
  [...sources.keys(), callers, handlers].some((file) => typeof file === 'string' && !isRemote(file))

export async function mockLoaded(
  loaded: Loaded,
  options: MockOptions,
): Promise<RunningService & { controls: Mock; token: string | undefined }> {
  const began = Date.now()
  const { host = DEFAULT_HOST, db = 'memory', cors = ['local'], seed } = options
  const { fill = 0 } = options
  if (!Number.isInteger(fill) || fill < 0 || fill > MOST_FILLED)
    throw new Failure(`A list cannot be filled with ${fill} records.`, `Give a whole number from 0 to ${MOST_FILLED}.`)
  const token = options.controlToken ?? (isLoopback(host) ? undefined : randomBytes(18).toString('hex'))
  if (!isLoopback(host) && !isSettled(loaded.contract.parts.authentication)) {
    tell(logOf(options), 'warning', `Authentication is open, so anyone who can reach ${host} can call this mock.`)
  }
  const definition = await defineMock(loaded, options, new Passes())
  const data = options.data ?? loaded.jsonServer?.records
  for (const entry of options.webhookUrls ?? []) {
    const fault = (await import('../mock/webhooks/urls.js')).faultOfWebhookUrl(definition.contract, entry)
    if (fault)
      throw new Failure(
        `The webhook address ${entry} ${fault}.`.replace(/\?\.$/, '?'),
        'Correct or remove --webhook-url.',
      )
  }
  const mode = {
    db,
    allowPrivateWebhooks: true,
    alsoWithoutBase: true,
    random: seed === undefined ? Random.secure() : Random.seeded(seed),
  }
  const { runtime, url, controls } = await start(definition, { ...options, data }, mode, async (opened) => {
    const controls = await Mock.open(opened, definition, { ...options, data })
    const service = withCors((exchange) => controls.respond(exchange), cors, true)
    const respond: Responder = (exchange) => {
      if (!exchange.path.startsWith(OWN_PREFIX)) return service(exchange)
      return isOwnPath(exchange.path) ? opened.respond(exchange) : answerControl(controls, exchange, token)
    }
    return { controls, respond }
  })
  // Start the watcher late, so that the first reply does not wait for it. It catches up on changes that it missed.
  const watching =
    options.watch && hasLocalFile(loaded, options)
      ? setTimeout(WATCH_AFTER).then(async () =>
          (await import('./reload-mock.js')).reloadOnChange(loaded, options, controls, began),
        )
      : undefined
  return {
    url,
    token,
    controls,
    async close() {
      controls.faults.clear()
      await (await watching)?.close()
      await runtime.close()
      await controls.announcer?.reset()
    },
  }
}
