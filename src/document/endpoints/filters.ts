import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import { plainName, wordsOf } from '../../base/words.js'
import { jsonValue, list, words } from '../../emit/tables/cell.js'
import { filtersFinding, partialFiltersFinding } from '../../infer/filters.js'
import type { Test } from '../../model/term.js'
import type { FieldFacts, Fields } from '../fields/facts.js'
import { namesAmong } from '../fields/prose.js'
import { asTypeOf, recordOf, typeOfField } from '../fields/schema.js'
import type { Endpoint, Service } from '../service.js'
import type { Sentence } from '../text/sentence.js'
import { asParameter } from './query.js'

const TESTS: readonly (readonly [RegExp, Test])[] = [
  [/\b(?:contain\w*|substring|search\w*|includes?)\b/i, 'contains'],
  [/\b(?:starts?|begins?) with|\bprefix\b/i, 'starts with'],
  [/\b(?:(?:on|at) or after|at least|or (?:later|more)|since|from)\b/i, 'at least'],
  [/\b(?:(?:on|at) or before|at most|or (?:earlier|less)|until|up to)\b/i, 'at most'],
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
    !/\b(?:contain|substring|search)/i.test(about)
  )
    return { field: name, meaning: 'equals' }
  const [field, other] = namesAmong(
    `${fields.has(name) ? name : ''} ${about}`,
    (word) => fields.has(word) && !fields.get(word)?.writeOnly,
  ).filter((word) => word !== 'id')
  const meaning = TESTS.find(([words]) => words.test(about))?.[1]
  const facts = fields.get(field ?? '')
  if (
    !facts ||
    !meaning ||
    (other !== undefined && meaning !== 'contains') ||
    /^(?:sort|order|fields|expand|include)/i.test(name)
  )
    return undefined
  return typeOfField(facts) === 'object'
    ? undefined
    : {
        field,
        meaning: facts.list ? 'has' : meaning === 'contains' && typeOfField(facts) !== 'string' ? 'equals' : meaning,
      }
}

/** Matches a filter's default which says that nothing is filtered out. */
const NO_FILTER = /^(?:all|any|none|everything|\*|)$/i

const SORTED =
  /\b(?:sorted|ordered|listed)\b[\w\s]{0,16} by (?:the |their )?`?(\w+)`?([^.;]*)|\bin (?:ascending |descending |alphabetical )?order of `?(\w+)`?([^.;]*)|\bin `?(\w+)`? order\b|\b(?:earliest|latest|lowest|highest|soonest) (\w+) first\b/i

/** The field that some words start by naming: in full, or loosely, as "arrival date" names `arrives_on`. */
function fieldCalled(fields: Fields, words: readonly string[]): string | undefined {
  const names = [...fields.keys()]
  const stem = plainName(words[0] ?? '').slice(0, 5)
  const [like, other] = names.filter((name) => stem.length > 3 && wordsOf(name).some((word) => word.startsWith(stem)))
  return (
    [3, 2, 1]
      .map((count) => names.find((name) => plainName(name) === plainName(words.slice(0, count).join(''))))
      .find(Boolean) ?? (other === undefined && !fields.get(like ?? '')?.readOnly ? like : undefined)
  )
}

/** Adds a list's filters and sorts to the draft. Returns the expression for the filters that a row cannot hold. */
export function readFilters(
  { draft }: Service,
  { name, resource, noun, route }: Endpoint,
  query: Fields,
  sentences: readonly Sentence[],
): string | undefined {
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
  let isSorted = false
  for (const facts of query.values()) {
    const isPartial = String(selects).includes(`params.${facts.name} `)
    const byName = rows.get(facts.name)
    const row = isPartial
      ? { type: 'string' }
      : isObject(byName) &&
          ((byName.meaning !== 'contains' &&
            !(byName.meaning === 'equals' && /\b(?:contain|substring|partial)/i.test(facts.about))) ||
            !described(facts, fields))
        ? byName
        : described(facts, fields)
    if (!row) continue
    const field = fields.get(String(row.field))
    const fallback =
      row.meaning === 'sort by'
        ? isList(row.field) && row.field.includes(String(facts.fallback).replace(/^-/, ''))
          ? facts.fallback
          : undefined
        : field
          ? asTypeOf(field, facts.fallback)
          : facts.fallback
    const isAllowed = field?.values ? field.values.includes(fallback ?? null) : !NO_FILTER.test(String(fallback))
    isSorted ||= row.meaning === 'sort by' && fallback !== undefined
    for (const quote of facts.quotes) for (const sentence of quote.sentences ?? []) sentence.settle()
    add(facts.name, row, facts, isAllowed && fallback !== null ? fallback : undefined)
  }
  for (const sentence of isSorted || [...rows.values()].some((row) => isObject(row) && row.meaning === 'sort by')
    ? []
    : sentences) {
    const match = SORTED.exec(sentence.plain)
    const [word = '', after = ''] = match?.slice(1).filter((part) => part !== undefined) ?? []
    const field = match ? fieldCalled(fields, [word, ...wordsOf(after).slice(0, 2)]) : undefined
    if (
      !match ||
      field === undefined ||
      /^(?:id|creat.*)$/i.test(field) ||
      (!route.sentences.includes(sentence) && fields.get(field)?.readOnly)
    )
      continue
    const isFalling = /\b(?:desc\w*|newest|latest|highest|most recent)\b/i.test(match[0])
    sentence.crossOut(match[0])
    add(
      '_sort',
      { field, meaning: 'sort by' },
      { quotes: [sentence] },
      `${isFalling ? '-' : ''}${field}`,
      'Only a parameter’s default can sort by a field, so the list gets one.',
    )
    break
  }
  return typeof selects === 'string' ? selects : undefined
}
