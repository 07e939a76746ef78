import { expect, test } from 'vitest'
import { verify } from '../src/index.js'
import { FILES_TEXT } from './support/files.js'
import { contractOf } from './support/service.js'
import { changed, fileOf, findingsIn, foundBy, listening, serving } from './support/verify.js'

test('a right service passes the checks of its files', async () => {
  const report = await verify(fileOf(FILES_TEXT), { baseUrl: await serving(FILES_TEXT), strict: true, seed: 1 })
  expect([findingsIn(report), report.reached]).toEqual([[], report.operations])
  const named = (wanted) =>
    report.checks.filter(({ outcome }) => outcome === wanted).map(({ name, subject }) => `${name}: ${subject}`)
  expect(named('skipped')).toEqual([])
  expect(named('passed')).toEqual(
    expect.arrayContaining([
      'wrong_file: GET /docs/{id}/scan',
      'wrong_file_range: GET /docs/{id}/content',
      'file_served_active: GET /docs/{id}/cover',
      'wrong_etag: If-None-Match on GET /docs/{id}/content',
      'invalid_value_accepted: Doc.content',
    ]),
  )
})

test('a rule on the size of a file is tried at its edge', async () => {
  const contract = (most) =>
    contractOf({
      resources: {
        Doc: `Field | Type | Required | Server sets | Rules
          id | integer | yes | sequence() | id
          content | file | yes | |

          Must hold | Otherwise
          self.content.size <= ${most} | invalid`,
      },
      endpoints: `Method | Path | Does | Request | Status | Response
        POST | /docs | create Doc | Doc | 201 | Doc
        GET | /docs/{id} | read Doc | | 200 | Doc.content`,
    })
  const report = await verify(fileOf(contract(500)), { baseUrl: await serving(contract(500)), strict: true, seed: 1 })
  expect(findingsIn(report)).toEqual([])
  const baseUrl = await serving(contract(501))
  expect(await foundBy('must_hold_broken', contract(500), { baseUrl })).toContain('must_hold_broken')
})

test.each([
  ['1..2 KiB', '1..2049', 'invalid_value_accepted'],
  ['1..2 KiB', '..2 KiB', 'invalid_value_accepted'],
  ['1..2 KiB', '1..2047', 'valid_value_refused'],
  ['; image/*, text/*, application/pdf', '', 'invalid_value_accepted'],
  ['image/*', 'image/png, image/svg+xml', 'valid_value_refused'],
  ['Doc.cover', 'Doc.content', 'wrong_file'],
])('verify finds %s served as "%s"', async (from, to, check) => {
  const baseUrl = await serving(changed(FILES_TEXT, [from, to]))
  expect(await foundBy(check, FILES_TEXT, { baseUrl })).toContain(check)
})

/** Stands before a right service, and lets `spoil` change the headers of each request and each download. */
async function spoilt({ request: spoilRequest, reply: spoilReply }) {
  const url = await serving(FILES_TEXT)
  return listening(async (request, response) => {
    const { 'content-length': _, 'transfer-encoding': __, connection: ___, ...headers } = request.headers
    const sent = Buffer.concat(await request.toArray())
    spoilRequest?.(headers)
    const answer = await fetch(url + request.url, {
      method: request.method,
      headers,
      body: sent.length > 0 ? sent : undefined,
    })
    const reply = { headers: Object.fromEntries(answer.headers), body: Buffer.from(await answer.arrayBuffer()) }
    if (reply.headers['content-disposition']) spoilReply?.(reply)
    response.writeHead(answer.status, reply.headers).end(reply.body)
  })
}

test.each([
  ['file_served_active', { reply: ({ headers }) => delete headers['x-content-type-options'] }],
  ['file_served_active', { reply: ({ headers }) => Object.assign(headers, { 'content-disposition': 'inline' }) }],
  ['wrong_file', { reply: ({ body }) => body.reverse() }],
  ['wrong_file_range', { request: (headers) => delete headers.range }],
  ['wrong_etag', { request: (headers) => delete headers['if-none-match'] }],
])('verify finds %s', async (check, fault) => {
  expect(await foundBy(check, FILES_TEXT, { baseUrl: await spoilt(fault) })).toContain(check)
})
