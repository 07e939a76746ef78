// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the contract's own templates
import type { JsonObject } from '../base/json.js'
import type { Database } from './database.js'

/** The meaning of each ending of a parameter's name. Release 1 writes `views:gt` where 0.17 writes `views_gt`. */
const OPERATORS = {
  eq: 'equals',
  ne: 'is not',
  gt: 'above',
  gte: 'at least',
  lt: 'below',
  lte: 'at most',
  in: 'one of',
  like: 'matches',
  contains: 'contains',
  startsWith: 'starts with',
  endsWith: 'ends with',
}

const onAnyMember = (meaning: string): JsonObject => ({ field: '*', meaning })

/** The query parameters that every list has. */
export const LIST_PARAMETERS: JsonObject = {
  '*': onAnyMember('equals'),
  ...Object.fromEntries(
    ['_', ':'].flatMap((sign) =>
      Object.entries(OPERATORS).map(([ending, meaning]) => [`*${sign}${ending}`, onAnyMember(meaning)]),
    ),
  ),
  q: onAnyMember('contains'),
  _sort: onAnyMember('sort by'),
  _order: { meaning: 'direction' },
}

/** One way to ask for part of a list. Each is an operation of its own, chosen by the parameters that a request has. */
export interface ListForm {
  /** The parameters that choose it. */
  readonly chosenBy: readonly string[]
  readonly summary: string
  readonly settings: JsonObject
  /** Whether the records come inside an object that has the numbers of the pages. */
  readonly isWrapped?: boolean
}

const PAGES = { paging: 'page', positionParameter: '_page', defaultPageSize: 10 }
const LAST_PAGE = '${math.greatest(1, (total + size - 1) / size)}'

const SLICE = {
  summary: 'List, whole or from _start',
  settings: { paging: 'offset', positionParameter: '_start', sizeParameter: '_limit', endParameter: '_end' },
}

const PLAIN_PAGE = { summary: 'List one page', settings: { ...PAGES, sizeParameter: '_limit', linkHeader: true } }
const WRAPPED_PAGE = {
  summary: 'List one page, with the numbers of the others',
  isWrapped: true,
  settings: {
    ...PAGES,
    sizeParameter: '_per_page',
    listBody: {
      first: 1,
      prev: '${page > 1 ? page - 1 : null}',
      next: '${next}',
      last: LAST_PAGE,
      pages: LAST_PAGE,
      items: '${total}',
      data: '${items}',
    },
  },
}

/** `_limit` belongs to 0.17 and `_per_page` to release 1, so only `_page` alone depends on the release. */
export const LIST_FORMS: Readonly<Record<Database['release'], readonly ListForm[]>> = {
  '0.17': [
    { chosenBy: [], ...SLICE },
    { chosenBy: ['_page'], ...PLAIN_PAGE },
    { chosenBy: ['_page', '_per_page'], ...WRAPPED_PAGE },
  ],
  '1': [
    { chosenBy: [], ...SLICE },
    { chosenBy: ['_page'], ...WRAPPED_PAGE },
    { chosenBy: ['_page', '_limit'], ...PLAIN_PAGE },
  ],
}
