import { describe, expect, test } from 'vitest'
import { boolean, integer, list, object, plainOpenApi, ref, string } from '../support/plain-openapi.js'
import { mocked } from '../support/service.js'

const XML = 'application/xml'
const both = (schema, inXml = schema) => ({
  description: '',
  content: { 'application/json': { schema }, [XML]: { schema: inXml } },
})
const xml = (schema, settings) => ({ ...schema, xml: settings })

/** A store of boats that takes and gives both JSON and XML. */
async function boats(properties, { root, schemas, errors, listed, options } = {}) {
  const responses = (status, schema, inXml) => ({ [status]: both(schema, inXml), ...errors })
  const file = plainOpenApi(
    {
      'POST /boats': { status: 201, requestBody: both(ref('Boat')), responses: responses(201, ref('Boat')) },
      'GET /boats': { status: 200, responses: responses(200, list(ref('Boat')), listed) },
      'GET /boats/{id}': { status: 200, path: { id: integer }, responses: responses(200, ref('Boat')) },
    },
    {
      Boat: xml(object({ id: { ...integer, readOnly: true, xml: { attribute: true } }, ...properties }), root),
      ...schemas,
    },
  )
  const api = await mocked(file, options)
  const post = (body, type = XML) => api('POST /boats', undefined, { body, headers: { 'content-type': type } })
  const get = (path) => api(`GET ${path}`, undefined, { headers: { accept: XML } })
  const read = async (path) => (await get(path)).text.replace(/^<\?xml.*\n/, '')
  return Object.assign(api, { post, get, read })
}

const PORT = { Port: xml(object({ name: string }), { name: 'port' }) }

describe('a record goes from XML to JSON and back', () => {
  test.each([
    [
      'typed elements',
      { name: string, seats: integer, open: boolean, code: string },
      '><name>A &amp; B</name><seats>9007199254740991</seats><open>true</open><code>007</code>',
      { name: 'A & B', seats: 9007199254740991, open: true, code: '007' },
    ],
    [
      'names and attributes',
      { name: xml(string, { name: 'title' }), seats: xml(integer, { attribute: true, name: 'n' }) },
      ' n="4"><title>Tern</title>',
      { name: 'Tern', seats: 4 },
    ],
    [
      'lists with and without a wrapper',
      {
        tags: list(string),
        decks: xml(list(xml(integer, { name: 'deck' })), { wrapped: true }),
        crew: xml(list(string), { wrapped: true, name: 'hands' }),
        none: xml(list(string), { wrapped: true }),
      },
      '><tags>a</tags><decks><deck>1</deck><deck>2</deck></decks><hands><hands>Al</hands></hands><none></none>',
      { tags: ['a'], decks: [1, 2], crew: ['Al'], none: [] },
    ],
    [
      'namespaces',
      { link: string, feed: xml(string, { name: 'link', prefix: 'a', namespace: 'urn:a' }) },
      '><link>x</link><a:link xmlns:a="urn:a">y</a:link>',
      { link: 'x', feed: 'y' },
    ],
    [
      'the node types of 3.2',
      {
        fare: object({ unit: xml(string, { nodeType: 'attribute' }), amount: xml(integer, { nodeType: 'text' }) }),
        note: object({ html: xml(string, { nodeType: 'cdata' }) }),
        size: xml(object({ beam: integer }), { nodeType: 'none' }),
      },
      '><fare unit="EUR">12</fare><note><![CDATA[<b>]]></note><beam>7</beam>',
      { fare: { unit: 'EUR', amount: 12 }, note: { html: '<b>' }, size: { beam: 7 } },
    ],
    [
      'null, and a map',
      { seats: { type: ['integer', 'null'] }, stock: { type: 'object', additionalProperties: integer } },
      '><seats xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"></seats><stock><tea>3</tea></stock>',
      { seats: null, stock: { tea: 3 } },
    ],
    [
      'two properties of one component',
      { from: ref('Port'), to: ref('Port'), calls: xml(list(ref('Port')), { wrapped: true }) },
      '><from><name>A</name></from><to><name>B</name></to><calls><port><name>C</name></port></calls>',
      { from: { name: 'A' }, to: { name: 'B' }, calls: [{ name: 'C' }] },
    ],
  ])('with %s', async (_, properties, inside, value) => {
    const api = await boats(properties, { schemas: PORT })
    expect((await api.post(`<Boat${inside}</Boat>`)).json).toEqual({ id: 1, ...value })
    expect(await api.read('/boats/1')).toBe(`<Boat id="1"${inside}</Boat>`)
  })
})

