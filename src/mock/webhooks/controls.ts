import type { Json, JsonObject } from '../../base/json.js'
import { invalid } from '../../engine/refusal.js'
import type { Contract } from '../../model/contract.js'
import type { Schema } from '../../model/schema.js'
import { masked } from '../../model/secrets.js'
import { validate } from '../../schema/validate.js'
import type { DeclaredWebhooks } from '../console/protocol.js'
import type { Announcer, Demand } from './announcer.js'
import { allMessages, showWhen } from './catalogue.js'
import type { Delivery } from './outbox.js'
import { faultOfWebhookUrl } from './urls.js'

// What the test controls take and give of declared webhooks and callbacks.

const TEXT: Schema = { type: 'string' }

const closed = (required: string, properties: Record<string, Schema>): Schema => ({
  type: 'object',
  required: [required],
  properties: new Map(Object.entries(properties)),
  additionalProperties: false,
})

const URLS = closed('urls', { urls: { type: 'array', items: TEXT } })
const DEMAND = closed('name', { name: TEXT, url: TEXT, id: { anyOf: [TEXT, { type: 'integer' }] }, body: {} })

function checked<T>(schema: Schema, body: Json): T {
  const violations = validate(schema, body)
  if (violations.length > 0) throw invalid(violations)
  return body as T
}

export interface WebhookControls {
  /** The addresses that the user gave, and each webhook and callback with what sends it. */
  list(): DeclaredWebhooks
  setUrls(body: Json): DeclaredWebhooks
  send(body: Json): Promise<JsonObject[]>
}

export function controlsOf(contract: Contract, announcer: Announcer): WebhookControls {
  const list = (): DeclaredWebhooks => ({
    urls: announcer.urls,
    webhooks: allMessages(contract).map((each) => ({ name: each.name, kind: each.kind, when: showWhen(each) })),
  })
  return {
    list,
    setUrls(body) {
      const { urls } = checked<{ urls: string[] }>(URLS, body)
      const violations = urls.flatMap((url, index) => {
        const message = faultOfWebhookUrl(contract, url)
        return message === undefined ? [] : { path: `/urls/${index}`, message }
      })
      if (violations.length > 0) throw invalid(violations)
      announcer.urls = urls
      return list()
    },
    async send(body) {
      const { name, ...demand } = checked<Demand & { name: string }>(DEMAND, body)
      return (await announcer.send(name, demand)).map((delivery) => listedDelivery(contract, delivery))
    },
  }
}

export const attemptsOf = ({ state }: Delivery): number => Number(state === 'delivered' || state === 'failed')

/** A delivery as `GET /_ninefold/deliveries` lists it. */
export function listedDelivery(contract: Contract, delivery: Delivery): JsonObject {
  const { id, raised, receiver, request, state, outcome, time } = delivery
  return {
    id,
    kind: raised.message.kind,
    event: { id: raised.id, type: raised.message.name },
    subscription: receiver.subscription,
    method: request.method,
    url: request.url.href,
    state,
    attempts: attemptsOf(delivery),
    outcome,
    [state === 'pending' ? 'nextAttempt' : 'lastAttempt']: new Date(time).toISOString(),
    body: raised.body === undefined ? undefined : masked(contract, raised.body),
  }
}
