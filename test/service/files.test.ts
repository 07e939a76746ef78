import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { request } from 'node:http'
import { describe, expect, test, vi } from 'vitest'
import { defineHandlers } from '../../src/index.js'
import { dumpStore } from '../../src/store/dump/dump.js'
import { emptyTally } from '../../src/store/dump/lines.js'
import { loadStore } from '../../src/store/dump/load.js'
import { openWhole } from '../../src/store/dump/open-whole.js'
import { scalarOf, sql } from '../../src/store/sql/statement.js'
import { bearer } from '../support/client.js'
import { start } from '../support/command.js'
import { FILES_TEXT, part, upload } from '../support/files.js'
import { contractOf, mocked, pathsIn, served } from '../support/service.js'
import { DURABLE_STORES, opened } from '../support/stores.js'
import { changed, fileOf } from '../support/verify.js'

const LARGE_TEXT = changed(FILES_TEXT, ['1..2 KiB', '..100 MB'])
const MiB = 1024 * 1024

async function docs(options, text = FILES_TEXT, run = served) {
  const api = await run(fileOf(text), options)
  return Object.assign(api, { upload: (...given) => upload(api.url, ...given) })
}

async function valueIn(db, query) {
  const store = await openWhole(db, 'dump')
  try {
    return await store.run(scalarOf(query))
  } finally {
    await store.close()
  }
}

/** How many files have content in the store, whether or not a record holds them. */
const filesIn = (db) => valueIn(db, sql`SELECT count(DISTINCT file) FROM chunks`)

const HEAD = '--x\r\nContent-Disposition: form-data; name="content"; filename="a.txt"\r\n\r\n'
const TAIL = '\r\n--x--\r\n'
const MULTIPART = { 'content-type': 'multipart/form-data; boundary=x' }

/** An upload that has sent `bytes` of its file, and stays open. */
function begun(url, bytes) {
  const outgoing = request(`${url}/docs`, { method: 'POST', headers: MULTIPART, agent: false }).on('error', () => {})
  outgoing.write(HEAD)
  outgoing.write(bytes)
  return outgoing
}

const bytesAt = async (url, headers) => Buffer.from(await (await fetch(url, { headers })).arrayBuffer())

