import { createReadStream } from 'node:fs'
import { codeOf, Failure, messageOf } from '../base/failure.js'

/** The archives that are mistaken for a HAR file, by their first bytes in hexadecimal. */
const ARCHIVES = [
  { start: /^504b0[357]/, kind: 'a zip archive', hint: 'Unzip it into a folder, and name the .har file in there.' },
  { start: /^1f8b/, kind: 'compressed with gzip', hint: 'Unpack it with gunzip, and name the file that comes out.' },
  { start: /^78(?:9c|da)/, kind: 'compressed with zlib', hint: 'Save it from mitmproxy as .har, not as .zhar.' },
]

/** The encodings that a byte-order mark declares. PowerShell's `>` writes UTF-16. */
const MARKED_ENCODINGS: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' }

/** The text of a file, a piece at a time and without a byte-order mark. */
export async function* piecesOf(file: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined
  try {
    for await (const bytes of createReadStream(file) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder(encodingOf(file, bytes))
      yield decoder.decode(bytes, { stream: true })
    }
  } catch (error) {
    if (error instanceof Failure) throw error
    if (codeOf(error) === 'ENOENT') throw new Failure(`There is no file ${file}.`, 'Check the name and the folder.')
    if (codeOf(error) === 'EISDIR') throw new Failure(`${file} is a folder.`, 'Name a .har file in it.')
    throw new Failure(`Cannot read ${file}: ${messageOf(error)}`, 'Name a file that you may read.')
  }
}

function encodingOf(file: string, first: Buffer): string {
  const start = first.toString('hex', 0, 4)
  const archive = ARCHIVES.find((candidate) => candidate.start.test(start))
  if (archive) throw new Failure(`${file} is ${archive.kind}, not a HAR file.`, archive.hint)
  return MARKED_ENCODINGS[start.slice(0, 4)] ?? 'utf-8'
}
