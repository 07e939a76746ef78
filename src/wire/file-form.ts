import { isUtf8 } from 'node:buffer'
import type { Awaitable } from '../base/awaitable.js'
import { type Json, stringifyJson } from '../base/json.js'
import { remember } from '../base/memo.js'
import type { FileDescription } from '../model/files.js'
import type { Schema } from '../model/schema.js'
import { propertiesOf } from '../schema/flatten.js'
import type { Sent } from './field.js'
import { FormFields } from './form.js'
import { readJson } from './json-text.js'
import { type Ceilings, Malformed } from './malformed.js'
import { essenceOf, isJsonType } from './media-type.js'
import { type ByteSource, framed, type PartHead, piecesOf, quoted } from './parts.js'
import { toText } from './text-value.js'

/** Where a file's content goes as it arrives. */
export interface FileSink {
  write(bytes: Buffer): Awaitable<void>
  /** Gives the field's value. */
  end(description: FileDescription): Awaitable<Json>
}

/** What the reader of a body does with its content. Each may throw, to stop the reading. */
export interface FormReceiver {
  sinkFor(name: string, schema: Schema): FileSink
  /** Hears of the bytes of each part that is no file of the schema. */
  count(size: number): void
}

/** A part that is being read. It ends with no value if it counts as not sent. */
interface Reading {
  write(bytes: Buffer): Awaitable<unknown>
  end(): Awaitable<Sent | undefined>
}

const LONGEST_TYPE = 255

/** Reads a multipart body for a shape that has files. Only its other fields are held in memory. */
export async function decodeFileForm(
  source: ByteSource,
  contentType: string,
  schema: Schema,
  receiver: FormReceiver,
  ceilings: Ceilings,
): Promise<Json> {
  const readings = new Map<PartHead, Reading>()
  const begin = (head: PartHead): Reading => {
    const member = propertiesOf(schema).get(head.name)
    if (head.filename === undefined || (member && !member.file)) return readingOfField(head, receiver, ceilings)
    // A file that is unknown, or the server's own, is passed over. The rule for unknown fields still sees its name.
    if (!member || member.readOnly) return { write: ({ length }) => receiver.count(length), end: () => '' }
    return readingOfFile(head, receiver.sinkFor(head.name, member))
  }
  for await (const { head, bytes } of piecesOf(source, contentType, ceilings))
    await remember(readings, head, begin).write(bytes)
  const fields = new FormFields({ schema }, ceilings)
  for (const [{ name }, reading] of readings) {
    const sent = await reading.end()
    if (sent !== undefined) fields.named(name).sent.push(sent)
  }
  return fields.read()
}

function readingOfField({ mediaType, filename }: PartHead, receiver: FormReceiver, ceilings: Ceilings): Reading {
  const pieces: Buffer[] = []
  return {
    write(bytes) {
      receiver.count(bytes.length)
      pieces.push(Buffer.from(bytes))
    },
    end() {
      const bytes = Buffer.concat(pieces)
      if (!isUtf8(bytes))
        throw new Malformed(`a part that is no file${filename ? ' of the contract' : ''} is not valid UTF-8`)
      return isJsonType(mediaType) ? { value: readJson(bytes.toString(), ceilings) } : bytes.toString()
    },
  }
}

function readingOfFile({ filename: name = '', mediaType }: PartHead, sink: FileSink): Reading {
  const type =
    (mediaType.length <= LONGEST_TYPE && !mediaType.includes('*') && essenceOf(mediaType)) || 'application/octet-stream'
  let size = 0
  return {
    write(bytes) {
      size += bytes.length
      return sink.write(bytes)
    },
    // A browser sends an empty part with an empty name where no file was chosen.
    end: async () => (name === '' && size === 0 ? undefined : { value: await sink.end({ name, type, size }) }),
  }
}

/** A file to send. */
export interface FilePart {
  readonly name: string
  readonly type: string
  readonly bytes: Buffer
}

/** Writes a multipart body. A scalar is written as text, and any other value as JSON. */
export function encodeFileForm(
  fields: readonly (readonly [string, Json])[],
  files: readonly (readonly [string, FilePart])[],
): { contentType: string; body: Buffer } {
  const part = (name: string, rest: string, content: Buffer | string): Buffer =>
    Buffer.concat([
      Buffer.from(`Content-Disposition: form-data; name=${quoted(name)}${rest}\r\n\r\n`),
      Buffer.from(content),
    ])
  return framed([
    ...fields.map(([name, value]) =>
      typeof value === 'object'
        ? part(name, '\r\nContent-Type: application/json', stringifyJson(value))
        : part(name, '', toText(value)),
    ),
    ...files.map(([name, file]) =>
      part(name, `; filename=${quoted(file.name)}\r\nContent-Type: ${file.type}`, file.bytes),
    ),
  ])
}
