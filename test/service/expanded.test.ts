import { describe, expect, test } from 'vitest'
import { eventsIn } from '../support/client.js'
import { as, callers, forgeWithRepos } from '../support/forge.js'
import { pathsIn, served } from '../support/service.js'
import { STORES } from '../support/stores.js'

const ISSUES = '/repos/acme/web/issues'
const BUG = { id: 1, name: 'bug', loud: 'BUG' }

async function start(options) {
  const api = await forgeWithRepos(options)
  await api('POST /labels', { name: 'bug', note: 'hidden' })
  await api(`POST ${ISSUES}`, { title: 'A', labels: [1] })
  return api
}

describe.each(STORES)('on $name', ({ place }) => {
  test('requests and filters have ids, and replies the records', async () => {
    const api = await start({ db: await place() })
    const { json } = await api(`POST ${ISSUES}`, { title: 'B', parent: 1 })
    expect(json).toMatchObject({ labels: [], parent: { title: 'A', labels: [BUG], parent: null } })
    expect(json.parent).not.toHaveProperty('repo')
    expect((await api(`GET ${ISSUES}?label=1`)).json.data.map(({ labels }) => labels)).toEqual([[BUG]])
    expect((await api(`GET ${ISSUES}/1/labels`)).json).toEqual([BUG])
    expect(pathsIn(await api(`PATCH ${ISSUES}/1`, { labels: [BUG] }))).toEqual([422, '/labels/0'])
    await api('DELETE /labels/1')
    expect((await api(`GET ${ISSUES}/1`)).json.labels).toEqual([])
  })
})

test('a loop ends in a record that has only its id', async () => {
  const api = await start()
  const { json } = await api(`PATCH ${ISSUES}/1`, { parent: 1 })
  expect(json.parent.parent.parent.parent).toMatchObject({ title: 'A' })
  expect(json.parent.parent.parent.parent.parent).toEqual({ id: 1 })
})

test('a parameter expands the references that it offers', async () => {
  const api = await start()
  await api(`POST ${ISSUES}/1/comments`, { text: 'Yes' })
  const read = (query) => api(`GET /repos/acme/web/comments/1${query}`)
  expect((await read('')).json.issue).toBe(1)
  expect((await read('?expand=issue')).json.issue).toMatchObject({ title: 'A', labels: [BUG] })
  expect((await api('GET /repos/acme/web/comments?expand=issue')).json.data[0].issue.title).toBe('A')
  expect(pathsIn(await read('?expand=text'))).toEqual([422, 'expand'])
})

test('a change of the other record changes the ETag, but makes no write stale', async () => {
  const api = await start()
  const { etag } = (await api(`GET ${ISSUES}/1`)).headers
  const again = async () => (await api.with({ 'if-none-match': etag })(`GET ${ISSUES}/1`)).status
  expect(await again()).toBe(304)
  await api('PATCH /labels/1', { name: 'fault' })
  expect(await again()).toBe(200)
  const write = async () => (await api.with({ 'if-match': etag })(`PATCH ${ISSUES}/1`, { title: 'B' })).status
  expect([await write(), await write()]).toEqual([200, 412])
})

const tasks = {
  resources: {
    Person: 'Field | Type | Required | Rules\nid | string | yes | id\nname | string | yes |\npay | integer | yes |',
    Card: 'Field | Type | Required\nid | string | yes\nname | string | yes',
    Diary: 'Field | Type | Required | Rules\nid | string | yes | id\nby | string | yes | owner\ntext | string | yes |',
    Step: 'Field | Type | Required | Rules\nhelper | Person id | yes | expanded',
    Task: `Field | Type | Required | Rules
      id | string | yes | id
      diary | Diary id | yes | expanded
      steps | list of Step | yes |`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response | Roles
    GET | /cards | list Person | | 200 | Card |
    GET | /people/{id} | read Person | | 200 | Person | admin
    POST | /tasks | create Task | Task | 201 | Task |
    GET | /tasks/{id} | read Task | | 200 | Task |`,
  authentication: 'Scheme | Kind\ntoken | Bearer\n\nRole | Description\nadmin | Sees pay.',
  events: 'Event | When\ntask | create Task\n\nSetting | Value\nStream | /events',
}

test('replies and events show no more of the other record than their caller could read', async () => {
  const data = { Person: [{ id: 'p', name: 'Pat', pay: 9 }], Diary: [{ id: 'd', by: 'ada', text: 'Mine' }] }
  const service = await served(tasks, { callers, data })
  const [ada, bob] = [service.with(as('ada')), service.with(as('bob'))]
  const streams = [ada, bob].map((api) => api('GET /events', undefined, { listenMs: 1500 }))
  await new Promise((resolve) => setTimeout(resolve, 300))
  const whole = { id: 't', diary: data.Diary[0], steps: [{ helper: data.Person[0] }] }
  const part = { id: 't', diary: { id: 'd' }, steps: [{ helper: { id: 'p', name: 'Pat' } }] }
  expect((await ada('POST /tasks', { id: 't', diary: 'd', steps: [{ helper: 'p' }] })).json).toEqual(whole)
  expect((await bob('GET /tasks/t')).json).toEqual(part)
  expect((await Promise.all(streams)).map(({ text }) => eventsIn(text)[0].data.data)).toEqual([whole, part])
})
