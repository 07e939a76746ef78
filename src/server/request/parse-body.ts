import type { Json } from '../../base/json.js'
import { Refusal } from '../../engine/refusal.js'
import type { Content } from '../../model/declared.js'
import { decodeBody, Malformed } from '../../wire/body.js'
import { contentFor } from '../../wire/media-type.js'
import type { Ceilings } from '../ceilings.js'
import type { Exchange } from '../exchange.js'

/** The body's value, and which of `contents` it is. */
export async function parseBody(
  exchange: Exchange,
  contents: readonly Content[],
  ceilings: Ceilings,
): Promise<{ value: Json; content: Content }> {
  const contentType = exchange.headers['content-type'] ?? 'application/octet-stream'
  const content = contentFor(contents, contentType)
  if (!content) {
    const types = contents.map(({ mediaType }) => mediaType)
    throw new Refusal('wrong media type', `Send the body with the Content-Type ${types.join(' or ')}.`, {
      headers: { Accept: types.join(', ') },
    })
  }
  const bytes = exchange.body ?? Buffer.alloc(0)
  try {
    const value = await decodeBody(bytes, contentType, content, ceilings)
    exchange.parsed = value
    return { value, content }
  } catch (error) {
    throw error instanceof Malformed ? new Refusal('malformed', error.message) : error
  }
}
