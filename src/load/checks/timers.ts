import type { Analysis } from '../../expr/analyse.js'
import type { Place } from '../../expr/places.js'
import { formulasFor } from '../../expr/reach.js'
import { isName, nodesIn } from '../../expr/syntax.js'
import { showType } from '../../expr/types.js'
import type { ExpressionProblem } from './expression-codes.js'

const STORE_IT = 'Store the time in a field, with "Server sets" or "Sets", and name that field.'

/** The problems of an `After` that is an expression. It is worked out at each write, so nothing else may change it. */
export function problemsOfAfter({ tree, type, findings }: Analysis, { shape, scope }: Place): ExpressionProblem[] {
  const changing = (what: string, span: ExpressionProblem['span'], hint = STORE_IT): ExpressionProblem => ({
    code: 'unstored-time',
    message: `"After" can read only the stored fields of its record, and this reads ${what}.`,
    hint,
    span,
  })
  const { contract } = scope()
  const derived = [...(findings.names.get('self')?.fields ?? [])].filter(
    (name) => shape && formulasFor(contract, shape, [name]).length > 0,
  )
  const problems = [
    ...nodesIn(tree)
      .filter((node) => isName(node, 'now'))
      .map((node) => changing('the clock', node, `For a wait, write a duration such as "30 minutes". ${STORE_IT}`)),
    ...findings.fetches.map(({ span }) => changing('other records', span)),
    ...derived.map((name) => changing(`"${name}", which is derived`, tree)),
  ]
  if (problems.length > 0 || ['time', 'null', 'any'].includes(type.kind)) return problems
  const hint =
    'Name a field with the format date-time or date. You can add a duration to it, or convert with timestamp(…).'
  return [
    { code: 'expression-type', message: `This is ${showType(type)}, but "After" needs a time.`, hint, span: tree },
  ]
}
