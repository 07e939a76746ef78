import { writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { loadContract } from '../../src/load/load.js'
import { integer, json, list, object, plainOpenApi, ref, string } from '../support/plain-openapi.js'
import { mocked, served } from '../support/service.js'

const Boat = object({ id: { ...integer, readOnly: true }, 'name!': string, fare: integer })

const BOATS = {
  'POST /boats': { status: 201, body: ref('Boat'), reply: ref('Boat'), headers: { Location: { schema: string } } },
  'GET /boats': {
    reply: list(ref('Boat')),
    query: { page: integer, per_page: integer },
    headers: { Link: { schema: string } },
  },
  'GET /boats/{id}': { path: { id: integer }, reply: ref('Boat') },
  'DELETE /boats/{id}': { path: { id: integer } },
}

const named = (values) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]))

describe('a compressed request', () => {
  const notes = async () => {
    const api = await served(
      {
        resources: { Note: 'Field | Type | Rules | Server sets\nid | integer | id | sequence()\ntext | string | |' },
        endpoints:
          'Method | Path | Does | Request | Response | Status\nPOST | /notes | create Note | Note | Note | 201',
      },
      { ceilings: { bodySize: 1000 } },
    )
    return (coding, body) =>
      api('POST /notes', undefined, {
        body,
        headers: { 'content-type': 'application/json', 'content-encoding': coding },
      })
  }

  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
    ['GZIP, br', (text) => brotliCompressSync(gzipSync(text))],
    ['identity', String],
  ])('in %s is read', async (coding, compress) => {
    expect((await (await notes())(coding, compress('{"text":"hi"}'))).json).toMatchObject({ text: 'hi' })
  })

  test('is refused if it is too large once decoded, damaged, or in an unknown coding', async () => {
    const post = await notes()
    expect((await post('gzip', gzipSync(JSON.stringify({ text: 'a'.repeat(1000) })))).status).toBe(413)
    expect((await post('gzip', gzipSync('{"text":"hi"}').subarray(0, 20))).status).toBe(400)
    expect(await post('zstd', '{}')).toMatchObject({ status: 415, headers: { 'accept-encoding': 'gzip, deflate, br' } })
  })
})

const DATED = 'a=1; Expires=Wed, 21 Oct 2037 07:28:00 GMT'

test.each([
  ['a list', { 'Set-Cookie': { schema: { ...list(string), example: [DATED, 'b=2'] } } }],
  ['a list for a string', { 'Set-Cookie': { schema: string, example: [DATED, 'b=2'] } }],
  ['one text', { 'set-cookie': { schema: string, example: `${DATED}, b=2` } }],
  ['lines', { 'Set-Cookie': { content: { 'text/plain': { example: `${DATED}\nb=2\n` } } } }],
  ['an object', { 'Set-Cookie': { schema: { type: 'object' }, example: { a: DATED.slice(2), b: 2 } } }],
  ['named examples', { 'Set-Cookie': { schema: string, examples: named({ in: DATED, out: 'a=', csrf: 'b=2' }) } }],
  ['two headers', { 'Set-Cookie': { example: DATED }, '\0Set-Cookie': { example: 'b=2' } }],
])('cookies that are declared as %s have a line each', async (_, headers) => {
  const api = await mocked(plainOpenApi({ 'POST /login': { headers } }))
  expect((await api('POST /login')).headers['set-cookie']).toEqual([DATED, 'b=2'])
})

