import { codeOf } from '../base/failure.js'
import { Malformed } from './malformed.js'

/** What a byte-order mark becomes when it is read in the wrong order. The charset `utf-16` means little-endian. */
const SWAPPED_MARK = '\ufffe'

/** The text of a body in the charset that it declares, without a byte-order mark. Other bytes are refused. */
export function decodeCharset(bytes: Buffer, charset = 'utf-8'): string {
  let text: string
  try {
    text = new TextDecoder(charset, { fatal: true }).decode(bytes)
  } catch (error) {
    const name = charset.slice(0, 40).toUpperCase()
    const isUnknown = codeOf(error) === 'ERR_ENCODING_NOT_SUPPORTED'
    throw new Malformed(isUnknown ? `its charset ${name} is not known; send UTF-8` : `it is not valid ${name}`)
  }
  if (text.startsWith(SWAPPED_MARK)) throw new Malformed('its byte order is not that of its charset; send UTF-8')
  return text
}

/** The charset that an XML document names itself, by a byte-order mark or in its declaration. */
export function charsetOfXml(bytes: Buffer): string | undefined {
  const start = bytes.toString('latin1', 0, 200)
  if (start.startsWith('\xff\xfe')) return 'utf-16le'
  if (start.startsWith('\xfe\xff')) return 'utf-16be'
  const declared = /^<\?xml\s[^>]*?encoding\s*=\s*["']([\w.-]+)/.exec(start)?.[1]
  // What could be read here is not UTF-16, though a writer that wrote to a string says so.
  return declared?.toLowerCase().startsWith('utf-16') ? undefined : declared
}

/** Binary data as text with one character for each byte, so that its length is its size. */
export const fromBinary = (bytes: Buffer): string => bytes.toString('latin1')

export const toBinary = (text: string): Buffer => Buffer.from(text, /[\u0100-\uffff]/.test(text) ? 'utf8' : 'latin1')
