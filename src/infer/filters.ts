import type { JsonObject } from '../base/json.js'
import { memo } from '../base/memo.js'
import { plainName, singular, wordsOf } from '../base/words.js'
import type { Parameter } from '../model/declared.js'
import type { Schema } from '../model/schema.js'
import type { Test } from '../model/term.js'
import { TEST_MEANINGS } from '../model/term.js'
import { propertiesOf } from '../schema/flatten.js'
import { ANYTHING } from '../schema/members.js'
import { isIdentifier, lastPartOf, quoted } from './names.js'
import { type Suggestion, suggestion } from './proposal.js'
import {
  exampleOf,
  fieldsIn,
  hasOneType,
  isNumeric,
  isScalarType,
  itemsOf,
  mainOf,
  type Property,
  plainProperties,
  propertyNamed,
  typeOf,
  wordsAllowed,
} from './schemas.js'
import { CREATED, UPDATED } from './timestamps.js'

// The test that a parameter's name implies. Each pattern captures the field's name.
const TESTS: readonly (readonly [RegExp, Test])[] = [
  [/^(?:min|from|start)(.+)|(.+?)(?:gte|ge|min|from|since|start)$/, 'at least'],
  [/^(?:max|to|end)(.+)|(.+?)(?:lte|le|max|to|until|end)$/, 'at most'],
  [/(.+?)(?:gt|after|greaterthan)$/, 'above'],
  [/(.+?)(?:lt|before|lessthan)$/, 'below'],
  [/(.+?)(?:i?contains|like|search|query|pattern)$/, 'contains'],
  [/(.+?)(?:prefix|startswith)$/, 'starts with'],
  [/(.+?)(?:suffix|endswith)$/, 'ends with'],
  [/^(?:not|exclude)(.+)|(.+?)(?:neq?|not|noteq(?:uals?)?|notin|nin)$/, 'is not'],
  [/(.+?)(?:in|eq|equals|exact|filter)$/, 'equals'],
]
const OF_THE_REPLY =
  /^(fields|include|expand|embed|populate|with|select|format|view|sort|order|orderby|sortby|version|apiversion|locale)$/
const SORT = /^(sort|sorts|sortby|sorting|orderby|ordering|order|sortfield|sortkey)$/
const DIRECTION = /^(order|direction|dir|sort|(sort|order)(order|direction|dir|type))$/
const EVERYTHING = /^(all|any)$/i
const OPERATOR = /\b(?:eq|gte?|lte?|neq?)[.:]|\boperators?\b/
const SEARCHED =
  'name title displayname subject label username login email firstname lastname description summary body text content'.split(
    ' ',
  )
const SEARCH = /^(q|search|query|searchterm|term|keywords?)$/

/**
 * The query parameters that are named after a field, as `x-ninefold` lists them. With `mayOrder`, those that sort or
 * search too.
 */
export function filtersFinding(
  query: readonly Parameter[],
  record: Schema,
  noun: string,
  mayOrder = true,
): Suggestion | undefined {
  const rows = query.flatMap((parameter): [string, JsonObject][] => {
    const filter = (): JsonObject | undefined => filterRow(parameter, record, noun) ?? timeRow(parameter, record)
    const row = mayOrder ? (orderRow(parameter, query, record) ?? filter() ?? searchRow(parameter, record)) : filter()
    return row ? [[parameter.name, row]] : []
  })
  if (rows.length === 0) return undefined
  // A filter that takes any text for a number leaves room for an operator, and so do those beside it.
  const takesOperators = query.some(({ name, schema, description = '' }) => {
    const field = fieldsIn(record).get(name)
    const isLoose = typeOf(schema) === 'string' && !mainOf(schema).enum && !mainOf(schema).pattern
    return (
      field &&
      isLoose &&
      (isNumeric(field) || typeOf(field) === 'boolean' || OPERATOR.test(`${description} ${exampleOf(schema)}`))
    )
  })
  const meant = (row: JsonObject): JsonObject =>
    takesOperators && row.meaning === 'equals' ? { ...row, meaning: 'compares' } : row
  return suggestion(
    { parameters: Object.fromEntries(rows.map(([name, row]) => [name, meant(row)])) },
    `Named after a field or an order: ${rows.map(([name]) => name).join(', ')}.`,
  )
}

