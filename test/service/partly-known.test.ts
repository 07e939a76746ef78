import { expect, test } from 'vitest'
import { forgeWithRepos } from '../support/forge.js'
import { served } from '../support/service.js'

const ISSUES = '/repos/acme/web/issues'

test('a move that is open from one state works from the others', async () => {
  const api = await forgeWithRepos()
  for (const title of ['A', 'B']) await api(`POST ${ISSUES}`, { title })
  await api(`POST ${ISSUES}/2/lock`)
  expect((await api(`POST ${ISSUES}/1/close`)).json.state).toBe('closed')
  expect((await api(`POST ${ISSUES}/1/close`)).status).toBe(409)
  const open = await api(`POST ${ISSUES}/2/close`)
  expect([open.status, open.headers['ninefold-open']]).toEqual([501, 'states'])
  expect((await api(`GET ${ISSUES}/2`)).json.state).toBe('locked')
})

test('any() may be one branch of a choice', async () => {
  const api = await forgeWithRepos()
  await api(`POST ${ISSUES}`, { title: 'A' })
  const { ticket } = (await api(`POST ${ISSUES}/1/close`)).json
  await api(`POST ${ISSUES}/1/reopen`)
  expect([ticket.length > 0, (await api(`POST ${ISSUES}/1/close`)).json.ticket]).toEqual([true, ticket])
})

test('any() suits its field, is not empty, and differs from record to record', async () => {
  const api = await served({
    resources: {
      Thing: `Field | Type | Format | Allowed values | Server sets | Rules
        id | integer | | | any() | id
        uuid | string | uuid | | any() |
        mail | string or null | email | | any() |
        time | string | date-time | | any() |
        code | string | | \`/^[A-Z]{3}-[0-9]{6}$/\` | any() |
        share | number | | 0..1 | any() |
        tags | list of string | | | any() |
        more | object | | | any() |
        size | string | | s, m | any() |`,
    },
    endpoints: 'Method | Path | Does | Status | Response\nPOST | /things | create Thing | 201 | Thing',
  })
  const made = []
  for (let count = 0; count < 4; count++) made.push((await api('POST /things')).json)
  const variety = (name) => new Set(made.map((thing) => JSON.stringify(thing[name]))).size
  for (const name of ['id', 'uuid', 'mail', 'time', 'code', 'share', 'tags', 'more'])
    expect(variety(name), name).toBeGreaterThan(2)
  expect(made[0]).toMatchObject({
    code: expect.stringMatching(/^[A-Z]{3}-\d{6}$/),
    size: expect.stringMatching(/^[sm]$/),
  })
})
