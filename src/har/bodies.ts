import { isUtf8 } from 'node:buffer'
import { charsetOfXml, decodeCharset } from '../wire/charset.js'
import { decompress } from '../wire/content-coding.js'
import { parseMediaType } from '../wire/media-type.js'
import { encodePercent } from '../wire/percent.js'
import { type Attachments, LARGEST_BODY } from './attachments.js'
import type { Headers } from './headers.js'
import { amountOf, objectOf, objectsOf, type Saved, textOf } from './saved.js'

export const NO_BYTES = Buffer.alloc(0)

/** Where Firefox cuts a body off, by default. It still states the whole size. */
const FIREFOX_LIMIT = 1024 * 1024

const BYTE_ORDER_MARK = Buffer.from('\ufeff')

/** The body of a saved request, as `Message` describes it. */
export async function requestBody(request: Saved, headers: Headers, files: Attachments): Promise<Buffer | undefined> {
  const posted = objectOf(request.postData)
  const type = headers['content-type'] ?? textOf(posted.mimeType)
  const size = Math.max(amountOf(request.bodySize), Number(headers['content-length']) || 0)
  if (holdsBytes(posted)) return bytesOf(posted, size, type, headers, files)
  const fields = objectsOf(posted.params)
  if (fields.length > 0) return formOf(fields, type)
  // Chromium gives neither the text nor the size of a form that has a file.
  return size > 0 || 'transfer-encoding' in headers || /^multipart\//i.test(type) ? undefined : NO_BYTES
}

/** The body of a saved response whose method and status allow one. */
export async function replyBody(response: Saved, headers: Headers, files: Attachments): Promise<Buffer | undefined> {
  const content = objectOf(response.content)
  const size = amountOf(content.size)
  const type = headers['content-type'] ?? textOf(content.mimeType)
  if (holdsBytes(content)) return bytesOf(content, size, type, headers, files)
  if (size > 0) return undefined
  const length = headers['content-length']
  if (length !== undefined && !('content-encoding' in headers)) return Number(length) > 0 ? undefined : NO_BYTES
  // A browser that has lost a body gives its size as 0, so that alone does not show that there was none.
  const isEmpty = content.text !== undefined || response.bodySize === 0 || !('content-type' in headers)
  return isEmpty ? NO_BYTES : undefined
}

/** The event stream that Chrome saved as a list of messages, if it did. */
export function eventStreamOf(entry: Saved): Buffer | undefined {
  const events = objectsOf(entry._eventSourceMessages).map(({ eventId, eventName, data }) => {
    const id = textOf(eventId) && `id: ${textOf(eventId)}\n`
    const name = textOf(eventName) && eventName !== 'message' ? `event: ${textOf(eventName)}\n` : ''
    return `${id}${name}data: ${textOf(data).replaceAll('\n', '\ndata: ')}\n\n`
  })
  return events.length > 0 ? Buffer.from(events.join('')) : undefined
}

const holdsBytes = ({ text, _file }: Saved): boolean =>
  (Buffer.isBuffer(text) && text.length > 0) || textOf(_file) !== ''

async function bytesOf(
  { text, encoding, _encoding, _file }: Saved,
  size: number,
  type: string,
  headers: Headers,
  files: Attachments,
): Promise<Buffer | undefined> {
  const isInline = Buffer.isBuffer(text) && text.length > 0
  const isBase64 = (encoding ?? _encoding) === 'base64'
  const saved = !isInline ? await files.get(textOf(_file)) : isBase64 ? fromBase64(text) : text
  const bytes = saved && (await uncompressed(saved, headers['content-encoding']))
  if (!bytes || (isInline && text.length >= FIREFOX_LIMIT && bytes.length < size)) return undefined
  return inUtf8(bytes, type)
}

/** Firefox may say `base64` of a text that is not, so such a text is taken as it is. */
function fromBase64(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1')
  return /[^\w+/=\r\n-]/.test(text) ? bytes : Buffer.from(text, 'base64')
}

/** The format asks for decoded bodies under the original `Content-Encoding`, but some tools save them as they came. */
async function uncompressed(bytes: Buffer, coding: string | undefined): Promise<Buffer | undefined> {
  if (coding === undefined || isUtf8(bytes)) return bytes
  const seen = await decompress(bytes, coding, LARGEST_BODY)
  if (Buffer.isBuffer(seen)) return seen
  return seen.cause === 'damage' ? bytes : undefined
}

/** Text in another charset as UTF-8. Bytes that are no text stay as they are. */
function inUtf8(bytes: Buffer, type: string): Buffer {
  const charset = parseMediaType(type)?.parameters.get('charset')
  // Most tools have converted the text already, whatever charset the header names.
  if (isUtf8(bytes) && !(charset && bytes.includes(0)))
    return bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? bytes.subarray(3) : bytes
  try {
    return Buffer.from(decodeCharset(bytes, charset ?? charsetOfXml(bytes)))
  } catch {
    return bytes
  }
}

/** The body of a form that was saved only as its fields. */
function formOf(fields: readonly Saved[], type: string): Buffer | undefined {
  if (!/^multipart\//i.test(type)) {
    const pairs = fields.map(({ name, value }): [string, string] => [textOf(name), textOf(value)])
    return Buffer.from(String(new URLSearchParams(pairs)))
  }
  const boundary = parseMediaType(type)?.parameters.get('boundary')
  if (!boundary) return undefined
  const quoted = (name: unknown): string => `"${textOf(name).replace(/["\r\n]/g, encodePercent)}"`
  const parts = fields.map(({ name, value, fileName, contentType }) => {
    const file = textOf(fileName) && `; filename=${quoted(fileName)}`
    const typeLine = textOf(contentType) && `Content-Type: ${textOf(contentType)}\r\n`
    return `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${file}\r\n${typeLine}\r\n${textOf(value)}\r\n`
  })
  return Buffer.from(`${parts.join('')}--${boundary}--\r\n`)
}