function orderRow({ name, schema }: Parameter, query: readonly Parameter[], record: Schema): JsonObject | undefined {
  const words = wordsAllowed(itemsOf(schema) ?? schema)
  const isSort = (other: string): boolean => SORT.test(lastPartOf(other))
  const isDirection =
    words.length > 0
      ? words.every((word) => /^(asc|desc)(ending)?$/i.test(word))
      : !isSort(name) ||
        (lastPartOf(name) === 'order' && query.some((other) => other.name !== name && isSort(other.name)))
  if (typeOf(itemsOf(schema) ?? schema) !== 'string') return undefined
  if (isDirection && DIRECTION.test(lastPartOf(name)) && !fieldsIn(record).has(name)) return { meaning: 'direction' }
  if (!isSort(name)) return undefined
  const stems = words.map((word) => plainName(word).replace(/^(asc|desc)|(asc|desc)(ending)?$/, ''))
  const isOffered = (field: string): boolean =>
    words.length === 0 ||
    [...stems, ...words.map(plainName)].some((stem) => [stem, `${stem}at`].includes(plainName(field)))
  const members = words.some((word) => word.includes('.')) ? membersIn(record) : []
  const fields = [...fieldsIn(record), ...members]
    .filter(([field, property]) => isComparable(property) && !mainOf(property).writeOnly && isOffered(field))
    .map(([field]) => field)
  return fields.length > 0 ? { field: fields, meaning: 'sort by' } : undefined
}

/** The members of a record's objects, by dotted names. */
const membersIn = (record: Schema): [string, Schema][] =>
  [...fieldsIn(record)].flatMap(([holder, schema]) =>
    itemsOf(schema) || mainOf(schema).writeOnly
      ? []
      : [...propertiesOf(schema)].map(([name, inner]): [string, Schema] => [`${holder}.${name}`, inner]),
  )

const withMembers = memo((record: Schema): Schema => ({ properties: new Map(membersIn(record)) }))

/** `since`, `from` and their kin, which bound the time of writing and name no field. */
function timeRow({ name, schema, description = '' }: Parameter, record: Schema): JsonObject | undefined {
  const [, early, late] = /^(?:(since|after|from)|(before|until|to))(?:date|time)?$/.exec(plainName(name)) ?? []
  if (!(early ?? late) || !/^date/.test(mainOf(schema).format ?? '')) return undefined
  const kind = /updated|modified|changed/i.test(description)
    ? UPDATED
    : /created/i.test(description)
      ? CREATED
      : undefined
  const names = [...plainProperties(record).keys()].filter((one) => kind?.test(one))
  const time = propertyNamed(record, names, (one) => isOrdered(one) && !isNumeric(one))
  return time && { field: time.name, meaning: early ? 'at least' : late === 'before' ? 'below' : 'at most' }
}

const isComparable = (schema: Schema): boolean => isScalarType(schema) && hasOneType(schema)

const isOrdered = (schema: Schema): boolean =>
  isComparable(schema) && (isNumeric(schema) || /^date(-time)?$/.test(mainOf(schema).format ?? ''))

