import type { Json } from '../../base/json.js'
import { fromPointer, type Path, toPointer, valueAt } from '../../base/pointer.js'
import { inputAt } from '../../expr/declared-bodies.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { errorRuleFor } from '../../model/errors.js'
import type { Schema } from '../../model/schema.js'
import { validate } from '../../schema/validate.js'
import { decodeBody, isCheckable, Malformed } from '../../wire/body.js'
import { contentFor } from '../../wire/media-type.js'
import { type HttpRequest, headerOf } from './message.js'
import { isUpload, readUpload, refusalsOfFiles } from './read-files.js'
import { fieldAt, inputSchema, payloadShape, requestContents, schemaAt, wrapSchema } from './schemas.js'
import type { Refusal } from './verdict.js'

/**
 * The refusal for a fault in the form of a request. If HTTP lets a server overlook the fault, the refusal is required
 * only where part 7 has a row for it.
 */
export function badRequest(endpoint: Endpoint, error: string, why: string, mayBeOverlooked = false): Refusal {
  const rule = errorRuleFor(endpoint.errors, error)
  const optional = mayBeOverlooked && !rule
  return { check: 'bad_request_accepted', subject: error, at: rule?.at ?? endpoint.at, error, why, optional }
}

interface Read {
  /** The body without its wrapper, in the names of the request's version. */
  readonly input?: Json
  readonly refusals: readonly Refusal[]
  /** How many bytes count against `Body size`, where that is not all of them. */
  readonly size?: number
}

export async function readBody(
  contract: Contract,
  endpoint: Endpoint,
  request: HttpRequest,
  version: string | undefined,
): Promise<Read> {
  const { input, refusals, size = request.body.length } = await readContent(contract, endpoint, request, version)
  const limit = endpoint.limits.bodySize
  if (!limit || size <= limit.value) return { input, refusals }
  const claim = { check: 'wrong_body_limit', subject: `${limit.value} bytes`, at: limit.at } as const
  return {
    input,
    refusals: [{ ...claim, error: 'too large', why: `it has ${size} bytes` }, ...refusals],
  }
}

async function readContent(
  contract: Contract,
  endpoint: Endpoint,
  request: HttpRequest,
  version: string | undefined,
): Promise<Read> {
  const contents = requestContents(endpoint)
  if (contents.length === 0) return { refusals: [] }
  const shaped = inputSchema(contract, endpoint, version)
  const wrapper = inputAt(endpoint)
  if (request.body.length === 0) {
    if (!shaped && !endpoint.declared?.body?.required) return { refusals: [] }
    // A service may treat a missing body as `{}`, so it need not refuse if `{}` is valid.
    const schema = shaped ?? contents[0]?.schema ?? {}
    const optional = validate(schema, {}, 'request').length === 0
    const errors = ['invalid', 'malformed', 'wrong media type']
    return { refusals: errors.map((error) => ({ ...badRequest(endpoint, error, 'it has no body'), optional })) }
  }

  const type = headerOf(request, 'content-type') ?? ''
  const content = contentFor(contents, type)
  if (!content) return { refusals: [badRequest(endpoint, 'wrong media type', `its body is "${type}"`, true)] }
  let body: Json
  try {
    if (shaped && isUpload(endpoint, request)) {
      const { input, size } = await readUpload(request, shaped)
      const invalid = invalidFields(contract, endpoint, shaped, input, wrapper)
      return { input, size, refusals: [...invalid, ...refusalsOfFiles(endpoint, shaped, input, true)] }
    }
    const schema = shaped ? wrapSchema(shaped, wrapper) : content.schema
    body = await decodeBody(request.body, type, { schema, encoding: content.encoding })
  } catch (error) {
    if (!(error instanceof Malformed)) throw error
    return { refusals: [badRequest(endpoint, 'malformed', 'its body cannot be parsed')] }
  }

  const input = valueAt(body, wrapper)
  if (!shaped)
    return {
      input,
      refusals:
        content.schema && isCheckable(type, content) ? invalidFields(contract, endpoint, content.schema, body) : [],
    }
  if (input !== undefined) {
    const invalid = invalidFields(contract, endpoint, shaped, input, wrapper)
    return { input, refusals: [...invalid, ...refusalsOfFiles(endpoint, shaped, input, false)] }
  }
  return { refusals: [badRequest(endpoint, 'invalid', `its body has nothing at ${toPointer(wrapper)}`)] }
}

function invalidFields(
  contract: Contract,
  endpoint: Endpoint,
  schema: Schema,
  value: Json,
  wrapper: Path = [],
): Refusal[] {
  const owner = payloadShape(contract, endpoint, 'request')?.name ?? `body of ${nameOf(endpoint)}`
  return validate(schema, value, 'request').map(({ path, message }) => {
    const steps = fromPointer(path)
    const isUnknown = schemaAt(schema, steps) === undefined && valueAt(value, steps) !== undefined
    return {
      check: isUnknown ? 'unknown_field_accepted' : 'invalid_value_accepted',
      ...fieldAt(schema, isUnknown ? steps.slice(0, -1) : steps, owner),
      habit: habitFor(isUnknown, valueAt(value, steps)),
      error: 'invalid',
      why: `${path || 'the body'} ${message}`,
      path: path === '' ? undefined : toPointer(wrapper) + path,
    }
  })
}

function habitFor(isUnknown: boolean, sent: Json | undefined): string {
  if (isUnknown) return 'unknown members'
  return sent === undefined
    ? 'bodies that lack a required member'
    : sent === null
      ? 'null in a body'
      : 'members that break their rules'
}
