import http, { type ClientRequest, type IncomingMessage } from 'node:http'
import https from 'node:https'
import { codeOf } from '../base/failure.js'
import { showDuration } from '../base/quantity.js'
import { connectionProblem, NoReply } from '../verify/http/no-reply.js'
import type { Header } from '../wire/raw-headers.js'
import { authorizationFor, tunnellingAgent } from './forward-proxy.js'
import { endToEnd, without } from './headers.js'

// How long an idle connection is kept. It is shorter than servers keep one, so that no request is sent on a
// connection that is being closed.
const IDLE = 1000

export const LARGEST_HEAD = 128 * 1024

const USUALLY_BODILESS = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE']

/**
 * The HTTP client for the service behind the proxy. Every connection goes to the origin of one URL: there is no way to
 * name another, and no redirect is followed.
 */
export class Upstream {
  /** The URL's path, without a slash at its end. */
  readonly prefix: string

  private constructor(
    readonly url: URL,
    private readonly timeOut: number,
    private readonly agent: http.Agent,
    /** The forward proxy through which it is reached, if any. */
    private readonly via: URL | undefined,
  ) {
    this.prefix = url.pathname.replace(/\/+$/, '')
  }

  /** The client for `url`. With `via`, it connects to that HTTP proxy, and asks it for `url` alone. */
  static async at(url: URL, timeOut: number, via: URL | undefined): Promise<Upstream> {
    const agent =
      via && url.protocol === 'https:'
        ? await tunnellingAgent(via, timeOut)
        : new (protocolOf(via ?? url).Agent)({ keepAlive: true, timeout: IDLE })
    return new Upstream(url, timeOut, agent, via)
  }

  /** Begins the same request at the upstream. It fails with `NoReply` if the connection stays silent for too long. */
  open(request: IncomingMessage, target: string, more: readonly Header[] = []): ClientRequest {
    const { method = 'GET', headers } = request
    const isFramed = 'content-length' in headers || 'transfer-encoding' in headers
    // Without a `Content-Length`, Node would send a request that has no body as chunked.
    const framing = isFramed || USUALLY_BODILESS.includes(method) ? [] : ['Content-Length', '0']
    const relay = this.url.protocol === 'http:' ? this.via : undefined
    const added = relay ? [...more, ...authorizationFor(relay)] : more
    const outgoing = protocolOf(relay ?? this.url).request(relay?.origin ?? this.url, {
      method,
      path: relay ? this.url.origin + (target.startsWith('/') ? target : '') : target,
      headers: ['Host', this.url.host, ...without(endToEnd(request), ['host']).flat(), ...framing, ...added.flat()],
      agent: this.agent,
      timeout: this.timeOut,
      maxHeaderSize: LARGEST_HEAD,
    })
    outgoing.on('timeout', () => outgoing.destroy(new NoReply(`it was silent for ${showDuration(this.timeOut)}`, true)))
    outgoing.on('response', ({ socket }) => {
      if (outgoing.writableEnded) return
      // Node stops passing `drain` on once the reply has ended, which would stall an upload that is answered early.
      const drain = (): boolean => outgoing.emit('drain')
      socket.on('drain', drain)
      outgoing.on('close', () => socket.off('drain', drain))
    })
    return outgoing
  }

  /** What to tell the client when the upstream gave no whole reply. */
  failure(error: unknown): { status: number; reason: string } {
    const status = error instanceof NoReply && error.isTimeOut ? 504 : 502
    const through = this.via ? ` through ${this.via.origin}` : ''
    return { status, reason: `No reply from ${this.url.origin}${through}: ${causeOf(error)}.` }
  }

  close(): void {
    this.agent.destroy()
  }
}

const protocolOf = ({ protocol }: URL): typeof http | typeof https => (protocol === 'https:' ? https : http)

function causeOf(error: unknown): string {
  const code = codeOf(error) ?? ''
  if (code === 'ECONNRESET' || code === 'EPIPE') return 'it closed the connection before the reply ended'
  if (code.startsWith('HPE_')) return 'what came back is not valid HTTP'
  return connectionProblem(error)
}
