import { promisify } from 'node:util'
import { brotliDecompress, inflateRaw, unzip } from 'node:zlib'
import { codeOf } from '../base/failure.js'
import { showSize } from '../base/quantity.js'
import { tokensOf } from './raw-headers.js'

/** A body that can be read, or why it cannot, as in "its body is larger than 8 MiB". */
export type Seen = Buffer | { readonly unseen: string; readonly cause?: 'size' | 'coding' | 'damage' }

type Decoder = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>

const [unwrap, inflateBare] = [promisify(unzip), promisify(inflateRaw)]

const DECODERS = new Map<string, Decoder>([
  ['identity', async (bytes) => bytes],
  ['gzip', unwrap],
  ['x-gzip', unwrap],
  // Some servers leave out the zlib wrapper, whose first byte ends in 8.
  ['deflate', (bytes, options) => (((bytes[0] ?? 0) & 0x0f) === 8 ? unwrap : inflateBare)(bytes, options)],
  ['br', promisify(brotliDecompress)],
])

/** How many codings a body may have, since each may take as much work as a whole body. */
const MOST_CODINGS = 4

export const tooLarge = (ceiling: number): Seen => ({ unseen: `is larger than ${showSize(ceiling)}`, cause: 'size' })

/** A body with its `Content-Encoding` undone. `ceiling` limits the decoded size. */
export async function decompress(body: Buffer, contentEncoding: string | undefined, ceiling: number): Promise<Seen> {
  let bytes = body
  const codings = bytes.length === 0 ? [] : tokensOf(contentEncoding).reverse()
  if (codings.length > MOST_CODINGS)
    return { unseen: `has more than ${MOST_CODINGS} encodings of gzip, deflate or br`, cause: 'coding' }
  for (const coding of codings) {
    const decode = DECODERS.get(coding.toLowerCase())
    if (!decode) return { unseen: 'has an encoding other than gzip, deflate or br', cause: 'coding' }
    try {
      bytes = await decode(bytes, { maxOutputLength: ceiling })
    } catch (error) {
      return codeOf(error) === 'ERR_BUFFER_TOO_LARGE'
        ? tooLarge(ceiling)
        : { unseen: 'cannot be decompressed', cause: 'damage' }
    }
  }
  return bytes
}
