import { expect, test } from 'vitest'
import { scratch } from '../support/command.js'
import { twinOf } from '../support/learning.js'
import { contractOf } from '../support/service.js'

const notesBelow = (base) => () => {
  const all = []
  return {
    [`POST ${base}/notes`]: ({ body }) => [201, all[all.push({ id: all.length + 1, ...body }) - 1]],
    [`GET ${base}/notes/:id`]: ({ id }) => (all[id - 1] ? [200, all[id - 1]] : [404, { message: 'No such note' }]),
  }
}

const visitBelow = (base) => async (api) => {
  for (const text of ['One', 'Two', 'Three']) await api(`POST ${base}/notes`, { text })
  for (const id of [1, 3, 9]) await api(`GET ${base}/notes/${id}`)
}

const openapi = (head) => () =>
  scratch().file(
    'openapi.yaml',
    `${head}
info: { title: Notes, version: '1' }
paths:
  /notes: { post: { responses: { '201': { description: Made } } } }
  /notes/{id}:
    get: { responses: { '200': { description: One }, '404': { description: None } } }
`,
  )

test.each([
  ['openapi: 3.1.0', '/api/v1'],
  ['openapi: 3.0.3\nservers: [{ url: "https://example.com/v2" }]', '/gateway/v2'],
  ['openapi: 3.1.0\nservers: [{ url: /v2 }]', ''],
  ['openapi: 3.1.0\nservers: [{ url: /a }, { url: /b }]', '/b'],
  ['swagger: "2.0"\nbasePath: /v2', '/api'],
])('with %j, a service below "%s" has the contract’s operations', async (head, base) => {
  const twin = await twinOf(notesBelow(base), visitBelow(base), { contract: openapi(head) })
  expect(twin.summary.departures.filter(({ message }) => /does not have this operation/.test(message))).toEqual([])
  expect(twin.summary.reproduced).toBe(6)
  expect(twin.text).toContain('another base path')
  await twin(`POST ${base}/notes`, { text: 'New' })
  expect((await twin(`GET ${base}/notes/1`)).json).toEqual({ id: 1, text: 'New' })
})

test('the contract’s own base path is left as it is', async () => {
  const contract = openapi('openapi: 3.1.0\nservers: [{ url: /a }, { url: /b }]')
  expect((await twinOf(notesBelow('/a'), visitBelow('/a'), { contract })).text).not.toContain('servers')
})

test('tables are not changed, so the setting that they lack is named', async () => {
  const endpoints = `Method | Path | Does
    POST | /notes | not shown
    GET | /notes/{id} | not shown`
  const contract = () => scratch().file('contract.md', contractOf({ endpoints }))
  await expect(twinOf(notesBelow('/api'), visitBelow('/api'), { contract })).rejects.toMatchObject({
    hint: 'Give the contract the setting "Base path", with the value /api.',
  })
})
