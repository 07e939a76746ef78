import { encodePercent } from '../../wire/percent.js'
import { maskValue } from './mask-json.js'
import { aliasOfParameter, decodedField, type Masking } from './mask-text.js'

/** Masks a query or a form, and leaves the spelling of its other pairs as it is. */
export function maskPairs(text: string, place: 'query' | 'form', masking: Masking): string {
  const { names, aliases } = masking
  const pairs = text.split('&').map((pair) => {
    const [rawName = '', raw] = pair.split(/=(.*)/s)
    if (raw === undefined) return aliases.replaceKnown(pair)
    const [name, value] = [decodedField(rawName), decodedField(raw)]
    const isSecret = place === 'query' ? names.isParameter(name) : names.isMember(name, value)
    if (isSecret) return `${rawName}=${aliasOfParameter(name, raw, masking)}`
    const masked = maskValue(value, masking)
    // A client may leave the `+` in a secret unescaped, so the text is also searched as it was written.
    return `${rawName}=${masked === value ? aliases.replaceKnown(raw) : encodePercent(masked)}`
  })
  return pairs.join('&')
}
