import { expect, test } from 'vitest'
import { diff } from '../src/diff/diff.js'
import { loadMarkdown } from '../src/load/markdown/load-markdown.js'
import { DESK, DESK_BY_HEADER } from './support/accounts.js'
import { changed } from './support/verify.js'

const load = (text) => loadMarkdown(text, 'contract.md')

test('the desk has no diagnostics', () => {
  expect([...load(DESK).diagnostics, ...load(DESK_BY_HEADER).diagnostics]).toEqual([])
})

test.each([
  ['unique, login', 'login', 'bad-accounts', 'Two users could have the same email'],
  ['8..64 | | password', '8..64 | | write-only', 'bad-accounts', 'no field with the rule "password"'],
  ['| owner, cascade', '| cascade', 'bad-accounts', 'Nothing says whose a Session is'],
  ['| Keys | Key |\n', '', 'bad-accounts', 'neither the sessions nor the keys'],
  ['| Bearer | | Session', '| Bearer | |', 'bad-accounts', 'No scheme takes the token of a Session'],
  ['| Bearer | | Session', '| Basic | | Session', 'bad-accounts', 'cannot be the token'],
  ['admin, agent | | role', '| | role', 'bad-accounts', 'can hold a value that is no role'],
  ['| title | string | yes | | |', '| title | string | yes | | token |', 'bad-accounts', 'no meaning on Ticket'],
  ['Session | SignIn | 201', 'Session | | 201', 'bad-accounts', 'does not ask who'],
  ['201 | Session | anyone', '201 | Session |', 'bad-accounts', 'needs a credential'],
  ['GET /orgs, accept Invitation', 'GET /orgs', 'bad-accounts', 'names no organisation'],
  ['path org', 'query org', 'bad-value', 'does not say where'],
  ['6 per hour', 'six', 'bad-value', 'is no limit'],
  [
    '/me | update User | User | 200 | User | | `self.id == caller.id`',
    '/users/{id} | update User | User | 200 | User | |',
    'unguarded-accounts',
    'change any User',
  ],
  ['Member | 200 | Member | admin', 'Member | 200 | Member |', 'unguarded-accounts', 'choose a role'],
  ['/orgs/{org} | read Org', '/orgs/{id} | read Org', 'unguarded-accounts', 'who is no member'],
  [
    '`records.User.exists(u, u.id == caller.id && u.email == self.email)`',
    '',
    'unguarded-accounts',
    'every tenant’s Invitation',
  ],
  [
    '| token | string | | no | | | session token |',
    '| role | string | | no | admin | | role, read-only |',
    'bad-accounts',
    'a role both of',
  ],
])('with %j as %j, check says %s', (from, to, code, words) => {
  expect(load(changed(DESK, [from, to])).diagnostics).toContainEqual(
    expect.objectContaining({ code, message: expect.stringContaining(words) }),
  )
})

const withEffect = (sets) =>
  changed(DESK, [
    '| create Org | create Member',
    `| update User | create Org | \`name = ${sets}\` |\n| create Org | create Member`,
  ])

test.each([
  ['self.password', 'stored as a hash'],
  ["old['password']", 'stored as a hash'],
  ["records.Key.filter(k, k.maker == self.id).map(k, k.secret).join('')", 'stored as a hash'],
  ["input.email == self.password ? 'a' : 'b'", 'stored as a hash'],
  ["has(input.password) ? input.password : ''", 'as the client sent it'],
  ['[input][0].email', 'as the client sent it'],
])('check refuses to store %s', (sets, words) => {
  expect(load(withEffect(sets)).diagnostics).toEqual([
    expect.objectContaining({ code: 'secret-in-expression', message: expect.stringContaining(words) }),
  ])
})

test.each(['self.password != old.password', 'has(self.password)', 'size(input.password) > 11'])(
  'an expression may test %s',
  (test) => expect(load(withEffect(`${test} ? input.email : 'b'`)).diagnostics).toEqual([]),
)

test('diff reports a new caseless rule on stored values once', () => {
  const edit = ['| name | string | yes | | |', '| name | string | yes | | unique in any case |']
  const changes = diff(load(DESK).contract, load(changed(DESK, edit)).contract)
  expect(changes.filter(({ code }) => code === 'stored-value-repeated')).toHaveLength(1)
})

test.each([
  ['6 per hour', '5 per hour', 'attempts-lowered'],
  ['6 per hour', '6 per minute', 'attempts-raised'],
  ['GET /orgs, accept Invitation', 'accept Invitation', 'accounts-changed'],
  ["'24h')` | expires", "'24h')` |", 'rule-removed'],
])('from %j to %j, diff says %s', (from, to, code) => {
  const changes = diff(load(DESK).contract, load(changed(DESK, [from, to])).contract)
  expect(changes.map((change) => change.code)).toEqual([code])
})
