import { groupBy } from '../../base/group-by.js'
import { CONDITIONS, type Condition } from '../../model/errors.js'
import { planOf } from '../fields/facts.js'
import type { Endpoint, Service } from '../service.js'
import { settle } from '../text/outline.js'
import type { Told } from './rules.js'
import { scopeOf } from './scope.js'

/** A row of part 7: an error of the document, and the condition for which it is sent. */
export interface Rule {
  readonly told: Told
  readonly condition?: Condition
  readonly endpoints?: readonly Endpoint[]
  readonly guess?: string
}

/**
 * The most errors kept for one condition, as each is compared with every endpoint. The rest count as not understood.
 */
const MOST_FOR_A_CONDITION = 100

export const SAYS_MISSING = /missing|required/i

/** Gives `invalid` and `illegal move`, where no error's words name them, to a spare error with their usual status. */
export function byElimination(all: { told: Told; conditions: Condition[] }[], hasStates: boolean): typeof all {
  const wanted: [Condition, ...number[]][] = [
    ['invalid', 422, 400],
    ...(hasStates ? [['illegal move', 409, 422] as [Condition, ...number[]]] : []),
  ]
  for (const [condition, ...statuses] of wanted) {
    if (all.some(({ conditions }) => conditions.includes(condition))) continue
    const [spare] = statuses.flatMap((status) =>
      all.filter(({ told, conditions }) => told.status === status && conditions.length === 0),
    )
    spare?.conditions.push(condition)
  }
  return all
}

/** One rule for each condition, and further ones for the endpoints that have an error of their own for it. */
export function rulesFor(service: Service, all: readonly { told: Told; conditions: readonly Condition[] }[]): Rule[] {
  const byCondition = groupBy(
    all.flatMap(({ told, conditions }) =>
      conditions.map((condition) => ({ told, condition, isOnly: conditions.length === 1 })),
    ),
    ({ condition }) => condition,
  )
  const rules = [...byCondition].flatMap(([condition, group]): Rule[] => {
    const isCoded = group.some(({ told }) => told.code !== undefined)
    const ranked = group
      .filter(({ told }) => told.code !== undefined || !isCoded)
      .sort((a, b) => Number(b.told.isListed) - Number(a.told.isListed) || Number(b.isOnly) - Number(a.isOnly))
    const distinct = [...groupBy(ranked, ({ told }) => `${told.status} ${told.code}`).values()]
      .slice(0, MOST_FOR_A_CONDITION)
      .map(([{ told }]) => ({
        told,
        condition,
        endpoints: scopeOf(service, condition, told),
      }))
    const wide = distinct.filter(({ endpoints }) => endpoints.length === 0)
    const general =
      (condition === 'invalid'
        ? wide.find(
            ({ told }) => /validat|invalid/i.test(told.code ?? told.about) && !SAYS_MISSING.test(told.code ?? ''),
          )
        : undefined) ??
      wide[0] ??
      distinct[0]
    const taken = new Set<Endpoint>()
    const narrow = distinct
      .filter((rule) => rule !== general)
      .sort((a, b) => a.endpoints.length - b.endpoints.length)
      .flatMap((rule) => {
        const endpoints = rule.endpoints.filter((endpoint) => !taken.has(endpoint))
        for (const endpoint of endpoints) taken.add(endpoint)
        return endpoints.length > 0 ? [{ ...rule, endpoints }] : []
      })
    for (const { told } of group) if (told.code === undefined && told.status === general?.told.status) settle(told)
    // An error that is given no code has that of all others with its status, if that is as wide as `conflict`.
    const [shared, other] = new Set(
      all.flatMap(({ told }) => (told.status === general?.told.status ? (told.code ?? []) : [])),
    )
    if (general && other === undefined && /^conflict$/i.test(shared ?? '')) general.told.code ??= shared
    return general ? [{ told: general.told, condition }, ...narrow] : []
  })
  const used = new Set(rules.map(({ told }) => told.code))
  const own = groupBy(
    all.filter(({ told }) => told.code !== undefined && told.isListed && !used.has(told.code)),
    ({ told }) => told.code,
  )
  return [...rules, ...[...own.values()].map(([{ told }]) => ({ told }))].sort(
    (a, b) => (a.told.status ?? 0) - (b.told.status ?? 0),
  )
}

/** Guesses rules for the commonest refusals that the document lists no row for, so that they get its error body too. */
export function guessedRules({ resources, draft }: Service, read: readonly Rule[]): Rule[] {
  const find = (condition: Condition): Told | undefined =>
    read.find((rule) => rule.condition === condition && !rule.endpoints)?.told
  const fields = resources.flatMap((resource) => [...resource.fields.values()])
  const arises: Partial<Record<Condition, boolean>> = {
    malformed: true,
    invalid: true,
    'not found': true,
    unauthenticated: draft.items.some(({ table }) => table === 'schemes'),
    duplicate: fields.some((facts) => facts.uniqueWithin !== undefined),
    'illegal move': fields.some((facts) => planOf(facts).rules.has('state')),
  }
  const likes: Partial<Record<Condition, Condition>> = {
    malformed: 'invalid',
    invalid: 'malformed',
    duplicate: 'invalid',
  }
  return (Object.keys(arises) as Condition[]).flatMap((condition) => {
    if (!arises[condition] || find(condition)) return []
    const like = likes[condition] && find(likes[condition])
    const told: Told = like
      ? { ...like, sentences: [] }
      : {
          status: CONDITIONS[condition].status,
          about: '',
          cells: new Map(),
          routes: [],
          isListed: false,
          quote: { text: '', line: 1 },
          sentences: [],
        }
    return [
      {
        told,
        condition,
        guess: like
          ? `No error is given for it, so it is sent as "${likes[condition]}" is.`
          : 'No error is given for it, so it has the usual status.',
      },
    ]
  })
}
