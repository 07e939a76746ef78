import { describe, expect, test } from 'vitest'
import { boolean, integer, json, list, mocked, object, oneOf, ref, string, time } from '../support/plain-openapi.js'

const Kite = object({ 'id!': { ...string, readOnly: true }, 'name!': string, colour: string })

/** Creates and reads kites, whose schema and path parameter are given. */
const kites = (schema, parameter = 'id', type = string) =>
  mocked(
    {
      'POST /kites': { body: ref('Kite'), reply: ref('Kite'), status: 201 },
      [`GET /kites/{${parameter}}`]: { reply: ref('Kite'), path: { [parameter]: type } },
    },
    { Kite: schema },
  )

describe('ids', () => {
  test.each([
    ['a number', { type: 'integer', minimum: 100 }, string, /^100$/],
    ['a uuid', { ...string, format: 'uuid' }, string, /^[0-9a-f-]{36}$/],
    ['the example’s prefix', { ...string, examples: ['kt_4fG7aa19Qz00x1'] }, string, /^kt_[a-z0-9]{14}$/],
    ['the example’s digits', { ...string, examples: ['11446498'] }, string, /^10000001$/],
    ['a pattern', { ...string, pattern: '^KT[0-9a-f]{8}$' }, string, /^KT[0-9a-f]{8}$/],
    ['the path’s pattern', string, { ...string, pattern: '^[A-Z]{6}$' }, /^[A-Z]{6}$/],
    ['the path’s type', string, integer, /^1$/],
  ])('follow %s', async (_, id, parameter, form) => {
    const api = await kites(object({ 'id!': { ...id, readOnly: true }, name: string }), 'kiteId', parameter)
    const { body } = await api('POST /kites', { name: 'Delta', id: 'mine' })
    expect(String(body.id)).toMatch(form)
    expect(await api(`GET /kites/${body.id}`)).toMatchObject({ body, headers: { 'ninefold-source': 'inferred' } })
  })

  test('a client may choose an id that is not read-only, and the server counts around it', async () => {
    const api = await kites(object({ id: integer, name: string }))
    expect((await api('POST /kites', { id: 1 })).body).toEqual({ id: 1, name: '' })
    expect((await api('POST /kites', {})).body).toEqual({ id: 2, name: '' })
    expect((await api('POST /kites', { id: 2 })).status).toBe(409)
  })

  test('a name in the path can be changed, and repeats only below another parent', async () => {
    const Label = object({ 'name!': string, colour: string })
    const api = await mocked({
      'POST /boards/{board}/labels': { body: Label, reply: Label },
      'GET /boards/{board}/labels/{label_name}': { reply: Label },
      'PATCH /boards/{board}/labels/{label_name}': { body: Label, reply: Label },
    })
    expect((await api('POST /boards/a/labels', { name: 'bug' })).body).toEqual({ name: 'bug', colour: '' })
    expect((await api('POST /boards/b/labels', { name: 'bug' })).status).toBe(200)
    expect((await api('POST /boards/a/labels', { name: 'bug' })).status).toBe(409)
    await api('PATCH /boards/a/labels/bug', { name: 'fault' })
    expect((await api('GET /boards/a/labels/bug')).status).toBe(404)
    expect((await api('GET /boards/a/labels/fault')).status).toBe(200)
  })

  test('an id that no reply has comes in Location', async () => {
    const api = await mocked({
      'POST /kites': { body: object({ kite_name: string }), status: 201 },
      'GET /kites/{id}': { reply: object({ name: string }), path: { id: integer } },
    })
    expect((await api('POST /kites', { kite_name: 'Delta' })).headers.location).toBe('/kites/1')
    expect((await api('GET /kites/1')).body).toEqual({ name: 'Delta' })
  })

  test('an id that only the reply to create has still finds the record', async () => {
    const api = await mocked({
      'POST /kites': { body: object({ name: string }), reply: object({ kiteId: integer, success: boolean }) },
      'GET /kites/{kite_id}': { reply: object({ name: string }) },
    })
    expect((await api('POST /kites', { name: 'Delta' })).body).toEqual({ kiteId: 1, success: true })
    expect((await api('GET /kites/1')).body).toEqual({ name: 'Delta' })
  })
})

