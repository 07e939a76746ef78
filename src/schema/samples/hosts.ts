import { entriesOf, isList, isObject, type Json } from '../../base/json.js'

/**
 * The host of made-up addresses. RFC 2606 reserves it and it never resolves, so a service that calls one reaches
 * nobody.
 */
export const HOST = 'example.invalid'
export const MAIL_DOMAIN = 'example.com'

/** Whether a URL is one that was made up, and so leads nowhere. */
export const isMadeUp = (url: string): boolean => URL.canParse(url) && new URL(url).hostname === HOST

/** The value with a reserved name or address in place of each one that may be somebody's. */
export function withReservedHosts(value: Json): Json {
  if (isList(value)) return value.map(withReservedHosts)
  if (isObject(value)) {
    return Object.fromEntries(entriesOf(value).map(([name, member]) => [name, withReservedHosts(member)]))
  }
  if (typeof value !== 'string') return value
  return value
    .replace(/(?<=[\w.+-]@)[\w-]+(?:\.[\w-]+)+/g, MAIL_DOMAIN)
    .replace(/(?<=[a-z]:\/\/)[^\s/?#"'<>)]+/gi, HOST)
    .replace(/^(?:[\w-]+\.)+(?:com|net|org|io|dev|app|co|ai|cloud|local|internal)(?=$|[:/])/i, HOST)
    .replace(/^(?:\d{1,3}\.){3}(?=\d{1,3}(?:$|[:/]))/, '192.0.2.')
}
