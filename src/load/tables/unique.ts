import type { UniqueTerms } from '../../model/resources.js'
import { type Cell, sliceCell } from './cell.js'
import { namesIn } from './items.js'
import { unquoted } from './quotes.js'

const UNIQUE = /^unique( in any case)?( with (?=\S))?/i
const IN_ANY_CASE = / in any case$/i

/** The items of a `Rules` cell, with the words that follow `unique` taken out. */
export interface WithoutUniqueTerms {
  readonly items: readonly Cell[]
  readonly unique?: UniqueTerms
}

/**
 * Reads `unique in any case` and `unique with room, day` among the items of a `Rules` cell. The list of fields ends
 * before the first item that is a rule and no field.
 */
export function readUniqueTerms(
  items: readonly Cell[],
  isField: (name: string) => boolean,
  isRule: (word: string) => boolean,
): WithoutUniqueTerms {
  const rest: Cell[] = []
  const others: string[] = []
  let [inAnyCase, isListing] = [false, false]
  for (const item of items) {
    const [lead = '', caseless, scoped] = UNIQUE.exec(item.text) ?? []
    const starts = scoped !== undefined
    isListing = starts || (isListing && !lead && (isField(unquoted(item)) || !isRule(item.text)))
    if (isListing) {
      const end = IN_ANY_CASE.exec(item.text)?.index
      inAnyCase ||= caseless !== undefined || end !== undefined
      const names = { ...sliceCell(item, starts ? lead.length : 0, end), value: undefined }
      others.push(...namesIn(names, (name) => isField(unquoted(name))).map(unquoted))
    } else if (caseless && lead === item.text) inAnyCase = true
    else rest.push(item)
  }
  return { items: rest, unique: inAnyCase || others.length > 0 ? { inAnyCase, with: [...new Set(others)] } : undefined }
}
