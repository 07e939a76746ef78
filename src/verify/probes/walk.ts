import { isScalar, type Json } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { pagingOf } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { fieldsOf } from '../../model/term.js'
import { toText } from '../../wire/text-value.js'
import { resourceOf } from '../exchange/schemas.js'
import { type Claim, claimOn, showReply, showValue, type Verdict, verdictIf } from '../exchange/verdict.js'
import type { Item, Listing } from '../oracle/judge-list.js'
import type { Entry } from '../oracle/ledger.js'
import type { Page } from '../oracle/page.js'
import { hasTimedEffects } from '../oracle/timed-effects.js'
import { type Call, withParameter } from '../run/call.js'
import type { Outcome, ProbeContext } from '../run/probe-context.js'
import { Skip } from '../skip.js'

const LARGEST_SIZE = 200
const MOST_PAGES = 6
const TIMER_GRACE = 10_000

/** Options for `walk`. */
export interface Way {
  /** The page size to ask for, by default the largest. With `unsaid`, none is sent. */
  readonly size?: number | 'unsaid'
  readonly pages?: number
  /** Whether the pages after the first are of the largest size. */
  readonly grows?: boolean
  /** Ends the walk at the page that has an item for which this is true. */
  readonly until?: (item: Item) => boolean
  /** Writes to make after a page. */
  readonly between?: (items: readonly Item[]) => Promise<void>
}

/** The items and pages that a walk read, and whether it reached the end of the list. */
export interface Walk {
  readonly items: readonly Item[]
  readonly isWhole: boolean
  readonly pages: readonly Turned[]
}

export type Turned = Outcome & { readonly page: Page; readonly listing: Listing }

export async function turn(context: ProbeContext, call: Call): Promise<Turned> {
  const outcome = await context.send(call)
  const { page, listing } = outcome.assessment
  if (!page || !listing) throw new Skip(`${nameOf(call.endpoint)} gave no list, but ${showReply(outcome.reply)}`)
  return { ...outcome, page, listing }
}

function sized(call: Call, size: Way['size']): Call {
  const paging = pagingOf(call.endpoint)
  if (paging?.sizeParameter === undefined || size === 'unsaid') return call
  const largest = paging.largestSize === undefined ? paging.defaultSize : Math.min(paging.largestSize, LARGEST_SIZE)
  const asked = size === undefined ? largest : Math.min(size, paging.largestSize ?? size)
  return asked === undefined ? call : withParameter(call, paging.sizeParameter, String(asked))
}

function nextPosition({ page, listing }: Turned): Json | undefined {
  const { kind, positionParameter = '', firstPage = 1 } = pagingOf(page.endpoint) ?? {}
  if (isScalar(page.fact('next'))) return page.fact('next')
  if (kind === 'offset') return Number(page.position ?? 0) + page.items.length
  if (kind === 'page') return Number(page.position ?? firstPage) + 1
  if (kind === 'after id') return listing.itemsOf(page.items).at(-1)?.id
  const link = page.fact('nextUrl') ?? page.link('next')
  return typeof link === 'string' && URL.canParse(link, 'http://base/')
    ? new URL(link, 'http://base/').searchParams.get(positionParameter)
    : undefined
}

/** Reads a list page by page, and judges what only the pages together can show. */
export async function walk(
  context: ProbeContext,
  call: Call,
  { size, pages: most = MOST_PAGES, until, between, grows }: Way = {},
): Promise<Walk> {
  const parameter = pagingOf(call.endpoint)?.positionParameter
  const pages: Turned[] = []
  const items: Item[] = []
  let next: Call | undefined = sized(call, size)
  let isWhole = false
  while (next && pages.length < most) {
    const turned = await turn(context, next)
    pages.push(turned)
    items.push(...turned.listing.itemsOf(turned.page.items))
    isWhole = turned.page.hasMore === false || turned.page.items.length === 0
    if (isWhole || (until && items.some(until))) break
    await between?.(items)
    const position = nextPosition(turned)
    next =
      parameter !== undefined && isScalar(position)
        ? withParameter(grows ? sized(call, undefined) : next, parameter, toText(position))
        : undefined
  }
  const walked = { items, isWhole, pages }
  if (pages.length > 1 && isSteady(context, call, pages))
    for (const verdict of await judgeWalk(walked, between !== undefined)) context.note(verdict, call.endpoint)
  return walked
}

