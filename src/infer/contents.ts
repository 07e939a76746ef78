import { plainName } from '../base/words.js'
import type { Content } from '../model/declared.js'
import { propertiesOf } from '../schema/flatten.js'
import { isBinary } from '../wire/multipart.js'
import { isJsonContent, type Operation } from './operation.js'
import { itemsOf } from './schemas.js'

// An upload's bytes are kept in one more field of its record, and served from there.

export const CONTENT_FIELD = 'stored_content'

const OF_CONTENT = /^(contents?|download|raw|data|file|media|value|blob|binary|bytes)$/

const holdsBytes = (content: Content): boolean =>
  !/form/i.test(content.mediaType) &&
  (content.schema ? isBinary(content.schema) : !isJsonContent(content) && !/^text\/|xml/i.test(content.mediaType))

export const givesBytes = ({ method, success }: Operation): boolean =>
  method === 'GET' && success !== undefined && success.content.some(holdsBytes)

export const takesBytes = ({ method, declared: { body } }: Operation): boolean =>
  ['PUT', 'POST'].includes(method) && body?.content[0] !== undefined && body.content.every(holdsBytes)

/** The part of a multipart request that holds its one file. */
export function filePartOf({ declared }: Operation): string | undefined {
  const form = declared.body?.content.find(({ mediaType }) => /^multipart\/form-data/i.test(mediaType))?.schema
  const [only, other] = [...propertiesOf(form ?? {})].filter(([, schema]) => isBinary(schema) && !itemsOf(schema))
  return other ? undefined : only?.[0]
}

export const namesContent = ({ segments }: Operation): boolean => OF_CONTENT.test(plainName(segments.at(-1) ?? ''))
