import type { IncomingMessage, OutgoingMessage } from 'node:http'
import { decompress, type Seen, tooLarge } from '../wire/content-coding.js'
import { pairsOf } from '../wire/raw-headers.js'

/**
 * The body of a request or reply that passes through the proxy. It is buffered until `sendTo`, and a copy is kept for
 * the checks while its size is within `ceiling`.
 */
export class Body {
  state: 'coming' | 'whole' | 'too large' | 'cut short' = 'coming'
  /** How many bytes have come so far. */
  size = 0
  /** Resolves once it is no longer `coming`. */
  readonly settled: Promise<void>
  #chunks: Buffer[] = []
  #isHeld = true

  constructor(
    private readonly message: IncomingMessage,
    private readonly ceiling: number,
  ) {
    this.settled = new Promise((resolve) => {
      const settle = (state: Body['state']): void => {
        if (this.state === 'coming') this.state = state
        resolve()
      }
      message.on('end', () => settle('whole')).on('close', () => settle('cut short'))
      message.on('data', (chunk: Buffer) => {
        this.size += chunk.length
        if (this.#isHeld || this.size <= ceiling) this.#chunks.push(chunk)
        if (this.size <= ceiling) return
        if (this.#isHeld) message.pause()
        else this.#chunks = []
        settle('too large')
      })
    })
  }

  /** The bytes that are held, as they came. */
  get held(): Buffer {
    return Buffer.concat(this.#chunks)
  }

  /** Writes what is held, then the rest as it comes, then the trailers. */
  sendTo(target: OutgoingMessage): void {
    const { message } = this
    const finish = (): void => {
      if (message.rawTrailers.length > 0) target.addTrailers(pairsOf(message.rawTrailers))
      target.end()
    }
    for (const chunk of this.#chunks) target.write(chunk)
    this.#release()
    if (message.readableEnded) finish()
    else {
      if (this.size === 0) target.flushHeaders()
      message.on('end', finish).pipe(target, { end: false })
    }
  }

  /** Reads the rest of the body and drops it, so that its sender can finish and read the response. */
  discard(): void {
    this.#release()
    this.message.unpipe().resume()
  }

  #release(): void {
    this.#isHeld = false
    if (this.state === 'too large') this.#chunks = []
  }

  /** The body with its `Content-Encoding` undone, or why it cannot be read. `ceiling` limits the decoded size too. */
  async seen(): Promise<Seen> {
    if (this.state !== 'whole') return this.state === 'too large' ? tooLarge(this.ceiling) : { unseen: 'had not ended' }
    return decompress(this.held, this.message.headers['content-encoding'], this.ceiling)
  }
}
