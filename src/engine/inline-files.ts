// Files as JSON holds them, in a data file or a request of the console: `{ name, type, base64 }`.
import { Failure } from '../base/failure.js'
import { isList, isObject, type Json, type JsonObject, own, setOwn } from '../base/json.js'
import { showSize } from '../base/quantity.js'
import { resourcesOf } from '../model/contract.js'
import { describeFile, fileFieldsOf } from '../model/files.js'
import type { Shape } from '../model/resources.js'
import type { Reader } from '../store/store.js'
import { type Engine, pointerIn, type WriteContext } from './context.js'
import { isStoredFile, type StoredFile } from './files.js'
import { invalid, Refusal } from './refusal.js'
import { Upload } from './upload.js'

/** The most content that is put into JSON. A store may have far more than fits in memory. */
const MOST_INLINED = 64 * 1024 * 1024

const TOO_MUCH = new Failure(
  `The records have more than ${showSize(MOST_INLINED)} of files, which is too much to save or restore as JSON.`,
  'Run the mock with --db, and use "ninefold dump" and "ninefold load".',
)

/** A file's whole content, in base64. */
export async function base64Of(reader: Reader, { key, size }: StoredFile): Promise<string> {
  const chunks: Uint8Array[] = []
  for (let offset = 0; offset < size; ) {
    const chunk = await reader.chunkAt(key, offset)
    if (!chunk) throw new Refusal('not found', 'A file has just been replaced or deleted. Try again.')
    chunks.push(chunk.bytes)
    offset += chunk.bytes.length
  }
  return Buffer.concat(chunks).toString('base64')
}

/** Writes the content of each file into the records of `data`, which come from the store and only describe them. */
export async function inlineFiles({ contract, store }: Engine, data: JsonObject): Promise<void> {
  const places = resourcesOf(contract).flatMap((resource) => {
    const records = own(data, resource.name)
    return fileFieldsOf(resource).flatMap(({ name }) =>
      (isList(records) ? records : []).filter(isObject).flatMap((record) => {
        const file = own(record, name)
        return isStoredFile(file) ? [{ record, name, file }] : []
      }),
    )
  })
  if (places.reduce((sum, { file }) => sum + file.size, 0) > MOST_INLINED)
    throw new Refusal('too large', `${TOO_MUCH.message} ${TOO_MUCH.hint}`, { cause: TOO_MUCH })
  for (const { record, name, file } of places)
    setOwn(record, name, { ...describeFile(file), base64: await base64Of(store.reader, file) })
}

/** The values, with each file among them stored. Its `size` follows from its content. */
export async function withFilesStored(context: WriteContext, shape: Shape, values: JsonObject): Promise<JsonObject> {
  const files: [string, Json][] = []
  for (const field of fileFieldsOf(shape)) {
    const given = own(values, field.name) ?? null
    if (given === null) continue
    const refusal = (message: string): Refusal => invalid([{ path: pointerIn(context, [field.name]), message }])
    const { name, type, base64 } = isObject(given) ? given : {}
    if (typeof name !== 'string' || typeof type !== 'string' || typeof base64 !== 'string')
      throw refusal('must be a file: an object with its "name", its "type", and its content as "base64"')
    const bytes = Buffer.from(base64, 'base64')
    if (bytes.toString('base64') !== base64.replace(/\s/g, '')) throw refusal('has content that is not padded base64')
    const upload = new Upload(context.engine, context.store)
    await upload.write(bytes)
    files.push([field.name, await upload.end({ name, type, size: bytes.length })])
  }
  return files.length === 0 ? values : { ...values, ...Object.fromEntries(files) }
}
