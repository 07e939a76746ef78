import { Webhook } from 'standardwebhooks'
import { describe, expect, test, vi } from 'vitest'
import { run, start } from '../support/command.js'
import {
  clientOf,
  integer,
  json,
  list,
  mocked,
  object,
  oneOf,
  plainOpenApi,
  ref,
  string,
  time,
} from '../support/plain-openapi.js'
import { newDatabase, POSTGRES } from '../support/postgres.js'
import { startReceiver } from '../support/receiver.js'

const ORDER = object({
  'id!': string,
  'item!': string,
  quantity: integer,
  status: oneOf('open', 'cancelled'),
  pin: { ...string, writeOnly: true },
})
const NEW_ORDER = object({ 'item!': string, quantity: integer, pin: string, notify: string })
const ORDERS = {
  'POST /orders': { body: NEW_ORDER, reply: ref('Order'), status: 201 },
  'GET /orders': { reply: list(ref('Order')) },
  'GET /orders/{id}': { reply: ref('Order') },
  'PATCH /orders/{id}': { body: object({ quantity: integer }), reply: ref('Order') },
  'DELETE /orders/{id}': {},
  'POST /orders/{id}/cancel': { reply: ref('Order') },
}

const sent = (schema, more, method = 'post') => ({
  [method]: { requestBody: { content: json(schema, more).content }, responses: { 200: { description: '' } } },
})
const envelope = (type, data = ref('Order')) =>
  object({ 'id!': string, 'type!': type, 'created_at!': time, 'data!': data })
const byType = (...types) => Object.fromEntries(types.map((type) => [type, sent(envelope(oneOf(type)))]))

/** A mock of orders whose webhooks go to a receiver. `heard(n)` gives the bodies once there are n. */
async function shop(webhooks, { operations, schemas, ...options } = {}) {
  const receiver = await startReceiver()
  const webhookUrls = webhooks ? [receiver.url] : []
  const api = await mocked(
    { ...ORDERS, ...operations },
    { Order: ORDER, ...schemas },
    { webhooks },
    { webhookUrls, ...options },
  )
  const heard = async (count) => {
    await vi.waitUntil(async () => (await api.service.deliveries()).every(({ state }) => state !== 'pending'), 5000)
    expect(receiver.deliveries).toHaveLength(count)
    return receiver.deliveries.map((delivery) => delivery.json)
  }
  return { api, receiver, heard }
}

