import { expect, test } from 'vitest'
import { mock } from '../../src/index.js'
import { inProject, run, start } from '../support/command.js'
import { integer, list, mocked, object, oneOf, ref, string, time } from '../support/plain-openapi.js'
import { mocked as mockedFile } from '../support/service.js'

const example = (name, options) => mockedFile(inProject(`examples/${name}`), options)
const distinct = (records, field) => new Set(records.map((record) => record[field]))

const crud = (path, name, key = 'id') => ({
  [`POST ${path}`]: { body: ref(name), reply: ref(name), status: 201 },
  [`GET ${path}`]: { reply: list(ref(name)) },
  [`GET ${path}/{${key}}`]: { reply: ref(name) },
})
const id = { ...string, readOnly: true }
const SCHEMAS = {
  Customer: object({
    'id!': id,
    'first_name!': string,
    'email!': { ...string, example: 'boss@acme.com' },
    website: string,
    phone: string,
    last_order_id: string,
  }),
  Product: object({ 'id!': { ...integer, readOnly: true }, 'name!': { ...string, example: 'Mug' } }),
  Order: object({
    'id!': id,
    'customer_id!': string,
    'status!': oneOf('open', 'paid', 'cancelled'),
    'lines!': list(object({ 'productId!': integer, quantity: integer })),
    cancelled_at: time,
    created_at: time,
  }),
  Note: object({ 'id!': id, 'text!': string }),
}
const SHOP = {
  ...crud('/orders', 'Order', 'order_id'),
  ...crud('/orders/{order_id}/notes', 'Note'),
  ...crud('/customers', 'Customer'),
  ...crud('/products', 'Product'),
}