describe.each(DURABLE_STORES)('$name', ({ place }) => {
  test('a file is shown by its description, and goes when it is replaced, cleared or deleted', async () => {
    const db = await place()
    const api = await docs({ db })
    await api('POST /folders', {})
    const fields = { folder: '1', content: part('one'), pages: '3', 'tags[]': 'a', cover: part('', 'empty.bin', '') }
    expect((await api.upload('POST /docs', fields)).json).toEqual({
      ...{ id: 1, folder: 1, pages: 3, tags: ['a'], state: 'draft' },
      content: { name: 'a.txt', type: 'text/plain', size: 3 },
      cover: { name: 'empty.bin', type: 'application/octet-stream', size: 0 },
    })
    expect((await api('GET /docs')).json[0].content).toEqual({ name: 'a.txt', type: 'text/plain', size: 3 })
    expect(await api('GET /docs/1/cover')).toMatchObject({ status: 200, text: '' })
    await api.upload('PATCH /docs/1', { content: part('two') })
    expect([(await api('GET /docs/1/content')).text, await filesIn(db)]).toEqual(['two', 2])
    await api('PATCH /docs/1', { cover: null })
    expect([(await api('GET /docs/1/cover')).status, await filesIn(db)]).toEqual([404, 1])
    expect((await api.upload('POST /docs/1/sign', { scan: part('signed') })).json.scan).toEqual({
      name: 'a.txt',
      type: 'text/plain',
      size: 6,
    })
    expect([(await api('GET /docs/1/scan')).text, await filesIn(db)]).toEqual(['signed', 2])
    await api('DELETE /folders/1')
    expect([(await api('GET /docs/1/content')).status, await filesIn(db)]).toEqual([404, 0])
  })

  test('a refused upload leaves nothing', async () => {
    const db = await place()
    const api = await docs({ db })
    const content = part('ok')
    for (const [line, fields, expected] of [
      ['POST /docs', { cover: part('a'), content: part('x'.repeat(2049)) }, [422, '/content']],
      ['POST /docs', { content: part('') }, [422, '/content']],
      ['POST /docs', { content: part('a', 'a.zip', 'application/zip') }, [422, '/content']],
      ['POST /docs', { content: part('a', 'x'.repeat(256)) }, [422, '/content']],
      ['POST /docs', { content: 'only text' }, [422, '/content']],
      ['POST /docs', { cover: content }, [422, '/content']],
      [
        'POST /docs',
        [
          ['content', content],
          ['content', content],
        ],
        [422, '/content'],
      ],
      ['POST /docs', { content, pages: 'many' }, [422, '/pages']],
      ['POST /docs', { content, folder: '9' }, [422, '/folder']],
      ['POST /docs', { content, cover: part('x'.repeat(1025)) }, [413]],
      ['POST /docs', { content, other: 'x'.repeat(1025) }, [413]],
      ['PATCH /docs/7', { content }, [404]],
    ])
      expect(pathsIn(await api.upload(line, fields)), JSON.stringify(fields)).toEqual(expected)
    for (const body of [`${HEAD}cut short`, HEAD.slice(0, 30), 'no parts', `${HEAD}a\r\n--x\r\n`])
      expect((await api('POST /docs', undefined, { body, headers: MULTIPART })).status, body).toBe(400)
    expect(await filesIn(db)).toBe(0)
    expect((await api.upload('POST /docs', { content: part('x'.repeat(2048)) })).status).toBe(201)
  })

  test('a file that a handler copies stays until its last record goes', async () => {
    const db = await place()
    const copy = async ({ self, records }) => records.Doc.create({ content: (await self()).content })
    const text = changed(
      FILES_TEXT,
      ['Status | Response |', 'Status | Response | Handler |'],
      ['| GET | /docs |', '| POST | /docs/{id}/copies | update Doc | | 201 | Doc | copy |\n| GET | /docs |'],
    )
    const api = await docs({ db, handlers: defineHandlers({ copy }) }, text)
    const { json: first } = await api.upload('POST /docs', { content: part('shared') })
    expect((await api('POST /docs/1/copies')).json).toEqual({ ...first, id: 2 })
    await api('DELETE /docs/1')
    expect([(await api('GET /docs/2/content')).text, await filesIn(db)]).toEqual(['shared', 1])
    await api('DELETE /docs/2')
    expect(await filesIn(db)).toBe(0)
  })

  test('a file whose field an edit drops is kept, and goes with its record', async () => {
    const db = await place()
    const before = await docs({ db })
    await before.upload('POST /docs', { content: part('one'), cover: part('two') })
    await before.close()
    const api = await docs({ db }, FILES_TEXT.replaceAll('cover', 'front'))
    expect([(await api('PATCH /docs/1', { note: 'n' })).json.cover, await filesIn(db)]).toEqual([undefined, 2])
    await api('DELETE /docs/1')
    expect(await filesIn(db)).toBe(0)
  })

  test('a client that stalls holds up no write, and one that hangs up leaves nothing', async () => {
    const db = await place()
    const api = await docs({ db }, LARGE_TEXT)
    await api.upload('POST /docs', { content: part(Buffer.alloc(24 * MiB)) })
    const [download] = await once(request(`${api.url}/docs/1/content`, { agent: false }).end(), 'response')
    const stalled = begun(api.url, Buffer.alloc(MiB))
    await vi.waitFor(async () => expect(await filesIn(db)).toBe(2), { timeout: 20_000 })
    expect((await api('DELETE /docs/1')).status).toBe(204)
    // The download of a file that has gone is cut off, and so is never taken for a whole one.
    await expect(download.toArray()).rejects.toThrow('aborted')
    stalled.destroy()
    await vi.waitFor(async () => expect(await filesIn(db)).toBe(0), { timeout: 20_000 })
  })

  test('an upload that a crash ends is in no dump, and is swept', async () => {
    const db = await place()
    const server = await start(['serve', fileOf(LARGE_TEXT), '--port', '0', '--db', db])
    await upload(server.url, 'POST /docs', { content: part('kept') })
    begun(server.url, Buffer.alloc(MiB))
    await vi.waitFor(async () => expect(await filesIn(db)).toBe(2), { timeout: 20_000 })
    await server.stop()
    const tally = emptyTally()
    for await (const _ of dumpStore(db, tally));
    expect(tally).toMatchObject({ holding: 1, chunk: 1 })
    const store = await opened(db)
    await store.sweep(Date.now(), 0)
    expect(await filesIn(db)).toBe(2)
    await store.sweep(Date.now() + 2 * 3_600_000, 0)
    expect(await filesIn(db)).toBe(1)
  })

  test.each(DURABLE_STORES)('a dump takes its files to $name, where ranges cross chunks', async (other) => {
    const [from, to, bytes] = [await place(), await other.place(), randomBytes(5 * MiB + 7)]
    await (await docs({ db: from }, LARGE_TEXT)).upload('POST /docs', { content: part(bytes), cover: part('') })
    const lines = []
    for await (const text of dumpStore(from, emptyTally())) lines.push(Buffer.from(text))
    expect(String(lines[0])).toContain('"version":2')
    await loadStore(to, lines, 'dump')
    const api = await docs({ db: to }, LARGE_TEXT)
    const url = `${api.url}/docs/1/content`
    expect((await bytesAt(url)).equals(bytes)).toBe(true)
    for (const [first, last] of [
      [MiB - 1, MiB],
      [MiB, 2 * MiB - 1],
      [5, 3 * MiB + 5],
    ])
      expect((await bytesAt(url, { range: `bytes=${first}-${last}` })).equals(bytes.subarray(first, last + 1))).toBe(
        true,
      )
    await api('DELETE /docs/1')
    expect(await filesIn(to)).toBe(0)
  })

  test('100 MB go in and out of a heap of 64 MB', async () => {
    const env = { NODE_OPTIONS: '--max-old-space-size=64' }
    const { url } = await start(['serve', fileOf(LARGE_TEXT), '--port', '0', '--db', await place()], { env })
    const [sent, received, block] = [createHash('sha1'), createHash('sha1'), randomBytes(1_000_000)]
    const outgoing = begun(url, '')
    for (let count = 0; count < 100; count++) {
      sent.update(block)
      if (!outgoing.write(block)) await once(outgoing, 'drain')
    }
    const [reply] = await once(outgoing.end(TAIL), 'response')
    expect(JSON.parse(Buffer.concat(await reply.toArray()).toString()).content.size).toBe(100_000_000)
    for await (const bytes of (await fetch(`${url}/docs/1/content`)).body) received.update(bytes)
    expect(received.digest('hex')).toBe(sent.digest('hex'))
  }, 120_000)
})

