import { readFileSync } from 'node:fs'
import { inProject } from './command.js'

/** A contract with each kind of effect. */
export const DESK = readFileSync(inProject('test/fixtures/effects/contract.md'), 'utf8')

export const DESK_CALLERS = [
  { id: 'ada', secret: 'secret-of-ada-0123456789', roles: [], tenant: 'north' },
  { id: 'bob', secret: 'secret-of-bob-0123456789', roles: [], tenant: 'north' },
  { id: 'cyd', secret: 'secret-of-cyd-0123456789', roles: [], tenant: 'south' },
]

/** A hold that expires by itself, with `effects` as the rows of its table of effects. */
export const holds = ({ after = '1 hour', handler = '', effects = '' }) => ({
  resources: {
    Hold: `Field | Type | Required | Allowed values | Server sets | Rules
      id | integer | yes | | \`sequence()\` | id
      org | string | yes | | | tenant
      state | string | yes | held, expired | | state
      parent | Hold id | no | | | immutable`,
    Note: `Field | Type | Required | Server sets | Rules
      id | integer | yes | \`sequence()\` | id
      org | string | yes | | tenant
      text | string | yes | |`,
  },
  states: {
    Hold: `From | Move | To | After | Handler\n| create | held | |\nheld | expire | expired | ${after} | ${handler}`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /holds | create Hold | Hold | 201 | Hold
    GET | /holds/{id} | read Hold | | 200 | Hold
    POST | /holds/{id}/expire | expire Hold | | 200 | Hold
    GET | /notes | list Note | | 200 | Note${effects && `\n\nWhen | Does | Selects | Sets\n${effects}`}`,
  authentication: 'Scheme | Kind\ntoken | Bearer',
})
