import { isList, isObject, type Json, own } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { servesFile } from '../../model/files.js'
import { ifStated } from '../../model/open.js'
import { isHidden, type Shape } from '../../model/resources.js'
import { isJsonType } from '../../wire/media-type.js'
import { judgeRecord } from './judge-record.js'
import { type HttpReply, headerOf, jsonOf } from './message.js'
import type { Reading } from './read-request.js'
import { actionOf, payloadShape, resourceOf } from './schemas.js'
import { departureFrom, locate } from './templates.js'
import { claimOn, showReply, showValue, type Verdict, verdictIf, verdictOn } from './verdict.js'

/** The values that a `List body` can give about its page, each with a test of its type. */
const PAGE_FACTS = {
  more: (value) => typeof value === 'boolean',
  total: Number.isInteger,
  size: Number.isInteger,
  offset: Number.isInteger,
  page: Number.isInteger,
  next: (value) => !isObject(value) && !isList(value),
  nextUrl: (value) => typeof value === 'string',
  previousUrl: (value) => typeof value === 'string',
} satisfies Record<string, (value: Json) => boolean>

export type PageFact = keyof typeof PAGE_FACTS

/** A member of the endpoint's list body, if the template has it. */
export function pageFact(
  contract: Contract,
  { templates }: Endpoint,
  body: Json | undefined,
  name: PageFact,
): Json | undefined {
  const path = locate(contract, templates.list, name)
  return path && valueAt(body, path)
}

/** The records that a successful reply shows, without their wrapper: a list's items, or the one record. */
export function shownIn(contract: Contract, endpoint: Endpoint, body: Json | undefined): readonly Json[] | undefined {
  if (ifStated(endpoint.response)?.kind === 'none' || servesFile(endpoint)) return undefined
  const isListing = actionOf(endpoint) === 'list'
  const name = isListing ? 'items' : 'self'
  const path = locate(contract, endpoint.templates[isListing ? 'list' : 'item'], name, name)
  const shown = path && valueAt(body, path)
  if (isListing) return isList(shown) ? shown : undefined
  return shown === undefined ? undefined : [shown]
}

/** Judges the body of a success where the contract gives it as a shape, or as none. */
export async function judgeShapedBody(
  contract: Contract,
  endpoint: Endpoint,
  reading: Reading,
  reply: HttpReply,
): Promise<Verdict[]> {
  const claim = claimOn('wrong_media_type', endpoint)
  const shape = payloadShape(contract, endpoint, 'response')
  if (!shape) return [verdictIf(claim, reply.body.length === 0, 'no body', showReply(reply))]
  if (reading.request.method === 'HEAD') return []
  const [type = 'no media type', body] = [headerOf(reply, 'content-type'), jsonOf(reply)]
  if (body === undefined || !isJsonType(type))
    return [verdictOn(claim, { expected: 'JSON', actual: `${showReply(reply)} (${type})` })]
  const action = actionOf(endpoint)
  const showing = {
    version: reading.version,
    first: action === 'put' || action === 'custom' ? undefined : action === 'create',
  }
  const shown = shownIn(contract, endpoint, body)
  const records = (shown ?? []).flatMap((record) => [
    ...judgeRecord(contract, shape, record, showing),
    ...judgeLeftOut(resourceOf(contract, endpoint), shape, record),
  ])
  return [verdictOn(claim), ...(await judgeEnvelope(contract, endpoint, reading, body, shown)), ...records]
}

/** Checks that the resource's hidden fields stay hidden where the reply has another shape than the record. */
function judgeLeftOut(resource: Shape | undefined, shape: Shape, record: Json): Verdict[] {
  const hidden = [...(resource?.fields.values() ?? [])].filter(
    (field) => isHidden(field) && !shape.fields.has(field.name),
  )
  return hidden.map(({ name, at }) => {
    const claim = { check: 'hidden_field_shown', subject: `${resource?.name}.${name}`, at } as const
    return verdictIf(claim, !isObject(record) || (own(record, name) ?? null) === null, `no ${name}`, 'a value for it')
  })
}

async function judgeEnvelope(
  contract: Contract,
  endpoint: Endpoint,
  { params }: Reading,
  body: Json,
  shown: readonly Json[] | undefined,
): Promise<Verdict[]> {
  const isListing = actionOf(endpoint) === 'list'
  const template = endpoint.templates[isListing ? 'list' : 'item']
  const claim = { check: 'wrong_envelope', subject: nameOf(endpoint), at: template?.at ?? endpoint.at } as const
  if (isListing && !shown && locate(contract, template, 'items', 'items'))
    return [verdictOn(claim, { expected: 'a list of items', actual: showValue(body) })]
  if (!template) return []
  const facts = isListing ? (Object.keys(PAGE_FACTS) as PageFact[]) : []
  for (const name of facts) {
    const value = pageFact(contract, endpoint, body, name)
    if (value !== undefined && value !== null && !PAGE_FACTS[name](value))
      return [verdictOn(claim, { expected: `a value of the right type for ${name}`, actual: showValue(value) })]
  }
  const bindings = isListing ? { params } : {}
  return [
    verdictOn(claim, await departureFrom(contract, template, body, { bindings, free: ['self', 'items', ...facts] })),
  ]
}