describe('an externalValue', () => {
  const contractWith = (type, externalValue) =>
    plainOpenApi({
      'GET /sky': {
        status: 200,
        responses: { 200: { description: '', content: { [type]: { examples: { fine: { externalValue } } } } } },
      },
    })

  test.each([
    ['application/json', 'sky.yaml', 'sky: clear', '{"sky":"clear"}'],
    ['application/json', 'all.json#/b', '{"b":[1]}', '[1]'],
    ['application/json', 'sky', '{"sky": 1}', '{"sky":1}'],
    ['application/xml', 'sky.xml', '<sky a="b: c">blå</sky>'],
    ['text/csv', 'my sky.csv', 'a,b\r\n1,ø\r\n'],
    ['image/png', 'sky.png', Buffer.from([0x89, 0, 0xff, 0x0d])],
  ])('for %s is read from %s', async (type, name, content, expected = content) => {
    const contract = contractWith(type, encodeURI(name))
    writeFileSync(join(dirname(contract), name.replace(/#.*/, '')), content)
    const reply = await fetch(`${(await mocked(contract)).url}/sky`)
    expect(Buffer.from(await reply.arrayBuffer())).toEqual(Buffer.from(expected))
  })

  test('is fetched only when asked, and is a warning if it cannot be followed', async () => {
    const source = await mocked(
      plainOpenApi({ 'GET /sky': { reply: object({ sky: string }), example: { sky: 'far' } } }),
    )
    const remote = contractWith('application/json', `${source.url}/sky`)
    const codes = async (file) => (await loadContract(file)).diagnostics.map(({ code }) => code)
    expect(await codes(remote)).toContain('remote-reference')
    expect(await codes(contractWith('text/csv', 'none.csv'))).toContain('broken-reference')
    expect((await source('GET /_ninefold/requests')).text).not.toContain('/sky')
    expect((await (await mocked(remote, { fetchRefs: true }))('GET /sky')).json).toEqual({ sky: 'far' })
  })
})

describe('named examples', () => {
  const replies = (schema, values) => json(schema, { examples: named(values) })
  const Fault = object({ message: string })

  test('pair a request with a reply of any status', async () => {
    const api = await mocked(
      plainOpenApi({
        'POST /estimate': {
          status: 200,
          parameters: [{ name: 'rush', in: 'query', schema: { type: 'boolean' }, examples: named({ rush: true }) }],
          requestBody: replies(object({ kg: { ...integer, minimum: 1 } }), {
            default: { kg: 1 },
            large: { kg: 9 },
            rush: { kg: 9 },
            empty: { kg: 0 },
            heavy: { kg: 999 },
          }),
          responses: {
            200: replies(object({ price: integer }), {
              first: { price: 5 },
              large: { price: 20 },
              rush: { price: 30 },
            }),
            400: replies(Fault, { default: { message: 'No.' }, empty: { message: 'Empty.' } }),
            default: replies({}, { heavy: { status: 409 } }),
          },
        },
      }),
    )
    const answer = async (query, kg, headers) => {
      const reply = await api(`POST /estimate${query}`, { kg }, { headers })
      return [reply.status, reply.json]
    }
    expect(await answer('', 9)).toEqual([200, { price: 20 }])
    expect(await answer('?rush=true', 9)).toEqual([200, { price: 30 }])
    expect(await answer('?rush=true', 2)).toEqual([200, { price: 5 }])
    expect(await answer('', 1)).toEqual([200, { price: 5 }])
    expect(await answer('', 0)).toEqual([400, { message: 'Empty.' }])
    expect(await answer('', 999)).toEqual([409, { status: 409 }])
    expect(await answer('', 9, { prefer: 'example=rush' })).toEqual([200, { price: 30 }])
    expect((await answer('?rush=maybe', 9))[0]).toBe(400)
  })

  test('give way to stored records, and bring no deleted one back', async () => {
    const document = {
      ...BOATS,
      'POST /boats': {
        status: 201,
        requestBody: replies(ref('Boat'), { skua: { name: 'Skua' }, taken: { name: 'Ark' } }),
        responses: {
          201: replies(ref('Boat'), { skua: { id: 50, name: 'Skua', fare: 12 } }),
          409: replies(Fault, { taken: { message: 'Taken.' } }),
        },
      },
      'GET /boats/{id}': {
        status: 200,
        parameters: [{ name: 'id', in: 'path', schema: integer, examples: named({ tern: 1, lost: 2 }) }],
        responses: {
          200: replies(ref('Boat'), { tern: { id: 1, name: 'Tern' } }),
          404: replies(Fault, { lost: { message: 'Lost.' } }),
        },
      },
    }
    const api = await mocked(plainOpenApi(document, { Boat }))
    expect((await api('GET /boats/1')).json).toEqual({ id: 1, name: 'Tern' })
    expect((await api('GET /boats/2')).json).toEqual({ message: 'Lost.' })
    expect((await api('POST /boats', { name: 'Ark' })).status).toBe(409)
    expect((await api('POST /boats', { name: 'Skua' })).json).toEqual({ id: 1, name: 'Skua', fare: 12 })
    await api('POST /boats', { name: 'Puffin' })
    expect((await api('GET /boats/1')).json.name).toBe('Skua')
    expect((await api('GET /boats/2')).json.name).toBe('Puffin')
    await api('DELETE /boats/1')
    expect((await api('GET /boats/1')).status).toBe(404)
    await api.reset()
    expect((await api('GET /boats/1')).json.name).toBe('Tern')
  })
})

describe('servers', () => {
  const servers = [
    {
      url: 'https://{region}.example.com/{site}/{release}',
      variables: {
        region: { default: 'eu', enum: ['eu', 'us'] },
        site: { default: 'demo' },
        release: { default: 'v1', enum: ['v1', 'next/beta'] },
      },
    },
    { url: '/sandbox' },
    { url: '{root}/api', variables: { root: { default: 'https://a.example', enum: ['https://b.example/b'] } } },
  ]

  test.each(['/demo/v1', '/quay/v1', '/quay/next/beta', '/sandbox', '/api', '/b/api', ''])(
    'allow the base path "%s", and links keep it',
    async (base) => {
      const api = await mocked(plainOpenApi(BOATS, { Boat }, { servers }))
      expect((await api(`POST ${base}/boats`, { name: 'A' })).headers.location).toBe(`${base}/boats/1`)
      await api(`POST ${base}/boats`, { name: 'B' })
      expect((await api(`GET ${base}/boats?per_page=1`)).headers.link).toContain(`<${api.url}${base}/boats?`)
      expect((await api(`PUT ${base}/boats`)).status).toBe(405)
    },
  )

  test('allow no other, and those of an operation hold for it alone', async () => {
    const upload = { servers: [{ url: '/up' }, { url: '/up2' }] }
    const api = await mocked(plainOpenApi({ ...BOATS, 'POST /ping': upload }, { Boat }, { servers }))
    const requests = [
      'GET /demo/v9/boats',
      'GET /a/b/v1/boats',
      'GET /up2/boats',
      'POST /sandbox/ping',
      'POST /up2/ping',
    ]
    const replies = await Promise.all(requests.map((line) => api(line)))
    expect(replies.map(({ status }) => status)).toEqual([404, 404, 404, 404, 204])
  })
})

describe('a request for a token', () => {
  const login = (type, schema) => {
    const securitySchemes = { login: { type: 'oauth2', flows: { password: { scopes: {}, tokenUrl: 'token' } } } }
    const operations = {
      'POST /token': { requestBody: { content: { [type]: { schema } } } },
      'GET /ping': { security: [{ login: [] }] },
    }
    const root = { servers: [{ url: '/v1' }, { url: '/v2' }], components: { securitySchemes } }
    return mocked(plainOpenApi(operations, {}, root), { callers: [{ id: 'ines', secret: 'right', roles: [] }] })
  }
  const FORM = 'application/x-www-form-urlencoded'
  const ines = { username: 'ines', password: 'right' }

  test.each([
    [FORM, 'form'],
    ['application/json', 'json'],
  ])('in %s may leave out a grant_type that is optional', async (type, as) => {
    const api = await login(type, object({ grant_type: string, 'username!': string, 'password!': string }))
    const token = (await api('POST /v2/token', undefined, { [as]: ines })).json.access_token
    expect((await api.with({ authorization: `Bearer ${token}` })('GET /v1/ping')).status).toBe(204)
    const wrong = await api('POST /v1/token', undefined, { [as]: { ...ines, password: 'wrong' } })
    expect(wrong.json.error).toBe('invalid_grant')
  })

  test('may not leave out one that is required', async () => {
    const api = await login(FORM, object({ 'grant_type!': string }))
    expect((await api('POST /v1/token', undefined, { form: ines })).json.error).toBe('invalid_request')
  })
})
