import { entriesOf, isObject, type Json } from '../../base/json.js'
import { showSize } from '../../base/quantity.js'
import { type FileDescription, isFile } from '../../model/files.js'
import type { Schema } from '../../model/schema.js'
import { propertiesOf } from '../../schema/flatten.js'
import { contentOfSample } from '../../schema/samples/files.js'
import { encodeFileForm, type FilePart } from '../../wire/file-form.js'
import { essenceOf } from '../../wire/media-type.js'
import { Skip } from '../skip.js'

export const LARGEST_FILE = 16 * 1024 * 1024

export const TOO_LARGE_TO_SEND = `verify sends no file of more than ${showSize(LARGEST_FILE)}`

/** The multipart body for an input that has a file. Without one there is none, and the usual media type serves. */
export function uploadOf(schema: Schema, input: Json): { contentType: string; body: Buffer } | undefined {
  const fields: [string, Json][] = []
  const files: [string, FilePart][] = []
  for (const [name, value] of isObject(input) ? entriesOf(input) : []) {
    if (!propertiesOf(schema).get(name)?.file || !isFile(value)) fields.push([name, value])
    else if (value.size > LARGEST_FILE + 1) throw new Skip(TOO_LARGE_TO_SEND)
    else files.push([name, partFor(value)])
  }
  return files.length > 0 ? encodeFileForm(fields, files) : undefined
}

/** The nearest file that a part can carry unchanged, since the search for a rule's edge may give a description any values. */
function partFor({ name, type, size }: FileDescription): FilePart {
  const file = {
    name: name.replace(/["\\/\p{Cc}]/gu, '_'),
    type: essenceOf(type.replaceAll('*', 'x')) || 'application/octet-stream',
    size: Math.max(0, Math.floor(size)),
  }
  return { ...file, bytes: contentOfSample(file) }
}
