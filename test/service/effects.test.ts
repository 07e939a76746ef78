import { describe, expect, test } from 'vitest'
import { defineHandlers } from '../../src/index.js'
import { bearer, eventsIn } from '../support/client.js'
import { DESK, DESK_CALLERS, holds } from '../support/effects.js'
import { mocked, served } from '../support/service.js'
import { STORES } from '../support/stores.js'
import { changed, fileOf } from '../support/verify.js'

const callers = DESK_CALLERS

const clientsOf = (api) => Object.fromEntries(callers.map(({ id, secret }) => [id, api.with(bearer(secret))]))

const trail = async (client) => (await client('GET /audit')).json.map(({ action, ticket }) => `${action} ${ticket}`)

describe.each(STORES.filter(({ name }) => name !== 'memory'))('on $name', ({ place }) => {
  async function desk(...changes) {
    const api = await served(fileOf(changed(DESK, ...changes)), { callers, db: await place() })
    return { api, ...clientsOf(api) }
  }

  test('every write leaves an audit entry in its tenant, a cascade too', async () => {
    const { ada, bob, cyd } = await desk()
    await ada('POST /tickets', { title: 'a' })
    await ada('POST /tickets', { title: 'b', parent: 1 })
    await bob('PATCH /tickets/1', { title: 'c' })
    await ada('PATCH /tickets/1', { title: '' })
    await ada('POST /tickets/1/watch')
    await ada('DELETE /tickets/1')
    expect(await trail(ada)).toEqual(['create 1', 'create 2', 'update 1', 'delete 1', 'delete 2'])
    expect((await ada('GET /audit')).json[2]).toMatchObject({ by: 'bob', org: 'north' })
    expect(await trail(cyd)).toEqual([])
  })

  test('a move goes down a tree with its events, and passes over a record whose state has no such move', async () => {
    const { ada } = await desk()
    for (const parent of [undefined, 1, 1, 2, undefined]) await ada('POST /tickets', { title: 't', parent })
    await ada('POST /tickets/3/close')
    expect((await ada('POST /tickets/1/close')).json.state).toBe('closed')
    expect((await trail(ada)).slice(5)).toEqual(['close 3', 'close 1', 'close 2', 'close 4'])
    expect((await ada('GET /tickets/5')).json.state).toBe('open')
    const stream = await ada('GET /events', undefined, { listenMs: 400, headers: { 'last-event-id': '0' } })
    const closed = eventsIn(stream.text).filter(({ event }) => event === 'ticket.closed')
    expect(closed.map(({ data }) => data.data.id)).toEqual([3, 1, 2, 4])
  })

  test('a guard of another record refuses the whole request, and its message shows nothing of that record', async () => {
    const { ada } = await desk()
    await ada('POST /tickets', { title: 'a' })
    await ada('POST /tickets', { title: 'private', parent: 1, held: true })
    const { status, json } = await ada('POST /tickets/1/close')
    expect([status, json.code]).toEqual([409, 'ticket_held'])
    expect(json.message).not.toContain('private')
    expect((await ada('GET /tickets/1')).json.state).toBe('open')
    expect(await trail(ada)).toEqual(['create 1', 'create 2'])
  })

  test('put and delete can be repeated, even at once, and the reply counts them', async () => {
    const { ada, bob } = await desk()
    await ada('POST /tickets', { title: 'a' })
    const replies = await Promise.all([1, 2, 3, 4].map(() => ada('POST /tickets/1/watch')))
    expect(replies.map(({ json }) => json.watchers)).toEqual([1, 1, 1, 1])
    expect((await bob('POST /tickets/1/watch')).json.watchers).toBe(2)
    for (const _ of [1, 2]) expect((await ada('DELETE /tickets/1/watch')).json.watchers).toBe(1)
  })

  test('For each makes a record of each item, and a value that it cannot have is invalid', async () => {
    const { ada } = await desk()
    await ada('POST /tickets', { title: 'a', tags: ['x', 'y', 'x'] })
    await ada('PATCH /tickets/1', { tags: ['y', 'z'] })
    const { status, json } = await ada('PATCH /tickets/1', { tags: ['w', ''] })
    expect([status, json.fields]).toEqual([422, [{ path: '', message: expect.stringContaining('Tag whose name') }]])
    expect((await ada('GET /tags')).json.map(({ name }) => name)).toEqual(['x', 'y', 'z'])
  })

  test('an update sets a read-only field where Only if holds, and loses no count', async () => {
    const { ada } = await desk()
    await ada('POST /tickets', { title: 'a' })
    await Promise.all([false, false, true, false].map((internal) => ada('POST /tickets/1/comments', { internal })))
    expect((await ada('GET /tickets/1')).json).toMatchObject({ title: 'a', replies: 3 })
  })

  test('the reply shows what an effect did to the record itself', async () => {
    const { ada } = await desk(
      ['| create Comment | `!self.internal` |', '| close Ticket | |'],
      ['self.ticket`', 'self.id`'],
    )
    await ada('POST /tickets', { title: 'a' })
    expect((await ada('POST /tickets/1/close')).json).toMatchObject({ state: 'closed', replies: 1 })
  })

  test('a loop that does not end is stopped, and changes nothing', async () => {
    const { api, ada } = await desk(
      ['| create Comment | `!self.internal` |', '| update Ticket | |'],
      ['self.ticket`', 'self.id`'],
    )
    await ada('POST /tickets', { title: 'a' })
    expect((await ada('PATCH /tickets/1', { title: 'b' })).status).toBe(500)
    expect((await ada('GET /tickets/1')).json).toMatchObject({ title: 'a', replies: 0 })
    expect(api.logged.find(({ kind }) => kind === 'error').message).toContain('more than 100 writes')
  })
})

