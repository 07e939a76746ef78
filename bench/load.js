import { once } from 'node:events'
import { connect } from 'node:net'

const CONNECTIONS = 32

/** A request as it goes on the wire. */
export function request(method, path, { body, headers = {} } = {}) {
  const text = body === undefined ? '' : JSON.stringify(body)
  const all = {
    Host: '127.0.0.1',
    ...headers,
    ...(text && { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(text) }),
  }
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`)
  return `${method} ${path} HTTP/1.1\r\n${lines.join('')}\r\n${text}`
}

/**
 * Sends what `next` gives until it gives nothing, with one request at a time on each connection. Resolves to the
 * milliseconds that each took. An HTTP client would cost more than the servers do, so this only finds where replies end.
 */
export async function send(servers, next, { onBody, connections = CONNECTIONS } = {}) {
  const times = []
  const converse = async (_, index) => {
    const { hostname, port } = new URL(servers[index % servers.length].url)
    const socket = connect({ host: hostname, port, noDelay: true })
    await once(socket, 'connect')
    const reply = repliesOn(socket)
    for (let text = next(); text; text = next()) {
      const began = performance.now()
      socket.write(text)
      const body = await reply()
      times.push(performance.now() - began)
      onBody?.(JSON.parse(body))
    }
    socket.destroy()
  }
  await Promise.all(Array.from({ length: connections }, converse))
  return times
}

/** Sends `count` requests, numbered from 0, to one server or several. */
export function fill(servers, count, requestFor, onBody) {
  let sent = 0
  return send([servers].flat(), () => sent < count && requestFor(sent++), { onBody })
}

const PATIENCE = 60_000

/** Gives a function that waits for the next reply's body. Anything but a success rejects, so no refusal is ever timed. */
function repliesOn(socket) {
  let waiting
  let received
  socket.setTimeout(PATIENCE, () => socket.destroy(new Error('The server does not answer')))
  socket.on('error', (error) => waiting.reject(error))
  socket.on('close', () => waiting?.reject(new Error('The server closed a connection')))
  socket.on('data', (chunk) => {
    received = received ? Buffer.concat([received, chunk]) : chunk
    const blank = received.indexOf('\r\n\r\n')
    if (blank === -1) return
    const head = received.toString('latin1', 0, blank)
    const body = received.subarray(blank + 4)
    const length = /^content-length: (\d+)/im.exec(head)?.[1]
    if (length === undefined ? !body.includes('\r\n0\r\n\r\n') : body.length < Number(length)) return
    received = undefined
    if (head.startsWith('HTTP/1.1 2')) waiting.resolve(body)
    else waiting.reject(new Error(`A request was refused:\n${head}\n\n${body}`))
  })
  return () =>
    new Promise((resolve, reject) => {
      waiting = { resolve, reject }
    })
}
