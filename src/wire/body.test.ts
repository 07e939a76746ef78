import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { boolean, integer, list, named, object, string } from '../../test/support/schemas.js'
import type { Json } from '../base/json.js'
import type { Encoding } from '../model/declared.js'
import type { Schema } from '../model/schema.js'
import { decodeBody, encodeBody, isCheckable, Malformed } from './body.js'

const [JSON_TYPE, FORM, MULTIPART] = ['application/json', 'application/x-www-form-urlencoded', 'multipart/form-data']

describe('JSON', () => {
  const read = (body: string | Buffer, type = JSON_TYPE) => decodeBody(Buffer.from(body), type, {})

  it('reads it as it is really sent', async () => {
    expect(await read('\ufeff{"n":9007199254740993}', 'Application/Vnd.A+JSON; v=2')).toEqual({ n: 9007199254740993n })
    expect(await read(Buffer.from('"é"', 'latin1'), `${JSON_TYPE}; charset="ISO-8859-1"`)).toBe('é')
    expect(await read(Buffer.from('\ufeff"é"', 'utf16le'), `${JSON_TYPE}; charset=utf-16`)).toBe('é')
  })

  it('refuses UTF-16 in the other byte order than the one declared', async () => {
    const bytes = Buffer.from('\ufeffé', 'utf16le').swap16()
    expect(await read(bytes, 'text/plain; charset=utf-16be')).toBe('é')
    await expect(read(bytes, 'text/plain; charset=utf-16')).rejects.toThrow('its byte order is not that of its charset')
  })

  it.each<[string | Buffer, string]>([
    ['', 'it is empty'],
    ['{"pin": secret}', "it is not valid JSON: unexpected token 's'"],
    [Buffer.from('"é"', 'latin1'), 'it is not valid UTF-8'],
    [Buffer.from('\ufeff"é"', 'utf16le'), 'it is not valid UTF-8'],
    [`${'['.repeat(200_000)}${']'.repeat(200_000)}`, 'it is nested more than 64 levels deep'],
  ])('refuses case %#', async (body, reason) => {
    await expect(read(body)).rejects.toThrow(new Malformed(`The body cannot be read: ${reason}.`))
  })
})

describe('forms', () => {
  const line = object({ n: integer, sku: string })
  const unset = { ...string, enum: [''] }
  const card = object({ 'type!': { enum: ['card'] }, value: string })
  const cash = object({ 'type!': { enum: ['cash'] }, value: integer })
  const schema = object({
    code: string,
    ids: list(integer),
    lines: { anyOf: [list(line), unset] },
    line,
    labels: { type: 'object', additionalProperties: string },
    pay: { oneOf: [card, cash] },
    'page[size]': integer,
  })
  const read = (text: string, encoding: Record<string, Encoding> = {}) =>
    decodeBody(Buffer.from(text), FORM, { schema, encoding: new Map(Object.entries(encoding)) })

  it.each<[string, Json]>([
    ['', {}],
    ['code=007+%2B', { code: '007 +' }],
    ['ids=1', { ids: [1] }],
    ['ids=1&ids=2', { ids: [1, 2] }],
    ['ids[]=1&ids%5B%5D=2', { ids: [1, 2] }],
    ['ids[99999999999]=2&ids[3]=1', { ids: [1, 2] }],
    ['lines[0][n]=1&lines[0][sku]=2', { lines: [{ n: 1, sku: '2' }] }],
    ['lines[][n]=1&lines[][sku]=a&lines[][n]=2', { lines: [{ n: 1, sku: 'a' }, { n: 2 }] }],
    ['lines=', { lines: '' }],
    ['line={"n":1}', { line: { n: 1 } }],
    ['labels[0]=1', { labels: { 0: '1' } }],
    ['pay[type]=card&pay[value]=5', { pay: { type: 'card', value: '5' } }],
    ['pay[type]=cash&pay[value]=5', { pay: { type: 'cash', value: 5 } }],
    ['page[size]=5&a[b=1', { 'page[size]': 5, 'a[b': '1' }],
    ['__proto__[a]=1', JSON.parse('{"__proto__":{"a":"1"}}')],
  ])('%s', async (text, value) => expect(await read(text)).toEqual(value))

  it('follows encodings', async () => {
    expect(await read('ids=1,2', { ids: { explode: false } })).toEqual({ ids: [1, 2] })
    await expect(read(`ids=${'1,'.repeat(20_000)}`, { ids: { explode: false } })).rejects.toThrow(
      'more than 10000 fields',
    )
    expect(await read('n=1&code=2', { line: { style: 'form' } })).toEqual({ line: { n: 1 }, code: '2' })
    expect(await read('extra=[1]', { extra: { contentType: JSON_TYPE } })).toEqual({ extra: [1] })
  })

  it('keeps to its ceilings', async () => {
    const within = (text: string) => decodeBody(Buffer.from(text), FORM, {}, { depth: 2, parameters: 2 })
    expect(await within('a[b]=1&c=2')).toEqual({ a: { b: '1' }, c: '2' })
    await expect(within('a=1&b=2&c=3')).rejects.toThrow('more than 2 fields')
    await expect(within('a[b][c]=1')).rejects.toThrow('more than 2 levels')
  })

  it('finishes on alternatives that recur', async () => {
    const node: Schema = named('Node', () => ({ oneOf: [object({ 'a!': node }), object({ a: node, 'b!': integer })] }))
    expect(await decodeBody(Buffer.from(`a${'[a]'.repeat(60)}=1`), FORM, { schema: node })).toHaveProperty('a.a.a')
  })
})

