import { messageOf } from '../../base/failure.js'
import { isObject, type Json, type JsonObject } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { suggest } from '../../base/nearest.js'
import { Random } from '../../base/random.js'
import { type Change, type Context, contextFor, type RequestInputs, type WriteContext } from '../../engine/context.js'
import { evaluate } from '../../engine/evaluate.js'
import { invalid, Refusal } from '../../engine/refusal.js'
import { isWebAddress } from '../../engine/rule-effects.js'
import { recordIn } from '../../engine/selection.js'
import { resourceNamed } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { fieldWith } from '../../model/resources.js'
import type { GenerateOptions } from '../../schema/samples/maker.js'
import type { Exchange, Reply } from '../../server/exchange.js'
import { tell } from '../../server/log.js'
import type { MockOptions } from '../../server/options.js'
import type { Runtime } from '../../server/runtime.js'
import { lastWordOf } from '../resource-names.js'
import { bodyOf, type Subject } from './body.js'
import { allMessages, callbackMessages, type Message, webhookMessages } from './catalogue.js'
import { DELIVERY_HEADER, type Delivery, Outbox } from './outbox.js'
import { type Raised, requestFor } from './request.js'
import { type Answered, addressesIn } from './runtime-expression.js'
import { subjectOfExchange, subjectOfRecord } from './subject.js'
import { covers, namesSubscription, type Receiver, receiversIn, subscribersTo } from './subscriptions.js'
import { splitWebhookUrl } from './urls.js'

const MOST_KEPT = 200

/** The most addresses that one callback goes to, since a request chooses how many it names. */
const MOST_ADDRESSES = 20

/** What a write will send, once it is known to have been committed. */
interface Pending {
  readonly resource: string
  readonly subject: Subject
  readonly messages: readonly { readonly message: Message; readonly receivers: readonly Receiver[] }[]
}

/** What a test asks for when it sends a webhook on demand. */
export interface Demand {
  /** Where it goes. Without it, a webhook goes to all that would get it after a write. */
  readonly url?: string
  /** The id of the record to put in. Without it, the newest is taken. */
  readonly id?: string | number
  /** A body to send in place of the one that would be made. */
  readonly body?: Json
}

/** Decides when the webhooks and callbacks that OpenAPI declares are sent, and to whom. */
export class Announcer {
  readonly outbox: Outbox
  /** The latest messages, oldest first, also those that nobody was to get. */
  raised: Raised[] = []
  /** The addresses that the user gave, each perhaps after `name=`. */
  urls: readonly string[] = []
  /** The bodies of the requests that subscribed through an operation that stores nothing. */
  #subscribed: JsonObject[] = []
  #random = Random.secure()
  readonly #pending = new WeakMap<RequestInputs, Map<string, Pending>>()

  constructor(
    private readonly runtime: Runtime,
    private readonly options: MockOptions,
  ) {
    this.outbox = new Outbox(runtime, options.allowRemoteWebhooks ?? false)
    void this.reset()
  }

  /** Goes back to the start, and resolves once nothing is being sent. */
  reset(): Promise<void> {
    const { seed, webhookUrls = [] } = this.options
    this.raised = []
    this.urls = webhookUrls
    this.#subscribed = []
    this.#random = seed === undefined ? Random.secure() : Random.seeded(`${seed} webhooks`)
    return this.outbox.clear()
  }

