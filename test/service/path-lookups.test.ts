import { describe, expect, test } from 'vitest'
import { eventsIn } from '../support/client.js'
import { as, callers, FORGE_OPENAPI, FORGE_OVERLAY, forgeWithRepos } from '../support/forge.js'
import { pathsIn, served } from '../support/service.js'
import { STORES } from '../support/stores.js'

describe.each(STORES)('on $name', ({ place }) => {
  const start = async () => forgeWithRepos({ db: await place() })

  test('a path finds its records through references, and follows a parent that is renamed', async () => {
    const api = await start()
    const made = await api('POST /repos/zeta/web/issues', { title: 'Z', repo: 1 })
    expect([made.status, made.headers.location]).toEqual([201, '/repos/zeta/web/issues/1'])
    await api('POST /repos/acme/web/issues', { title: 'A' })
    expect((await api('GET /repos/acme/web/issues/1')).json.title).toBe('A')
    expect((await api('GET /repos/acme/api/issues')).json.data).toEqual([])
    await api('PATCH /orgs/zeta', { name: 'omega' })
    expect((await api('GET /repos/omega/web/issues/1')).json.title).toBe('Z')
    expect((await api('GET /repos/zeta/web/issues/1')).status).toBe(404)
  })

  test('a record that the path names and that is not there is not found, the outermost first', async () => {
    const api = await start()
    const messageOf = async (...request) => (await api(...request)).json.message
    expect(await messageOf('GET /repos/none/none/issues')).toBe('There is no Org with this name.')
    expect(await messageOf('POST /repos/zeta/api/issues', { title: 'A' })).toBe('There is no Repo with this name.')
    expect(await messageOf('POST /repos/acme/web/issues/x/comments', { text: 'A' })).toBe(
      'There is no Issue with this number.',
    )
    expect(await messageOf('GET /repos/acme/none/comments/1')).toBe('There is no Repo with this name.')
  })

  test('a step with no parameter stands for all the records that fit, which may be none', async () => {
    const api = await start()
    for (const repo of ['acme/web', 'acme/web', 'zeta/web']) {
      const { number } = (await api(`POST /repos/${repo}/issues`, { title: 'A' })).json
      const made = await api(`POST /repos/${repo}/issues/${number}/comments`, { text: `${repo}#${number}` })
      expect(made.headers.location).toBe(`/repos/${repo}/comments/${made.json.id}`)
    }
    const textsAt = async (repo) => (await api(`GET /repos/${repo}/comments`)).json.data.map(({ text }) => text)
    expect([await textsAt('acme/web'), await textsAt('acme/api')]).toEqual([['acme/web#1', 'acme/web#2'], []])
    expect((await api('GET /repos/acme/web/comments/2')).status).toBe(200)
    expect((await api('DELETE /repos/acme/web/comments/3')).status).toBe(404)
    expect((await api('DELETE /repos/zeta/web/comments/3')).status).toBe(204)
  })
})

