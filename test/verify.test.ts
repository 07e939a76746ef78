import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { promisify } from 'node:util'
import { describe, expect, onTestFinished, test } from 'vitest'
import { verify } from '../src/api/verify.js'
import { run, scratch } from './support/command.js'
import { contractOf, mocked } from './support/service.js'
import { changed, example, fileOf, findingsIn, listening, serving } from './support/verify.js'

const NOTES = {
  resources: {
    Note: 'Field | Type | Required | Allowed values | Server sets | Rules\nid | string | yes | | `uuid()` | id\ntext | string | yes | 1..10 | |',
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /notes | create Note | Note | 201 | Note
    GET | /notes/{id} | read Note | | 200 | Note
    PATCH | /notes/{id} | update Note | Note | 200 | Note
    DELETE | /notes/{id} | delete Note | | 204 |`,
  authentication: 'Scheme | Kind | Where\nkey | API key | query key',
}
const notes = contractOf(NOTES)
const callers = [{ id: 'ada', roles: [], secret: 'a-long-secret' }]
const callersFile = () => fileOf(JSON.stringify(callers), 'callers.json')

describe('the command', () => {
  test('reports one finding for one cause, in each form, with its line and without the secret', async () => {
    const url = await serving(changed(notes, ['1..10', '1..11']), callers)
    const { folder } = scratch()
    const flags = [
      '--callers',
      callersFile(),
      '--seed',
      '1',
      '--junit',
      `${folder}/junit.xml`,
      '--html',
      `${folder}/report.html`,
    ]
    const { status, stdout } = await run(['verify', fileOf(notes), '--url', url, ...flags])
    const [junit, html] = ['junit.xml', 'report.html'].map((name) => readFileSync(`${folder}/${name}`, 'utf8'))
    expect(status).toBe(1)
    expect(stdout.match(/^failed .*/gm)).toEqual(['failed invalid_value_accepted: Note.text'])
    expect(stdout).toContain(`contract.md:${notes.split('\n').findIndex((line) => line.includes('1..10')) + 1}:`)
    expect(stdout.match(/^\d {2}\w/gm)).toHaveLength(9)
    expect(junit).toContain('failures="1"')
    expect(html).toContain('invalid_value_accepted: Note.text')
    expect(stdout + junit + html).not.toContain('a-long-secret')
  })

  test('gives commands that reproduce a finding', async () => {
    const baseUrl = await serving(changed(notes, ['1..10', '1..11']), callers)
    const { checks, leftBehind } = await verify(fileOf(notes), {
      baseUrl,
      callers,
      seed: 1,
      endpoints: ['POST /notes'],
    })
    const { reproduce } = checks.find(({ outcome }) => outcome === 'failed')
    const env = { ...process.env, ADA_SECRET: 'a-long-secret', no_proxy: '127.0.0.1' }
    const { stdout } = await promisify(execFile)('sh', ['-c', reproduce.join('\n')], { env, cwd: scratch().folder })
    expect(JSON.parse(stdout).text).toHaveLength(11)
    expect(leftBehind).toBe(0)
  })

  test('sends nothing for a contract that states nothing', async () => {
    const seen = []
    const url = await listening((request, response) => response.end(String(seen.push(request.url))))
    const { status, stdout } = await run([
      'verify',
      fileOf('## 1. What the service does\n\nNot shown.\n'),
      '--url',
      url,
      '--json',
    ])
    expect([status, seen, JSON.parse(stdout).checks.every(({ outcome }) => outcome === 'open')]).toEqual([3, [], true])
  })

  test.each([
    [[], 'needs the address'],
    [['--url', 'localhost:80'], 'no http or https address'],
    [['--url', 'http://127.0.0.1:1', '--part', 'stats'], 'Did you mean "states"?'],
    [['--url', 'http://127.0.0.1:1', '--max-time', 'soon'], 'such as 30s'],
  ])('cannot run with %j', async (flags, message) => {
    const { status, stderr } = await run(['verify', fileOf(notes), ...flags])
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)])
  })
})

describe('a sound service', () => {
  async function verified(parts) {
    const text = contractOf({ ...NOTES, ...parts })
    return verify(fileOf(text), { baseUrl: await serving(text, callers), callers, seed: 1 })
  }

  test.each([
    ['in a key', { errors: { '${code}': '${message}' } }],
    ['after braces of its own', { error: "${{'about': {'status': status}, 'text': message}}" }],
  ])('has no finding where a template has a value %s', async (_, body) => {
    const tables = 'Condition | Status | Code\ninvalid | 422 | bad\nnot found | 404 | gone'
    expect(findingsIn(await verified({ errors: { tables, 'Error body': body } }))).toEqual([])
  })

  test('is left with none of the records that exceeded a rate', async () => {
    const limits = 'Limit | Value | Applies to\nRate | 20 per second per caller | create Note'
    const text = contractOf({ ...NOTES, limits })
    const baseUrl = await serving(text, callers)
    const { checks, leftBehind } = await verify(fileOf(text), { baseUrl, callers, seed: 1, parts: ['limits'] })
    expect([checks.find(({ name }) => name === 'rate_not_enforced').outcome, leftBehind]).toEqual(['passed', 0])
  })
})

describe('a broken service', () => {
  async function speaking(onConnection) {
    const sockets = []
    const server = createServer((socket) => sockets.push(socket.on('error', () => {})) && onConnection(socket)).listen(
      0,
      '127.0.0.1',
    )
    await once(server, 'listening')
    onTestFinished(() => server.close() && sockets.map((socket) => socket.destroy()))
    return `http://127.0.0.1:${server.address().port}`
  }

  test.each([
    ['hangs', () => {}, 'no whole reply'],
    ['speaks garbage', (socket) => socket.end('SSH-2.0\r\n'), 'not HTTP'],
    ['hangs up', (socket) => socket.destroy(), 'connection was closed'],
  ])('that %s cannot be reached', async (_, onConnection, message) => {
    await expect(
      verify(fileOf(notes), { baseUrl: await speaking(onConnection), callers, maxTime: '1s' }),
    ).rejects.toThrow(message)
  })

  test.each(['null', '[[]]', '{"id":{"__proto__":1},"text":[]}', '\u0000<html>'])(
    'that answers %j to everything has findings',
    async (body) => {
      const baseUrl = await listening((_, response) =>
        response.writeHead(200, { 'content-type': 'application/json' }).end(body),
      )
      const orders = example('orders')
      const report = await verify(fileOf(orders.text), {
        baseUrl,
        callers: orders.callers,
        seed: 1,
        endpoints: ['list Order', 'pay Order'],
      })
      expect(findingsIn(report)).not.toEqual([])
    },
  )

  test('is not followed where it redirects', async () => {
    const seen = []
    const elsewhere = await listening((request, response) => response.end(String(seen.push(request.url))))
    const baseUrl = await listening((_, response) => response.writeHead(307, { location: `${elsewhere}/notes` }).end())
    const report = await verify(fileOf(notes), { baseUrl, callers })
    expect([seen, findingsIn(report)]).toEqual([[], expect.arrayContaining([expect.stringContaining('307')])])
  })
})

