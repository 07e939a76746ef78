import { createHash } from 'node:crypto'
import type { Awaitable } from '../base/awaitable.js'
import { Random } from '../base/random.js'
import type { FileDescription } from '../model/files.js'
import type { Transaction } from '../store/store.js'
import type { Engine } from './context.js'
import type { StoredFile } from './files.js'
import { Refusal } from './refusal.js'

const CHUNK_SIZE = 512 * 1024

/** The longest that a request may take to send its files. */
export const LONGEST_UPLOAD = 3_600_000

/** How long an upload is kept if nothing ends it, as after a crash. It outlasts the request that it belongs to. */
const KEPT = LONGEST_UPLOAD + 600_000

/**
 * A file on its way into the store. Each chunk is a short write of its own, so that no lock waits for a client. It is
 * kept only if a record comes to hold it.
 */
export class Upload {
  /** Never from the engine's generator, whose seed may be known, and the same at every start. */
  readonly #key = Random.secure().text(32)
  readonly #hash = createHash('sha256')
  /** What has arrived of the next chunk. It is copied here, since a client may send a byte at a time. */
  readonly #buffer = Buffer.allocUnsafe(CHUNK_SIZE)
  #filled = 0
  #stored = 0

  /** With `transaction`, all chunks are written in that one, for content that is at hand already. */
  constructor(
    private readonly engine: Engine,
    private readonly transaction?: Transaction,
  ) {}

  async write(bytes: Buffer): Promise<void> {
    this.#hash.update(bytes)
    for (let taken = 0; taken < bytes.length; ) {
      const count = bytes.copy(this.#buffer, this.#filled, taken)
      taken += count
      this.#filled += count
      if (this.#filled === CHUNK_SIZE) await this.#flush()
    }
  }

  async end(description: FileDescription): Promise<StoredFile> {
    if (this.#filled > 0 || this.#stored === 0) await this.#flush()
    return { ...description, key: this.#key, digest: this.#hash.digest('base64url') }
  }

  /** Removes what was stored, unless a record holds it. */
  drop(): Promise<void> {
    return this.engine.store.write((transaction) => transaction.dropUpload(this.#key))
  }

  async #flush(): Promise<void> {
    const { store, clock } = this.engine
    const chunk = { file: this.#key, start: this.#stored, bytes: Buffer.from(this.#buffer.subarray(0, this.#filled)) }
    const expires = clock.now() + KEPT
    const add = (transaction: Transaction): Awaitable<boolean> => transaction.addChunk(chunk, expires)
    if (!(await (this.transaction ? add(this.transaction) : store.write(add))))
      throw new Refusal('timed out', 'The file took too long to arrive, and nothing was changed.')
    this.#stored += this.#filled
    this.#filled = 0
  }
}