describe('wrappers', () => {
  const bare = [(schema) => schema, (value) => value]
  const inside = (...keys) => [
    (schema) => keys.reduceRight((inner, key) => (key === 0 ? list(inner) : object({ [key]: inner })), schema),
    (value) => keys.reduceRight((inner, key) => (key === 0 ? [inner] : { [key]: inner }), value),
  ]
  test.each([
    ['bare in, named out', bare, inside('kite')],
    ['named both ways', inside('kite'), inside('kite')],
    ['data both ways', inside('data'), inside('data')],
    ['a list of one', inside('Kites', 0), inside('Kites', 0)],
    ['two deep', inside('kite'), inside('data', 'kite')],
    ['result', bare, inside('result')],
  ])('%s', async (_, [requestOf, sent], [replyOf, shown]) => {
    const reply = replyOf(ref('Kite'))
    const api = await mocked(
      { 'POST /kites': { body: requestOf(object({ name: string })), reply }, 'GET /kites/{id}': { reply } },
      { Kite: object({ id: integer, name: string }) },
    )
    await api('POST /kites', sent({ name: 'Delta' }))
    expect((await api('GET /kites/1')).body).toEqual(shown({ id: 1, name: 'Delta' }))
  })

  test('a lone member that is a field wraps nothing', async () => {
    const tail = object({ id: string, name: string })
    const reply = object({ id: integer, name: string, tail })
    const api = await mocked({ 'POST /kites': { body: object({ tail }), reply }, 'GET /kites/{id}': { reply } })
    expect((await api('POST /kites', { tail: { name: 'Long' } })).body).toEqual({
      id: 1,
      name: '',
      tail: { name: 'Long' },
    })
  })

  test('JSON:API attributes merge', async () => {
    const data = { 'type!': oneOf('kite'), attributes: object({ name: string, colour: string }) }
    const [body, reply] = [object({ data: object(data) }), object({ data: object({ id: integer, ...data }) })]
    const api = await mocked({
      'POST /kites': { body, reply },
      'GET /kites/{id}': { reply },
      'PATCH /kites/{id}': { body, reply },
    })
    await api('POST /kites', { data: { type: 'kite', attributes: { name: 'Delta' } } })
    const changed = await api('PATCH /kites/1', { data: { type: 'kite', attributes: { colour: 'red' } } })
    expect(changed.body).toEqual({ data: { id: 1, type: 'kite', attributes: { name: 'Delta', colour: 'red' } } })
  })

  test('examples stand in for missing schemas', async () => {
    const shown = { reply: { type: 'object' }, example: { kite: { id: 7, name: 'Box' } } }
    const api = await mocked({ 'POST /kites': { body: { type: 'object' }, ...shown }, 'GET /kites/{id}': shown })
    await api('POST /kites', { name: 'Delta' })
    expect((await api('GET /kites/1')).body).toEqual({ kite: { id: 1, name: 'Delta' } })
  })
})

describe('fields', () => {
  test('what is required is made up once, and what is optional is neutral', async () => {
    const reply = object({
      'id!': string,
      friendly_name: string,
      'serial!': string,
      note: string,
      size: { ...integer, default: 3 },
      object: oneOf('kite'),
      created_at: time,
      updated: integer,
    })
    const api = await mocked({
      'POST /kites': { body: object({ FriendlyName: string, password: string }), reply },
      'GET /kites/{id}': { reply },
    })
    const { body } = await api('POST /kites', { FriendlyName: 'Delta', password: 'secret' })
    const [id, serial, created_at] = Array(3).fill(expect.any(String))
    expect(body).toEqual({
      id,
      serial,
      created_at,
      friendly_name: 'Delta',
      note: '',
      size: 3,
      object: 'kite',
      updated: expect.closeTo(Date.now() / 1000, -2),
    })
    expect(Date.parse(body.created_at)).toBeCloseTo(Date.now(), -5)
    expect((await api(`GET /kites/${body.id}`)).body).toEqual(body)
  })

  test('a record inside another keeps the id that it was sent with', async () => {
    const crud = (path, name) => ({
      [`POST ${path}`]: { body: ref(name), reply: ref(name) },
      [`GET ${path}/{id}`]: { reply: ref(name) },
    })
    const Maker = object({ id: integer, name: string })
    const api = await mocked(
      { ...crud('/kites', 'Kite'), ...crud('/makers', 'Maker') },
      { Maker, Kite: object({ id: integer, maker: ref('Maker') }) },
    )
    expect((await api('POST /kites', { maker: { id: 9 } })).body).toEqual({ id: 1, maker: { id: 9 } })
  })

  test('a reply shows only what it declares', async () => {
    const api = await mocked(
      {
        'POST /kites': { body: ref('Kite'), reply: ref('Kite') },
        'GET /kites': { reply: list(object({ id: string, name: string })) },
        'GET /kites/{id}': { reply: ref('Kite') },
        'DELETE /kites/{id}': { reply: object({ id: string, deleted: boolean }) },
      },
      { Kite },
    )
    const { id } = (await api('POST /kites', { name: 'Delta', colour: 'red' })).body
    expect((await api('GET /kites')).body).toEqual([{ id, name: 'Delta' }])
    expect((await api(`DELETE /kites/${id}`)).body).toEqual({ id, deleted: true })
  })

  test('a scope in the query is stored, and filters', async () => {
    const query = { 'club_id!': string }
    const reply = object({ id: integer, club_id: string, name: string })
    const api = await mocked({
      'POST /kites': { query, body: object({ name: string }), reply },
      'GET /kites': { query, reply: list(reply) },
    })
    await api('POST /kites?club_id=a', { name: 'Delta' })
    expect((await api('GET /kites?club_id=a')).body).toEqual([{ id: 1, club_id: 'a', name: 'Delta' }])
    expect((await api('GET /kites?club_id=b')).body).toEqual([])
  })
})

