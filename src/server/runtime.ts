import type { Clock } from '../base/clock.js'
import { messageOf } from '../base/failure.js'
import { showPosition } from '../base/position.js'
import type { Random } from '../base/random.js'
import { openEngine } from '../engine/open.js'
import { isSetAside } from '../engine/set-aside.js'
import type { Contract } from '../model/contract.js'
import type { Store } from '../store/store.js'
import { Superseded } from '../store/superseded.js'
import { type Background, startBackground } from './background.js'
import { type Claimant, claimStore } from './claim.js'
import { DueMoves } from './due-moves.js'
import type { Exchange, Reply, Responder } from './exchange.js'
import { moveHandlerFor } from './handlers/run-move.js'
import { type Listening, listen } from './listen.js'
import { type Log, tell } from './log.js'
import { Metrics } from './operations/metrics.js'
import { answerOwnPath, OWN_PREFIX } from './operations/own-paths.js'
import { answer } from './request/answer.js'
import { refuse } from './request/refuse.js'
import { Routes } from './routes.js'
import type { Service } from './service.js'

/** What stays the same for as long as the process serves. */
export interface RuntimeOptions extends Pick<Service, 'readJwt' | 'targets' | 'ceilings' | 'log'> {
  readonly store: Store
  readonly clock: Clock
  readonly random: Random
  /** Also answers without the contract's base path. */
  readonly alsoWithoutBase: boolean
}

/** What an edit of the contract, or of a file beside it, replaces. */
export interface Definition
  extends Claimant,
    Pick<Service, 'directory' | 'handlers' | 'quotesRules' | 'pairExamples' | 'strictParents' | 'sampleResponderFor'> {
  readonly contract: Contract
  /** Changes whenever the contract's text does. */
  readonly fingerprint: string
}

/** A service, its work in the background and its port. */
export class Runtime {
  readonly #metrics = new Metrics()
  #background: Background | undefined
  #listening: Listening | undefined

  /** Whether another node has taken up a contract beside which this one cannot serve. */
  #isSuperseded = false
  service!: Service

  private constructor(private readonly runtimeOptions: RuntimeOptions) {}

  static async open(runtimeOptions: RuntimeOptions, definition: Definition): Promise<Runtime> {
    const runtime = new Runtime(runtimeOptions)
    await runtime.#takeUp(definition, runtimeOptions.random)
    return runtime
  }

  /** Takes up an edited contract. If the stored records break it, this throws and the old one goes on. */
  async replace(definition: Definition): Promise<void> {
    await this.#background?.stop()
    this.#background = undefined
    try {
      const old = this.service
      await this.#takeUp(definition, old.engine.random)
      for (const stream of old.streams) stream.end()
    } finally {
      await this.catchUp()
    }
  }

  /** Runs the background work that is due, and starts its schedule if that is not running. */
  async catchUp(): Promise<void> {
    if (this.#isSuperseded) return
    const { engine, dueMoves, targets, ceilings, log } = this.service
    this.#background ??= startBackground(
      engine,
      dueMoves,
      {
        targets,
        timeOut: ceilings.delivery,
        onAttempt: ({ state }) => this.#metrics.countAttempt(state === 'pending' ? 'retried' : state),
      },
      log,
    )
    return this.#background.catchUp()
  }

  readonly respond: Responder = (exchange) =>
    (exchange.path.startsWith(OWN_PREFIX) && answerOwnPath(this.service, this.#metrics, exchange)) ||
    (this.#isSuperseded ? refuse(this.service, exchange, new Superseded()) : answer(this.service, exchange))

  /**
   * Starts listening, and returns the URL. It does not wait for the timed moves that fell due while the service was
   * down: see `DueMoves`.
   */
  async listen(respond: Responder, place: { host: string; port: number; proxies: number }): Promise<string> {
    const { ceilings, log } = this.runtimeOptions
    const onFault = ({ id }: Exchange, error: unknown): void =>
      tell(log, 'error', `Cannot answer: ${messageOf(error)}`, {
        id,
        stack: error instanceof Error ? error.stack : undefined,
      })
    void this.catchUp()
    this.#listening = await listen(respond, {
      ...place,
      ceilings,
      onFault,
      onAnswered: (exchange, reply) => this.#note(exchange, reply),
    })
    return this.#listening.url
  }

  async close(): Promise<void> {
    await this.#listening?.close()
    await this.#background?.stop()
    await this.runtimeOptions.store.close()
  }

  async #takeUp(definition: Definition, random: Random): Promise<void> {
    // Whatever is under way when the node is superseded fails for that reason, which is told once.
    const log: Log = (entry) =>
      this.#isSuperseded && entry.kind === 'error' ? undefined : this.runtimeOptions.log(entry)
    this.service = await serviceFor({ ...this.runtimeOptions, random, log }, definition, () => this.#standDown())
    this.#isSuperseded = false
  }

  #standDown(): void {
    const { message, hint } = new Superseded()
    tell(this.runtimeOptions.log, 'error', `${message} ${hint}`)
    this.#isSuperseded = true
    void this.#background?.stop()
    for (const stream of this.service.streams) stream.end()
  }

  #note(exchange: Exchange, { status }: Reply): void {
    const { method, path, refusal, caller, source } = exchange
    if (status < 400 && path.startsWith(OWN_PREFIX)) return
    const milliseconds = performance.now() - exchange.began
    this.#metrics.countRequest(exchange, status, milliseconds)
    const rule = refusal?.details.at && showPosition(refusal.details.at)
    this.runtimeOptions.log({
      kind: 'request',
      time: Date.now(),
      id: exchange.id,
      method,
      path,
      status,
      milliseconds,
      caller: caller?.id,
      reason: refusal?.message,
      rule,
      source,
    })
  }
}

async function serviceFor(
  runtimeOptions: RuntimeOptions,
  definition: Definition,
  onSuperseded: () => void,
): Promise<Service> {
  const { command, contract, fingerprint, directory, handlers, quotesRules, sampleResponderFor } = definition
  const { store, clock, random, readJwt, targets, ceilings, log, alsoWithoutBase } = runtimeOptions
  const onLeftover = (resource: string, field: string): void =>
    tell(
      log,
      'warning',
      isSetAside(field)
        ? `Stored ${resource} records hold a value that this contract has no place for. It is kept as "${field}", and not shown.`
        : `Stored ${resource} records hold ${field}, which is no field now. It is kept, and not shown. If it has a new name, say "renamed from ${field}" in part 9.`,
    )
  const admitsOthers =
    directory.admitsAll ||
    contract.authentication.accounts !== undefined ||
    readJwt !== undefined ||
    handlers?.hooks.caller !== undefined
  const engine = await openEngine(contract, store, {
    clock,
    random,
    callers: { listed: directory.listed, admitsOthers },
    warn: (message) => tell(log, 'warning', message),
    handleMove: moveHandlerFor(handlers, ceilings),
    fingerprint,
    claim: (transaction, peers) => claimStore(transaction, peers, definition),
    displacesLater: command === 'mock',
    onLeftover,
    onSuperseded,
  })
  return {
    command,
    engine,
    routes: new Routes(contract, alsoWithoutBase),
    readJwt,
    targets,
    ceilings,
    log,
    streams: new Set(),
    dueMoves: new DueMoves(),
    directory,
    handlers,
    quotesRules,
    pairExamples: definition.pairExamples,
    strictParents: definition.strictParents,
    sampleResponderFor,
  }
}
