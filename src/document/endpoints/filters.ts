import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import { wordsOf } from '../../base/words.js'
import { jsonValue, list, words } from '../../emit/tables/cell.js'
import { filtersFinding, partialFiltersFinding } from '../../infer/filters.js'
import type { Test } from '../../model/term.js'
import type { FieldFacts, Fields } from '../fields/facts.js'
import { namesAmong } from '../fields/prose.js'
import { asTypeOf, recordOf, typeOfField } from '../fields/schema.js'
import type { Endpoint, Service } from '../service.js'
import type { Sentence } from '../text/sentence.js'
import { namedSorts } from './named-sorts.js'
import { orderIn } from './order.js'
import { asParameter } from './query.js'

const TESTS: readonly (readonly [RegExp, Test])[] = [
  [/\b(?:contain\w*|substring|search\w*|includes?|part of|partial\w*|anywhere in)\b/i, 'contains'],
  [/\b(?:starts?|begins?) with|\bprefix\b/i, 'starts with'],
  [/\b(?:(?:on|at) or (?:after|above)|at least|or (?:later|more|higher|above)|since|from)\b/i, 'at least'],
  [/\b(?:(?:on|at) or (?:before|below)|at most|or (?:earlier|less|lower|below)|until|up to)\b/i, 'at most'],
  [/\b(?:after|later than|greater than|above)\b/i, 'above'],
  [/\b(?:before|earlier than|less than|below)\b/i, 'below'],
  [/\b(?:equal\w*|exact\w*|with this|filter|match\w*)\b/i, 'equals'],
]

/** The filter that a parameter's description gives, where that names one field. */
function described({ name, about }: FieldFacts, fields: Fields): JsonObject | undefined {
  // The rules of `infer` take such names as `format` to be about the reply, but here the document lists it as a filter.
  if (
    fields.has(name) &&
    !fields.get(name)?.writeOnly &&
    !/^(?:sort|order)/i.test(name) &&
    typeOfField(fields.get(name) as FieldFacts) !== 'object' &&
    !fields.get(name)?.list &&
    !/\b(?:contain|substring|search|partial|part of)/i.test(about)
  )
    return { field: name, meaning: 'equals' }
  const [field, ...others] = namesAmong(
    `${fields.has(name) ? name : ''} ${about}`,
    (word) => fields.has(word) && !fields.get(word)?.writeOnly,
  ).filter((word) => word !== 'id')
  const meaning = TESTS.find(([words]) => words.test(about))?.[1]
  const facts = fields.get(field ?? '')
  if (
    !facts ||
    !meaning ||
    (others.length > 0 && meaning !== 'contains') ||
    /^(?:sort|order|fields|expand|include)/i.test(name)
  )
    return undefined
  const texts = [facts.name, ...others].filter((one) => fields.get(one)?.type === 'string' && !fields.get(one)?.list)
  return typeOfField(facts) === 'object'
    ? undefined
    : {
        field: texts.length > 1 && meaning === 'contains' ? texts : field,
        meaning: facts.list ? 'has' : meaning === 'contains' && typeOfField(facts) !== 'string' ? 'equals' : meaning,
      }
}

const USUALLY = /^(?:by default|without|the default|default|otherwise)\b|\b(?:by default|unless [^.;]*)\.?$/i

/** Matches a filter's default which says that nothing is filtered out. */
const NO_FILTER = /^(?:all|any|none|everything|\*|)$/i

const ENDS: Readonly<Record<string, Test>> = {
  after: 'above',
  before: 'below',
  from: 'at least',
  since: 'at least',
  to: 'at most',
  until: 'at most',
}

/** The filter for a name such as `due_before` or `from`, where only one field of dates can be meant. */
function rangeEnd(name: string, fields: Fields): JsonObject | undefined {
  const words = wordsOf(name)
  const end = words.find((word) => Object.hasOwn(ENDS, word))
  const rest = words.filter((word) => word !== end && word !== 'date')
  const [field, other] = [...fields.values()].filter(
    (facts) =>
      facts.format?.startsWith('date') &&
      (rest.length > 0 ? rest.every((word) => wordsOf(facts.name).includes(word)) : !facts.readOnly),
  )
  // Alone, `after` and `before` are usually cursors.
  const isCursor = words.length === 1 && /after|before/.test(name)
  return end && field && !other && !isCursor ? { field: field.name, meaning: ENDS[end] ?? 'equals' } : undefined
}

