import { compareText } from '../../base/compare-text.js'
import { isScalar, type Json } from '../../base/json.js'
import { lastPartOf } from '../../infer/names.js'
import { ordersIn } from '../../server/request/query-values.js'
import { type ByName, entriesIn, operationRule, type ParameterDraft, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { knownAt } from '../history/knowledge.js'
import type { Tracked, Use } from '../history/model.js'
import { keyOf } from '../traffic/observation.js'
import { distinct } from '../traffic/values.js'
import type { Fields } from './fields.js'
import { byAge, type Listing } from './listings.js'

const SORT = /^(sort|sorts|sortby|sorting|orderby|ordering|order|sortfield|sortkey)$/
const DIRECTION = /^(order|direction|dir|sort|(sort|order)(order|direction|dir|type))$/

const isDirection = (name: string, listings: readonly Listing[]): boolean =>
  DIRECTION.test(lastPartOf(name)) &&
  listings.every(({ parameters }) =>
    (parameters.get(name) ?? []).every((value) => /^(asc|desc)(ending)?$/i.test(value)),
  )

/** The parameters that order a list. */
export const orderingNames = (listings: readonly Listing[]): string[] =>
  distinct(listings.flatMap(({ parameters }) => [...parameters.keys()])).filter(
    (name) => SORT.test(lastPartOf(name)) || isDirection(name, listings),
  )

/** The fields that have one plain value each, by which a list can be sorted. */
const sortable = ({ types, derived }: Fields): string[] =>
  [...types]
    .filter(
      ([name, { type = '', rules = [] }]) =>
        /^(string|integer|number)( or null)?$/.test(type) && !rules.includes('write-only') && !derived.has(name),
    )
    .map(([name]) => name)

function compare(a: Json | undefined, b: Json | undefined): number {
  if (!isScalar(a) || !isScalar(b)) return Number.NaN
  return typeof a === 'string' && typeof b === 'string' ? compareText(a, b) : Number(a) - Number(b)
}

/** The order of a list that is not sorted: by age if that fits, and otherwise by a field. */
export function orderOf(
  { history, questions }: Evidence,
  use: Use,
  listings: readonly Listing[],
  fields: Fields,
): Rule[] {
  const ordering = orderingNames(listings)
  const plain = listings.filter(
    ({ parameters, shown }) => shown.length > 1 && !ordering.some((name) => parameters.has(name)),
  )
  if (plain.length === 0) {
    if (listings.every(({ shown }) => shown.length < 2))
      questions.push({
        about: `The order of ${use.resource.name} lists`,
        request: `${keyOf(use.route)} with three records, made out of alphabetical order.`,
      })
    return []
  }
  const ages = new Map(byAge(use.resource).map((record, index) => [record, index]))
  const stepsBy = (read: (record: Tracked, index: number) => Json | undefined): number[] =>
    plain.flatMap(({ shown, seen }) =>
      shown
        .slice(1)
        .map((record, index) => compare(read(record, seen.index), read(shown[index] as Tracked, seen.index))),
    )
  const fits = (steps: readonly number[], sign: number): boolean =>
    steps.every((step) => step * sign >= 0) && steps.some((step) => step !== 0)
  const byFields = (sign: number): string[] =>
    sortable(fields).filter((name) =>
      fits(
        stepsBy((record, index) => knownAt(record, name, index)),
        sign,
      ),
    )
  const isName = (name: string): boolean => /name|title|slug|key|label|position|rank|order|priority|weight/i.test(name)
  const [rising, falling, byAges] = [byFields(1), byFields(-1), stepsBy((record) => ages.get(record))]
  // Two records that are newest first are in alphabetical order half of the time. A store that finds them by name lists them so.
  const orders = [
    ...(fits(byAges, 1) ? ['oldest first'] : []),
    ...rising.filter((name) => isName(name) && history.keysOf(use.resource).includes(name)).map((name) => `by ${name}`),
    ...(fits(byAges, -1) ? ['newest first'] : []),
    ...[
      ...rising.filter(isName),
      ...falling.filter((name) => /updated|modified/i.test(name)).map((name) => `-${name}`),
      ...rising,
      ...falling.map((name) => `-${name}`),
    ].map((name) => `by ${name}`),
  ]
  const [listOrder] = orders
  if (listOrder === undefined) return []
  return [
    {
      ...operationRule(keyOf(use.route), { settings: { listOrder } }),
      says: `It lists ${listOrder}.`,
      entries: entriesIn(plain),
      onlyDescribes: true,
    },
  ]
}

/** The parameters that sort a list by a field, or turn it. A contract that declares one says which other fields it takes. */
export function sortingOf({ questions }: Evidence, use: Use, listings: readonly Listing[], fields: Fields): Rule[] {
  const known = new Map(sortable(fields).map((name) => [name, name]))
  const isDeclared = use.route.endpoint?.declared !== undefined
  const rows = orderingNames(listings).flatMap((name): [string, ParameterDraft][] => {
    if (isDirection(name, listings)) return [[name, { meaning: 'direction' }]]
    const words = distinct(listings.flatMap(({ parameters }) => parameters.get(name) ?? [])).flatMap((value) =>
      value.split(','),
    )
    const keys = distinct(
      isDeclared
        ? ordersIn(words, known).map((order) => order?.key)
        : words.map((word) => known.get(word.replace(/^-/, ''))),
    )
    const named = keys.filter((key) => key !== undefined)
    if (named.length > 0 && (isDeclared || named.length === keys.length))
      return [[name, { field: isDeclared ? [...known.keys()] : named, meaning: 'sort by' }]]
    questions.push({
      about: `How ${name} sorts ${keyOf(use.route)}`,
      request: 'Its values are not the names of fields. The twin ignores it.',
    })
    return []
  })
  const parameters: ByName<ParameterDraft> = Object.fromEntries(rows)
  const used = listings.filter((listing) => rows.some(([name]) => listing.parameters.has(name)))
  return rows.length === 0
    ? []
    : [
        {
          ...operationRule(keyOf(use.route), { parameters }),
          says: `It is sorted by ${rows.map(([name]) => name).join(' and ')}.`,
          entries: entriesIn(used),
          onlyDescribes: true,
        },
      ]
}
