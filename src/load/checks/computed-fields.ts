import type { Analysis } from '../../expr/analyse.js'
import type { Span } from '../../expr/problem.js'
import { isName, nodesIn } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import type { Expression } from '../../model/expression.js'
import type { Field, Shape } from '../../model/resources.js'
import type { ExpressionProblem } from './expression-codes.js'

/** A field with `Server sets`. */
export interface Computed {
  readonly shape: Shape
  readonly field: Field
  readonly expression: Expression
  readonly analysis: Analysis
}

type All = ReadonlyMap<Field, Computed>

const isDerived = ({ field }: Computed): boolean => field.rules.has('derived')

/** Reports a field that needs a value which is not there yet: a later field's, or its own. */
export function orderProblems(one: Computed, all: All, contract: Contract): ExpressionProblem[] {
  return isDerived(one) ? cycles(one, all, contract) : laterFields(one, all)
}

const computedIn = (shape: Shape | undefined, names: Iterable<string>, all: All): Computed[] =>
  [...names].flatMap((name) => {
    const field = shape?.fields.get(name)
    return (field && all.get(field)) ?? []
  })

const ownReads = ({ shape, analysis }: Computed, all: All): Computed[] =>
  computedIn(shape, analysis.findings.names.get('self')?.fields ?? [], all)

/** Where `self.field` is written, if it is. */
const mentionOf = ({ analysis: { tree } }: Computed, { field }: Computed): Span | undefined =>
  nodesIn(tree).find((node) => node.kind === 'field' && node.field === field.name && isName(node.of, 'self'))

function laterFields(one: Computed, all: All): ExpressionProblem[] {
  const order = [...one.shape.fields.values()]
  const { name, rules } = one.field
  const isLater = (other: Computed): boolean =>
    !isDerived(other) && order.indexOf(other.field) >= order.indexOf(one.field)
  return ownReads(one, all).flatMap((read): ExpressionProblem[] => {
    const span = mentionOf(one, read)
    const through = isDerived(read)
      ? (next: Computed): Computed[] => (isDerived(next) ? ownReads(next, all) : [])
      : () => []
    const later = pathTo(read, isLater, through)?.at(-1)
    // A recomputed field may build on the value that it had.
    if (!span || !later || (read === one && rules.has('recomputed'))) return []
    const needs = later === read ? '' : `, and "${read.field.name}" needs it`
    const message = `"${later.field.name}" is not set yet when "${name}" is computed${needs}.`
    const hint =
      later === one
        ? `To read what the client sent, use input.${name}.`
        : `Server sets runs top to bottom: move "${later.field.name}" above "${name}".`
    return [{ code: 'set-later', message, hint, span }]
  })
}

function cycles(one: Computed, all: All, { shapes }: Contract): ExpressionProblem[] {
  const own = (from: Computed): Computed[] => ownReads(from, all).filter(isDerived)
  const anywhere = (from: Computed): Computed[] => [
    ...own(from),
    ...from.analysis.findings.fetches
      .flatMap(({ resource, fields }) => computedIn(shapes.get(resource), fields, all))
      .filter(isDerived),
  ]
  const ringBy = (next: (from: Computed) => Computed[]): Computed[] | undefined =>
    next(one)
      .map((first) => pathTo(first, (other) => other === one, next))
      .find((path) => path)
  const direct = ringBy(own)
  const ring = direct ?? ringBy(anywhere)
  // A ring is reported once, at the first of its fields.
  if (!ring || [...all.values()].find((other) => ring.includes(other)) !== one) return []
  const steps = [one, ...ring].map(({ shape, field }) => `${shape.name}.${field.name}`).join(' needs ')
  const span = mentionOf(one, ring[0] as Computed) ?? one.analysis.tree
  if (direct)
    return [{ code: 'derived-cycle', message: `${steps}.`, hint: 'Compute one of them from stored fields.', span }]
  const hint = 'Make sure that references cannot lead back to a record, or store the value with "recomputed".'
  return [{ code: 'derived-recursion', message: `${steps}, of other records.`, hint, span }]
}

function pathTo(
  from: Computed,
  isGoal: (one: Computed) => boolean,
  next: (one: Computed) => Computed[],
  seen: Set<Computed> = new Set(),
): Computed[] | undefined {
  if (isGoal(from)) return [from]
  if (seen.has(from)) return undefined
  seen.add(from)
  for (const step of next(from)) {
    const path = pathTo(step, isGoal, next, seen)
    if (path) return [from, ...path]
  }
  return undefined
}
