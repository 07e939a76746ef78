import { memo } from '../../base/memo.js'
import { placesOf } from '../../expr/places.js'
import { reachOf } from '../../expr/reach.js'
import { nodesIn, parseExpression } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import type { Expression } from '../../model/expression.js'
import type { Field, Shape } from '../../model/resources.js'
import type { Agreement } from './agreement.js'
import type { Renaming } from './renames.js'

/** An expression that gives a field its value: its `Server sets` or `Fill`, or one of a `Sets` cell. */
export interface Formula {
  readonly shape: Shape
  readonly field: Field
  readonly expression: Expression
}

export const formulasOf = memo((contract: Contract): readonly Formula[] =>
  [...placesOf(contract)].flatMap(([expression, { shape, field }]) =>
    shape && field && 'text' in expression ? [{ shape, field, expression }] : [],
  ),
)

export const nodesOf = memo(({ expression }: Formula) => nodesIn(parseExpression(expression.text)))

export const calls = (formula: Formula, ...functions: readonly string[]): boolean =>
  nodesOf(formula).some((node) => node.kind === 'call' && functions.includes(node.name))

/** Whether an expression may read one of `fields`, itself or through derived ones. They are matched by name alone. */
export function mayRead(contract: Contract, shape: Shape, expression: Expression, fields: ReadonlySet<Field>): boolean {
  if (fields.size === 0) return false
  const { own, fetched } = reachOf(contract, expression, shape)
  const names = new Set([
    ...[own, ...fetched.values()].flatMap((read) => [...read]),
    ...nodesIn(parseExpression(expression.text)).flatMap((node) => (node.kind === 'field' ? node.field : [])),
  ])
  return [...fields].some(({ name }) => names.has(name))
}

/**
 * A formula's text, prefixed with when it is computed. The same text means something else if it runs at every write.
 */
function textOf({ field: { rules, fill }, expression }: Formula): string {
  if (expression === fill) return `fill ${expression.text}`
  return `${rules.has('derived') ? 'derived ' : rules.has('recomputed') ? 'recomputed ' : ''}${expression.text}`
}

export const notedFormulas = (contract: Contract): Agreement['formulas'] =>
  formulasOf(contract).map((formula) => [formula.shape.name, formula.field.name, textOf(formula)])

/**
 * How a formula compares with the contract that the store last ran under. `unknown` means that the store recorded no
 * formulas for that contract.
 */
export type FormulaStatus = 'same' | 'edited' | 'new' | 'unknown'

export function statusOf(formula: Formula, before: Agreement | undefined, renaming: Renaming): FormulaStatus {
  if (!before?.formulas) return 'unknown'
  const { shape, field } = formula
  const earlier = before.formulas.filter(([of, name]) => of === shape.name && renaming.nameOf(of, name) === field.name)
  if (earlier.length === 0) return 'new'
  return earlier.some(([, , text]) => text === textOf(formula)) ? 'same' : 'edited'
}
