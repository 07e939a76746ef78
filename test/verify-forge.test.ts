import { describe, expect, test } from 'vitest'
import { verify } from '../src/index.js'
import { callers, FORGE_OPENAPI, FORGE_OVERLAY, FORGE_TEXT } from './support/forge.js'
import { contractOf, served } from './support/service.js'
import { changed, faulty, fileOf, findingsIn, foundBy, serving } from './support/verify.js'

const passedIn = ({ checks }) =>
  checks.filter(({ outcome }) => outcome === 'passed').map(({ name, subject }) => `${name}: ${subject}`)

test('a right service passes, and gets the parameters of a list in its body', async () => {
  const sent = []
  const baseUrl = await faulty(
    await serving(changed(FORGE_TEXT, ['| Stream | /events |', '']), callers),
    (request, pass) => {
      sent.push(`${request.path} ${request.body}`)
      return pass(request)
    },
  )
  const text = changed(FORGE_TEXT, ['| Stream | /events |', ''])
  const report = await verify(fileOf(text), { baseUrl, callers, strict: true, seed: 1 })
  // verify writes to no record that it did not make, so it leaves PATCH /server alone.
  expect([findingsIn(report), report.reached]).toEqual([[], report.operations - 1])
  expect(passedIn(report)).toEqual(
    expect.arrayContaining([
      'wrong_expansion: Issue.labels',
      'wrong_expansion: Comment.issue',
      'wrong_envelope: GET /health',
      'wrong_order: POST /labels/filter',
      'legal_move_refused: close Issue from open',
      'legal_move_refused: reopen Issue from closed',
    ]),
  )
  expect(report.checks.filter(({ subject }) => /close Issue from locked/.test(subject))).toEqual([])
  expect(sent.some((line) => line.startsWith('/labels/filter {"labels":{"name":{"any_":['))).toBe(true)
}, 180_000)

test('so does one that an overlay describes', async () => {
  const overlays = [FORGE_OVERLAY]
  const { url } = await served(FORGE_OPENAPI, { overlays })
  const report = await verify(FORGE_OPENAPI, { baseUrl: url, overlays, strict: true, seed: 1 })
  expect([findingsIn(report), report.reached]).toEqual([[], report.operations])
})

test.each([
  ['| `[]` | | expanded, detach', '| `[]` | | detach', 'wrong_expansion', 'create Issue'],
  ['"version": "1.2"', '"version": "1.3"', 'wrong_envelope', 'GET /version'],
  ['| by name | list Label', '| by -name | list Label', 'wrong_order', 'list Label'],
  [
    'GET | /orgs/{org.name}/repos | list Repo | | 200 | Repo | | |',
    "GET | /orgs/{x}/repos | list Repo | | 200 | Repo | | `params.x != ''` |",
    'dangling_reference',
    'list Repo',
  ],
])('a service with "%s" changed is found out', async (from, to, check, endpoint) => {
  const baseUrl = await serving(changed(FORGE_TEXT, [from, to]), callers)
  expect(await foundBy(check, FORGE_TEXT, { baseUrl, callers, endpoints: [endpoint] })).toContain(check)
})

describe('a move whose time is open', () => {
  const jobs = (after) =>
    contractOf({
      resources: {
        Job: `Field | Type | Required | Allowed values | Server sets | Rules
          id | integer | yes | | sequence() | id
          name | string | yes | 1..20 | |
          state | string | yes | queued, held, done | | state
          done_at | integer | no | | | read-only`,
      },
      states: {
        Job: `From | Move | To | After | Sets
          | create | queued | |
          queued | hold | held | |
          queued | finish | done | ${after} | done_at = now`,
      },
      endpoints: `Method | Path | Does | Request | Status | Response
        POST | /jobs | create Job | Job | 201 | Job
        GET | /jobs | list Job | | 200 | Job
        GET | /jobs/{id} | read Job | | 200 | Job
        PATCH | /jobs/{id} | update Job | Job | 200 | Job
        POST | /jobs/{id}/hold | hold Job | | 200 | Job
        DELETE | /jobs/{id} | delete Job | | 204 |

        Endpoint | Parameter | Field | Meaning
        list Job | state | state | equals

        Setting | Value
        Conditional requests | yes
        Paging | none`,
      events: 'Event | When\ndone | finish Job\nheld | hold Job\n\nSetting | Value\nStream | /events',
    })

  test.each(['5 milliseconds', '40 milliseconds', '1 day'])('may come after %s', async (after) => {
    const report = await verify(fileOf(jobs('not shown')), {
      baseUrl: await serving(jobs(after)),
      strict: true,
      seed: 1,
    })
    expect(findingsIn(report)).toEqual([])
  })

  test('excuses nothing else', async () => {
    const baseUrl = await faulty(await serving(jobs('1 day')), async (request, pass) => {
      const reply = await pass(request)
      return request.method === 'PATCH' ? { ...reply, body: reply.body.replace(/"name":"[^"]*"/, '"name":"x"') } : reply
    })
    expect(await foundBy('wrong_value', jobs('not shown'), { baseUrl, endpoints: ['update Job'] })).toContain(
      'wrong_value',
    )
  })
})
