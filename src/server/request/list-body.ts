import type { Json } from '../../base/json.js'
import type { Context } from '../../engine/context.js'
import { requestBindings, StoreHost } from '../../engine/evaluate.js'
import { forShowing } from '../../engine/hiding.js'
import type { Page, Position } from '../../engine/list.js'
import { isShownAsStored, type PresentOptions, presentText } from '../../engine/present.js'
import { RawJson } from '../../expr/program.js'
import { templateFor } from '../../expr/programs.js'
import type { Resource } from '../../model/resources.js'
import type { Entry } from '../../store/store.js'
import { writeLinkHeader } from '../../wire/link-header.js'
import type { Headers } from '../exchange.js'
import { pageUrl } from './links.js'
import type { ReplyContext } from './reply-context.js'

/** Records as the text of a JSON list. */
export async function itemsOf(
  context: Context,
  resource: Resource,
  entries: readonly Entry[],
  showing: PresentOptions,
): Promise<string> {
  if (isShownAsStored(context.engine, resource, showing)) return `[${entries.map(([, json]) => json).join(',')}]`
  const texts: string[] = []
  for (const [, json] of entries) texts.push(await presentText(context, resource, json, showing))
  return `[${texts.join(',')}]`
}

/** Wraps the items and adds the list's headers, working out only what the two show. */
export async function listBody(
  context: Context,
  { exchange, call }: ReplyContext,
  page: Page,
  items: string,
  headers: Headers,
): Promise<string> {
  const { endpoint, listing } = call
  const { linkHeader, totalHeader } = endpoint.settings
  const template = endpoint.templates.list && templateFor(context.contract, endpoint.templates.list)
  if (!template && !linkHeader && totalHeader === undefined) return items
  const shows = (name: string): boolean => template?.uses(name) ?? false
  const paging = listing?.paging
  const urlOf = (position: Position | undefined): string | undefined =>
    paging && position !== undefined ? pageUrl(exchange, endpoint, paging, position) : undefined

  const next = linkHeader || shows('next') || shows('nextUrl') ? await page.next() : undefined
  const nextUrl = linkHeader || shows('nextUrl') ? urlOf(next) : undefined
  const previousUrl = linkHeader || shows('previousUrl') ? urlOf(await page.previous()) : undefined
  const total = totalHeader !== undefined || shows('total') ? await page.total() : undefined

  // The last page is named only where the records are counted anyway.
  const pages =
    paging?.kind === 'page' && totalHeader !== undefined && page.size && Math.ceil(Number(total) / page.size)
  if (linkHeader && (nextUrl ?? previousUrl)) {
    const ends = pages ? { first: urlOf(1), last: urlOf(pages) } : undefined
    headers.Link = writeLinkHeader({ next: nextUrl, prev: previousUrl, ...ends })
  }
  if (totalHeader !== undefined) headers[totalHeader] = String(total)
  if (!template) return items

  const { size, more, offset = paging ? undefined : 0 } = page
  const firstPage = paging?.firstPage ?? 1
  const numbered = (position: Json | undefined): Json | undefined =>
    paging?.kind === 'page' && position !== undefined ? Number(position) - 1 + firstPage : position
  const number = offset === undefined ? undefined : Math.floor(offset / (size ?? Number.POSITIVE_INFINITY)) + firstPage
  const { caller, input, params, origin } = requestBindings(context)
  return template.write(
    {
      caller,
      input,
      params,
      origin,
      items: new RawJson(items),
      next: numbered(next),
      previous: shows('previous') ? await page.before() : undefined,
      nextUrl,
      previousUrl,
      more,
      total,
      size,
      offset,
      page: number,
    },
    new StoreHost(forShowing(context)),
  )
}
