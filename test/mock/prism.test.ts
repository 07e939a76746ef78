import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { inProject, run, scratch, start } from '../support/command.js'
import {
  clientOf,
  integer,
  json,
  list,
  mocked,
  object,
  plainOpenApi,
  ref,
  string,
  time,
} from '../support/plain-openapi.js'

const QUOTE = object({ 'text!': string, 'amount!': integer, 'at!': time })
const examples = {
  usual: { value: { text: 'Hi', amount: 1, at: '2020-01-01T00:00:00Z' } },
  broken: { value: { text: 5 } },
}
const QUOTES = { 'POST /quote': { responses: { 200: json(QUOTE, { examples }) } } }

async function started(...flags) {
  const service = await start(['mock', ...flags, plainOpenApi(QUOTES), '-p=0'])
  return Object.assign(clientOf(service.url), service)
}

describe('Prism’s flags', () => {
  test.each([
    [['-d'], 'generated'],
    [['-d', 'true'], 'generated'],
    [['-d', 'false'], 'example'],
    [['--dynamic=false', '--errors=false', '-m', 'false'], 'example'],
    [['--no-dynamic', '--verboseLevel=error'], 'example'],
    [['--ignoreExamples'], 'generated'],
  ])('%j gives the %s reply', async (flags, source) => {
    expect((await (await started(...flags))('POST /quote')).headers['ninefold-source']).toBe(source)
  })

  test.each([
    [['--cors'], true],
    [['--cors', 'true'], true],
    [['--cors', 'false'], false],
    [['--cors=false'], false],
    [['--cors', 'http://localhost:3000'], true],
  ])('with %j a page may call: %s', async (flags, may) => {
    const { headers } = await (await started(...flags))('POST /quote', undefined, { origin: 'http://localhost:3000' })
    expect('access-control-allow-origin' in headers).toBe(may)
  })

  test('each that changes nothing says so in one line', async () => {
    const { stop } = await started('-m', '--validate-request', 'false', '--json-schema-faker-fillProperties=false')
    expect((await stop()).stderr.match(/--\S+(?= changes nothing)/g)).toEqual([
      '--multiprocess',
      '--validate-request',
      '--json-schema-faker-fillProperties',
    ])
  })

  test('-v leaves out what is below its level', async () => {
    const api = await started('-v', 'warn')
    await api('POST /quote')
    await api('GET /nowhere')
    await vi.waitUntil(() => api.output.stderr.includes('/nowhere'))
    expect(api.output.stderr).not.toContain('/quote')
  })

  test('an example that breaks its schema is marked, and with --errors is a 500', async () => {
    const prefer = (api, name) => api('POST /quote', undefined, { prefer: `example=${name}` })
    const [usual, strict] = await Promise.all([started(), started('--errors')])
    expect(await prefer(usual, 'broken')).toMatchObject({
      status: 200,
      headers: { 'sl-violations': expect.stringContaining('"text"') },
    })
    expect([(await prefer(strict, 'broken')).status, (await prefer(strict, 'usual')).status]).toEqual([500, 200])
  })
})