/** Adds a list's filters and sorts to the draft. Returns the expression for the filters that a row cannot hold. */
export function readFilters(
  { draft }: Service,
  endpoint: Endpoint,
  query: Fields,
  sentences: readonly Sentence[],
): string | undefined {
  const { name, resource, noun } = endpoint
  const { fields } = resource
  const record = recordOf(fields)
  const parameters = [...query.values()].map((facts) => asParameter(facts, fields.get(facts.name)))
  const named = filtersFinding(parameters, record, noun)?.keys.parameters
  const rows = new Map(isObject(named) ? entriesOf(named) : [])
  const selects = partialFiltersFinding(parameters, record)?.keys.selects
  const add = (
    parameter: string,
    row: Json,
    facts: Pick<FieldFacts, 'quotes'>,
    fallback?: Json,
    why?: string,
  ): void => {
    const { field, meaning, type } = isObject(row) ? row : ({} as JsonObject)
    const cells = {
      endpoint: words(name),
      parameter: words(parameter),
      field: field === undefined ? undefined : list((isList(field) ? field : [field]).map((one) => words(String(one)))),
      meaning: meaning === undefined ? undefined : words(String(meaning)),
      type: type === undefined ? undefined : words(String(type)),
      default: jsonValue(fallback),
    }
    draft.add('endpoints', 'parameters', `${name}?${parameter}`, cells, {
      quotes: facts.quotes,
      guesses: why ? [{ why }] : [],
    })
  }
  for (const facts of query.values()) {
    const row = rows.get(facts.name)
    const named = isObject(row) && row.meaning === 'sort by' ? namedSorts(facts, fields, sentences) : []
    if (named.length === 0) continue
    rows.delete(facts.name)
    query.delete(facts.name)
    const why = `"${facts.name}" is ignored: a list can sort by a field's name, but not by ${named.join(', ')}.`
    draft.leftOut.push({ part: 'endpoints', quote: facts.quotes[0] ?? endpoint.route.quote, why })
  }
  const [sortName] = [...rows].find(([, row]) => isObject(row) && row.meaning === 'sort by') ?? []
  // Beside a parameter that sorts, a sentence gives the usual order only if it says so.
  const usual =
    sortName &&
    orderIn(
      endpoint,
      sentences.filter(({ plain }) => USUALLY.test(plain)),
    )?.value
  for (const facts of query.values()) {
    const isPartial = String(selects).includes(`params.${facts.name} `)
    const byName = rows.get(facts.name)
    const row = isPartial
      ? { type: 'string' }
      : isObject(byName) &&
          ((byName.meaning !== 'contains' &&
            !(byName.meaning === 'equals' && /\b(?:contain|substring|partial|part of)/i.test(facts.about))) ||
            !described(facts, fields))
        ? byName
        : described(facts, fields)
    if (!row) {
      const end = rangeEnd(facts.name, fields)
      if (end) add(facts.name, end, facts, undefined, 'Its name suggests one end of a range of that field.')
      continue
    }
    const field = fields.get(String(row.field))
    const fallback =
      row.meaning === 'sort by'
        ? isList(row.field) && row.field.includes(String(facts.fallback ?? usual).replace(/^-/, ''))
          ? (facts.fallback ?? usual)
          : undefined
        : field
          ? asTypeOf(field, facts.fallback)
          : facts.fallback
    const isAllowed = field?.values ? field.values.includes(fallback ?? null) : !NO_FILTER.test(String(fallback))
    for (const quote of facts.quotes) for (const sentence of quote.sentences ?? []) sentence.settle()
    add(facts.name, row, facts, isAllowed && fallback !== null ? fallback : undefined)
  }
  const order = sortName === undefined ? orderIn(endpoint, sentences) : undefined
  if (order?.quote)
    add(
      '_sort',
      { field: order.value.replace('-', ''), meaning: 'sort by' },
      { quotes: [order.quote] },
      order.value,
      'Only a parameter’s default can sort by a field, so the list gets one.',
    )
  return typeof selects === 'string' ? selects : undefined
}
