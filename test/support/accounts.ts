import { readFileSync } from 'node:fs'
import { bearer } from './client.js'
import { inProject } from './command.js'
import { changed } from './verify.js'

/** The contract of a small help desk whose callers are records, without the padding of its tables. */
export const DESK = readFileSync(inProject('test/fixtures/accounts/contract.md'), 'utf8').replace(/ {2,}/g, ' ')

/** The same, where a header names the organisation. */
export const DESK_BY_HEADER = changed(
  DESK.replaceAll('/orgs/{org}/', '/'),
  ['path org', 'header X-Org'],
  ['/orgs/{org} | read Org | | 200 | Org | | |', '/org | read Org | | 200 | Org | | `self.id == caller.tenant` |'],
  [
    '/orgs/{org} | delete Org | | 204 | | admin | |',
    '/org | delete Org | | 204 | | admin | `self.id == caller.tenant` |',
  ],
)

/** The same, with events, a stream and webhooks. */
export const WITH_EVENTS = changed(
  DESK,
  [
    '## 6. Events\n\nNone.',
    `## 6. Events

| Event | When |
| - | - |
| user | create User, update User |
| session | create Session |
| key | create Key |
| org | create Org |
| ticket | create Ticket |

| Setting | Value |
| - | - |
| Stream | /events |`,
  ],
  [
    '### Ticket',
    `### Hook

| Field | Type | Required | Server sets | Rules |
| - | - | - | - | - |
| id | string | yes | \`uuid()\` | id |
| org | Org id | yes | | tenant, cascade |
| url | string | yes | | webhook url |

### Ticket`,
  ],
  [
    '| POST | /orgs/{org}/tickets |',
    '| POST | /orgs/{org}/hooks | create Hook | Hook | 201 | Hook | | |\n| POST | /orgs/{org}/tickets |',
  ],
)

export const statuses = async (...requests) => (await Promise.all(requests)).map(({ status }) => status)

export const PASSWORD = 'correct horse'

/** Signs a user up, and gives a client that has its session. */
export async function signUp(api, name) {
  const { json } = await api('POST /users', { email: `${name}@example.com`, password: PASSWORD })
  return Object.assign(api.with(bearer(json.token)), json)
}

export const signIn = (api, name, password = PASSWORD) =>
  api('POST /sessions', { email: `${name}@example.com`, password })

/** An organisation, with ada as its admin and bob as an agent. `at` is its path. */
export async function organisation(api) {
  const [ada, bob] = await Promise.all([signUp(api, 'ada'), signUp(api, 'bob')])
  const { id } = (await ada('POST /orgs', { name: 'Acme' })).json
  const at = `/orgs/${id}`
  const invitation = (await ada(`POST ${at}/invitations`, { email: bob.email, role: 'agent' })).json
  await bob(`POST /invitations/${invitation.id}/accept`)
  return { ada, bob, id, at }
}
