import { type JsonObject, parseJson, stringifyJson } from '../../base/json.js'
import { holdsSecrets, withToken } from '../../engine/accounts/secrets.js'
import { entityTag, matchesWeakly } from '../../engine/conditional.js'
import type { Context } from '../../engine/context.js'
import { requestBindings, StoreHost } from '../../engine/evaluate.js'
import type { Call, Outcome } from '../../engine/execute.js'
import { forShowing } from '../../engine/hiding.js'
import { presentText, project, selfForTemplate } from '../../engine/present.js'
import { recordIn } from '../../engine/selection.js'
import { RawJson } from '../../expr/program.js'
import { templateFor } from '../../expr/programs.js'
import { declaredSuccessOf } from '../../model/endpoint-facts.js'
import { nameOf } from '../../model/endpoints.js'
import type { Row } from '../../store/store.js'
import { encodePercent } from '../../wire/percent.js'
import type { Headers, Reply } from '../exchange.js'
import { declaredSuccess } from './declared-success.js'
import { addressOf } from './links.js'
import { itemsOf, listBody } from './list-body.js'
import { type ReplyContext, showingFor } from './reply-context.js'

/** The reply for what an action did. */
export async function respond(context: Context, replyContext: ReplyContext, outcome: Outcome): Promise<Reply> {
  const headers: Headers = {}
  if (replyContext.call.ignored?.length) tellIgnored(context, replyContext.call, headers)
  if (outcome.kind === 'record' && (await describeRecord(context, replyContext, outcome, headers)) === 'not modified')
    return { status: 304, headers }
  const body = replyContext.mediaType === undefined ? undefined : await bodyFor(context, replyContext, outcome, headers)
  return replyWith(context, replyContext, headers, body, outcome)
}

function tellIgnored({ engine }: Context, { endpoint, ignored = [] }: Call, headers: Headers): void {
  const names = [...new Set(ignored)].map((name) => name.replace(/[^!-~]+/g, encodePercent)).join(', ')
  headers['Ninefold-Ignored'] = names
  engine.warn(
    `${nameOf(endpoint)} answered without heeding ${names}. Give it a meaning under "parameters" in an overlay.`,
  )
}

export async function bodyFor(
  context: Context,
  replyContext: ReplyContext,
  outcome: Outcome,
  headers: Headers,
): Promise<string> {
  const { call } = replyContext
  const { resource } = outcome
  const showing = showingFor(context, replyContext, resource, outcome.kind === 'record' && outcome.created)
  if (outcome.kind === 'page') {
    const items = await itemsOf(context, resource, outcome.page.entries, showing)
    return listBody(context, replyContext, outcome.page, items, headers)
  }
  const textOf = ({ json }: Row): string =>
    holdsSecrets(resource) ? stringifyJson(withToken(context, resource, recordIn(json))) : json
  const readsFields = call.endpoint.templates.item && context.contract.versioning.changes.length > 0
  const self =
    outcome.kind === 'deleted'
      ? await project(context, resource, outcome.record, showing)
      : readsFields
        ? await selfForTemplate(context, resource, recordIn(textOf(outcome.row)), showing)
        : new RawJson(await presentText(context, resource, textOf(outcome.row), showing))
  return itemBody(context, call, self)
}

/** Adds the headers of a reply about one record. */
export async function describeRecord(
  context: Context,
  { exchange, call, prefix }: ReplyContext,
  { resource, row, record, created }: Extract<Outcome, { kind: 'record' }>,
  headers: Headers,
): Promise<'not modified' | undefined> {
  const { settings, does } = call.endpoint
  const location =
    created && settings.locationHeader
      ? await addressOf(context, exchange, prefix, resource, record ?? recordIn(row.json))
      : undefined
  if (location !== undefined) headers.Location = location
  if (!settings.conditionalRequests) return undefined
  const tag = await entityTag(context, resource, row, call.expansions)
  headers.ETag = tag
  const isKnown = does.kind === 'read' && call.ifNoneMatch !== undefined && matchesWeakly(tag, call.ifNoneMatch)
  return isKnown ? 'not modified' : undefined
}

export function itemBody(context: Context, { endpoint }: Call, self: JsonObject | RawJson): string | Promise<string> {
  const template = endpoint.templates.item
  if (template)
    return templateFor(context.contract, template).write(
      requestBindings(context, self),
      new StoreHost(forShowing(context)),
    )
  return self instanceof RawJson ? self.text : stringifyJson(self)
}

export function replyWith(
  context: Context,
  { call, mediaType }: ReplyContext,
  headers: Headers,
  body: string | undefined,
  outcome: Outcome | undefined,
): Reply {
  const { status } = call.endpoint
  if (declaredSuccessOf(call.endpoint)) {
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
