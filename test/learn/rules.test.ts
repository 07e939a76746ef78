import { randomUUID } from 'node:crypto'
import { describe, expect, test } from 'vitest'
import { tidy, twinOf } from '../support/learning.js'
import { boolean, integer, list, object, plainOpenApi, ref, string } from '../support/plain-openapi.js'

const TOKEN = 'k9Zq4Xw7Lm2Pv8Rt5Yb3'
const headers = { authorization: `Token ${TOKEN}` }

/** Boards by name, with cards that are numbered within each. */
function boards() {
  const all = new Map()
  let ids = 0
  const missing = [404, { errors: ['Not here'] }]
  const show = ({ cards, ...board }, origin) => ({
    ...board,
    url: `${origin}/boards/${board.name}`,
    open_cards: cards.filter(({ done }) => !done).length,
  })
  const secured = (answer) => (request) => (request.headers.authorization ? answer(request) : [401, 'Sign in'])
  const onBoard = (answer) =>
    secured((request) => (all.has(request.name) ? answer(all.get(request.name), request) : missing))
  const onCard = (answer) =>
    onBoard((board, request) => {
      const card = board.cards.find(({ number }) => number === Number(request.number))
      return card ? answer(card, request) : missing
    })
  return {
    'POST /api/boards': secured(({ body: { name, colour = 'grey' }, origin }) => {
      if (!name) return [400, { errors: ['name is required'] }]
      if (all.has(name)) return [409, { errors: ['That exists already'] }]
      all.set(name, { id: randomUUID(), name, colour, cards: [] })
      return [201, show(all.get(name), origin)]
    }),
    'GET /api/boards': ({ origin }) => [200, [...all.keys()].sort().map((name) => show(all.get(name), origin))],
    'GET /api/boards/:name': onBoard((board, { origin }) => [200, show(board, origin)]),
    'DELETE /api/boards/:name': onBoard(({ name }) => [all.delete(name) && 204]),
    'POST /api/boards/:name/cards': onBoard(({ cards, name }, { body: { title } }) => {
      const number = cards.length + 1
      cards.push({ id: ++ids, number, title, key: `${name}#${number}`, done: false, due: null })
      return [201, cards.at(-1)]
    }),
    'GET /api/boards/:name/cards': onBoard(({ cards }, { query: { page = 1, per_page = 50, done = 'false' } }) => {
      const chosen = cards.filter((card) => String(card.done) === done).reverse()
      return [200, chosen.slice((page - 1) * per_page, page * per_page), { 'X-Total': chosen.length }]
    }),
    'GET /api/boards/:name/cards/:number': onCard((card) => [200, card]),
    'PATCH /api/boards/:name/cards/:number': onCard((card, { body }) => [200, Object.assign(card, body)]),
  }
}

async function useBoards(api) {
  await api('GET /api/boards/home', undefined, { headers: { authorization: undefined } })
  for (const board of [{ name: 'work', colour: 'red' }, { name: 'home' }, { name: 'trip' }, { name: 'home' }, {}])
    await api('POST /api/boards', board)
  for (const [name, title] of [
    ['work', 'Ring Dr Okafor'],
    ['home', 'Paint the door'],
    ['home', 'Mend the tap'],
    ['work', 'Send the bill'],
    ['home', 'Feed the cat'],
  ])
    await api(`POST /api/boards/${name}/cards`, { title })
  await api('GET /api/boards/home/cards?per_page=2&page=2')
  await api('PATCH /api/boards/home/cards/2', { done: true })
  for (const path of ['home/cards', 'home/cards?done=true', 'home/cards/1', 'home/cards/9', 'home', 'work', 'shed'])
    await api(`GET /api/boards/${path}`)
  await api('GET /api/boards', undefined, { headers: { authorization: undefined } })
  await api('DELETE /api/boards/work')
  await api('GET /api/boards/work/cards/1')
}

const contract = () =>
  plainOpenApi(
    {
      'POST /api/boards': { body: object({ 'name!': string, colour: string }), reply: ref('Board'), status: 201 },
      'GET /api/boards': { reply: list(ref('Board')) },
      'GET /api/boards/{board}': { reply: ref('Board') },
      'DELETE /api/boards/{board}': {},
      'POST /api/boards/{board}/cards': { body: object({ 'title!': string }), reply: ref('Card') },
      'GET /api/boards/{board}/cards': {
        reply: list(ref('Card')),
        query: { page: integer, per_page: integer, done: boolean, title: string },
      },
      'GET /api/boards/{board}/cards/{card}': { reply: ref('Card') },
      'PATCH /api/boards/{board}/cards/{card}': { body: object({ title: string, done: boolean }), reply: ref('Card') },
      'DELETE /api/boards/{board}/cards/{card}': {},
    },
    {
      Board: object({ id: string, name: string, colour: string }),
      Card: object({ id: integer, number: integer, title: string, done: boolean, due: string }),
    },
  )

