import { groupBy } from '../../base/group-by.js'
import { type JsonObject, own, parseJson } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { recordsOf } from '../../engine/audience/event-body.js'
import type { Engine } from '../../engine/context.js'
import { Refusal } from '../../engine/refusal.js'
import { recordIn } from '../../engine/selection.js'
import type { FieldRule } from '../../model/field-rules.js'
import { fieldWith } from '../../model/resources.js'
import { masked } from '../../model/secrets.js'
import { MOST_DELIVERIES } from '../mock.js'
import type { Announcer } from '../webhooks/announcer.js'
import { attemptsOf } from '../webhooks/controls.js'
import type { ShownDelivery, ShownEvent } from './protocol.js'

const MOST_EVENTS = 200

/** The latest events with their deliveries, newest first. Declared webhooks and callbacks are among them. */
export async function latestEvents(engine: Engine, announcer: Announcer | undefined): Promise<ShownEvent[]> {
  const all = [...(announcer ? declaredEvents(engine, announcer) : []), ...(await storedEvents(engine))]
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

async function storedEvents(engine: Engine): Promise<ShownEvent[]> {
  const { reader } = engine.store
  const events = await reader.eventsAfter(Math.max(0, (await reader.lastPosition()) - MOST_EVENTS), MOST_EVENTS)
  const byEvent = new Map(events.map(({ id }): [string, ShownDelivery[]] => [id, []]))
  const urls = new Map<number, Promise<string | undefined>>()
  const urlOf = async (subscription: number): Promise<string | undefined> => {
    const row = await reader.row(subscription)
    return row && textIn(engine, row.resource, recordIn(row.json), 'webhook url')
  }
  for (const { id, eventId, subscription, state, attempts, outcome, due } of await reader.deliveries(MOST_DELIVERIES))
    byEvent.get(eventId)?.unshift({ id, url: await remember(urls, subscription, urlOf), state, attempts, outcome, due })
  return events.toReversed().map(({ id, type, time, resource, record, body }) => ({
    id,
    type,
    time,
    about: `${resource} ${textIn(engine, resource, recordsOf({ record }).self, 'id') ?? ''}`,
    body: masked(engine.contract, parseJson(body)),
    deliveries: byEvent.get(id) ?? [],
  }))
}

function textIn({ contract }: Engine, resource: string, record: JsonObject, rule: FieldRule): string | undefined {
  const shape = contract.shapes.get(resource)
  const field = shape && fieldWith(shape, rule)
  return field && own(record, field.name)?.toString()
}

/** Queues a new delivery of the same event, with the same event id and body, to the same subscription. */
export function resend({ store, clock }: Engine, id: number): Promise<void> {
  return store.write(async (transaction) => {
    const delivery = (await transaction.deliveries(MOST_DELIVERIES)).find((each) => each.id === id)
    if (!delivery || !(await transaction.row(delivery.subscription)))
      throw new Refusal('not found', 'This delivery, or its subscription, is no longer there.')
    await transaction.addDelivery({ ...delivery, due: clock.now() })
  })
}
