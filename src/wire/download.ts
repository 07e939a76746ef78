import { encodePercent, tryDecodePercent } from './percent.js'

/** The first and the last byte of a range. */
export interface ByteRange {
  readonly first: number
  readonly last: number
}

/**
 * The bytes that a `Range` header asks for (RFC 9110, section 14). One that is not a single range of bytes gives
 * `undefined`, since a server may answer it with the whole.
 */
export function rangeIn(header: string | undefined, size: number): ByteRange | 'unsatisfiable' | undefined {
  const [, from = '', to = ''] = /^bytes=\s*(\d*)-(\d*)$/i.exec(header ?? '') ?? []
  if (from === '' && to === '') return undefined
  if (from === '') {
    if (Number(to) === 0) return 'unsatisfiable'
    return size === 0 ? undefined : { first: Math.max(0, size - Number(to)), last: size - 1 }
  }
  const [first, last] = [Number(from), to === '' ? Number.POSITIVE_INFINITY : Number(to)]
  if (last < first) return undefined
  return first < size ? { first, last: Math.min(last, size - 1) } : 'unsatisfiable'
}

/** The `Content-Disposition` that makes a browser save a reply under this name (RFC 6266). */
export function attachmentNamed(name: string): string {
  // Marks that turn the direction of text can make one extension look like another.
  const shown = name.replace(/[\p{Cc}\p{Bidi_Control}/\\]/gu, '_')
  const plain = shown.replace(/[^ -~]|["%;]/gu, '_')
  const exact = encodePercent(shown).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`)
  return `attachment; filename="${plain}"${plain === shown ? '' : `; filename*=UTF-8''${exact}`}`
}

/** The name that a `Content-Disposition` gives (RFC 6266). */
export function nameOfAttachment(disposition: string): string | undefined {
  const [, encoded] = /;\s*filename\*=utf-8'[^']*'([^;\s]*)/i.exec(disposition) ?? []
  if (encoded !== undefined) return tryDecodePercent(encoded)
  const [, quoted, token] = /;\s*filename=(?:"((?:[^"\\]|\\.)*)"|([^;\s]*))/i.exec(disposition) ?? []
  return quoted?.replace(/\\(.)/g, '$1') ?? token
}
