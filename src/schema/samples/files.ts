import { createHash } from 'node:crypto'
import type { Random } from '../../base/random.js'
import type { FileDescription } from '../../model/files.js'
import type { FileBounds } from '../../model/schema.js'

const PREFIX = 'sample-'
const IN_RANGE = new Map(Object.entries({ image: 'png', text: 'plain', audio: 'mpeg', video: 'mp4', font: 'woff2' }))

/** The length after which a sample's content repeats. It is prime, so that pieces in a wrong order never fit. */
const PERIOD = 4093

/** What a careless reader of multipart, or a store of text, would spoil. */
const AWKWARD = Buffer.from('\r\n--\0\xff', 'latin1')

/** A media type in a range such as `image/*`, or else the type itself. */
export const typeIn = (range: string): string =>
  range.replace(/^(.*)\/\*$/, (_, kind: string) => `${kind}/${IN_RANGE.get(kind) ?? 'octet-stream'}`)

/** A small file within the bounds. */
export function sampleFile(
  { least = 0, most = Number.POSITIVE_INFINITY, types }: FileBounds,
  random: Random,
): FileDescription {
  const type = typeIn(random.pick(types ?? ['application/octet-stream']))
  const extension = /^\w+\/(?!plain)(\w{2,5})$/.exec(type)?.[1] ?? (type.startsWith('text/') ? 'txt' : 'bin')
  return {
    name: `${PREFIX}${random.text(8)}.${extension}`,
    type,
    size: Math.max(least, Math.min(most, random.integer(16, 200))),
  }
}

export const isSampleFile = ({ name }: FileDescription): boolean => name.startsWith(PREFIX)

/** The content of a sample. It follows from the description, so that nobody has to remember it. */
export function contentOfSample({ name, type, size }: FileDescription): Buffer {
  const pattern = createHash('shake256', { outputLength: PERIOD })
    .update(JSON.stringify([name, type, size]))
    .digest()
  AWKWARD.copy(pattern, 8)
  return Buffer.alloc(size, pattern)
}
