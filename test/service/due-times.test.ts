import { describe, expect, test } from 'vitest'
import { mocked, served } from '../support/service.js'
import { DURABLE_STORES } from '../support/stores.js'

const HOUR = 3_600_000
const inHours = (hours) => new Date(Date.now() + hours * HOUR).toISOString()

const tasks = (...moves) => ({
  resources: {
    Task: `Field | Type | Format | Required | Default | Server sets | Rules
      id | integer | | yes | | \`sequence()\` | id
      due_at | string | date-time | no | | |
      moves | integer | | yes | 0 | | read-only
      state | string | | yes | | | state`,
  },
  states: { Task: ['From | Move | To | After | Sets', '| create | open | |', ...moves].join('\n') },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /tasks | create Task | Task | 201 | Task
    GET | /tasks | list Task | | 200 | Task
    GET | /tasks/{id} | read Task | | 200 | Task
    PATCH | /tasks/{id} | update Task | Task | 200 | Task`,
})
const slipping = (after) => tasks(`open | slip | late | \`${after}\` | \`moves = self.moves + 1\``)
const states = async (api) => (await api('GET /tasks')).json.map(({ state }) => state).join(' ')

test('the move follows each edit of its time, and null is never', async () => {
  const api = await mocked(slipping("self.due_at + duration('1h')"))
  for (const due_at of [inHours(1), inHours(1), inHours(1), inHours(9), undefined]) await api('POST /tasks', { due_at })
  await api('PATCH /tasks/2', { due_at: inHours(9) })
  await api('PATCH /tasks/3', { due_at: null })
  await api('PATCH /tasks/4', { due_at: inHours(1) })
  await api.advance('119 minutes')
  expect(await states(api)).toBe('open open open open open')
  await api.advance('2 minutes')
  expect(await states(api)).toBe('late open open late open')
  await api.advance('100 weeks')
  expect(await states(api)).toBe('late late open late open')
  expect((await api('GET /tasks/1')).json.moves).toBe(1)
})

test('of a wait and a time, the sooner is taken', async () => {
  const api = await mocked(tasks('open | slip | late | `self.due_at` |', 'open | drop | dropped | 2 hours |'))
  for (const hours of [1, 3]) await api('POST /tasks', { due_at: inHours(hours) })
  await api.advance('4 hours')
  expect(await states(api)).toBe('late dropped')
})

test('a move that puts its time off repeats, and at most once a second while that time is past', async () => {
  const api = await mocked(
    tasks("open | ring | open | `self.due_at` | `due_at = self.due_at + duration('1h'); moves = self.moves + 1`"),
  )
  await api('POST /tasks', { due_at: inHours(1) })
  await api.advance('210 minutes')
  expect((await api('GET /tasks/1')).json.moves).toBe(3)
  await api('POST /tasks', { due_at: '0001-01-01T00:00:00Z' })
  await api.advance('10 seconds')
  expect((await api('GET /tasks/2')).json.moves).toSatisfy((moves) => moves >= 10 && moves < 100)
})

describe.each(DURABLE_STORES)('on $name', ({ place }) => {
  test('a time in the past is due at once, and one ahead outlasts a restart and follows an edit of the contract', async () => {
    const db = await place()
    const first = await served(slipping('self.due_at'), { db })
    for (const due_at of [inHours(-1), inHours(1), '9999-12-31T23:59:59Z']) await first('POST /tasks', { due_at })
    expect((await first('GET /tasks/1')).json.state).toBe('late')
    await first.close()
    const second = await served(slipping('self.due_at'), { db })
    expect(await states(second)).toBe('late open open')
    await second.close()
    expect(await states(await served(slipping("self.due_at - duration('2h')"), { db }))).toBe('late late open')
  })
})