test('a path parameter may be there only for an effect to read', async () => {
  const text = changed(
    DESK,
    ['| GET | /tags |', '| PUT | /tickets/{id}/watchers/{user} | read Ticket | | 200 | Ticket |\n| GET | /tags |'],
    [
      '| create Comment | `!',
      '| PUT /tickets/{id}/watchers/{user} | | | create Watch | | `ticket = self.id; user = params.user` |\n| create Comment | `!',
    ],
  )
  const { ada } = clientsOf(await served(fileOf(text), { callers }))
  await ada('POST /tickets', { title: 'a' })
  await ada('PUT /tickets/1/watchers/dee')
  expect((await ada('GET /tickets/1/watches')).json).toMatchObject([{ user: 'dee' }])
})

test('the console names what an endpoint and a move lead to', async () => {
  const api = await mocked(fileOf(DESK), { callers })
  const effects = ['create Audit', 'close Ticket where other.parent == self.id']
  const { json } = await api(
    `GET /_ninefold/console/endpoint?endpoint=${encodeURIComponent('POST /tickets/{id}/close')}`,
  )
  expect(json.facts).toContainEqual(['Effects', effects.join('; ')])
  expect((await api('GET /_ninefold/console/overview')).json.machines[0].transitions[1].effects).toEqual(effects)
})

test('an open cell of an effect makes the endpoints that lead to it answer 501', async () => {
  const { ada } = clientsOf(
    await served(fileOf(changed(DESK, ['`other.parent == self.id`', 'not shown'])), { callers }),
  )
  expect((await ada('POST /tickets', { title: 'a' })).status).toBe(201)
  expect((await ada('POST /tickets/1/close')).status).toBe(501)
})

