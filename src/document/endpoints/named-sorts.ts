import type { FieldFacts, Fields } from '../fields/facts.js'
import type { Sentence } from '../text/sentence.js'

/** Matches the usual names for a whole order, which are no field's. */
const NAMED_ORDER = /\b(?:[a-z]+_(?:asc|desc)|[a-z]+(?:Asc|Desc))\b/g
const PLACEHOLDER = /^(?:field\w*|name|key|column|attribute|property|asc|desc)$/i

/**
 * The values of a parameter for sorting that name an order, as `newest` and `price_asc` do. A `sort by` row takes only
 * `price` and `-price`, so it would refuse them.
 */
export function namedSorts(facts: FieldFacts, fields: Fields, sentences: readonly Sentence[]): string[] {
  const inQuery = new RegExp(String.raw`\b${facts.name.replace(/\W/g, '\\$&')}=([\w:.+-]*\w)`, 'g')
  const values = [
    ...(facts.values ?? []),
    facts.fallback,
    facts.example,
    ...(facts.about.match(NAMED_ORDER) ?? []),
    ...sentences.flatMap(({ plain }) => [...plain.matchAll(inQuery)].map(([, value]) => value)),
  ].flatMap((value) => (typeof value === 'string' ? value.split(',') : []))
  const all = [...new Set(values)]
  const named = all.filter((value) => {
    const key = value.replace(/^-/, '')
    return (
      /^[A-Za-z][\w:.-]*$/.test(key) &&
      !fields.has(key) &&
      !fields.has(key.split('.')[0] ?? '') &&
      !PLACEHOLDER.test(key)
    )
  })
  // Where most values are fields, sorting by those is worth more than taking the rest.
  return all.filter((value) => fields.has(value.replace(/^-/, ''))).length > named.length ? [] : named
}
