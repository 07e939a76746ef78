import { plainName } from '../base/words.js'
import { ANYTHING } from '../schema/members.js'
import { filtersFinding, partialFiltersFinding } from './filters.js'
import { setsFromQuery } from './inputs.js'
import { listBody } from './list-body.js'
import { quoted } from './names.js'
import { type Operation, replyHeader } from './operation.js'
import { pagingFinding, queryOf } from './paging.js'
import { findList, locateRecord, showPath } from './places.js'
import { type Suggestion, suggestion, together } from './proposal.js'
import type { Plan } from './resource.js'
import { defaultOf, fieldsIn, plainProperties } from './schemas.js'

const NEWEST_FIRST = /(most recent|newest|latest)[\w\s]{0,40}first|reverse[- ]chronological/i

/** The envelope, paging, order and filters of a list. */
export function listFinding(operation: Operation, listNoun: string, plan: Plan): Suggestion | undefined {
  const { record, noun } = plan.family.home
  const place = findList(operation.reply() ?? ANYTHING, listNoun, record)
  if (!place) return undefined
  const isShown = [...plainProperties(record).values()].some(({ name }) => name === plan.key)
  const [wrapper, further] = locateRecord(place.schema, record, noun).path
  const items =
    typeof wrapper === 'string' && further === undefined ? `items.map(item, {${quoted(wrapper)}: item})` : 'items'
  const { pages, template } = listBody(operation, place, items, isShown ? plan.key : undefined)
  const query = queryOf(operation).filter(
    ({ name }) => ![pages?.position, pages?.back, pages?.size].some((one) => one?.name === name),
  )
  // A resource that the contract states may lack some fields of the schema.
  const fields = [...fieldsIn(record)]
  const known = fields.every(([name]) => plan.hasField(name))
    ? record
    : { properties: new Map(fields.filter(([name]) => plan.hasField(name))) }
  const descends = query.some(
    ({ name, schema }) => /order|direction|sort/i.test(name) && /^desc/i.test(String(defaultOf(schema))),
  )
  const isNewestFirst = descends || NEWEST_FIRST.test(`${operation.endpoint.description} ${operation.declared.summary}`)
  const totalHeader = replyHeader(operation, /^(x-)?(pagination-)?total(-?(count|items|results|records))?$/i)
  return together([
    template === '${items}'
      ? undefined
      : suggestion({ listBody: template }, `The list is in ${showPath(place.path) || 'the body'}.`),
    pagingFinding(pages),
    isNewestFirst
      ? suggestion({ listOrder: 'newest first' }, 'It says that the newest come first.')
      : suggestion({ listOrder: 'oldest first' }),
    pages?.position && replyHeader(operation, /^link$/i)
      ? suggestion({ linkHeader: true }, 'It declares a Link header.')
      : undefined,
    totalHeader ? suggestion({ totalHeader }) : undefined,
    filtersFinding(
      query.filter(({ name }) => !/[\s,&=#]/.test(name) && !isUnstoredScope(name, plan)),
      known,
      noun,
    ),
    partialFiltersFinding(query, known),
  ])
}

/** Whether a parameter is a scope that a create requires but does not store. A list cannot filter by it. */
function isUnstoredScope(name: string, { family: { home }, key }: Plan): boolean {
  const requires = ({ query }: Operation): boolean => query.some((one) => one.name === name && one.required)
  const stores = (create: Operation): boolean =>
    setsFromQuery(create, home, key).some(([field]) => plainName(field) === plainName(name))
  return home.uses.some(({ kind, operation }) => kind === 'create' && requires(operation) && !stores(operation))
}
