import { describe, expect, test } from 'vitest'
import { integer, json, list, mocked, object, string } from '../support/plain-openapi.js'

const Wind = object({ 'knots!': integer })
const named = (examples) => Object.fromEntries(Object.entries(examples).map(([name, value]) => [name, { value }]))
const wind = {
  'GET /wind': {
    responses: {
      200: json(Wind, { examples: named({ broken: { knots: 'many' }, calm: { knots: -1 }, 'a gale': { knots: 40 } }) }),
      503: json(object({ cause: string }), { examples: named({ fog: { cause: 'fog' } }) }),
    },
  },
}

describe('preferences', () => {
  test.each([
    ['', undefined, 200, { knots: -1 }],
    ['', 'return=minimal', 200, { knots: -1 }],
    ['', 'example=broken', 200, { knots: 'many' }],
    ['', 'Example="a gale"', 200, { knots: 40 }],
    ['', 'code=503', 503, { cause: 'fog' }],
    ['', 'example=fog', 503, { cause: 'fog' }],
    ['?__code=503', undefined, 503, { cause: 'fog' }],
    ['?__code=503', 'example=calm', 200, { knots: -1 }],
    ['', 'example=clam', 404, { detail: expect.stringContaining('Did you mean "calm"?') }],
    ['', 'code=418', 404, { detail: expect.stringContaining('200, 204, 503') }],
    ['', 'code=teapot', 422, { detail: expect.stringContaining('teapot') }],
  ])('%s with Prefer: %s', async (search, prefer, status, body) => {
    const api = await mocked(wind)
    expect(await api(`GET /wind${search}`, undefined, prefer && { prefer })).toMatchObject({ status, body })
  })

  test('dynamic data stands in for the example', async () => {
    const { body, headers } = await (await mocked(wind))('GET /wind?__dynamic=true')
    expect([headers['ninefold-source'], body.knots >= 0]).toEqual(['generated', true])
  })

  test('a preferred reply changes nothing', async () => {
    const Kite = object({ id: integer, name: string })
    const api = await mocked({ 'POST /kites': { body: Kite, reply: Kite }, 'GET /kites': { reply: list(Kite) } })
    expect((await api('POST /kites', { name: 'Delta' }, { prefer: 'code=200' })).status).toBe(200)
    expect((await api('GET /kites')).body).toEqual([])
  })
})

test('a sample agrees with its path', async () => {
  const gust = object({ id: integer, beach_id: string, by: object({ id: integer }) })
  const example = { gust: { id: 1, beach_id: 'x', by: { id: 1 } } }
  const api = await mocked({ 'GET /beaches/{beachId}/gusts/{gustId}': { reply: object({ gust }), example } })
  expect((await api('GET /beaches/north/gusts/7')).body).toEqual({ gust: { id: 7, beach_id: 'north', by: { id: 1 } } })
})

test('the media type is negotiated, and declared headers are sent', async () => {
  const content = { 'text/csv': { schema: Wind, example: 'knots\n3' }, 'application/json': { example: '{"knots": 3}' } }
  const headers = { 'X-Gauge': { schema: { ...string, examples: ['cup'] } }, 'Content-Length': { schema: integer } }
  const api = await mocked({ 'GET /wind': { responses: { 200: { description: '', content, headers } } } })
  expect(await api('GET /wind')).toMatchObject({ body: { knots: 3 }, headers: { 'x-gauge': 'cup' } })
  expect((await api('GET /wind', undefined, { accept: 'text/*' })).body).toBe('knots\n3')
  expect((await api('GET /wind', undefined, { accept: 'image/png' })).status).toBe(406)
})

test('of two paths that look alike, the one whose parameters fit answers', async () => {
  const api = await mocked({
    'GET /gusts/{number}/peak': { path: { number: integer }, reply: {}, example: { by: 'number' } },
    'GET /gusts/{name}/peak': { reply: {}, example: { by: 'name' } },
  })
  expect((await api('GET /gusts/7/peak')).body).toEqual({ by: 'number' })
  expect((await api('GET /gusts/mistral/peak')).body).toEqual({ by: 'name' })
})

test('an example is shown without what is write-only', async () => {
  const reply = object({ card: object({ name: string, code: { ...string, writeOnly: true } }) })
  const api = await mocked({ 'GET /payment': { reply, example: { card: { name: 'Ann', code: '123' } } } })
  expect((await api('GET /payment')).body).toEqual({ card: { name: 'Ann' } })
})
