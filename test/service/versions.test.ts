import { expect, test } from 'vitest'
import { pathsIn, served } from '../support/service.js'

const contract = (selectedBy) => ({
  resources: {
    Step: 'Field | Type | Required | Default\ntext | string | yes |\ndone | boolean | yes | false',
    Task: `Field | Type | Required | Server sets | Rules
      id | integer | yes | \`sequence()\` | id
      title | string | yes | |
      parent | Task id | no | |
      steps | list of Step | no | |`,
  },
  endpoints: {
    tables: `Method | Path | Does | Request | Status | Response
      POST | /tasks | create Task | Task | 201 | Task
      GET | /tasks | list Task | | 200 | Task
      GET | /tasks/{id} | read Task | | 200 | Task
      PATCH | /tasks/{id} | update Task | Task | 200 | Task

      Setting | Value
      Paging | offset
      Position parameter | skip
      Size parameter | take
      Link header | yes
      Location header | yes
      Conditional requests | yes`,
    'Item body for GET /tasks/{id}': { heading: '${self.title}', task: '${self}' },
  },
  versioning: `Setting | Value
    Selected by | ${selectedBy}
    Default version | 2

    Version |
    1 |
    2 |
    3 |

    Version | Resource | Field | Change
    2 | Task | label | renamed from name
    3 | Task | title | renamed from label
    3 | Task | parent | renamed from above
    3 | Step | done | added`.replace('Version |\n', 'Version | Sunset\n'),
})

test('a field renamed twice has each version’s name, in replies, errors and templates', async () => {
  const api = await served(contract('query v'))
  const made = await api('POST /tasks?v=1', { name: 'One' })
  expect([made.json, made.headers.location]).toEqual([{ id: 1, name: 'One' }, '/tasks/1?v=1'])
  expect((await api('GET /tasks/1')).json).toEqual({ heading: 'One', task: { id: 1, label: 'One' } })
  expect((await api('GET /tasks?v=3')).json).toEqual([{ id: 1, title: 'One' }])
  expect(pathsIn(await api('POST /tasks?v=1', { name: 'Two', above: 9 }))).toEqual([422, '/above'])
  await api('POST /tasks', { label: 'Two' })
  expect((await api('GET /tasks?v=1&take=1')).headers.link).toContain('/tasks?v=1&take=1&skip=1')
  expect((await api('GET /tasks?v=4')).status).toBe(400)
})

test('an older version that sends a list back keeps what it cannot see in the items that it left alone', async () => {
  const api = await served(contract('query v'))
  await api('POST /tasks?v=3', { title: 'One', steps: ['a', 'b', 'c'].map((text) => ({ text, done: true })) })
  await api('PATCH /tasks/1?v=2', { steps: ['new', 'a', 'c'].map((text) => ({ text })) })
  expect((await api('GET /tasks?v=3')).json[0].steps.map(({ done }) => done)).toEqual([false, true, true])
})

test('a media type’s parameter selects the version, and a tag read in one version holds in another', async () => {
  const api = await served(contract('media type parameter version'))
  const as = (version) => api.with({ accept: `application/json; version=${version}` })
  const made = await api(
    'POST /tasks',
    { name: 'One' },
    { headers: { 'content-type': 'application/json;version="1"' } },
  )
  expect([made.json.name, made.headers['content-type'], made.headers.vary]).toEqual([
    'One',
    'application/json; version=1',
    'Accept',
  ])
  const headers = { 'if-none-match': made.headers.etag }
  expect([
    (await as(1)('GET /tasks/1', undefined, { headers })).status,
    (await as(3)('GET /tasks/1', undefined, { headers })).status,
  ]).toEqual([304, 200])
  expect(
    (await as(3)('PATCH /tasks/1', { title: 'Two' }, { headers: { 'if-match': made.headers.etag } })).json.title,
  ).toBe('Two')
  expect((await as(9)('GET /tasks')).status).toBe(400)
})
