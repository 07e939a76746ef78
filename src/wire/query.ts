import { remember } from '../base/memo.js'
import { tryDecodePercent } from './percent.js'

/** A decoded name, and a value that is still percent-encoded, since a style's delimiters are found before decoding. */
export type Pair = readonly [name: string, raw: string]

/** The pairs of a query or a form, in which `+` is a space. */
export function splitQuery(text: string): Pair[] {
  const pairs: Pair[] = []
  for (const pair of text.replaceAll('+', ' ').split('&')) {
    if (pair === '') continue
    const equals = pair.indexOf('=')
    const name = equals === -1 ? pair : pair.slice(0, equals)
    pairs.push([tryDecodePercent(name) ?? name, equals === -1 ? '' : pair.slice(equals + 1)])
  }
  return pairs
}

/** The values for each name, decoded, from the text after the `?`. Escapes that are not UTF-8 are left as they are. */
export function parseQuery(text: string): Map<string, string[]> {
  const values = new Map<string, string[]>()
  if (text === '') return values
  for (const [name, raw] of splitQuery(text)) remember(values, name, () => []).push(tryDecodePercent(raw) ?? raw)
  return values
}
