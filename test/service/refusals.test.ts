import { describe, expect, test } from 'vitest'
import { nameOf } from '../../src/model/endpoints.js'
import { CONDITIONS } from '../../src/model/errors.js'
import { canArise, refusalsAt } from '../../src/model/refusals.js'
import { bearer } from '../support/client.js'
import { contractIn } from '../support/examples.js'
import { contractOf, served } from '../support/service.js'

const league = {
  resources: {
    Player: 'Field | Type | Allowed values | Rules\nid | string | ..3 | id',
    Club: 'Field | Type | Rules\nid | string | id',
    Team: `Field | Type | Allowed values | Rules
      id | string | | id
      club | Club id | | cascade
      players | list of Player id | 1.. | detach
      rank | integer | | unique, read-only
      state | string | new, top | state`,
    Match: 'Field | Type | Rules\nid | string | id\nteam | Team id |',
    Judge: 'Field | Type | Rules\nid | string | id',
    Panel: `Field | Type | Server sets | Rules
      title | string | |
      id | string | self.title | id
      judges | list of Judge id | | detach

      Must hold | Otherwise
      size(self.judges) > 0 | empty`,
    Badge: 'Field | Type | Server sets | Rules\nid | string | uuid() | id\nholder | integer | | owner',
  },
  states: { Team: 'From | Move | To | Sets\n| create | new |\nnew, top | crown | top | rank = 1' },
  endpoints: `Method | Path | Does | Request | Status | Roles
    PUT | /players/{id} | put Player | | 204 | anyone
    DELETE | /players/{id} | delete Player | | 204 |
    DELETE | /clubs/{id} | delete Club | | 204 |
    PATCH | /teams/{id} | update Team | Team | 204 |
    POST | /teams/{id}/crown | crown Team | | 204 |
    DELETE | /judges/{id} | delete Judge | | 204 |
    POST | /panels | create Panel | Panel | 204 |
    POST | /badges | create Badge | | 204 |`,
  authentication: 'Scheme | Kind\ntoken | Bearer',
  errors: {
    tables: [
      'Condition | Status | Code',
      ...Object.entries(CONDITIONS).map(([name, { status }]) => `${name} | ${status} | ${name.replaceAll(' ', '_')}`),
      'A panel has no judge. | 409 | empty',
    ].join('\n'),
    'Error body': { code: '${code}' },
  },
}

const data = {
  Player: [{ id: 'a' }],
  Club: [{ id: 'a' }],
  Team: [{ id: 'a', club: 'a', players: ['a'], rank: 1 }, { id: 'b' }],
  Match: [{ id: 'a', team: 'a' }],
  Judge: [{ id: 'a' }],
  Panel: [{ title: 'a', judges: ['a'] }],
}

const contract = contractIn(contractOf(league))
const endpointFor = (name) => contract.endpoints.find((endpoint) => nameOf(endpoint) === name)

describe('what the service refuses is among what the model says can arise', () => {
  // biome-ignore format: one case a line
  test.each([
    ['a bad credential where none is needed', 'unauthenticated', 'PUT /players/{id}', { secret: 'wrong' }],
    ['a path that breaks a rule of a new record', 'invalid', 'PUT /players/{id}', { id: 'long' }],
    ['a list that detach would leave too short', 'in use', 'DELETE /players/{id}'],
    ['a reference at the end of a cascade', 'in use', 'DELETE /clubs/{id}'],
    ['a move that sets a unique field', 'duplicate', 'POST /teams/{id}/crown', { id: 'b' }],
    ['a Must hold that detach would break', 'empty', 'DELETE /judges/{id}'],
    ['an id that is computed, not drawn', 'duplicate', 'POST /panels', { body: { title: 'a', judges: ['a'] } }],
    ['a caller whose id does not fit the owner', 'forbidden', 'POST /badges'],
  ])('%s is %s', async (_, error, endpoint, { id = 'a', secret = 'a-secret-of-some-length', body } = {}) => {
    const api = await served(league, { data, callers: [{ id: 'ann', secret: 'a-secret-of-some-length', roles: [] }] })
    const reply = await api.with(bearer(secret))(endpoint.replace('{id}', id), body)
    expect(reply.json.code).toBe(error.replaceAll(' ', '_'))
    expect(refusalsAt(contract, endpointFor(endpoint))).toContain(error)
  })
})

test.each([
  ['duplicate', 'PUT /players/{id}'],
  ['duplicate', 'PATCH /teams/{id}'],
  ['duplicate', 'POST /badges'],
  ['illegal move', 'POST /teams/{id}/crown'],
  ['in use', 'DELETE /judges/{id}'],
])('%s cannot arise at %s', (condition, endpoint) => {
  expect(canArise(contract, endpointFor(endpoint), condition)).toBe(false)
})
