import { compile } from '../../expr/compile.js'
import { scopeFor } from '../../expr/programs.js'
import { type Node, nodesIn, parseExpression } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import type { Expression } from '../../model/expression.js'
import type { Evaluable } from '../oracle/evaluator.js'

const MUTATIONS: Readonly<Record<string, readonly string[]>> = {
  '<': ['<=', '!=', '+ 1 <'],
  '<=': ['<', '=='],
  '>': ['>=', '!=', '- 1 >'],
  '>=': ['>', '=='],
  '==': ['>=', '<='],
  '!=': ['>', '<'],
}

const MOST_SLIPS = 20

/**
 * The mutants of a condition, which are likely mistakes in it: a comparison off by one, or a term left out. A request on
 * which a mutant and the condition disagree lies exactly on one of the condition's edges.
 */
export function mutantsOf(contract: Contract, of: Expression): Evaluable[] {
  const { text } = of
  const splice = (start: number, end: number, words: string): string => text.slice(0, start) + words + text.slice(end)
  // Whether a field is an id or other text, which nobody would compare by order.
  const isName = (name: string): boolean =>
    name === 'id' ||
    [...contract.shapes.values()].some(({ fields }) => {
      const { reference, type, format } = fields.get(name)?.schema ?? {}
      return reference !== undefined || (type === 'string' && !format?.startsWith('date'))
    })
  const slipsAt = (node: Node): string[] => {
    if (node.kind !== 'binary') return []
    const { operator, left, right } = node
    const at = text.indexOf(operator, left.end)
    if (operator === '&&' || operator === '||') {
      const terms = [left, right].filter((term) => term.kind !== 'binary' || term.operator !== operator)
      return terms.map(({ start, end }) => splice(start, end, String(operator === '&&')))
    }
    if (operator === '+' || operator === '-') return [left, right].map(({ start, end }) => splice(start, end, '0'))
    const isOrdered = [left, right].every((side) =>
      side.kind === 'literal' ? typeof side.value === 'number' : side.kind !== 'field' || !isName(side.field),
    )
    return isOrdered ? (MUTATIONS[operator] ?? []).map((mutant) => splice(at, at + operator.length, mutant)) : []
  }
  return nodesIn(parseExpression(text))
    .flatMap(slipsAt)
    .flatMap((mutant) => {
      try {
        return [{ text: mutant, at: of.at, program: compile({ text: mutant, at: of.at }, scopeFor(contract, of)) }]
      } catch {
        // Not every mutant is well typed.
        return []
      }
    })
    .slice(0, MOST_SLIPS)
}
