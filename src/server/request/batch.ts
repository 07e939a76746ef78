import { isList, type Json, own, parseJson, stringifyJson } from '../../base/json.js'
import { type Path, valueAt } from '../../base/pointer.js'
import type { WriteContext } from '../../engine/context.js'
import { type Call, execute, type Outcome, resourceOf, searchOf } from '../../engine/execute.js'
import { storedAmong } from '../../engine/search.js'
import { declaredRecord, shownAt } from '../../expr/declared-bodies.js'
import { typesOf } from '../../wire/text-value.js'
import type { Reply } from '../exchange.js'
import type { ReplyContext } from './reply-context.js'
import { bodyFor, replyWith } from './respond.js'

/** Whether a call writes several records: those in its body, or those that its filters pick. */
export const isBatch = ({ items, filters }: Call): boolean => items !== undefined || filters !== undefined

/** Writes each record of a batch, all in one transaction, and answers with the list of them. */
export async function performBatch(context: WriteContext, replyContext: ReplyContext): Promise<Reply> {
  const { call, mediaType } = replyContext
  const bodies: Json[] = []
  let outcome: Outcome | undefined
  for (const one of await callsIn(context, call)) {
    outcome = await execute(context, one)
    if (mediaType !== undefined)
      bodies.push(parseJson(await bodyFor(context, { ...replyContext, call: one }, outcome, {})))
  }
  const body = mediaType === undefined ? undefined : stringifyJson(joined(call, bodies))
  return replyWith(context, replyContext, {}, body, outcome)
}

async function callsIn(context: WriteContext, call: Call): Promise<Call[]> {
  const { items, filters = [], ...rest } = call
  if (items) return items.map((item) => ({ ...rest, ...item }))
  const resource = resourceOf(context, call)
  const calls: Call[] = []
  for await (const { record } of storedAmong(context, await searchOf(context, resource, call, filters)))
    calls.push({ ...rest, path: new Map([...call.path, [resource.id, own(record, resource.id.name) ?? null]]) })
  return calls
}

/** One body in place of those that each record would have had alone. A reply with no place for a list shows the first. */
function joined({ endpoint }: Call, bodies: readonly Json[]): Json {
  const place = shownAt(endpoint)
  const mayBeList = place !== undefined && typesOf(declaredRecord(endpoint) ?? {}).has('array')
  if (!place || !(place.at(-1) === 0 || mayBeList)) return bodies[0] ?? {}
  const records = bodies.map((body) => valueAt(body, place) ?? null)
  return withAt(bodies[0], mayBeList ? place : place.slice(0, -1), records)
}

function withAt(outer: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return value
  const inner = withAt(valueAt(outer, [step]), rest, value)
  return typeof step === 'number'
    ? [inner]
    : { ...(typeof outer === 'object' && !isList(outer) && outer), [step]: inner }
}