test('a download is inert, and has ranges, tags and HEAD', async () => {
  const api = await docs()
  await api.upload('POST /docs', { content: part('<b>hello</b>', 'Zoë; 100%\u202e(1).html', 'text/html') })
  const get = (headers) => api('GET /docs/1/content', undefined, { headers })
  const { headers } = await get({ accept: 'application/json' })
  expect(headers).toMatchObject({
    'content-type': 'text/html',
    'content-length': '12',
    'content-disposition': `attachment; filename="Zo__ 100__(1).html"; filename*=UTF-8''Zo%C3%AB%3B%20100%25_%281%29.html`,
    'x-content-type-options': 'nosniff',
    'content-security-policy': "sandbox; default-src 'none'",
    'accept-ranges': 'bytes',
  })
  const { etag } = headers
  expect(await api('HEAD /docs/1/content')).toMatchObject({ text: '', headers: { etag, 'content-length': '12' } })
  for (const [asked, status, text, range] of [
    [{ range: 'bytes=3-7' }, 206, 'hello', 'bytes 3-7/12'],
    [{ range: 'bytes=8-99' }, 206, '</b>', 'bytes 8-11/12'],
    [{ range: 'bytes=-2', 'if-range': etag }, 206, 'b>', 'bytes 10-11/12'],
    [{ range: 'bytes=-2', 'if-range': '"other"' }, 200, '<b>hello</b>'],
    [{ range: 'bytes=0-1,4-5' }, 200, '<b>hello</b>'],
    [{ range: 'bytes=5-2' }, 200, '<b>hello</b>'],
    [{ range: 'bytes=12-' }, 416, expect.any(String), 'bytes */12'],
    [{ 'if-none-match': etag }, 304, ''],
    [{ 'if-match': '"other"' }, 412, expect.any(String)],
  ]) {
    const reply = await get(asked)
    expect([reply.status, reply.text, reply.headers['content-range']]).toEqual([status, text, range])
  }
  await api('PATCH /docs/1', { note: 'same file' })
  expect((await get({ 'if-none-match': etag })).status).toBe(304)
  await api.upload('PATCH /docs/1', { content: part('<b>jello</b>', 'Zoë; 100%\u202e(1).html', 'text/html') })
  expect((await get({ 'if-none-match': etag })).text).toBe('<b>jello</b>')
})

