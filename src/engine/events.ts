import { isList, own } from '../base/json.js'
import { memo } from '../base/memo.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import { isOpen } from '../model/open.js'
import { fieldWith, type Resource } from '../model/resources.js'
import type { Holder, StoredEvent } from '../store/store.js'
import { isVisibleToAll } from './audience/audience.js'
import { bodyFor, contentOf } from './audience/event-body.js'
import { subscribersOf } from './audience/subscribers.js'
import type { Change, WriteContext } from './context.js'
import { evaluate } from './evaluate.js'
import { layoutFor } from './layout.js'
import { storedIn } from './selection.js'

const ID_LENGTH = 24

/** Stores the events of a write, and a delivery for each subscription, in the write's own transaction. */
export async function raiseEvents(
  context: WriteContext,
  actions: readonly string[],
  holder: Holder,
  subject: Change,
): Promise<void> {
  if (actions.length > 0) await context.engine.hooks?.onWrite?.(context, actions, subject)
  const rules = context.contract.events.rules.filter(
    ({ when }) =>
      !isOpen(when) && when.some(({ action, resource }) => resource === subject.shape.name && actions.includes(action)),
  )
  const raised: string[] = []
  for (const { type, onlyIf } of rules) {
    if (raised.includes(type) || isOpen(onlyIf)) continue
    if (onlyIf && (await evaluate(context, onlyIf, subject)) !== true) continue
    raised.push(type)
    await raiseEvent(context, type, holder, subject)
  }
}

export async function raiseEvent(
  context: WriteContext,
  type: string,
  { tenant, owner }: Holder,
  subject: Change,
): Promise<void> {
  const heading = { id: newEventId(context), type, time: context.now }
  const { record, body } = await contentOf(context, heading, subject)
  const event = { id: heading.id, type, time: context.now, resource: subject.shape.name, tenant, owner, record, body }
  await context.store.addEvent(event)
  for (const resource of subscribingResources(context.contract)) await addDeliveries(context, resource, event)
}

/**
 * An event's id starts with its time, so that the events of one commit share a page of the index by id. With a seed it
 * is all random, since it must repeat.
 */
function newEventId({ engine: { random }, now }: WriteContext): string {
  const time = random.isSeeded
    ? ''
    : Math.max(0, Math.floor(now / 100))
        .toString(36)
        .padStart(7, '0')
  return `evt_${time}${random.text(ID_LENGTH - time.length)}`
}

const subscribingResources = memo((contract: Contract) =>
  resourcesOf(contract).filter((resource) => fieldWith(resource, 'webhook url')),
)

async function addDeliveries(context: WriteContext, resource: Resource, event: StoredEvent): Promise<void> {
  const { contract, store, now } = context
  const { hasTenant, hasOwner } = layoutFor(contract, resource)
  const wanted = fieldWith(resource, 'webhook events')
  const selection = {
    resource: resource.name,
    tenant: hasTenant ? event.tenant || undefined : '',
    owner: hasOwner ? event.owner || undefined : '',
    terms: [],
  }
  for (const subscription of (await store.rows(selection)).map(storedIn)) {
    const types = (wanted && own(subscription.record, wanted.name)) ?? event.type
    if (!(isList(types) ? types.includes(event.type) : types === event.type)) continue
    const url = own(subscription.record, fieldWith(resource, 'webhook url')?.name ?? '')
    if (context.engine.hooks?.deliversTo?.(String(url)) === false) continue
    const subscribers = await subscribersOf(context, resource, subscription)
    if (!(await isVisibleToAll(context, subscribers, resource, subscription.record))) continue
    const body = await bodyFor(context, event, subscribers, 'webhook')
    if (body !== undefined)
      await store.addDelivery({
        eventId: event.id,
        eventType: event.type,
        body,
        subscription: subscription.row.seq,
        due: now,
      })
  }
}
