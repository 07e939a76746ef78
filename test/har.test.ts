import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { readHar } from '../src/har/read-har.js'
import { scratch } from './support/command.js'

const listOf = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }))
const typed = (type, more = {}) => listOf({ 'Content-Type': type, ...more })

const entry = ({ request, response, ...rest } = {}) => ({
  startedDateTime: '2024-05-01T10:00:00.000+02:00',
  time: 12.5,
  request: { method: 'GET', url: 'https://api.test/things', headers: [], bodySize: 0, ...request },
  response: { status: 200, headers: typed('application/json'), content: { size: 2, text: '{}' }, ...response },
  ...rest,
})

const harOf = (entries, name = 'WebInspector') => JSON.stringify({ log: { creator: { name }, entries } })
const read = (entries, creator) => readHar([scratch().file('t.har', harOf(entries, creator))])
const one = async (parts) => (await read([entry(parts)])).entries[0]
const base64 = (bytes) => ({ text: Buffer.from(bytes).toString('base64'), encoding: 'base64' })
const at = (path) => ({ url: `https://api.test${path}` })
const html = (status) => ({ status, headers: typed('text/html'), content: { text: '<h1>' } })

describe('an entry', () => {
  test('has one form', async () => {
    const headers = [':path=/', 'Accept=a', 'accept=b', 'cookie=a', 'cookie=b'].map((line) => {
      const [name, value] = line.split('=')
      return { name, value }
    })
    const cookies = [
      { name: 's', value: '1', path: '/', httpOnly: true },
      { name: 't', value: '2', expires: null },
    ]
    expect(
      await one({
        request: { method: 'get', url: 'https://u:p@API.test:443/a%2Fb?x=1%202#part', headers },
        response: { headers: typed('Application/JSON; charset=utf-8'), cookies },
      }),
    ).toMatchObject({
      number: 1,
      began: Date.UTC(2024, 4, 1, 8),
      ended: Date.UTC(2024, 4, 1, 8) + 12.5,
      method: 'GET',
      origin: 'https://api.test',
      path: '/a%2Fb',
      search: 'x=1%202',
      request: { headers: { accept: 'a, b', cookie: 'a; b' }, mediaType: '', body: Buffer.alloc(0) },
      reply: { headers: { 'set-cookie': 's=1; Path=/; HttpOnly\nt=2' }, mediaType: 'application/json' },
    })
  })

  const long = JSON.stringify(Array(30_000).fill('"😀é'))
  test.each([
    ['base64', { content: base64('{"é":1}') }, '{"é":1}'],
    ['text that Firefox calls base64', { content: { text: '{"a":1}', encoding: 'base64' } }, '{"a":1}'],
    ['gzip', { headers: typed('text/plain', { 'Content-Encoding': 'gzip' }), content: base64(gzipSync('hi')) }, 'hi'],
    ['gzip that is undone', { headers: typed('text/plain', { 'Content-Encoding': 'gzip' }) }, '{}'],
    ['Latin-1', { headers: typed('text/plain; charset=iso-8859-1'), content: base64([0xe9]) }, 'é'],
    ['many pieces', { content: { text: long } }, long],
    ['a body left out', { content: { size: 9 } }, undefined],
    ['a body that was lost', { content: { size: 0 }, bodySize: -1 }, undefined],
    ['a body that Firefox cut', { content: { size: 2e6, text: 'x'.repeat(2 ** 20) } }, undefined],
    ['no body', { status: 201, headers: [], content: { size: 0, mimeType: 'x-unknown' } }, ''],
    ['a 304 that the browser filled in', { status: 304 }, ''],
  ])('reads a reply with %s', async (_, response, text) => {
    expect((await one({ response })).reply.body?.toString()).toBe(text)
  })

  const params = [{ name: 'a', value: 'b &c' }]
  test.each([
    [{ postData: { mimeType: 'application/x-www-form-urlencoded', params } }, 'a=b+%26c'],
    [
      { postData: { mimeType: 'multipart/form-data; boundary=B', params } },
      '--B\r\nContent-Disposition: form-data; name="a"\r\n\r\nb &c\r\n--B--\r\n',
    ],
    [{ bodySize: 9, postData: { text: '', params: [] } }, undefined],
    [{ headers: typed('multipart/form-data; boundary=B') }, undefined],
  ])('reads the request %j', async (request, text) => {
    expect((await one({ request: { method: 'POST', ...request } })).request.body?.toString()).toBe(text)
  })

  test('is a 304 where Playwright saved the page’s 200', async () => {
    const request = { headers: listOf({ 'If-None-Match': '"1"' }) }
    expect(await one({ request, response: { bodySize: 0 } })).toMatchObject({ status: 304 })
    expect(await one({ request, response: { bodySize: 2 } })).toMatchObject({ status: 200 })
  })

  test('has the events that Chrome lists', async () => {
    const { reply } = await one({ _eventSourceMessages: [{ eventName: 'made', eventId: '1', data: 'a\nb' }] })
    expect(String(reply.body)).toBe('id: 1\nevent: made\ndata: a\ndata: b\n\n')
  })

  test('takes attachments from its own folder only', async () => {
    const { folder, file } = scratch()
    mkdirSync(join(folder, 'in'))
    const outside = file('outside.json', 'no')
    file('in/body.json', 'yes')
    symlinkSync(outside, join(folder, 'in/link.json'))
    const names = ['body.json', '../outside.json', outside, 'link.json', 'missing.json', '.']
    const har = file('in/t.har', harOf(names.map((_file) => entry({ response: { content: { size: 3, _file } } }))))
    const { entries } = await readHar([har])
    expect(entries.map(({ reply }) => reply.body?.toString())).toEqual(['yes', ...Array(5).fill(undefined)])
  })
})

