import { expect, test } from 'vitest'
import { boolean, integer, list, mocked, object, oneOf, ref, string, time } from '../support/plain-openapi.js'

const Ware = object({
  id: integer,
  name: string,
  description: string,
  price: integer,
  made_at: time,
  maker: object({ town: string }),
})
const data = {
  Ware: [
    { id: 1, name: 'Mug', description: 'For tea', price: 5, made_at: '2030-01-01T10:00:00Z', maker: { town: 'Ely' } },
    { id: 2, name: 'Teapot', price: 30, made_at: '2030-01-02T10:00:00Z', maker: { town: 'Rye' } },
    { id: 3, name: 'Jug', price: 12, made_at: '2030-01-03T10:00:00Z', maker: { town: 'Bath' } },
  ],
}
const wares = (query, more = {}, options = {}) =>
  mocked(
    {
      'POST /wares': { body: ref('Ware'), reply: ref('Ware') },
      'GET /wares/{id}': { reply: ref('Ware') },
      'GET /wares': { reply: list(ref('Ware')), query },
      ...more,
    },
    { Ware },
    {},
    { data, ...options },
  )
const idsIn = (items) => items.map(({ id }) => id)

test.each([
  [{ name_ne: list(string) }, 'name_ne=Mug&name_ne=Jug', [2]],
  [{ name__endswith: string }, 'name__endswith=ug', [1, 3]],
  [{ id__in: string }, 'id__in=1,3', [1, 3]],
  [{ 'maker.town': string }, 'maker.town=Rye', [2]],
  [{ 'filter[maker][town]': string }, 'filter[maker][town]=Rye', [2]],
  [{ q: string }, 'q=tea', [1, 2]],
  [{ made_at_lte: { type: 'string', format: 'date' } }, 'made_at_lte=2030-01-02', [1, 2]],
  [{ price: string }, 'price=gt.5&price=lt.30', [3]],
  [{ price: string }, 'price=gte:12', [2, 3]],
  [{ price: string }, 'price=12', [3]],
  [{ id: string, name: string }, 'id=in.(2,3)&name=ilike.*POT*', [2]],
  [{ sort: list(string) }, 'sort=price,desc', [2, 3, 1]],
  [{ sort: string }, 'sort=price:desc', [2, 3, 1]],
  [{ $orderby: string }, '$orderby=price%20desc', [2, 3, 1]],
  [{ order: string }, 'order=name.asc', [3, 1, 2]],
  [{ sort: oneOf('PRICE_ASC', 'MADE_DESC') }, 'sort=MADE_DESC', [3, 2, 1]],
  [{ sort: oneOf('maker.town', '-maker.town') }, 'sort=maker.town', [3, 1, 2]],
  [{ _sort: string, _order: string }, '_sort=price&_order=desc', [2, 3, 1]],
  [
    { 'pageable!': object({ page: { ...integer, minimum: 0 }, size: integer, sort: list(string) }) },
    'page=1&size=2&sort=name,asc',
    [2],
  ],
  [{ 'pageable!': object({ page: integer, size: integer }) }, '', [1, 2, 3]],
  [{ 'pagination[page]': integer, 'pagination[pageSize]': integer }, 'pagination[page]=2&pagination[pageSize]=2', [3]],
])('%j understands %s', async (declared, query, ids) => {
  const { body, headers } = await (await wares(declared))(`GET /wares?${query}`)
  expect([idsIn(body), headers['ninefold-ignored']]).toEqual([ids, undefined])
})

test('a declared parameter that is not understood is named in a header and in the log', async () => {
  const warnings = []
  const log = ({ kind, message }) => kind === 'warning' && warnings.push(message)
  const api = await wares({ cheap: boolean, sort: string }, {}, { log })
  const { headers } = await api('GET /wares?cheap=true&sort=luck&undeclared=1')
  expect([headers['ninefold-ignored'], warnings]).toEqual(['sort, cheap', [expect.stringContaining('sort, cheap')]])
})

test('a list pages backwards from an id', async () => {
  const reply = object({ data: list(ref('Ware')), has_more: boolean })
  const query = { starting_after: string, ending_before: string, limit: integer }
  const api = await wares({}, { 'GET /wares': { reply, query } })
  expect((await api('GET /wares?ending_before=3&limit=1')).body).toMatchObject({ data: [{ id: 2 }], has_more: true })
  expect((await api('GET /wares?ending_before=3&limit=5')).body).toMatchObject({
    data: [{ id: 1 }, { id: 2 }],
    has_more: false,
  })
})

test('a list pages backwards from a cursor', async () => {
  const cursor = { type: ['string', 'null'] }
  const reply = object({ data: list(ref('Ware')), next_cursor: cursor, prev_cursor: cursor })
  const api = await wares({}, { 'GET /wares': { reply, query: { after: string, before: string, limit: integer } } })
  const page = async (query) => (await api(`GET /wares?limit=1&${query}`)).body
  const first = await page('')
  const second = await page(`after=${first.next_cursor}`)
  expect([first.prev_cursor, idsIn(second.data)]).toEqual([null, [2]])
  expect(await page(`before=${second.prev_cursor}`)).toEqual(first)
})

test('filters pick the records of a write on the collection, and one that is not understood refuses it', async () => {
  const query = { price: string, cheap: boolean }
  const api = await wares(
    {},
    { 'PATCH /wares': { query, body: ref('Ware'), reply: list(ref('Ware')) }, 'DELETE /wares': { query } },
  )
  expect((await api('DELETE /wares?cheap=true')).status).toBe(422)
  expect((await api('PATCH /wares?price=lt.20', { price: 1 })).body).toMatchObject([
    { id: 1, price: 1 },
    { id: 3, price: 1 },
  ])
  await api('DELETE /wares?price=eq.1')
  expect(idsIn((await api('GET /wares')).body)).toEqual([2])
})