function filterRow(parameter: Parameter, record: Schema, noun: string): JsonObject | undefined {
  const written = parameter.name
    .replace(/<=?$/, 'lte')
    .replace(/>=?$/, 'gte')
    .replace(/^(?:filters?|where|q)(?=[[._])(?:\[where\])?/, '')
  const name = plainName(written)
  const given = itemsOf(parameter.schema) ?? parameter.schema
  if (OF_THE_REPLY.test(name) || !isScalarType(given)) return undefined
  const field = (names: string[], suits: (schema: Schema) => boolean): Property | undefined =>
    (wordsOf(written).length > 1 ? [record, withMembers(record)] : [record])
      .map((holder) => propertyNamed(holder, names, (schema) => suits(schema) && !mainOf(schema).writeOnly))
      .find(Boolean)
  const equals = (of: string): JsonObject | undefined => {
    const names = [
      of,
      singular(of),
      `${of}id`,
      `is${of}`,
      ...(of.startsWith(noun) ? [singular(of.slice(noun.length))] : []),
    ]
    const same = field(names, (schema) => isScalarType(schema) && canMatch(given, schema))
    const several =
      itemsOf(parameter.schema) !== undefined || (same && plainName(same.name) !== of && singular(of) !== of)
    if (same) return { field: same.name, meaning: several ? 'one of' : 'equals' }
    const list = field([of, `${of}s`], (schema) => isComparable(itemsOf(schema) ?? ANYTHING))
    return list && { field: list.name, meaning: 'has' }
  }
  const tested = ([pattern, test]: readonly [RegExp, Test]): JsonObject | undefined => {
    const of = pattern.exec(name)?.slice(1).find(Boolean)
    if (of === undefined) return undefined
    const same = test === 'equals' || test === 'is not' ? equals(of) : undefined
    if (test === 'equals')
      return same?.meaning === 'equals' && name.endsWith('in') ? { ...same, meaning: 'one of' } : same
    if (test === 'is not')
      return same && same.meaning !== 'has' && typeOf(given) !== 'boolean' ? { ...same, meaning: test } : undefined
    const onText = TEST_MEANINGS[test].takes === 'text'
    const found = field([of, `${of}at`], (schema) =>
      onText
        ? isComparable(schema) && typeOf(schema) === 'string'
        : isOrdered(schema) && isNumeric(schema) === isNumeric(given),
    )
    return found && { field: found.name, meaning: test }
  }
  return TESTS.reduce((row, test) => row ?? tested(test), equals(name))
}

/**
 * Proposes `selects` for parameters such as `state=open|closed|all`, which filter only by values that their field has.
 */
export function partialFiltersFinding(query: readonly Parameter[], record: Schema): Suggestion | undefined {
  const tests = query.flatMap(({ name, schema }) => {
    const field = propertyNamed(record, [plainName(name)], (one) => isComparable(one) && !canMatch(schema, one))
    if (!field || typeOf(field.schema) !== 'string' || itemsOf(schema) || ![name, field.name].every(isIdentifier))
      return []
    const held = wordsAllowed(field.schema)
    const words = wordsAllowed(schema).filter((word) =>
      held.length > 0 ? held.includes(word) : !EVERYTHING.test(word),
    )
    return words.length === 0
      ? []
      : [`!(params.${name} in [${words.map(quoted).join(', ')}]) || self.${field.name} == params.${name}`]
  })
  if (tests.length === 0) return undefined
  const selects = tests.length === 1 ? tests[0] : tests.map((test) => `(${test})`).join(' && ')
  return suggestion({ selects }, 'A parameter shares some of its values with a field.')
}

/**
 * Whether a parameter can be a plain equality filter on a field. It cannot if it has a word of its own, such as `all`.
 */
function canMatch(given: Schema, field: Schema): boolean {
  if ((typeOf(given) === 'boolean') !== (typeOf(field) === 'boolean')) return false
  const [asked, held] = [wordsAllowed(given), wordsAllowed(field)]
  return held.length === 0 ? !asked.some((word) => EVERYTHING.test(word)) : asked.every((word) => held.includes(word))
}

function searchRow({ name, schema, description = '' }: Parameter, record: Schema): JsonObject | undefined {
  // A query language of the service's own is no text to look for.
  if (
    !SEARCH.test(plainName(name)) ||
    typeOf(schema) !== 'string' ||
    /language|syntax|pattern|expression|=/i.test(description)
  )
    return undefined
  const isText = (one: Schema): boolean => isComparable(one) && typeOf(one) === 'string' && !mainOf(one).writeOnly
  const fields = SEARCHED.flatMap((text) => propertyNamed(record, [text], isText)?.name ?? [])
  return fields.length === 0 ? undefined : { field: fields.length === 1 ? fields[0] : fields, meaning: 'contains' }
}