test('a client may send back the file that it read, and can name no other', async () => {
  const db = await DURABLE_STORES[0].place()
  const api = await docs({ db }, FILES_TEXT, mocked)
  const { json: first } = await api.upload('POST /docs', { content: part('secret'), cover: part('c') })
  expect((await api('PUT /docs/1', { ...first, cover: undefined })).json).toEqual({ ...first, cover: undefined })
  expect((await api('GET /docs/1/content')).text).toBe('secret')
  const key = await valueIn(db, sql`SELECT file FROM chunks`)
  const content = { ...first.content, key, digest: createHash('sha256').update('secret').digest('base64url') }
  expect(pathsIn(await api('POST /docs', { content }))).toEqual([422, '/content'])
  expect(pathsIn(await api('PATCH /docs/1', { content: { ...content, name: 'b.txt' } }))).toEqual([422, '/content'])
})

describe('a data file', () => {
  const hello = { name: 'a.txt', type: 'text/plain', base64: 'aGVs\nbG8=' }

  test('gives the content of a file', async () => {
    const api = await docs({ data: { Doc: [{ id: 1, content: hello }] } })
    expect((await api('GET /docs/1')).json.content).toEqual({ name: 'a.txt', type: 'text/plain', size: 5 })
    expect((await api('GET /docs/1/content')).text).toBe('hello')
  })

  test.each([
    [{ name: 'a.txt', type: 'text/plain', size: 5 }, 'its content as "base64"'],
    ['a.txt', 'must be a file'],
    [{ ...hello, base64: 'Hello, world' }, 'not padded base64'],
    [{ ...hello, base64: 'A'.repeat(4000) }, 'at most 2 KiB'],
  ])('is refused for a file that is not whole or does not fit: %#', async (content, message) => {
    const api = await docs({}, FILES_TEXT, mocked)
    const { status, json } = await api('PUT /_ninefold/data', { Doc: [{ content }] })
    expect([status, json.fields]).toEqual([
      422,
      [{ path: '/Doc/0/content', message: expect.stringContaining(message) }],
    ])
  })

  test('that a mock saves has its files, and loads again', async () => {
    const api = await docs({}, LARGE_TEXT, mocked)
    const bytes = randomBytes(MiB + 1)
    await api.upload('POST /docs', { content: part(bytes), cover: part('', 'empty.bin') })
    const [doc, saved] = [await api('GET /docs/1'), await api('GET /_ninefold/data')]
    await api.reset()
    expect((await api('PUT /_ninefold/data', saved.json)).status).toBe(200)
    expect((await api('GET /docs/1')).json).toEqual(doc.json)
    expect((await bytesAt(`${api.url}/docs/1/content`)).equals(bytes)).toBe(true)
  })

  test('is not made of more files than it can hold, and a reset then loses none', async () => {
    const db = await DURABLE_STORES[0].place()
    const first = await docs({ db }, LARGE_TEXT, mocked)
    await first.upload('POST /docs', { content: part(Buffer.alloc(64 * MiB + 1)) })
    await first.close()
    const api = await docs({ db }, LARGE_TEXT, mocked)
    for (const control of ['GET /_ninefold/data', 'POST /_ninefold/reset']) {
      const { status, text } = await api(control)
      expect([status, text]).toEqual([413, expect.stringContaining('ninefold dump')])
    }
    await expect(api.reset()).rejects.toThrow(/^The records have more than 64 MiB of files/)
    expect((await api('GET /docs/1')).status).toBe(200)
  })
})

