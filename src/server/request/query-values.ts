import { plainName } from '../../base/words.js'
import type { Test } from '../../model/term.js'
import type { Order } from '../../store/store.js'

// How services write a direction or an operator inside a parameter's value.

const DIRECTION = /^(asc|desc)(?:ending)?$/i
const AFTER_FIELD = /^(.+?)[\s:._|-]*(asc|desc)(?:ending)?(?:\.nulls(?:first|last))?$/i
const BEFORE_FIELD = /^(asc|desc)\((.+)\)$/i

/**
 * The orders in the words of a sort: `-total`, `total,desc`, `total:desc`, `total desc`, `totalDesc` or `desc(total)`.
 * `fields` has each field by the names that it goes by. A word that names none gives `undefined`.
 */
export function ordersIn(words: readonly string[], fields: ReadonlyMap<string, string>): (Order | undefined)[] {
  const byPlainName = new Map([...fields].map(([name, field]) => [plainName(name), field]))
  const fieldFor = (name = ''): string | undefined =>
    fields.get(name) ?? byPlainName.get(plainName(name)) ?? byPlainName.get(`${plainName(name)}at`)
  const orders: (Order | undefined)[] = []
  for (const word of words) {
    const [, before, inBrackets] = BEFORE_FIELD.exec(word) ?? []
    const [, stem, after] = fieldFor(word) === undefined ? (AFTER_FIELD.exec(word) ?? []) : []
    const key = fieldFor(inBrackets ?? stem ?? word)
    const last = orders.at(-1)
    if (last && DIRECTION.test(word)) orders.splice(-1, 1, { key: last.key, descending: /^d/i.test(word) })
    else
      orders.push(
        key === undefined ? key : { key, descending: /^[-d]/i.test(before ?? after ?? word.replace(/^[^-]*/, '')) },
      )
  }
  return orders
}

const OPERATORS = new Map<string, Test>(
  Object.entries({
    'eq is =': 'equals',
    'ne neq not.eq != <>': 'is not',
    'gt >': 'above',
    'gte ge >=': 'at least',
    'lt <': 'below',
    'lte le <=': 'at most',
    in: 'one of',
    'like ilike contains': 'contains',
  } as const).flatMap(([words, test]) => words.split(' ').map((word) => [word, test] as const)),
)

/** A filter's value with its operator taken off. */
export interface Comparison {
  readonly test: Test
  readonly texts: readonly string[]
}

/** Reads `gt.5`, `gt:5`, `>5`, `in.(1,2)` or `like.*pot*`. A value with no operator must be equal. */
export function comparisonIn(value: string): Comparison {
  const [, word, sign, rest = ''] = /^(?:((?:not\.)?[a-z]+)[.:]|([<>!]=|<>|[<>=]))(.*)$/s.exec(value) ?? []
  const test = OPERATORS.get(word ?? sign ?? '')
  if (test === undefined) return { test: 'equals', texts: [value] }
  if (test === 'one of')
    return {
      test,
      texts: rest
        .replace(/^\((.*)\)$/s, '$1')
        .split(',')
        .map(unquoted),
    }
  const [, start, part = '', end] = /^([*%])?(.*?)([*%])?$/s.exec(rest) ?? []
  if (test !== 'contains' || word === 'contains') return { test, texts: [rest] }
  return { test: end && !start && word === 'like' ? 'starts with' : start && !end ? 'ends with' : test, texts: [part] }
}

const unquoted = (text: string): string => text.replace(/^"(.*)"$/s, '$1')
