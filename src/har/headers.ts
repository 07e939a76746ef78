import type { Message } from './entry.js'
import { objectsOf, type Saved, textOf } from './saved.js'
import type { StringPool } from './string-pool.js'

export type Headers = Message['headers']

type CookieHeader = 'cookie' | 'set-cookie'

const separatorOf = (name: string): string => (name === 'set-cookie' ? '\n' : name === 'cookie' ? '; ' : ', ')

/** The headers of a saved request or response. Some tools list its cookies only under `cookies`. */
export function headersOf(message: Saved, cookieHeader: CookieHeader, strings: StringPool): Headers {
  const headers = new Map<string, string>()
  for (const header of objectsOf(message.headers)) {
    const name = textOf(header.name).toLowerCase()
    if (name === '' || name.startsWith(':')) continue
    // Browsers may have joined the repeats already, by a newline.
    const value = textOf(header.value).replaceAll('\n', separatorOf(name))
    const earlier = headers.get(name)
    headers.set(name, earlier === undefined ? value : earlier + separatorOf(name) + value)
  }
  const cookies = headers.has(cookieHeader) ? [] : objectsOf(message.cookies).filter(({ name }) => textOf(name))
  if (cookies.length > 0)
    headers.set(cookieHeader, cookies.map(cookieHeader === 'cookie' ? pairOf : lineOf).join(separatorOf(cookieHeader)))
  return Object.fromEntries([...headers].map(([name, value]) => [strings.get(name), strings.get(value)]))
}

const pairOf = ({ name, value }: Saved): string => `${textOf(name)}=${textOf(value)}`

function lineOf(cookie: Saved): string {
  const expires = Date.parse(textOf(cookie.expires))
  const attributes = [
    textOf(cookie.path) && `Path=${textOf(cookie.path)}`,
    textOf(cookie.domain) && `Domain=${textOf(cookie.domain)}`,
    !Number.isNaN(expires) && `Expires=${new Date(expires).toUTCString()}`,
    cookie.httpOnly === true && 'HttpOnly',
    cookie.secure === true && 'Secure',
    textOf(cookie.sameSite) && `SameSite=${textOf(cookie.sameSite)}`,
  ]
  return [pairOf(cookie), ...attributes.filter(Boolean)].join('; ')
}
