import { type Json, type JsonObject, own } from '../../base/json.js'
import { fromPointer, valueAt } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import { type Link, responseFor } from '../../model/declared.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { toText } from '../../wire/text-value.js'
import { headerOf, jsonOf } from '../exchange/message.js'
import { routerOf } from '../exchange/read-request.js'
import { objectOf } from '../oracle/values.js'
import type { Call } from '../run/call.js'
import type { Sent } from '../run/transport.js'
import { isAtRecord } from '../safety/addresses.js'

/** Where one of OpenAPI's links leads from one exchange. */
export interface Linked {
  readonly link: Link
  readonly endpoint: Endpoint
  /** The values that it gives to parameters, by their names. Those that the reply lacks are left out. */
  readonly values: JsonObject
  readonly body: Json | undefined
}

export function linksFrom(contract: Contract, call: Call, sent: Sent): Linked[] {
  const { declared } = call.endpoint
  const links = (declared && responseFor(declared, sent.reply.status)?.links) ?? []
  return links.flatMap((link) => {
    const endpoint = contract.endpoints.find((other) => nameOf(other) === link.endpoint)
    const given = [...link.parameters].map(
      ([key, expression]) =>
        [key.replace(/^(?:path|query|header|cookie)\./, ''), evaluate(expression, call, sent)] as const,
    )
    const body = link.requestBody === undefined ? undefined : evaluate(link.requestBody, call, sent)
    // A parameter that the link does not give stays as it was in the request.
    return endpoint
      ? [{ link, endpoint, values: objectOf(new Map([...Object.entries(call.path), ...given])), body }]
      : []
  })
}

/** Evaluates one of OpenAPI's runtime expressions, or a constant, against an exchange. */
function evaluate(expression: Json, call: Call, sent: Sent): Json | undefined {
  if (typeof expression !== 'string') return expression
  if (!expression.startsWith('$'))
    return expression.replace(/\{(\$[^}]+)\}/g, (_, inner: string) => toText(evaluate(inner, call, sent) ?? ''))
  const [, side, place, name = ''] = /^\$(request|response)\.(body|header|path|query)[#.]?(.*)$/.exec(expression) ?? []
  const message = side === 'request' ? sent.request : sent.reply
  if (place === 'body') return valueAt(jsonOf(message), fromPointer(name))
  if (place === 'header') return headerOf(message, name)
  return place === 'path'
    ? own(call.path, name)
    : [...(call.declared ?? [])].find(([parameter]) => parameter.name === name)?.[1]
}

/**
 * The endpoint and the path values of the record at an address that the service gave. Only the end of its path counts,
 * since a service behind a proxy knows neither its public host nor its prefix.
 */
export function recordAt(
  contract: Contract,
  url: string,
  from: string,
): { endpoint: Endpoint; path: JsonObject } | undefined {
  const base = `http://base${from}`
  const segments = URL.canParse(url, base) ? new URL(url, base).pathname.split('/') : []
  for (const start of segments.keys()) {
    for (const method of ['GET', 'DELETE']) {
      const match = routerOf(contract).match(method, `/${segments.slice(start + 1).join('/')}`)
      if (match.kind !== 'found' || !isAtRecord(contract, match.value)) continue
      const path = objectOf([...match.params].map(([name, text]) => [name, tryDecodePercent(text) ?? text]))
      return { endpoint: match.value, path }
    }
  }
  return undefined
}
