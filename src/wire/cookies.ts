import type * as Cookie from 'cookie'
import { lazy } from '../base/memo.js'
import { requireNow } from '../base/require.js'
import { tryDecodePercent } from './percent.js'
import type { Pair } from './query.js'

const library = lazy(() => requireNow('cookie') as typeof Cookie)

const pairsIn = (header: string, decode: (raw: string) => string): Pair[] =>
  Object.entries(library().parseCookie(header, { decode })) as [string, string][]

const unquoted = (raw: string): string => /^"(.*)"$/.exec(raw)?.[1] ?? raw

const decoded = (raw: string): string => tryDecodePercent(unquoted(raw)) ?? unquoted(raw)

/** Every cookie in order, still percent-encoded. Each is parsed alone, since an exploded list repeats its name. */
export const splitCookies = (header: string | undefined): Pair[] =>
  header?.split(';').flatMap((cookie) => pairsIn(cookie, unquoted)) ?? []

/** The cookies of a request, decoded. Of two with one name the first counts, since browsers put the closest first. */
export const parseCookies = (header: string | undefined): Map<string, string> =>
  new Map(header ? pairsIn(header, decoded) : [])

/** The cookies in the text of a Set-Cookie header. A comma starts another only before `name=`, so a date stays whole. */
export const splitSetCookie = (text: string): string[] =>
  text
    .split(/[\r\n]+|,(?=\s*[\w!#$%&'*+.^`|~-]+=)/)
    .map((cookie) => cookie.replace(/^\s*set-cookie:/i, '').trim())
    .filter((cookie) => cookie !== '')

/** Headers as Node takes them, with a list for the lines of `set-cookie`. */
export function withCookieLines(headers: Record<string, string>): Record<string, string | string[]> {
  const cookies = headers['set-cookie']
  return cookies === undefined ? headers : { ...headers, 'set-cookie': cookies.split('\n') }
}
