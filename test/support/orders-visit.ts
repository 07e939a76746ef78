import { clientFor } from './client.js'

const line = (sku, quantity, unit_price) => ({ sku, quantity, unit_price })

/** Uses an Orders service as a tester would in a few minutes. `names` gives its customers theirs. */
export async function visitOrders(url, names = ['Ada Byron', 'Grace Hopper', 'Alan Turing']) {
  const nobody = clientFor(url)
  const api = nobody.with({ 'x-api-key': 'example-north-admin' })
  const replies = []
  const call = async (request, body, client = api, options = {}) => {
    replies.push({ request, ...(await client(request, body, options)) })
    return replies.at(-1).json
  }
  const emailOf = (name) => `${name.replace(' ', '.').toLowerCase()}@shop.test`
  const customer = (name, more) => call('POST /customers', { name, email: emailOf(name), ...more })

  await call('GET /customers', undefined, nobody)
  const [a, b, c] = [await customer(names[0]), await customer(names[1], { tier: 'gold' }), await customer(names[2])]
  await customer(names[0])
  await call('POST /customers', { name: 'No Address' })
  await call('POST /customers', undefined, api, { body: '{"name":', headers: { 'content-type': 'application/json' } })
  await call(`PATCH /customers/${c.id}`, { tier: 'gold' })
  await call(`GET /customers/${c.id}`)
  await call('GET /customers/cus_00000000000000')
  await call('GET /customers')
  await call(`GET /customers?email=${emailOf(names[1])}`)

  const order = (owner, lines, more) => call('POST /orders', { customer_id: owner.id, currency: 'EUR', lines, ...more })
  const move = (one, name, body) => call(`POST /orders/${one.id}/${name}`, body)
  const size = names[0].length
  const first = await order(a, [line('TEA-1', size, 350), line('CUP-2', 1, 900)])
  const second = await order(b, [line('POT-9', 3, 1200 + size)], { currency: 'GBP', note: 'By Friday' })
  const third = await order(a, [line('JAM-4', 5, 410)])
  const empty = await order(b, [])
  const spare = await order(a, [line('BUN-7', 2, 95)], { currency: 'USD' })
  await order({ id: 'cus_00000000000000' }, [])
  await call(`PATCH /orders/${third.id}`, { lines: [line('JAM-4', 7, 410)] })

  await move(first, 'pay', { amount: first.total })
  await move(first, 'place')
  await move(first, 'place')
  await call(`PATCH /orders/${first.id}`, { note: 'Too late' })
  await move(first, 'ship', { tracking_number: 'EARLY-1' })
  await move(first, 'pay', { amount: first.total - 1 })
  await move(first, 'pay', { amount: first.total })
  await move(first, 'cancel')
  await move(first, 'ship', { tracking_number: `TRK-${size}00` })
  await call(`GET /orders/${first.id}`)
  await move(second, 'place')
  await move(second, 'pay', { amount: second.total })
  await move(empty, 'place')
  await move(empty, 'cancel')
  await move(third, 'place')
  await move(third, 'cancel')

  const page = await call('GET /orders?limit=2')
  const next = await call(`GET /orders?limit=2&cursor=${page.next_cursor}`)
  await call(`GET /orders?limit=2&cursor=${next.next_cursor}`)
  await call('GET /orders?status=cancelled')
  await call(`GET /customers/${a.id}/orders`)
  await call(`DELETE /orders/${first.id}`)
  await call(`DELETE /orders/${spare.id}`)
  await call(`GET /orders/${spare.id}`)
  await call(`DELETE /customers/${a.id}`)
  await call(`DELETE /customers/${c.id}`)
  await call(`GET /customers/${c.id}`)
  return replies
}
