import { edited } from '../contracts/edited.js'
import { filled, PLAIN, plainRequests, RECORDS, STATUSES, scattered } from '../contracts/plain.js'
import { request } from '../load.js'
import { compare } from '../measure.js'
import { installed } from '../peers/install.js'
import { withDatabases } from '../postgres.js'
import { inProject, serve, start, stopAll } from '../server.js'
import { orders } from './orders.js'

/** The plain contract with an update, and a move that can be made again and again. */
const changing = () =>
  edited(
    PLAIN,
    ['| recomputed |', '| recomputed |\n| hold | string | | yes | free, held | | state |'],
    ['transitions\n\nNone.', `transitions\n\n### Order\n\n${MOVES}`],
    ['| read Order | | 200 | Order |', `| read Order | | 200 | Order |\n${ENDPOINTS}`],
  )

const MOVES = `| From | Move | To |
| --- | --- | --- |
| | create | free |
| free | flip | held |
| held | flip | free |`

const ENDPOINTS = `| PATCH | /orders/{id} | update Order | Order | 200 | Order |
| POST | /orders/{id}/flip | flip Order | | 200 | Order |`

const someOrder = (number) => `/orders/${scattered(number, RECORDS) + 1}`
// The status has an index, and most of these change it.
const change = (number) => ({ status: STATUSES[Math.floor(number / 7) % STATUSES.length], total: number })

const writes = {
  create: plainRequests.create,
  update: (number) => request('PATCH', someOrder(number), { body: change(number) }),
  move: (number) => request('POST', `${someOrder(number)}/flip`),
  'one hot record': (number) => request('PATCH', '/orders/1', { body: change(number) }),
}

/** Ninefold on PostgreSQL beside a hand-written service: on one node and on two, as Orders, and with a delay. */
export async function run() {
  const url = process.env.NINEFOLD_TEST_POSTGRES
  if (!url) {
    console.log('Left out, since it needs a server: .ci/postgres npm run bench -- postgres\n')
    return []
  }
  return withDatabases(url, async (newDatabase, cpuTime) => {
    const contract = changing()
    const ninefold = async (db, nodes = 1) =>
      filled(...(await Promise.all(Array.from({ length: nodes }, () => serve(contract, { db })))))
    const byHand = async (db) =>
      filled(await start([inProject('bench/peers/fastify-postgres.js'), installed('fastify'), db]))

    const requests = { ...plainRequests, ...writes }
    const near = await compare(
      {
        'one node': { ...(await ninefold(await newDatabase())), requests },
        'two nodes': { ...(await ninefold(await newDatabase(), 2)), requests },
        Fastify: { ...(await byHand(await newDatabase())), requests },
      },
      cpuTime,
    )
    await stopAll()

    // With more nodes there are more clients too, or else each node's groups are smaller.
    const busy = async (nodes) => ({
      ...(await ninefold(await newDatabase(), nodes)),
      requests: { create: writes.create },
      connections: 32 * nodes,
    })
    const more = await compare(
      { 'one node, 32 clients': await busy(1), 'two nodes, 64 clients': await busy(2) },
      cpuTime,
    )
    await stopAll()

    await compare({ Orders: await orders(await newDatabase()) }, cpuTime)
    await stopAll()

    const { hostname, port } = new URL(url)
    const { host } = new URL((await start([inProject('bench/peers/delay.js'), hostname, port || '5432'])).url)
    const farDatabase = async () => Object.assign(new URL(await newDatabase()), { host }).href
    const far = await compare(
      {
        'one node, 1 ms away': { ...(await ninefold(await farDatabase())), requests: writes },
        'Fastify, 1 ms away': { ...(await byHand(await farDatabase())), requests: writes },
      },
      cpuTime,
    )

    return [
      ...Object.keys(requests).map((kind) => [
        `Rate on PostgreSQL against Fastify: ${kind}`,
        near(kind, 'one node', 'Fastify', 'rate'),
        1,
        'at least',
      ]),
      [
        'The same, 1 ms away: create',
        far('create', 'one node, 1 ms away', 'Fastify, 1 ms away', 'rate'),
        1,
        'at least',
      ],
      ['Rate of creates, two nodes against one', near('create', 'two nodes', 'one node', 'rate'), 0.9, 'at least'],
      ["The database's CPU to create, two nodes against one", near('create', 'two nodes', 'one node', 'database'), 1],
      [
        'The same, with 32 clients for each node',
        more('create', 'two nodes, 64 clients', 'one node, 32 clients', 'database'),
        1,
      ],
    ]
  })
}
