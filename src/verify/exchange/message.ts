import type { IncomingHttpHeaders } from 'node:http'
import { type Json, parseJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'

/** What a request and a reply have in common. Header names are in lower case. */
interface Message {
  readonly headers: IncomingHttpHeaders
  readonly body: Buffer
}

export interface HttpRequest extends Message {
  readonly method: string
  /** The path below the contract's base path, still percent-encoded, with its query. */
  readonly target: string
}

export interface HttpReply extends Message {
  readonly status: number
}

export const isSuccess = ({ status }: HttpReply): boolean => status >= 200 && status < 300

export const isAbsent = ({ status }: HttpReply): boolean => status === 404 || status === 410

export function headerOf({ headers }: Pick<Message, 'headers'>, name: string): string | undefined {
  const value = Object.hasOwn(headers, name.toLowerCase()) ? headers[name.toLowerCase()] : undefined
  return Array.isArray(value) ? value.join(', ') : value
}

export function splitTarget(target: string): { path: string; query: string } {
  const mark = target.indexOf('?')
  return mark < 0 ? { path: target, query: '' } : { path: target.slice(0, mark), query: target.slice(mark + 1) }
}

/** The body as JSON, whatever its media type says; nothing if it does not parse. */
export const jsonOf = ({ body }: Pick<Message, 'body'>): Json | undefined => parsed(body)

const parsed = memo((body: Buffer): Json | undefined => {
  try {
    return parseJson(body.toString())
  } catch {
    return undefined
  }
})

export const isRead = ({ method }: Pick<HttpRequest, 'method'>): boolean =>
  ['GET', 'HEAD', 'OPTIONS', 'QUERY'].includes(method)
