import { codeOf, messageOf } from '../../base/failure.js'
import { own } from '../../base/json.js'
import { isWebAddress } from '../../engine/checks.js'
import type { Engine } from '../../engine/context.js'
import { recordIn } from '../../engine/selection.js'
import { ifStated } from '../../model/open.js'
import { type FieldRule, fieldWith } from '../../model/resources.js'
import type { Delivery, DeliveryProgress } from '../../store/store.js'
import { type Log, tell } from '../log.js'
import { post } from './post.js'
import { signatureHeaders } from './signature.js'
import type { Targets } from './targets.js'

export interface Posting {
  readonly targets: Targets
  readonly timeOut: number
  readonly onAttempt: (progress: DeliveryProgress) => void
}

const MOST_AT_ONCE = 512
const MOST_FOR_ONE_SUBSCRIPTION = 4
const LEASE_MARGIN = 5000
const GRACE = 2000

/** Sends the deliveries that the outbox holds. */
export class Courier {
  readonly #underWay = new Map<Promise<void>, AbortController>()
  #stopping = false

  constructor(
    private readonly engine: Engine,
    private readonly posting: Posting,
    private readonly log: Log,
    private readonly onSettled: () => void,
  ) {}

  /** Sets off what is due without waiting for any receiver, and gives the time at which more will be. */
  async sendDue(): Promise<number | undefined> {
    const { store, clock } = this.engine
    const now = clock.now()
    const { delivery: due } = await store.reader.nextDue()
    if (due === undefined || due > now) return due
    const limit = MOST_AT_ONCE - this.#underWay.size
    const lease = this.posting.timeOut + LEASE_MARGIN
    const claimed =
      limit > 0 ? await store.claim({ now, limit, lease, perSubscription: MOST_FOR_ONE_SUBSCRIPTION }) : []
    for (const delivery of claimed) this.#start(delivery)
    // With nothing claimed, what is due waits for an attempt to end.
    return claimed.length > 0 ? now : undefined
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => {
      this.#stopping = true
      for (const controller of this.#underWay.values()) controller.abort()
    }, GRACE)
    await Promise.all(this.#underWay.keys())
    clearTimeout(timer)
  }

  #start(delivery: Delivery): void {
    const controller = new AbortController()
    const timer = setTimeout(() => controller.abort(new Error('no reply in time')), this.posting.timeOut)
    const attempt: Promise<void> = this.#attempt(delivery, controller.signal)
      .then((progress) => this.engine.store.settle(delivery.id, progress))
      .catch((error) =>
        tell(
          this.log,
          'error',
          `Cannot record the delivery of ${delivery.eventId}, which will be sent again: ${messageOf(error)}`,
        ),
      )
      .finally(() => {
        clearTimeout(timer)
        this.#underWay.delete(attempt)
        this.onSettled()
      })
    this.#underWay.set(attempt, controller)
  }

  async #attempt(delivery: Delivery, signal: AbortSignal): Promise<DeliveryProgress> {
    const { contract, clock } = this.engine
    const { accepted, outcome } = await this.#send(delivery, signal)
    // An attempt that was cut short by a shutdown does not count.
    if (!accepted && this.#stopping) return delivery
    const wait = accepted ? undefined : ifStated(contract.events.retries)?.[delivery.attempts]
    const state = accepted ? 'delivered' : wait === undefined ? 'failed' : 'pending'
    const progress = { state, attempts: delivery.attempts + 1, due: clock.now() + (wait ?? 0), outcome } as const
    if (state === 'failed')
      tell(
        this.log,
        'warning',
        `Gave up delivering ${delivery.eventType} ${delivery.eventId} after attempt ${progress.attempts}: ${outcome}`,
      )
    this.posting.onAttempt(progress)
    return progress
  }

  /** The address and the secret are read now, so that a subscription that has been mended gets its retries. */
  async #send(
    { subscription, eventId, body }: Delivery,
    signal: AbortSignal,
  ): Promise<{ accepted: boolean; outcome: string }> {
    const { contract, store } = this.engine
    const row = await store.reader.row(subscription)
    const shape = row && contract.shapes.get(row.resource)
    const textOf = (rule: FieldRule): string | undefined => {
      const field = shape && fieldWith(shape, rule)
      const value = row && field && own(recordIn(row.json), field.name)
      return typeof value === 'string' ? value : undefined
    }
    const url = textOf('webhook url')
    if (!isWebAddress(url)) return { accepted: false, outcome: 'the subscription has no http or https address' }
    try {
      const headers = signatureHeaders(ifStated(contract.events.signature), textOf('webhook secret'), eventId, body)
      const status = await post(new URL(url), headers, body, this.posting.targets, signal)
      return { accepted: status >= 200 && status < 300, outcome: `HTTP ${status}` }
    } catch (error) {
      return { accepted: false, outcome: messageOf(error) || (codeOf(error) ?? 'no connection') }
    }
  }
}
