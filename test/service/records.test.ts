import { describe, expect, test } from 'vitest'
import { bearer } from '../support/client.js'
import { pathsIn, served } from '../support/service.js'

const shop = {
  resources: {
    Product: `Field | Type | Required | Rules
      sku | string | yes | id
      price | integer | yes |`,
    Line: `Field | Type | Required | Default | Server sets | Rules
      product | Product id | yes | | |
      count | integer | yes | 1 | |
      paid | integer | yes | | \`get(self.product).price\` |
      price_now | integer | yes | | \`get(self.product).price\` | derived
      note | string | no | | | write-only`,
    Address: `Field | Type | Required | Default
      city | string | yes |
      floor | integer | no | 0
      bell | string or null | no |`,
    Basket: `Field | Type | Required | Allowed values | Server sets | Rules
      id | integer | yes | | \`sequence()\` | id
      lines | list of Line | no | | |
      address | Address | no | | |
      labels | map of string | no | ..2 | |
      extra | object | no | | |
      big | integer | no | | |
      constructor | string | no | | |
      total | integer | yes | ..100 | \`sum(self.lines.map(l, l.count * l.paid))\` | recomputed`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /products | create Product | Product | 201 | Product
    PATCH | /products/{sku} | update Product | Product | 200 | Product
    DELETE | /products/{sku} | delete Product | | 204 |
    POST | /baskets | create Basket | Basket | 201 | Basket
    GET | /baskets/{id} | read Basket | | 200 | Basket
    PATCH | /baskets/{id} | update Basket | Basket | 200 | Basket

    Setting | Value
    Unknown fields | refused`,
}

const withTea = (options) => served(shop, { data: { Product: [{ sku: 'tea', price: 3 }] }, ...options })

describe('shapes inside a record', () => {
  test('have their own defaults, server-set, derived and hidden fields', async () => {
    const api = await withTea()
    const made = await api('POST /baskets', { lines: [{ product: 'tea', paid: 0, note: 'secret' }] })
    expect(made.json).toEqual({ id: 1, lines: [{ product: 'tea', count: 1, paid: 3, price_now: 3 }], total: 3 })
    await api('PATCH /products/tea', { price: 5 })
    expect((await api('PATCH /baskets/1', { big: 1 })).json.lines).toEqual([
      { product: 'tea', count: 1, paid: 3, price_now: 5 },
    ])
  })

  test('get what the server sets when an update brings them', async () => {
    const api = await withTea()
    await api('POST /baskets', {})
    expect((await api('PATCH /baskets/1', { lines: [{ product: 'tea', count: 2 }] })).json).toMatchObject({
      lines: [{ paid: 3 }],
      total: 6,
    })
  })

  test('get what the server sets when a data file leaves it out', async () => {
    const api = await served(shop, {
      data: { Product: [{ sku: 'tea', price: 3 }], Basket: [{ lines: [{ product: 'tea' }] }] },
    })
    expect((await api('GET /baskets/1')).json).toMatchObject({ lines: [{ count: 1, paid: 3 }], total: 3 })
  })

  test('have references that are checked, and that hold their target', async () => {
    const api = await withTea()
    expect(pathsIn(await api('POST /baskets', { lines: [{ product: 'tea' }, { product: 'gin' }] }))).toEqual([
      422,
      '/lines/1/product',
    ])
    await api('POST /baskets', { lines: [{ product: 'tea' }] })
    expect((await api('DELETE /products/tea')).status).toBe(409)
    await api('PATCH /baskets/1', { lines: [] })
    expect((await api('DELETE /products/tea')).status).toBe(204)
  })

  test('merge in an update, where null goes back to the default', async () => {
    const api = await withTea()
    await api('POST /baskets', {})
    expect(pathsIn(await api('PATCH /baskets/1', { address: { floor: 2 } }))).toEqual([422, '/address/city'])
    await api('PATCH /baskets/1', { address: { city: 'Oslo', floor: 2, bell: 'A' } })
    expect((await api('PATCH /baskets/1', { address: { floor: null, bell: null } })).json.address).toEqual({
      city: 'Oslo',
      floor: 0,
      bell: null,
    })
    expect(pathsIn(await api('PATCH /baskets/1', { address: { city: null, street: 'x' } })).sort()).toEqual([
      '/address/city',
      '/address/street',
      422,
    ])
    expect((await api('PATCH /baskets/1', { address: null })).json).not.toHaveProperty('address')
  })
})

test('a map is bounded after the merge, and an object merges as RFC 7396 says', async () => {
  const api = await withTea()
  await api('POST /baskets', { labels: { a: '1', b: '2' }, extra: { a: { b: 1, c: null } } })
  expect(pathsIn(await api('PATCH /baskets/1', { labels: { c: '3' } }))).toEqual([422, '/labels'])
  const { json } = await api('PATCH /baskets/1', {
    labels: { a: null, c: '3' },
    extra: { a: { b: null }, d: { e: null } },
  })
  expect([json.labels, json.extra]).toEqual([
    { b: '2', c: '3' },
    { a: { c: null }, d: {} },
  ])
})

test('integers of 64 bits and keys that JavaScript treats specially come back as they were sent', async () => {
  const api = await withTea()
  const members =
    '"labels":{"__proto__":"x"},"extra":{"__proto__":{"polluted":true}},"big":9007199254740993,"constructor":"\\u0000"'
  const raw = (line) => api(line, undefined, { body: `{${members}}`, headers: { 'content-type': 'application/json' } })
  expect((await raw('POST /baskets')).text).toBe(`{"id":1,${members},"total":0}`)
  expect((await raw('PATCH /baskets/1')).text).toBe(`{"id":1,${members},"total":0}`)
  expect((await api('POST /baskets', {})).text).toBe('{"id":2,"total":0}')
  expect({}.polluted).toBeUndefined()
})

test('an expression that gives a value which its field does not allow writes nothing, and is logged with its line', async () => {
  const api = await withTea()
  const refused = await api('POST /baskets', { lines: [{ product: 'tea', count: 50 }] })
  expect([refused.status, (await api('GET /baskets/1')).status]).toEqual([500, 404])
  expect(refused.text).not.toMatch(/sum|150/)
  expect(api.logged.find(({ kind }) => kind === 'error')).toMatchObject({
    message: expect.stringMatching(/contract\.md:\d+:\d+: .*total must be at most 100/),
    stack: undefined,
  })
})

describe('deleting', () => {
  const tree = {
    resources: {
      Node: `Field | Type | Required | Rules
        id | string | yes | id
        parent | Node id | no | cascade
        twin | Node id | no |
        friends | list of Node id | no | detach
        best | Node id or null | no | detach`,
    },
    endpoints: `Method | Path | Does | Status | Response
      GET | /nodes | list Node | 200 | Node
      DELETE | /nodes/{id} | delete Node | 204 |`,
  }

  test('cascades round a ring, and is not held back by records that go with it', async () => {
    const data = {
      Node: [
        { id: 'a', parent: 'c' },
        { id: 'b', parent: 'a', twin: 'c' },
        { id: 'c', parent: 'b' },
        { id: 'd', friends: ['a', 'd', 'b'], best: 'c' },
      ],
    }
    const api = await served(tree, { data })
    expect((await api('DELETE /nodes/a')).status).toBe(204)
    expect((await api('GET /nodes')).json).toEqual([{ id: 'd', friends: ['d'], best: null }])
  })

  test('is refused whole if a record that it would cascade to is in use', async () => {
    const api = await served(tree, { data: { Node: [{ id: 'a' }, { id: 'b', parent: 'a' }, { id: 'c', twin: 'b' }] } })
    expect((await api('DELETE /nodes/a')).status).toBe(409)
    expect((await api('GET /nodes')).json).toHaveLength(3)
  })
})

test('a path cannot reach another tenant by naming it, and ids are each tenant’s own', async () => {
  const api = await served(
    {
      resources: { Note: 'Field | Type | Required | Rules\nid | string | yes | id\nteam | string | yes | tenant' },
      endpoints: `Method | Path | Does | Request | Status | Response
        POST | /{team}/notes | create Note | Note | 201 | Note
        GET | /{team}/notes | list Note | | 200 | Note`,
      authentication: 'Scheme | Kind\ntoken | Bearer',
    },
    { callers: ['red', 'blue'].map((id) => ({ id, secret: id, tenant: id, roles: [] })) },
  )
  const [red, blue] = [api.with(bearer('red')), api.with(bearer('blue'))]
  expect((await red('POST /blue/notes', { id: 'a' })).status).toBe(404)
  expect([
    (await red('POST /red/notes', { id: 'a' })).status,
    (await blue('POST /blue/notes', { id: 'a', team: 'red' })).json,
  ]).toEqual([201, { id: 'a', team: 'blue' }])
  expect((await red('GET /blue/notes')).json).toEqual([])
})

test('a list can be filtered, sorted and paged by a derived field', async () => {
  const api = await served(
    {
      resources: {
        Word: 'Field | Type | Required | Server sets | Rules\ntext | string | yes | | id\nlength | integer | yes | `size(self.text)` | derived',
      },
      endpoints: {
        tables: `Method | Path | Does | Status | Response
          GET | /words | list Word | 200 | Word

          Endpoint | Parameter | Field | Meaning
          list Word | least | length | at least
          list Word | sort | length | sort by

          Setting | Value
          Paging | cursor
          Position parameter | cursor
          Size parameter | size`,
        'List body': { words: '${items.map(w, w.text)}', next: '${next}', total: '${total}' },
      },
    },
    { data: { Word: ['bb', 'a', 'dddd', 'cc', 'eee'].map((text) => ({ text })) } },
  )
  const first = (await api('GET /words?least=2&sort=-length&size=3')).json
  expect([first.words, first.total]).toEqual([['dddd', 'eee', 'bb'], 4])
  expect((await api(`GET /words?least=2&sort=-length&size=3&cursor=${first.next}`)).json).toEqual({
    words: ['cc'],
    next: null,
    total: 4,
  })
  expect(pathsIn(await api(`GET /words?sort=length&cursor=${first.next}`))).toEqual([422, 'cursor'])
})

test('an integer in a path has one spelling', async () => {
  const api = await served(
    {
      resources: { Seat: 'Field | Type | Required | Rules\nnumber | integer | yes | id' },
      endpoints: { tables: 'Method | Path | Does | Status | Response\nGET | /seats/{number} | read Seat | 200 | Seat' },
    },
    { data: { Seat: [{ number: 1 }] } },
  )
  const replies = await Promise.all(['1', '01', '1e0', '1.0'].map((number) => api(`GET /seats/${number}`)))
  expect(replies.map(({ status }) => status)).toEqual([200, 404, 404, 404])
})

test('the size of a search counts the tenant’s records, and the one being written', async () => {
  const size = (test) => `\`size(records.Vote.filter(v, ${test}))\``
  const api = await served(
    {
      resources: {
        Vote: `Field | Type | Required | Server sets | Rules
          id | integer | yes | \`sequence()\` | id
          team | string | yes | | tenant
          topic | string | yes | |
          stars | integer | yes | |
          place | integer | yes | ${size('v.topic == self.topic')} |
          alike | integer | yes | ${size('v.topic == self.topic && v.stars >= 2')} | derived
          even | integer | yes | ${size('v.topic == self.topic && v.stars % 2 == 0')} | derived
          both | integer | yes | ${size('v.id == 1 && v.id == 2')} | derived
          all | integer | yes | \`records.Vote.size()\` | derived`,
      },
      endpoints: `Method | Path | Does | Request | Status | Response
        POST | /votes | create Vote | Vote | 201 | Vote`,
      authentication: 'Scheme | Kind\ntoken | Bearer',
    },
    { callers: ['red', 'blue'].map((id) => ({ id, secret: id, tenant: id, roles: [] })) },
  )
  const vote = async (team, topic, stars) => (await api.with(bearer(team))('POST /votes', { topic, stars })).json
  for (const stars of [1, 2, 3]) await vote('red', 'tea', stars)
  await vote('red', 'gin', 4)
  await vote('blue', 'tea', 4)
  expect(await vote('red', 'tea', 4)).toMatchObject({ place: 4, alike: 3, even: 2, both: 0, all: 5 })
})

test('a POST that only reads answers again under its idempotency key', async () => {
  const api = await served({
    resources: { Note: 'Field | Type | Required | Rules\nid | string | yes | id' },
    endpoints: `Method | Path | Does | Request | Status | Response
      POST | /notes | create Note | Note | 201 | Note
      POST | /notes/search | list Note | | 200 | Note

      Setting | Value
      Idempotency header | Idempotency-Key`,
  })
  const search = async (key) =>
    (await api('POST /notes/search', undefined, { headers: { 'idempotency-key': key } })).json
  expect(await search('first')).toEqual([])
  await api('POST /notes', { id: 'a' })
  expect([await search('first'), await search('second')]).toEqual([[], [{ id: 'a' }]])
})