test('inferred lists get varied records whose ids name real ones, in each state', async () => {
  const api = await mocked(SHOP, SCHEMAS, {}, { fill: 6 })
  const [orders, customers, products] = await Promise.all(
    ['orders', 'customers', 'products'].map(async (name) => (await api(`GET /${name}`)).body),
  )
  expect([orders.length, customers.length, products.length]).toEqual([6, 6, 6])
  expect(distinct(products, 'name').size).toBeGreaterThan(3)
  expect([...distinct(orders, 'status')].sort()).toEqual(['cancelled', 'open', 'paid'])
  for (const order of orders) {
    expect(distinct(customers, 'id')).toContain(order.customer_id)
    for (const { productId } of order.lines) expect(distinct(products, 'id')).toContain(productId)
    expect('cancelled_at' in order).toBe(order.status === 'cancelled')
    expect((await api(`GET /orders/${order.id}/notes`)).body).toHaveLength(6)
  }
  expect(distinct(orders, 'id')).toContain(customers[0].last_order_id)
  expect(customers[0]).toMatchObject({
    email: expect.stringMatching(
      new RegExp(`^${customers[0].first_name.toLowerCase().replace(/\W/g, '')}.*@example\\.com$`),
    ),
    website: expect.stringMatching(/^https:\/\/example\.invalid\//),
    phone: expect.stringMatching(/55501\d\d$/),
  })
  const made = await api('POST /orders', { customer_id: customers[0].id, status: 'open', lines: [] })
  expect((await api(`GET /orders/${made.body.id}/notes`)).body).toEqual([])
})

test('a seed gives the same records, and a reset brings them back', async () => {
  const [one, same, other] = await Promise.all([1, 1, 2].map((seed) => mocked(SHOP, SCHEMAS, {}, { fill: 3, seed })))
  const first = await one.service.data()
  expect(await same.service.data()).toEqual(first)
  expect(await other.service.data()).not.toEqual(first)
  await one.service.setData({})
  await one.service.reset()
  expect(await one.service.data()).toEqual(first)
})

test('the resources of the data file are left alone, and are referred to', async () => {
  const data = { Customer: [{ id: 'c1', first_name: 'Ada' }], Note: [] }
  const { Customer, Order, Note } = await (await mocked(SHOP, SCHEMAS, {}, { fill: 4, data })).service.data()
  expect([Customer.length, Note.length]).toEqual([1, 0])
  expect(Order.map((order) => order.customer_id)).toEqual(['c1', 'c1', 'c1', 'c1'])
})

test('a list below a parameter that names no record is filled for each value', async () => {
  const api = await mocked(crud('/regions/{region}/products', 'Product'), SCHEMAS, {}, { fill: 3 })
  const listed = async (region) => (await api(`GET /regions/${region}/products`)).body
  const [north, again, south] = await Promise.all(['north', 'north', 'south'].map(listed))
  expect([north.length, south.length, again]).toEqual([3, 3, north])
  await api.service.reset()
  expect(await listed('north')).toEqual(north)
})

test('a record names an earlier one as its parent, and lists the records that name it', async () => {
  const Folder = object({ 'id!': id, parent_id: { type: ['string', 'null'] }, 'files!': list(ref('File')) })
  const File = object({ 'id!': id, 'folder_id!': string })
  const operations = { ...crud('/folders', 'Folder'), ...crud('/files', 'File') }
  const data = await (await mocked(operations, { Folder, File }, {}, { fill: 5 })).service.data()
  for (const folder of data.Folder) {
    expect([undefined, null, ...distinct(data.Folder, 'id')].filter((each) => each !== folder.id)).toContain(
      folder.parent_id,
    )
    expect(folder.files).toEqual(data.File.filter((file) => file.folder_id === folder.id))
  }
})

test('x-faker gives a field its values', async () => {
  const Product = object({ 'id!': id, size: { ...integer, 'x-faker': { 'datatype.number': { min: 700, max: 701 } } } })
  const api = await mocked(crud('/products', 'Product'), { Product }, {}, { fill: 8 })
  for (const { size } of (await api('GET /products')).body) expect([700, 701]).toContain(size)
})

test('records reach their states by the contract’s moves, in each tenant, and raise no events', async () => {
  const api = await example('orders/contract.md', { fill: 6, callers: inProject('examples/orders/callers.yaml') })
  const { Order, Customer } = await api.data()
  expect(distinct(Order, 'shop').size).toBeGreaterThan(1)
  for (const shop of distinct(Order, 'shop'))
    expect(
      distinct(
        Order.filter((order) => order.shop === shop),
        'status',
      ).size,
    ).toBe(6)
  for (const order of Order) {
    expect(Customer.find((customer) => customer.id === order.customer_id).shop).toBe(order.shop)
    expect(order.paid_at !== null).toBe(['paid', 'shipped'].includes(order.status))
  }
  const admin = api.with({ 'x-api-key': 'example-north-admin' })
  const customer = Customer.find(({ shop }) => shop === 'north')
  expect((await admin('POST /orders', { customer_id: customer.id, currency: 'EUR', lines: [] })).status).toBe(201)
  expect(await api.deliveries()).toEqual([])
  await api.advance('31 minutes')
  expect(distinct((await api.data()).Order, 'status')).not.toContain('placed')
})

test('rules across records hold', async () => {
  const { Room, Booking } = await (await example('rooms/contract.md', { fill: 30 })).data()
  expect(Booking).toHaveLength(30)
  for (const booking of Booking)
    expect(booking.people).toBeLessThanOrEqual(Room.find((room) => room.id === booking.room).seats)
})

test('a caller that nobody listed has records of its own', async () => {
  const notes = {
    resources: {
      Note: `Field | Type    | Required | Server sets | Rules
             id    | integer | yes      | sequence()  | id
             user  | string  | yes      |             | owner`,
    },
    endpoints: `Method | Path   | Does      | Status | Response
                GET    | /notes | list Note | 200    | Note`,
    authentication: `Scheme | Kind
                     token  | Bearer`,
  }
  const api = await mockedFile(notes, { fill: 3 })
  for (const token of ['ada', 'bob', 'ada'])
    expect((await api.with({ authorization: `Bearer ${token}` })('GET /notes')).json).toHaveLength(3)
})

test('an ordinary document is filled too', async () => {
  const { Parcel } = await (await example('parcels/spec.md', { fill: 4 })).data()
  expect([Parcel.length, distinct(Parcel, 'status').size]).toEqual([4, 2])
})

test('a list that its rules keep short is named in the log', async () => {
  const sizes = {
    resources: { Size: 'Field | Type | Required | Allowed values | Rules\n code | string | yes | S, M | id' },
    endpoints: 'Method | Path | Does | Status | Response\n GET | /sizes | list Size | 200 | Size',
  }
  const { logged } = await mockedFile(sizes, { fill: 5 })
  expect(logged[0].message).toMatch(/^2 of 5 Size records .*--data/)
})

test('the banner offers --fill, which takes only a count', async () => {
  const file = inProject('examples/orders/contract.md')
  const [bare, filled] = await Promise.all(
    [[], ['--fill', '2']].map((flags) => start(['mock', file, '-p', '0', ...flags])),
  )
  expect(bare.output.stdout).toContain('--fill 10')
  expect(filled.output.stdout).toContain('2 for each list')
  expect((await run(['mock', file, '--fill', 'many'])).status).toBe(2)
  await expect(mock(file, { port: 0, fill: -1 })).rejects.toThrow('cannot be filled')
})
