import type { Json, JsonObject } from '../../base/json.js'
import type { Context, Stored } from '../../engine/context.js'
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
  /** The values of the path's parameters, by name. */
  readonly pathValues: ReadonlyMap<string, Json>
  /** The media type of the reply, or `undefined` if it has no body. */
  readonly mediaType: string | undefined
  /** What came before the endpoint's own path in the request. */
  readonly prefix: string
  /** The user whose password the request has given. */
  readonly signingIn?: Stored
}

export function mediaTypeFor(
  { engine }: Service,
  exchange: Exchange,
  { response, declared, status, templates, replyMediaType = 'application/json' }: StatedEndpoint,
): string | undefined {
  // A file has the type that it was sent with, whatever the client would prefer.
  if (response.kind === 'file' || (response.kind === 'none' && !templates.reply)) return undefined
  if (response.kind === 'declared' && declared && !templates.reply) return declaredMediaType(exchange, declared, status)
  const selector = ifStated(engine.contract.versioning.selectedBy)
  const { version, headers } = exchange
  const inType = selector?.in === 'media type parameter' && version !== undefined
  const type = inType
    ? `${replyMediaType}; ${selector.name}=${/^[\w.+-]+$/.test(version) ? version : JSON.stringify(version)}`
    : replyMediaType
  if (headers.accept !== undefined && !negotiate(headers.accept, [type]))
    throw new Refusal('not acceptable', `This endpoint answers only in ${replyMediaType}.`)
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
  if (resource.presentation === AS_STORED) return { shape, version, first, expansions }
  const addressOf = (of: Resource, record: JsonObject): string | undefined => {
    const path = locationOf(contract, exchange, prefix, of, record)
    return path && exchange.origin + path
  }
  return { shape, version, first, expansions, addressOf }
}
