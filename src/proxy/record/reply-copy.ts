import type { IncomingMessage } from 'node:http'
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib'
import { decompress, type Seen, tooLarge } from '../../wire/content-coding.js'

/** A copy of a reply's body, taken as it passes and never larger than `ceiling`. */
export class ReplyCopy {
  /** How many bytes have come so far. */
  size = 0
  readonly #chunks: Buffer[] = []
  #hasEnded = false

  /** `separator` is what ends each item, if the reply is a stream. */
  constructor(
    private readonly reply: IncomingMessage,
    private readonly ceiling: number,
    private readonly separator: RegExp | undefined,
  ) {
    reply.on('end', () => {
      this.#hasEnded = true
    })
    reply.on('data', (chunk: Buffer) => {
      if (this.size < ceiling) this.#chunks.push(chunk.subarray(0, ceiling - this.size))
      this.size += chunk.length
    })
  }

  /** The decoded body. Of a stream that is too long or has not ended, it is the whole items at its start. */
  async seen(): Promise<Seen> {
    const { ceiling, separator } = this
    const [bytes, coding] = [Buffer.concat(this.#chunks), this.reply.headers['content-encoding']]
    if (this.#hasEnded && this.size <= ceiling) return decompress(bytes, coding, ceiling)
    if (!separator) return this.size > ceiling ? tooLarge(ceiling) : { unseen: 'had not ended' }
    try {
      // Half an item is dropped, since half a secret would not be recognised.
      const start = decodedStart(bytes, coding, ceiling)
      let end = 0
      for (const { index, 0: found } of start.toString('latin1').matchAll(separator)) end = index + found.length
      return start.subarray(0, end)
    } catch {
      return { unseen: 'cannot be decompressed' }
    }
  }
}

/** Decodes as much as has come of a compressed stream. */
function decodedStart(bytes: Buffer, coding: string | undefined, maxOutputLength: number): Buffer {
  if (coding === undefined || coding === 'identity') return bytes
  return coding === 'br'
    ? brotliDecompressSync(bytes, { finishFlush: constants.BROTLI_OPERATION_FLUSH, maxOutputLength })
    : unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength })
}
