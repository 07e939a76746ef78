import { isUtf8 } from 'node:buffer'
import { entriesOf, isList, isObject, type Json, stringifyJson } from '../base/json.js'
import { remember } from '../base/memo.js'
import type { Schema } from '../model/schema.js'
import { propertiesOf, variantsOf } from '../schema/flatten.js'
import { fromBinary, toBinary } from './charset.js'
import type { Sent } from './field.js'
import { type Form, FormFields, isWrittenAsJson } from './form.js'
import { readJson } from './json-text.js'
import { type Ceilings, Malformed } from './malformed.js'
import { isJsonType, parseMediaType } from './media-type.js'
import { framed, type PartHead, piecesOf, quoted } from './parts.js'
import { toText, typesOf } from './text-value.js'

interface Part {
  readonly name: string
  readonly mediaType: string
  readonly isFile: boolean
  readonly bytes: Buffer
}

/** Reads `multipart/form-data`. A file becomes its content; its name and type are not kept. */
export async function decodeMultipart(
  bytes: Buffer,
  contentType: string,
  form: Form,
  ceilings: Ceilings,
): Promise<Json> {
  const fields = new FormFields(form, ceilings)
  for (const part of await splitParts(bytes, contentType, ceilings)) {
    fields.named(part.name).sent.push(readPart(part, form, ceilings))
  }
  return fields.read()
}

function readPart({ name, mediaType, isFile, bytes }: Part, form: Form, ceilings: Ceilings): Sent {
  const schema = schemaFor(form, name)
  if (isBinary(schema) || (isFile && !isUtf8(bytes))) return { value: fromBinary(bytes) }
  if (!isUtf8(bytes)) throw new Malformed('one of its parts is not valid UTF-8')
  const isJson = isJsonType(mediaType) || isWrittenAsJson(form.encoding?.get(name))
  // A JSON document may also be uploaded as the text of a string.
  const staysText = typesOf(schema).has('string') && (isFile || !bytes.toString().startsWith('"'))
  return isJson && !staysText ? { value: readJson(bytes.toString(), ceilings) } : bytes.toString()
}

function schemaFor({ schema = {} }: Form, name: string): Schema {
  const properties = propertiesOf(schema)
  return properties.get(name) ?? properties.get(name.replace(/\[\d*\]$/, '')) ?? {}
}

/** Whether the schema, or that of its items, is for raw bytes. */
export function isBinary(schema: Schema): boolean {
  const isRaw = ({ format, contentMediaType, contentEncoding }: Schema): boolean =>
    format === 'binary' || (contentEncoding === undefined && /^(?!text\/|.*json)./.test(contentMediaType ?? ''))
  return variantsOf(schema).some(
    (variant) => isRaw(variant) || (variant.items && variantsOf(variant.items).some(isRaw)),
  )
}

async function splitParts(body: Buffer, contentType: string, ceilings: Ceilings): Promise<Part[]> {
  const parts = new Map<PartHead, Buffer[]>()
  for await (const { head, bytes } of piecesOf([body], contentType, ceilings))
    remember(parts, head, () => []).push(bytes)
  return [...parts].map(([{ name, mediaType, filename }, pieces]) => ({
    name,
    mediaType,
    isFile: filename !== undefined,
    bytes: Buffer.concat(pieces),
  }))
}

export function encodeMultipart(value: Json, form: Form): { contentType: string; body: Buffer } {
  const members = isObject(value) ? entriesOf(value) : []
  const parts = members.flatMap(([name, member]) =>
    (isList(member) && !member.some(isList) ? member : [member]).map((item) => writePart(name, item, form)),
  )
  return framed(parts)
}

function writePart(name: string, value: Json, form: Form): Buffer {
  const encoding = form.encoding?.get(name)
  const isFile = typeof value === 'string' && isBinary(schemaFor(form, name))
  const isJson = !isFile && (isObject(value) || isList(value) || isWrittenAsJson(encoding))
  const declared = encoding?.contentType?.split(',').find((type) => parseMediaType(type) && !type.includes('*'))
  const type = declared?.trim() ?? (isFile ? 'application/octet-stream' : isJson ? 'application/json' : undefined)
  // Many services refuse a file by its extension, or for having none.
  const extension =
    /^(?:image|audio|video)\/(\w+)$|^application\/(pdf|zip|json)$/
      .exec(type ?? '')
      ?.slice(1)
      .join('') ?? 'txt'
  const disposition = `Content-Disposition: form-data; name=${quoted(name)}${isFile ? `; filename=${quoted(`${name}.${extension}`)}` : ''}\r\n`
  const content = isFile ? toBinary(value) : Buffer.from(isJson ? stringifyJson(value) : toText(value))
  return Buffer.concat([Buffer.from(`${disposition}${type ? `Content-Type: ${type}\r\n` : ''}\r\n`), content])
}
