import { describe, expect, test } from 'vitest'
import { DESK, organisation, signUp, statuses } from '../support/accounts.js'
import { mocked, served } from '../support/service.js'
import { DURABLE_STORES } from '../support/stores.js'
import { changed, fileOf } from '../support/verify.js'

const NAME = '| name | string | yes | | |'
const FOUNDING = '| create Org | create Member'

const WITH_AN_ADMIN = changed(DESK, [
  NAME,
  `${NAME}\n\n| Must hold |\n| - |\n| \`records.Member.exists(m, m.org == self.id && m.role == 'admin')\` |`,
])

describe.each(DURABLE_STORES)('on $name', ({ place }) => {
  test('an organisation’s Must hold and Fill read its own records', async () => {
    const db = await place()
    const api = await served(fileOf(WITH_AN_ADMIN), { db })
    const { ada, bob, at } = await organisation(api)
    const [first] = (await ada(`GET ${at}/members`)).json
    expect(await statuses(ada(`PATCH ${at}/members/${first.id}`, { role: 'agent' }), ada('DELETE /me'))).toEqual([
      422, 422,
    ])
    await bob('POST /orgs', { name: 'Other' })
    await api.close()
    const counted = WITH_AN_ADMIN.replace(
      /(### Org\n\n.*)\n(.*)\n/,
      '$1 Fill |\n$2 - |\n| seats | integer | no | | | `size(records.Member.filter(m, m.org == self.id))` |\n',
    )
    const again = await served(fileOf(counted), { db })
    const { json } = await again.with({ authorization: `Bearer ${bob.token}` })('GET /orgs')
    expect(json.map(({ seats }) => seats)).toEqual([2, 1])
  })
})

test('the effects of an organisation’s timed move reach its own records, also after its data is loaded again', async () => {
  const api = await mocked(
    fileOf(
      changed(
        WITH_AN_ADMIN,
        [NAME, `${NAME}\n| plan | string | yes | | state |`],
        [
          '## 3. States and transitions\n',
          '## 3. States and transitions\n\n### Org\n\n| From | Move | To | After |\n| - | - | - | - |\n| | create | trial | |\n| trial | lapse | lapsed | 1 hour |\n',
        ],
        [
          '| Setting | Value | Applies to |',
          '| When | Does | Selects |\n| - | - | - |\n| lapse Org | delete Ticket | `other.org == self.id` |\n\n| Setting | Value | Applies to |',
        ],
      ),
    ),
  )
  const ada = await signUp(api, 'ada')
  const at = `/orgs/${(await ada('POST /orgs', { name: 'Acme' })).json.id}`
  await ada(`POST ${at}/tickets`, { title: 'Help' })
  await api.setData(await api.data())
  expect((await ada(`GET ${at}/tickets`)).json).toHaveLength(1)
  await api.advance('61 minutes')
  expect([(await ada(`GET ${at}`)).json.plan, (await ada(`GET ${at}/tickets`)).json]).toEqual(['lapsed', []])
})

test('an audit trail of deletes does not keep an organisation from being deleted', async () => {
  const api = await mocked(
    fileOf(
      changed(
        DESK,
        [
          '### Ticket',
          '### Audit\n\n| Field | Type | Required | Server sets | Rules |\n| - | - | - | - | - |\n| id | integer | yes | `sequence()` | id |\n| org | Org id | yes | | tenant, cascade |\n| action | string | yes | | |\n\n### Ticket',
        ],
        [FOUNDING, `| Ticket | create Audit | \`action = action\` |\n${FOUNDING}`],
      ),
    ),
  )
  const ada = await signUp(api, 'ada')
  const at = `/orgs/${(await ada('POST /orgs', { name: 'Acme' })).json.id}`
  const { id } = (await ada(`POST ${at}/tickets`, { title: 'Gone' })).json
  await ada(`DELETE ${at}/tickets/${id}`)
  await ada(`POST ${at}/tickets`, { title: 'Left' })
  const audited = async () => (await api.data()).Audit?.map(({ action }) => action) ?? []
  expect(await audited()).toEqual(['create', 'delete', 'create'])
  expect([(await ada(`DELETE ${at}`)).status, await audited()]).toEqual([204, []])
})
