import { compareText } from '../../base/compare-text.js'
import type { Term } from '../../model/term.js'
import { type PlacedKey, type ResourceIndexes, searchable } from '../keys/index-layout.js'
import { HIGHEST, LOWEST, NONE, sortable } from '../keys/sortable.js'
import { PAST, pastPrefix } from '../keys/text.js'
import { type Dialect, Sql, sql } from '../sql/statement.js'

/** A range of text, from `low` up to, but not including, `high`. */
export interface Span {
  readonly low: string
  readonly high: string
}

export const overlap = (a: Span, b: Span): Span => ({
  low: compareText(a.low, b.low) > 0 ? a.low : b.low,
  high: compareText(a.high, b.high) < 0 ? a.high : b.high,
})

/** A term, in the sortable forms that facts and postings hold. */
export type Condition = { readonly key: PlacedKey } & (
  | { readonly kind: 'equal'; readonly form: string }
  | { readonly kind: 'among'; readonly forms: readonly string[] }
  | ({ readonly kind: 'within' } & Span)
  | { readonly kind: 'containing'; readonly part: string }
)

/** Turns a term into a condition, or returns `undefined` if no record can pass it. */
export function conditionOf(resourceIndexes: ResourceIndexes, term: Term): Condition | undefined {
  const key = resourceIndexes.key(term.field)
  if (term.test === 'one of') {
    const forms = [...new Set(term.values.map((value) => sortable(key.kind, value)))].filter((form) => form !== NONE)
    const [form, second] = forms
    if (form === undefined) return undefined
    return second === undefined ? { key, kind: 'equal', form } : { key, kind: 'among', forms }
  }
  if (term.test === 'is null')
    return term.value ? { key, kind: 'equal', form: NONE } : { key, kind: 'within', low: LOWEST, high: HIGHEST }
  const form = sortable(key.kind, term.value)
  if (form === NONE) return undefined
  switch (term.test) {
    case 'equals':
    case 'has':
      return { key, kind: 'equal', form }
    case 'at least':
      return { key, kind: 'within', low: form, high: HIGHEST }
    case 'above':
      return { key, kind: 'within', low: form + PAST, high: HIGHEST }
    case 'at most':
      return { key, kind: 'within', low: LOWEST, high: form + PAST }
    case 'below':
      return { key, kind: 'within', low: LOWEST, high: form }
    case 'starts with':
      return key.kind === 'text' ? { key, kind: 'within', low: form, high: pastPrefix(form) } : undefined
    case 'contains':
      if (key.kind !== 'text') return undefined
      if (!key.searched)
        throw new Error(`The store is not arranged to search "${key.name}" of ${resourceIndexes.layout.name}`)
      return { key, kind: 'containing', part: searchable(String(term.value)) }
    case 'is not':
    case 'ends with':
      throw new Error(`A store cannot test "${term.test}"`)
    default:
      return term satisfies never
  }
}

export const factAt = (dialect: Dialect, slot: number): Sql => dialect.byCodePoint(new Sql(`(r.facts ->> ${slot})`))

/** Tests a condition on the facts of the row `r`. */
export function testOf(dialect: Dialect, condition: Condition): Sql {
  const slot = condition.key.slot + Number(condition.kind === 'containing')
  if (!condition.key.plural) return testOn(dialect, condition, factAt(dialect, slot))
  const test = testOn(dialect, condition, dialect.byCodePoint(sql`item.value`))
  return sql`EXISTS (SELECT 1 FROM ${dialect.items(new Sql(`r.facts -> ${slot}`))} AS item WHERE ${test})`
}

function testOn(dialect: Dialect, condition: Condition, fact: Sql): Sql {
  switch (condition.kind) {
    case 'equal':
      return sql`${fact} = ${condition.form}`
    case 'among':
      // `IS TRUE` keeps this a test against a hash table, where PostgreSQL might make a join of it.
      return sql`(${fact} IN (SELECT value FROM ${dialect.items(JSON.stringify(condition.forms))} AS choice)) IS TRUE`
    case 'within':
      return sql`${fact} >= ${condition.low} AND ${fact} < ${condition.high}`
    case 'containing':
      return dialect.contains(fact, condition.part)
  }
}
