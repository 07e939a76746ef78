import { type JsonObject, parseJson, stringifyJson } from '../../base/json.js'
import { entityTag, matchesWeakly } from '../../engine/conditional.js'
import type { Context } from '../../engine/context.js'
import { requestBindings, StoreHost } from '../../engine/evaluate.js'
import type { Call, Outcome } from '../../engine/execute.js'
import { presentText, project, type Showing, selfForTemplate } from '../../engine/present.js'
import { Refusal } from '../../engine/refusal.js'
import { recordIn } from '../../engine/selection.js'
import { RawJson } from '../../expr/program.js'
import { templateFor } from '../../expr/programs.js'
import { shapeNamed } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { StatedEndpoint } from '../../model/openness.js'
import type { Resource } from '../../model/resources.js'
import { negotiate } from '../../wire/media-type.js'
import { declaredMediaType } from '../declared/reply.js'
import { declaredSuccess } from '../declared/success.js'
import type { Exchange, Headers, Reply } from '../exchange.js'
import type { Service } from '../service.js'
import { locationOf } from './links.js'
import { itemsOf, listBody } from './list-body.js'

/** A call, and how its reply is to be written. */
export interface Responding {
  readonly exchange: Exchange
  readonly call: Call
  /** `undefined` where the reply has no body. */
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

const showingFor = (
  { contract }: Context,
  { endpoint: { response }, version }: Call,
  resource: Resource,
  first?: boolean,
): Showing => ({
  shape: response.kind === 'shape' ? shapeNamed(contract, response.shape) : resource,
  version,
  first,
})

/** The reply for what an action did. */
export async function respond(context: Context, responding: Responding, outcome: Outcome): Promise<Reply> {
  const { call, mediaType } = responding
  const { resource } = outcome
  const headers: Headers = {}
  if (outcome.kind === 'record' && (await describeRecord(context, responding, outcome, headers)) === 'not modified')
    return { status: 304, headers }
  if (mediaType === undefined) return replyWith(context, responding, headers, undefined, outcome)
  const showing = showingFor(context, call, resource, outcome.kind === 'record' && outcome.created)
  if (outcome.kind === 'page') {
    const body = await listBody(
      context,
      responding,
      outcome.page,
      await itemsOf(context, resource, outcome.page, showing),
      headers,
    )
    return replyWith(context, responding, headers, body, outcome)
  }
  const template = call.endpoint.templates.item
  const readsFields = template && context.contract.versioning.changes.length > 0
  const self =
    outcome.kind === 'deleted'
      ? await project(context, resource, outcome.record, showing)
      : readsFields
        ? await selfForTemplate(context, resource, recordIn(outcome.row.json), showing)
        : new RawJson(await presentText(context, resource, outcome.row.json, showing))
  return replyWith(context, responding, headers, await itemBody(context, call, self), outcome)
}

/** Adds the headers of a reply about one record. */
export async function describeRecord(
  context: Context,
  { exchange, call, prefix }: Responding,
  { resource, row, record, created }: Extract<Outcome, { kind: 'record' }>,
  headers: Headers,
): Promise<'not modified' | undefined> {
  const { settings, does } = call.endpoint
  const location =
    created && settings.locationHeader
      ? locationOf(context.contract, exchange, prefix, resource, record ?? recordIn(row.json))
      : undefined
  if (location !== undefined) headers.Location = location
  if (!settings.conditionalRequests) return undefined
  headers.ETag = await entityTag(context, resource, row)
  return does.kind === 'read' && call.ifNoneMatch !== undefined && matchesWeakly(headers.ETag, call.ifNoneMatch)
    ? 'not modified'
    : undefined
}

export function itemBody(context: Context, { endpoint }: Call, self: JsonObject | RawJson): string | Promise<string> {
  const template = endpoint.templates.item
  if (template)
    return templateFor(context.contract, template).write(requestBindings(context, self), new StoreHost(context))
  return self instanceof RawJson ? self.text : stringifyJson(self)
}

export function replyWith(
  context: Context,
  { call, mediaType }: Responding,
  headers: Headers,
  body: string | undefined,
  outcome: Outcome | undefined,
): Reply {
  const { status, response, declared } = call.endpoint
  if (declared && response.kind !== 'shape') {
    const reply = declaredSuccess(
      context,
      call.endpoint,
      mediaType,
      body === undefined ? undefined : parseJson(body),
      outcome,
    )
    return { ...reply, headers: { ...reply.headers, ...headers } }
  }
  if (mediaType !== undefined) headers['Content-Type'] = mediaType
  return { status, headers, body }
}
