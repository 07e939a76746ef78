import { chain, type Run } from '../frame.js'
import type { Narrowing, Search } from '../program.js'
import { both, either, isEveryRecord, UNKNOWN } from './narrowing.js'
import type { Tested } from './terms.js'

/** What a test costs. `settled`: it is the same for every record. `indexed`: an index can help. `scan`: none can. */
export type Cost = 'settled' | 'indexed' | 'scan'

/** A term that a search may send to the store. `always` is false where that depends on a branch. */
export interface Use {
  readonly field: string
  readonly as: 'equal' | 'null' | 'has' | 'ranged'
  readonly always: boolean
}

/** The search plan for one part of a test: how it narrows the records, the terms that it may use, and its cost. */
export interface Plan {
  readonly narrow: Run<Narrowing>
  readonly uses: readonly Use[]
  readonly cost: Cost
}

export const SCAN: Plan = { narrow: () => UNKNOWN, uses: [], cost: 'scan' }

export const indexed = ({ name }: Tested, as: Use['as'], narrow: Run<Narrowing>): Plan => ({
  narrow,
  uses: [{ field: name, as, always: true }],
  cost: 'indexed',
})

const sometimes = (...plans: Plan[]): Use[] =>
  plans.flatMap(({ uses }) => uses).map((use) => ({ ...use, always: false }))

export function conjunction(a: Plan, b: Plan): Plan {
  const costs = [a.cost, b.cost]
  return {
    narrow: chain(a.narrow, (first, frame) =>
      first.terms === 'never' ? first : chain(b.narrow, (second) => both(first, second))(frame),
    ),
    uses: [...a.uses, ...b.uses],
    cost: costs.includes('indexed') ? 'indexed' : costs.includes('scan') ? 'scan' : 'settled',
  }
}

export function disjunction(a: Plan, b: Plan): Plan {
  const isShared = a.uses.some(
    ({ field, as }) => as === 'equal' && b.uses.some((use) => use.field === field && use.as === as),
  )
  const alone = a.cost === 'settled' ? b : b.cost === 'settled' ? a : undefined
  return {
    narrow: chain(a.narrow, (first, frame) =>
      isEveryRecord(first) ? first : chain(b.narrow, (second) => either(first, second))(frame),
    ),
    uses: sometimes(a, b),
    cost: alone?.cost ?? (isShared ? 'indexed' : 'scan'),
  }
}

/** One search for the terms that are always sent, and one more for each term that may join them. */
export function searchesFor(uses: readonly Use[]): Search[] {
  const always = uses.filter((use) => use.always)
  const lists = [always, ...uses.filter((use) => !use.always).map((use) => [...always, use])]
  const searches = new Map(
    lists
      .filter(({ length }) => length > 0)
      .map(searchFor)
      .map((one) => [JSON.stringify(one), one]),
  )
  return [...searches.values()]
}

function searchFor(uses: readonly Use[]): Search {
  const fields = (...kinds: Use['as'][]): string[] => [
    ...new Set(uses.filter((use) => kinds.includes(use.as)).map(({ field }) => field)),
  ]
  return { resource: undefined, equal: fields('equal', 'null'), has: fields('has'), ranged: fields('ranged') }
}
