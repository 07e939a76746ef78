import { createHash } from 'node:crypto'
import { type Ceilings, Malformed, tooMany } from './malformed.js'
import { parseMediaType } from './media-type.js'
import { encodePercent } from './percent.js'

/** What the headers of one part of a multipart body say. */
export interface PartHead {
  readonly name: string
  /** Without its folders. */
  readonly filename: string | undefined
  /** In lower case, and without parameters. It is `text/plain` if the part names none. */
  readonly mediaType: string
}

/** Some of a part's bytes. Each part begins with an empty piece, and all its pieces have the same `head`. */
export interface Piece {
  readonly head: PartHead
  readonly bytes: Buffer
}

export type ByteSource = AsyncIterable<Buffer> | Iterable<Buffer>

/** Splits `multipart/form-data` as it arrives. It reads on only when the pieces so far have been taken. */
export async function* piecesOf(source: ByteSource, contentType: string, ceilings: Ceilings): AsyncGenerator<Piece> {
  const boundary = parseMediaType(contentType)?.parameters.get('boundary') ?? ''
  if (!/^[ !#-[\]-~]{1,200}$/.test(boundary)) throw new Malformed('its Content-Type names no usable boundary')
  const { Busboy } = await import('@fastify/busboy')
  const pieces: Piece[] = []
  let [isFinished, wake] = [false, (): void => {}]
  let failure: Malformed | undefined
  const fail = (error: Malformed): void => {
    failure ??= error
    wake()
  }
  const broken = (): void => fail(new Malformed('it is not multipart data that ends with the closing boundary'))
  const parser = new Busboy({
    headers: { 'content-type': `multipart/form-data; boundary="${boundary}"` },
    limits: { parts: ceilings.parameters },
    isPartAFile: () => true,
  })
    .on('file', (name, stream, filename, _encoding, mediaType) => {
      const head = { name: name ?? '', filename, mediaType }
      pieces.push({ head, bytes: Buffer.alloc(0) })
      stream.on('data', (bytes: Buffer) => pieces.push({ head, bytes })).on('error', broken)
    })
    .on('partsLimit', () => fail(tooMany(ceilings)))
    .on('error', broken)
    .on('finish', () => {
      isFinished = true
      wake()
    })
  /** Gives the parser something to do, and waits until it has done that, failed or found the closing boundary. */
  const step = async (work: () => void): Promise<Piece[]> => {
    if (!failure && !isFinished)
      await new Promise<void>((resolve) => {
        wake = resolve
        work()
      })
    if (failure) throw failure
    return pieces.splice(0)
  }
  for await (const bytes of source) yield* await step(() => parser.write(bytes, () => wake()))
  yield* await step(() => parser.end())
}

/** A name as a part's `Content-Disposition` has it. */
export const quoted = (name: string): string => `"${name.replace(/["\\\r\n]/g, encodePercent)}"`

/** The body that has these parts, each with its headers. */
export function framed(parts: readonly Buffer[]): { contentType: string; body: Buffer } {
  // No content can hold its own digest.
  const boundary = createHash('sha256').update(Buffer.concat(parts)).digest('hex').slice(0, 32)
  const pieces = parts.flatMap((part) => [Buffer.from(`--${boundary}\r\n`), part, Buffer.from('\r\n')])
  const body = Buffer.concat([...pieces, Buffer.from(`--${boundary}--\r\n`)])
  return { contentType: `multipart/form-data; boundary=${boundary}`, body }
}
