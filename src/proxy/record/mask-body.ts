import { isUtf8 } from 'node:buffer'
import { charsetOfXml, decodeCharset, fromBinary } from '../../wire/charset.js'
import { isFormType, isJsonType, isXmlType, parseMediaType } from '../../wire/media-type.js'
import { aliasOfMember, maskJson, startsAsJson } from './mask-json.js'
import { maskPairs } from './mask-pairs.js'
import { type Masking, maskText } from './mask-text.js'

const XML_ELEMENT = /(<([\w:.-]{1,100})(?:\s[^<>]*)?>)(?:<!\[CDATA\[([^\]]*)\]\]>|([^<]+))(?=<\/)/g
const XML_ATTRIBUTE = /(\s([\w:.-]{1,100})=)("[^"<]*"|'[^'<]*')/g

/** A body without its secrets. Text comes back as UTF-8, whatever its charset was. */
export function maskBody(bytes: Buffer, contentType: string, masking: Masking): Buffer {
  const type = parseMediaType(contentType)
  const boundary = type?.essence.startsWith('multipart/') ? type.parameters.get('boundary') : undefined
  if (boundary) return maskMultipart(bytes, boundary, masking)
  const text = textIn(bytes, type?.parameters.get('charset'))
  if (text !== undefined) return Buffer.from(maskDocument(text, contentType, masking))
  // JSON or a form with a stray byte still has its members.
  const binary = fromBinary(bytes)
  const isDocument = isJsonType(contentType) || isFormType(contentType) || isXmlType(contentType)
  return Buffer.from(
    isDocument ? maskDocument(binary, contentType, masking) : masking.aliases.replaceKnown(binary),
    'latin1',
  )
}

function textIn(bytes: Buffer, charset: string | undefined): string | undefined {
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString()
  try {
    return decodeCharset(bytes, charset ?? charsetOfXml(bytes))
  } catch {
    return undefined
  }
}

/** The content counts before the stated type, since `curl -d` calls JSON a form. */
function maskDocument(text: string, contentType: string, masking: Masking): string {
  if (startsAsJson(text)) {
    const masked = maskJson(text, masking)
    return isJson(masked) ? masked : masking.aliases.replaceKnown(masked)
  }
  if (isFormType(contentType)) return maskPairs(text, 'form', masking)
  if (isXmlType(contentType)) return maskText(maskXml(text, masking), masking)
  // Events, and the lines of a log, may have JSON after a label.
  return text.replace(/.+/g, (line) => {
    const start = line.search(/[{["]/)
    if (start === -1 || contentType.includes('html')) return maskText(line, masking)
    return maskText(line.slice(0, start), masking) + masking.aliases.replaceKnown(maskJson(line.slice(start), masking))
  })
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

function maskXml(text: string, { names, aliases }: Masking): string {
  return text
    .replace(XML_ELEMENT, (whole, tag: string, name: string, literal?: string, content?: string) => {
      const value = (literal ?? content ?? '').trim()
      return value !== '' && names.isMember(name, value) ? tag + aliasOfMember(value, aliases) : whole
    })
    .replace(XML_ATTRIBUTE, (whole, start: string, name: string, quoted: string) => {
      const value = quoted.slice(1, -1)
      return !name.startsWith('xmlns') && names.isMember(name, value) ? `${start}"${aliases.ofSecret(value)}"` : whole
    })
}

/** Masks each part where it stands. A parser would not give the bytes around the parts back. */
function maskMultipart(bytes: Buffer, boundary: string, masking: Masking): Buffer {
  const parts = fromBinary(bytes)
    .split(`--${boundary}`)
    .map((part) => {
      const [, head, content, end] = /^(.*?\r?\n\r?\n)(.*?)(\r?\n)?$/s.exec(part) ?? []
      if (head === undefined || content === undefined) return masking.aliases.replaceKnown(part)
      const name = /;\s*name="?([^";\r\n]*)/i.exec(head)?.[1] ?? ''
      const type = /^content-type:(.*)/im.exec(head)?.[1]?.trim() ?? ''
      const inner = Buffer.from(content, 'latin1')
      const masked = masking.names.isMember(name, content)
        ? aliasOfMember(inner.toString(), masking.aliases)
        : fromBinary(maskBody(inner, type, masking))
      return masking.aliases.replaceKnown(head) + masked + (end ?? '')
    })
  return Buffer.from(parts.join(`--${boundary}`), 'latin1')
}
