import { entriesOf, isObject, type Json } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { type Field, isServerOwned, type Shape } from '../../model/resources.js'
import { SCALAR_TYPES } from '../../model/term.js'
import { isJsonType } from '../../wire/media-type.js'
import { toText } from '../../wire/text-value.js'
import { type HttpReply, headerOf, jsonOf } from './message.js'
import type { Reading } from './read-request.js'
import { payloadShape } from './schemas.js'
import { departureFrom } from './templates.js'
import { claimOn, showReply, type Verdict, verdictIf, verdictOn } from './verdict.js'

/** Judges the body of an endpoint that does `reply`: its template, whatever OpenAPI declares, or else none. */
export async function judgeTemplateReply(
  contract: Contract,
  endpoint: Endpoint,
  { request, params, input }: Reading,
  reply: HttpReply,
): Promise<Verdict[]> {
  const { templates, parameters, replyMediaType = 'application/json' } = endpoint
  const claim = claimOn('wrong_media_type', endpoint)
  if (!templates.reply) return [verdictIf(claim, reply.body.length === 0, 'no body', showReply(reply))]
  if (request.method === 'HEAD') return []
  const type = headerOf(reply, 'content-type') ?? 'no media type'
  const isJson = isJsonType(replyMediaType)
  const body = isJson ? jsonOf(reply) : reply.body.toString()
  const fits = isJson ? isJsonType(type) : type.split(';')[0]?.trim().toLowerCase() === replyMediaType.toLowerCase()
  if (body === undefined || !fits)
    return [verdictOn(claim, { expected: replyMediaType, actual: `${showReply(reply)} (${type})` })]

  const shape = payloadShape(contract, endpoint, 'request')
  const isInputAsSent =
    !shape || (contract.versioning.changes.length === 0 && [...shape.fields.values()].every(isTakenAsSent))
  const hasLists = parameters.some((parameter) => parameter.kind === 'value' && parameter.schema.items)
  const free = ['caller', ...(isInputAsSent ? [] : ['input']), ...(hasLists ? ['params'] : [])]
  const same = isJson ? undefined : (expected: Json, actual: Json): boolean => toText(expected) === actual
  const known = shape && input !== undefined ? onlyFieldsOf(shape, input) : input
  const departure = await departureFrom(contract, templates.reply, body, {
    bindings: { params, input: known },
    free,
    same,
  })
  return [verdictOn(claim), verdictOn({ ...claimOn('wrong_envelope', endpoint), at: templates.reply.at }, departure)]
}

/** Whether `input` has a field just as the body does, with nothing filled in or left out. */
const isTakenAsSent = (field: Field): boolean =>
  field.default === undefined &&
  !isServerOwned(field) &&
  !field.schema.nullable &&
  SCALAR_TYPES.includes(field.schema.type ?? 'object')

const onlyFieldsOf = ({ fields }: Shape, input: Json): Json =>
  isObject(input) ? Object.fromEntries(entriesOf(input).filter(([name]) => fields.has(name))) : input
