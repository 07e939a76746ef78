import { once } from 'node:events'
import { request as httpRequest, type IncomingMessage } from 'node:http'
import { isIPv6 } from 'node:net'
import { finished } from 'node:stream/promises'
import { messageOf } from '../../base/failure.js'
import { entriesOf, isObject, parseJson } from '../../base/json.js'
import { Random } from '../../base/random.js'
import { Refusal } from '../../engine/refusal.js'
import type { Exchange } from '../../server/exchange.js'
import { OWN_PREFIX } from '../../server/operations/own-paths.js'
import { nameOfAttachment } from '../../wire/download.js'
import { encodeFileForm } from '../../wire/file-form.js'
import { pairsOf } from '../../wire/raw-headers.js'
import type { Mock } from '../mock.js'
import { LARGEST_FILE } from './largest-file.js'
import type { Request, Sent } from './protocol.js'
import { escapeTarget } from './target.js'

const LONGEST_REPLY = 1024 * 1024
const LISTENING = 300

/** The URL at which the mock reaches itself. Behind a proxy or in a container, the page uses a different one. */
export function ownAddress({ request: { socket } }: Exchange): string {
  const host = (socket.localAddress ?? '').replace(/^::ffff:(?=\d+\.)|%.*/g, '')
  return `http://${isIPv6(host) ? `[${host}]` : host}:${socket.localPort}`
}

/**
 * Sends a request to this mock, and to nothing else. The page could do so itself, but a browser would refuse some
 * headers, add others, follow redirects and ask for passwords.
 */
export async function send({ journal }: Mock, exchange: Exchange, request: Request): Promise<Sent> {
  const { method, target, headers } = request
  if (!target.startsWith('/') || target.startsWith(OWN_PREFIX))
    throw new Refusal('invalid', 'The path must be one of the service’s, and start with a slash.')
  const [began, logged] = [performance.now(), journal.count]
  const given = headers.find(([name]) => name.toLowerCase() === 'x-request-id')?.[1]
  const id = given ?? `console-${Random.secure().text(8)}`
  const outgoing = httpRequest(ownAddress(exchange), { method, path: escapeTarget(target), agent: false })
  const replying = once(outgoing, 'response').then(
    ([incoming]) => replyIn(incoming),
    () => undefined,
  )
  try {
    outgoing.setHeader('Host', exchange.headers.host ?? '')
    for (const [name, value] of headers) {
      const earlier = name.toLowerCase() === 'host' ? undefined : outgoing.getHeader(name)
      outgoing.setHeader(name, earlier ? `${earlier}${name.toLowerCase() === 'cookie' ? ';' : ','} ${value}` : value)
    }
    outgoing.setHeader('X-Request-Id', id)
    const upload = uploadIn(request)
    if (upload) outgoing.setHeader('Content-Type', upload.contentType)
    const body = upload?.body ?? request.body
    if (body) outgoing.setHeader('Content-Length', Buffer.byteLength(body))
    outgoing.end(body)
  } catch (error) {
    outgoing.destroy()
    throw new Refusal('invalid', `This cannot be sent. ${messageOf(error)}.`)
  }
  const answer = await replying
  const key = journal.since(logged).findLast(({ listed }) => listed.id === id)?.key
  return { milliseconds: Math.round(performance.now() - began), ...answer, key }
}

function uploadIn({ body, files = {} }: Request): { contentType: string; body: Buffer } | undefined {
  const parts = Object.entries(files).map(
    ([field, file]) => [field, { ...file, bytes: Buffer.from(file.base64, 'base64') }] as const,
  )
  if (parts.length === 0) return undefined
  const fields = parseJson(body || '{}')
  if (!isObject(fields)) throw new Error('Beside files, the body must be a JSON object of the other fields')
  return encodeFileForm(entriesOf(fields), parts)
}

/** Reads a reply. A stream has no end to wait for, so only what it sends at once is kept. */
async function replyIn(incoming: IncomingMessage): Promise<Pick<Sent, 'reply' | 'file'>> {
  const { statusCode = 0, rawHeaders, headers } = incoming
  const chunks: Buffer[] = []
  incoming.on('data', (chunk: Buffer) => chunks.push(chunk))
  const isStream = headers['content-length'] === undefined
  await finished(incoming, isStream ? { signal: AbortSignal.timeout(LISTENING) } : {}).catch(() => incoming.destroy())
  const whole = Buffer.concat(chunks)
  const head = { status: statusCode, headers: pairsOf(rawHeaders).filter(([name]) => name !== 'Connection') }
  const name = nameOfAttachment(headers['content-disposition'] ?? '')
  if (name !== undefined && whole.length > 0 && whole.length <= LARGEST_FILE)
    return { reply: { ...head, body: '' }, file: { name, base64: whole.toString('base64') } }
  return {
    reply: { ...head, body: whole.length > LONGEST_REPLY ? `${whole.subarray(0, LONGEST_REPLY)}…` : String(whole) },
  }
}