describe('plain OpenAPI', () => {
  const pet = {
    type: 'object',
    required: ['id', 'name'],
    properties: {
      id: { type: 'integer', readOnly: true },
      name: { type: 'string', maxLength: 5 },
      photo: { type: 'string', format: 'uri', example: 'https://photos.test/1' },
    },
  }
  const json = { 'application/json': { schema: { $ref: '#/components/schemas/Pet' } } }
  const links = { pet: { operationId: 'getPet', parameters: { id: '$response.body#/id' } } }
  const parameters = [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }]
  const openapi = JSON.stringify({
    openapi: '3.0.3',
    info: { title: 'Pets', version: '1' },
    security: [{ key: [] }],
    paths: {
      '/pets': {
        post: {
          requestBody: { required: true, content: json },
          responses: { 201: { description: '', content: json, links } },
        },
      },
      '/pets/{id}': {
        get: { operationId: 'getPet', parameters, responses: { 200: { description: '', content: json } } },
      },
    },
    components: { schemas: { Pet: pet }, securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } } },
  })
  const namesOf = ({ checks }, outcome) => [
    ...new Set(checks.filter((check) => check.outcome === outcome).map(({ name }) => name)),
  ]

  test('passes on mock, with what is inferred too', async () => {
    const file = fileOf(openapi, 'pets.json')
    const report = await verify(file, {
      baseUrl: (await mocked(file, { callers })).url,
      headers: { 'X-Key': 'a-long-secret' },
      infer: true,
      strict: true,
    })
    expect(findingsIn(report)).toEqual([])
    expect(namesOf(report, 'passed')).toEqual(
      expect.arrayContaining(['broken_link', 'write_not_stored', 'credential_ignored', 'invalid_value_accepted']),
    )
  })

  test('fails on what is declared, warns of what is inferred, and sends no address that leads anywhere', async () => {
    const bodies = []
    const baseUrl = await listening(async (request, response) => {
      bodies.push(Buffer.concat(await request.toArray()).toString())
      response
        .writeHead(request.method === 'POST' ? 201 : 404, { 'content-type': 'application/json' })
        .end('{"id":7,"name":"Too long"}')
    })
    const report = await verify(fileOf(openapi, 'pets.json'), { baseUrl, callers, infer: true })
    expect(namesOf(report, 'failed')).toEqual(
      expect.arrayContaining(['reply_off_schema', 'invalid_value_accepted', 'broken_link', 'credential_ignored']),
    )
    expect(namesOf(report, 'warned')).toContain('wrong_value')
    expect(new Set(bodies.join().match(/(?<=:\/\/)[\w.]+/g))).toEqual(new Set(['ninefold.invalid']))
  })
})

