import { isList, isScalar, type Json, parseJson } from '../../base/json.js'
import { fromPointer, valueAt } from '../../base/pointer.js'
import type { Exchange, Reply } from '../../server/exchange.js'
import { decodePathValue, type PathParams } from '../../server/request/path-values.js'
import { encodePercent } from '../../wire/percent.js'

/** A request that has been answered, as OpenAPI's runtime expressions read it. */
export interface Answered {
  readonly exchange: Exchange
  readonly params: PathParams
  readonly reply: Reply
}

/** The JSON of a reply, if that is what it holds. */
export function replyJson({ body }: Reply): Json | undefined {
  try {
    return body === undefined ? undefined : parseJson(String(body))
  } catch {
    return undefined
  }
}

/** The value of a runtime expression, such as `$request.body#/url` or `$response.header.Location`. */
function evaluate(expression: string, { exchange, params, reply }: Answered): Json | undefined {
  if (expression === '$url') return exchange.origin + exchange.path + (exchange.search && `?${exchange.search}`)
  if (expression === '$method') return exchange.method
  if (expression === '$statusCode') return reply.status
  const [, side, part, rest = ''] = /^\$(request|response)\.(body|header|query|path)s?(.*)$/s.exec(expression) ?? []
  if (part === 'body') {
    // Contracts also write `#url` and `.url`, where the standard has `#/url`.
    const path = rest.startsWith('.')
      ? rest.slice(1).split('.')
      : fromPointer(decodePathValue(rest).replace(/^#\/?(?=.)/, '/'))
    return valueAt(side === 'request' ? exchange.parsed : replyJson(reply), path)
  }
  const name = rest.slice(1)
  if (side === 'response') {
    const headers = part === 'header' ? Object.entries({ ...exchange.replyHeaders, ...reply.headers }) : []
    return headers.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1]
  }
  if (part === 'header') return exchange.header(name.toLowerCase())
  if (part === 'query') return exchange.query.get(name)
  const written = part === 'path' ? params.get(name) : undefined
  return written && decodePathValue(written)
}

/**
 * The addresses that a callback's key names, such as `{$request.body#/url}/done?id={$response.body#/id}`. There is none
 * if an expression has no value, and one for each item if it has a list.
 */
export function addressesIn(key: string, answered: Answered): string[] {
  const pieces = (key.startsWith('$') && !key.includes('{') ? `{${key}}` : key).split(/\{\s*(\$[^{}]*?)\s*\}/)
  return pieces.reduce(
    (starts, piece, index) => {
      // An address that has a query already takes the key's own query as further parameters.
      if (index % 2 === 0)
        return starts.map((start) => start + (start.includes('?') ? piece.replace(/^\?/, '&') : piece))
      const value = evaluate(piece, answered)
      const texts = (isList(value) ? value : [value]).filter(isScalar).map(String)
      return starts.flatMap((start) => texts.map((text) => start + (start.includes('?') ? encodePercent(text) : text)))
    },
    [''],
  )
}
