import { describe, expect, test } from 'vitest'
import { addressesOf } from '../src/cli/addresses.js'
import { CUSTOMER, NOTES, order, orders } from './console/orders.js'
import { bearer } from './support/client.js'
import { scratch } from './support/command.js'
import { startReceiver } from './support/receiver.js'
import { contractOf, mocked, pathsIn, served } from './support/service.js'

const SOON = { timeout: 20_000 }

describe('the controls', () => {
  test('reset goes back to the records and the time of the start', async () => {
    const api = await orders({ Order: [order({ status: 'placed' })] })
    const atStart = (await api('GET /_ninefold/data')).json
    expect((await api('POST /_ninefold/clock', { advance: '31 minutes' })).status).toBe(200)
    expect((await api.admin('GET /orders')).json.data[0].status).toBe('expired')
    await api('POST /_ninefold/faults', { status: 503 })
    const { now } = (await api('POST /_ninefold/reset')).json
    expect(Date.parse(now)).toBeLessThanOrEqual(Date.now())
    expect((await api('GET /_ninefold/data')).json).toEqual(atStart)
    expect((await api('GET /_ninefold/requests')).json).toEqual([])
    expect((await api.admin('GET /orders')).status).toBe(200)
  })

  test('data is replaced whole, or not at all', async () => {
    const api = await orders()
    expect(pathsIn(await api('PUT /_ninefold/data', { Order: [order()] }))).toEqual([422, '/Order/0/customer_id'])
    expect((await api.data()).Customer).toMatchObject([CUSTOMER])
    await api('PUT /_ninefold/data', {})
    expect((await api.data()).Customer).toEqual([])
  })

  test('a mistake is named', async () => {
    const api = await mocked(NOTES)
    expect(pathsIn(await api('POST /_ninefold/clock', { advance: 'soon' }))).toEqual([422, '/advance'])
    expect(pathsIn(await api('POST /_ninefold/faults', { endpoint: 'POST /note', status: 500 }))).toEqual([
      422,
      '/endpoint',
    ])
    expect((await api('PUT /_ninefold/data', undefined, { body: '{' })).status).toBe(400)
    expect((await api('GET /_ninefold/reset')).headers.allow).toBe('POST')
    expect((await api('GET /_ninefold/rest')).json.detail).toContain('POST /reset')
  })

  test('serve has none', async () => {
    const api = await served(NOTES)
    for (const line of ['GET /_ninefold/', 'POST /_ninefold/reset', 'GET /_ninefold/console/overview'])
      expect((await api(line)).status).toBe(404)
  })
})

describe('the guard', () => {
  const LINES = ['GET /_ninefold/data', 'POST /_ninefold/reset', 'GET /_ninefold/console/overview']
  const statuses = (client) => Promise.all(LINES.map(async (line) => (await client(line)).status))

  test.each([
    { origin: 'http://other.example' },
    { origin: 'http://localhost:3000' },
    { origin: 'null' },
    { host: 'other.example' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'no-cors' },
  ])('refuses %j, whatever CORS allows', async (headers) => {
    expect(await statuses((await mocked(NOTES, { cors: ['*'] })).with(headers))).toEqual([403, 403, 403])
  })

  test('with a token, asks for it for all but the page itself', async () => {
    const api = await mocked(NOTES, { controlToken: 'right' })
    expect(await statuses(api)).toEqual([401, 401, 401])
    expect(await statuses(api.with(bearer('wrong')))).toEqual([401, 401, 401])
    expect(await statuses(api.with({ ...bearer('right'), host: 'mock.example' }))).toEqual([200, 200, 200])
    for (const path of ['/_ninefold/', '/_ninefold/health']) expect((await api(`GET ${path}`)).status).toBe(200)
  })
})

describe('a fault', () => {
  test('gives the stated error as often as asked, and changes nothing', async () => {
    const api = await orders()
    await api('POST /_ninefold/faults', { endpoint: 'create Order', status: 503, times: 2 })
    const create = () => api.admin('POST /orders', order())
    expect((await create()).json.error.code).toBe('timed_out')
    expect((await api.admin('GET /orders')).json.data).toEqual([])
    expect([(await create()).status, (await create()).status]).toEqual([503, 201])
  })

  test('drops the connection', async () => {
    const api = await mocked(NOTES)
    await api('POST /_ninefold/faults', { drop: true, times: 1 })
    await expect(api('POST /notes', { text: 'a' })).rejects.toThrow()
    expect((await api.data()).Note).toEqual([])
  })

  test('delays a request, until it is cleared', async () => {
    const api = await mocked(NOTES)
    await api('POST /_ninefold/faults', { delay: '1 hour', times: 1 })
    const delayed = api('POST /notes', { text: 'a' })
    await expect.poll(async () => (await api('GET /_ninefold/faults')).json, SOON).toEqual([])
    expect((await api.data()).Note).toEqual([])
    await api('DELETE /_ninefold/faults')
    expect((await delayed).status).toBe(201)
  })
})

