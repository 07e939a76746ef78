import { readFileSync, statSync } from 'node:fs'
import { codeOf, Failure, messageOf } from './failure.js'
import { showSize } from './quantity.js'

const LARGEST_FILE = 256 * 1024 ** 2

const SAVE_AS_UTF8 = 'Save it as plain text, in UTF-8.'

/** The encodings that a byte-order mark declares, by its bytes in hexadecimal. Any other file is UTF-8. */
const MARKED_ENCODINGS: Readonly<Record<string, string>> = { fffe: 'UTF-16LE', feff: 'UTF-16BE' }

/** What old tools leave in a file. It is refused, since it would be read as content or as a blank line. */
const STRAYS = [
  { stray: '\x1a', name: 'a Ctrl-Z character', hint: 'Remove it.' },
  { stray: '\r\r\n', name: 'a doubled carriage return', hint: 'Save it with LF or CRLF at the end of each line.' },
]

/** The text of a file as an editor would show it: no byte-order mark, and `\n` at the end of each line. */
export function readTextFile(file: string): string {
  return decodeText(readBytes(file), file)
}

/** The text of a file's bytes. No encoding is guessed, since a wrong guess would change names and values unseen. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = MARKED_ENCODINGS[Buffer.from(bytes.subarray(0, 2)).toString('hex')] ?? 'UTF-8'
  let text: string
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    throw undecodable(file, encoding, new TextDecoder(encoding).decode(bytes))
  }
  if (text.includes('\0')) throw undecodable(file, encoding, text)
  for (const { stray, name, hint } of STRAYS) {
    if (text.includes(stray)) throw new Failure(`${file} has ${name} on line ${lineOf(stray, text)}.`, hint)
  }
  return text.replace(/\r\n?/g, '\n')
}

export function readBytes(file: string): Buffer {
  try {
    if (statSync(file).size <= LARGEST_FILE) return readFileSync(file)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw new Failure(`There is no file ${file}.`, 'Check the name and the folder.')
    if (codeOf(error) === 'EISDIR') throw new Failure(`${file} is a folder.`, 'Name a file in it.')
    throw new Failure(`Cannot read ${file}: ${messageOf(error)}`, 'Name a file that you may read.')
  }
  throw new Failure(`${file} is larger than ${showSize(LARGEST_FILE)}.`, 'Name a smaller file.')
}

/** Says why a file cannot be read. `text` has U+FFFD in place of the bytes that the encoding does not allow. */
function undecodable(file: string, encoding: string, text: string): Failure {
  if (text.includes('\0'))
    return new Failure(
      `${file} is not a text file, or is in UTF-32, or in UTF-16 with no byte-order mark.`,
      SAVE_AS_UTF8,
    )
  const line = lineOf('\uFFFD', text)
  const cause = encoding === 'UTF-8' ? 'a character in another encoding, such as Windows-1252' : 'half a character'
  return new Failure(`${file} is not ${encoding}: line ${line} has ${cause}.`, SAVE_AS_UTF8)
}

const lineOf = (part: string, text: string): number => text.slice(0, text.indexOf(part)).split(/\r\n?|\n/).length
