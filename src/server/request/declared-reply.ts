import { isList, type Json } from '../../base/json.js'
import { Random } from '../../base/random.js'
import type { Engine } from '../../engine/context.js'
import { Refusal } from '../../engine/refusal.js'
import { type Content, type Declared, responseFor } from '../../model/declared.js'
import type { Schema } from '../../model/schema.js'
import { fit } from '../../schema/fit.js'
import { propertiesOf } from '../../schema/flatten.js'
import { encodeBody } from '../../wire/body.js'
import { isJsonType, isXmlType, negotiate } from '../../wire/media-type.js'
import { takesList } from '../../wire/xml/layout.js'
import type { Exchange, Reply } from '../exchange.js'

const typeOf = ({ mediaType }: Content): string => (mediaType === '*/*' ? 'application/json' : mediaType)

/** The declared contents in which a record can be written, JSON first. Failing those, all. */
export function contentsFor(declared: Declared, status: number): readonly Content[] {
  const contents = responseFor(declared, status)?.content ?? []
  const json = contents.filter((content) => isJsonType(typeOf(content)))
  return json.length > 0 ? [...json, ...contents.filter(({ mediaType }) => isXmlType(mediaType))] : contents
}

export const contentIn = (contents: readonly Content[], mediaType: string): Content | undefined =>
  contents.find((content) => typeOf(content) === mediaType) ?? contents[0]

/** The media type of a declared reply; `undefined` if it has no body. */
export function declaredMediaType(exchange: Exchange, declared: Declared, status: number): string | undefined {
  const offered = contentsFor(declared, status).map(typeOf)
  const chosen = negotiate(exchange.headers.accept, offered)
  if (chosen === undefined && offered.length > 0)
    throw new Refusal('not acceptable', `This endpoint answers only in ${offered.join(' or ')}.`)
  return chosen
}

/**
 * An error in the contract's media type, unless the operation declares only others for this status, or declares XML
 * too and the client prefers that.
 */
export function declaredError(
  engine: Engine,
  reply: DeclaredReply & { mediaType: string },
  message: string,
  accept: string | undefined,
): Reply {
  const offered = contentsFor(reply.declared, reply.status).map(typeOf)
  const preferred = negotiate(accept, offered)
  if (preferred !== undefined && isXmlType(preferred)) return declaredReply(engine, { ...reply, mediaType: preferred })
  const mediaType = offered.find(isJsonType) ?? offered.find((type) => WORDED.test(type))
  if (mediaType === undefined || offered.includes(reply.mediaType)) return declaredReply(engine, reply)
  const isText = /^text\/(plain|html)/.test(mediaType)
  // A message may quote the request.
  const text = mediaType.startsWith('text/html') ? message.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : message
  return declaredReply(engine, { ...reply, mediaType, value: isText ? text : reply.value })
}

/** The media types, besides JSON, in which an error can be written. */
const WORDED = /^text\/(plain|html)|[/+]xml\b/

/** A reply to be written as an OpenAPI operation declares it. */
export interface DeclaredReply {
  readonly declared: Declared
  readonly status: number
  readonly mediaType: string | undefined
  /** The body's value, including its wrapper. */
  readonly value: Json | undefined
  /** Whether what the declared schema needs, and `value` lacks, may be made up. */
  readonly isFitted: boolean
  /** The seed for made-up values, such as a record's id. The same seed gives the same values. */
  readonly seed: string
}

/** Writes a reply as OpenAPI declares it. Both successes and errors go through here. */
export function declaredReply(
  { clock }: Engine,
  { declared, status, mediaType, value, isFitted, seed }: DeclaredReply,
): Reply {
  if (mediaType === undefined || value === undefined) return { status, headers: {} }
  const { schema, encoding } = contentIn(contentsFor(declared, status), mediaType) ?? {}
  const shown = schema && isXmlType(mediaType) ? inRootOf(schema, value) : value
  const fitted =
    isFitted && schema
      ? fit(schema, shown, { random: Random.seeded(seed), now: clock.now(), direction: 'reply' })
      : shown
  const { contentType, body } = encodeBody(fitted, { mediaType, schema, encoding })
  return { status, headers: { 'Content-Type': contentType }, body }
}

/** A list as the member of the object that holds it. XML needs a root, so it often declares one where JSON does not. */
function inRootOf(schema: Schema, value: Json): Json {
  const holder = isList(value) && [...propertiesOf(schema)].find(([, property]) => takesList(property))
  return holder ? { [holder[0]]: value } : value
}
