import { describe, expect, test } from 'vitest'
import { boolean, integer, list, mocked, object, oneOf, ref, string, time } from '../support/plain-openapi.js'

const Draft = object({ 'name!': string, colour: string, tags: list(string), size: object({ w: integer, h: integer }) })
const Kite = object({
  'id!': integer,
  ...Draft.properties,
  'serial!': string,
  status: oneOf('cancelled', 'draft', 'active'),
  archived: boolean,
  cancelled_at: time,
})

async function withKite(operations) {
  const api = await mocked(
    {
      'POST /kites': { body: ref('Draft'), reply: ref('Kite') },
      'GET /kites/{id}': { reply: ref('Kite') },
      ...operations,
    },
    { Kite, Draft },
  )
  const { body } = await api('POST /kites', { name: 'Delta', colour: 'red', tags: ['a', 'b'], size: { w: 1, h: 2 } })
  return { api, kite: body, read: async () => (await api('GET /kites/1')).body }
}

describe('updates', () => {
  test('a PUT of what create takes replaces, but keeps what it cannot send', async () => {
    const { api, kite, read } = await withKite({ 'PUT /kites/{id}': { body: ref('Draft') } })
    await api('PUT /kites/1', { name: 'Box' })
    expect(await read()).toEqual({
      id: 1,
      name: 'Box',
      serial: kite.serial,
      archived: false,
      colour: '',
      status: 'draft',
      tags: [],
    })
  })

  test.each(['PUT', 'PATCH', 'POST'])('a %s with a body of its own changes what it sends', async (method) => {
    const { api, kite, read } = await withKite({
      [`${method} /kites/{id}`]: { body: object({ name: string, colour: string }) },
    })
    await api(`${method} /kites/1`, { name: 'Box' })
    expect(await read()).toEqual({ ...kite, name: 'Box' })
  })

  test('a PUT on the collection names its record in the body', async () => {
    const { api, read } = await withKite({ 'PUT /kites': { body: object({ id: integer, name: string }) } })
    await api('PUT /kites', { id: 1, name: 'Box' })
    expect((await read()).name).toBe('Box')
    expect((await api('PUT /kites', { id: 2, name: 'Box' })).status).toBe(404)
  })

  test('a PUT creates where nothing else does', async () => {
    const Flag = object({ key: string, on: boolean })
    const api = await mocked({
      'GET /flags/{key}': { reply: Flag },
      'PUT /flags/{key}': { body: object({ on: boolean }), reply: Flag, responses: { 201: { description: '' } } },
    })
    expect((await api('GET /flags/dark')).status).toBe(404)
    expect((await api('PUT /flags/dark', { on: true })).status).toBe(201)
    expect(await api('PUT /flags/dark', { on: false })).toMatchObject({ status: 200, body: { key: 'dark', on: false } })
  })

  test('a declared ETag makes writes conditional, and an idempotency key makes a create happen once', async () => {
    const header = (name) => [{ name, in: 'header', schema: string }]
    const { api } = await withKite({
      'POST /kites': { body: ref('Draft'), reply: ref('Kite'), parameters: header('Idempotency-Key') },
      'PUT /kites/{id}': { body: ref('Draft'), parameters: header('If-Match') },
    })
    const { etag } = (await api('GET /kites/1')).headers
    expect((await api('PUT /kites/1', { name: 'Box' }, { 'if-match': etag })).status).toBe(204)
    expect((await api('PUT /kites/1', { name: 'Sled' }, { 'if-match': etag })).status).toBe(412)
    const create = async () => (await api('POST /kites', { name: 'Box' }, { 'idempotency-key': 'k' })).body.id
    expect([await create(), await create()]).toEqual([2, 2])
  })
})

describe('JSON Patch', () => {
  const patching = () =>
    withKite({ 'PATCH /kites/{id}': { body: list(object({ op: string, path: string, value: {} })) } })

  test.each([
    [[{ op: 'replace', path: '/name', value: 'Box' }], { name: 'Box' }],
    [[{ op: 'replace', path: '/archived', value: true }], { archived: true }],
    [[{ op: 'remove', path: '/size/w' }], { size: { h: 2 } }],
    [
      [
        { op: 'add', path: '/tags/1', value: 'x' },
        { op: 'add', path: '/tags/-', value: 'z' },
      ],
      { tags: ['a', 'x', 'b', 'z'] },
    ],
    [[{ op: 'move', from: '/tags/0', path: '/tags/1' }], { tags: ['b', 'a'] }],
    [
      [
        { op: 'test', path: '/colour', value: 'red' },
        { op: 'copy', from: '/colour', path: '/name' },
      ],
      { name: 'red' },
    ],
  ])('applies %j', async (operations, changed) => {
    const { api, kite, read } = await patching()
    expect((await api('PATCH /kites/1', operations)).status).toBe(204)
    expect(await read()).toEqual({ ...kite, ...changed })
  })

  test.each([
    [{ op: 'test', path: '/colour', value: 'blue' }, /is not what the record has/],
    [{ op: 'replace', path: '/tags/5', value: 'x' }, /leads to nothing/],
    [{ op: 'replace', path: 'name', value: 'x' }, /JSON Pointer/],
    [{ op: 'replace', path: '/size/w', value: 'wide' }, /size.w must be/],
    [{ op: 'add', path: '/size/x/y', value: 1 }, /leads to nothing/],
    [{ op: 'move', from: '/size', path: '/size/w' }, /inside what is moved/],
    [{ op: 'rename', path: '/name' }, /must be one of/],
  ])('refuses %j, and changes nothing', async (operation, reason) => {
    const { api, kite, read } = await patching()
    const { status, body } = await api('PATCH /kites/1', [{ op: 'remove', path: '/size/h' }, operation])
    expect([status, body.detail]).toEqual([422, expect.stringMatching(reason)])
    expect(await read()).toEqual(kite)
  })
})

