import { isList, type Json, type JsonObject, parseJson, stringifyJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { type Path, valueAt } from '../../base/pointer.js'
import { Random } from '../../base/random.js'
import { BATCH } from '../../engine/batches.js'
import type { Context } from '../../engine/context.js'
import type { Outcome } from '../../engine/execute.js'
import type { Page } from '../../engine/list.js'
import { shownAt } from '../../expr/declared-bodies.js'
import type { StatedEndpoint } from '../../model/openness.js'
import type { Entry } from '../../store/store.js'
import { isJsonType } from '../../wire/media-type.js'
import type { Reply } from '../exchange.js'
import type { Service } from '../service.js'
import { itemsOf, listBody } from './list-body.js'
import { type ReplyContext, showingFor } from './reply-context.js'
import { replyWith } from './respond.js'
import { streamOf } from './stream-of.js'

/** Whether a list's body is JSON that has its items in one place, and computes nothing from them but their number. */
export const goesInPieces = ({ call, mediaType }: ReplyContext): boolean =>
  call.listing !== undefined && mediaType !== undefined && isJsonType(mediaType) && holdsItemsOnce(call.endpoint)

const holdsItemsOnce = memo(
  (endpoint: StatedEndpoint) =>
    shownAt(endpoint) !== undefined &&
    (templateOf(endpoint)
      .replace(COUNT, '')
      .match(/\$\{[^}]*\bitems\b/g)?.length ?? 0) <= 1,
)

const COUNT = /\bsize\(\s*items\s*\)|\bitems\.size\(\)/g

const templateOf = ({ templates }: StatedEndpoint): string => stringifyJson(templates.list?.json ?? null)

/** The list's body for a page as long as the whole one, whose items are all 0. */
async function counted(context: Context, replyContext: ReplyContext, page: Page): Promise<Json> {
  let count = page.entries.length
  for await (const _ of page.rest?.() ?? []) count++
  return parseJson(await listBody(context, replyContext, page, stringifyJson(Array(count).fill(0)), {}))
}

/** Given the reply for the first records of a long page, sends the rest too, as fast as the client reads them. */
export async function withRest(
  service: Service,
  context: Context,
  replyContext: ReplyContext,
  outcome: Extract<Outcome, { kind: 'page' }>,
  first: Reply,
): Promise<Reply> {
  const { call, exchange } = replyContext
  const { resource, page } = outcome
  const place = shownAt(call.endpoint) as Path
  const begun = parseJson(String(first.body))
  const items = valueAt(begun, place)
  if (!isList(items)) return first
  const body = templateOf(call.endpoint).match(COUNT) ? await counted(context, replyContext, page) : begun
  const mark = Random.secure().text(32)
  const [before, after] = stringifyJson(replaced(body, place, [...items, mark])).split(`,"${mark}"`)
  const wrapper = replaced(body, place, [])

  const textOf = async (entries: readonly Entry[]): Promise<string> => {
    const text = await itemsOf(context, resource, entries, showingFor(context, replyContext, resource))
    if (call.endpoint.response.kind === 'shape') return text
    const declared = replyWith(
      context,
      replyContext,
      {},
      stringifyJson(replaced(wrapper, place, parseJson(text))),
      outcome,
    )
    return stringifyJson(valueAt(parseJson(String(declared.body)), place) ?? [])
  }
  async function* pieces(): AsyncGenerator<string> {
    yield before as string
    for await (const batch of inBatches(page.rest?.() ?? [])) yield `,${(await textOf(batch)).slice(1, -1)}`
    yield after as string
  }
  return { status: first.status, headers: first.headers, stream: streamOf(service, exchange, pieces(), 'a list') }
}

async function* inBatches<T>(items: AsyncIterable<T> | Iterable<T>): AsyncGenerator<T[]> {
  const batch: T[] = []
  for await (const item of items) if (batch.push(item) === BATCH) yield batch.splice(0)
  if (batch.length > 0) yield batch
}

function replaced(value: Json, [step, ...rest]: Path, inner: Json): Json {
  if (step === undefined) return inner
  const member = replaced(valueAt(value, [step]) ?? null, rest, inner)
  return isList(value) ? value.with(Number(step), member) : { ...(value as JsonObject), [step]: member }
}
