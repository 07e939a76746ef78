import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { verify } from '../src/api/verify.js'
import { CHECKS } from '../src/verify/catalogue.js'
import { changed, example, faulty, fileOf, findingsIn, foundBy, serving } from './support/verify.js'

const orders = example('orders')
const { callers } = orders
// The proxy passes whole replies, so it cannot carry a stream.
const text = changed(orders.text, ['| Stream | /events |\n', ''])

const without = (request, name) => ({
  ...request,
  headers: Object.fromEntries(Object.entries(request.headers).filter(([key]) => key !== name)),
})

// Faults that no cell of a contract can state: [what goes wrong, the check, the endpoint, the fault]
const FAULTS = [
  [
    'an update is answered but undone',
    'write_not_stored',
    'PATCH /customers/{id}',
    async (request, pass) => {
      const reply = await pass(request)
      if (request.method === 'PATCH') await pass({ ...request, body: '{"name":"Undone"}' })
      return reply
    },
  ],
  [
    'updates read, wait and then write the whole record',
    'race_lost',
    'PATCH /customers/{id}',
    async (request, pass) => {
      if (request.method !== 'PATCH' || request.headers['if-match'] || !request.body.match(/^\{"\w+":"[^"]*"\}$/))
        return pass(request)
      const { email, name, tier } = JSON.parse((await pass({ ...request, method: 'GET', body: '' })).body)
      await setTimeout(100)
      return pass({ ...request, body: JSON.stringify({ email, name, tier, ...JSON.parse(request.body) }) })
    },
  ],
  [
    'the first record after a cursor is dropped',
    'page_skips_or_repeats',
    'GET /customers',
    async (request, pass) => {
      const reply = await pass(request)
      if (reply.status !== 200 || !request.path.includes('cursor=')) return reply
      const page = JSON.parse(reply.body)
      return { ...reply, body: JSON.stringify({ ...page, data: page.data.slice(1) }) }
    },
  ],
  [
    'a replay also makes another record',
    'replay_repeats_effect',
    'POST /orders',
    async (request, pass) => {
      const reply = await pass(request)
      if (request.headers['idempotency-key'] && request.path === '/orders')
        await pass(without(request, 'idempotency-key'))
      return reply
    },
  ],
  [
    'every caller is of one tenant',
    'foreign_record_reached',
    'GET /orders/{id}',
    (request, pass) =>
      pass(
        request.headers['x-api-key'] === 'example-south-admin'
          ? { ...request, headers: { ...request.headers, 'x-api-key': 'example-north-admin' } }
          : request,
      ),
  ],
  [
    'a refused update stores its valid part',
    'refused_write_stored',
    'PATCH /customers/{id}',
    async (request, pass) => {
      const reply = await pass(request)
      if (request.method === 'PATCH' && reply.status === 422) await pass({ ...request, body: '{"name":"Stored"}' })
      return reply
    },
  ],
]

test.each(FAULTS)('%s: %s', async (_, check, endpoint, fault) => {
  const baseUrl = await faulty(await serving(text, callers), fault)
  expect(
    await foundBy(check, text, { baseUrl, callers, parts: [CHECKS[check].part], endpoints: [endpoint] }),
  ).toContain(check)
})

test('records that were there, stray 429s and members that the contract lacks are no faults', async () => {
  const customer = (number) => ({
    id: `cus_${String(number).padStart(14, '0')}`,
    shop: 'north',
    email: `c${number}@example.com`,
    name: 'Old',
    created_at: '2020-01-01T00:00:00Z',
  })
  const url = await serving(text, callers, {
    data: { Customer: Array.from({ length: 130 }, (_, number) => customer(number)) },
  })
  const touched = []
  let count = 0
  const baseUrl = await faulty(url, async (request, pass) => {
    if (++count % 100 === 0) return { status: 429, headers: {}, body: '' }
    if (request.method !== 'GET' && /cus_0{10}/.test(request.path)) touched.push(request.path)
    const reply = await pass(request)
    return { ...reply, body: reply.body.replaceAll('"shop":', '"etag":"x","shop":') }
  })
  const report = await verify(fileOf(text), {
    baseUrl,
    callers,
    strict: true,
    seed: 2,
    endpoints: ['GET /customers', 'DELETE /customers/{id}'],
  })
  expect(findingsIn(report)).toEqual([])
  expect(report.checks).toContainEqual(expect.objectContaining({ name: 'page_skips_or_repeats', outcome: 'passed' }))
  expect(touched).toEqual([])
})

const TIMED = changed(text, ['30 minutes', '2 seconds'])

test.each([
  ['2 seconds', 'passed'],
  ['1 millisecond', 'failed'],
])('a timer of two seconds that fires after %s has %s', async (wait, outcome) => {
  const baseUrl = await serving(changed(text, ['30 minutes', wait]), callers)
  const { checks } = await verify(fileOf(TIMED), {
    baseUrl,
    callers,
    seed: 1,
    parts: ['states'],
    endpoints: ['GET /orders/{id}'],
  })
  expect(checks.find(({ name }) => name === 'timer_missed').outcome).toBe(outcome)
})