describe('actions', () => {
  test('lead to the state, the flag and the time that they name', async () => {
    const names = ['cancel', 'activate', 'archive', 'unarchive']
    const { api, kite, read } = await withKite(
      Object.fromEntries(names.map((name) => [`POST /kites/{id}/${name}`, {}])),
    )
    const acted = async (name) => (await api(`POST /kites/1/${name}`)) && read()
    expect(kite.status).toBe('draft')
    expect(await acted('activate')).toMatchObject({ status: 'active' })
    expect(await acted('cancel')).toMatchObject({ status: 'cancelled', cancelled_at: expect.any(String) })
    expect(await acted('archive')).toMatchObject({ archived: true })
    expect(await acted('unarchive')).toMatchObject({ archived: false })
    expect((await api('POST /kites/2/cancel')).status).toBe(404)
  })

  test('may follow a colon', async () => {
    const { api } = await withKite({ 'POST /kites/{id}:cancel': { reply: ref('Kite') } })
    expect((await api('POST /kites/1:cancel')).body).toMatchObject({ id: 1, status: 'cancelled' })
  })

  test('change nothing on a name alone', async () => {
    const { api, kite, read } = await withKite({
      'POST /kites/{id}/launch': { reply: ref('Kite') },
      'POST /kites/{id}/repair': { reply: object({ 'job!': string }) },
    })
    expect((await api('POST /kites/1/launch')).body).toEqual(kite)
    expect((await api('POST /kites/1/repair')).headers['ninefold-source']).toBe('generated')
    expect(await read()).toEqual(kite)
  })
})

describe('records that nothing creates', () => {
  const Beach = object({ id: string, name: string, windy: boolean })
  const beaches = {
    'GET /beaches': {
      reply: list(Beach),
      query: { windy: boolean },
      example: [
        { id: 'n', name: 'North', windy: true },
        { id: 's', name: 'South', windy: false },
      ],
    },
    'GET /beaches/{id}': { reply: Beach, example: { id: 'x', name: 'Any' } },
    'PATCH /beaches/{id}': { body: object({ name: string }), reply: Beach },
    'DELETE /beaches/{id}': {},
  }

  test('come from the examples, with the path’s id put in', async () => {
    const api = await mocked(beaches)
    expect((await api('GET /beaches?windy=true')).body).toEqual([{ id: 'n', name: 'North', windy: true }])
    expect((await api('GET /beaches/s')).body.name).toBe('South')
    expect(await api('GET /beaches/west')).toMatchObject({
      body: { id: 'west', name: 'Any' },
      headers: { 'ninefold-source': 'example' },
    })
  })

  test('change and go like any others, until a reset', async () => {
    const api = await mocked(beaches)
    await api('PATCH /beaches/n', { name: 'Renamed' })
    await api('DELETE /beaches/s')
    expect((await api('GET /beaches')).body).toEqual([{ id: 'n', name: 'Renamed', windy: true }])
    expect((await api('GET /beaches/n')).headers['ninefold-source']).toBe('inferred')
    expect((await api('GET /beaches/s')).status).toBe(404)
    await api.service.reset()
    expect((await api('GET /beaches')).body).toHaveLength(2)
  })

  test('are not made up beside given ones', async () => {
    const api = await mocked(beaches)
    await api.service.setData({ Beach: [{ id: 'e', name: 'East' }] })
    expect((await api('GET /beaches')).body).toEqual([{ id: 'e', name: 'East', windy: false }])
    expect((await api('GET /beaches/west')).status).toBe(404)
  })

  test.each(['/settings', '/clubs/a/settings'])('a single record at %s keeps its changes', async (path) => {
    const Settings = object({ theme: string, beta: boolean })
    const template = path.replace('/a/', '/{club}/')
    const api = await mocked({
      [`GET ${template}`]: { reply: Settings, example: { theme: 'light', beta: false } },
      [`PATCH ${template}`]: { body: Settings, reply: Settings },
    })
    await api(`PATCH ${path}`, { beta: true })
    expect((await api(`GET ${path}`)).body).toEqual({ theme: 'light', beta: true })
  })
})