describe.each([
  ['alone', {}],
  ['as OpenAPI', { to: 'openapi' }],
  ['with a contract', { contract }],
])('traffic %s', (_, options) => {
  test('gives a twin that answers requests which it never saw', async () => {
    const api = await twinOf(boards, useBoards, { headers, ...options })
    expect(api.summary.misses).toEqual([])
    const answer = async (...request) => {
      const { status, json, text } = await api(...request)
      return [status, json ?? text]
    }
    const made = { id: expect.stringMatching(/^[\da-f-]{36}$/), name: 'yard', colour: 'grey', open_cards: 0 }
    expect(await answer('POST /api/boards', { name: 'yard' })).toEqual([
      201,
      { ...made, url: `${api.url}/boards/yard` },
    ])
    await api('POST /api/boards', { name: 'attic' })
    for (const name of ['attic', 'yard', 'yard', 'yard'])
      await api(`POST /api/boards/${name}/cards`, { title: 'Sweep' })
    expect(await answer('PATCH /api/boards/yard/cards/3', { done: true })).toEqual([
      200,
      { id: 4, number: 3, title: 'Sweep', key: 'yard#3', done: true, due: null },
    ])
    expect((await api('GET /api/boards')).json).toMatchObject([{ open_cards: 1 }, { name: 'yard', open_cards: 2 }])
    expect(await api('GET /api/boards/yard/cards?per_page=1')).toMatchObject({
      json: [{ number: 2 }],
      headers: { 'x-total': '2' },
    })
    expect(await answer('POST /api/boards', { name: 'yard' })).toEqual([409, { errors: [expect.any(String)] }])
    expect((await api('POST /api/boards', { colour: 'blue' })).status).toBe(400)
    expect((await api('POST /api/boards/cellar/cards', { title: 'Dust' })).status).toBe(404)
    await api('DELETE /api/boards/yard')
    expect((await api('GET /api/boards/yard/cards/1')).status).toBe(404)
    const stranger = api.with({ authorization: undefined })
    expect(await stranger('GET /api/boards/attic')).toMatchObject({
      status: 401,
      headers: { 'content-type': 'text/plain; charset=utf-8' },
    })
    expect((await stranger('GET /api/boards')).status).toBe(200)
    expect(api.text).not.toMatch(new RegExp(`${TOKEN}|Okafor|Paint`))
  })
})

