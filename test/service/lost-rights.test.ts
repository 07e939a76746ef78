import { describe, expect, test } from 'vitest'
import { DESK, organisation, signIn, signUp, statuses, WITH_EVENTS } from '../support/accounts.js'
import { bearer, eventsIn } from '../support/client.js'
import { mocked, served } from '../support/service.js'
import { DURABLE_STORES } from '../support/stores.js'
import { changed, fileOf } from '../support/verify.js'

async function newKey(api, maker, at, role) {
  const { json } = await maker(`POST ${at}/keys`, { role })
  return Object.assign(api.with({ 'x-key': json.secret }), json)
}

const membershipOf = async (admin, at, { id }) =>
  `${at}/members/${(await admin(`GET ${at}/members`)).json.find(({ user }) => user === id).id}`

describe.each(DURABLE_STORES)('on $name', ({ place }) => {
  test('a key does not keep a role that its demoted user could no longer lend', async () => {
    const withGuests = DESK.replaceAll('admin, agent', 'admin, agent, guest').replace(
      '| agent |\n',
      '| agent |\n| guest |\n',
    )
    const api = await served(fileOf(withGuests), { db: await place() })
    const { ada, bob, at } = await organisation(api)
    const membership = await membershipOf(ada, at, bob)
    await ada(`PATCH ${membership}`, { role: 'admin' })
    const keys = [await newKey(api, bob, at, 'admin'), await newKey(api, bob, at, 'agent')]
    const whenBobIs = async (role) => {
      await ada(`PATCH ${membership}`, { role })
      return statuses(...keys.map((key) => key(`GET ${at}/tickets`)))
    }
    expect(await whenBobIs('agent')).toEqual([401, 200])
    expect(await whenBobIs('guest')).toEqual([401, 401])
    expect(await whenBobIs('admin')).toEqual([200, 200])
  })

  test('nor does a key that was loaded from a data file', async () => {
    const mock = await mocked(fileOf(DESK))
    const { ada, bob, at } = await organisation(mock)
    const membership = await membershipOf(ada, at, bob)
    await ada(`PATCH ${membership}`, { role: 'admin' })
    const { secret } = await newKey(mock, bob, at, 'admin')
    const api = await served(fileOf(DESK), { db: await place(), data: (await mock('GET /_ninefold/data')).json })
    const key = api.with({ 'x-key': secret })
    expect((await key(`GET ${at}/tickets`)).status).toBe(200)
    await api.with(bearer(ada.token))(`PATCH ${membership}`, { role: 'agent' })
    expect((await key(`GET ${at}/tickets`)).status).toBe(401)
  })

  test('an open stream gets nothing after its key, its membership or its session has ended', async () => {
    const api = await served(fileOf(WITH_EVENTS), { db: await place() })
    const { ada, bob, id, at } = await organisation(api)
    const key = await newKey(api, ada, at, 'agent')
    const second = (await signIn(api, 'ada')).json.token
    const streams = await Promise.all(
      [{ 'x-key': key.secret }, bearer(bob.token), bearer(second)].map((headers) =>
        fetch(`${api.url}/events?org=${id}`, { headers }),
      ),
    )
    const readers = streams.map(({ body }) => body.pipeThrough(new TextDecoderStream()).values())
    const titlesUntil = async (reader, last) => {
      let text = ''
      for (let next = await reader.next(); !next.done; next = await reader.next()) {
        text += next.value
        if (last && text.includes(last)) break
      }
      return eventsIn(text).flatMap(({ data }) => data.data.title ?? [])
    }
    await ada(`POST ${at}/tickets`, { title: 'Seen' })
    for (const reader of readers) expect(await titlesUntil(reader, 'Seen')).toEqual(['Seen'])
    await ada(`DELETE ${at}/keys/${key.id}`)
    await ada(`DELETE ${await membershipOf(ada, at, bob)}`)
    await api.with(bearer(second))('DELETE /session')
    await ada(`POST ${at}/tickets`, { title: 'Unseen' })
    for (const reader of readers) expect(await titlesUntil(reader)).toEqual([])
  })

  test('a login that is unique in any case signs in, and counts its attempts, in any case', async () => {
    const caseless = changed(
      DESK,
      ['| email | yes | | | unique, login', '| | yes | | | unique in any case, login'],
      ['6 per hour', '2 per hour'],
    )
    const api = await served(fileOf(caseless), { db: await place() })
    const { id } = await signUp(api, 'Straße')
    expect((await signIn(api, 'STRASSE')).json.user).toBe(id)
    expect((await signIn(api, 'straße')).json.user).toBe(id)
    expect((await signIn(api, 'ſtraße')).status).toBe(429)
  })
})

test('a soft-deleted key, membership, organisation or user admits nobody', async () => {
  let text = changed(DESK, ['| Roles | Selects |\n', '| Roles | Selects | Sets |\n| - '])
  for (const name of ['Key', 'Member', 'Org', 'User'])
    text = text
      .replace(
        new RegExp(`(### ${name}\\n\\n(.*)\\n[^]*?\\|\\n)\\n`),
        (_, table, head) =>
          `${table}| gone | boolean |${' |'.repeat(head.split('|').length - 5)} read-only |\n\n| Visible if |\n| - |\n| \`!self.gone\` |\n\n`,
      )
      .replace(new RegExp(`delete ${name}( .*)`), `update ${name}$1 \`gone = true\` |`)
  const api = await served(fileOf(text))
  const { ada, bob, at } = await organisation(api)
  const [revoked, kept] = [await newKey(api, ada, at, 'agent'), await newKey(api, ada, at, 'agent')]
  const tries = () => statuses(...[revoked, bob, kept, ada].map((caller) => caller(`GET ${at}/tickets`)))
  expect(await tries()).toEqual([200, 200, 200, 200])
  await ada(`DELETE ${at}/keys/${revoked.id}`)
  await ada(`DELETE ${await membershipOf(ada, at, bob)}`)
  expect(await tries()).toEqual([401, 404, 200, 200])
  await ada(`DELETE ${at}`)
  await bob('DELETE /me')
  expect(await tries()).toEqual([401, 401, 401, 404])
  expect(await statuses(signIn(api, 'bob'), signIn(api, 'ada'))).toEqual([401, 201])
})

test('a key of one organisation cannot found another', async () => {
  const api = await served(fileOf(DESK))
  const ada = await signUp(api, 'ada')
  const key = await newKey(api, ada, `/orgs/${(await ada('POST /orgs', { name: 'Acme' })).json.id}`, 'admin')
  expect((await key('POST /orgs', { name: 'Other' })).status).toBe(403)
  expect((await ada('GET /orgs')).json.map(({ name }) => name)).toEqual(['Acme'])
})

test('a caller that is no user is forbidden to write a record that would refer to it', async () => {
  const api = await served(
    fileOf(
      changed(
        DESK,
        ['| maker | User id | | yes | | `caller.id` | cascade |\n', ''],
        ['| name | string | yes | | |', '| name | string | yes | | |\n| founder | User id | yes | `caller.id` | |'],
        ['create Org | Org | 201 | Org |', 'create Org | Org | 201 | Org | anyone'],
      ),
    ),
  )
  const ada = await signUp(api, 'ada')
  const at = `/orgs/${(await ada('POST /orgs', { name: 'Acme' })).json.id}`
  const key = await newKey(api, ada, at, 'agent')
  const ticket = { title: 'Help' }
  expect(
    await statuses(
      key(`POST ${at}/tickets`, ticket),
      api('POST /orgs', { name: 'Other' }),
      ada(`POST ${at}/tickets`, ticket),
    ),
  ).toEqual([403, 403, 201])
})
