import { entriesIn, operationRule, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { type Resource, usesOf } from '../history/model.js'
import { keyOf } from '../traffic/observation.js'
import { listBodyOf } from './envelope.js'
import type { Fields } from './fields.js'
import { filtersOf } from './filters.js'
import type { Holders } from './holders.js'
import { type Listing, listingsOf } from './listings.js'
import { orderingNames, orderOf, sortingOf } from './order.js'
import { askAboutSizes, type Paging, pagingOf, sharedPaging, totalHeaderOf } from './paging.js'

/** The rules of every list: its envelope, its paging, its order and its filters. */
export function listRules(evidence: Evidence, fieldsBy: ReadonlyMap<Resource, Fields>, holders: Holders): Rule[] {
  const uses = evidence.history.resources.flatMap((resource) => usesOf(resource, 'list'))
  const listingsBy = new Map(
    uses.map((use) => [use, listingsOf(evidence, use, (record, seen) => holders.sees(record, seen))]),
  )
  const own = new Map([...listingsBy].map(([use, listings]) => [use, pagingOf(use, listings)]))
  const shared = new Map(uses.map((use) => [use, sharedPaging(use, own)]))
  askAboutSizes(evidence, [...shared])
  return [...listingsBy].flatMap(([use, listings]) => {
    const [fields, paging, key] = [fieldsBy.get(use.resource) as Fields, shared.get(use) as Paging, keyOf(use.route)]
    const names = [paging.positionParameter, paging.sizeParameter].filter((name) => name !== undefined)
    const paged = listings.filter(({ parameters }) => names.some((name) => parameters.has(name)))
    const rule = (
      settings: Parameters<typeof operationRule>[1]['settings'],
      says: string,
      seen: readonly Listing[],
    ): Rule => ({
      ...operationRule(key, { settings }),
      says,
      entries: entriesIn(seen),
      onlyDescribes: true,
    })
    const isWhole = ({ parameters, shown }: Listing): boolean => {
      const size = Number(parameters.get(paging.sizeParameter ?? '') ?? paging.defaultPageSize ?? Infinity)
      const position = parameters.get(paging.positionParameter ?? '')?.[0]
      return (
        shown.length < Math.min(size, paging.largestPageSize ?? size) &&
        [undefined, paging.paging === 'page' ? String(paging.firstPage ?? 1) : '0'].includes(position)
      )
    }
    const others = new Set([...names, ...orderingNames(listings)])
    const bare = rule({ listBody: listBodyOf(evidence, use, listings, {}), ...totalHeaderOf(listings) }, '', listings)
    const says =
      paged.length > 0
        ? `It is paged by ${names.join(' and ')}.`
        : 'It is taken to be paged as the lists of the same form are.'
    const withPaging = {
      ...rule(
        { ...paging, listBody: listBodyOf(evidence, use, listings, paging), ...totalHeaderOf(listings) },
        says,
        paged,
      ),
      otherwise: bare,
    }
    return [
      ...orderOf(evidence, use, listings, fields),
      ...sortingOf(evidence, use, listings, fields),
      ...filtersOf({ evidence, use, fields, listings, others, isWhole }),
      paging.paging ? withPaging : bare,
    ]
  })
}
