import { groupBy } from '../../base/group-by.js'
import { type JsonObject, own, parseJson } from '../../base/json.js'
import { recordsOf } from '../../engine/audience/event-body.js'
import type { Engine } from '../../engine/context.js'
import { Refusal } from '../../engine/refusal.js'
import { fieldWith } from '../../model/resources.js'
import { masked } from '../../model/secrets.js'
import type { Mock } from '../mock.js'
import { type KnownDelivery, MOST_DELIVERIES, type StoredDeliveries } from '../stored-deliveries.js'
import type { Announcer } from '../webhooks/announcer.js'
import { attemptsOf } from '../webhooks/controls.js'
import type { ShownDelivery, ShownEvent } from './protocol.js'

const MOST_EVENTS = 200

/** The latest events with their deliveries, newest first. Declared webhooks and callbacks are among them. */
export async function latestEvents({ runtime, announcer, storedDeliveries }: Mock): Promise<ShownEvent[]> {
  const { engine } = runtime.service
  const all = [
    ...(announcer ? declaredEvents(engine, announcer) : []),
    ...(await storedEvents(engine, storedDeliveries)),
  ]
  return all.toSorted((a, b) => b.time - a.time).slice(0, MOST_EVENTS)
}

function declaredEvents({ contract }: Engine, { raised, outbox }: Announcer): ShownEvent[] {
  const byEvent = groupBy(outbox.deliveries, (delivery) => delivery.raised)
  return raised.toReversed().map((event) => ({
    id: event.id,
    type: event.message.name,
    time: event.time,
    about: event.about,
    body: masked(contract, event.body ?? null),
    deliveries: (byEvent.get(event) ?? []).map((delivery) => {
      const { id, request, state, outcome = '', time } = delivery
      return { id, url: request.url.href, state, attempts: attemptsOf(delivery), outcome, due: time }
    }),
  }))
}

async function storedEvents(engine: Engine, deliveries: StoredDeliveries): Promise<ShownEvent[]> {
  const { reader } = engine.store
  const events = await reader.eventsAfter(Math.max(0, (await reader.lastPosition()) - MOST_EVENTS), MOST_EVENTS)
  const byEvent = groupBy(await deliveries.latest(engine), ({ eventId }) => eventId)
  return events.toReversed().map(({ id, type, time, resource, record, body }) => ({
    id,
    type,
    time,
    about: `${resource} ${idIn(engine, resource, recordsOf({ record }).self) ?? ''}`,
    body: masked(engine.contract, parseJson(body)),
    deliveries: (byEvent.get(id) ?? []).map(shownDelivery),
  }))
}

const shownDelivery = ({ id, subscriber, state, attempts, outcome, due }: KnownDelivery): ShownDelivery => ({
  id,
  url: subscriber?.url,
  state,
  attempts,
  outcome,
  due,
})

function idIn({ contract }: Engine, resource: string, record: JsonObject): string | undefined {
  const shape = contract.shapes.get(resource)
  const field = shape && fieldWith(shape, 'id')
  return field && own(record, field.name)?.toString()
}

/**
 * Makes a new delivery of the same event, with the same event id and body, to the same receiver. The event is named too,
 * since a delivery's id starts again with each process.
 */
export async function resend({ runtime, announcer }: Mock, event: string, id: string): Promise<void> {
  if (announcer?.outbox.deliveries.some((each) => each.id === id && each.raised.id === event))
    return announcer.resend(id)
  const { store, clock } = runtime.service.engine
  return store.write(async (transaction) => {
    const all = await transaction.deliveries(MOST_DELIVERIES)
    const delivery = all.find((each) => String(each.id) === id && each.eventId === event)
    if (!delivery || !(await transaction.row(delivery.subscription)))
      throw new Refusal('not found', 'This delivery, or its subscription, is no longer there. Raise the event again.')
    await transaction.addDelivery({ ...delivery, due: clock.now() })
  })
}
