import { randomUUID } from 'node:crypto'
import { type Json, type JsonObject, parseJson } from '../base/json.js'
import { Random } from '../base/random.js'
import { exportData, importData } from '../engine/data.js'
import { exportTimers } from '../engine/data-timers.js'
import { inlineFiles } from '../engine/inline-files.js'
import { Refusal } from '../engine/refusal.js'
import { readData } from '../load/data.js'
import { nameOf } from '../model/endpoints.js'
import { masked } from '../model/secrets.js'
import { isMadeUp } from '../schema/samples/hosts.js'
import type { Exchange, Reply } from '../server/exchange.js'
import type { MockOptions } from '../server/options.js'
import type { Runtime } from '../server/runtime.js'
import type { FailedReload, MockDefinition } from './definition.js'
import { Faults } from './faults.js'
import type { Filler } from './fill/filler.js'
import { Journal } from './journal.js'
import { preferenceOf } from './samples/preference.js'
import { withSessionCookies } from './session-cookies.js'
import { MOST_DELIVERIES, StoredDeliveries } from './stored-deliveries.js'
import type { Announcer } from './webhooks/announcer.js'

/** The most records that `fill` gives a list. */
export const MOST_FILLED = 10_000

/** What `mock` adds to a service: the state that tests can read and set. */
export class Mock {
  readonly faults = new Faults()
  readonly journal = new Journal()
  readonly storedDeliveries = new StoredDeliveries()
  /** An id that changes with each reload, failed or not. */
  revision: string = randomUUID()
  failedReload: FailedReload | undefined
  /** Rises whenever a request or a control may have changed the records. */
  writes = 0
  /** Rises whenever all that the store holds is replaced. */
  replacements = 0
  /** Sends the webhooks and callbacks that OpenAPI declares. It is loaded only when there is a need. */
  announcer: Announcer | undefined
  /** The records that a reset restores, or why it cannot. */
  #atStart: JsonObject | Refusal = {}
  /** The filler of the start, which a reset goes back to, and the one that is at work now. */
  #firstFiller: Filler | undefined
  #filler: Filler | undefined

  private constructor(
    readonly runtime: Runtime,
    public definition: MockDefinition,
    private readonly options: MockOptions,
  ) {
    this.#reseed()
  }

  /** Creates a mock, fills its lists if asked to, and saves its records as those that `reset` restores. */
  static async open(runtime: Runtime, definition: MockDefinition, options: MockOptions): Promise<Mock> {
    const mock = new Mock(runtime, definition, options)
    await mock.#hookEngine()
    if (options.fill) {
      const data = typeof options.data === 'string' ? readData(options.data) : options.data
      await mock.fill(options.fill, Object.keys(data ?? {}))
    }
    mock.#firstFiller = mock.#filler
    await mock.#noteStart()
    return mock
  }

  async replace(definition: MockDefinition): Promise<void> {
    await this.runtime.replace(definition)
    this.definition = definition
    await this.#hookEngine()
    this.noteReload(undefined)
  }

  noteReload(failure: FailedReload | undefined): void {
    this.failedReload = failure
    this.revision = randomUUID()
  }

