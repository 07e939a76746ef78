import { expect, test } from 'vitest'
import { inProject, scratch } from '../support/command.js'
import { mocked } from '../support/service.js'
import { CUSTOMER, NOTES, order, orders } from './orders.js'

const ask = (api, control, query = {}, body?) =>
  api(`${control.replace(' ', ' /_ninefold/console/')}?${new URLSearchParams(query)}`, body)

async function sendExample(api, endpoint, caller) {
  const { request } = (await ask(api, 'GET example', { endpoint, caller })).json
  const { headers, query } = (await ask(api, 'POST credentials', { endpoint, caller })).json
  const target = query.length > 0 ? `${request.target}?${new URLSearchParams(query)}` : request.target
  return (await ask(api, 'POST send', {}, { ...request, target, headers: [...headers, ...request.headers] })).json.reply
}

test('the page has a strict policy, and no other file is served', async () => {
  const api = await mocked(NOTES)
  const { headers } = await api('GET /_ninefold/')
  expect(headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/)
  expect(headers['content-security-policy']).not.toContain('unsafe')
  expect((await api('GET /_ninefold')).headers.location).toBe('/_ninefold/')
  for (const name of ['missing.js', '../index.js'])
    expect((await api(`GET /_ninefold/console/${name}`)).status).toBe(404)
  expect((await ask(api, 'GET excerpt', { file: inProject('package.json'), line: 1 })).json.lines).toEqual([])
})

test('the examples lead an order through its life, and send webhooks only to the mock', async () => {
  const api = await orders({ Customer: [] })
  const statuses = []
  for (const path of [
    '/webhooks',
    '/customers',
    '/orders',
    ...['place', 'pay', 'ship'].map((move) => `/orders/{id}/${move}`),
  ])
    statuses.push((await sendExample(api, `POST ${path}`, 'north-admin')).status)
  expect(statuses).toEqual([201, 201, 201, 200, 200, 200])
  expect((await api.data()).Webhook[0].url).toBe(`${api.url}/_ninefold/console/receiver`)
  expect((await ask(api, 'GET example', { endpoint: 'GET /orders/{id}', caller: 'south-admin' })).json.lacks).toEqual([
    'Order',
  ])
})

test.each([
  ['API key', 'query key'],
  ['API key', 'cookie session'],
  ['Basic', ''],
  ['Bearer', ''],
  ['OAuth 2 client credentials', '/token'],
])('a listed caller is admitted under %s %s', async (kind, where) => {
  const authentication = `Scheme | Kind | Where\nonly | ${kind} | ${where}`
  const api = await mocked({ ...NOTES, authentication }, { callers: [{ id: 'ada', secret: 'hers', roles: [] }] })
  expect((await sendExample(api, 'POST /notes', 'ada')).status).toBe(201)
  expect((await sendExample(api, 'POST /notes', '')).status).toBe(401)
})

test('without a callers file there is a caller for each role', async () => {
  const api = await mocked(inProject('examples/orders/contract.md'))
  expect((await sendExample(api, 'POST /customers', 'viewer-tester')).status).toBe(403)
  expect((await sendExample(api, 'POST /customers', 'clerk-tester')).status).toBe(201)
})

test('a request that cannot be sent is refused, and a dropped one is reported', async () => {
  const api = await mocked(NOTES)
  const send = (more) => ask(api, 'POST send', {}, { method: 'GET', target: '/notes/1', headers: [], ...more })
  for (const wrong of [{ target: 'notes' }, { target: '/_ninefold/data' }, { headers: [['no name', '']] }])
    expect((await send(wrong)).status).toBe(422)
  api.injectFault({ drop: true })
  expect((await send({})).json.reply).toBeUndefined()
})

