import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { connect } from 'node:net'
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { loadContract } from '../src/load/load.js'
import { proxy } from '../src/proxy/proxy.js'
import { clientFor } from './support/client.js'
import { inProject, run, scratch, start } from './support/command.js'
import { served } from './support/service.js'

const ORDERS = inProject('examples/orders/contract.md')
const ADMIN = { 'x-api-key': 'example-north-admin' }
const JSON_TYPE = { 'Content-Type': 'application/json' }

const PETS = `openapi: 3.2.0
info: { title: Pets, version: '1' }
servers: [{ url: 'https://pets.example/v1' }]
paths:
  /pets:
    post:
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } }
      responses:
        '201':
          description: Made
          content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } }
        '400':
          description: Refused
          content:
            application/json:
              schema: { type: object, required: [message], properties: { message: { type: string } } }
  /pets/{id}:
    get:
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
        - { name: depth, in: query, schema: { type: integer } }
      responses:
        '200':
          description: One
          content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } }
  /news:
    get:
      responses:
        '200':
          description: News
          content: { text/event-stream: { itemSchema: { properties: { event: { const: born } } } } }
  /anything/{name}:
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    get: { responses: { default: { description: Anything, content: { '*/*': {} } } } }
    post: { responses: { default: { description: Anything, content: { '*/*': {} } } } }
components:
  schemas:
    Pet:
      type: object
      required: [name]
      properties:
        name: { type: string }
        password: { type: string, maxLength: 3 }
`

const petsFile = () => scratch().file('pets.yaml', PETS)