const shelves = {
  resources: {
    Room: `Field | Type | Required | Rules
      name | string | yes | id
      keeper | string | yes | owner`,
    Shelf: `Field | Type | Required | Rules
      id | integer | yes | id
      room | Room id | yes | cascade`,
    Book: `Field | Type | Required | Server sets | Rules
      id | integer | yes | | id
      shelf | Shelf id | yes | | cascade
      found_in | string | no | \`params['shelf.room']\` |`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    DELETE | /rooms/{name} | delete Room | | 204 |
    POST | /rooms/{shelf.room}/books | create Book | Book | 201 | Book
    PUT | /rooms/{shelf.room}/shelves/{shelf}/books/{id} | put Book | Book | 200 | Book
    PUT | /owned/{shelf.room.name}/books/{id} | replace Book | Book | 200 | Book
    GET | /owned/{shelf.room.name}/books/{id} | read Book | | 200 | Book`,
  authentication: 'Scheme | Kind\ntoken | Bearer',
  events: 'Event | When\nbook | create Book, delete Book\n\nSetting | Value\nStream | /events',
}
const data = {
  Room: ['hall', 'den'].map((name) => ({ name, keeper: 'ada' })),
  Shelf: ['hall', 'hall', 'den'].map((room, index) => ({ id: index + 1, room })),
}

test('where several records fit the path of a create, the body says which', async () => {
  const api = (await served(shelves, { callers, data })).with(as('ada'))
  expect((await api('POST /rooms/den/books', { id: 1 })).json).toEqual({ id: 1, shelf: 3, found_in: 'den' })
  expect(pathsIn(await api('POST /rooms/hall/books', { id: 2 }))).toEqual([422, '/shelf'])
  expect((await api('POST /rooms/hall/books', { id: 2, shelf: 3 })).status).toBe(404)
  expect((await api('POST /rooms/hall/books', { id: 2, shelf: 2 })).json.shelf).toBe(2)
  expect((await api('PUT /owned/hall/books/2', {})).json.shelf).toBe(2)
})

test('a parameter may name the reference itself beside one that goes through it', async () => {
  const api = (await served(shelves, { callers, data })).with(as('ada'))
  expect((await api('PUT /rooms/hall/shelves/2/books/9', {})).json.shelf).toBe(2)
  expect((await api('PUT /rooms/den/shelves/2/books/9', {})).status).toBe(404)
})

test('a path leads through no record of another owner, and neither does an event', async () => {
  const service = await served(shelves, { callers, data })
  const [ada, bob] = [service.with(as('ada')), service.with(as('bob'))]
  const starts = await Promise.all([ada, bob].map((api) => api('GET /events', undefined, { listenMs: 200 })))
  await ada('POST /rooms/den/books', { id: 1 })
  expect([(await ada('GET /owned/den/books/1')).status, (await bob('GET /owned/den/books/1')).status]).toEqual([
    200, 404,
  ])
  expect((await bob('POST /rooms/den/books', { id: 2 })).status).toBe(404)
  await ada('DELETE /rooms/den')
  const heard = [ada, bob].map(async (api, index) => {
    const headers = { 'last-event-id': /^id: ?(.*)$/m.exec(starts[index].text)[1] }
    return eventsIn((await api('GET /events', undefined, { headers, listenMs: 400 })).text).length
  })
  expect(await Promise.all(heard)).toEqual([2, 0])
})

test('an overlay can say all that of plain OpenAPI', async () => {
  const api = await served(FORGE_OPENAPI, { overlays: [FORGE_OVERLAY] })
  await api('POST /repos', { name: 'web' })
  for (const name of ['bug', 'art', 'cost']) await api('POST /labels', { name })
  const made = await api('POST /repos/web/issues', { title: 'A', labels: [2] })
  expect([made.headers.location, made.json.labels]).toEqual(['/repos/web/issues/1', [{ id: 2, name: 'art' }]])
  expect((await api('GET /repos/web/all')).json).toEqual([made.json])
  expect((await api('GET /repos/api/issues/1')).status).toBe(404)
  expect((await api('GET /user')).json).toEqual({ id: 7, name: 'ada' })
  const texts = await Promise.all(['health', 'ready', 'nothing'].map(async (path) => (await api(`GET /${path}`)).text))
  expect(texts).toEqual(['ok', 'true', 'false'])
  const names = async (body) => (await api('POST /labels/filter', body)).json.map(({ name }) => name)
  expect(await names()).toEqual(['art', 'bug', 'cost'])
  expect(await names({ labels: { name: { any_: ['art', 'cost'] } }, sort: 'NAME_DESC', limit: 1 })).toEqual(['cost'])
  expect(await names({ labels: null, offset: 2 })).toEqual(['cost'])
})

test('an event is heard although the reference in its path is write-only', async () => {
  const api = await forgeWithRepos()
  const headers = {
    'last-event-id': /^id: ?(.*)$/m.exec((await api('GET /events', undefined, { listenMs: 200 })).text)[1],
  }
  await api('POST /repos/acme/web/issues', { title: 'A' })
  await api('DELETE /orgs/acme')
  const [event] = eventsIn((await api('GET /events', undefined, { headers, listenMs: 400 })).text)
  expect(event.data).toMatchObject({ data: { title: 'A' }, from: '' })
  expect(event.data.data).not.toHaveProperty('repo')
})
