import { expect, test } from 'vitest'
import { verify } from '../../src/index.js'
import { contractOf, served } from '../support/service.js'
import { fileOf, findingsIn } from '../support/verify.js'

const notes = (missing, duplicate) => ({
  resources: {
    Note: `Field | Type | Required | Server sets | Rules
      id | integer | yes | \`sequence()\` | id
      text | string | yes | | unique`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /notes | create Note | Note | 201 | Note
    GET | /notes/{id} | read Note | | 200 | Note`,
  errors: {
    tables: `Condition | Status | Message | Body
      not found | 404 | <Gone> | ${missing}
      duplicate | 409 | | ${duplicate}
      invalid | 422 | |
      malformed | 400 | |`,
    'Error body': { sent: '${input}' },
  },
})

test('an error may be plain text, have no body, or show what was sent', async () => {
  const api = await served(notes('text', 'none'))
  await api('POST /notes', { text: 'a' })
  expect(await api('GET /notes/7')).toMatchObject({
    text: '<Gone>',
    headers: { 'content-type': 'text/plain; charset=utf-8' },
  })
  expect(await api('POST /notes', { text: 'a' })).toMatchObject({ status: 409, text: '' })
  expect((await api('POST /notes', { text: 1 })).json).toEqual({ sent: { text: 1 } })
  const broken = { body: '{"text', headers: { 'content-type': 'application/json' } }
  expect((await api('POST /notes', undefined, broken)).json).toEqual({ sent: '{"text' })
})

test('verify holds a service to those forms', async () => {
  const against = async (...forms) =>
    findingsIn(
      await verify(fileOf(contractOf(notes('text', 'none'))), {
        baseUrl: (await served(notes(...forms))).url,
        seed: 1,
      }),
    )
  expect(await against('text', 'none')).toEqual([])
  expect(await against('text', 'text')).toEqual([expect.stringContaining('duplicate: Expected no body')])
  expect(await against('', 'none')).toEqual([expect.stringContaining('not found: Expected plain text')])
})
