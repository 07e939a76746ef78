import { describe, expect, test } from 'vitest'
import { defineHandlers } from '../../src/index.js'
import {
  DESK,
  DESK_BY_HEADER,
  organisation,
  PASSWORD,
  signIn,
  signUp,
  statuses,
  WITH_EVENTS,
} from '../support/accounts.js'
import { bearer, eventsIn } from '../support/client.js'
import { run } from '../support/command.js'
import { startReceiver } from '../support/receiver.js'
import { mocked, served } from '../support/service.js'
import { DURABLE_STORES } from '../support/stores.js'
import { changed, fileOf } from '../support/verify.js'

describe.each(DURABLE_STORES)('on $name', ({ place }) => {
  test('a user signs up, in and out, and a new password ends the other sessions', async () => {
    const api = await served(fileOf(DESK), { db: await place() })
    const ada = await signUp(api, 'ada')
    expect((await ada('GET /me')).json).toEqual({ id: ada.id, email: 'ada@example.com', token: ada.token })
    const started = await signIn(api, 'ada')
    expect([started.json.user, started.headers['cache-control']]).toEqual([ada.id, 'no-store'])
    const [second, third] = [started, await signIn(api, 'ada')].map(({ json }) => api.with(bearer(json.token)))
    expect((await second('GET /sessions')).json.map(Object.keys)).toEqual(Array(3).fill(['id', 'user', 'ends']))
    await second('DELETE /session')
    expect(await statuses(ada('GET /me'), second('GET /me'), third('GET /me'))).toEqual([200, 401, 200])
    await ada('PATCH /me', { email: 'ada@example.com' })
    expect((await third('GET /me')).status).toBe(200)
    await ada('PATCH /me', { password: 'battery staple' })
    expect(
      await statuses(ada('GET /me'), third('GET /me'), signIn(api, 'ada'), signIn(api, 'ada', 'battery staple')),
    ).toEqual([200, 401, 401, 201])
    const forged = `${ada.token.slice(0, -2)}${ada.token.endsWith('AA') ? 'BB' : 'AA'}`
    expect((await api.with(bearer(forged))('GET /me')).status).toBe(401)
  })

  test('a role holds within one organisation, which does not exist for anyone else', async () => {
    const api = await served(fileOf(DESK), { db: await place() })
    const { ada, bob, id, at } = await organisation(api)
    const eve = await signUp(api, 'eve')
    const other = (await bob('POST /orgs', { name: 'Other' })).json.id
    const listed = async (user) => (await user('GET /orgs')).json.map((org) => org.id)
    expect([await listed(ada), await listed(bob), await listed(eve)]).toEqual([[id], [id, other], []])
    expect(await statuses(bob(`GET ${at}/keys`), bob(`GET /orgs/${other}/keys`))).toEqual([403, 200])
    for (const rest of ['', '/keys', '/tickets/x']) {
      const [real, unreal] = [await eve(`GET ${at}${rest}`), await eve(`GET /orgs/none${rest}`)]
      expect([real.status, real.text]).toEqual([404, unreal.text])
    }
    const invitation = (await ada(`POST ${at}/invitations`, { email: 'zoe@example.com', role: 'admin' })).json
    expect((await eve(`POST /invitations/${invitation.id}/accept`)).status).toBe(404)
    const ticket = (await bob(`POST ${at}/tickets`, { title: 'Help' })).json
    expect(ticket).toMatchObject({ org: id, author: bob.id })
    expect((await bob(`GET /orgs/${other}/tickets/${ticket.id}`)).status).toBe(404)
    const member = (await ada(`GET ${at}/members`)).json.find(({ user }) => user === bob.id)
    await ada(`PATCH ${at}/members/${member.id}`, { role: 'admin' })
    expect((await bob(`GET ${at}/keys`)).status).toBe(200)
    await ada(`DELETE ${at}/members/${member.id}`)
    expect((await bob(`GET ${at}`)).status).toBe(404)
  })

  test('a key has its own role in its own organisation, until it is revoked or its user leaves', async () => {
    const api = await served(fileOf(DESK), { db: await place() })
    const { ada, at } = await organisation(api)
    const other = (await ada('POST /orgs', { name: 'Other' })).json.id
    const make = async (fields) => {
      const { json } = await ada(`POST ${at}/keys`, { role: 'agent', ...fields })
      return Object.assign(api.with({ 'x-key': json.secret }), json)
    }
    const [key, kept, old] = [await make({}), await make({}), await make({ ends: '2020-01-01T00:00:00Z' })]
    expect((await key(`POST ${at}/tickets`, { title: 'By key' })).json.author).toBe(ada.id)
    expect(
      await statuses(
        key(`GET ${at}/keys`),
        key(`GET /orgs/${other}/tickets`),
        key('PATCH /me', { password: 'taken over' }),
        api.with(bearer(key.secret))('GET /me'),
        old(`GET ${at}/tickets`),
      ),
    ).toEqual([403, 404, 401, 401, 401])
    expect((await key('GET /orgs')).json).toHaveLength(1)
    await ada(`DELETE ${at}/keys/${key.id}`)
    expect(await statuses(key(`GET ${at}`), kept(`GET ${at}`))).toEqual([401, 200])
    await ada(`DELETE ${at}/members/${(await ada(`GET ${at}/members`)).json[0].id}`)
    expect((await kept(`GET ${at}`)).status).toBe(401)
  })

  test('no password or token is stored or logged, and all still work after an edit of the contract', async () => {
    const db = await place()
    const api = await served(fileOf(WITH_EVENTS), { db })
    const once = api.with({ 'idempotency-key': 'again' })
    const ada = await signUp(once, 'ada')
    const session = (await signIn(once, 'ada')).json
    const at = `/orgs/${(await ada('POST /orgs', { name: 'Acme' })).json.id}`
    const { secret } = (await ada(`POST ${at}/keys`, { role: 'agent' })).json
    await api.close()
    const { stdout } = await run(['dump', '--db', db])
    expect(stdout).toContain('$scrypt$')
    for (const text of [PASSWORD, ada.token, session.token, secret])
      expect(stdout + JSON.stringify(api.logged)).not.toContain(text)
    const again = await served(fileOf(changed(WITH_EVENTS, ['8..64', '9..60'])), { db })
    expect(
      await statuses(
        signIn(again, 'ada'),
        again.with(bearer(ada.token))('GET /me'),
        again.with({ 'x-key': secret })(`GET ${at}`),
      ),
    ).toEqual([201, 200, 200])
  })
})

