import { type Json, type JsonObject, own } from '../base/json.js'
import type { WriteContext } from '../engine/context.js'
import { isStoredFile } from '../engine/files.js'
import { Upload } from '../engine/upload.js'
import { fileFieldsOf, isFile } from '../model/files.js'
import type { Shape } from '../model/resources.js'
import { contentOfSample, isSampleFile } from '../schema/samples/files.js'

/**
 * The values with content stored for each new file among them: the `base64` that the console gives, or else that of a
 * sample.
 */
export async function withContent(
  { engine, store }: WriteContext,
  shape: Shape,
  values: JsonObject,
): Promise<JsonObject> {
  const files: [string, Json][] = []
  for (const field of fileFieldsOf(shape)) {
    const file = own(values, field.name)
    if (!isFile(file)) continue
    const [{ name, type }, given] = [file, own(file, 'base64')]
    const sample = isSampleFile(file) && !isStoredFile(own(values, field.name)) ? contentOfSample(file) : undefined
    const bytes = typeof given === 'string' ? Buffer.from(given, 'base64') : sample
    if (!bytes) continue
    const upload = new Upload(engine, store)
    await upload.write(bytes)
    files.push([field.name, await upload.end({ name, type, size: bytes.length })])
  }
  return { ...values, ...Object.fromEntries(files) }
}
