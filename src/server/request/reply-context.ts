import type { JsonObject } from '../../base/json.js'
import type { Context } from '../../engine/context.js'
import type { Call } from '../../engine/execute.js'
import type { PresentOptions } from '../../engine/present.js'
import { Refusal } from '../../engine/refusal.js'
import { shapeNamed } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { StatedEndpoint } from '../../model/openness.js'
import { AS_STORED } from '../../model/presentation.js'
import type { Resource } from '../../model/resources.js'
import { negotiate } from '../../wire/media-type.js'
import type { Exchange } from '../exchange.js'
import type { Service } from '../service.js'
import { declaredMediaType } from './declared-reply.js'
import { locationOf } from './links.js'

/** A call, and how its reply is to be written. */
export interface ReplyContext {
  readonly exchange: Exchange
  readonly call: Call
  /** The media type of the reply, or `undefined` if it has no body. */
  readonly mediaType: string | undefined
  /** What came before the endpoint's own path in the request. */
  readonly prefix: string
}

export function mediaTypeFor(
  { engine }: Service,
  exchange: Exchange,
  { response, declared, status }: StatedEndpoint,
): string | undefined {
  if (response.kind === 'none') return undefined
  if (response.kind === 'declared' && declared) return declaredMediaType(exchange, declared, status)
  const selector = ifStated(engine.contract.versioning.selectedBy)
  const { version, headers } = exchange
  const inType = selector?.in === 'media type parameter' && version !== undefined
  const type = inType
    ? `application/json; ${selector.name}=${/^[\w.+-]+$/.test(version) ? version : JSON.stringify(version)}`
    : 'application/json'
  if (headers.accept !== undefined && !negotiate(headers.accept, [type]))
    throw new Refusal('not acceptable', 'This endpoint answers only in application/json.')
  return type
}

export function showingFor(
  { contract }: Context,
  { call: { endpoint, version, expansions }, exchange, prefix }: ReplyContext,
  resource: Resource,
  first?: boolean,
): PresentOptions {
  const { response } = endpoint
  const shape = response.kind === 'shape' ? shapeNamed(contract, response.shape) : resource
  if (resource.presentation === AS_STORED) return { shape, version, first }
  const addressOf = (of: Resource, record: JsonObject): string | undefined => {
    const path = locationOf(contract, exchange, prefix, of, record)
    return path && exchange.origin + path
  }
  return { shape, version, first, expansions, addressOf }
}
