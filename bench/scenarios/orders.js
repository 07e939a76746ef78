import { edited } from '../contracts/edited.js'
import { filled, PLAIN, RECORDS, scattered } from '../contracts/plain.js'
import { fill, request } from '../load.js'
import { compare } from '../measure.js'
import { inProject, serve } from '../server.js'

const headers = { 'X-Api-Key': 'example-north-clerk' }

/** The Orders example: credentials, tenants, versions, ETags, cursors, events, a time-out and a rate limit. */
export async function run() {
  const ratio = await compare({ Orders: await orders(), plain: await filled(await serve(PLAIN)) })
  return Object.entries({ read: 2, list: 2, create: 3 }).map(([kind, most]) => [
    `CPU to ${kind}, Orders against plain`,
    ratio(kind, 'Orders', 'plain'),
    most,
  ])
}

export async function orders(db) {
  const contract = edited(inProject('examples/orders/contract.md'), ['500 per second', '1000000 per second'])
  const server = await serve(contract, { db, callers: inProject('examples/orders/callers.yaml') })
  const made = async (count, requestFor) => {
    const ids = []
    await fill(server, count, requestFor, ({ id }) => ids.push(id))
    return (number) => ids[scattered(number, count)]
  }
  const customer = await made(100, (number) =>
    request('POST', '/customers', { headers, body: { email: `c${number}@example.com`, name: `Customer ${number}` } }),
  )
  const create = (number) => {
    const lines = [1, 2, 3].map((quantity) => ({ sku: `SKU-${quantity}`, quantity, unit_price: number % 997 }))
    return request('POST', '/orders', { headers, body: { customer_id: customer(number), currency: 'EUR', lines } })
  }
  const order = await made(RECORDS, create)
  const read = (number) => request('GET', `/orders/${order(number)}`, { headers })
  const list = () => request('GET', '/orders?status=draft&limit=20', { headers })
  return { servers: [server], requests: { read, list, create } }
}
