import { isObject, type Json, own } from '../../base/json.js'
import { toPointer } from '../../base/pointer.js'
import { inputAt } from '../../expr/declared-bodies.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { isFile, MULTIPART, takesFiles } from '../../model/files.js'
import type { Schema } from '../../model/schema.js'
import { propertiesOf } from '../../schema/flatten.js'
import { decodeFileForm, type FormReceiver } from '../../wire/file-form.js'
import { CEILINGS } from '../../wire/malformed.js'
import { essenceOf } from '../../wire/media-type.js'
import { type HttpRequest, headerOf } from './message.js'
import type { Refusal } from './verdict.js'

export const isUpload = (endpoint: Endpoint, request: HttpRequest): boolean =>
  takesFiles(endpoint) && essenceOf(headerOf(request, 'content-type') ?? '') === MULTIPART

/** Reads a multipart body, with each file as its description. `size` is how much of it counts against `Body size`. */
export async function readUpload(request: HttpRequest, schema: Schema): Promise<{ input: Json; size: number }> {
  let size = 0
  const receiver: FormReceiver = {
    count(more) {
      size += more
    },
    sinkFor: (_, { file }) => ({
      write: ({ length }) => receiver.count(file?.most === undefined ? length : 0),
      end: (description) => description,
    }),
  }
  const input = await decodeFileForm(
    [request.body],
    headerOf(request, 'content-type') ?? '',
    schema,
    receiver,
    CEILINGS,
  )
  return { input, size }
}

/**
 * The refusals that a request's files allow, besides those of their schema. A service may call a file above its bound
 * `too large`. It refuses a description that comes without content, unless it is that of the stored file.
 */
export function refusalsOfFiles(endpoint: Endpoint, schema: Schema, input: Json, isUploaded: boolean): Refusal[] {
  return [...propertiesOf(schema)].flatMap(([name, { file, readOnly, at }]): Refusal[] => {
    const sent = isObject(input) ? own(input, name) : undefined
    if (!file || readOnly || !isFile(sent)) return []
    const claim = {
      check: 'invalid_value_accepted',
      subject: `${name} of ${nameOf(endpoint)}`,
      at,
      optional: true,
    } as const
    const path = toPointer([...inputAt(endpoint), name])
    if (!isUploaded) return [{ ...claim, error: 'invalid', why: `${name} has no content`, path }]
    return sent.size > (file.most ?? sent.size)
      ? [{ ...claim, error: 'too large', why: `${name} has ${sent.size} bytes` }]
      : []
  })
}