test('a client may choose its own prefixes, spacing and charset', async () => {
  const root = { name: 'boat', prefix: 'f', namespace: 'urn:ferries' }
  const api = await boats({ name: string, seats: integer, open: boolean, 'tags!': list(string) }, { root })
  const text = `<?xml version="1.0" encoding="ISO-8859-1"?>
    <boat xmlns="urn:ferries"> <!-- new --> <seats> 4 </seats> <open>1</open> <name>Måke</name> </boat>`
  expect((await api.post(Buffer.from(text, 'latin1'))).json).toMatchObject({ name: 'Måke', seats: 4, open: true })
  expect(await api.read('/boats')).toBe(
    '<root><f:boat xmlns:f="urn:ferries" id="1"><name>Måke</name><seats>4</seats><open>true</open></f:boat></root>',
  )
})

test('a list takes the root that only its XML declares', async () => {
  const api = await boats({ name: string }, { listed: xml(object({ boat: list(ref('Boat')) }), { name: 'fleet' }) })
  await api('POST /boats', { name: 'Tern' })
  expect(await api.read('/boats')).toBe('<fleet><boat id="1"><name>Tern</name></boat></fleet>')
})

test.each([
  ['<boat><seats>4</seats></boat>', /name.*is required/],
  ['<boat><name>A</name><seats>many</seats></boat>', /seats.*must be an integer/],
  ['<boat><name>A</name><name>B</name></boat>', /name.*must be/],
  ['<boat name="A"/>', /must be written as the element <name>/],
  ['<ship><name>A</name></ship>', /root element must be <boat>/],
  ['<boat><name>A</boat>', /not well-formed XML/],
  ['<!DOCTYPE boat [<!ENTITY a "aaa">]><boat><name>&a;</name></boat>', /entity isn't defined/],
  [`<boat>${'<a>'.repeat(200)}${'</a>'.repeat(200)}</boat>`, /more than 100 levels/],
  [`<boat>${'<a>'.repeat(40_000)}`, /more than 100 levels/],
  [`<boat>${'<a/>'.repeat(50_001)}</boat>`, /more than 50000 elements/],
])('refusal %# names its cause, and nothing is stored', async (body, cause) => {
  const options = { ceilings: { values: 50_000 } }
  const api = await boats({ 'name!': string, seats: integer }, { root: { name: 'boat' }, options })
  const { status, text } = await api.post(body)
  expect([400, 422]).toContain(status)
  expect(text).toMatch(cause)
  expect((await api('GET /boats')).json).toEqual([])
})

test('an error is XML for a client that asks for it', async () => {
  const errors = { 404: both(xml(object({ 'message!': string }), { name: 'fault' })) }
  const declaring = await boats({ name: string }, { errors })
  expect(await declaring.read('/boats/7')).toMatch(/^<fault><message>.+<\/message><\/fault>$/)
  expect((await declaring('GET /boats/7')).json).toHaveProperty('message')

  const silent = await boats({ name: string })
  expect((await silent.get('/boats/7')).headers['content-type']).toBe('application/problem+xml')
  expect(await silent.read('/boats/7')).toMatch(/^<problem xmlns="urn:ietf:rfc:7807">.*<status>404<\/status>/)
  expect((await silent('GET /boats/7')).json.status).toBe(404)
})

test('an operation that declares only XML checks its request, and gives a sample', async () => {
  const content = (schema, example) => ({ content: { 'text/xml': { schema, example } } })
  const reply = xml(object({ ok: xml(boolean, { attribute: true }) }), { name: 'pong' })
  const api = await mocked(
    plainOpenApi({
      'POST /ping': {
        status: 200,
        requestBody: content(object({ 'times!': integer })),
        responses: { 200: { description: '', ...content(reply, { ok: true }) } },
      },
    }),
  )
  const ping = (body) => api('POST /ping', undefined, { body, headers: { 'content-type': 'text/xml', accept: XML } })
  expect((await ping('<ping><times>2</times></ping>')).text).toContain('<pong ok="true"></pong>')
  expect((await ping('<ping/>')).text).toContain('<i><path>/times</path>')
})
