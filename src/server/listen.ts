import { once } from 'node:events'
import { createServer, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setImmediate } from 'node:timers/promises'
import { codeOf, Failure, messageOf } from '../base/failure.js'
import { withCookieLines } from '../wire/cookies.js'
import type { Ceilings } from './ceilings.js'
import { DROPPED, Exchange, type Reply, type Responder } from './exchange.js'
import { oneAtATime } from './pipelining.js'

/** An HTTP server that is accepting requests. */
export interface Listening {
  readonly url: string
  /** Takes no more requests, and waits a while for those under way. */
  close(): Promise<void>
}

export interface ListenOptions {
  readonly host: string
  readonly port: number
  readonly proxies: number
  readonly ceilings: Ceilings
  readonly onAnswered: (exchange: Exchange, reply: Reply) => void
  readonly onFault: (exchange: Exchange, error: unknown) => void
}

export const GRACE = 10_000

// How long an idle connection is kept. Most load balancers drop one after 60 seconds, and they should close first.
export const KEEP_ALIVE = 65_000

export async function listen(respond: Responder, options: ListenOptions): Promise<Listening> {
  const { host, port, proxies, ceilings, onAnswered, onFault } = options
  const streams = new Set<ServerResponse>()
  let closing = false
  const server = createServer(
    {
      keepAliveTimeout: KEEP_ALIVE,
      headersTimeout: ceilings.slowClient,
      requestTimeout: 0,
      connectionsCheckingInterval: Math.min(ceilings.slowClient, 5000),
    },
    oneAtATime(async (request, response) => {
      const exchange = new Exchange(request, proxies)
      try {
        await restOfTurn()
        const reply = await respond(exchange)
        if (closing) exchange.replyHeaders.Connection = 'close'
        if (reply.status === DROPPED) response.destroy()
        else send(exchange, reply, response, ceilings.slowClient)
        if (reply.stream && !response.writableEnded) {
          if (reply.isEndless) streams.add(response.on('close', () => streams.delete(response)))
          reply.stream(response)
        }
        onAnswered(exchange, reply)
      } catch (error) {
        response.destroy()
        onFault(exchange, error)
      }
    }),
  )
  await bind(server, host, port)
  return {
    url: urlOf(server.address() as AddressInfo),
    async close() {
      closing = true
      const closed = new Promise((resolve) => server.close(resolve))
      for (const stream of streams) stream.destroy()
      const timer = setTimeout(() => server.closeAllConnections(), GRACE)
      await closed
      clearTimeout(timer)
    },
  }
}

let turn: Promise<void> | undefined

/**
 * Waits for the other requests that have arrived. They then pass through each stage together, while its code is in the
 * processor's cache, which costs much less than taking each from socket to socket.
 */
function restOfTurn(): Promise<void> {
  turn ??= setImmediate().then(() => {
    turn = undefined
  })
  return turn
}

function send(
  exchange: Exchange,
  { status, headers, body, stream }: Reply,
  response: ServerResponse,
  patience: number,
): void {
  const all = Object.assign(exchange.replyHeaders, headers)
  const bodiless = status === 204 || status === 304
  const size = body === undefined ? 0 : Buffer.byteLength(body)
  if (!stream && !bodiless) all['Content-Length'] = String(size)
  response.writeHead(status, withCookieLines(all))
  if (stream && exchange.method !== 'HEAD') {
    response.flushHeaders()
    return
  }
  if (body !== undefined && !bodiless && exchange.method !== 'HEAD') {
    // Given to `end`, the body would go out with an empty piece after it, by a way that costs a third more.
    response.cork()
    // ASCII is the same in both, and Latin-1 is copied without being looked at.
    response.write(body, size === body.length ? 'latin1' : 'utf8')
    response.uncork()
  }
  response.end()
  const { request } = exchange
  if (!response.writableFinished && size > 65_536) response.setTimeout(patience, () => response.destroy())
  if (!request.complete && exchange.hasBody) {
    // Node reads the rest of a refused body, so that the client hears the refusal. That must not go on for ever.
    setTimeout(() => request.complete || request.destroy(), patience).unref()
  }
}

export async function bind(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening')
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE')
      throw new Failure(
        `Port ${port} is in use on ${host}.`,
        'Stop what is using it, or choose another with --port (0 picks a free one).',
      )
    throw new Failure(
      `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`,
      'Give an address of this machine with --host, and a port from 1024 up with --port.',
    )
  }
}

export const urlOf = ({ address, family, port }: AddressInfo): string =>
  `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`

/** Whether a host name or address can only mean this machine. */
export const isLoopback = (host: string): boolean => /^(127(\.\d{1,3}){3}|\[?::1\]?|([\w-]+\.)*localhost)$/i.test(host)