describe('multipart', () => {
  const schema = object({
    n: integer,
    tags: list(string),
    meta: object({ a: integer }),
    scan: { ...string, format: 'binary' },
  })

  it('reads what a browser sends', async () => {
    const form = new FormData()
    form.append('n', '3')
    form.append('tags', 'é')
    form.append('meta', new Blob(['{"a":1}'], { type: JSON_TYPE }))
    form.append('scan', new Blob([Buffer.from([0xff, 0, 13, 10])]), 'scan.png')
    const sent = new Response(form)
    const value = await decodeBody(Buffer.from(await sent.arrayBuffer()), sent.headers.get('content-type') as string, {
      schema,
    })
    expect(value).toEqual({ n: 3, tags: ['é'], meta: { a: 1 }, scan: '\xff\0\r\n' })
  })

  it('refuses one that is cut short, has no boundary or has too many parts', async () => {
    const { contentType, body } = encodeBody({ a: '1', b: '2' }, { mediaType: MULTIPART })
    const bytes = Buffer.from(body)
    for (let length = 0; length < bytes.length - 4; length++) {
      await expect(decodeBody(bytes.subarray(0, length), contentType, {})).rejects.toThrow(Malformed)
    }
    await expect(decodeBody(bytes, MULTIPART, {})).rejects.toThrow('boundary')
    await expect(decodeBody(bytes, contentType, {}, { depth: 9, parameters: 1 })).rejects.toThrow('more than 1')
  })
})

it.each([JSON_TYPE, FORM, MULTIPART])('reads back what it wrote as %s', async (mediaType) => {
  const schema = object({
    text: string,
    n: integer,
    texts: list(string),
    lines: list(object({ on: boolean, text: string })),
  })
  const text = fc.string({ unit: 'binary' })
  const some = <T>(item: fc.Arbitrary<T>) => fc.array(item, { minLength: 1, maxLength: 3 })
  const values = fc.record({
    text,
    n: fc.integer(),
    texts: some(text),
    lines: some(fc.record({ on: fc.boolean(), text })),
  })
  const property = fc.asyncProperty(values, async (value) => {
    const { contentType, body } = encodeBody(value, { mediaType, schema })
    expect(await decodeBody(Buffer.from(body), contentType, { schema })).toEqual(value)
  })
  await fc.assert(property, { seed: 3 })
})

it.each([JSON_TYPE, FORM, `${MULTIPART}; boundary=b`, 'application/x-ndjson', 'text/plain; charset=x'])(
  'answers garbage in %s with a value or Malformed',
  async (type) => {
    const pieces = [
      '--b',
      '--b--',
      '\r\n',
      '\r\n\r\n',
      'Content-Disposition: form-data',
      '; name="a"',
      'Content-Type: application/json',
      ...'a[]{}"=&%:,1\xff',
    ]
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: 'max' }),
      async (garbage) => {
        try {
          expect(
            await decodeBody(Buffer.from(garbage.join(''), 'latin1'), type, { schema: object({ a: list(integer) }) }),
          ).toBeDefined()
        } catch (error) {
          expect(error).toBeInstanceOf(Malformed)
        }
      },
    )
    await fc.assert(property, { seed: 4, numRuns: 1000 })
  },
)

it.each<[string, Json, string, string | Buffer]>([
  ['application/x-ndjson', [{ a: 1 }, 2], 'application/x-ndjson', '{"a":1}\n2\n'],
  ['application/json-seq', [1], 'application/json-seq', '\x1e1\n'],
  ['text/event-stream', [{ event: 'a', data: 'b' }], 'text/event-stream', 'event: a\ndata: b\n\n'],
  ['text/*', 'é', 'text/plain; charset=utf-8', 'é'],
  ['*/*', { a: 1 }, JSON_TYPE, '{"a":1}'],
  ['image/png', '\x89P', 'image/png', Buffer.from([0x89, 0x50])],
])('writes and reads %s', async (mediaType, value, contentType, body) => {
  expect(encodeBody(value, { mediaType })).toEqual({ contentType, body })
  expect(await decodeBody(Buffer.from(body), contentType, {})).toEqual(value)
})

it('writes XML with legal names, and holds it to a schema that describes it', () => {
  const schema = named('Kite', () => object({}))
  expect(encodeBody({ 'a b': ['<', 1] }, { mediaType: 'application/xml', schema }).body).toContain(
    '<Kite><a_b>&lt;</a_b><a_b>1</a_b></Kite>',
  )
  expect([schema, string, {}].map((one) => isCheckable('text/xml', { schema: one }))).toEqual([true, true, false])
})
