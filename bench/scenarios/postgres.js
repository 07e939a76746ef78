import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { filled, PLAIN } from '../contracts/plain.js'
import { compare } from '../measure.js'
import { serve, stopAll } from '../server.js'

/** The plain contract on PostgreSQL. The CPU time and memory are those of the nodes, without the database's. */
export async function run() {
  const url = process.env.NINEFOLD_TEST_POSTGRES
  if (!url) {
    console.log('Left out, since it needs a server: .ci/postgres npm run bench -- postgres\n')
    return []
  }
  const client = new pg.Client(url)
  await client.connect()
  const name = `ninefold_bench_${randomUUID().replaceAll('-', '')}`
  await client.query(`CREATE DATABASE ${name}`)
  try {
    const db = Object.assign(new URL(url), { pathname: name }).href
    const two = await filled(await serve(PLAIN, { db }), await serve(PLAIN, { db }))
    await compare({ 'one node': { ...two, servers: two.servers.slice(0, 1) }, 'two nodes': two })
  } finally {
    await stopAll()
    await client.query(`DROP DATABASE ${name} WITH (FORCE)`)
    await client.end()
  }
  return []
}