test('a wrong user and a wrong password look alike, and each login has its own limit', async () => {
  const api = await mocked(fileOf(changed(DESK, ['6 per hour', '2 per hour'])))
  await signUp(api, 'ada')
  const tries = async (name) => {
    const replies = []
    for (const password of ['wrong', 'wrong', PASSWORD]) replies.push(await signIn(api, name, password))
    return replies.map(({ status, json, headers }) => [
      status,
      json.code,
      status === 401 ? json.message : 'retry-after' in headers,
    ])
  }
  const known = await tries('ada')
  expect(known.map(([status]) => status)).toEqual([401, 401, 429])
  expect(await tries('nobody')).toEqual(known)
  await api.advance('61 minutes')
  expect((await signIn(api, 'ada')).status).toBe(201)
})

test('a session expires, and is removed when its user next signs in', async () => {
  const api = await mocked(fileOf(DESK))
  const ada = await signUp(api, 'ada')
  await api.advance('25 hours')
  expect((await ada('GET /me')).status).toBe(401)
  const { id } = (await signIn(api, 'ada')).json
  expect((await api.data()).Session.map((session) => session.id)).toEqual([id])
})

test('a data file gives passwords as text or as their hashes, and a client cannot give a hash', async () => {
  const data = { User: [{ id: 'u', email: 'ada@example.com', password: PASSWORD }] }
  const api = await mocked(fileOf(changed(DESK, ['8..64', '8..'])), { data })
  const [{ password: hash }] = (await api.data()).User
  expect(hash).toMatch(/^\$scrypt\$/)
  await api.setData(await api.data())
  await api('POST /users', { email: 'bob@example.com', password: hash })
  expect(
    await statuses(signIn(api, 'ada'), signIn(api, 'ada', hash), signIn(api, 'bob'), signIn(api, 'bob', hash)),
  ).toEqual([201, 401, 401, 201])
})

