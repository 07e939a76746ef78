import { type Exchange, type Reply, type Responder, varyBy } from '../exchange.js'
import { isLoopback } from '../listen.js'
import { OWN_PREFIX } from './own-paths.js'

/** The origins that may call the service. `*` is any page, and `local` is any page that this machine serves. */
export type Origins = readonly string[]

export function isAllowed(origin: string, origins: Origins): boolean {
  if (origins.includes('*') || origins.includes(origin)) return true
  return origins.includes('local') && URL.canParse(origin) && isLoopback(new URL(origin).hostname)
}

/** Lets pages from `origins` call the contract's paths. `withCookies` lets even an unnamed one send cookies. */
export function withCors(respond: Responder, origins: Origins, withCookies: boolean): Responder {
  if (origins.length === 0) return respond
  return async (exchange) => {
    const { origin } = exchange.headers
    varyBy(exchange, 'Origin')
    if (origin === undefined || exchange.path.startsWith(OWN_PREFIX) || !isAllowed(origin, origins))
      return respond(exchange)
    const trusted =
      withCookies ||
      isAllowed(
        origin,
        origins.filter((each) => each !== '*'),
      )
    const allowing = trusted
      ? { 'Access-Control-Allow-Origin': origin, 'Access-Control-Allow-Credentials': 'true' }
      : { 'Access-Control-Allow-Origin': '*' }
    const reply = preflight(exchange) ?? (await respond(exchange))
    const exposed = Object.keys({ ...exchange.replyHeaders, ...reply.headers }).filter(
      (name) => !/^(access-control|content-type|vary)/i.test(name),
    )
    Object.assign(
      exchange.replyHeaders,
      allowing,
      exposed.length > 0 ? { 'Access-Control-Expose-Headers': exposed.join(', ') } : {},
    )
    return reply
  }
}

export function preflight({ method, headers }: Pick<Exchange, 'method' | 'headers'>): Reply | undefined {
  const { 'access-control-request-method': asked, 'access-control-request-headers': names } = headers
  if (method !== 'OPTIONS' || asked === undefined) return undefined
  return {
    status: 204,
    headers: {
      'Access-Control-Allow-Methods': asked,
      ...(names && { 'Access-Control-Allow-Headers': names }),
      'Access-Control-Max-Age': '600',
    },
  }
}
