import type { Awaitable } from '../base/awaitable.js'
import { isList, isObject, type Json, stringifyJson } from '../base/json.js'
import type { Content } from '../model/declared.js'
import { charsetOfXml, decodeCharset, fromBinary, toBinary } from './charset.js'
import { EventStreamParser, type StreamEvent, writeEvent } from './event-stream.js'
import { decodeForm, encodeForm, type Form } from './form.js'
import { readJson } from './json-text.js'
import { CEILINGS, type Ceilings, Malformed } from './malformed.js'
import { essenceOf, isFormType, isJsonType, isXmlType, parseMediaType } from './media-type.js'
import { decodeMultipart, encodeMultipart, isBinary } from './multipart.js'
import { fromText, toText, typesOf } from './text-value.js'
import { describesXml } from './xml/layout.js'
import { readXml } from './xml/read.js'
import { writeXml } from './xml/write.js'

export { Malformed }

type Kind = 'JSON' | 'form' | 'multipart' | 'JSON lines' | 'JSON sequence' | 'events' | 'XML' | 'text' | 'binary'

const RECORD_SEPARATOR = '\x1e'

function kindOf(mediaType: string): Kind {
  if (isJsonType(mediaType)) return 'JSON'
  if (isFormType(mediaType)) return 'form'
  const essence = essenceOf(mediaType)
  if (essence === 'multipart/form-data') return 'multipart'
  if (essence === 'text/event-stream') return 'events'
  if (/[/+-](?:ndjson|jsonl|jsonlines)$/.test(essence)) return 'JSON lines'
  if (/[/+]json-seq$/.test(essence)) return 'JSON sequence'
  if (isXmlType(essence)) return 'XML'
  return /^text\/|[/+-](?:yaml|javascript|graphql|sdp|jwt)$/.test(essence) ? 'text' : 'binary'
}

export const isBinaryType = (mediaType: string): boolean => kindOf(mediaType) === 'binary'

/** Whether what `decodeBody` gives can be held to the schema. It cannot where an object is sent as CSV. */
export function isCheckable(contentType: string, { schema = {} }: Form): boolean {
  const kind = kindOf(contentType)
  const isOpaque = kind === 'XML' ? !describesXml(schema) : kind === 'text' || kind === 'binary'
  return !isOpaque || (typesOf(schema).size > 0 && !typesOf(schema).has('object') && !typesOf(schema).has('array'))
}

/**
 * The value of a body. A stream gives the list of its items, and binary data a text with one character for each byte.
 * Rejects with `Malformed`.
 */
export async function decodeBody(
  bytes: Buffer,
  contentType: string,
  content: Form,
  ceilings = CEILINGS,
): Promise<Json> {
  try {
    return await decode(bytes, contentType, content, ceilings)
  } catch (error) {
    throw error instanceof Malformed ? new Malformed(`The body cannot be read: ${error.message}.`) : error
  }
}

function decode(bytes: Buffer, contentType: string, content: Form, ceilings: Ceilings): Awaitable<Json> {
  const kind = kindOf(contentType)
  if (kind === 'multipart') return decodeMultipart(bytes, contentType, content, ceilings)
  // A file is its bytes, even if it happens to be JSON or XML.
  const isFile = content.schema && kind !== 'form' && !typesOf(content.schema).has('array') && isBinary(content.schema)
  if (kind === 'binary' || isFile) return fromBinary(bytes)
  const charset = parseMediaType(contentType)?.parameters.get('charset')
  const text = decodeCharset(bytes, charset ?? (kind === 'XML' ? charsetOfXml(bytes) : undefined))
  if (kind === 'XML' && content.schema && describesXml(content.schema)) return readXml(text, content.schema, ceilings)
  switch (kind) {
    case 'JSON':
      return readJson(text, ceilings)
    case 'form':
      return decodeForm(text, content, ceilings)
    case 'JSON lines':
    case 'JSON sequence': {
      const items = text.split(kind === 'JSON lines' ? '\n' : RECORD_SEPARATOR)
      return items.filter((item) => item.trim() !== '').map((item) => readJson(item, ceilings))
    }
    case 'events':
      return new EventStreamParser().push(text).map((event) => ({ ...event }))
    default:
      return content.schema ? fromText(text, content.schema) : text
  }
}

/** The reverse of `decodeBody`. For a range such as `image/*` it picks a type that suits the value. */
export function encodeBody(
  value: Json,
  content: Pick<Content, 'mediaType' | 'schema' | 'encoding'>,
): { contentType: string; body: Buffer | string } {
  const contentType = concreteType(value, content)
  const items = isList(value) ? value : [value]
  switch (kindOf(contentType)) {
    case 'JSON':
      return { contentType, body: stringifyJson(value) }
    case 'form':
      return { contentType, body: encodeForm(value, content) }
    case 'multipart':
      return encodeMultipart(value, content)
    case 'JSON lines':
      return { contentType, body: items.map((item) => `${stringifyJson(item)}\n`).join('') }
    case 'JSON sequence':
      return { contentType, body: items.map((item) => `${RECORD_SEPARATOR}${stringifyJson(item)}\n`).join('') }
    case 'events':
      return { contentType, body: items.map((item) => writeEvent(asEvent(item))).join('') }
    case 'XML':
      return {
        contentType: contentType.replace(/(;\s*charset=)(?!"?utf-8)[^;]*/i, '$1utf-8'),
        body: isDocument(value) ? value : writeXml(value, content.schema ?? {}),
      }
    case 'text':
      return { contentType: `${contentType.replace(/;\s*charset=[^;]*/i, '')}; charset=utf-8`, body: toText(value) }
    case 'binary':
      return { contentType, body: typeof value === 'string' ? toBinary(value) : toText(value) }
  }
}

/** Whether a value is XML already, as an example often is, or is no body at all. */
const isDocument = (value: Json): value is string => typeof value === 'string' && /^\s*(?:<|$)/.test(value)

const FOR_RANGE = new Map(
  Object.entries({ 'text/*': 'text/plain', 'image/*': 'image/png', 'multipart/*': 'multipart/form-data' }),
)

function concreteType(value: Json, { mediaType, schema = {} }: Pick<Content, 'mediaType' | 'schema'>): string {
  const essence = essenceOf(mediaType)
  if (essence !== '' && !essence.includes('*')) return mediaType
  const isFile = typeof value === 'string' && isBinary(schema)
  return FOR_RANGE.get(essence) ?? (isFile ? 'application/octet-stream' : 'application/json')
}

/**
 * The event for an item of a stream: the item itself if it has that form, as in OpenAPI 3.2, or else an event with it
 * as data.
 */
function asEvent(item: Json): StreamEvent {
  const isEvent =
    isObject(item) && 'data' in item && Object.keys(item).every((key) => /^(?:id|event|data|retry)$/.test(key))
  if (!isEvent) return { data: toText(item) }
  const text = (field: Json | undefined): string | undefined => (field === undefined ? undefined : toText(field))
  const retry = typeof item.retry === 'number' ? item.retry : undefined
  return { id: text(item.id), event: text(item.event), data: text(item.data) ?? '', retry }
}
