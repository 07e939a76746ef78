import { filtersFinding } from './filters.js'
import { listBody } from './list-body.js'
import { type Operation, replyHeader } from './operation.js'
import { pagingFinding, queryOf } from './paging.js'
import { findList, showPath } from './places.js'
import { type Finding, finding, together } from './proposal.js'
import type { Plan } from './resource.js'
import { defaultOf, plainProperties } from './schemas.js'

const NEWEST_FIRST = /(most recent|newest|latest)[\w\s]{0,40}first|reverse[- ]chronological/i

/** The envelope, paging, order and filters of a list. */
export function listFinding(operation: Operation, listNoun: string, plan: Plan): Finding | undefined {
  const { record, noun } = plan.family.home
  const place = findList(operation.reply() ?? {}, listNoun, record)
  if (!place) return undefined
  const isShown = [...plainProperties(record).values()].some(({ name }) => name === plan.key)
  const { pages, template } = listBody(operation, place, isShown ? plan.key : undefined)
  const query = queryOf(operation).filter(({ name }) => name !== pages?.position?.name && name !== pages?.size?.name)
  const descends = query.some(
    ({ name, schema }) => /order|direction|sort/i.test(name) && /^desc/i.test(String(defaultOf(schema))),
  )
  const isNewestFirst = descends || NEWEST_FIRST.test(operation.endpoint.description ?? '')
  const totalHeader = replyHeader(operation, /^(x-)?(pagination-)?total(-?(count|items|results|records))?$/i)
  return together([
    place.path.length > 0 ? finding({ listBody: template }, `The list is in ${showPath(place.path)}.`) : undefined,
    pagingFinding(pages),
    isNewestFirst
      ? finding({ listOrder: 'newest first' }, 'It says that the newest come first.')
      : finding({ listOrder: 'oldest first' }),
    pages?.position && replyHeader(operation, /^link$/i)
      ? finding({ linkHeader: true }, 'It declares a Link header.')
      : undefined,
    totalHeader ? finding({ totalHeader }) : undefined,
    filtersFinding(query, record, noun),
  ])
}
