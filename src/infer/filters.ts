import type { JsonObject } from '../base/json.js'
import { plainName, singular } from '../base/words.js'
import type { Parameter } from '../model/declared.js'
import type { Schema } from '../model/schema.js'
import type { Test } from '../model/term.js'
import { TEST_MEANINGS } from '../model/term.js'
import { ANYTHING } from '../schema/members.js'
import { isIdentifier, quoted } from './names.js'
import { type Suggestion, suggestion } from './proposal.js'
import {
  hasOneType,
  isNumeric,
  isScalarType,
  itemsOf,
  mainOf,
  type Property,
  propertyNamed,
  typeOf,
  wordsAllowed,
} from './schemas.js'

// The test that a parameter's name implies. Each pattern captures the field's name.
const TESTS: readonly (readonly [RegExp, Test])[] = [
  [/^(?:min|from|start)(.+)|(.+?)(?:gte|ge|min|from|since|start)$/, 'at least'],
  [/^(?:max|to|end)(.+)|(.+?)(?:lte|le|max|to|until|end)$/, 'at most'],
  [/(.+?)(?:gt|after|greaterthan)$/, 'above'],
  [/(.+?)(?:lt|before|lessthan)$/, 'below'],
  [/(.+?)(?:i?contains|like|search|query|pattern)$/, 'contains'],
  [/(.+?)(?:prefix|startswith)$/, 'starts with'],
  [/(.+?)(?:in|eq|equals|exact|filter)$/, 'equals'],
]
const OF_THE_REPLY =
  /^(fields|include|expand|embed|select|format|view|sort|order|orderby|sortby|version|apiversion|locale)$/
const SORT = /^(sort|sortby|orderby|ordering|order|sortfield|sortkey)$/
const DIRECTION = /^(order|direction|dir|sort|(sort|order)(order|direction|dir|type))$/
const EVERYTHING = /^(all|any)$/i
const SEARCH = /^(q|search|query|searchterm|term|keywords?)$/

/** The query parameters that are named after a field, as `x-ninefold` lists them. */
export function filtersFinding(query: readonly Parameter[], record: Schema, noun: string): Suggestion | undefined {
  const rows = query.flatMap((parameter): [string, JsonObject][] => {
    const row = orderRow(parameter) ?? filterRow(parameter, record, noun) ?? searchRow(parameter, record)
    return row ? [[parameter.name, row]] : []
  })
  if (rows.length === 0) return undefined
  return suggestion(
    { parameters: Object.fromEntries(rows) },
    `Named after a field or an order: ${rows.map(([name]) => name).join(', ')}.`,
  )

  function orderRow({ name, schema }: Parameter): JsonObject | undefined {
    const words = wordsAllowed(itemsOf(schema) ?? schema)
    const isDirection = words.length > 0 && words.every((word) => /^(asc|desc)/i.test(word))
    if (isDirection && DIRECTION.test(plainName(name))) return { meaning: 'direction' }
    if (!SORT.test(plainName(name)) || typeOf(itemsOf(schema) ?? schema) !== 'string') return undefined
    const fields = [...(mainOf(record).properties ?? [])]
      .filter(
        ([field, property]) =>
          isComparable(property) &&
          !mainOf(property).writeOnly &&
          (words.length === 0 || words.some((word) => word.replace(/^[-+]/, '') === field)),
      )
      .map(([field]) => field)
    return fields.length > 0 ? { field: fields, meaning: 'sort by' } : undefined
  }
}

const isComparable = (schema: Schema): boolean => isScalarType(schema) && hasOneType(schema)

const isOrdered = (schema: Schema): boolean =>
  isComparable(schema) && (isNumeric(schema) || /^date(-time)?$/.test(mainOf(schema).format ?? ''))

function filterRow(parameter: Parameter, record: Schema, noun: string): JsonObject | undefined {
  const written = parameter.name
    .replace(/<=?$/, 'lte')
    .replace(/>=?$/, 'gte')
    .replace(/^filters?(?=[[._])/, '')
  const name = plainName(written)
  const given = itemsOf(parameter.schema) ?? parameter.schema
  if (OF_THE_REPLY.test(name) || !isScalarType(given)) return undefined
  const field = (names: string[], suits: (schema: Schema) => boolean): Property | undefined =>
    propertyNamed(record, names, (schema) => suits(schema) && !mainOf(schema).writeOnly)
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
    if (test === 'equals') return equals(of)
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
  const title = propertyNamed(
    record,
    ['name', 'title', 'displayname', 'subject', 'label'],
    (one) => isComparable(one) && typeOf(one) === 'string',
  )
  return title && { field: title.name, meaning: 'contains' }
}
