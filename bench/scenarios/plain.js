import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { filled, PLAIN, plainRequests, RECORDS, STATUSES, storedOrder } from '../contracts/plain.js'
import { request } from '../load.js'
import { compare } from '../measure.js'
import { installed } from '../peers/install.js'
import { inProject, NINEFOLD, scratchFile, serve, start } from '../server.js'

/** The least that a useful service does, beside the other ways of getting one. */
export async function run() {
  const ratio = await compare({
    Ninefold: await filled(await serve(PLAIN)),
    Fastify: await filled(await start(fastify())),
    'node:http': { servers: [await start([inProject('bench/peers/bare.js')])], requests: plainRequests },
    Prism: await prism(),
    'json-server': await jsonServer(),
  })
  return Object.entries({ read: 0.9, list: 0.4, create: 1.3 }).map(([kind, most]) => [
    `CPU to ${kind}, against Fastify`,
    ratio(kind, 'Ninefold', 'Fastify'),
    most,
  ])
}

export const fastify = () => [inProject('bench/peers/fastify.js'), installed('fastify'), scratchFile('db')]

const programOf = (name, file) => join(installed(name), 'node_modules', name, file)

/** It stores nothing, and answers with examples. */
async function prism() {
  const file = scratchFile('json')
  execFileSync(process.execPath, [NINEFOLD, 'export', PLAIN, '--to', 'openapi', '-o', file], { stdio: 'ignore' })
  const document = JSON.parse(readFileSync(file, 'utf8'))
  const reply = ({ responses }) => (responses[200] ?? responses[201]).content['application/json']
  reply(document.paths['/orders'].get).example = Array.from({ length: 20 }, (_, index) => storedOrder(index + 1))
  reply(document.paths['/orders'].post).example = storedOrder(1)
  reply(document.paths['/orders/{id}'].get).example = storedOrder(1)
  writeFileSync(file, JSON.stringify(document))
  const args = ['mock', file, '--host', '127.0.0.1', '--port', await freePort()]
  return {
    servers: [await start([programOf('@stoplight/prism-cli', 'dist/index.js'), ...args])],
    requests: plainRequests,
  }
}

/** It checks nothing, and writes its whole file for each change. */
async function jsonServer() {
  const orders = Array.from({ length: RECORDS }, (_, index) => storedOrder(index + 1))
  const args = [scratchFile('json', JSON.stringify({ orders })), '--host', '127.0.0.1', '--port', await freePort()]
  const server = await start([programOf('json-server', 'lib/cli/bin.js'), ...args], /Home\s+(http:\S+)\s/)
  // It names its address before it listens, but answers this only afterwards.
  await server.usage()
  const list = (number) => request('GET', `/orders?status=${STATUSES[number % STATUSES.length]}&_limit=20`)
  return { servers: [server], requests: { ...plainRequests, list } }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return String(port)
}
