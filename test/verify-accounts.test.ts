import { expect, test } from 'vitest'
import { verify } from '../src/api/verify.js'
import { DESK, DESK_BY_HEADER } from './support/accounts.js'
import { changed, faulty, fileOf, findingsIn, foundBy, serving } from './support/verify.js'

const LONG = { timeout: 300_000 }

test.each([
  ['the path', DESK],
  ['a header', DESK_BY_HEADER],
])('verify makes its own callers where %s names the organisation, and finds nothing', LONG, async (_, text) => {
  const report = await verify(fileOf(text), { baseUrl: await serving(text, undefined), strict: true, seed: 1 })
  expect(findingsIn(report)).toEqual([])
  const passed = report.checks.filter(({ outcome }) => outcome === 'passed').map(({ name }) => name)
  expect(passed).toEqual(
    expect.arrayContaining([
      'wrong_password_accepted',
      'unknown_user_revealed',
      'attempts_unlimited',
      'wrong_session_token',
      'ended_session_accepted',
      'revoked_key_accepted',
      'expired_token_accepted',
      'non_member_admitted',
      'role_ignored',
    ]),
  )
})

test.each([
  ['6 per hour', '60 per hour', 'attempts_unlimited', ['POST /sessions']],
  ['no | | | expires', 'no | | |', 'expired_token_accepted', ['POST /orgs/{org}/keys']],
  ['| session token', '| read-only', 'wrong_session_token', ['POST /sessions', 'GET /me']],
  ['admin, agent | | role |\n| secret', 'admin, agent | | |\n| secret', 'role_ignored', ['create Key', 'list Key']],
  ['delete Member | | 204 | | admin', 'delete Member | | 204 | |', 'role_ignored', ['create Org', 'delete Member']],
  ['u.email == self.email', "u.email != ''", 'selects_ignored', ['create Org', 'accept Invitation']],
])('a service with %j as %j fails %s', LONG, async (from, to, check, endpoints) => {
  const baseUrl = await serving(changed(DESK, [from, to]), undefined)
  expect(await foundBy(check, DESK, { baseUrl, endpoints })).toContain(check)
})

const pretendsToDelete = (pattern) => (request, pass) =>
  request.method === 'DELETE' && pattern.test(request.path) ? { status: 204, headers: {} } : pass(request)

function namesUnknownUsers() {
  const known = new Set()
  return async (request, pass) => {
    const reply = await pass(request)
    if (reply.status === 201 && request.path === '/users') known.add(JSON.parse(request.body).email)
    const isUnknown = reply.status === 401 && request.path === '/sessions' && !known.has(JSON.parse(request.body).email)
    return isUnknown ? { ...reply, body: '{"code":"unauthenticated","message":"No such user."}' } : reply
  }
}

test.each([
  ['ended_session_accepted', 'DELETE /session', pretendsToDelete(/^\/session$/)],
  ['revoked_key_accepted', 'DELETE /orgs/{org}/keys/{id}', pretendsToDelete(/\/keys\//)],
  ['unknown_user_revealed', 'POST /sessions', namesUnknownUsers()],
])('a faulty service fails %s', LONG, async (check, endpoint, fault) => {
  const baseUrl = await faulty(await serving(DESK, undefined), fault)
  expect(await foundBy(check, DESK, { baseUrl, endpoints: [endpoint] })).toContain(check)
})
