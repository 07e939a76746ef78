import { STATUS_CODES } from 'node:http'
import { messageOf } from '../../base/failure.js'
import { type Json, type JsonObject, stringifyJson } from '../../base/json.js'
import { fromPointer, valueAt } from '../../base/pointer.js'
import { type Position, showPosition } from '../../base/position.js'
import { askedBy, viewOf } from '../../engine/audience/audience.js'
import { isUnread } from '../../engine/audience/readers.js'
import { type Context, contextFor, type Subject } from '../../engine/context.js'
import { bindingsFor, StoreHost } from '../../engine/evaluate.js'
import { forShowing } from '../../engine/hiding.js'
import { withoutFields, withoutHidden } from '../../engine/members.js'
import { internal, LeftOpen, Refusal } from '../../engine/refusal.js'
import { holderOf } from '../../engine/selection.js'
import { isSetAside } from '../../engine/set-aside.js'
import { Duplicate } from '../../engine/unique.js'
import { ExpressionFailed } from '../../expr/failed.js'
import { templateFor } from '../../expr/programs.js'
import type { Contract } from '../../model/contract.js'
import { nameOf } from '../../model/endpoints.js'
import { CONDITIONS, type ErrorRule, errorRuleFor, type PlainBody } from '../../model/errors.js'
import { ifStated } from '../../model/open.js'
import { type Field, isResource, type Shape } from '../../model/resources.js'
import { isSuperseded } from '../../store/superseded.js'
import { Malformed } from '../../wire/body.js'
import type { Exchange, Headers, Reply } from '../exchange.js'
import type { ErrorToWord, Wording } from '../handlers/types.js'
import { tell } from '../log.js'
import type { Service } from '../service.js'
import { declaredError } from './declared-reply.js'
import { inClientsForm } from './xml-problem.js'

/** Makes a problem details reply (RFC 9457). */
export const problem = (status: number, detail: string, more?: JsonObject, headers?: Headers): Reply => ({
  status,
  headers: { 'Content-Type': 'application/problem+json', ...headers },
  body: stringifyJson({ type: 'about:blank', title: STATUS_CODES[status], status, detail, ...more }),
})

export const plainError = (body: PlainBody, status: number, message: string): Reply =>
  body === 'none'
    ? { status, headers: {} }
    : { status, headers: { 'Content-Type': 'text/plain; charset=utf-8' }, body: message }

/** Answers with the contract's error for whatever stopped a request. */
export async function refuse(service: Service, exchange: Exchange, error: unknown): Promise<Reply> {
  const refusal =
    error instanceof Refusal
      ? error
      : error instanceof Malformed
        ? new Refusal('malformed', error.message)
        : internal(error)
  exchange.refusal = refusal
  Object.assign(exchange.replyHeaders, refusal.details.headers, { 'X-Request-Id': exchange.id })
  if (refusal instanceof LeftOpen) return problem(501, refusal.message, undefined, { 'Ninefold-Open': refusal.part })
  if (isSuperseded(refusal))
    return problem(503, 'This node is being replaced, and changed nothing. Send the request again.', undefined, {
      'Retry-After': '1',
      Connection: 'close',
    })
  if (refusal.cause !== undefined) logCause(service, exchange, refusal.cause, refusal.details.at)
  exchange.source ??= 'stated'
  try {
    return await statedError(service, exchange, refusal)
  } catch (failure) {
    logCause(service, exchange, failure)
    return problem(CONDITIONS[refusal.condition].status, toldOf(service, refusal))
  }
}

/** The service's own words for a refusal, as a client may have them. */
const toldOf = ({ quotesRules }: Service, { message, details }: Refusal): string =>
  details.quotesRule && !quotesRules
    ? 'A rule of the service does not allow this. Its log has the rule, under this request’s id.'
    : message

function logCause({ log }: Service, { id }: Exchange, cause: unknown, at?: Position): void {
  const place = cause instanceof ExpressionFailed ? cause.at : at
  // A fault in the contract has a place in it. Only a fault in code needs a stack.
  const stack = !place && cause instanceof Error ? cause.stack : undefined
  tell(log, 'error', `${place ? `${showPosition(place)}: ` : ''}${messageOf(cause)}`, { id, stack })
}