  /** Notes the webhooks of a write. Those of a request wait for its reply, since the request may yet be refused. */
  readonly onWrite = async (context: WriteContext, actions: readonly string[], change: Change): Promise<void> => {
    const { contract, inputs } = context
    const endpoint = 'endpoint' in inputs ? (inputs.endpoint as Endpoint) : undefined
    const write = { ...change, actions, endpoint }
    const messages = []
    for (const message of webhookMessages(contract)) {
      if (!message.triggers.some((trigger) => trigger.resource === change.shape && trigger.fits(write))) continue
      if (message.onlyIf && (await evaluate(context, message.onlyIf, change)) !== true) continue
      const all = await this.#receiversOf(context, message, change)
      // The engine delivers a stated event to the subscriptions that the contract states.
      const isEngines = ({ subscription }: Receiver): boolean =>
        Boolean(
          message.isStated && subscription && fieldWith(resourceNamed(contract, subscription.resource), 'webhook url'),
        )
      messages.push({ message, receivers: all.filter((receiver) => !isEngines(receiver)) })
    }
    if (messages.length === 0 && !endpoint?.declared?.callbacks?.length) return
    // What follows cannot be undone, and a write in a group is often run twice.
    context.store.mayBeSlow()
    const subject = await subjectOfRecord(context, change.shape, change.self)
    const pending = { resource: change.shape.name, subject, messages }
    // A transaction that runs again after a conflict notes the same write again.
    if (endpoint)
      remember(this.#pending, inputs, () => new Map()).set(`${pending.resource} ${subject.id} ${actions}`, pending)
    else this.#announce(pending)
  }

  /** Sends what follows from a request that has succeeded: the webhooks of its writes, and its operation's callbacks. */
  async afterSuccess(exchange: Exchange, reply: Reply): Promise<void> {
    const { engine, routes, log } = this.runtime.service
    const { endpoint, inputs, parsed } = exchange
    if (!endpoint || exchange.header(DELIVERY_HEADER) !== undefined) return
    const writes = [...((inputs && this.#pending.get(inputs)?.values()) ?? [])]
    for (const pending of writes) this.#announce(pending)
    if (
      isOpen(endpoint.does) &&
      exchange.method === 'POST' &&
      isObject(parsed) &&
      namesSubscription(lastWordOf(endpoint))
    )
      this.#subscribed = [...this.#subscribed, parsed].slice(-MOST_KEPT)
    const match = routes.match(exchange.method, exchange.path, exchange.search)
    const answered: Answered = { exchange, reply, params: match.kind === 'found' ? match.params : new Map() }
    for (const message of webhookMessages(engine.contract).filter(({ operations }) => operations?.includes(endpoint))) {
      const receivers = await this.#receiversOf(
        contextFor(engine, engine.store.reader, { caller: exchange.caller }),
        message,
        undefined,
      )
      this.#announce({ subject: subjectOfExchange(endpoint, answered), messages: [{ message, receivers }] })
    }
    // A create that the engine answers without a write is a repeat under an idempotency key, and has called back already.
    if (endpoint.does.kind === 'create' && writes.length === 0 && /stated|inferred/.test(exchange.source ?? '')) return
    for (const message of callbackMessages(engine.contract, endpoint)) {
      const addresses = addressesIn(message.after?.address ?? '', answered).slice(0, MOST_ADDRESSES)
      if (!addresses.every(isWebAddress))
        tell(
          log,
          'warning',
          `The callback ${message.name} of ${nameOf(endpoint)} is not sent: ${message.after?.address} gives no http or https address. Send one in the request.`,
        )
      const receivers = addresses.filter(isWebAddress).map((url) => ({ url }))
      const written = writes.find(({ resource }) => resource === message.resource?.name)
      const subject = written?.subject ?? subjectOfExchange(endpoint, answered)
      if (receivers.length > 0) this.#announce({ subject, messages: [{ message, receivers }] })
    }
  }

  /** Sends a webhook or a callback now, and resolves with its deliveries once they have ended. */
  async send(name: string, { url, id, body }: Demand): Promise<Delivery[]> {
    const { engine } = this.runtime.service
    const all = allMessages(engine.contract)
    const message = all.find((each) => each.name === name) ?? all.find((each) => each.key === name)
    if (!message)
      throw new Refusal(
        'not found',
        `The contract declares no webhook or callback "${name}". ${suggest(
          name,
          all.map((each) => each.name),
        )}`,
      )
    if (url !== undefined && !isWebAddress(url))
      throw invalid([{ path: '/url', message: 'must be an http or https address' }])
    const { resource } = message
    const everyone = { ...contextFor(engine, engine.store.reader, {}), tenant: undefined, owner: undefined }
    const query = { tenant: undefined, owner: undefined, id: id?.toString(), terms: [], newestFirst: true, limit: 1 }
    const [row] = resource ? await everyone.store.rows({ ...query, resource: resource.name }) : []
    if (id !== undefined && !row)
      throw invalid([
        {
          path: '/id',
          message: resource
            ? `is not the id of any ${resource.name}`
            : `must be left out, since ${name} is about no resource`,
        },
      ])
    const context = { ...everyone, tenant: row?.tenant || undefined, owner: row?.owner || undefined }
    const about = resource && row && { shape: resource, self: recordIn(row.json) }
    const receivers = url === undefined ? await this.#receiversOf(context, message, about) : [{ url }]
    if (receivers.length === 0)
      throw invalid([
        {
          path: '/url',
          message: `is required, since neither --webhook-url nor a subscription gives an address for ${name}`,
        },
      ])
    return this.#raise(message, about && (await subjectOfRecord(context, about.shape, about.self)), receivers, { body })
  }

  /** Sends a delivery again, with the same event id and body. */
  async resend(id: string): Promise<void> {
    const delivery = this.outbox.deliveries.find((each) => each.id === id)
    if (!delivery) throw new Refusal('not found', 'This delivery is no longer there.')
    await this.#deliver(delivery.raised, delivery.receiver, true)
  }

  async #receiversOf(context: Context, message: Message, about: Change | undefined): Promise<Receiver[]> {
    const given = this.urls.flatMap((entry) => {
      const { name = '*', url } = splitWebhookUrl(entry)
      return covers(name, message) ? { url } : []
    })
    if (message.kind === 'callback') return given
    const all: Receiver[] = [
      ...(await subscribersTo(context, message, about)),
      ...this.#subscribed.flatMap((body) => receiversIn(body, message)),
      ...given,
    ]
    return all.filter(
      ({ url, subscription }, index) => subscription || all.findIndex((each) => each.url === url) === index,
    )
  }

  /** Sends in the background. A message that cannot be made is logged, and the request that led to it is not harmed. */
  #announce({ subject, messages }: Omit<Pending, 'resource'>): void {
    for (const { message, receivers } of messages) {
      this.#raise(message, subject, receivers).catch((error) =>
        tell(
          this.runtime.service.log,
          'error',
          `Cannot make the ${message.kind} ${message.name}: ${messageOf(error)}. Check its schema and media type.`,
        ),
      )
    }
  }

  async #raise(
    message: Message,
    subject: Subject | undefined,
    receivers: readonly Receiver[],
    demand?: Demand,
  ): Promise<Delivery[]> {
    const making = this.#making()
    const raised: Raised = {
      id: `evt_${this.#random.text(24)}`,
      time: making.now,
      message,
      about: message.resource && subject?.id !== undefined ? `${message.resource.name} ${subject.id}` : '',
      body: demand?.body ?? bodyOf(message, subject, making),
    }
    if (this.raised.push(raised) > MOST_KEPT) this.raised.shift()
    return Promise.all(receivers.map((receiver) => this.#deliver(raised, receiver, demand !== undefined)))
  }

  #deliver(raised: Raised, receiver: Receiver, isAskedFor: boolean): Promise<Delivery> {
    const signature = ifStated(this.runtime.service.engine.contract.events.signature)
    return this.outbox.send(raised, receiver, requestFor(raised, receiver, signature, this.#making()), isAskedFor)
  }

  #making(): GenerateOptions {
    return { random: this.#random, now: this.runtime.service.engine.clock.now(), direction: 'reply' }
  }
}
