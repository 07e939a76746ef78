import { tryDecodePercent } from './percent.js'
import type { Pair } from './query.js'

export function splitCookies(header: string | undefined): Pair[] {
  return (header ?? '').split(';').flatMap((cookie): Pair[] => {
    const equals = cookie.indexOf('=')
    if (equals === -1) return []
    const value = cookie.slice(equals + 1).trim()
    return [[cookie.slice(0, equals).trim(), /^"(.*)"$/.exec(value)?.[1] ?? value]]
  })
}

/** The cookies of a request, decoded. Of two with one name the first counts, since browsers put the closest first. */
export function parseCookies(header: string | undefined): Map<string, string> {
  const cookies = new Map<string, string>()
  for (const [name, raw] of splitCookies(header))
    if (!cookies.has(name)) cookies.set(name, tryDecodePercent(raw) ?? raw)
  return cookies
}
