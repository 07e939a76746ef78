import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync } from 'node:fs'
import { codeOf, Failure, messageOf } from './failure.js'
import { showSize } from './quantity.js'

const LARGEST_FILE = 256 * 1024 ** 2

const SAVE_AS_UTF8 = 'Save it as plain text, in UTF-8.'

/** The text of a file as an editor would show it: no byte-order mark, and `\n` at the end of each line. */
export function readTextFile(file: string): string {
  return decodeText(readBytes(file), file)
}

export function decodeText(bytes: Uint8Array, file: string): string {
  const text = decode(bytes, file)
  if (text.includes('\0')) throw new Failure(`${file} is not a text file.`, SAVE_AS_UTF8)
  // DOS ends a file with Ctrl-Z, and joining files can leave two marks at the start.
  const bare = (text.endsWith('\x1a') ? text.slice(0, -1) : text).replace(/^\uFEFF+/, '')
  return bare.includes('\r') ? bare.replace(/\r\r\n|\r\n?/g, '\n') : bare
}

function readBytes(file: string): Buffer {
  try {
    if (statSync(file).size <= LARGEST_FILE) return readFileSync(file)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw new Failure(`There is no file ${file}.`, 'Check the name and the folder.')
    if (codeOf(error) === 'EISDIR') throw new Failure(`${file} is a folder.`, 'Name a file in it.')
    throw new Failure(`Cannot read ${file}: ${messageOf(error)}`, 'Name a file that you may read.')
  }
  throw new Failure(`${file} is larger than ${showSize(LARGEST_FILE)}.`, 'Name a smaller file.')
}

function decode(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes)
  if (encoding !== 'utf-8') return new TextDecoder(encoding).decode(bytes)
  if (isUtf8(bytes)) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString()
  if (bytes.includes(0)) throw new Failure(`${file} is not a text file.`, SAVE_AS_UTF8)
  // The older code pages cannot be told apart, and a wrong guess would change names and values unseen.
  const [before = ''] = new TextDecoder().decode(bytes).split('\uFFFD', 1)
  throw new Failure(
    `${file} is not UTF-8: line ${before.split('\n').length} has a character in another encoding, such as Windows-1252.`,
    SAVE_AS_UTF8,
  )
}

// Without a mark, UTF-16 shows in the zero that goes with each ASCII character.
function encodingOf([a, b, c, d]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le'
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be'
  return 'utf-8'
}