test('a header can name the organisation', async () => {
  const api = await served(fileOf(DESK_BY_HEADER))
  const [ada, eve] = await Promise.all([signUp(api, 'ada'), signUp(api, 'eve')])
  const inside = { 'x-org': (await ada('POST /orgs', { name: 'Acme' })).json.id }
  await ada.with(inside)('POST /tickets', { title: 'Help' })
  const { secret } = (await ada.with(inside)('POST /keys', { role: 'agent' })).json
  expect((await api.with({ 'x-key': secret })('GET /tickets')).json).toHaveLength(1)
  expect((await ada('GET /tickets')).json).toEqual([])
  expect(await statuses(eve.with(inside)('GET /tickets'), ada('GET /keys'), ada.with(inside)('GET /org'))).toEqual([
    404, 403, 200,
  ])
})

test('events reach the members of an organisation, and a webhook ends with its maker’s membership', async () => {
  const api = await mocked(fileOf(WITH_EVENTS))
  const { ada, bob, id, at } = await organisation(api)
  const eve = await signUp(api, 'eve')
  await bob(`POST ${at}/hooks`, { url: (await startReceiver()).url })
  await eve('POST /orgs', { name: 'Other' })
  await ada(`POST ${at}/tickets`, { title: 'Seen' })
  await ada(`DELETE ${at}/members/${(await ada(`GET ${at}/members`)).json[1].id}`)
  await ada(`POST ${at}/tickets`, { title: 'Unseen' })
  expect(await api.deliveries()).toHaveLength(1)
  const listen = (user) =>
    user(`GET /events?org=${id}`, undefined, { headers: { 'last-event-id': 'old' }, listenMs: 500 })
  const shown = eventsIn((await listen(ada)).text).map(({ data }) => data.data.title ?? data.data.name)
  expect(shown.filter(Boolean)).toEqual(['Acme', 'Seen', 'Unseen'])
  expect((await listen(eve)).status).toBe(404)
})

test('the console acts as any user, in each of its organisations', async () => {
  const api = await mocked(fileOf(DESK))
  const { id, at } = await organisation(api)
  const control = async (line, query = {}) =>
    (await api(`${line.replace(' ', ' /_ninefold/console/')}?${new URLSearchParams(query)}`)).json
  const callers = await control('GET callers')
  const bob = callers.find(({ roles }) => roles.includes('agent'))
  expect([callers.length, bob.id]).toEqual([2, `bob@example.com in ${id}`])
  const asked = { endpoint: 'POST /orgs/{org}/tickets', caller: bob.id }
  const { request } = await control('GET example', asked)
  const asBob = async () => api.with(Object.fromEntries((await control('POST credentials', asked)).headers))
  expect(request.target).toBe(`${at}/tickets`)
  expect((await (await asBob())('DELETE /session')).status).toBe(204)
  expect((await (await asBob())(`POST ${request.target}`, JSON.parse(request.body))).status).toBe(201)
})

test('the caller hook gets the path’s parameters and the headers', async () => {
  const contract = {
    endpoints: {
      tables: 'Method | Path | Does | Status\nGET | /{org}/who | reply | 200',
      'Reply body': ['${caller.id}'],
    },
    authentication: 'Scheme | Kind\ntoken | Bearer',
  }
  const handlers = defineHandlers(
    {},
    { caller: ({ params, headers }) => ({ id: `${params.org} ${headers['x-seat']}`, roles: [] }) },
  )
  const api = await served(contract, { handlers })
  expect((await api.with({ ...bearer('t'), 'X-Seat': '7' })('GET /a%20b/who')).json).toEqual(['a b 7'])
})
