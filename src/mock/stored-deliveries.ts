import { own } from '../base/json.js'
import type { Context, Engine } from '../engine/context.js'
import { recordIn } from '../engine/selection.js'
import type { Contract } from '../model/contract.js'
import { fieldWith } from '../model/resources.js'
import type { Delivery, Row } from '../store/store.js'

export const MOST_DELIVERIES = 1000

/** A delivery of a stated event, with its subscription. That is absent if it was deleted after the delivery ended. */
export interface KnownDelivery extends Omit<Delivery, 'state'> {
  readonly state: Delivery['state'] | 'cancelled'
  readonly subscriber: { readonly resource: string; readonly id: string; readonly url: string | undefined } | undefined
}

function subscriberIn({ shapes }: Contract, { resource, id, json }: Row): KnownDelivery['subscriber'] {
  const shape = shapes.get(resource)
  const field = shape && fieldWith(shape, 'webhook url')
  return { resource, id, url: field && own(recordIn(json), field.name)?.toString() }
}

/**
 * The deliveries of stated events. The store drops a subscription's pending deliveries along with it, whatever attempts
 * they have had, so those are remembered here as cancelled.
 */
export class StoredDeliveries {
  #cancelled: KnownDelivery[] = []

  /** Notes the pending deliveries of a subscription that is about to be deleted. The delete may yet be undone. */
  readonly onUnsubscribe = async ({ contract, store, now }: Context, row: Row): Promise<void> => {
    const pending = (await store.deliveries(MOST_DELIVERIES)).filter(
      ({ subscription, state }) => subscription === row.seq && state === 'pending',
    )
    const subscriber = subscriberIn(contract, row)
    this.#cancelled = [
      ...this.#cancelled.filter(({ subscription }) => subscription !== row.seq),
      ...pending.map((delivery) => ({ ...delivery, state: 'cancelled' as const, due: now, subscriber })),
    ].slice(-MOST_DELIVERIES)
  }

  /** The latest deliveries, oldest first. */
  async latest({ contract, store: { reader } }: Engine): Promise<KnownDelivery[]> {
    const stored = await reader.deliveries(MOST_DELIVERIES)
    const subscribers = new Map<number, KnownDelivery['subscriber']>()
    for (const seq of new Set([...stored, ...this.#cancelled].map(({ subscription }) => subscription))) {
      const row = await reader.row(seq)
      if (row) subscribers.set(seq, subscriberIn(contract, row))
    }
    return [
      ...this.#cancelled.filter(({ subscription }) => !subscribers.has(subscription)),
      ...stored.map((delivery) => ({ ...delivery, subscriber: subscribers.get(delivery.subscription) })),
    ]
      .sort((a, b) => a.id - b.id)
      .slice(-MOST_DELIVERIES)
  }

  clear(): void {
    this.#cancelled = []
  }
}
