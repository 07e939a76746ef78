import { type JsonObject, own } from '../base/json.js'
import type { WriteContext } from '../engine/context.js'
import { withFilesStored } from '../engine/inline-files.js'
import { fileFieldsOf, isFile } from '../model/files.js'
import type { Shape } from '../model/resources.js'
import { contentOfSample, isSampleFile } from '../schema/samples/files.js'

/** The values with each file among them stored. A sample comes with no content, and is given its own. */
export function withContent(context: WriteContext, shape: Shape, values: JsonObject): Promise<JsonObject> {
  const samples = fileFieldsOf(shape).flatMap(({ name }) => {
    const file = own(values, name)
    return isFile(file) && isSampleFile(file) && !('base64' in file)
      ? [[name, { ...file, base64: contentOfSample(file).toString('base64') }] as const]
      : []
  })
  return withFilesStored(context, shape, { ...values, ...Object.fromEntries(samples) })
}
