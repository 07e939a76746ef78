import { fileURLToPath } from 'node:url'
import { fill, request } from '../load.js'

export const PLAIN = fileURLToPath(new URL('plain.md', import.meta.url))
export const RECORDS = 10_000
export const STATUSES = ['pending', 'paid', 'shipped', 'cancelled']

/** About 320 bytes. */
export const newOrder = (number) => ({
  customer: `customer-${number}`,
  status: STATUSES[number % STATUSES.length],
  items: [1, 2, 3].map((line) => ({
    sku: `SKU-${number % 997}-${line}`,
    name: `Catalogue article no. ${line}`,
    quantity: line,
    price: 9.5 * line,
  })),
  total: scattered(number, 100_000),
})

const TIME = '2026-01-01T00:00:00.000Z'

export const storedOrder = (id) => ({ id, ...newOrder(id), createdAt: TIME, updatedAt: TIME })

/** Visits all of 0 to `count` - 1 in leaps, so that no cache is favoured. */
export const scattered = (number, count) => (number * 7919) % count

export const plainRequests = {
  read: (number) => request('GET', `/orders/${scattered(number, RECORDS) + 1}`),
  list: (number) => request('GET', `/orders?status=${STATUSES[number % STATUSES.length]}&limit=20`),
  create: (number) => request('POST', '/orders', { body: newOrder(number) }),
}

/** A contender for the plain contract, once its servers' store has been filled. */
export async function filled(...servers) {
  await fill(servers, RECORDS, plainRequests.create)
  return { servers, requests: plainRequests }
}
