import { isScalar } from '../../base/json.js'
import { pagingOf } from '../../model/endpoint-facts.js'
import { nameOf } from '../../model/endpoints.js'
import { type Claim, showValue, type Verdict, verdictIf } from '../exchange/verdict.js'
import type { Page } from './page.js'

/** Judges what one page says about itself. */
export function judgePage(page: Page, hasOwnSize: boolean): Verdict[] {
  const { endpoint, items, size, offset, signs } = page
  const paging = pagingOf(endpoint)
  const claim = (check: Claim['check'], what: string): Claim => ({
    check,
    subject: `${what} of ${nameOf(endpoint)}`,
    at: (check === 'wrong_page_facts' ? endpoint.templates.list?.at : paging?.at) ?? endpoint.at,
  })
  const verdicts: Verdict[] = []
  const hasMore = page.hasMore
  if (size !== undefined && (items.length >= size || hasMore)) {
    const which = !hasOwnSize ? 'default' : size === paging?.largestSize ? 'largest' : 'size'
    verdicts.push(
      verdictIf(claim('wrong_page_size', which), items.length === size, `a page of ${size}`, `${items.length} records`),
    )
  }
  const said = [...signs].map(([name, more]) => `${name} says ${more ? 'more' : 'no more'}`).join(', ')
  if (signs.size > 0 && (items.length > 0 || offset === 0)) {
    const agrees = [...signs.values()].every((sign) => sign === hasMore)
    verdicts.push(verdictIf(claim('wrong_page_facts', 'the end'), agrees, 'one answer to whether there is more', said))
  }
  const total = page.fact('total')
  const expected = {
    size,
    offset: paging?.kind === 'offset' || paging?.kind === 'page' ? offset : undefined,
    page: paging?.kind === 'page' ? Number(page.position ?? paging.firstPage ?? 1) : undefined,
    total:
      hasMore === false && offset !== undefined && (items.length > 0 || offset === 0) && total !== undefined
        ? offset + items.length
        : undefined,
  }
  for (const name of ['size', 'offset', 'page', 'total'] as const) {
    const fact = page.fact(name)
    if (fact === undefined || expected[name] === undefined) continue
    verdicts.push(
      verdictIf(
        claim('wrong_page_facts', name),
        fact === expected[name],
        `${name} to be ${expected[name]}`,
        showValue(fact),
      ),
    )
  }
  const isCounted = paging?.kind === 'offset' || paging?.kind === 'page'
  const link = (what: string, isThere: boolean, isDue: boolean): void => {
    const words = (there: boolean): string => (there ? `a link to the ${what} page` : `no link to a ${what} page`)
    verdicts.push(verdictIf(claim('wrong_link', what), isThere === isDue, words(isDue), words(isThere)))
  }
  if (endpoint.settings.linkHeader && hasMore !== undefined) link('next', page.link('next') !== undefined, hasMore)
  // A cursor need not lead backwards, so only the first page is sure to have no link there.
  if (offset !== undefined && (offset === 0 || (isCounted && items.length > 0))) {
    if (endpoint.settings.linkHeader) link('previous', page.link('prev') !== undefined, offset > 0)
    if (page.fact('previousUrl') !== undefined) link('previous', isScalar(page.fact('previousUrl')), offset > 0)
  }
  return verdicts
}