test('records are paged, filtered, sorted and counted across tenants', async () => {
  const far = { ...CUSTOMER, id: 'cus_00000000000002', shop: 'no caller has this' }
  const many = Array.from({ length: 2100 }, (_, index) =>
    order({ note: `Gift ${index}`, status: index % 3 ? 'draft' : 'paid', currency: index < 7 ? 'GBP' : 'EUR' }),
  )
  const api = await orders({
    Customer: [CUSTOMER, far],
    Order: [...many, order({ shop: far.shop, customer_id: far.id })],
  })
  const page = async (query) => (await ask(api, 'GET records', { resource: 'Order', ...query })).json
  const totals = []
  for (const filter of ['', 'gift', '"gift 209"', 'status=paid currency=GBP', 'total>900', 'total>=900', 'currency'])
    totals.push((await page({ filter })).total)
  expect(totals).toEqual([2101, 2100, 11, 3, 0, 2101, 0])
  const notes = async (query) => (await page(query)).records.map(({ record }) => record.note)
  expect(await notes({ filter: 'gift', offset: 2098 })).toEqual(['Gift 1', 'Gift 0'])
  expect(await notes({ filter: 'currency=GBP status=paid', sort: 'note' })).toEqual(['Gift 0', 'Gift 3', 'Gift 6'])
  expect(await notes({})).toHaveLength(50)
  const { states } = (await ask(api, 'GET counts')).json.find(({ resource }) => resource === 'Order')
  expect(Object.fromEntries(states)).toMatchObject({ draft: 1401, paid: 700, placed: 0 })
})

test('an edit replaces a field whole, clears with null, and keeps to the rules', async () => {
  const api = await mocked(NOTES)
  await ask(api, 'POST records', { resource: 'Note' }, { text: 'a', big: 1, tags: { x: 1 }, pin: '7' })
  const edit = (changes) => ask(api, 'PATCH record', { resource: 'Note', id: 1 }, { changes })
  await edit({ tags: { y: 2 }, big: null })
  expect((await edit({ text: null })).status).toBe(422)
  expect((await api.data()).Note).toEqual([{ id: 1, text: 'a', tags: { y: 2 }, pin: '7' }])
})

test('the stream is listed, and its example shows the latest events', async () => {
  const api = await orders({ Order: [] })
  expect((await ask(api, 'GET overview')).json.endpoints.at(-1)).toMatchObject({ name: 'GET /events', group: 'Events' })
  expect((await ask(api, 'GET endpoint', { endpoint: 'GET /events' })).json.parameters).toMatchObject([
    { name: 'Last-Event-ID' },
  ])
  for (const path of ['/orders', '/orders']) await sendExample(api, `POST ${path}`, 'north-admin')
  expect(await sendExample(api, 'GET /events', 'north-admin')).toMatchObject({
    status: 200,
    body: expect.stringContaining('event: order.created'),
  })
  expect((await sendExample(api, 'GET /events', '')).status).toBe(401)
})

test('an example names a record that its path can reach, or says that there is none', async () => {
  const api = await mocked({
    resources: { Photo: 'Field | Type | Server sets | Rules\nid | integer | sequence() | id\nalbum | string | |' },
    endpoints: 'Method | Path | Does | Status | Response\nGET | /albums/{album}/photos/{id} | read Photo | 200 | Photo',
  })
  const endpoint = 'GET /albums/{album}/photos/{id}'
  await api.setData({ Photo: [{ id: 1 }] })
  expect((await ask(api, 'GET example', { endpoint })).json.lacks).toEqual(['Photo'])
  await api.setData({ Photo: [{ id: 1, album: 'a' }, { id: 2 }] })
  expect((await sendExample(api, endpoint, '')).status).toBe(200)
})

test('the example of a JSON Patch names a field of the record', async () => {
  const json = (schema) => ({ content: { 'application/json': { schema } } })
  const plan = { type: 'object', properties: { id: { type: 'string', readOnly: true }, name: { type: 'string' } } }
  const operation = { type: 'object', required: ['op'], properties: { op: { enum: ['add', 'replace'] } } }
  const responses = { 200: { description: 'The plan', ...json(plan) } }
  const paths = {
    '/plans': { post: { requestBody: json(plan), responses } },
    '/plans/{id}': {
      parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }],
      get: { responses },
      patch: { requestBody: json({ type: 'array', minItems: 1, items: operation }), responses },
    },
  }
  const document = { openapi: '3.1.0', info: { title: 'Plans', version: '1' }, paths }
  const api = await mocked(scratch().file('plans.json', JSON.stringify(document)))
  await api('POST /plans', { name: 'Basic' })
  expect((await sendExample(api, 'PATCH /plans/{id}', '')).status).toBe(200)
})
