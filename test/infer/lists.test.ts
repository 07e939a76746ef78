import { describe, expect, test } from 'vitest'
import { boolean, integer, list, mocked, object, oneOf, ref, string, time } from '../support/plain-openapi.js'

const Kite = object({
  id: { ...integer, readOnly: true },
  name: string,
  span: integer,
  tags: list(string),
  status: oneOf('new', 'old'),
  flown_at: time,
})
const kites = list(ref('Kite'))
const uri = { type: ['string', 'null'], format: 'uri' }

async function listing(operation, records = [{}, {}, {}, {}, {}], path = '/kites') {
  const api = await mocked(
    {
      'POST /kites': { body: ref('Kite'), reply: ref('Kite') },
      'GET /kites/{id}': { reply: ref('Kite') },
      [`GET ${path}`]: operation,
    },
    { Kite },
  )
  for (const record of records) await api('POST /kites', record)
  return api
}

describe('a client reaches each record once', () => {
  const pageAt = (name, value) => value && `/kites?limit=2&${name}=${value}`
  test.each([
    [
      'by a cursor',
      { cursor: string },
      { items: kites, next_cursor: string },
      (b) => [b.items, pageAt('cursor', b.next_cursor)],
    ],
    [
      'by a token that must be there',
      { pageToken: string },
      { kites, 'nextPageToken!': string },
      (b) => [b.kites, pageAt('pageToken', b.nextPageToken)],
    ],
    [
      'after an id',
      { starting_after: string },
      { data: kites, has_more: boolean },
      (b) => [b.data, b.has_more && pageAt('starting_after', b.data.at(-1).id)],
    ],
    [
      'after last_id',
      { after: string },
      { data: kites, last_id: integer, done: boolean },
      (b) => [b.data, !b.done && pageAt('after', b.last_id)],
    ],
    [
      'by an offset',
      { offset: integer },
      { entries: kites, offset: integer, total_count: integer },
      (b) => [b.entries, b.offset + 2 < b.total_count && pageAt('offset', b.offset + 2)],
    ],
    [
      'by page',
      { page: integer },
      { results: kites, meta: object({ current_page: integer, total_pages: integer }) },
      ({ results, meta }) => [results, meta.current_page < meta.total_pages && pageAt('page', meta.current_page + 1)],
    ],
    [
      'by page from 0',
      { page: { ...integer, default: 0 } },
      { content: kites, number: integer, last: boolean },
      (b) => [b.content, !b.last && pageAt('page', b.number + 1)],
    ],
    ['by a link', { page: integer }, { count: integer, next: uri, results: kites }, (b) => [b.results, b.next]],
    [
      'by a nested link',
      { page: integer },
      { kites, links: object({ pages: object({ next: string }) }) },
      (b) => [b.kites, b.links.pages.next],
    ],
    [
      'by HAL',
      { from: string },
      { _embedded: object({ kites }), _links: object({ next: object({ href: string }) }) },
      (b) => [b._embedded.kites, b._links.next?.href],
    ],
    [
      'by a next object',
      { offset: string },
      { data: kites, next_page: object({ offset: string, uri: string }) },
      (b) => [b.data, pageAt('offset', b.next_page?.offset)],
    ],
    [
      'in wrapped items',
      { offset: string },
      { list: list(object({ kite: ref('Kite') })), next_offset: string },
      (b) => [b.list.map((one) => one.kite), pageAt('offset', b.next_offset)],
    ],
  ])('%s', async (_, query, envelope, read) => {
    const api = await listing({ query: { ...query, limit: integer }, reply: object(envelope) })
    const pages = []
    for (let next = '/kites?limit=2'; next && pages.length < 5; ) {
      const [items, further] = read((await api(`GET ${next}`)).body)
      pages.push(items.map(({ id }) => id))
      next = further
    }
    expect(pages).toEqual([[1, 2], [3, 4], [5]])
  })

  test('by headers', async () => {
    const headers = { Link: { schema: string }, 'X-Total-Count': { schema: integer } }
    const api = await listing({ query: { page: integer, per_page: integer }, reply: kites, headers })
    const first = await api('GET /kites?per_page=3')
    expect(first.headers).toMatchObject({ 'x-total-count': '5', link: expect.stringContaining('page=2>; rel="next"') })
    expect((await api('GET /kites?per_page=9')).headers.link).toBeUndefined()
  })
})

describe('filters and sorts', () => {
  const records = [
    { name: 'Delta', span: 3, tags: ['fast'], status: 'new', flown_at: '2030-01-01T00:00:00Z' },
    { name: 'Box', span: 1, tags: ['slow'], status: 'old', flown_at: '2030-02-01T00:00:00Z' },
    { name: 'Sled', span: 2, tags: ['slow', 'big'], status: 'old', flown_at: '2030-03-01T00:00:00Z' },
  ]
  test.each([
    [{ name: string }, 'name=Box', [2]],
    [{ 'filter[status]': string }, 'filter[status]=old', [2, 3]],
    [{ ids: list(integer) }, 'ids=1&ids=3', [1, 3]],
    [{ tag: string }, 'tag=slow', [2, 3]],
    [{ min_span: integer, span_lt: integer }, 'min_span=2&span_lt=3', [3]],
    [{ flown_after: time }, 'flown_after=2030-02-01T00:00:00Z', [3]],
    [{ q: string }, 'q=LT', [1]],
    [{ sort: string }, 'sort=-span', [1, 3, 2]],
    [{ sort: oneOf('name', 'span'), order: oneOf('asc', 'desc') }, 'sort=name&order=desc', [3, 1, 2]],
    [{ order: { ...oneOf('asc', 'desc'), default: 'desc' } }, '', [3, 2, 1]],
    [{ status: oneOf('new', 'old', 'all') }, 'status=all', [1, 2, 3]],
    [{ status: oneOf('new', 'old', 'all') }, 'status=new', [1]],
    [{ wind: string }, 'wind=east', [1, 2, 3]],
  ])('%j with %s', async (query, search, ids) => {
    const api = await listing({ query, reply: kites }, records)
    expect((await api(`GET /kites?${search}`)).body.map(({ id }) => id)).toEqual(ids)
  })

  test('a search below the collection lists its records', async () => {
    const api = await listing({ query: { 'status!': string }, reply: kites }, records, '/kites/findByStatus')
    expect((await api('GET /kites/findByStatus?status=new')).body).toMatchObject([{ name: 'Delta' }])
  })
})
