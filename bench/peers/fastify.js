// A careful single-purpose service for contracts/plain.md: Fastify, SQLite at synchronous=FULL, and group commit.
import { createRequire } from 'node:module'
import { DatabaseSync, enhance } from '@photostructure/sqlite'
import { limit, newOrder, object, order, status } from './schemas.js'

const [peers, file] = process.argv.slice(2)
const Fastify = createRequire(`${peers}/`)('fastify')

const db = enhance(new DatabaseSync(file))
db.pragma('journal_mode = WAL')
db.pragma('synchronous = FULL')
db.pragma('cache_size = -16000')
db.exec(`
  CREATE TABLE IF NOT EXISTS orders (
    id INTEGER PRIMARY KEY, customer TEXT NOT NULL, status TEXT NOT NULL, items TEXT NOT NULL,
    total REAL NOT NULL, createdAt TEXT NOT NULL, updatedAt TEXT NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS orders_status ON orders (status)`)

const selectOne = db.prepare('SELECT * FROM orders WHERE id = ?')
const selectPage = db.prepare('SELECT * FROM orders WHERE status = ? ORDER BY id LIMIT ?')
const insertRow = db.prepare('INSERT INTO orders VALUES (NULL, ?, ?, ?, ?, ?, ?)')

function toOrder(row) {
  row.items = JSON.parse(row.items)
  return row
}

function insert({ customer, status, items, total }) {
  const now = new Date().toISOString()
  const { lastInsertRowid: id } = insertRow.run(customer, status, JSON.stringify(items), total, now, now)
  return { id, customer, status, items, total, createdAt: now, updatedAt: now }
}

// Group commit: nobody is answered until the shared transaction is on disk.
const insertAll = db.transaction((batch) => batch.map(({ input }) => insert(input)))
const pending = []

function flush() {
  const batch = pending.splice(0)
  try {
    for (const [index, order] of insertAll(batch).entries()) batch[index].resolve(order)
  } catch (error) {
    for (const { reject } of batch) reject(error)
  }
}

function insertGrouped(input) {
  return new Promise((resolve, reject) => {
    if (pending.push({ input, resolve, reject }) === 1) setImmediate(flush)
  })
}

const app = Fastify()

app.get(
  '/orders/:id',
  {
    schema: { params: object({ id: { type: 'integer' } }), response: { 200: order } },
  },
  (request, reply) => {
    const row = selectOne.get(request.params.id)
    if (row) reply.send(toOrder(row))
    else reply.code(404).send({ message: 'Order not found' })
  },
)

app.get(
  '/orders',
  {
    schema: { querystring: object({ status, limit }), response: { 200: { type: 'array', items: order } } },
  },
  ({ query }, reply) => {
    reply.send(selectPage.all(query.status, query.limit).map(toOrder))
  },
)

app.post(
  '/orders',
  {
    schema: { body: newOrder, response: { 201: order } },
  },
  async (request, reply) => {
    const created = await insertGrouped(request.body)
    reply.code(201)
    return created
  },
)

console.log(`listening on ${await app.listen({ host: '127.0.0.1', port: 0 })}`)