describe('what is passed over', () => {
  const preflight = { method: 'OPTIONS', headers: listOf({ 'Access-Control-Request-Method': 'PUT' }) }
  const cacheable = { headers: typed('application/json', { 'Cache-Control': 'max-age=60' }) }
  test.each([
    ['malformed entries', [null, 'x', {}, entry({ startedDateTime: 'soon' }), entry({ request: { url: '/a' } })]],
    ['failed or blocked requests', [0, -1].map((status) => entry({ response: { status } }))],
    ['CORS preflights', [entry({ request: preflight })]],
    ['WebSockets', [entry({ request: { url: 'wss://api.test/' } }), entry({ response: { status: 101 } })]],
    [
      'addresses that are not HTTP',
      ['data:,a', 'blob:https://a.test/1', 'chrome-extension://a/b'].map((url) => entry({ request: { url } })),
    ],
    [
      'replies from the browser’s cache',
      [
        entry({ _fromCache: 'disk' }),
        entry({ _fetchType: 'Memory Cache' }),
        entry({ response: { bodySize: -180, _transferSize: 0 } }),
        entry({ time: 0, response: cacheable }),
      ],
    ],
    [
      'pages and assets',
      [
        entry({ response: html(200) }),
        entry({ request: { headers: listOf({ Accept: 'text/html,*/*' }) }, response: html(404) }),
        entry({ request: at('/favicon.ico'), response: html(404) }),
        ...['/app.js.map', '/manifest.json'].map((path) => entry({ request: at(path) })),
        ...['script', 'manifest'].map((_resourceType) => entry({ _resourceType })),
        ...['text/css', 'text/javascript', 'image/svg+xml', 'font/woff2'].map((type) =>
          entry({ response: { headers: typed(type) } }),
        ),
      ],
    ],
  ])('%s', async (reason, left) => {
    const { entries, passedOver } = await read([...left, entry()], 'Firefox')
    expect([...passedOver]).toEqual([[reason, left.length]])
    expect(entries.map(({ number }) => number)).toEqual([left.length + 1])
  })

  test('is nothing that an API gives', async () => {
    const kept = [
      ...['application/xml', 'text/plain', 'text/event-stream', 'text/html'].map((type) =>
        entry({ response: { headers: typed(type) } }),
      ),
      entry({ _resourceType: 'xhr', response: html(502) }),
      entry({ response: html(404) }),
      entry({ request: at('/repos/vue.js') }),
      entry({ _resourceType: 'fetch', request: at('/users/1.json') }),
      entry({ request: { method: 'OPTIONS' }, response: { status: 204, headers: [] } }),
    ]
    expect((await read(kept)).entries).toHaveLength(kept.length)
  })
})

describe('files', () => {
  test('are merged in order of time, with or without a byte-order mark', async () => {
    const { file } = scratch()
    const timed = (...seconds) => harOf(seconds.map((s) => entry({ startedDateTime: `2024-05-01T10:00:0${s}Z` })))
    const files = [file('a', `\ufeff${timed(3, 1, 1)}`), file('b', Buffer.from(`\ufeff${timed(2)}`, 'utf16le'))]
    const { entries } = await readHar(files)
    expect(entries.map(({ file, number }) => file.at(-1) + number)).toEqual(['a2', 'a3', 'b1', 'a1'])
  })

  test.each([
    [/is empty/, ''],
    [/is not JSON/, 'openapi: 3.1.0'],
    [/not a HAR file/, '{"entries":[{}]}'],
    [/not a HAR file/, '[1]'],
    [/cut short.*after entry 1/, harOf([entry(), entry()]).slice(0, -30)],
    [/gzip/, gzipSync('{}')],
    [/zip archive/, 'PK\x03\x04'],
    [/no entries/, harOf([])],
    [/no API traffic, only pages and assets \(1\)/, harOf([entry({ response: html(200) })])],
  ])('fail with %s', async (cause, content) => {
    const failure = await readHar([scratch().file('t.har', content)]).catch((error) => error)
    expect(failure).toMatchObject({ name: 'Failure', message: expect.stringMatching(cause) })
  })

  test('must be there', async () => {
    await expect(readHar([join(scratch().folder, 'no.har')])).rejects.toThrow(/There is no file/)
    await expect(readHar([scratch().folder])).rejects.toThrow(/is a folder/)
  })
})
