import { reachOf } from '../../expr/reach.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import type { Guard } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import type { Field, Resource } from '../../model/resources.js'
import { type Agreement, historyWith, isEarlier } from './agreement.js'
import { type Formula, type FormulaStatus, formulasOf, mayRead, notedFormulas, statusOf } from './formulas.js'
import { Renaming } from './renames.js'
import { hiddenAfter, type Renewal } from './renew.js'
import { ShapeRenaming } from './shape-renames.js'

/**
 * What an edit means for stored data, whatever the records are: where they go, what their members are called, and which
 * values are given anew. `serve` carries the plan out, and `diff` asks of the same plan what could stand in its way.
 */
export interface EditPlan extends Omit<Renewal, 'onLeftover'> {
  readonly fingerprint: string
  readonly shapes: ShapeRenaming
  /** What the store remembers of the contract that it last ran under, with the shapes under their new names. */
  readonly before: Agreement | undefined
}

export function planEdit(contract: Contract, fingerprint: string, last: Agreement | undefined): EditPlan {
  const shapes = new ShapeRenaming(contract, last)
  const before = last && shapes.renamedIn(last)
  const renaming = new Renaming(contract, fingerprint, before)
  // The fills of an earlier contract have run. To run them again would replace what was written since.
  const isRollback = before !== undefined && isEarlier(fingerprint, before)
  const due = formulasOf(contract).filter(
    (it) => it.expression === it.field.fill && !isRollback && statusOf(it, before, renaming) !== 'same',
  )
  const dueFills = new Set(due.map(({ field }) => field))
  return { contract, fingerprint, shapes, before, renaming, hidden: before?.hidden ?? [], dueFills }
}

/** How a formula has changed. One that reads a field which was `given` values may give another value, as an edited one may. */
export const statusIn = (
  { contract, before, renaming }: EditPlan,
  formula: Formula,
  given: ReadonlySet<Field>,
): FormulaStatus =>
  mayRead(contract, formula.shape, formula.expression, given) ? 'edited' : statusOf(formula, before, renaming)

export const ruleKey = ({ name }: Resource, { holds }: Guard): string => `${name}: ${holds.text}`

const rulesOf = ({ mustHold }: Resource): Guard[] => mustHold.flatMap((rule) => ifStated(rule) ?? [])

/** The `Must hold` rules that bind stored records. The others are about a request. */
export const storedRulesOf = (contract: Contract, resource: Resource): Guard[] =>
  rulesOf(resource).filter(({ holds }) => reachOf(contract, holds, resource).names.size === 0)

/** What a store is to remember once the plan is carried out. */
export function agreementAfter(plan: EditPlan, leftovers: Agreement['leftovers']): Agreement {
  const { contract, fingerprint, shapes, before, renaming } = plan
  return {
    fingerprint,
    renames: renaming.inForce,
    mustHold: resourcesOf(contract).flatMap((resource) => rulesOf(resource).map((rule) => ruleKey(resource, rule))),
    leftovers,
    formulas: notedFormulas(contract),
    hidden: hiddenAfter(plan),
    otherNames: shapes.otherNames,
    history: historyWith(before, { fingerprint, renames: renaming.inForce }),
  }
}
