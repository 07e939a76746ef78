import { describe, expect, test } from 'vitest'
import { verify } from '../../src/index.js'
import {
  boolean,
  integer,
  list,
  mocked,
  object,
  oneOf,
  plainOpenApi,
  ref,
  string,
  time,
} from '../support/plain-openapi.js'
import { findingsIn } from '../support/verify.js'

describe('fields that a reply nests', () => {
  const attributes = object({ 'name!': string, size: integer, status: oneOf('active', 'gone'), created_at: time })
  const Key = object({ 'id!': string, 'type!': oneOf('key'), 'attributes!': attributes })
  const [reply, flat] = [object({ data: ref('Key') }), object({ name: string, size: integer })]
  const operationsWith = (body) => ({
    'POST /keys': { body, reply },
    'GET /keys': { reply: object({ data: list(ref('Key')) }), query: { 'filter[name]': string, sort: string } },
    'GET /keys/{id}': { reply },
    'PATCH /keys/{id}': { body, reply },
  })

  test.each([
    ['flat', flat, (fields) => fields],
    ['nested', object({ data: object({ attributes: flat }) }), (fields) => ({ data: { attributes: fields } })],
  ])('are stored, filtered, sorted and stamped when the request is %s', async (_, body, wrap) => {
    const api = await mocked(operationsWith(body), { Key })
    const { id } = (await api('POST /keys', wrap({ name: 'a', size: 1 }))).body.data
    await api('POST /keys', wrap({ name: 'b', size: 2 }))
    expect((await api(`PATCH /keys/${id}`, wrap({ size: 3 }))).body.data).toEqual({
      id,
      type: 'key',
      attributes: { name: 'a', size: 3, status: 'active', created_at: expect.stringMatching(/^\d{4}-/) },
    })
    const namesAt = async (query) => (await api(`GET /keys?${query}`)).body.data.map((key) => key.attributes.name)
    expect([await namesAt('filter[name]=b'), await namesAt('sort=size')]).toEqual([['b'], ['b', 'a']])
  })

  test('may be nested in a data file, and raise no false alarm', async () => {
    const data = { Key: [{ id: 'k', attributes: { name: 'given' } }] }
    const api = await mocked(operationsWith(flat), { Key }, {}, { data })
    expect((await api('GET /keys?filter[name]=given')).body.data).toMatchObject(data.Key)
    const file = plainOpenApi(operationsWith(flat), { Key })
    expect(findingsIn(await verify(file, { baseUrl: api.service.url, infer: true }))).toEqual([])
  })
})

describe('a create of several records', () => {
  const Jar = object({ id: integer, name: string })
  const jars = list(ref('Jar'))
  const others = { 'GET /jars': { reply: jars }, 'GET /jars/{id}': { reply: ref('Jar') } }
  const sent = [{ name: 'Plum' }, { name: 'Fig' }]
  const stored = sent.map((jar, index) => ({ id: index + 1, ...jar }))

  test.each([
    ['POST /jars', jars, (items) => items],
    ['POST /jars', object({ jars }), (items) => ({ jars: items })],
    ['POST /jars', { oneOf: [ref('Jar'), jars] }, (items) => items],
    ['POST /jars/bulk', object({ items: jars }), (items) => ({ items })],
  ])('at %s stores and shows each', async (create, body, wrap) => {
    const api = await mocked(
      { 'POST /jars': { body: ref('Jar') }, ...others, [create]: { body, reply: body } },
      { Jar },
    )
    expect((await api(create, wrap(sent))).body).toEqual(wrap(stored))
    expect((await api(create, wrap([]))).body).toEqual(wrap([]))
    expect((await api('GET /jars')).body).toEqual(stored)
  })

  test('stores none if one is refused', async () => {
    const api = await mocked({ ...others, 'POST /jars': { body: jars, reply: jars } }, { Jar })
    expect((await api('POST /jars', [{ id: 1 }, { id: 1 }])).status).toBe(409)
    expect((await api('GET /jars')).body).toEqual([])
  })
})

test('an optional member is neutral where that is valid, and a link is the record’s address', async () => {
  const Kite = object({
    id: integer,
    name: string,
    size: integer,
    windy: boolean,
    tags: list(string),
    closed_at: { ...time, type: ['string', 'null'] },
    email: { type: 'string', format: 'email' },
    links: object({ self: string }),
  })
  const api = await mocked(
    {
      'POST /kites': { body: object({ name: string }), reply: ref('Kite') },
      'GET /kites/{id}': { reply: ref('Kite') },
    },
    { Kite },
  )
  const links = { self: `${api.service.url}/kites/1` }
  expect((await api('POST /kites', {})).body).toEqual({
    id: 1,
    name: '',
    size: 0,
    windy: false,
    tags: [],
    closed_at: null,
    links,
  })
})

describe('another record', () => {
  const Maker = object({ id: integer, name: string })
  const maker = { id: 1, name: 'Ada' }
  async function kites(fields, body, query) {
    const api = await mocked(
      {
        'POST /makers': { body: object({ name: string }), reply: ref('Maker') },
        'GET /makers/{id}': { reply: ref('Maker') },
        'POST /kites': { body, reply: ref('Kite') },
        'GET /kites': { reply: list(ref('Kite')), query },
        'GET /kites/{id}': { reply: ref('Kite'), query },
      },
      { Maker, Kite: object({ id: integer, ...fields }) },
    )
    await api('POST /makers', { name: 'Ada' })
    return api
  }

  test.each([
    [{ maker: ref('Maker') }, { maker: 1 }, { maker }],
    [{ maker: ref('Maker') }, { maker_id: 1 }, { maker }],
    [{ makers: list(ref('Maker')) }, { maker_ids: [1] }, { makers: [maker] }],
  ])('is shown whole where the request has its id', async (fields, sent, shown) => {
    const members = Object.entries(sent).map(([name, id]) => [name, Array.isArray(id) ? list(integer) : integer])
    const api = await kites(fields, object(Object.fromEntries(members)))
    expect((await api('POST /kites', sent)).body).toEqual({ id: 1, ...shown })
  })

  test.each([
    [{ maker: { anyOf: [integer, ref('Maker')] } }, { maker: 1 }],
    [{ maker_id: integer }, { maker_id: 1 }],
  ])('is shown where expand names it', async (fields, sent) => {
    const api = await kites(fields, object({ [Object.keys(sent)[0]]: integer }), { expand: list(string) })
    expect((await api('POST /kites', sent)).body).toEqual({ id: 1, ...sent })
    expect((await api('GET /kites/1?expand=maker')).body.maker).toEqual(maker)
    expect((await api('GET /kites?expand[]=data.maker')).body[0].maker).toEqual(maker)
    expect((await api('GET /kites/1?expand=wind')).headers['ninefold-ignored']).toBe('expand')
  })
})

test('errors have the contract’s error schema, though no operation refers to it', async () => {
  const api = await mocked(
    { 'POST /kites': { reply: ref('Kite') }, 'GET /kites/{id}': { reply: ref('Kite') } },
    { Kite: object({ id: integer }), ApiError: object({ 'message!': string }) },
  )
  expect((await api('GET /kites/1')).body).toEqual({ message: 'There is no Kite with this id.' })
})
