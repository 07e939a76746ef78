import { isUtf8 } from 'node:buffer'
import type { JsonObject } from '../../base/json.js'
import type { Seen } from '../../wire/content-coding.js'
import { splitQuery } from '../../wire/query.js'
import type { Header } from '../../wire/raw-headers.js'
import { maskBody } from './mask-body.js'
import { maskHeader } from './mask-header.js'
import { maskPairs } from './mask-pairs.js'
import { decoded, type Masking, maskText } from './mask-text.js'

/** A request or a reply as it passed, with its secrets. */
export interface Captured {
  readonly httpVersion: string
  readonly headers: readonly Header[]
  readonly body: Seen
  /** How many bytes of the body came. */
  readonly size: number
}

export interface CapturedExchange {
  /** In milliseconds since 1970. */
  readonly began: number
  /** The milliseconds until the reply began, and from then until it ended. */
  readonly wait: number
  readonly receive: number
  readonly method: string
  readonly origin: string
  readonly target: string
  readonly status: number
  readonly statusText: string
  readonly request: Captured
  readonly reply: Captured
}

/** An exchange as an entry of HAR 1.2, with an alias in place of each secret. */
export function harEntryOf(exchange: CapturedExchange, masking: Masking): JsonObject {
  const known = masking.aliases.knownCount
  const entry = maskedEntry(exchange, masking)
  // A secret that the exchange names may also stand in a part that was masked before it was known.
  return masking.aliases.knownCount === known ? entry : maskedEntry(exchange, masking)
}

function maskedEntry(exchange: CapturedExchange, masking: Masking): JsonObject {
  const { began, wait, receive, method, origin, target, status, statusText, request, reply } = exchange
  const [path = '', query] = target.split(/\?(.*)/s)
  const search = query === undefined ? '' : `?${maskPairs(query, 'query', masking)}`
  const asked = request.headers.map((header) => maskHeader(header, masking))
  const { size: _, encoding, ...posted } = contentOf(request, masking)
  const answered = reply.headers.map((header) => maskHeader(header, masking))
  const hasBody = request.size > 0 || !Buffer.isBuffer(request.body)
  return {
    startedDateTime: new Date(began).toISOString(),
    time: wait + receive,
    request: {
      method,
      url: origin + (path.startsWith('/') ? maskText(path, masking) : '') + search,
      ...commonTo(request, asked),
      queryString: splitQuery(search.slice(1)).map(([name, raw]) => ({ name, value: decoded(raw) })),
      // HAR 1.2 has no `encoding` for a request, and a member of one's own must start with an underscore.
      postData: hasBody ? { ...posted, text: posted.text ?? '', _encoding: encoding } : undefined,
    },
    response: {
      status,
      statusText: masking.aliases.replaceKnown(statusText),
      ...commonTo(reply, answered),
      content: contentOf(reply, masking),
      redirectURL: headerIn(answered, 'location'),
    },
    cache: {},
    timings: { send: 0, wait, receive },
  }
}

/** The members that a request and a response share. Cookies are in the headers alone. */
const commonTo = ({ httpVersion, size }: Captured, headers: readonly Header[]): JsonObject => ({
  httpVersion: `HTTP/${httpVersion}`,
  cookies: [],
  headers: headers.map(([name, value]) => ({ name, value })),
  headersSize: -1,
  bodySize: size,
})

function contentOf({ headers, body, size }: Captured, masking: Masking): JsonObject {
  const mimeType = headerIn(headers, 'content-type')
  if (!Buffer.isBuffer(body)) return { size: size || -1, mimeType, comment: `Left out: the body ${body.unseen}.` }
  const masked = maskBody(body, mimeType, masking)
  if (isUtf8(masked)) return { size: masked.length, mimeType, text: masked.toString() }
  return { size: masked.length, mimeType, text: masked.toString('base64'), encoding: 'base64' }
}

const headerIn = (headers: readonly Header[], wanted: string): string =>
  headers.find(([name]) => name.toLowerCase() === wanted)?.[1] ?? ''