describe('limits of time', () => {
  const keeping = (time) =>
    contractOf({
      ...NOTES,
      events: 'Event | When\nnoted | create Note\n\nSetting | Value\nStream | /events',
      limits: `Limit | Value\nTime-out | 5 seconds\nEvents kept | ${time}`,
    })

  test.each([
    ['7 days', '7 days', 'skipped'],
    ['10 seconds', '10 seconds', 'passed'],
    ['10 seconds', '3 seconds', 'failed'],
  ])('events kept for %s, and served for %s, are %s', { timeout: 60_000 }, async (stated, served, outcome) => {
    const baseUrl = await serving(keeping(served), callers)
    const { checks } = await verify(fileOf(keeping(stated)), { baseUrl, callers, seed: 1 })
    expect(checks.filter(({ part, name }) => part === 'limits' && name !== 'open')).toMatchObject([
      { name: 'event_forgotten', outcome },
      {
        name: 'time_out_ignored',
        outcome: 'skipped',
        message: expect.stringContaining('cannot make the service slow'),
      },
    ])
  })
})

describe('two rates', () => {
  const rated = (read, per = 'caller') =>
    contractOf({
      ...NOTES,
      endpoints: `${NOTES.endpoints}\nGET | /notes | list Note | | 200 | Note`,
      limits: `Limit | Value | Applies to\nRate | 5 per second per caller | list Note\nRate | ${read} per second per ${per} | read Note`,
    })
  const some = (count) =>
    Array.from({ length: count }, (_, id) => ({ id: `c${id}`, roles: [], secret: `secret-${id}` }))
  const outcomes = async (served, callers) => {
    const baseUrl = await serving(served, callers)
    const { checks } = await verify(fileOf(rated(20)), { baseUrl, callers, seed: 1, parts: ['limits'] })
    return checks.filter(({ name }) => name.startsWith('rate_')).map(({ name, outcome }) => `${name} ${outcome}`)
  }

  // Four callers let the two checks wait side by side. With fewer, one follows the other.
  test.each([1, 2, 4])('both hold with %i callers', { timeout: 60_000 }, async (count) => {
    expect(new Set(await outcomes(rated(20), some(count)))).toEqual(
      new Set(['rate_not_enforced passed', 'rate_too_tight passed']),
    )
  })

  test.each([
    ['rate_not_enforced', rated(200)],
    ['rate_too_tight', rated(10)],
    ['rate_too_tight', rated(20, 'address')],
  ])('side by side, %s is found in the second', { timeout: 60_000 }, async (name, served) => {
    expect((await outcomes(served, some(4))).filter((line) => line.endsWith('failed'))).toEqual([`${name} failed`])
  })
})