/** Whether the list stayed the same during a walk. A timer that moves a record out of a filtered list shifts pages. */
export function isSteady(
  { contract, ledger }: ProbeContext,
  { query = [], endpoint }: Call,
  pages: readonly Turned[],
): boolean {
  const [start = 0, end = 0] = [pages[0]?.span.sent, pages.at(-1)?.span.received]
  const isPlain =
    query.length === 0 &&
    !endpoint.selects &&
    endpoint.settings.sortedBy.length === 0 &&
    endpoint.parameters.every((parameter) => parameter.default === undefined)
  const resource = resourceOf(contract, endpoint)
  const mayMove = contract.machines.get(resource?.name ?? '')?.transitions.some(({ after }) => isOpen(after))
  const isDue = ({ timer }: Entry): boolean =>
    timer !== undefined && timer.earliest <= end && timer.earliest + TIMER_GRACE >= start
  if (ledger.all().some((entry) => isDue(entry) && hasTimedEffects(contract, entry.resource.name))) return false
  // A move with no stated time leaves a list alone unless that filters or sorts by what a move can change.
  return isPlain || !(ledger.all().some(isDue) || (mayMove && dependsOnMoves(contract, endpoint)))
}

function dependsOnMoves(contract: Contract, endpoint: Endpoint): boolean {
  const { selects, parameters, settings } = endpoint
  const resource = resourceOf(contract, endpoint)
  const used = parameters.flatMap((one) =>
    one.kind === 'filter' ? fieldsOf(one) : one.kind === 'sort' ? one.fields : [],
  )
  const rows = contract.machines.get(resource?.name ?? '')?.transitions ?? []
  const set = rows.flatMap(({ after, sets }) =>
    after === undefined ? [] : (ifStated(sets) ?? []).map(({ field }) => field),
  )
  const mayChange = (name: string): boolean =>
    set.includes(name) ||
    (['state', 'recomputed', 'derived'] as const).some((rule) => resource?.fields.get(name)?.rules.has(rule))
  return selects !== undefined || [...used, ...settings.sortedBy.map(({ key }) => key)].some(mayChange)
}

async function judgeWalk({ items, isWhole, pages }: Walk, hasWrites: boolean): Promise<Verdict[]> {
  const [first, before, last] = [pages[0], pages.at(-2), pages.at(-1)]
  if (!first || !before || !last) return []
  const { endpoint } = first.call
  const claim = { ...claimOn('page_skips_or_repeats', endpoint), at: pagingOf(endpoint)?.at }
  const values = items.map(({ value }) => value)
  const ids = items.flatMap(({ id }) => id ?? [])
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index)
  const verdicts = [verdictIf(claim, repeated === undefined, 'each record on one page', `${showValue(repeated)} twice`)]
  if (isWhole) verdicts.push(...(await last.listing.judgeWhole(values, first.span, claim)))
  if (hasWrites || repeated !== undefined) return verdicts
  verdicts.push(...last.listing.judgeOrder(values))
  const facts = (what: string): Claim => ({
    ...claimOn('wrong_page_facts', endpoint, `${what} of `),
    at: endpoint.templates.list?.at,
  })
  for (const [index, { page }] of endpoint.settings.linkHeader ? pages.entries() : []) {
    if (pages[index + 1]?.page.items.length)
      verdicts.push(
        verdictIf(
          { ...claimOn('wrong_link', endpoint, 'next of '), at: claim.at },
          page.link('next') !== undefined,
          'a link to the next page',
          'none',
        ),
      )
  }
  if (before.page.hasMore)
    verdicts.push(
      verdictIf(
        facts('the end'),
        last.page.items.length > 0,
        'the last page to say that it is the last',
        'an empty page after it',
      ),
    )
  for (const { page } of isWhole ? pages : []) {
    const total = page.fact('total')
    if (total !== undefined)
      verdicts.push(verdictIf(facts('total'), total === items.length, `total to be ${items.length}`, showValue(total)))
  }
  return verdicts
}
