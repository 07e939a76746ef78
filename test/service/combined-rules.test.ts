import { expect, test } from 'vitest'
import { bearer } from '../support/client.js'
import { served } from '../support/service.js'

const clinic = {
  resources: {
    Ward: `Field | Type | Required | Rules
      code | string | yes | id`,
    Address: `Field | Type | Required | Rules
      city | string | yes |
      door_code | string | no | write-only`,
    Patient: `Field | Type | Required | Server sets | Rules
      id | integer | yes | \`sequence()\` | id
      clinic | integer | yes | | tenant
      first_ward | Ward id | no | | immutable, detach
      left_at | date-time or null | yes | | read-only
      addresses | list of Address | no | |
      hook | string | no | | webhook url`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response | Only if | Otherwise
    POST | /patients | create Patient | Patient | 201 | Patient | |
    GET | /patients/{id} | read Patient | | 200 | Patient | |
    DELETE | /patients/{id} | delete Patient | | 204 | | \`self.left_at != null\` | present
    DELETE | /wards/{code} | delete Ward | | 204 | | |`,
  authentication: `Scheme | Kind
    token | Bearer`,
  events: `Event | When
    admitted | create Patient`,
  errors: `Condition | Status | Code | Message
    The patient is still here. | 409 | present | Write to \${self.addresses}.`,
}

const callers = [
  { id: 'ann', secret: 'ann', roles: [], tenant: '7' },
  { id: 'bob', secret: 'bob', roles: [], tenant: '8' },
  { id: 'cy', secret: 'cy', roles: [], tenant: '007' },
]
const start = async (data = { Ward: [{ code: 'a' }] }) => (await served(clinic, { callers, data })).with(bearer('ann'))

test('a tenant may be an integer', async () => {
  const api = await start()
  expect((await api('POST /patients', {})).json.clinic).toBe(7)
  expect((await api('GET /patients/1')).status).toBe(200)
  expect((await api.with(bearer('bob'))('GET /patients/1')).status).toBe(404)
  expect((await api.with(bearer('cy'))('POST /patients', {})).status).toBe(403)
})

test('a required read-only field that allows null starts as null', async () => {
  const api = await start()
  expect((await api('POST /patients', { left_at: '2030-01-01T00:00:00Z' })).json.left_at).toBeNull()
})

test('deleting its target clears an immutable reference', async () => {
  const api = await start()
  await api('POST /patients', { first_ward: 'a' })
  expect((await api('DELETE /wards/a')).status).toBe(204)
  expect((await api('GET /patients/1')).json).toEqual({ id: 1, clinic: 7, left_at: null })
})

test('the message of an error shows no hidden field, however deep', async () => {
  const api = await start()
  await api('POST /patients', { addresses: [{ city: 'Ulm', door_code: '1234' }] })
  expect((await api('DELETE /patients/1')).json.detail).toBe('Write to [{"city":"Ulm"}].')
})

test('a null in a data file is no value, where the type does not allow null', async () => {
  const api = await start({ Patient: [{ clinic: 7, hook: null, addresses: [{ city: 'Ulm', door_code: null }] }] })
  expect((await api('GET /patients/1')).json).toEqual({ id: 1, clinic: 7, left_at: null, addresses: [{ city: 'Ulm' }] })
})

test.each([
  [
    { addresses: [{ city: 'Ulm', door_cod: '1' }] },
    'addresses[0].door_cod is not a field of Address. Did you mean "door_code"?',
  ],
  [{ hook: 'ftp://127.0.0.1/' }, 'hook must be an http or https address'],
])('a data file is refused for %j', (patient, reason) =>
  expect(start({ Patient: [{ clinic: 7, ...patient }] })).rejects.toThrow(reason),
)
