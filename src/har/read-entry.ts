import { essenceOf } from '../wire/media-type.js'
import type { Attachments } from './attachments.js'
import { eventStreamOf, NO_BYTES, replyBody, requestBody } from './bodies.js'
import { isFromCache, wasNotModified } from './browser-cache.js'
import type { Entry, Message } from './entry.js'
import { type Headers, headersOf } from './headers.js'
import { isPageOrAsset } from './pages-and-assets.js'
import { amountOf, isSaved, objectOf, textOf } from './saved.js'
import type { StringPool } from './string-pool.js'

/** Why an entry is passed over. Each reads well after a count. */
const REASONS = {
  malformed: 'malformed entries',
  notHttp: 'addresses that are not HTTP',
  webSocket: 'WebSockets',
  tunnel: 'tunnels',
  failed: 'failed or blocked requests',
  preflight: 'CORS preflights',
  beacon: 'beacons',
  asset: 'pages and assets',
  cached: 'replies from the browser’s cache',
  madeUp: 'replies that the browser made up',
} as const

type Reason = (typeof REASONS)[keyof typeof REASONS]

/** Where a saved entry comes from. */
export interface Source {
  readonly file: string
  readonly number: number
  readonly creator: string
  readonly attachments: Attachments
  readonly strings: StringPool
}

const BODILESS_STATUSES = [204, 205, 304]

/** The API exchange that a saved entry holds, or the reason why it is none. */
export async function readEntry(saved: unknown, source: Source): Promise<Entry | Reason> {
  if (!isSaved(saved) || !isSaved(saved.request)) return REASONS.malformed
  const { file, number, creator, attachments, strings } = source
  const { request } = saved
  const response = objectOf(saved.response)
  const address = textOf(request.url)
  const method = textOf(request.method).toUpperCase()
  const resourceType = textOf(saved._resourceType).toLowerCase()
  const savedStatus = Number(textOf(response.status) || Number.NaN)
  if (resourceType === 'websocket' || /^wss?:/i.test(address) || savedStatus === 101) return REASONS.webSocket
  if (method === 'CONNECT') return REASONS.tunnel
  if (/^(?!https?:)[a-z][a-z\d+.-]*:/i.test(address)) return REASONS.notHttp
  if (savedStatus <= 0) return REASONS.failed
  const began = typeof saved.startedDateTime === 'string' ? Date.parse(saved.startedDateTime) : Number.NaN
  const isStatus = Number.isInteger(savedStatus) && savedStatus >= 200 && savedStatus <= 999
  if (!isStatus || Number.isNaN(began) || !/^[A-Z_-]+$/.test(method) || !URL.canParse(address)) return REASONS.malformed

  const asked = headersOf(request, 'cookie', strings)
  const answered = headersOf(response, 'set-cookie', strings)
  if (resourceType === 'preflight' || (method === 'OPTIONS' && 'access-control-request-method' in asked))
    return REASONS.preflight
  if (resourceType === 'ping' || resourceType.startsWith('csp')) return REASONS.beacon
  if (saved._wasFulfilled === true || 'non-authoritative-reason' in answered) return REASONS.madeUp

  const status = method === 'GET' && wasNotModified(response, asked, answered) ? 304 : savedStatus
  const hasBody = method !== 'HEAD' && !BODILESS_STATUSES.includes(status)
  const sent = await requestBody(request, asked, attachments)
  const received = hasBody ? (eventStreamOf(saved) ?? (await replyBody(response, answered, attachments))) : NO_BYTES
  const url = new URL(address)
  const entry: Entry = {
    file,
    number,
    began,
    ended: began + Math.max(0, amountOf(saved.time)),
    method: strings.get(method),
    origin: strings.get(url.origin),
    path: strings.get(url.pathname),
    search: strings.get(url.search.slice(1)),
    status,
    request: messageOf(asked, sent, objectOf(request.postData).mimeType, strings),
    reply: messageOf(answered, received, objectOf(response.content).mimeType, strings),
  }
  if (isPageOrAsset(entry, resourceType)) return REASONS.asset
  return status !== 304 && isFromCache(saved, answered, creator) ? REASONS.cached : entry
}

function messageOf(headers: Headers, body: Buffer | undefined, savedType: unknown, strings: StringPool): Message {
  // Browsers make up a `mimeType` for an empty body, so it counts only where there is one.
  const type = headers['content-type'] ?? (body?.length === 0 ? '' : textOf(savedType))
  return { headers, mediaType: strings.get(essenceOf(type.split(',')[0] ?? '')), body }
}
