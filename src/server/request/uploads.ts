import { messageOf } from '../../base/failure.js'
import { type Path, toPointer } from '../../base/pointer.js'
import { showDuration, showSize } from '../../base/quantity.js'
import type { StoredFile } from '../../engine/files.js'
import { invalid, Refusal } from '../../engine/refusal.js'
import { LONGEST_UPLOAD, Upload } from '../../engine/upload.js'
import { inputAt } from '../../expr/declared-bodies.js'
import type { Endpoint } from '../../model/endpoints.js'
import { MULTIPART, takesFiles } from '../../model/files.js'
import type { StatedEndpoint } from '../../model/openness.js'
import type { Schema } from '../../model/schema.js'
import { tooLargeFor } from '../../schema/file-rules.js'
import { decodeFileForm, type FileSink, type FormReceiver } from '../../wire/file-form.js'
import { Malformed } from '../../wire/malformed.js'
import { essenceOf } from '../../wire/media-type.js'
import type { Exchange } from '../exchange.js'
import { tell } from '../log.js'
import type { Service } from '../service.js'
import type { Deadline } from './deadline.js'
import { inputSchemaOf } from './shaped-body.js'

/** How many bytes the boundaries and the headers of the parts may take, besides `Body size`. */
const FRAMING = 1024 * 1024

export const sendsFiles = ({ hasBody, headers }: Exchange, endpoint: Endpoint): boolean =>
  takesFiles(endpoint) && hasBody && essenceOf(headers['content-type'] ?? '') === MULTIPART

/** The files of one request, which go to the store as they arrive. */
export class Uploads implements FormReceiver {
  readonly #uploads = new Map<string, Upload>()
  readonly #files = new Map<string, StoredFile>()
  /** The bytes of the files that have a largest size of their own, and of all other parts. */
  readonly #sizes = { bounded: 0, other: 0 }

  constructor(
    private readonly service: Service,
    private readonly exchange: Exchange,
    private readonly endpoint: StatedEndpoint,
  ) {}

  /** Reads the body, and leaves its value and its files in the exchange. */
  async receive(deadline: Deadline | undefined): Promise<void> {
    const { service, exchange, endpoint } = this
    const { 'content-type': type = '', 'content-encoding': coding = 'identity' } = exchange.headers
    if (coding.toLowerCase() !== 'identity')
      throw new Refusal('wrong media type', 'Send a body that has files without a Content-Encoding.', {
        headers: { 'Accept-Encoding': 'identity' },
      })
    const schema = inputSchemaOf(service.engine.contract, endpoint, exchange.version)
    try {
      exchange.parsed = await decodeFileForm(this.#arriving(deadline), type, schema, this, service.ceilings)
      exchange.files = this.#files
    } catch (error) {
      throw error instanceof Malformed ? new Malformed(`The body cannot be read: ${error.message}.`) : error
    }
  }

  /** Removes the files that no record has come to hold. If that fails, the sweep of the store does it later. */
  async end(): Promise<void> {
    const { service, exchange } = this
    const onFailure = (error: unknown): void =>
      tell(service.log, 'error', `Cannot remove an upload yet: ${messageOf(error)}`, { id: exchange.id })
    await Promise.all([...this.#uploads.values()].map((upload) => upload.drop().catch(onFailure)))
  }

  count(size: number): void {
    this.#sizes.other += size
    if (this.#sizes.other > this.#bodySize) throw this.#tooLarge()
  }

  sinkFor(name: string, { file: { most } = {}, at }: Schema): FileSink {
    const place: Path = [...inputAt(this.endpoint), name]
    const refusal = (message: string): Refusal => invalid([{ path: toPointer(place), message }], { at })
    if (this.#uploads.has(name)) throw refusal('must be one file')
    const upload = new Upload(this.service.engine)
    this.#uploads.set(name, upload)
    let size = 0
    return {
      write: (bytes) => {
        size += bytes.length
        if (most === undefined) this.count(bytes.length)
        else if (size > most) throw refusal(tooLargeFor(most))
        else this.#sizes.bounded += bytes.length
        return upload.write(bytes)
      },
      end: async (description) => {
        this.#files.set(name, await upload.end(description))
        return description
      },
    }
  }

  get #bodySize(): number {
    return this.endpoint.limits.bodySize?.value ?? this.service.ceilings.bodySize
  }

  #tooLarge(): Refusal {
    const message = `Apart from files that have a largest size of their own, the body is larger than ${showSize(this.#bodySize)}.`
    return new Refusal('too large', message, { at: this.endpoint.limits.bodySize?.at })
  }

  /** The body as it arrives. Whatever is left of it when the reading stops is read and dropped. */
  async *#arriving(deadline: Deadline | undefined): AsyncGenerator<Buffer> {
    const { request, began } = this.exchange
    let wake = (): void => {}
    const onNews = (): void => wake()
    request.on('readable', onNews).on('close', onNews).on('error', onNews)
    deadline?.addEventListener('abort', onNews)
    try {
      for (let size = 0; ; ) {
        if (deadline?.reason) throw deadline.reason
        if (performance.now() - began > LONGEST_UPLOAD) throw late(`took longer than ${showDuration(LONGEST_UPLOAD)}`)
        const bytes = request.read() as Buffer | null
        if (bytes) {
          yield bytes
          size += bytes.length
          if (size > this.#sizes.bounded + this.#bodySize + FRAMING) throw this.#tooLarge()
        } else if (request.complete && request.readableLength === 0) return
        else if (request.destroyed) throw new Refusal('malformed', 'The connection closed before the body ended.')
        else
          await this.#patiently((resolve) => {
            wake = resolve
          })
      }
    } finally {
      request.off('readable', onNews).resume()
    }
  }

  #patiently(wait: (resolve: () => void) => void): Promise<void> {
    const { slowClient } = this.service.ceilings
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(late(`stood still for ${showDuration(slowClient)}`)), slowClient)
      wait(() => {
        clearTimeout(timer)
        resolve()
      })
    })
  }
}

const late = (how: string): Refusal => new Refusal('timed out', `The body ${how}, and nothing was changed.`)
