import { join } from 'node:path'
import { learn } from '../../src/index.js'
import { clientFor } from './client.js'
import { scratch, start } from './command.js'
import { contractOf, mocked } from './service.js'
import { listening } from './verify.js'

export const ALL_OPEN = contractOf({}).replaceAll('None.', 'Not shown.')

/** Runs `visit(url)` through a recording proxy, and gives the path of the HAR file. */
export async function recorded(url, visit) {
  const { folder, file } = scratch()
  const har = join(folder, 'traffic.har')
  const proxy = await start(['proxy', file('open.md', ALL_OPEN), url, '--port', '0', '--record', har])
  await visit(proxy.url)
  await proxy.stop('SIGTERM')
  return har
}

/** A service from `routes()`, an object of `'POST /things/:id': (request) => [status, body, headers]`. Each call starts anew. */
export function serviceOf(routes) {
  const table = Object.entries(routes()).map(([line, answer]) => ({
    pattern: new RegExp(`^${line.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`),
    answer,
  }))
  return listening(async (request, response) => {
    const { pathname, searchParams, origin } = new URL(request.url, `http://${request.headers.host}`)
    const line = `${request.method} ${pathname}`
    const route = table.find(({ pattern }) => pattern.test(line))
    const text = Buffer.concat(await request.toArray()).toString()
    const given = { ...route?.pattern.exec(line).groups, origin, headers: request.headers }
    const [status, body, headers] = route?.answer({
      ...given,
      query: Object.fromEntries(searchParams),
      body: text && JSON.parse(text),
    }) ?? [404, 'No such page']
    const type = typeof body === 'string' ? 'text/plain' : 'application/json'
    response.writeHead(status, { ...(body !== undefined && { 'content-type': type }), ...headers })
    response.end(typeof body === 'string' ? body : JSON.stringify(body))
  })
}

/** Learns from one visit to a service, and starts the twin. It is a client, and has what `learn` gave. */
export async function twinOf(routes, visit, { contract, headers, ...options } = {}) {
  const har = await recorded(await serviceOf(routes), (url) => visit(clientFor(url, { headers })))
  const { file } = scratch()
  const stated = contract?.()
  const learned = await learn(har, { contract: stated, to: stated ? undefined : 'markdown', ...options })
  const result = file(learned.form === 'markdown' ? 'learned.md' : 'learned.yaml', learned.text)
  const { url } = await mocked(stated ?? result, { overlays: stated && [result] })
  return Object.assign(clientFor(url, { headers }), learned, { url, har })
}

/** The rows of a Markdown text, with single spaces. */
export const tidy = (text) => text.replace(/ {2,}/g, ' ')
