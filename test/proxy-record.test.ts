import { once } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { createServer, get } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { readHar } from '../src/har/read-har.js'
import { loadContract } from '../src/load/load.js'
import { proxy } from '../src/proxy/proxy.js'
import { basic, bearer, clientFor } from './support/client.js'
import { run, scratch, start } from './support/command.js'

const CONTRACT = `openapi: 3.1.0
info: { title: Things, version: '1' }
paths:
  /things:
    get:
      parameters: [{ name: depth, in: query, schema: { type: integer } }]
      responses: { '200': { description: All, content: { application/json: { schema: { type: array } } } } }
components:
  securitySchemes:
    door: { type: apiKey, in: header, name: X-Door }
`
const JSON_TYPE = { 'Content-Type': 'application/json' }
const TOKEN = 'k7/Qz+4f9a8b7c6d5e4f3a=='

async function serviceOf(answer) {
  const server = createServer(answer)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

async function echo(request, response) {
  const body = await buffer(request)
  response.setHeader('Content-Type', request.headers['content-type'] ?? 'text/plain').end(body)
}

/** A client of a recording proxy. `finish` stops the proxy and reads the recording. */
async function recording(answer, { file = join(scratch().folder, 'traffic.har'), ...options } = {}) {
  const service = await serviceOf(answer)
  const running = await proxy(await loadContract(scratch().file('things.yaml', CONTRACT)), new URL(service), {
    ...{ host: '127.0.0.1', port: 0, timeout: 20_000, maxBody: 4096, report: () => {} },
    onFault: (error) => expect.soft(error).toBeUndefined(),
    record: { file, version: '1' },
    ...options,
  })
  onTestFinished(() => running.close())
  const finish = async () => {
    await running.close()
    return (await readHar([file])).entries
  }
  return Object.assign(clientFor(running.url), { url: running.url, service, file, finish })
}

describe('what is recorded', () => {
  test('is the service’s side, decoded', async () => {
    const api = await recording((_, response) =>
      response.writeHead(200, { ...JSON_TYPE, 'Content-Encoding': 'gzip' }).end(gzipSync('{"id": 9007199254740993}')),
    )
    const { headers } = await api('GET /things?depth=1', undefined, { headers: { origin: 'http://localhost:3000' } })
    expect(Object.keys(headers)).toEqual(expect.arrayContaining(['sl-violations', 'access-control-allow-origin']))
    const [{ origin, search, request, reply }] = await api.finish()
    expect([origin, search, `http://${request.headers.host}`]).toEqual([api.service, 'depth=1', api.service])
    expect(Object.keys(reply.headers).join()).not.toMatch(/sl-violations|access-control/)
    expect(String(reply.body)).toBe('{"id": 9007199254740993}')
  })

  test('is none of the proxy’s own answers', async () => {
    const api = await recording(
      ({ url }, response) => response.writeHead(url.endsWith('5') ? 501 : 200, JSON_TYPE).end('{}'),
      { errors: true, cors: ['*'], sampleFor: async () => ({ status: 200, headers: {}, body: '[]' }) },
    )
    const headers = { origin: 'https://a.test', 'access-control-request-method': 'GET' }
    await api('OPTIONS /things', undefined, { headers })
    for (const depth of ['x', 5]) await api(`GET /things?depth=${depth}`)
    expect((await api('GET /things')).status).toBe(500)
    await api.finish()
    const { entries } = JSON.parse(readFileSync(api.file, 'utf8')).log
    expect(entries).toMatchObject([{ response: { status: 200, content: { text: '{}' } } }])
  })

  test('has large bodies by their size, and binary ones whole', async () => {
    const api = await recording(echo)
    await api('POST /large', 'x'.repeat(100_000))
    const body = Buffer.from([0xff, 0, 0x80])
    await api('POST /binary', undefined, { body, headers: { 'content-type': 'application/octet-stream' } })
    const bodies = (await api.finish()).flatMap(({ request, reply }) => [request.body, reply.body])
    expect(bodies).toEqual([undefined, undefined, body, body])
    expect(JSON.parse(readFileSync(api.file, 'utf8')).log.entries[0].response.content.size).toBe(100_002)
  })

  test('has the whole events of a stream that is open when the proxy stops', async () => {
    const api = await recording((_, response) =>
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('data: {"secret":"abc"}\n\ndata: {"sec'),
    )
    const [reply] = await once(get(`${api.url}/events`), 'response')
    await once(
      reply.on('error', () => {}),
      'data',
    )
    expect(String((await api.finish())[0].reply.body)).toBe('data: {"secret":"masked-1"}\n\n')
  })
})

describe('masking', () => {
  test('follows an issued token, and tells callers apart', async () => {
    const api = await recording(({ url }, response) =>
      response
        .writeHead(200, { ...JSON_TYPE, 'Set-Cookie': `sid=${encodeURIComponent(TOKEN)}; Path=/; HttpOnly` })
        .end(JSON.stringify(url === '/token' ? { said: `use ${TOKEN}.`, access_token: TOKEN } : {})),
    )
    await api('POST /token', undefined, { headers: basic('ann', 'swordfish') })
    await api(`GET /a/${encodeURIComponent(TOKEN)}?key=k&page_token=p&q=swordfish`, undefined, {
      headers: { ...bearer(TOKEN), cookie: 'a=1; b=2', 'x-door': 'open', 'idempotency-key': 'once' },
    })
    const [first, second] = await api.finish()
    expect(first.request.headers).toMatchObject(basic('masked-1', 'masked-2'))
    expect(first.reply.headers['set-cookie']).toBe('sid=masked-3; Path=/; HttpOnly')
    expect(JSON.parse(first.reply.body)).toEqual({ said: 'use masked-3.', access_token: 'masked-3' })
    expect([second.path, second.search]).toEqual(['/a/masked-3', 'key=masked-4&page_token=p&q=masked-2'])
    expect(second.request.headers).toMatchObject({
      authorization: 'Bearer masked-3',
      cookie: 'a=masked-5; b=masked-6',
      'x-door': 'masked-7',
      'idempotency-key': 'once',
    })
    expect(readFileSync(api.file, 'utf8')).not.toMatch(/swordfish|4f9a8b/)
  })

  const FORM = 'application/x-www-form-urlencoded'
  const part = (value) => `--B\r\nContent-Disposition: form-data; name="password"\r\n\r\n${value}\r\n--B--\r\n`
  test.each([
    ['application/json', '{"a":[{"password":"x\\"y","n":1}]}', '{"a":[{"password":"masked-1","n":1}]}'],
    ['application/json', '{"password":"hunter2",', '{"password":"masked-1",'],
    ['application/json', '{"pin":1234,"token":null}', '{"pin":"masked-1","token":null}'],
    ['application/json', '{"token":{"id":"t","value":"v"}}', '{"token":{"id":"t","value":"masked-1"}}'],
    ['application/json', '{"key":"red","b":{"key":"a1b2c3d4e5f6a7b8"}}', '{"key":"red","b":{"key":"masked-1"}}'],
    ['application/json', '{"a":"{\\"secret\\":\\"s\\"}"}', '{"a":"{\\"secret\\":\\"masked-1\\"}"}'],
    ['application/json', '["pg://u:p@db/?sig=s&a=1"]', '["pg://masked-1:masked-2@db/?sig=masked-3&a=1"]'],
    ['application/json', '{"errors":{"password":["is too short"]}}', '{"errors":{"password":["is too short"]}}'],
    [FORM, 'grant_type=password&password=password&a=b+c', 'grant_type=password&password=masked-1&a=b+c'],
    [FORM, '{"password":"p"}', '{"password":"masked-1"}'],
    ['multipart/form-data; boundary=B', part('p'), part('masked-1')],
    ['text/xml', '<a token="t"><password>p</password></a>', '<a token="masked-2"><password>masked-1</password></a>'],
  ])('in %s: %s', async (type, body, masked) => {
    const api = await recording(echo)
    expect((await api('POST /echo', undefined, { body, headers: { 'content-type': type } })).text).toBe(body)
    const [{ request, reply }] = await api.finish()
    expect([String(request.body), String(reply.body)]).toEqual([masked, masked])
  })
})

describe('the file', () => {
  test('of an earlier run is kept, and shares no alias with the new one', async () => {
    const file = scratch().file('traffic.har', '')
    for (const token of ['first', 'second']) {
      const api = await recording(echo, { file })
      await api.with(bearer(token))('GET /things')
      await api.finish()
      expect(statSync(file).mode & 0o777).toBe(0o600)
    }
    const { entries } = await readHar([`${file}.1.bak`, file])
    expect(entries.map(({ request }) => request.headers.authorization)).toEqual(['Bearer masked-1', 'Bearer masked-2'])
  })

  test('is refused if it is something else', async () => {
    const [contract, service] = [scratch().file('things.yaml', CONTRACT), await serviceOf(echo)]
    const { status, stderr } = await run(['proxy', contract, service, '-p', '0', '--record', contract])
    expect([status, stderr]).toEqual([2, expect.stringContaining('is not a HAR file')])
    expect(readFileSync(contract, 'utf8')).toBe(CONTRACT)
  })

  test('is whole while the command runs, which names the next step', async () => {
    const { folder, file } = scratch()
    const args = ['proxy', file('things.yaml', CONTRACT), await serviceOf(echo), '-p', '0', '--record', 'traffic.har']
    const { url, stop } = await start(args, { cwd: folder })
    for (const count of [1, 2]) {
      await clientFor(url)('GET /things')
      await vi.waitFor(() =>
        expect(JSON.parse(readFileSync(join(folder, 'traffic.har'), 'utf8')).log.entries).toHaveLength(count),
      )
    }
    const { stdout } = await stop('SIGTERM')
    expect(stdout).toContain('Recorded 2 exchanges in traffic.har')
    expect(stdout.match(/ninefold learn traffic.har -o contract.md/g)).toHaveLength(2)
  })

  test('needs no contract, and then says nothing of checks', async () => {
    const { folder } = scratch()
    const args = ['proxy', await serviceOf(echo), '-p', '0', '--cors', 'http://127.0.0.1:3000']
    const { url, stop } = await start([...args, '--record', 'traffic.har'], { cwd: folder })
    expect((await clientFor(url)('POST /anything', { a: 1 })).json).toEqual({ a: 1 })
    const { stdout, stderr, status } = await stop('SIGTERM')
    expect([status, stdout]).toEqual([0, expect.stringContaining('Recorded 1 exchange in traffic.har')])
    expect(stdout + stderr).not.toMatch(/not checked|violation/)
    expect((await run(args.slice(0, 2))).stderr).toContain('give the URL alone with --record')
  })
})
