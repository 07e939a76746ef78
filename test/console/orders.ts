import { inProject } from '../support/command.js'
import { mocked } from '../support/service.js'

export const CUSTOMER = { id: 'cus_00000000000001', shop: 'north', name: 'Ada', email: 'ada@example.com' }

export const order = (more) => ({
  shop: 'north',
  customer_id: CUSTOMER.id,
  currency: 'EUR',
  lines: [{ sku: 'MUG', quantity: 2, unit_price: 450 }],
  ...more,
})

/** The Orders example with one customer. `admin` calls it as the admin of that customer's shop. */
export async function orders(data, options) {
  const api = await mocked(inProject('examples/orders/contract.md'), {
    callers: inProject('examples/orders/callers.yaml'),
    data: { Customer: [CUSTOMER], ...data },
    ...options,
  })
  return Object.assign(api, { admin: api.with({ 'x-api-key': 'example-north-admin' }) })
}

export const NOTES = {
  resources: {
    Note: `Field | Type    | Required | Server sets | Rules
           id    | integer | yes      | sequence()  | id
           text  | string  | yes      |             |
           big   | int64   | no       |             |
           tags  | object  | no       |             |
           pin   | string  | no       |             | write-only`,
  },
  endpoints: `Method | Path        | Does        | Request | Status | Response
              POST   | /notes      | create Note | Note    | 201    | Note
              GET    | /notes/{id} | read Note   |         | 200    | Note
              GET    | /unsettled  | TBD         |         | 200    | Note`,
}