test('an idempotency key stands for the content of a file too', async () => {
  const api = await docs()
  const send = (text) => api.upload('POST /docs', { content: part(text) }, { 'idempotency-key': 'k' })
  const replies = [await send('one'), await send('one'), await send('two')]
  expect(replies.map(({ status, json }) => [status, json.id])).toEqual([
    [201, 1],
    [201, 1],
    [422, undefined],
  ])
})

test('a body that stands still is timed out', async () => {
  const api = await docs({ ceilings: { slowClient: 100 } })
  const [reply] = await once(begun(api.url, 'a'), 'response')
  expect(reply.statusCode).toBe(503)
  reply.destroy()
})

test('guards, formulas, events and wrappers have only the description', async () => {
  const text = contractOf({
    resources: {
      Note: `Field | Type | Required | Server sets | Rules
        id | integer | yes | sequence() | id
        by | string | yes | | owner
        photo | file | yes | | immutable
        about | object | no | self.photo | derived

        Must hold | Otherwise
        self.photo.name.endsWith('.txt') | invalid`,
    },
    endpoints: {
      tables: `Method | Path | Does | Request | Status | Response
        POST | /notes | create Note | Note | 201 | Note
        PATCH | /notes/{id} | update Note | Note | 200 | Note
        GET | /notes/{id} | read Note | | 200 | Note
        GET | /notes/{id}/photo | read Note | | 200 | Note.photo`,
      'Request body': { note: '${input}' },
    },
    authentication: 'Scheme | Kind\n token | Bearer',
    events: 'Event | When\n noted | create Note\n\nSetting | Value\n Stream | /events',
  })
  const api = await docs({ callers: ['a', 'b'].map((id) => ({ id, secret: id, roles: [] })) }, text)
  const [a, b] = [api.with(bearer('a')), api.with(bearer('b'))]
  const [, from] = /id: (\S+)/.exec((await a('GET /events', undefined, { listenMs: 200 })).text)
  const photo = { name: 'a.txt', type: 'text/plain', size: 3 }
  const note = { id: 1, by: 'a', photo, about: photo }
  expect((await api.upload('POST /notes', { photo: part('one') }, bearer('a'))).json).toEqual(note)
  expect((await api.upload('POST /notes', { photo: part('one', 'a.exe') }, bearer('a'))).status).toBe(422)
  expect((await api.upload('PATCH /notes/1', { photo: part('one') }, bearer('a'))).status).toBe(200)
  expect(pathsIn(await api.upload('PATCH /notes/1', { photo: part('two') }, bearer('a')))).toEqual([422, '/note/photo'])
  expect([(await a('GET /notes/1/photo')).text, (await b('GET /notes/1/photo')).status]).toEqual(['one', 404])
  const { text: events } = await a('GET /events', undefined, { listenMs: 500, headers: { 'last-event-id': from } })
  expect(JSON.parse(/data: (.*)/.exec(events)[1]).data).toEqual(note)
})

test('a mock fills records with files that can be downloaded', async () => {
  const api = await docs({ fill: 2 }, FILES_TEXT, mocked)
  const { json } = await api('GET /docs')
  expect(json).toHaveLength(2)
  for (const { id, content } of json) expect(await bytesAt(`${api.url}/docs/${id}/content`)).toHaveLength(content.size)
})
