import { isIP } from 'node:net'
import { Readable } from 'node:stream'
import { type Dispatcher, Pool } from 'undici'
import { codeOf, Failure } from '../../base/failure.js'
import { decompress } from '../../wire/content-coding.js'
import { type HttpReply, type HttpRequest, headerOf } from '../exchange/message.js'
import { connectionProblem, NoReply } from './no-reply.js'

const LARGEST_REPLY = 32 * 1024 * 1024
const CONNECTIONS = 48
const STREAMS =
  /^(?:text\/event-stream|multipart\/x-mixed-replace|application\/(?:(?:x-)?(?:ndjson|jsonl)|json-seq|stream\+json))/i

export function parseAddress(text: string, what: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new Failure(
      `The ${what} "${text}" is no http or https address.`,
      'Write it in full, like http://127.0.0.1:4010.',
    )
  if (url.username || url.password || url.search || url.hash)
    throw new Failure(
      `The ${what} has a user, a query or a fragment.`,
      'Leave them out. Credentials go in --callers or -H.',
    )
  return url
}

export const isLoopback = ({ hostname }: URL): boolean =>
  hostname === 'localhost' || hostname === '[::1]' || (isIP(hostname) === 4 && hostname.startsWith('127.'))

/**
 * The HTTP client of `verify`. Every connection goes to the origin of the base URL: there is no way to name another,
 * and no redirect is followed.
 */
export class Client {
  requests = 0
  /** The base URL's path, without a slash at its end. */
  readonly prefix: string
  readonly #pool: Pool

  constructor(readonly base: URL) {
    this.prefix = base.pathname.replace(/\/+$/, '')
    this.#pool = new Pool(base.origin, { connections: CONNECTIONS, bodyTimeout: 0, headersTimeout: 0 })
  }

  async send(request: HttpRequest, patience: number, prefix = this.prefix): Promise<HttpReply> {
    const abort = new AbortController()
    const timer = setTimeout(() => abort.abort(), patience)
    try {
      const { statusCode: status, headers, body } = await this.open(request, abort.signal, prefix)
      const chunks: Buffer[] = []
      let size = 0
      // Drop the body of a stream, which may have no end to wait for.
      const isFile =
        /^attachment/i.test(headerOf({ headers }, 'content-disposition') ?? '') && 'content-length' in headers
      if (!isFile && STREAMS.test(headerOf({ headers }, 'content-type') ?? '')) body.on('error', () => {}).destroy()
      else {
        for await (const chunk of body) {
          size += chunk.length
          if (size > LARGEST_REPLY) throw new Error('the reply is longer than 32 MiB')
          chunks.push(chunk)
        }
      }
      const seen = await decompress(Buffer.concat(chunks), headerOf({ headers }, 'content-encoding'), LARGEST_REPLY)
      if (!Buffer.isBuffer(seen)) throw new Error(`the reply ${seen.unseen}`)
      return { status, headers, body: seen }
    } catch (error) {
      const { aborted } = abort.signal
      throw new NoReply(aborted ? `no whole reply within ${Math.ceil(patience / 1000)} s` : causeOf(error), aborted)
    } finally {
      clearTimeout(timer)
    }
  }

  open(
    { method, target, headers: { 'transfer-encoding': framing, ...headers }, body }: HttpRequest,
    signal: AbortSignal,
    prefix = this.prefix,
  ): Promise<Dispatcher.ResponseData> {
    this.requests++
    return this.#pool.request({
      method,
      path: prefix + target,
      headers,
      body: framing === 'chunked' ? Readable.from([body]) : body.length > 0 ? body : undefined,
      signal,
    })
  }

  close(): Promise<void> {
    return this.#pool.destroy()
  }
}

function causeOf(error: unknown): string {
  const code = codeOf(error)
  if (code === 'ECONNRESET' || code === 'EPIPE' || code === 'UND_ERR_SOCKET')
    return 'the connection was closed before the reply ended'
  if (error instanceof Error && error.name === 'HTTPParserError') return 'what came back is not HTTP'
  return connectionProblem(error)
}
