import { setTimeout } from 'node:timers/promises'
import { codeOf, messageOf } from '../../base/failure.js'
import { post } from '../../server/events/post.js'
import { type Resolver, systemResolver } from '../../server/events/targets.js'
import { isLoopback } from '../../server/listen.js'
import { tell } from '../../server/log.js'
import type { Runtime } from '../../server/runtime.js'
import type { Outgoing, Raised } from './request.js'
import type { Receiver } from './subscriptions.js'

const MOST_KEPT = 1000

/** How long a delivery waits, so that the client has the reply, and with it the record's id, before it hears more. */
const AFTER_THE_REPLY = 25

/** The header that marks a delivery. A request that has it sends nothing, or a mock could call itself without end. */
export const DELIVERY_HEADER = 'ninefold-delivery'

/** One message on its way to one receiver. */
export interface Delivery {
  readonly id: string
  readonly raised: Raised
  readonly receiver: Receiver
  readonly request: Outgoing
  state: 'pending' | 'delivered' | 'failed' | 'held'
  outcome: string | undefined
  /** When it was queued, and then when it ended, by the mock's clock. */
  time: number
}

/** Names under `localhost` are this machine (RFC 6761), so no resolver is asked, which might say otherwise. */
const resolve: Resolver = async (host) =>
  isLoopback(host)
    ? [
        { address: '127.0.0.1', family: 4 },
        { address: '::1', family: 6 },
      ]
    : systemResolver(host)

/** Sends declared webhooks and callbacks, once each and in order for each host, and keeps the latest. */
export class Outbox {
  deliveries: Delivery[] = []
  #count = 0
  #stop = new AbortController()
  /** The last delivery that is under way to each origin. */
  readonly #queues = new Map<string, Promise<void>>()

  constructor(
    private readonly runtime: Runtime,
    private readonly allowsRemote: boolean,
  ) {}

  /** Sends a request, and resolves when that has ended. One that `isAskedFor` does not wait for its turn. */
  async send(raised: Raised, receiver: Receiver, request: Outgoing, isAskedFor: boolean): Promise<Delivery> {
    const { engine, log } = this.runtime.service
    const { origin, hostname } = request.url
    const delivery: Delivery = {
      id: `dlv_${++this.#count}`,
      raised,
      receiver,
      request,
      state: 'pending',
      outcome: undefined,
      time: engine.clock.now(),
    }
    if (this.deliveries.push(delivery) > MOST_KEPT) this.deliveries.shift()
    if (!this.allowsRemote && !isLoopback(hostname)) {
      delivery.state = 'held'
      delivery.outcome = 'not sent, since the address is not loopback. --allow-remote-webhooks sends it'
      tell(log, 'warning', `${describe(delivery)}: ${delivery.outcome}.`)
      return delivery
    }
    const { signal } = this.#stop
    if (isAskedFor) return this.#attempt(delivery, signal).then(() => delivery)
    const turn = Promise.all([this.#queues.get(origin), setTimeout(AFTER_THE_REPLY)])
    const sending = turn.then(() => this.#attempt(delivery, signal))
    this.#queues.set(origin, sending)
    await sending
    if (this.#queues.get(origin) === sending) this.#queues.delete(origin)
    return delivery
  }

  /** Drops all deliveries, also those that are under way, and resolves once those have stopped. */
  async clear(): Promise<void> {
    this.#stop.abort()
    this.#stop = new AbortController()
    this.deliveries = []
    await Promise.all(this.#queues.values())
  }

  async #attempt(delivery: Delivery, stop: AbortSignal): Promise<void> {
    if (stop.aborted) return
    const { engine, ceilings, log } = this.runtime.service
    const { method, url, headers, body } = delivery.request
    const late = AbortSignal.timeout(ceilings.delivery)
    try {
      const marked = { ...headers, [DELIVERY_HEADER]: delivery.id }
      const { status } = await post(
        url,
        marked,
        body,
        { allowPrivate: true, resolve },
        AbortSignal.any([stop, late]),
        method,
      )
      delivery.state = status >= 200 && status < 300 ? 'delivered' : 'failed'
      delivery.outcome = `HTTP ${status}`
    } catch (error) {
      delivery.state = 'failed'
      delivery.outcome = late.aborted ? 'no reply in time' : messageOf(error) || (codeOf(error) ?? 'no connection')
    }
    delivery.time = engine.clock.now()
    const line = `${describe(delivery)}: ${delivery.outcome}`
    if (delivery.state === 'delivered') tell(log, 'notice', line)
    else if (!stop.aborted) tell(log, 'warning', `${line}. Check the receiver, and resend it from the console.`)
  }
}

/** Names a delivery for the log. Its path and query are left out, since they may hold a secret. */
const describe = ({ raised: { message }, request }: Delivery): string =>
  `The ${message.kind} ${message.name} to ${request.url.origin}`