test('an overlay says where the service departs from its contract, and the mock infers the rest around it', async () => {
  const api = await twinOf(boards, useBoards, { headers, contract })
  expect(api.summary.departures).toContainEqual({
    subject: 'POST /api/boards/{board}/cards',
    message: 'The contract does not declare the status 201.',
    entries: 'entries 7, 8, 9 and 2 more',
  })
  expect(api.text.replace(/\n *#/g, '')).toContain('Departure: Its replies break the contract’s schema at due')
  await api('POST /api/boards', { name: 'yard' })
  for (const title of ['Rake', 'Mow']) await api('POST /api/boards/yard/cards', { title })
  expect((await api('GET /api/boards/yard/cards?title=Rake')).json).toMatchObject([{ number: 1 }])
  expect((await api('DELETE /api/boards/yard/cards/1')).status).toBe(204)
  expect((await api('GET /api/boards/yard/cards')).json).toMatchObject([{ number: 2 }])
})

test('a rule that the traffic contradicts is not kept', async () => {
  const tags = () => {
    const all = []
    return {
      'POST /tags': ({ body }) =>
        all.length === 2 && body.name === 'red'
          ? [409, { error: 'Exists already' }]
          : [201, all[all.push({ id: all.length + 1, ...body }) - 1]],
    }
  }
  const { summary, text } = await twinOf(tags, async (api) => {
    for (const name of ['red', 'blue', 'red', 'green', 'red']) await api('POST /tags', { name })
  })
  expect(text).not.toContain('unique')
  expect(summary.refuted).toMatchObject([
    { subject: 'Tag.name', message: expect.stringContaining('Entry 5 contradicts it') },
  ])
  expect(summary.misses).toMatchObject([{ message: 'The service answered 409, and the twin 201.', entries: 'entry 3' }])
})

test('a path that makes its record, and takes a name or an id, is learned', async () => {
  const teams = () => {
    const all = []
    const find = (key) => all.find(({ id, name }) => key === id || key === name)
    return {
      'POST /teams/:key': ({ key }) => (find(key) ? [409] : [201, all[all.push({ id: randomUUID(), name: key }) - 1]]),
      'GET /teams/:key': ({ key }) => (find(key) ? [200, find(key)] : [404]),
    }
  }
  const api = await twinOf(teams, async (api) => {
    const { json } = await api('POST /teams/ops')
    for (const line of [
      'POST /teams/web',
      'POST /teams/web',
      'GET /teams/web',
      `GET /teams/${json.id}`,
      'GET /teams/none',
    ])
      await api(line)
  })
  const { json } = await api('POST /teams/sales')
  expect((await api(`GET /teams/${json.id}`)).json).toEqual({ id: json.id, name: 'sales' })
  expect((await api('GET /teams/sales')).json).toEqual(json)
  expect(await api('POST /teams/sales')).toMatchObject({ status: 409, text: '' })
})

test('a twin signs a browser in, and brings back what a delete only hid', async () => {
  const posts = () => {
    const all = []
    const secured = (answer) => (request) => (request.headers.cookie ? answer(request) : [401, { error: 'Sign in' }])
    const onPost = (isHidden, answer) =>
      secured(({ id }) => (all[id - 1]?.isHidden === isHidden ? answer(all[id - 1]) : [404, { error: 'No such post' }]))
    const shown = ({ isHidden: _, ...post }) => post
    return {
      'POST /login': () => [204, undefined, { 'Set-Cookie': `session=${TOKEN}` }],
      'POST /posts': secured(({ body }) => [
        201,
        shown(all[all.push({ id: all.length + 1, ...body, isHidden: false }) - 1]),
      ]),
      'GET /posts/:id': onPost(false, (post) => [200, shown(post)]),
      'DELETE /posts/:id': onPost(false, (post) => [Object.assign(post, { isHidden: true }) && 204]),
      'POST /posts/:id/restore': onPost(true, (post) => [200, shown(Object.assign(post, { isHidden: false }))]),
    }
  }
  const visit = async (stranger) => {
    const refused = await stranger('GET /posts/1')
    const api = stranger.with({ cookie: (await stranger('POST /login')).headers['set-cookie'][0].split(';')[0] })
    const statuses = [refused.status]
    for (const title of ['One', 'Two']) await api('POST /posts', { title })
    for (const line of ['DELETE /posts/2', 'GET /posts/2', 'POST /posts/2/restore', 'GET /posts/2'])
      statuses.push((await api(line)).status)
    return statuses
  }
  expect(await visit(await twinOf(posts, visit))).toEqual([401, 204, 404, 200, 200])
})

describe('what people stored', () => {
  const people = () => {
    const all = [
      {
        id: 1,
        name: 'Mina Harker',
        email: 'mina@whitby.example',
        plan: 'gold',
        notes: 'Sleeps badly',
        api_key: 'sk_4eC39HqLyjWDarjtT1zdp7dc',
      },
      {
        id: 2,
        name: 'Lucy Westenra',
        email: 'lucy@whitby.example',
        plan: 'gold',
        notes: 'Sleeps badly',
        api_key: 'sk_9xT72KpQwrNMbvcxZ5hgf3sa',
      },
    ]
    return {
      'GET /me': () => [200, { name: 'Jonathan Harker', email: 'jon@exeter.example', session: 'Zx81Kq0Pw7Lm3Nv5Bc9R' }],
      'GET /settings': () => [
        200,
        {
          database: 'postgres://app:Bowie@db/app',
          smtp: { pass: 'whitby' },
          env: [{ name: 'DB_PASSWORD', value: 'munich' }],
        },
      ],
      'GET /reset-password/:token': () => [200, { ok: true }],
      'GET /people': () => [200, { data: all }],
      'GET /people/:id': ({ id }) => [200, all[id - 1]],
      'GET /people/:id/diary': () => [200, { text: 'Left Munich at 8:35', by: { 'mina@whitby.example': 3 } }],
      'POST /people': ({ body: { password: _, ...body } }) => [
        201,
        all[
          all.push({
            id: all.length + 1,
            plan: 'free',
            notes: '',
            ...body,
            api_key: `sk_${randomUUID().replaceAll('-', '')}`,
          }) - 1
        ],
      ],
    }
  }
  const visit = async (api) => {
    for (const path of ['/me', '/settings', '/reset-password/arthur', '/people', '/people/1', '/people/1/diary'])
      await api(`GET ${path}`)
    for (const name of ['quincey', 'arthur'])
      await api('POST /people', { name, email: `${name}@texas.example`, password: 'Bowie-knife-1897' })
  }
  const PRIVATE = /mina|lucy|harker|jon@|quincey|arthur|Sleeps|Munich|Bowie|sk_\w{8}|Zx81Kq|whitby|texas/i

  test.each(['markdown', 'openapi'])('is not in the %s, or in the summary', async (to) => {
    const api = await twinOf(people, visit, { headers, to })
    expect(api.text + JSON.stringify(api.summary)).not.toMatch(PRIVATE)
    expect((await api('POST /people', { name: 'Van', email: 'van@example.com' })).json).toMatchObject({ plan: 'free' })
  })

  test('is given as data, without its secrets', async () => {
    const { data, text } = await twinOf(people, visit, { headers })
    expect(JSON.stringify(data)).not.toMatch(/sk_|munich|Bowie/)
    expect(data.Person).toMatchObject([{ name: 'Mina Harker', api_key: 'masked' }, { id: 2 }])
    expect(tidy(text)).toContain('| password | string | not shown | not shown |')
  })
})