describe('a webhook', () => {
  test('follows each matching write, with the record in its envelope and nothing hidden', async () => {
    const { api, heard } = await shop(
      byType('order.created', 'order.updated', 'order.canceled', 'order.deleted', 'order.line.created'),
    )
    const { id } = (await api('POST /orders', { item: 'Mug', quantity: 1, pin: '1234' })).body
    await api(`PATCH /orders/${id}`, { quantity: 2 })
    await api(`PATCH /orders/${id}`, { quantity: 'many' })
    await api(`POST /orders/${id}/cancel`)
    await api(`DELETE /orders/${id}`)
    const bodies = await heard(5)
    expect(bodies.map(({ type }) => type)).toEqual([
      'order.created',
      'order.updated',
      'order.updated',
      'order.canceled',
      'order.deleted',
    ])
    expect(bodies[0].data).toEqual({ id, item: 'Mug', quantity: 1, status: 'open' })
    expect(bodies[3].data).toMatchObject({ quantity: 2, status: 'cancelled' })
    expect(new Set([id, ...bodies.map((body) => body.id)]).size).toBe(6)
    expect((await api('GET /_ninefold/deliveries')).body[0]).toMatchObject({
      kind: 'webhook',
      event: { type: 'order.created' },
      state: 'delivered',
      attempts: 1,
      outcome: 'HTTP 204',
    })
  })

  test.skipIf(!POSTGRES)('is sent once for each record of a write that is too long for a group', async () => {
    const operations = { 'POST /orders': { body: list(NEW_ORDER), reply: list(ref('Order')), status: 201 } }
    const { api, heard } = await shop(byType('order.created'), { db: await newDatabase(), operations })
    const { body } = await api('POST /orders', Array(101).fill({ item: 'Mug' }))
    expect((await heard(101)).map(({ data }) => data.id)).toEqual(body.map(({ id }) => id))
  })

  const id = expect.any(String)
  test.each([
    ['the record itself', { newOrder: sent(ref('Order')) }, (order) => order],
    ['a name that only the schema explains', { somethingAdded: sent(ref('Order')) }, (order) => order],
    ['a list of records', { OrderCreatedEvent: sent(list(ref('Order'))) }, (order) => [order]],
    [
      'an id alone',
      { order_created: sent(envelope(oneOf('made'), object({ 'id!': string }))) },
      (order) => ({ id, type: 'made', created_at: id, data: { id: order.id } }),
    ],
    [
      'a flat body',
      { 'orders/create': sent(object({ 'event!': string, 'orderId!': string, item: string })) },
      (order) => ({ event: 'orders/create', orderId: order.id, item: 'Mug' }),
    ],
    [
      'a free object two levels down',
      { 'shop.order.created': sent(object({ 'data!': object({ 'object!': { type: 'object' } }) })) },
      (order) => ({ data: { object: order } }),
    ],
    [
      'one webhook for several types',
      { events: sent(envelope(oneOf('order.deleted', 'order.created'))) },
      (data) => ({ id, type: 'order.created', created_at: id, data }),
    ],
    [
      'alternatives',
      { events: sent({ oneOf: [envelope(oneOf('ping'), string), envelope(oneOf('order.created'))] }) },
      (data) => ({ id, type: 'order.created', created_at: id, data }),
    ],
    [
      'an action',
      { orders: sent(object({ 'action!': oneOf('deleted', 'created'), 'order!': ref('Order') })) },
      (order) => ({ action: 'created', order }),
    ],
    [
      'an example',
      {
        'order.created': sent(object({ region: string, order: ref('Order') }), {
          example: { region: 'north', order: { id: 'o1', item: 'Hat', quantity: 9 } },
        }),
      },
      (order) => ({ region: 'north', order }),
    ],
    [
      'an example with no schema',
      { 'order.created': sent(undefined, { example: { live: false, data: { id: 'o1', item: 'Hat' } } }) },
      (order) => ({ live: false, data: { id: order.id, item: 'Mug' } }),
    ],
  ])('is sent for %s', async (_, webhooks, expected) => {
    const { api, heard } = await shop(webhooks)
    const { body } = await api('POST /orders', { item: 'Mug' })
    expect(await heard(1)).toEqual([expected(body)])
  })

  test('follows the writes that x-ninefold states, in place of those that its name suggests', async () => {
    const receiver = await startReceiver()
    const operations = { 'POST /orders': { ...ORDERS['POST /orders'], 'x-ninefold': { does: 'create Order' } } }
    const types = [{ event: 'ping', when: 'create Order', onlyIf: 'self.quantity > 1' }]
    const resources = {
      Order: { schema: 'Order', generated: true, fields: { id: { serverSets: 'uuid()', rules: ['id'] } } },
    }
    const root = { webhooks: { ping: sent(ref('Order')) }, 'x-ninefold': { resources, events: { types } } }
    const api = await mocked(operations, { Order: ORDER }, root, { webhookUrls: [receiver.url] })
    for (const quantity of [1, 2]) await api('POST /orders', { item: 'Mug', quantity })
    expect((await api.service.deliveries()).map(({ body }) => body.quantity)).toEqual([2])
  })

  test('follows an operation that stores nothing, with what was sent', async () => {
    const pet = object({ 'name!': string })
    const { api, heard } = await shop(
      { newPet: sent(pet), petDeleted: sent(pet) },
      { operations: { 'POST /pets': { body: pet } } },
    )
    await api('POST /pets', { name: 'Rex' })
    expect(await heard(1)).toEqual([{ name: 'Rex' }])
  })

  test('is not sent for filled or loaded records, or for a preferred reply', async () => {
    const { api, heard } = await shop(byType('order.created'), { fill: 3 })
    await api('POST /orders', { item: 'Mug' }, { prefer: 'code=201' })
    await api.service.reset()
    await heard(0)
  })

  test('goes to the subscriptions that want it, signed with their secret', async () => {
    const secret = `whsec_${Buffer.alloc(24, 7).toString('base64')}`
    const hook = { 'url!': string, events: list(string), active: { type: 'boolean' }, secret: string }
    const operations = {
      'POST /hooks': { body: object(hook), reply: ref('Hook'), status: 201 },
      'GET /hooks/{id}': { reply: ref('Hook') },
      'DELETE /hooks/{id}': {},
    }
    const webhooks = byType('order.created')
    webhooks['order.created'].post.parameters = [
      { name: 'webhook-signature', in: 'header', required: true, schema: string },
    ]
    const { api, receiver, heard } = await shop(webhooks, {
      operations,
      schemas: { Hook: object({ 'id!': string, ...hook }) },
      webhookUrls: [],
    })
    const subscribe = (path, more) => api('POST /hooks', { url: receiver.url + path, secret, ...more })
    await subscribe('/all')
    await subscribe('/orders', { events: ['order.*'] })
    await subscribe('/other', { events: ['order.deleted'] })
    await subscribe('/off', { active: false })
    await api(`DELETE /hooks/${(await subscribe('/gone')).body.id}`)
    await api('POST /orders', { item: 'Mug' })
    await heard(2)
    expect(receiver.deliveries.map(({ path }) => path)).toEqual(['/all', '/orders'])
    const [{ text, headers }] = receiver.deliveries
    expect(new Webhook(secret).verify(text, headers)).toMatchObject({ type: 'order.created' })
  })

  test('goes to an address that an operation with no records subscribed', async () => {
    const operations = { 'POST /subscribe': { body: object({ 'callbackUrl!': string }) } }
    const { api, receiver, heard } = await shop(byType('order.created'), { operations, webhookUrls: [] })
    await api('POST /subscribe', { callbackUrl: receiver.url })
    await api('POST /orders', { item: 'Mug' })
    await heard(1)
  })

  test('takes its addresses from a control until a reset', async () => {
    const { api, receiver, heard } = await shop(byType('order.created', 'order.deleted'), { webhookUrls: [] })
    expect((await api('PUT /_ninefold/webhooks', { urls: [`order.deletd=${receiver.url}`] })).body.detail).toContain(
      'Did you mean "order.deleted"',
    )
    expect(
      (await api('PUT /_ninefold/webhooks', { urls: [`order.deleted=${receiver.url}/?a=b`] })).body.webhooks,
    ).toEqual([
      { name: 'order.created', kind: 'webhook', when: ['create Order'] },
      { name: 'order.deleted', kind: 'webhook', when: ['delete Order'] },
    ])
    await api(`DELETE /orders/${(await api('POST /orders', { item: 'Mug' })).body.id}`)
    expect(await heard(1)).toMatchObject([{ type: 'order.deleted' }])
    await api.service.reset()
    expect([(await api('GET /_ninefold/webhooks')).body.urls, await api.service.deliveries()]).toEqual([[], []])
  })

  test('is sent on demand, with the newest record, a named one or a given body', async () => {
    const data = {
      Order: [
        { id: 'a', item: 'Hat' },
        { id: 'b', item: 'Mug' },
      ],
    }
    const { api, receiver, heard } = await shop(byType('order.audited'), { data })
    expect(await api.service.sendWebhook('order.audited')).toMatchObject([{ state: 'delivered' }])
    await api.service.sendWebhook('order.audited', { id: 'a' })
    await api('POST /_ninefold/webhooks/send', {
      name: 'order.audited',
      url: `${receiver.url}/here`,
      body: { odd: true },
    })
    expect(await heard(3)).toMatchObject([{ data: { id: 'b' } }, { data: { id: 'a' } }, { odd: true }])
    await expect(api.service.sendWebhook('order.audited', { id: 'c' })).rejects.toThrow('is not the id of any Order')
    expect((await api('POST /_ninefold/webhooks/send', { name: 'order.audit' })).status).toBe(404)
  })

  test('that a receiver refuses is listed as failed, and one to the mock itself starts no circle', async () => {
    const { api, receiver, heard } = await shop({ newOrder: sent(ref('Order')) })
    receiver.failures = 1
    await api.service.setWebhookUrls([receiver.url, `${api.service.url}/orders`])
    await api('POST /orders', { item: 'Mug' })
    await heard(1)
    expect((await api.service.deliveries()).map(({ outcome, state }) => `${state} ${outcome}`)).toEqual([
      'failed HTTP 500',
      'delivered HTTP 201',
    ])
  })

  test('takes --webhook-url, which the banner offers and which must be an address', async () => {
    const [receiver, file] = [
      await startReceiver(),
      plainOpenApi(ORDERS, { Order: ORDER }, { webhooks: byType('order.created') }),
    ]
    const [bare, given] = await Promise.all(
      [[], ['--webhook-url', receiver.url]].map((flags) => start(['mock', file, '-p', '0', ...flags])),
    )
    await clientOf(given.url)('POST /orders', { item: 'Mug' })
    await vi.waitUntil(() => receiver.deliveries.length === 1)
    expect(bare.output.stdout).toContain('--webhook-url URL')
    expect(await run(['mock', file, '--webhook-url', 'localhost:3000'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('must be an http or https address'),
    })
  })
})

describe('a callback', () => {
  const calling = (address, item = sent(object({ 'orderId!': string, 'result!': oneOf('packed') }))) => ({
    operations: {
      'POST /orders': { ...ORDERS['POST /orders'], query: { to: string }, callbacks: { packed: { [address]: item } } },
    },
  })

  test.each([
    ['{$request.body#/notify}', () => '/body'],
    ['$request.query.to', () => '/query'],
    [
      '{$request.header.X-Notify}/done?item={$request.body#/item}&code={$statusCode}',
      () => '/header/done?item=A%20%26%20B&code=201',
    ],
    ['{$request.query.to}/{$response.body#/id}', (id) => `/query/${id}`],
  ])('goes to %s', async (address, path) => {
    const { api, receiver, heard } = await shop(undefined, calling(address))
    const { url } = receiver
    const { id } = (
      await api(
        `POST /orders?to=${url}/query`,
        { item: 'A & B', notify: `${url}/body` },
        { 'x-notify': `${url}/header` },
      )
    ).body
    expect(await heard(1)).toEqual([{ orderId: id, result: 'packed' }])
    expect(receiver.deliveries[0].path).toBe(path(id))
  })

  test('has its declared method, and follows an operation that stores nothing', async () => {
    const callbacks = { done: { '{$request.body#/to}': sent(object({ 'job!': string, 'text!': string }), {}, 'put') } }
    const operations = { 'POST /translate': { body: object({ to: string, text: string }), status: 202, callbacks } }
    const { api, receiver, heard } = await shop(undefined, { operations })
    await api('POST /translate', { to: receiver.url, text: 'Hello' })
    expect(await heard(1)).toEqual([{ job: expect.any(String), text: 'Hello' }])
    expect(await api.service.deliveries()).toMatchObject([{ kind: 'callback', method: 'PUT' }])
  })

  test('is not sent after a refusal, or where the request names no address', async () => {
    const { api, receiver } = await shop(undefined, calling('{$request.body#/notify}'))
    await api('POST /orders', { notify: receiver.url })
    await api('POST /orders', { item: 'Mug' })
    await api('POST /orders', { item: 'Mug', notify: 'file:///tmp/x' })
    expect(await api.service.deliveries()).toEqual([])
  })

  test('is held back from an address that is not loopback, and the log names the flag', async () => {
    const log = vi.fn()
    const { api } = await shop(undefined, { ...calling('{$request.body#/notify}'), log })
    await api('POST /orders', { item: 'Mug', notify: 'https://shop.invalid/hook?key=secret' })
    expect(await api.service.deliveries()).toMatchObject([{ state: 'held', attempts: 0 }])
    const [{ message }] = log.mock.calls.flat().filter(({ kind }) => kind === 'warning')
    expect(message).toMatch(/https:\/\/shop\.invalid: .*--allow-remote-webhooks/)
  })

  test.each([
    [false, 'held'],
    [true, 'delivered'],
  ])(
    'with allowRemoteWebhooks %s, one to an address not written as loopback is %s',
    async (allowRemoteWebhooks, state) => {
      const { api, receiver } = await shop(undefined, { ...calling('{$request.body#/notify}'), allowRemoteWebhooks })
      // This is the test's own receiver, in a spelling that is not taken for loopback.
      const url = `http://[::ffff:127.0.0.1]:${receiver.port}/`
      expect(await api.service.sendWebhook('packed', { url })).toMatchObject([{ state }])
    },
  )
})