describe('parents', () => {
  const Tail = object({ id: { ...integer, readOnly: true }, kiteId: string, name: string })
  const tails = () =>
    mocked(
      {
        'POST /kites/{id}/tails': { body: ref('Tail'), reply: ref('Tail') },
        'GET /kites/{kite_id}/tails': { reply: list(ref('Tail')) },
        'PUT /kites/{kite_id}/tails/{id}': { body: ref('Tail'), reply: ref('Tail') },
        'GET /tails/{id}': { reply: ref('Tail') },
      },
      { Tail },
    )

  test('a parent scopes its children, need not exist, and shares them with the top-level path', async () => {
    const api = await tails()
    const { body } = await api('POST /kites/a/tails', { name: 'Long' })
    expect(body).toEqual({ id: 1, kiteId: 'a', name: 'Long' })
    expect((await api('GET /kites/a/tails')).body).toEqual([body])
    expect((await api('GET /kites/b/tails')).body).toEqual([])
    expect((await api('GET /tails/1')).body).toEqual(body)
  })

  test('a body cannot take a record from the parent in its path', async () => {
    const api = await tails()
    await api('POST /kites/a/tails', {})
    expect((await api('PUT /kites/a/tails/1', { kiteId: 'b' })).body).toEqual({ id: 1, kiteId: 'a', name: '' })
    expect((await api('PUT /kites/b/tails/1', {})).status).toBe(404)
  })
})

test('odd names and schemas that contain themselves cost nothing', async () => {
  const odd = {
    'a, b': string,
    'x-y': integer,
    $ref2: string,
    constructor: string,
    'created-at': time,
    loop: ref('Loop'),
    either: ref('Either'),
  }
  const Odd = object({
    '@id': string,
    id: integer,
    status: oneOf('on hold, for now', "it's new", 'closed', '?'),
    ...odd,
  })
  const failure = { default: json(object({ errors: ref('Loop'), details: ref('Either') })) }
  const api = await mocked(
    {
      'POST /v2/odd-things/': { body: object(odd), reply: ref('Odd'), responses: failure },
      'GET /v2/odd-things/': { reply: list(ref('Odd')), query: { sort: string, 'x-y': integer, 'a, b': string } },
      'GET /v2/odd-things/{id}/': { reply: ref('Odd') },
      'POST /v2/odd-things/{id}/close': { reply: ref('Either') },
    },
    { Odd, Loop: list(ref('Loop')), Either: { anyOf: [ref('Either'), ref('Odd')] } },
  )
  await api('POST /v2/odd-things/', { 'x-y': 3, constructor: 'c' })
  await api('POST /v2/odd-things/1/close')
  expect((await api('GET /v2/odd-things/?x-y=3')).body).toMatchObject([{ id: 1, constructor: 'c', status: 'closed' }])
})

test('a discriminator settles a request that matches two alternatives', async () => {
  const [Box, Delta] = [object({ id: integer, kind: string, cells: integer }), object({ id: integer, kind: string })]
  const Kite = { oneOf: [ref('Box'), ref('Delta')], discriminator: { propertyName: 'kind' } }
  const api = await mocked(
    { 'POST /kites': { body: ref('Kite'), reply: ref('Kite') }, 'GET /kites/{id}': { reply: ref('Kite') } },
    { Kite, Box, Delta },
  )
  await api('POST /kites', { kind: 'Box', cells: 2 })
  expect((await api('GET /kites/1')).body).toEqual({ id: 1, kind: 'Box', cells: 2 })
})

test('adjacent parameters are two parents, and a shorter path reaches the same records', async () => {
  const api = await mocked(
    {
      'GET /clubs/{town}/{club}': { reply: object({ id: integer, name: string }) },
      'POST /clubs/{town}/{club}/kites/{kite}/notes': { body: object({ text: string }), reply: ref('Note') },
      'GET /clubs/{town}/{club}/kites/{kite}/notes': { reply: list(ref('Note')) },
      'GET /clubs/{town}/{club}/notes/{note_id}': { reply: ref('Note') },
    },
    { Note: object({ id: integer, text: string }) },
  )
  await api('POST /clubs/rye/gulls/kites/1/notes', { text: 'Torn' })
  expect((await api('GET /clubs/rye/gulls/notes/1')).body).toEqual({ id: 1, text: 'Torn' })
  expect((await api('GET /clubs/deal/gulls/kites/1/notes')).body).toEqual([])
  expect((await api('GET /clubs/rye/gulls')).status).toBe(200)
})

test('an optional id that its path would refuse is made anew', async () => {
  const Kite = object({ id: string, name: string })
  const api = await mocked({
    'POST /kites': { body: Kite, reply: Kite },
    'GET /kites/{id}': { reply: Kite, path: { id: { ...string, pattern: '^[1-9]\\d{0,8}$' } } },
  })
  expect((await api('POST /kites', { id: '7' })).body.id).toBe('7')
  expect((await api('POST /kites', { id: 'seven' })).body.id).toMatch(/^\d+$/)
})