  async respond(exchange: Exchange): Promise<Reply> {
    const { definition } = this
    const { service, respond } = this.runtime
    if (this.#filler) await this.#filler.before(exchange)
    let reply = (!this.faults.isEmpty && (await this.faults.meet(service, exchange))) || (await respond(exchange))
    if (exchange.source === 'stated' && exchange.endpoint && definition.inferred.has(nameOf(exchange.endpoint)))
      exchange.source = 'inferred'
    const named = exchange.source === 'example' ? preferenceOf(exchange.headers, exchange.query)?.example : undefined
    if (named !== undefined) {
      const { withViolations } = await import('./samples/broken-example.js')
      reply = withViolations(exchange, reply, named, this.options.errors ?? false)
    }
    reply = withSessionCookies(service, exchange, reply)
    if (exchange.source) exchange.replyHeaders['Ninefold-Source'] = exchange.source
    if (exchange.method !== 'GET' || exchange.source !== 'stated') this.writes++
    if (this.announcer && exchange.source && reply.status < 400) await this.announcer.afterSuccess(exchange, reply)
    this.journal.add(definition, exchange, reply)
    return reply
  }

  async reset(): Promise<void> {
    if (this.#atStart instanceof Refusal) throw this.#atStart
    this.runtime.service.engine.clock.reset()
    await this.setData(this.#atStart)
    this.#filler = this.#firstFiller
    this.#filler?.reset()
    await this.announcer?.reset()
    this.faults.clear()
    this.journal.clear()
    this.#reseed()
  }

  /** Every record with its files, as `setData` takes them. */
  async data(): Promise<JsonObject> {
    const { engine } = this.runtime.service
    const data = await exportData(engine)
    await inlineFiles(engine, data)
    return data
  }

  /** As `data`, with how long each record has waited for its timed move, so that loading it does not start that anew. */
  async dataWithTimers(): Promise<JsonObject> {
    return { ...(await this.data()), ...(await exportTimers(this.runtime.service.engine)) }
  }

  /** Replaces all that the store holds. If a record is refused, nothing is changed. */
  async setData(data: Json): Promise<void> {
    const { engine, directory } = this.runtime.service
    await engine.store.write(async (transaction) => {
      await transaction.clear()
      await importData(engine, transaction, data, directory.onlyTenant)
    })
    this.#filler = undefined
    this.storedDeliveries.clear()
    this.replacements++
    this.writes++
  }

  /** Gives each list `count` generated records. Resources that have records, or that `given` names, are left alone. */
  async fill(count: number, given: readonly string[] = []): Promise<void> {
    const { Filler } = await import('./fill/filler.js')
    const { engine, directory } = this.runtime.service
    const stored = await engine.store.reader.resources()
    const filler = new Filler(this.runtime, count, this.options.seed ?? randomUUID(), new Set([...given, ...stored]))
    // The callers that the console makes up share a tenant, and the first of them has every role.
    await filler.start(directory.admitsAll ? this.definition.callers.slice(0, 1) : this.definition.callers)
    const founder = await (await import('./fill/founder.js')).founderOf(engine)
    if (founder) await filler.start([founder])
    this.#filler ??= filler
    this.writes++
  }

  /** Replaces the contract and all records, and makes those the ones that `reset` restores. */
  async startAgain(definition: MockDefinition, data: Json): Promise<void> {
    // The old records need not fit the new contract.
    await this.setData({})
    await this.replace(definition)
    await this.setData(data)
    await this.#noteStart()
  }

  /** Moves the clock forward, and resolves once the moves that fall due are made. */
  advance(duration: number): Promise<void> {
    this.runtime.service.engine.clock.advance(duration)
    return this.runtime.catchUp()
  }

  async loadAnnouncer(): Promise<Announcer> {
    const { Announcer } = await import('./webhooks/announcer.js')
    this.announcer ??= new Announcer(this.runtime, this.options)
    return this.announcer
  }

  /** The latest deliveries, oldest first: those of stated events, and then those of declared webhooks and callbacks. */
  async deliveries(): Promise<JsonObject[]> {
    const stored = await this.#listedDeliveries()
    if (!this.announcer) return stored
    const { listedDelivery } = await import('./webhooks/controls.js')
    const declared = this.announcer.outbox.deliveries.map((each) => listedDelivery(this.definition.contract, each))
    return [...stored, ...declared].slice(-MOST_DELIVERIES)
  }

  async #listedDeliveries(): Promise<JsonObject[]> {
    const { engine } = this.runtime.service
    const deliveries = await this.storedDeliveries.latest(engine)
    return deliveries.map(({ id, eventId, eventType, subscriber, state, attempts, outcome, due, body }) => {
      const time = new Date(due).toISOString()
      return {
        id,
        event: { id: eventId, type: eventType },
        subscription: subscriber && { resource: subscriber.resource, id: subscriber.id },
        state,
        attempts,
        outcome: outcome || undefined,
        ...(state === 'pending' ? { nextAttempt: time } : state !== 'cancelled' && { lastAttempt: time }),
        body: masked(engine.contract, parseJson(body)),
      }
    })
  }

  /** Sets the engine's hooks. Each reload makes a new engine. */
  async #hookEngine(): Promise<void> {
    const sends = this.definition.contract.events.rules.some(({ declared }) => declared)
    const { dynamic = false, ignoreExamples } = this.options
    this.runtime.service.engine.hooks = {
      insteadOfExamples: dynamic || ignoreExamples ? { varied: dynamic } : undefined,
      // A subscription that was filled in has an address that leads nowhere, and would only fail at every event.
      deliversTo: (url) => !(this.#firstFiller ?? this.#filler) || !isMadeUp(url),
      onWrite: sends ? (await this.loadAnnouncer()).onWrite : undefined,
      onUnsubscribe: this.storedDeliveries.onUnsubscribe,
      explainsHiding: true,
    }
  }

  /** Saves what the store holds as that which `reset` restores. */
  async #noteStart(): Promise<void> {
    this.#atStart = await this.dataWithTimers().catch((error: unknown) => {
      if (error instanceof Refusal) return error
      throw error
    })
  }

  #reseed(): void {
    const { seed } = this.options
    if (seed !== undefined) this.runtime.service.engine.random = Random.seeded(`${seed} after the start`)
  }
}