async function statedError(service: Service, exchange: Exchange, refusal: Refusal): Promise<Reply> {
  const { engine, ceilings, handlers } = service
  const { endpoint } = exchange
  const errors = endpoint?.errors ?? engine.contract.errors
  const rule = errorRuleFor(errors, refusal.details.code ?? refusal.condition)
  const context = contextFor(
    engine,
    engine.store.reader,
    exchange.inputs ?? { caller: exchange.caller, origin: exchange.origin },
  )
  const status = (rule && ifStated(rule.status)) ?? CONDITIONS[refusal.condition].status
  const code = rule && ifStated(rule.code)
  const stated: ErrorToWord = {
    condition: refusal.details.code === undefined ? refusal.condition : undefined,
    code,
    status,
    message: await messageFor(context, refusal, rule, toldOf(service, refusal), endpoint?.does.kind === 'read'),
    fields: (refusal.details.fields ?? [])
      .slice(0, ceilings.fieldErrors)
      .map((field) => ({ ...field, value: sentAt(exchange, field.path) })),
    duplicated: refusal instanceof Duplicate ? refusal.field.name : undefined,
    resource: refusal.details.resource ?? refusal.details.subject?.shape.name,
    endpoint: endpoint && nameOf(endpoint),
  }
  const wording: Wording = (await handlers?.hooks.error?.(stated)) ?? {}
  const { message = stated.message, fields = stated.fields } = wording
  const values = {
    status,
    code,
    message,
    requestId: exchange.id,
    fields: fields.map(({ path, message }) => ({ path, message })),
  }

  if (rule?.plainBody && wording.body === undefined) return plainError(rule.plainBody, status, message)
  const template = rule && ifStated(rule.status) !== undefined ? (rule.body ?? ifStated(errors.body)) : undefined
  const value =
    (wording.body as Json | undefined) ??
    (template &&
      (await templateFor(engine.contract, template).evaluate(
        {
          ...values,
          ...causesOf(stated, fields),
          input: exchange.parsed ?? exchange.body?.toString() ?? null,
          origin: exchange.origin,
        },
        new StoreHost(forShowing(context)),
      )))
  if (value === undefined)
    return inClientsForm(
      exchange,
      problem(
        status,
        message,
        { code, fields: fields.length > 0 ? values.fields : undefined },
        { 'Ninefold-Open': 'errors' },
      ),
    )
  const mediaType = errors.mediaType ?? 'application/json'
  if (endpoint?.declared && wording.body === undefined) {
    const reply = { declared: endpoint.declared, status, mediaType, value, isFitted: false, seed: refusal.condition }
    return declaredError(engine, reply, message, exchange.headers.accept)
  }
  return { status, headers: { 'Content-Type': mediaType }, body: stringifyJson(value) }
}

/** What an error is about, for a template that words it by field or by resource. */
const causesOf = ({ resource, duplicated }: ErrorToWord, fields: ErrorToWord['fields']): JsonObject => ({
  resource: resource ?? null,
  duplicated: duplicated ?? null,
  faults: fields.map(({ path, message, value = null }) => ({
    name: (path.startsWith('/') ? fromPointer(path).at(-1) : path) || 'body',
    message,
    value: value as Json,
  })),
})

const sentAt = ({ parsed, query }: Exchange, path: string): Json | undefined =>
  path === '' || path.startsWith('/') ? valueAt(parsed, fromPointer(path)) : query.get(path)?.[0]

async function messageFor(
  context: Context,
  refusal: Refusal,
  rule: ErrorRule | undefined,
  told: string,
  isRead: boolean,
): Promise<string> {
  if (refusal.details.worded) return told
  if (!rule?.message) return rule?.description ?? told
  const program = templateFor(context.contract, rule.message)
  const { subject } = refusal.details
  if (await wouldReveal(context, refusal, isRead, [...program.fieldsOf('self'), ...program.fieldsOf('old')]))
    return rule.description ?? told
  try {
    const value = await program.evaluate(
      await bindingsFor(context, program, subject && asShown(context.contract, subject)),
      new StoreHost(forShowing(context)),
    )
    return typeof value === 'string' ? value : stringifyJson(value)
  } catch (error) {
    // A message may name a record that this refusal came too early to have.
    if (error instanceof ExpressionFailed || error instanceof Refusal) return rule.description ?? told
    throw error
  }
}

/** Whether a message that shows `fields` would reveal more than the caller can read of a forbidden, stored record. */
async function wouldReveal(
  context: Context,
  { condition, details: { subject } }: Refusal,
  isRead: boolean,
  fields: readonly string[],
): Promise<boolean> {
  if (!subject || condition !== 'forbidden' || (!subject.old && !isRead) || fields.length === 0) return false
  const { shape, self } = subject
  if (!isResource(shape) || isUnread(context.contract, shape)) return false
  const view = await viewOf(askedBy(context, context.inputs.caller), shape, holderOf(shape, self), self)
  return view !== 'whole' && fields.some((name) => view.get(name) !== 'whole')
}

function asShown(contract: Contract, { shape, self, old }: Subject): Subject {
  const isLeftover = (field: Field | undefined, { extensible }: Shape, name: string): boolean =>
    !field && (!extensible || isSetAside(name))
  const shown = (record: JsonObject): JsonObject =>
    withoutFields(contract, shape, withoutHidden(contract, shape, record), isLeftover)
  return { shape, self: shown(self), old: old && shown(old) }
}
