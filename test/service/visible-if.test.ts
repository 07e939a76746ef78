import { describe, expect, test } from 'vitest'
import { boards, callers, idsIn } from '../support/boards.js'
import { bearer, eventsIn } from '../support/client.js'
import { startReceiver } from '../support/receiver.js'
import { mocked, pathsIn, served } from '../support/service.js'
import { STORES } from '../support/stores.js'

const CARDS = '/boards/1/cards'

/** Ada's board, of which Bob is a member and the boss is not. Card 1 is for all members, and card 2 is private. */
async function start(options) {
  const clients = await boards(options)
  const { ada } = clients
  await ada('POST /boards', { name: 'plans' })
  await ada('POST /members', { board: 1, user: 'bob' })
  await ada(`POST ${CARDS}`, { title: 'Shared' })
  await ada(`POST ${CARDS}`, { title: 'Secret', private: true })
  return clients
}

/** Gives a function that reads the events which a caller's stream has had since this call. */
async function listening(client) {
  const [, id] = /^id: ?(.*)$/m.exec((await client('GET /events', undefined, { listenMs: 100 })).text)
  return async () =>
    eventsIn((await client('GET /events', undefined, { listenMs: 400, headers: { 'last-event-id': id } })).text).map(
      ({ data }) => data,
    )
}

describe.each(STORES)('on $name', ({ place }) => {
  test('a hidden record is in no list, total or count, and is no position', async () => {
    const { ada, bob, boss } = await start({ db: await place() })
    const page = await bob(`GET ${CARDS}`)
    expect([idsIn(page), page.headers['x-total']]).toEqual([[1], '1'])
    expect(idsIn(await ada(`GET ${CARDS}`))).toEqual([1, 2])
    expect(idsIn(await bob(`GET ${CARDS}?q=secret`))).toEqual([])
    expect(pathsIn(await bob(`GET ${CARDS}?after=2`))).toEqual([422, 'after'])
    expect((await bob('GET /boards')).json).toMatchObject([{ cards: 1 }])
    expect((await ada('GET /boards')).json).toMatchObject([{ cards: 2 }])
    expect((await boss('GET /boards')).json).toEqual([])
  })

  test('it is refused in the same words as one that is not there', async () => {
    const { bob, boss } = await start({ db: await place() })
    const same = async (client, line, body, hidden, missing) => {
      const [a, b] = await Promise.all([hidden, missing].map((id) => client(line.replace('#', id), body?.(id))))
      expect([a.status, a.json.detail]).toEqual([b.status, b.json.detail])
      return a.status
    }
    for (const method of ['GET', 'PATCH', 'DELETE'])
      expect(await same(bob, `${method} ${CARDS}/#`, method === 'PATCH' ? () => ({}) : undefined, 2, 9)).toBe(404)
    expect(await same(bob, `PATCH ${CARDS}/1`, (blocker) => ({ blocker }), 2, 9)).toBe(422)
    expect(await same(boss, 'GET /boards/#/cards', undefined, 1, 9)).toBe(404)
    expect(await same(boss, 'GET /boards/#/cards/1', undefined, 1, 9)).toBe(404)
    expect(await same(boss, 'POST /boards/#/cards', () => ({ title: 'Mine' }), 1, 9)).toBe(404)
    expect(await same(boss, 'GET /named/#/cards', undefined, 'plans', 'none')).toBe(404)
  })

  test('a soft delete gets its reply, and the record still counts for uniqueness and cascades', async () => {
    const { ada } = await start({ db: await place() })
    const removed = await ada(`DELETE ${CARDS}/1`)
    expect([removed.status, removed.json.removed_at]).toEqual([200, expect.any(String)])
    expect((await ada(`GET ${CARDS}/1`)).status).toBe(404)
    expect(idsIn(await ada('GET /named/plans/cards'))).toEqual([2])
    expect((await ada(`POST ${CARDS}`, { title: 'Shared' })).status).toBe(409)
    expect((await ada('DELETE /boards/1')).status).toBe(204)
  })
})

test('a write cannot let its own caller in', async () => {
  const { boss } = await start()
  expect(pathsIn(await boss('POST /members', { board: 1, user: 'boss' }))).toEqual([422, '/board'])
})

test('a reference to a hidden record expands to its id, and does not stand in the way of other edits', async () => {
  const { ada, bob } = await start()
  await ada(`PATCH ${CARDS}/1`, { blocker: 2 })
  expect((await ada(`GET ${CARDS}/1?expand=blocker`)).json.blocker.title).toBe('Secret')
  expect((await bob(`GET ${CARDS}/1?expand=blocker`)).json.blocker).toEqual({ id: 2 })
  expect((await bob(`PATCH ${CARDS}/1`, { blocker: 2, text: 'Waiting' })).status).toBe(200)
})