describe('generated replies', () => {
  test('are the same for the same seed', async () => {
    const api = await mocked(QUOTES)
    const asked = async (seed) => (await api('POST /quote', undefined, { prefer: `dynamic=true, seed=${seed}` })).body
    expect(await asked('a')).toEqual(await asked('a'))
    expect(await asked('b')).not.toEqual(await asked('a'))
    expect((await api('POST /quote?__dynamic=true&__seed=a')).body).toEqual(await asked('a'))
  })

  test.each([{ dynamic: true, seed: 'a' }, { ignoreExamples: true }])('repeat with %j', async (options) => {
    const api = await mocked(QUOTES, {}, {}, options)
    expect((await api('POST /quote')).body).toEqual((await api('POST /quote')).body)
  })

  test.each([{ dynamic: true }, { ignoreExamples: true }])(
    'stand for a read-only list’s example with %j',
    async (options) => {
      const operations = {
        'GET /pets': { reply: list(ref('Pet')), example: [{ id: 1, name: 'From the example' }] },
        'GET /pets/{id}': { reply: ref('Pet') },
      }
      const api = await mocked(operations, { Pet: object({ 'id!': integer, 'name!': string }) }, {}, options)
      expect(JSON.stringify((await api('GET /pets')).body)).toMatch(/^(?!.*From the example)\[\{/)
    },
  )

  const FAKED = [
    ['name.firstName', { example: 'doggie' }, /^[A-Z]/],
    ['address.stateAbbr', {}, /^[A-Z]{2}$/],
    ['random.uuid', {}, /^[\da-f-]{36}$/],
    ['date.past', { format: 'date' }, /^\d{4}-\d\d-\d\d$/],
    [{ 'date.between': ['2001-01-02', '2001-12-30'] }, {}, /^2001-/],
    [{ 'finance.amount': [100, 999, 2, '$'] }, {}, /^\$\d{3}\.\d\d$/],
    [{ 'commerce.price': { min: 500, max: 600, dec: 0 } }, { type: 'integer' }, /^[56]\d\d$/],
    [{ 'datatype.number': { min: 10, max: 11 } }, {}, /^1[01]$/],
    [{ 'random.arrayElement': [['x', 'y']] }, {}, /^[xy]$/],
    [{ 'helpers.slugify': ['two words'] }, {}, /^two-words$/],
    [{ fake: '{{name.lastName}} <{{internet.email}}>' }, {}, /^[A-Z].* <\S+@example\.com>$/],
    ['image.imageUrl', {}, /^https:\/\/example\.invalid\//],
    ['internet.domainName', {}, /\.invalid$/],
    ['internet.ip', {}, /^192\.0\.2\./],
    ['phone.phoneNumber', {}, /55501\d\d$/],
    ['lorem.paragraphs', { maxLength: 12 }, /^.{1,12}$/s],
    ['no.suchMethod', { pattern: '^z+$' }, /^z+$/],
    ['person.constructor', { pattern: '^z+$' }, /^z+$/],
  ]

  test.each(FAKED)('follow x-faker: %j', async (call, more, pattern) => {
    const api = await mocked({ 'POST /quote': { reply: object({ value: { ...string, 'x-faker': call, ...more } }) } })
    expect(String((await api('POST /quote?__dynamic=true')).body.value)).toMatch(pattern)
  })
})

describe('a contract at a URL', () => {
  async function host(files) {
    const asked = []
    const server = createServer(({ url }, reply) => {
      asked.push(url)
      if (url === '/latest') reply.writeHead(302, { location: '/v2/api.json?raw=1' }).end()
      else reply.writeHead(files[url] ? 200 : 404).end(files[url])
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    return { url: `http://127.0.0.1:${server.address().port}`, asked }
  }
  const referring = ($ref) => readFileSync(plainOpenApi({ 'POST /quote': { reply: { $ref } } }), 'utf8')
  const SCHEMA = JSON.stringify(object({ 'text!': { const: 'Fetched' } }))

  test('is fetched with its relative references, after a redirect', async () => {
    const { url } = await host({
      '/v2/api.json?raw=1': referring('schemas/quote.json'),
      '/v2/schemas/quote.json': SCHEMA,
    })
    const service = await start(['mock', '--cors', `${url}/latest`, '-p', '0'])
    expect((await clientOf(service.url)('POST /quote')).body).toEqual({ text: 'Fetched' })
    expect((await service.stop('SIGTERM')).status).toBe(0)
  })

  test('needs --fetch-refs for a reference to another origin', async () => {
    const other = await host({ '/quote.json': SCHEMA })
    const { url } = await host({ '/api': referring(`${other.url}/quote.json`) })
    expect((await run(['check', `${url}/api`])).stdout).toContain('--fetch-refs')
    expect(other.asked).toEqual([])
    expect((await run(['check', `${url}/api`, '--fetch-refs'])).status).toBe(0)
  })

  test('may be Markdown, for any command', async () => {
    const file = inProject('examples/orders/contract.md')
    const contract = `${(await host({ '/orders.md': readFileSync(file) })).url}/orders.md`
    const results = await Promise.all(
      [
        ['check', contract],
        ['diff', contract, file],
        ['export', contract, '--to', 'types'],
      ].map((args) => run(args)),
    )
    expect(results.map(({ status }) => status)).toEqual([0, 0, 0])
    expect((await start(['serve', contract, '-p', '0'], { cwd: scratch().folder })).url).toBeDefined()
  })

  test.each([
    ['/gone.yaml', 'the answer was 404'],
    ['/docs', 'is a web page'],
  ])('at %s is refused with the cause', async (path, cause) => {
    const { url } = await host({ '/docs': '<!DOCTYPE html><title>Docs</title>' })
    expect(await run(['mock', url + path])).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) })
  })
})
