import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http'
import type { Json } from '../base/json.js'
import { Random } from '../base/random.js'
import type { RequestInputs, Session } from '../engine/context.js'
import type { StoredFile } from '../engine/files.js'
import type { Refusal } from '../engine/refusal.js'
import type { Caller } from '../model/authentication.js'
import type { Endpoint } from '../model/endpoints.js'
import { parseQuery } from '../wire/query.js'

/** Header values by name. `Set-Cookie` has one cookie a line, since its values cannot be joined by commas. */
export type Headers = Record<string, string>

export interface Reply {
  readonly status: number
  readonly headers: Headers
  readonly body?: string | Buffer
  /** Writes the body as a stream. It is called once the headers are sent. */
  readonly stream?: (response: ServerResponse) => void
  /** Whether the stream never ends by itself, so that a service that stops must not wait for it. */
  readonly isEndless?: boolean
}

/** The status of a reply that is never sent: the connection is closed in its place. Browsers report the same number. */
export const DROPPED = 0

export type Responder = (exchange: Exchange) => Promise<Reply>

const PROCESS_TAG = Random.secure().text(8)
const PLAIN_ID = /^[\w.:-]{1,100}$/
const PLAIN_HOST = /^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/i

let requests = 0

/** One request, and what the stages learn of it. */
export class Exchange {
  readonly began: number = performance.now()
  readonly method: string
  /** The path, still percent-encoded. */
  readonly path: string
  /** The query, without its `?`. */
  readonly search: string
  readonly headers: IncomingHttpHeaders
  /** Headers to add to the reply, whether it is a success or an error. */
  readonly replyHeaders: Headers = {}

  endpoint: Endpoint | undefined
  version: string | undefined
  caller: Caller | undefined
  /** The session whose token admitted the caller. */
  session: Session | undefined
  /** The parameters of the path, still percent-encoded. */
  pathParams: ReadonlyMap<string, string> | undefined
  body: Buffer | undefined
  /** The body as it was sent, once it has been parsed. */
  parsed: Json | undefined
  /** The files of a multipart body, by the names of their parts. `parsed` has only their descriptions. */
  files: ReadonlyMap<string, StoredFile> | undefined
  inputs: RequestInputs | undefined
  refusal: Refusal | undefined
  source: 'stated' | 'handler' | 'inferred' | 'example' | 'generated' | undefined

  readonly #number = ++requests
  #query: ReadonlyMap<string, readonly string[]> | undefined

  /** `proxies` is how many trusted proxies stand in front of the service. */
  constructor(
    readonly request: IncomingMessage,
    private readonly proxies: number,
  ) {
    const target = request.url ?? '/'
    // A server must also take a target that is a whole address (RFC 9112, section 3.2.2).
    const url = target.startsWith('/') ? target : target.replace(/^https?:\/\/[^/?]*\/?/i, '/')
    const mark = url.indexOf('?')
    this.method = request.method ?? 'GET'
    this.path = mark === -1 ? url : url.slice(0, mark)
    this.search = mark === -1 ? '' : url.slice(mark + 1)
    this.headers = request.headers
  }

  get id(): string {
    const given = this.header('x-request-id')
    return given !== undefined && PLAIN_ID.test(given) ? given : `${PROCESS_TAG}-${this.#number.toString(36)}`
  }

  get query(): ReadonlyMap<string, readonly string[]> {
    this.#query ??= parseQuery(this.search)
    return this.#query
  }

  /** The value of a request header. `name` must be in lower case. */
  header(name: string): string | undefined {
    const value = Object.hasOwn(this.headers, name) ? this.headers[name] : undefined
    return Array.isArray(value) ? value.join(', ') : value
  }

  get hasBody(): boolean {
    return this.headers['transfer-encoding'] !== undefined || Number(this.headers['content-length'] ?? 0) > 0
  }

  get address(): string {
    // Some proxies add the client's port, which is another for each connection.
    const forwarded = this.#forwarded('x-forwarded-for')?.replace(/^\[(.*)\](?::\d+)?$|^([^:]*):\d+$/, '$1$2')
    return forwarded ?? this.request.socket.remoteAddress ?? ''
  }

  /**
   * The origin by which the client reached the service, for links. Empty for a malformed host, so links are relative.
   */
  get origin(): string {
    const host = this.#forwarded('x-forwarded-host') ?? this.headers.host ?? ''
    return PLAIN_HOST.test(host)
      ? `${this.#forwarded('x-forwarded-proto') === 'https' ? 'https' : 'http'}://${host}`
      : ''
  }

  /**
   * The entry that the outermost trusted proxy added to an `X-Forwarded-*` header. Each proxy appends to the list, so
   * earlier entries cannot be trusted.
   */
  #forwarded(name: string): string | undefined {
    const entries = this.proxies > 0 ? this.header(name)?.split(',') : undefined
    return entries?.[Math.max(0, entries.length - this.proxies)]?.trim()
  }
}

export const jsonReply = (status: number, body: string, headers?: Headers): Reply => ({
  status,
  headers: { 'Content-Type': 'application/json', ...headers },
  body,
})

export function varyBy({ replyHeaders }: Exchange, header: string): void {
  replyHeaders.Vary = replyHeaders.Vary ? `${replyHeaders.Vary}, ${header}` : header
}