test('a rule counts hidden records, also through a derived field', async () => {
  const rule = '| Must hold |\n| --- |\n| `get(self.board).cards <= 2` |\n\n### Hook'
  const { bob } = await start({ changes: [['### Hook', rule]] })
  expect((await bob(`POST ${CARDS}`, { title: 'Third' })).status).toBe(422)
})

test('a template looks up only what the caller has', async () => {
  const { ada, bob } = await start({
    changes: [
      ['| POST | /hooks |', '| GET | /titles | reply | | 200 | | |\n| POST | /hooks |'],
      ['## Authentication', '### Reply body\n\n```json\n"${records.Card.map(c, c.title)}"\n```\n\n## Authentication'],
    ],
  })
  expect([(await ada('GET /titles')).json, (await bob('GET /titles')).json]).toEqual([['Shared', 'Secret'], ['Shared']])
})

test('the stream tells of a hiding write with the record as it was, and then of nothing', async () => {
  const { ada, bob, boss } = await start()
  const heard = await Promise.all([ada, bob, boss].map(listening))
  await ada(`PATCH ${CARDS}/1`, { private: true, text: 'Now a secret' })
  await ada(`PATCH ${CARDS}/1`, { text: 'Still a secret' })
  await ada(`DELETE ${CARDS}/2`)
  await bob(`POST ${CARDS}`, { title: 'Last' })
  await ada('DELETE /boards/1')
  const [ofAda, ofBob, ofBoss] = await Promise.all(heard.map((read) => read()))
  const told = (events) => events.map(({ type, data }) => `${type} ${data.id}`)
  expect(told(ofBob)).toEqual(['card.changed 1', 'card.made 3', 'card.gone 3'])
  expect(ofBob[0].data).toEqual({ id: 1, board: 1, title: 'Shared', author: 'ada', private: true, status: 'open' })
  expect(ofAda[0].data.text).toBe('Now a secret')
  expect(ofAda[2].data).toMatchObject({ id: 2, removed_at: expect.any(String) })
  expect(ofBoss).toEqual([])
})

test('a webhook gets what its maker has, and a hidden subscription gets nothing', async () => {
  const receiver = await startReceiver()
  const { ada, bob } = await start({
    changes: [['| webhook url |\n', "| webhook url |\n\n| Visible if |\n| --- |\n| `!self.url.endsWith('off')` |\n"]],
  })
  for (const name of ['off', 'bob']) await bob('POST /hooks', { url: `${receiver.url}/${name}` })
  await ada(`POST ${CARDS}`, { title: 'Another secret', private: true })
  await ada(`DELETE ${CARDS}/1`)
  await expect.poll(() => receiver.deliveries.length, { timeout: 10_000 }).toBeGreaterThan(0)
  expect(receiver.deliveries.map(({ path, json }) => [path, json.data.id, 'removed_at' in json.data])).toEqual([
    ['/bob', 1, true],
  ])
})

test('a timer moves a hidden record, and a row may read the clock', async () => {
  const { api, ada } = await start({
    start: mocked,
    changes: [['`self.removed_at == null`', "`self.removed_at == null || self.removed_at + duration('2h') < now`"]],
  })
  await ada(`PATCH ${CARDS}/1`, { due_at: new Date(Date.now() + 3_600_000).toISOString() })
  await ada(`DELETE ${CARDS}/1`)
  await api.advance('90 minutes')
  expect((await ada(`GET ${CARDS}/1`)).status).toBe(404)
  await api.advance('1 hour')
  expect((await ada(`GET ${CARDS}/1`)).json.status).toBe('late')
})

const notes = (row) => ({
  resources: {
    Note: `Field | Type | Required | Rules\nid | string | yes | id\nsize | integer | no |\n\nVisible if | Notes\n${row} |`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    PUT | /notes/{id} | put Note | Note | 200 | Note
    GET | /notes | list Note | | 200 | Note`,
  authentication: 'Scheme | Kind\ntoken | Bearer',
})

test('a row that fails hides its record, which a put cannot then replace', async () => {
  const api = await served(notes('`10 / self.size > 1`'), { callers })
  const ada = api.with(bearer('ada-secret'))
  for (const size of [0, 2]) expect((await ada(`PUT /notes/n${size}`, { size })).status).toBe(200)
  expect(idsIn(await ada('GET /notes'))).toEqual(['n2'])
  expect((await ada('PUT /notes/n0', { size: 1 })).status).toBe(409)
  expect(JSON.stringify(api.logged)).toContain('its Visible if fails')
})

test('an open row closes the endpoints of its resource', async () => {
  const api = await served(notes('not shown'), { callers })
  expect((await api.with(bearer('ada-secret'))('GET /notes')).status).toBe(501)
})
