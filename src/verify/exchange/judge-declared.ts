import { isList, type Json } from '../../base/json.js'
import { fromPointer, valueAt } from '../../base/pointer.js'
import { type Declared, type Response, responseFor } from '../../model/declared.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import type { Schema } from '../../model/schema.js'
import { validate } from '../../schema/validate.js'
import { contentFor, isJsonType } from '../../wire/media-type.js'
import { decodeParameters } from '../../wire/parameters.js'
import { type HttpReply, type HttpRequest, headerOf, jsonOf } from './message.js'
import { fieldAt } from './schemas.js'
import { type Claim, claimOn, showReply, showValue, type Verdict, verdictIf, verdictOn } from './verdict.js'

/** Validates a value against a schema. A valid one passes `claim`. Each fault is put down to its field, once. */
export function judgeSchema(claim: Claim, schema: Schema, value: Json): Verdict[] {
  const faults = new Map<string, Verdict>()
  for (const violation of validate(schema, value, 'reply')) {
    const path = fromPointer(violation.path)
    const { subject, at = claim.at } = fieldAt(schema, path, claim.subject)
    const found = valueAt(value, path)
    const departure = { expected: `${violation.path || 'the body'} ${violation.message}`, actual: showValue(found) }
    const habit = found === null ? 'null where the schema allows none' : undefined
    if (!faults.has(subject)) faults.set(subject, verdictOn({ check: claim.check, subject, at, habit }, departure))
  }
  return faults.size > 0 ? [...faults.values()] : [verdictOn(claim)]
}

/** Checks that a success or a redirect has a status that OpenAPI declares, if it declares any. */
export function judgeDeclaredStatus(endpoint: Endpoint, declared: Declared, reply: HttpReply): Verdict[] {
  const statuses = declared.responses.map(({ status }) => status).filter((status) => !/^[45]/.test(status))
  if (statuses.length === 0) return []
  const claim = claimOn('wrong_status', endpoint)
  return [verdictIf(claim, responseFor(declared, reply.status) !== undefined, statuses.join(' or '), showReply(reply))]
}

export function judgeDeclaredHeaders(endpoint: Endpoint, response: Response, reply: HttpReply): Verdict[] {
  const headers = response.headers.filter(({ name }) => name.toLowerCase() !== 'content-type')
  const { violations } = decodeParameters(headers, { path: new Map(), query: '', headers: reply.headers })
  return headers.map(({ name, at }) => {
    const violation = violations.find(({ path }) => path === name)
    const claim = { check: 'wrong_header', subject: `${name} of ${nameOf(endpoint)}`, at } as const
    return verdictIf(claim, !violation, `${name} ${violation?.message}`, showValue(headerOf(reply, name)))
  })
}

export function judgeDeclaredBody(
  endpoint: Endpoint,
  response: Response,
  request: HttpRequest,
  reply: HttpReply,
): Verdict[] {
  const hasNoBody = request.method === 'HEAD' || reply.status === 204 || reply.status === 304
  // A response without `content` is not checked: it as often means an undescribed body as no body.
  if (response.content.length === 0 || hasNoBody) return []
  const subject = reply.status < 400 ? nameOf(endpoint) : `${response.status} of ${nameOf(endpoint)}`
  const type = headerOf(reply, 'content-type')
  const content = contentFor(response.content, type ?? '')
  const claim = { check: 'wrong_media_type', subject, at: response.at } as const
  const expected = response.content.map(({ mediaType }) => mediaType).join(' or ')
  if (!content) {
    // Empty text needs no media type. Empty JSON is none.
    const mayBeEmpty = response.content.some(({ schema, mediaType }) => !schema || mediaType.startsWith('text/'))
    const isRightlyEmpty = reply.body.length === 0 && mayBeEmpty
    return isRightlyEmpty ? [] : [verdictOn(claim, { expected, actual: type ?? 'no media type' })]
  }
  if (!content.schema || !isJsonType(type ?? '')) return [verdictOn(claim)]
  const body = jsonOf(reply)
  if (body === undefined) return [verdictOn(claim, { expected: 'JSON', actual: showReply(reply) })]
  const check = reply.status < 400 ? 'reply_off_schema' : 'wrong_error_body'
  const verdicts = judgeSchema({ check, subject, at: content.at }, content.schema, body)
  // An empty list has no item to hold to the schema.
  const isEmpty = isList(body) && body.length === 0
  return [verdictOn(claim), ...verdicts.filter(({ departure }) => departure || !isEmpty)]
}
