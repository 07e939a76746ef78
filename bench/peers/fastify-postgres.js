// The usual hand-written service on PostgreSQL: Fastify, a pool of ten, and one prepared statement for each request.
import { createRequire } from 'node:module'
import pg from 'pg'
import { limit, newOrder, object, order as plainOrder, status } from './schemas.js'

const [peers, connectionString] = process.argv.slice(2)
const app = createRequire(`${peers}/`)('fastify')()

const pool = new pg.Pool({ connectionString, max: 10 })
await pool.query(`
  CREATE TABLE orders (
    id serial PRIMARY KEY, customer text NOT NULL, status text NOT NULL, items json NOT NULL, total float8 NOT NULL,
    "createdAt" text NOT NULL, "updatedAt" text NOT NULL, hold text NOT NULL DEFAULT 'free'
  );
  CREATE INDEX ON orders (status, id)`)

const rows = async (name, text, values) => (await pool.query({ name, text, values })).rows
const now = () => new Date().toISOString()

const order = object({ ...plainOrder.properties, hold: { type: 'string' } })
const onOne = { params: object({ id: { type: 'integer' } }), response: { 200: order } }
const firstOf = ([row], reply) => row ?? reply.code(404).send({ message: 'Order not found' })

app.get('/orders/:id', { schema: onOne }, async ({ params }, reply) =>
  firstOf(await rows('read', 'SELECT * FROM orders WHERE id = $1', [params.id]), reply),
)

app.get(
  '/orders',
  { schema: { querystring: object({ status, limit }), response: { 200: { type: 'array', items: order } } } },
  ({ query }) =>
    rows('list', 'SELECT * FROM orders WHERE status = $1 ORDER BY id LIMIT $2', [query.status, query.limit]),
)

app.post('/orders', { schema: { body: newOrder, response: { 201: order } } }, async ({ body }, reply) => {
  const time = now()
  const values = [body.customer, body.status, JSON.stringify(body.items), body.total, time]
  const [{ id }] = await rows(
    'create',
    'INSERT INTO orders VALUES (DEFAULT, $1, $2, $3, $4, $5, $5) RETURNING id',
    values,
  )
  reply.code(201)
  return { id, ...body, createdAt: time, updatedAt: time, hold: 'free' }
})

const UPDATE = `UPDATE orders SET customer = coalesce($2, customer), status = coalesce($3, status),
  items = coalesce($4, items), total = coalesce($5, total), "updatedAt" = $6 WHERE id = $1 RETURNING *`

app.patch(
  '/orders/:id',
  { schema: { ...onOne, body: { ...newOrder, required: [] } } },
  async ({ params, body }, reply) => {
    const values = [params.id, body.customer, body.status, JSON.stringify(body.items), body.total, now()]
    return firstOf(await rows('update', UPDATE, values), reply)
  },
)

const MOVE = `UPDATE orders SET hold = CASE hold WHEN 'free' THEN 'held' ELSE 'free' END, "updatedAt" = $2
  WHERE id = $1 RETURNING *`

app.post('/orders/:id/flip', { schema: onOne }, async ({ params }, reply) =>
  firstOf(await rows('move', MOVE, [params.id, now()]), reply),
)

console.log(`listening on ${await app.listen({ host: '127.0.0.1', port: 0 })}`)