test('an effect gives a record to another tenant, and a rule on other records waits for the effects', async () => {
  const api = await served(
    {
      resources: {
        Org: 'Field | Type | Required | Rules\nid | string | yes | id',
        Member: `Field | Type | Required | Server sets | Rules
          id | integer | yes | \`sequence()\` | id
          org | Org id | yes | | tenant
          user | string | yes | | unique`,
        Invitation: 'Field | Type | Required | Rules\nid | string | yes | id\norg | Org id | yes |',
        Team: `Field | Type | Required | Rules
          id | string | yes | id

          Must hold | Otherwise
          \`records.Seat.exists(s, s.team == self.id)\` | invalid`,
        Seat: 'Field | Type | Required | Rules\nteam | Team id | yes | id',
      },
      endpoints: `Method | Path | Does | Request | Status | Response
        POST | /orgs | create Org | Org | 201 | Org
        POST | /invitations | create Invitation | Invitation | 201 | Invitation
        POST | /invitations/{id}/accept | delete Invitation | | 204 |
        POST | /teams | create Team | Team | 201 | Team
        GET | /members | list Member | | 200 | Member

        When | Only if | Does | Selects | Sets
        create Org | | create Member | | \`org = self.id; user = caller.id\`
        POST /invitations/{id}/accept | | put Member | \`other.user == caller.id\` | \`org = self.org; user = caller.id\`
        create Team | \`self.id != 'empty'\` | create Seat | | \`team = self.id\``,
      authentication: 'Scheme | Kind\ntoken | Bearer',
    },
    { callers },
  )
  const { ada, bob, cyd } = clientsOf(api)
  await ada('POST /orgs', { id: 'south' })
  for (const id of ['a', 'b']) {
    await cyd('POST /invitations', { id, org: 'south' })
    expect((await bob(`POST /invitations/${id}/accept`)).status).toBe(204)
  }
  expect((await cyd('GET /members')).json.map(({ org, user }) => `${org} ${user}`)).toEqual(['south ada', 'south bob'])
  expect((await ada('GET /members')).json).toEqual([])
  expect((await ada('POST /teams', { id: 'full' })).status).toBe(201)
  expect((await ada('POST /teams', { id: 'empty' })).status).toBe(422)
})

describe('a timed move', () => {
  const texts = async (client) => (await client('GET /notes')).json.map(({ text }) => text)

  test('has its effects in the record’s tenant, and may delete the record', async () => {
    const effects = `expire Hold | create Note | | \`text = 'gone: ' + string(self.id)\`
      expire Hold | delete Hold | \`other.id == self.id\` |`
    const api = await mocked(holds({ effects }), { callers })
    const { ada, cyd } = clientsOf(api)
    await ada('POST /holds', {})
    await api.advance('61 minutes')
    expect((await ada('POST /holds/1/expire')).status).toBe(404)
    expect([await texts(ada), await texts(cyd)]).toEqual([['gone: 1'], []])
  })

  test('runs its handler, as the same move does when a request or an effect makes it', async () => {
    const handlers = defineHandlers({
      async expired({ self, old, move, caller, records }) {
        const { id, state } = await self()
        await records.Note.create({ text: `${move} ${id}: ${old.state} to ${state} by ${caller?.id ?? 'a timer'}` })
      },
    })
    const effects = 'expire Hold | expire Hold | `other.parent == self.id` |'
    const api = await mocked(holds({ handler: 'expired', effects }), { callers, handlers })
    const { ada } = clientsOf(api)
    for (const parent of [undefined, 1, undefined]) await ada('POST /holds', { parent })
    await ada('POST /holds/1/expire')
    await api.advance('61 minutes')
    expect(await texts(ada)).toEqual([
      'expire 1: held to expired by ada',
      'expire 2: held to expired by ada',
      'expire 3: held to expired by a timer',
    ])
  })

  test('is undone if its handler refuses, and is tried again', async () => {
    let isReady = false
    const handlers = defineHandlers({
      async expired({ records, refuse }) {
        await records.Note.create({ text: 'done' })
        if (!isReady) refuse('forbidden')
      },
    })
    const api = await mocked(holds({ handler: 'expired' }), { callers, handlers })
    const { ada } = clientsOf(api)
    await ada('POST /holds', {})
    expect((await ada('POST /holds/1/expire')).status).toBe(403)
    await api.advance('61 minutes')
    expect([(await ada('GET /holds/1')).json.state, await texts(ada)]).toEqual(['held', []])
    isReady = true
    await api.advance('2 minutes')
    expect([(await ada('GET /holds/1')).json.state, await texts(ada)]).toEqual(['expired', ['done']])
  })

  test('is undone if its handler never ends', async () => {
    const contract = { ...holds({ handler: 'expired' }), limits: 'Limit | Value\nTime-out | 200 ms' }
    const api = await mocked(contract, { callers, handlers: defineHandlers({ expired: () => new Promise(() => {}) }) })
    const { ada } = clientsOf(api)
    await ada('POST /holds', {})
    await api.advance('1 hour')
    expect((await ada('GET /holds/1')).json.state).toBe('held')
    expect(api.logged.find(({ kind }) => kind === 'warning').message).toContain('expired did not end in time')
  })

  test('keeps serve from starting without its handler', async () => {
    await expect(served(holds({ handler: 'expired' }), { callers })).rejects.toThrow('expired, for expire Hold')
  })
})
