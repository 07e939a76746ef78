import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, onTestFinished, test } from 'vitest'
import { inProject } from '../../../test/support/command.js'
import { contractIn, exampleText } from '../../../test/support/examples.js'
import { toPointer } from '../../base/pointer.js'
import { serve } from '../../index.js'
import { toOpenApi } from './to-openapi.js'

const exported = (name, version) =>
  JSON.parse(JSON.stringify(toOpenApi(contractIn(exampleText(name)), { version }).document))

const orders = exported('orders')

const namesOf = ({ components }, { parameters }) =>
  parameters.map((one) => one.name ?? components.parameters[one.$ref.split('/').at(-1)].name)

test('an operation has an id, its parameters, and the errors that it can meet', () => {
  const { get } = orders.paths['/orders']
  const { post } = orders.paths['/orders/{id}/pay']
  expect([get.operationId, post.operationId]).toEqual(['listOrders', 'payOrder'])
  expect(namesOf(orders, get)).toEqual(['status', 'min_total', 'sort', 'cursor', 'limit', 'Orders-Version'])
  expect(namesOf(orders, post)).toEqual(['id', 'Orders-Version', 'Idempotency-Key', 'If-Match'])
  expect(Object.keys(get.responses).join(' ')).toBe('200 400 401 406 422 429 500 503')
  expect(orders.components.responses[post.responses[422].$ref.split('/').at(-1)].description).toContain(
    '`wrong_amount`',
  )
  expect(post.description).toContain('Moves from `placed` to `paid`')
})

test('requests and replies have their own schemas', () => {
  const { OrderInput, OrderPatch, Webhook, WebhookCreated } = orders.components.schemas
  expect(Object.keys(OrderInput.properties)).toEqual(['customer_id', 'currency', 'lines', 'note'])
  expect([OrderInput.required, OrderPatch.required]).toEqual([['customer_id', 'currency', 'lines'], undefined])
  expect(['secret' in Webhook.properties, 'secret' in WebhookCreated.properties]).toEqual([false, true])
  expect(exported('rooms').components.schemas.BookingPatch.properties.state.enum).toEqual(['booked', 'cancelled'])
})

test('a new record links to what can be done with it, and events are webhooks', () => {
  expect(orders.paths['/customers'].post.responses[201].links.listOrdersByCustomerId.parameters).toEqual({
    customer_id: '$response.body#/id',
  })
  expect(namesOf(orders, orders.webhooks['order.paid'].post)).toEqual([
    'webhook-id',
    'webhook-timestamp',
    'webhook-signature',
  ])
})

test('an older version has its own fields and endpoints, and must be asked for', () => {
  const { components } = exported('orders', '2025-09-01')
  expect(Object.keys(components.schemas.OrderInput.properties)).toContain('items')
  expect(components.parameters.OrdersVersion).toMatchObject({ required: true, schema: { enum: ['2025-09-01'] } })
  expect(['v1', 'v2'].map((version) => '/{version}/loans/{number}/keep' in exported('loans', version).paths)).toEqual([
    false,
    true,
  ])
})

test.each(['2025-09-01', '2026-10-01'])('the service of version %s answers as its document says', async (version) => {
  const document = exported('orders', version)
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, 'api')
  const service = await serve(inProject('examples/orders/contract.md'), {
    port: 0,
    db: 'memory',
    callers: inProject('examples/orders/callers.yaml'),
  })
  onTestFinished(() => service.close())
  async function exchange(method, path, id, body) {
    const headers = {
      'x-api-key': 'example-north-admin',
      'orders-version': version,
      'content-type': 'application/json',
    }
    const reply = await fetch(`${service.url}${path.replace('{id}', id)}`, {
      method,
      headers,
      body: JSON.stringify(body),
    })
    const place = ['paths', path, method.toLowerCase(), 'responses', reply.status]
    const declared = document.paths[path][method.toLowerCase()].responses[reply.status]
    for (const name of Object.keys(declared.headers ?? {})) expect(reply.headers.has(name), name).toBe(true)
    const json = await reply.json()
    const response = declared.$ref ?? `#${encodeURI(toPointer(place))}`
    expect(ajv.validate({ $ref: `api${response}/content/application~1json/schema` }, json), ajv.errorsText()).toBe(true)
    return { status: reply.status, id: json.id }
  }
  const { CustomerInput, OrderInput } = document.components.schemas
  const customer = await exchange('POST', '/customers', '', CustomerInput.examples[0])
  const order = await exchange('POST', '/orders', '', { ...OrderInput.examples[0], customer_id: customer.id })
  const others = [
    await exchange('GET', '/orders'),
    await exchange('POST', '/orders/{id}/pay', order.id, { amount: 1 }),
    await exchange('PATCH', '/orders/{id}', order.id, { note: 7 }),
    await exchange('DELETE', '/customers/{id}', customer.id),
  ]
  expect([customer, order, ...others].map(({ status }) => status)).toEqual([201, 201, 200, 409, 422, 409])
})

test.each([
  ['map of Tag id', true],
  ['list of Label', true],
  ['list of string', false],
])('whether a record can be in use follows from references in a %s', (type, isHeld) => {
  const contract = contractIn(`## Resources
### Tag\n| Field | Type | Rules |\n| id | string | id |
### Label\n| Field | Type |\n| tag | Tag id |
### Note\n| Field | Type | Rules |\n| id | string | id |\n| tags | ${type} | |
## Endpoints\n| Method | Path | Does | Status |\n| DELETE | /tags/{id} | delete Tag | 204 |`)
  expect('409' in toOpenApi(contract).document.paths['/tags/{id}'].delete.responses).toBe(isHeld)
})
