import { isList, isObject, type Json, parseJson, stringifyJson } from '../../base/json.js'
import type { Context } from '../../engine/context.js'
import type { Outcome } from '../../engine/execute.js'
import type { Page } from '../../engine/list.js'
import { project } from '../../engine/present.js'
import { internal } from '../../engine/refusal.js'
import { RawJson } from '../../expr/program.js'
import { shapeNamed } from '../../model/contract.js'
import { responseFor } from '../../model/declared.js'
import type { Schema } from '../../model/schema.js'
import { shapeSchema } from '../../schema/shape-schema.js'
import { validate } from '../../schema/validate.js'
import type { Headers, Reply } from '../exchange.js'
import { listBody } from '../request/list-body.js'
import type { ReplyContext } from '../request/reply-context.js'
import { describeRecord, itemBody, replyWith, respond } from '../request/respond.js'
import { asJson } from './records.js'

/** Writes what a handler returned as the contract says, or fails the request if it does not fit. */
export async function handlerReply(
  context: Context,
  replyContext: ReplyContext,
  returned: unknown,
  outcome: Outcome | undefined,
): Promise<Reply> {
  const { call, mediaType } = replyContext
  const { endpoint } = call
  const { response, does, declared } = endpoint
  const broken = (how: string): Error => internal(new Error(`the handler ${endpoint.handler} ${how}`), endpoint.at)
  const check = (schema: Schema | undefined, value: Json): void => {
    const [violation] = schema ? validate(schema, value, 'reply') : []
    if (violation) throw broken(`gave a reply that breaks the contract: ${violation.path || 'it'} ${violation.message}`)
  }
  if (returned === undefined || mediaType === undefined) {
    if (outcome) return respond(context, replyContext, outcome)
    if (mediaType === undefined) return replyWith(context, replyContext, {}, undefined, undefined)
    throw broken('gave no reply: return one, or call run()')
  }

  /**
   * Projects a value onto the response's shape, and checks it. Unknown and hidden fields are dropped, so a handler may
   * return a whole record.
   */
  const shown = async (value: Json): Promise<Json> => {
    if (response.kind !== 'shape') return value
    const shape = shapeNamed(context.contract, response.shape)
    const first = does.kind === 'create' || (outcome?.kind === 'record' && outcome.created)
    const projected = isObject(value)
      ? await project(context, shape, value, { shape, version: call.version, first })
      : value
    check(
      shapeSchema(context.contract, shape, {
        use: first ? 'first reply' : 'reply',
        version: call.version,
        closed: false,
      }),
      projected,
    )
    return projected
  }

  const headers: Headers = {}
  const value = asJson(returned)
  let body: string
  if (does.kind === 'list') {
    if (!isList(value)) throw broken('must return a list')
    const items: Json[] = []
    for (const item of value) items.push(await shown(item))
    body = await listBody(
      context,
      replyContext,
      outcome?.kind === 'page' ? outcome.page : onlyPage(items.length),
      stringifyJson(items),
      headers,
    )
  } else {
    if (
      outcome?.kind === 'record' &&
      (await describeRecord(context, replyContext, outcome, headers)) === 'not modified'
    )
      return { status: 304, headers }
    body = await itemBody(context, call, new RawJson(stringifyJson(await shown(value))))
  }
  if (declared && response.kind === 'declared') {
    check(
      responseFor(declared, endpoint.status)?.content.find((content) => content.mediaType === mediaType)?.schema,
      parseJson(body),
    )
  }
  return replyWith(context, replyContext, headers, body, undefined)
}

const onlyPage = (total: number): Page => ({
  entries: [],
  size: undefined,
  offset: 0,
  more: false,
  next: async () => undefined,
  previous: async () => undefined,
  before: async () => undefined,
  total: async () => total,
})