describe('the logs', () => {
  test('give the rule behind a refusal, and what is new', async () => {
    const api = await orders()
    await api.admin('GET /orders')
    await api.with({ 'x-api-key': 'example-north-viewer' })('POST /orders', order())
    expect((await api('GET /_ninefold/requests?after=1')).json).toMatchObject([
      { number: 2, status: 403, caller: 'north-viewer', rule: expect.stringMatching(/contract\.md:\d+:\d+$/) },
    ])
  })

  test('mask secrets in headers, queries, bodies and replies', async () => {
    const api = await mocked({ ...NOTES, authentication: 'Scheme | Kind | Where\nkey | API key | query k' })
    await api.with({ ...bearer('hush'), cookie: 'a=hush' })('POST /notes?k=hush', {
      text: 'a',
      pin: 'hush',
      tags: { password: 'hush' },
    })
    const { json } = await api('GET /_ninefold/requests')
    expect(json).toMatchObject([{ status: 201, query: { k: '***' }, body: { text: 'a', pin: '***' } }])
    expect(JSON.stringify(json)).not.toContain('hush')
  })

  test('show how a delivery went, and never its secret', async () => {
    const [api, receiver] = [await orders(), await startReceiver()]
    const { secret } = (await api.admin('POST /webhooks', { url: receiver.url, events: ['order.created'] })).json
    await api.admin('POST /orders', order())
    await expect
      .poll(async () => (await api('GET /_ninefold/deliveries')).json, SOON)
      .toMatchObject([{ event: { type: 'order.created' }, state: 'delivered', attempts: 1, outcome: 'HTTP 204' }])
    for (const log of ['requests', 'deliveries', 'console/events'])
      expect((await api(`GET /_ninefold/${log}`)).text).not.toContain(secret)
  })
})

test('a seed repeats ids, after a reset too, whatever the console has shown', async () => {
  const [one, same, other] = [
    await orders({}, { seed: 1 }),
    await orders({}, { seed: 1 }),
    await orders({}, { seed: 2 }),
  ]
  const nextId = async (api) => (await api.admin('POST /orders', order())).json.id
  const id = await nextId(one)
  expect((await same('GET /_ninefold/console/example?endpoint=POST+/orders')).status).toBe(200)
  expect(await nextId(same)).toBe(id)
  expect(await nextId(other)).not.toBe(id)
  await one.reset()
  expect(await nextId(one)).toBe(id)
})

test('CORS lets in local pages, or those named', async () => {
  const allowed = async (api, origin) =>
    (await api.with({ origin, 'access-control-request-method': 'POST' })('OPTIONS /notes')).headers[
      'access-control-allow-origin'
    ]
  const [usual, named] = [await mocked(NOTES), await mocked(NOTES, { cors: ['https://app.example'] })]
  expect(await allowed(usual, 'http://localhost:3000')).toBe('http://localhost:3000')
  expect(await allowed(usual, 'https://app.example')).toBeUndefined()
  expect(await allowed(named, 'https://app.example')).toBe('https://app.example')
  expect(await allowed(named, 'http://localhost:3000')).toBeUndefined()
})

test('Prefer samples a stated Markdown endpoint and changes nothing, while an open one answers 501', async () => {
  const api = await mocked(NOTES)
  const prefer = (preference, line, body?) => api.with({ prefer: preference })(line, body)
  const made = await prefer('code=201', 'POST /notes', { text: 'a' })
  expect([made.status, made.headers['ninefold-source']]).toEqual([201, 'generated'])
  expect((await prefer('dynamic=true', 'GET /notes/7')).json).toMatchObject({ id: 7, text: expect.any(String) })
  expect((await api('GET /notes/7?__dynamic=true')).status).toBe(200)
  expect((await prefer('dynamic=true', 'GET /unsettled')).status).toBe(501)
  expect((await api.data()).Note).toEqual([])
})

test('a reload keeps the records, and the last good contract if they break the new one', async () => {
  const { file } = scratch()
  const text = contractOf(NOTES)
  const api = await mocked(file('notes.md', text), { watch: true, data: { Note: [{ text: 'kept' }] } })
  // The watcher may not be ready for the first save.
  const saving = (edited, read) => async () => {
    file('notes.md', edited)
    return read()
  }
  const again = { ...SOON, interval: 400 }
  const listed = async () => (await api('GET /unsettled')).json
  await expect.poll(saving(text.replace('TBD', 'list Note'), listed), again).toEqual([{ id: 1, text: 'kept' }])
  const failure = async () => (await api('GET /_ninefold/console/overview')).json.failedReload?.message ?? ''
  await expect.poll(saving(text.replace('int64   | no ', 'int64   | yes'), failure), again).toContain('big')
  expect(await listed()).toEqual([{ id: 1, text: 'kept' }])
})

test('a mock on every address is opened at a real one', () => {
  expect(addressesOf('http://0.0.0.0:4010').local).toBe('http://127.0.0.1:4010')
  expect(addressesOf('http://[::]:4010').local).toBe('http://[::1]:4010')
  expect(addressesOf('http://127.0.0.1:4010')).toEqual({ local: 'http://127.0.0.1:4010', network: [] })
})
