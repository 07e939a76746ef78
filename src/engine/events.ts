import { type Awaitable, inTurn } from '../base/awaitable.js'
import { isList, type JsonObject, own, stringifyJson } from '../base/json.js'
import { memo } from '../base/memo.js'
import { RawJson } from '../expr/program.js'
import { templateFor } from '../expr/programs.js'
import { showInstant } from '../expr/values/time.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import { ifStated, isOpen } from '../model/open.js'
import { fieldWith, type Resource } from '../model/resources.js'
import { defaultVersionOf } from '../model/versions.js'
import type { Holder, StoredEvent } from '../store/store.js'
import type { Subject, Writing } from './context.js'
import { evaluate, StoreHost } from './evaluate.js'
import { layoutFor } from './layout.js'
import { isShownAsStored, selfForTemplate } from './present.js'
import { recordIn } from './selection.js'

/** Stores the events of a write, and a delivery for each subscription, in the write's own transaction. */
export function raiseEvents(
  context: Writing,
  actions: readonly string[],
  holder: Holder,
  subject: Subject,
): Awaitable<void> {
  const rules = context.contract.events.rules.filter(
    ({ when }) =>
      !isOpen(when) && when.some(({ action, resource }) => resource === subject.shape.name && actions.includes(action)),
  )
  const raised: string[] = []
  return inTurn(rules, async ({ type, onlyIf }) => {
    if (raised.includes(type) || isOpen(onlyIf)) return
    if (onlyIf && (await evaluate(context, onlyIf, subject)) !== true) return
    raised.push(type)
    await raiseEvent(context, type, holder, subject)
  })
}

export async function raiseEvent(
  context: Writing,
  type: string,
  { tenant, owner }: Holder,
  subject: Subject,
): Promise<void> {
  const id = `evt_${context.engine.random.text(24)}`
  const record = stringifyJson(subject.self)
  const body = await bodyOf(context, { id, type, time: showInstant(context.now) }, subject, record)
  const event = {
    id,
    type,
    time: context.now,
    resource: subject.shape.name,
    tenant,
    owner,
    record,
    body,
  }
  await context.store.addEvent(event)
  for (const resource of subscribingResources(context.contract)) await addDeliveries(context, resource, event)
}

async function bodyOf(
  context: Writing,
  event: JsonObject,
  { shape, self, old }: Subject,
  json: string,
): Promise<string> {
  const { contract } = context
  const showing = { shape, version: contract.events.version ?? defaultVersionOf(contract) }
  const asStored = isShownAsStored(context.engine, shape, showing)
  const shown = asStored ? self : await selfForTemplate(context, shape, self, showing)
  const template = ifStated(contract.events.body)
  if (!template) return stringifyJson({ ...event, data: shown })
  const program = templateFor(contract, template)
  const before = old && program.uses('old') ? await selfForTemplate(context, shape, old, showing) : undefined
  return program.write({ event, self: asStored ? new RawJson(json) : shown, old: before }, new StoreHost(context))
}

const subscribingResources = memo((contract: Contract) =>
  resourcesOf(contract).filter((resource) => fieldWith(resource, 'webhook url')),
)

async function addDeliveries({ contract, store, now }: Writing, resource: Resource, event: StoredEvent): Promise<void> {
  const { hasTenant, hasOwner } = layoutFor(contract, resource)
  if ((event.tenant !== '' && !hasTenant) || (event.owner !== '' && !hasOwner)) return
  const wanted = fieldWith(resource, 'webhook events')
  const subscriptions = await store.entries({
    resource: resource.name,
    tenant: event.tenant || undefined,
    owner: event.owner || undefined,
    terms: [],
  })
  for (const [subscription, json] of subscriptions) {
    const types = (wanted && own(recordIn(json), wanted.name)) ?? event.type
    if (isList(types) ? types.includes(event.type) : types === event.type) {
      await store.addDelivery({ eventId: event.id, eventType: event.type, body: event.body, subscription, due: now })
    }
  }
}
