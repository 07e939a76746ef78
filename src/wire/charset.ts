import { isUtf8 } from 'node:buffer'
import { codeOf } from '../base/failure.js'
import { Malformed } from './malformed.js'

const REPLACEMENT = '\ufffd'

/** The text that bytes hold, without a byte-order mark. Bytes that the charset does not allow are refused. */
export function decodeCharset(bytes: Buffer, declared = 'utf-8'): string {
  const charset = markedCharset(bytes) ?? declared.toLowerCase()
  if (charset === 'utf-8') {
    const text = markedCharset(bytes) ? bytes.toString('utf8', 3) : bytes.toString()
    if (!text.includes(REPLACEMENT) || isUtf8(bytes)) return text
  }
  try {
    return new TextDecoder(charset, { fatal: true }).decode(bytes)
  } catch (error) {
    const name = charset.slice(0, 40).toUpperCase()
    const isUnknown = codeOf(error) === 'ERR_ENCODING_NOT_SUPPORTED'
    throw new Malformed(isUnknown ? `its charset ${name} is not known; send UTF-8` : `it is not valid ${name}`)
  }
}

function markedCharset(bytes: Buffer): string | undefined {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return 'utf-8'
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le'
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : undefined
}

/** Binary data is held as text with one character for each byte, so that its length is its size. */
export const fromBinary = (bytes: Buffer): string => bytes.toString('latin1')

export const toBinary = (text: string): Buffer => Buffer.from(text, /[\u0100-\uffff]/.test(text) ? 'utf8' : 'latin1')
