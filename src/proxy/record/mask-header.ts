import { keyInHeader } from '../../model/authentication.js'
import type { Header } from '../../wire/raw-headers.js'
import { looksRandom } from './aliases.js'
import { decoded, type Masking, maskText, maskUser } from './mask-text.js'

/** The headers that say how to read a message. A password that is an ordinary word must not change them. */
const FRAMING = /^(?:host|content-(?:type|length|encoding)|transfer-encoding)$/

const ANY_SCHEME = /^[a-z][\w-]{0,19} +(?=\S)/i
const USUAL_SCHEME = /^(?:Bearer|Basic|Token) +(?=\S)/i

export function maskHeader([name, value]: Header, masking: Masking): Header {
  return [name, maskedValue(name.toLowerCase(), value, masking)]
}

function maskedValue(name: string, value: string, masking: Masking): string {
  if (FRAMING.test(name)) return value
  if (name === 'cookie') return value.replace(/[^;\s][^;]*/g, (cookie) => maskCookie(cookie, masking))
  if (name === 'set-cookie') return value.replace(/^[^;]*/, (cookie) => maskCookie(cookie, masking))
  if (!masking.names.isParameter(name)) return maskText(value, masking)
  const place = masking.names.keyNamed(name)
  const scheme = (name.endsWith('authorization') ? ANY_SCHEME : USUAL_SCHEME).exec(value)?.[0] ?? ''
  const credential = (place?.prefix && keyInHeader(place, value)) || value.slice(scheme.length)
  const lead = value.slice(0, value.length - credential.length)
  return lead + (/^Basic /i.test(lead) ? maskBasic(credential, masking) : masking.aliases.ofSecret(credential))
}

/** Keeps a Basic credential valid. One that was not valid stays so. */
function maskBasic(credential: string, masking: Masking): string {
  const pair = /^[\w+/=-]+$/.test(credential) ? Buffer.from(credential, 'base64').toString() : ''
  if (!pair.includes(':')) return masking.aliases.ofSecret(credential)
  const masked = Buffer.from(maskUser(pair, masking)).toString('base64')
  masking.aliases.addSpelling(credential, masked)
  return masked
}

/** Every cookie is masked, but one such as `theme=light` is not looked for elsewhere. */
function maskCookie(cookie: string, { names, aliases }: Masking): string {
  const start = cookie.indexOf('=') + 1
  const name = cookie.slice(0, Math.max(0, start - 1)).trim()
  const value = decoded(
    cookie
      .slice(start)
      .trim()
      .replace(/^"(.*)"$/, '$1'),
  )
  const isSecret = names.isParameter(name) || looksRandom(value)
  return cookie.slice(0, start) + (isSecret ? aliases.ofSecret(value) : aliases.of(value))
}