/** A service of the test's own. `seen` has each request that reached it. */
async function upstreamOf(answer) {
  const seen = []
  const server = createServer((incoming, response) => {
    seen.push(incoming)
    answer(incoming, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const stop = () => server.close().closeAllConnections()
  onTestFinished(stop)
  return { url: `http://127.0.0.1:${server.address().port}`, seen, server, stop }
}

const answering = (status, body) => (_, response) => response.writeHead(status, JSON_TYPE).end(JSON.stringify(body))

const echo = (incoming, response) => incoming.pipe(response.setHeader('Content-Type', 'text/plain'))

async function proxyOf(file, url, options = {}) {
  const [entries, faults] = [[], []]
  const running = await proxy(await loadContract(file), new URL(url), {
    ...{ host: '127.0.0.1', port: 0, timeout: 20_000, maxBody: 1024 * 1024 },
    report: (entry) => entries.push(entry),
    onFault: (error) => faults.push(error),
    ...options,
  })
  onTestFinished(async () => {
    await running.close()
    expect(faults).toEqual([])
  })
  const found = () => entries.flatMap(({ violations }) => violations.map(({ by, name }) => `${by} ${name}`))
  return Object.assign(clientFor(running.url), running, { entries, found })
}

async function pets(answer, { prefix = '', ...options } = {}) {
  const upstream = await upstreamOf(answer)
  return Object.assign(await proxyOf(petsFile(), upstream.url + prefix, options), { upstream })
}

async function orders(options) {
  const service = await served(ORDERS, { callers: inProject('examples/orders/callers.yaml') })
  return Object.assign(await proxyOf(ORDERS, service.url, options), { service })
}

const begin = (api, path, options) => request(api.url, { path, agent: false, ...options }).on('error', () => {})
const replyTo = async (outgoing) => (await once(outgoing, 'response'))[0].on('error', () => {})
const bytesOf = async (message) => Buffer.concat(await message.toArray())
const violationsIn = (reply) => JSON.parse(reply.headers['sl-violations'] ?? '[]')

function socketTo({ url }, text) {
  const socket = connect(new URL(url).port, '127.0.0.1').on('error', () => {})
  const heard = { socket, text: '' }
  socket.on('data', (chunk) => Object.assign(heard, { text: heard.text + chunk })).write(text)
  onTestFinished(() => socket.destroy())
  return heard
}

const until = (check) => vi.waitFor(check, { timeout: 10_000, interval: 10 })

describe('passing through', () => {
  test('keeps the target, the headers, the bytes and the trailers as they are', async () => {
    const back = ['Set-Cookie', 'a=1', 'x-ODD', 'é', 'set-cookie', 'b=2', 'Location', '/anything/else']
    const api = await pets(async (incoming, response) => {
      const body = await bytesOf(incoming)
      response.writeEarlyHints({ link: '</a.css>; rel=preload' })
      response.writeHead(307, 'Over There', [...back, 'Connection', 'X-Hop', 'X-Hop', '1']).write(body)
      response.addTrailers({ 'X-Sum': incoming.trailers['x-sum'] })
      response.end()
    })
    const target = '/v1/anything/a%2fb%7E?b=%20+&a&b=2'
    const sent = ['X-Twice', '1', 'aCCept', '*/*', 'x-twice', '2', 'Transfer-Encoding', 'chunked']
    const outgoing = begin(api, target, {
      method: 'POST',
      headers: ['Host', 'a', ...sent, 'Connection', 'X-Hop', 'X-Hop', '1'],
    })
    const interim = once(outgoing, 'information')
    const bytes = Buffer.from([0, 255, 13, 10, 128])
    outgoing.write(bytes)
    outgoing.addTrailers({ 'X-Sum': '7' })
    const reply = await replyTo(outgoing.end())

    expect(await bytesOf(reply)).toEqual(bytes)
    expect([reply.statusCode, reply.statusMessage, reply.trailers]).toEqual([307, 'Over There', { 'x-sum': '7' }])
    expect(reply.rawHeaders.slice(0, back.length)).toEqual(back)
    expect(reply.headers['x-hop']).toBeUndefined()
    expect((await interim)[0]).toMatchObject({ statusCode: 103, headers: { link: '</a.css>; rel=preload' } })
    expect(api.upstream.seen.map(({ url, rawHeaders }) => [url, rawHeaders])).toEqual([
      [target, ['Host', new URL(api.upstream.url).host, ...sent, 'Connection', 'keep-alive']],
    ])
  })

  test('passes HEAD, HTTP/1.0 and an offer of h2c', async () => {
    const api = await pets((incoming, response) => {
      if (incoming.method === 'HEAD') response.writeHead(200, { ...JSON_TYPE, 'Content-Length': 99 }).end()
      else echo(incoming, response)
    })
    expect(await api('HEAD /pets/1')).toMatchObject({ status: 200, headers: { 'content-length': '99' } })
    const headers = { connection: 'Upgrade', upgrade: 'h2c' }
    expect((await api('POST /anything/a', 'hello', { headers })).text).toBe('"hello"')
    const old = socketTo(api, 'POST /anything/a HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi')
    await until(() => expect(old.text).toMatch(/\r\n\r\nhi$/))
    expect(api.found()).toEqual([])
  })

  test.each([false, true])('says 100 Continue once (errors: %s)', async (errors) => {
    const api = await pets(echo, { errors })
    const heard = socketTo(
      api,
      'POST /anything/a HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n',
    )
    await until(() => expect(heard.text).toContain('100 Continue'))
    heard.socket.write('hi')
    await until(() => expect(heard.text).toMatch(/^HTTP\/1.1 100 Continue\r\n\r\nHTTP\/1.1 200 .*\r\nhi/s))
  })

  test('passes each piece on before the next is sent, in both directions', async () => {
    const api = await pets(echo)
    const outgoing = begin(api, '/anything/a', { method: 'POST' })
    outgoing.write('one')
    const reply = await replyTo(outgoing)
    expect(String(await once(reply, 'data'))).toBe('one')
    outgoing.write('two')
    expect(String(await once(reply, 'data'))).toBe('two')
    outgoing.destroy()
    await until(() => expect(api.upstream.seen[0].destroyed).toBe(true))
  })

  test('finishes an upload that is answered early', async () => {
    let size = 0
    const api = await pets((incoming, response) => {
      incoming.on('data', (chunk) => {
        size += chunk.length
      })
      answering(202, {})(incoming, response)
    })
    const heard = socketTo(api, 'POST /anything/a HTTP/1.1\r\nHost: a\r\nContent-Length: 8000001\r\n\r\n.')
    await until(() => expect(heard.text).toContain('202 Accepted'))
    heard.socket.write(Buffer.alloc(8_000_000))
    await until(() => expect(size).toBe(8_000_001))
  })

  test('joins a WebSocket', async () => {
    const api = await pets(() => {})
    api.upstream.server.on('upgrade', (_, socket) => {
      socket.write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\nfirst ')
      socket.on('error', () => {}).pipe(socket)
    })
    const heard = socketTo(api, 'GET /chat HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n')
    await until(() => expect(heard.text).toMatch(/^HTTP\/1.1 101 .*first $/s))
    heard.socket.write('second')
    await until(() => expect(heard.text).toMatch(/first second$/))
    expect((await api.close()).unchecked).toEqual([{ reason: 'it asks for a WebSocket', count: 1 }])
  })
})

describe('the upstream', () => {
  test('is the only address contacted, and its prefix takes the place of the base path', async () => {
    const other = await upstreamOf(answering(200, {}))
    const api = await pets(answering(200, { name: 'Rex' }), { prefix: '/api/' })
    for (const target of ['/v1/pets/1', '/pets/1', '/api/pets/1', `${other.url}/v1/pets/1`])
      await api(`GET ${target}`, undefined, { headers: { host: new URL(other.url).host } })
    expect((await api('GET /v1/%2e%2E/admin')).status).toBe(400)
    expect(api.upstream.seen.map(({ url }) => url)).toEqual(Array(4).fill('/api/pets/1'))
    expect([other.seen, api.found()]).toEqual([[], []])
  })

  test.each([
    ['hangs', () => {}, 504, 'silent for 300 milliseconds'],
    [
      'hangs in its body',
      (_, response) => response.writeHead(200, { ...JSON_TYPE, 'Content-Length': 9 }).write('{'),
      504,
      'silent',
    ],
    ['hangs up', ({ socket }) => socket.destroy(), 502, 'closed the connection'],
    ['speaks no HTTP', ({ socket }) => socket.end('hello\r\n'), 502, 'not valid HTTP'],
    [
      'switches protocols',
      ({ socket }) => socket.end('HTTP/1.1 101 S\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n'),
      502,
      'left HTTP',
    ],
  ])('that %s is no violation', async (_, answer, status, reason) => {
    const api = await pets(answer, status === 504 ? { timeout: 300 } : {})
    expect(await api('GET /pets/1')).toMatchObject({ status, json: { detail: expect.stringContaining(reason) } })
    expect(await api.close()).toMatchObject({ unanswered: 1, violations: [] })
  })

  test('is not blamed for a 404 where the client left out the base path', async () => {
    const api = await pets(answering(404, {}))
    await api('DELETE /pets')
    expect(api.found()).toEqual(['client wrong method'])
  })

  test('is let go when the client leaves', async () => {
    const api = await pets(() => outgoing.destroy())
    const outgoing = begin(api, '/pets/1').end()
    await until(() => expect(api.upstream.seen[0].socket.destroyed).toBe(true))
    await until(() => expect(api.entries).toMatchObject([{ status: 499, violations: [] }]))
  })

  test('that is down is a 502', async () => {
    const api = await pets(() => {})
    api.upstream.stop()
    const { status, json } = await api('POST /pets', { name: 'Rex' })
    expect([status, json.detail]).toEqual([502, `No reply from ${api.upstream.url}: the connection was refused.`])
  })
})

describe('checking', () => {
  test('finds nothing in sound traffic, and blames the client for what is rightly refused', async () => {
    const api = await orders()
    const admin = api.with(ADMIN)
    const { json: customer } = await admin('POST /customers', { email: 'a@example.com', name: 'A' })
    const { json: order } = await admin('POST /orders', { customer_id: customer.id, currency: 'EUR', lines: [] })
    const replies = [
      await admin(`POST /orders/${order.id}/place`),
      await admin('GET /orders/ord_none'),
      await admin('GET /orders', undefined, { headers: { 'orders-version': '2025-09-01' } }),
      await api('GET /_ninefold/health'),
    ]
    expect([replies.map(({ status }) => status), api.found()]).toEqual([[422, 404, 200, 200], []])

    const invalid = await admin('POST /customers', { email: 'a', name: 'A' })
    expect(violationsIn(invalid)).toEqual([
      { location: ['request', 'body', 'email'], severity: 'Error', code: 'invalid', message: expect.any(String) },
    ])
    for (const key of ['wrong', 'example-north-viewer'])
      await api.with({ 'x-api-key': key })('POST /customers', { name: 'A' })
    await api('GET /nowhere')
    expect(api.found()).toEqual([...Array(3).fill('client invalid'), 'client not found'])
  })

  test('blames both sides for a wrong request that is accepted, and still checks the reply', async () => {
    const api = await pets(answering(200, { name: 7 }))
    const reply = await api('GET /pets/1?depth=deep')
    expect(reply).toMatchObject({ status: 200, json: { name: 7 } })
    expect(violationsIn(reply).map(({ code, location }) => [code, ...location])).toEqual([
      ['invalid', 'request', 'query', 'depth'],
      ['invalid_parameter_accepted', 'response'],
      ['reply_off_schema', 'response', 'body', 'name'],
    ])
  })

  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
  ])('reads %s, and passes it on compressed', async (coding, compress) => {
    const [body, headers] = [compress('{"name":7}'), { ...JSON_TYPE, 'Content-Encoding': coding }]
    const api = await pets((incoming, response) => incoming.pipe(response.writeHead(201, headers)))
    expect(await bytesOf(await replyTo(begin(api, '/pets', { method: 'POST', headers }).end(body)))).toEqual(body)
    expect(api.found()).toEqual(['client invalid', 'service invalid_value_accepted', 'service reply_off_schema'])
  })

  test.each([
    ['identity', false],
    ['identity', true],
    ['gzip', true],
  ])('passes bodies past the ceiling unchecked (%s, errors: %s)', async (coding, errors) => {
    const text = Buffer.from(JSON.stringify({ name: 7, filling: 'x'.repeat(3_000_000) }))
    const [body, headers] = [coding === 'gzip' ? gzipSync(text) : text, { ...JSON_TYPE, 'Content-Encoding': coding }]
    const api = await pets(
      async (incoming, response) => response.writeHead(201, headers).end(await bytesOf(incoming)),
      { errors },
    )
    const back = await bytesOf(await replyTo(begin(api, '/pets', { method: 'POST', headers }).end(body)))
    expect(back.equals(body)).toBe(true)
    expect(await api.close()).toMatchObject({
      violations: [],
      unchecked: ['request', 'reply'].map((side) => ({ reason: `the ${side}’s body is larger than 1 MiB` })),
    })
  })

  test('checks a slow reply once it has passed', async () => {
    let finish = () => {}
    const api = await pets((_, response) => {
      response.writeHead(200, JSON_TYPE).write('{"name":')
      finish = () => response.end('7}')
    })
    const reply = await replyTo(begin(api, '/pets/1').end())
    finish()
    expect(String(await bytesOf(reply))).toBe('{"name":7}')
    await until(() => expect(api.found()).toEqual(['service reply_off_schema']))
  })

  test('checks a stream event by event, and ends it on closing', async () => {
    const api = await pets((_, response) =>
      response
        .writeHead(200, { 'Content-Type': 'text/event-stream' })
        .write('event: born\ndata: 1\n\nevent: lost\ndata: 2\n\n'),
    )
    expect(String(await once(await replyTo(begin(api, '/news').end()), 'data'))).toContain('event: born')
    await until(() => expect(api.found()).toEqual(['service reply_off_schema']))
    expect((await api.close()).requests).toBe(1)
  })

  test('holds the stated stream to part 6', async () => {
    const api = await orders()
    const stream = await replyTo(begin(api, '/events', { headers: ADMIN }).end())
    const { json } = await api.with(ADMIN)('POST /customers', { email: 'a@example.com', name: 'A' })
    await api.with(ADMIN)('POST /orders', { customer_id: json.id, currency: 'EUR', lines: [] })
    let text = ''
    stream.on('data', (chunk) => {
      text += chunk
    })
    await until(() => expect(text).toMatch(/data: .*\n\n/))
    expect(await api.close()).toMatchObject({ violations: [], unchecked: [] })

    const wrong = await upstreamOf((_, response) =>
      response
        .writeHead(200, { 'Content-Type': 'text/event-stream' })
        .end(text.replace('"EUR"', '"XXX"') + text.replaceAll('order.created', 'x')),
    )
    const other = await proxyOf(ORDERS, wrong.url)
    await other.with(ADMIN)('GET /events')
    await until(() => expect(other.found()).toEqual(['service reply_off_schema', 'service event_unexpected']))
  })

  test('keeps secrets and bodies out of what it reports', async () => {
    const api = await pets((incoming, response) => {
      const body = { password: 'hunter-two', other: 'private' }
      const replies = {
        '/pets/1': [200, { ...body, name: 'Rex' }],
        '/pets/2': [500, body],
        '/pets/3': [200, { name: body }],
      }
      answering(...replies[incoming.url.split('?')[0]])(incoming, response)
    })
    for (const id of [1, 2, 3]) await api(`GET /pets/${id}?api_key=hunter-three`)
    expect(api.found()).toHaveLength(3)
    expect(JSON.stringify([api.entries, await api.close()])).not.toMatch(/hunter|private/)
  })
})

describe('--errors', () => {
  test('answers a breaking request as the service would, without asking it', async () => {
    const api = await orders({ errors: true })
    const direct = clientFor(api.service.url)
    const cases = [
      ['POST /customers', { email: 'a', name: 'A' }, { headers: ADMIN }],
      ['POST /customers', undefined, { headers: { ...ADMIN, ...JSON_TYPE }, body: '{' }],
      ['POST /customers', undefined, { headers: { ...ADMIN, 'content-type': 'text/plain' }, body: 'a' }],
      ['POST /customers', { name: 'x'.repeat(2_000_000) }, { headers: { ...ADMIN, connection: 'keep-alive' } }],
      ['GET /orders?limit=0', undefined, { headers: ADMIN }],
      ['GET /orders', undefined, { headers: { ...ADMIN, 'orders-version': '2024-01-15' } }],
      ['PUT /orders', undefined, { headers: ADMIN }],
      ['GET /orders'],
      ['GET /nowhere'],
    ]
    const gist = ({ status, json: { error }, headers }) => [
      status,
      error.code,
      error.fields.map(({ path }) => path),
      headers.allow,
    ]
    const refused = await Promise.all(cases.map((each) => api(...each)))
    expect(api.service.logged.filter(({ kind }) => kind === 'request')).toEqual([])
    expect(refused.map(gist)).toEqual((await Promise.all(cases.map((each) => direct(...each)))).map(gist))
  })

  test('uses the error that OpenAPI declares, and turns a breaking reply into a 500', async () => {
    const api = await pets(answering(201, {}), { errors: true })
    expect(await api('POST /pets', {})).toMatchObject({
      status: 400,
      json: { message: expect.stringContaining('/name') },
    })
    expect(api.upstream.seen).toEqual([])
    const reply = await api('POST /pets', { name: 'Rex' })
    expect(reply).toMatchObject({ status: 500, json: { validation: violationsIn(reply) } })
    expect(violationsIn(reply)).toMatchObject([{ location: ['response', 'body', 'name'] }])
  })
})

describe('the command', () => {
  test('logs each violation with its line, and sums up on exit', async () => {
    const { url } = await upstreamOf(answering(200, { name: 7 }))
    const running = await start(['proxy', petsFile(), url], { env: { NINEFOLD_PORT: '0' } })
    for (const id of [1, 2]) await clientFor(running.url)(`GET /v1/pets/${id}`)
    const { status, stdout, stderr } = await running.stop('SIGINT')
    const line = PETS.split('\n').indexOf('        name: { type: string }') + 1
    expect(stderr).toMatch(new RegExp(`error: service, reply_off_schema: /name .*got 7 \\(.*pets.yaml:${line}:`))
    expect(stdout).toMatch(/service error reply_off_schema: Pet.name\n.*\n +seen +2 times, at GET \/pets\/\{id\}/)
    expect(stdout).toContain('2 violations by the service; 2 requests; 1 of 5 endpoints reached')
    expect(status).toBe(1)
  })

  test('finishes a request under way, and writes JSON', async () => {
    const upstream = await upstreamOf((...both) => setTimeout(answering(200, { name: 'Rex' }), 400, ...both))
    const output = scratch().file('summary.json', '')
    const running = await start(['proxy', petsFile(), upstream.url, '-p', '0', '--log', 'json', '--json', '-o', output])
    const reply = clientFor(running.url)('GET /pets/1')
    await until(() => expect(upstream.seen).toHaveLength(1))
    const { status, stderr } = await running.stop('SIGTERM')
    expect([status, (await reply).status]).toEqual([0, 200])
    expect(JSON.parse(stderr.split('\n').find((text) => text.startsWith('{')))).toMatchObject({
      path: '/pets/1',
      violations: [],
    })
    expect(JSON.parse(readFileSync(output, 'utf8')).endpoints).toContainEqual({
      name: 'GET /pets/{id}',
      requests: 1,
      statuses: { 200: 1 },
    })
  })

  test('refuses an address that is none, or its own', async () => {
    const upstream = await upstreamOf(() => {})
    upstream.stop()
    expect(await run(['proxy', ORDERS, 'localhost'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no http or https address'),
    })
    const own = await run(['proxy', ORDERS, upstream.url, '-p', new URL(upstream.url).port])
    expect(own).toMatchObject({ status: 2, stderr: expect.stringContaining('own address') })
  })
})

describe('a command line of Prism’s', () => {
  async function started(answer, flags) {
    const upstream = await upstreamOf(answer)
    const args = flags.split(' ').map((arg) => ({ SPEC: petsFile(), URL: upstream.url })[arg] ?? arg)
    const running = await start(['proxy', '-p', '0', ...args])
    return Object.assign(clientFor(running.url), running, { upstream })
  }
  const asking = (origin) => ({ headers: { origin, 'access-control-request-method': 'POST' } })
  const allowed = ({ headers }) => headers['access-control-allow-origin']
  const [LOCAL, FAR] = ['http://localhost:3000', 'https://app.example']

  test.each([
    ['SPEC URL', LOCAL, undefined],
    ['SPEC --cors URL', LOCAL, FAR],
    ['--cors true SPEC URL -m false', LOCAL, FAR],
    [`SPEC URL --cors ${FAR}`, undefined, FAR],
    ['SPEC --cors false URL', undefined, undefined],
  ])('answers CORS with %s', async (flags, local, far) => {
    const api = await started(answering(200, { name: 'Rex' }), flags)
    for (const [origin, expected] of [
      [LOCAL, local],
      [FAR, far],
    ]) {
      const preflight = await api('OPTIONS /pets', undefined, asking(origin))
      expect([preflight.status, allowed(preflight)]).toEqual([expected ? 204 : 200, expected])
      expect(allowed(await api('GET /pets/1', undefined, { headers: { origin } }))).toBe(expected)
    }
  })

  test('leaves a service’s own CORS alone, unless origins are named', async () => {
    const own = (_, response) => response.writeHead(204, { 'Access-Control-Allow-Origin': 'https://own.example' }).end()
    const [silent, named] = [await pets(own), await pets(own, { cors: ['*'] })]
    for (const line of ['OPTIONS /pets', 'GET /anything/a']) {
      expect(allowed(await silent(line, undefined, asking(LOCAL)))).toBe('https://own.example')
      expect(allowed(await named(line, undefined, asking(LOCAL)))).toBe(LOCAL)
    }
  })

  test('answers a 501 as a mock would', async () => {
    const api = await started(answering(501, {}), 'SPEC URL -d --seed 7 --ignoreExamples --errors=false -v warn')
    const sample = await api('GET /v1/pets/1')
    expect(sample).toMatchObject({ status: 200, headers: { 'ninefold-source': 'generated' } })
    expect(sample.json.name).toEqual(expect.any(String))
    expect((await api('GET /v1/pets/1')).json).toEqual(sample.json)
    expect((await api('POST /pets', { name: 'Rex' }, { headers: { prefer: 'code=400' } })).json).toHaveProperty(
      'message',
    )
    expect((await api.stop('SIGTERM')).status).toBe(0)

    const strict = await started(answering(501, {}), 'SPEC URL')
    expect((await strict('POST /pets', { name: 7 })).status).toBe(400)
    expect((await strict('GET /unknown')).status).toBe(501)
    expect((await (await started(answering(501, {}), 'SPEC URL --no-mock'))('GET /pets/1')).status).toBe(501)
  })

  test('passes an invalid request on with --validate-request=false, and logs from a level', async () => {
    const flags = 'SPEC URL --errors --validate-request=false --verboseLevel=error --multiprocess'
    const api = await started(answering(201, { name: 'Rex' }), flags)
    const reply = await api('POST /pets', { name: 7 })
    expect([reply.status, reply.headers['sl-violations']]).toEqual([201, undefined])
    expect((await api('GET /unknown')).status).toBe(404)
    const { stderr } = await api.stop('SIGTERM')
    expect(stderr).toContain('GET /unknown')
    expect(stderr).not.toContain('POST /pets')
  })

  test('reaches the service through --upstream-proxy', async () => {
    const between = await upstreamOf((incoming, response) => incoming.pipe(response.writeHead(201, JSON_TYPE)))
    const api = await started(echo, `SPEC URL --upstream-proxy ${between.url.replace('//', '//ann:pw@')}`)
    expect((await api('POST /pets?a=1', { name: 'Rex' })).json).toEqual({ name: 'Rex' })
    expect(between.seen).toMatchObject([
      { url: `${api.upstream.url}/pets?a=1`, headers: { 'proxy-authorization': `Basic ${btoa('ann:pw')}` } },
    ])
    expect(api.upstream.seen).toEqual([])
  })

  test('asks that proxy for a tunnel to an https service', async () => {
    const [between, service] = [await upstreamOf(echo), await upstreamOf(echo)]
    const asked = []
    between.server.on('connect', ({ url }, socket) => socket.end('HTTP/1.1 403 No\r\n\r\n', () => asked.push(url)))
    const api = await proxyOf(petsFile(), service.url.replace('http', 'https'), { upstreamProxy: new URL(between.url) })
    expect((await api('GET /pets/1')).status).toBe(403)
    expect(asked).toEqual([new URL(service.url).host])
  })
})

test.each([
  ['', '/v2/pets/1'],
  ['/api/v1', '/api/v2/pets/1'],
  ['/api', '/api/pets/1'],
])('a request under another server’s base path is checked, and goes to "%s"', async (prefix, expected) => {
  const upstream = await upstreamOf(answering(200, { name: 7 }))
  const file = scratch().file('pets.yaml', PETS.replace("/v1' }", "/v1' }, { url: /v2 }"))
  const api = await proxyOf(file, upstream.url + prefix)
  await api('GET /v2/pets/1')
  expect([upstream.seen[0].url, api.found()]).toEqual([expected, ['service reply_off_schema']])
})
