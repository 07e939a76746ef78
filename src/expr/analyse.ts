import type { Json } from '../base/json.js'
import { lazy } from '../base/memo.js'
import { chain, located, type Run } from './frame.js'
import { build } from './nodes/build.js'
import { type Compiled, Compiler, Findings } from './nodes/compiler.js'
import { condition } from './nodes/logic.js'
import { checkResult } from './nodes/suits.js'
import type { Narrowing, Scope } from './program.js'
import { planSearch } from './search/plan.js'
import { type Node, parseExpression } from './syntax.js'
import { BadSyntax } from './syntax-error.js'
import { ANY, type Type, typeOf, useAs } from './types.js'
import { toJson } from './values/result.js'

/** All that is known of an expression. It can run only if `findings` has no fatal problem. */
export interface Analysis {
  readonly tree: Node
  readonly type: Type
  /** The type of a node of `tree`. */
  typeAt(node: Node): Type
  readonly findings: Findings
  readonly run: Run<Json>
  readonly narrow: Run<Narrowing>
}

export function analyse(text: string, scope: Scope, part?: Node): Analysis {
  const { contract, result, names, subject = 'self' } = scope
  const findings = new Findings()
  const compiler = new Compiler(scope, findings, build)
  const tree = part ?? parse(text, findings)
  const target = result ? typeOf(contract, result) : ANY
  const { type, run }: Compiled = compiler.compile(tree)
  const isCondition = target.kind === 'boolean' && !result?.nullable
  const give = isCondition
    ? condition(tree, compiler)
    : chain(run, (value, frame) => toJson(value, type, target, frame))
  if (result && !isCondition) checkResult(tree, result, compiler)
  useAs(type, target, contract)
  const plan = lazy(() => {
    const tested = names.get(subject)
    const shape = tested && contract.shapes.get(typeOf(contract, tested).schema.title ?? '')
    return planSearch(tree, true, { name: subject, shape }, compiler)
  })
  if (scope.selects) {
    findings.searches.push(...plan().searches)
    if (plan().cost === 'scan') findings.scans.push({ resource: undefined, span: tree })
  }
  const typeAt = (node: Node): Type => compiler.compile(node).type
  return { tree, type, typeAt, findings, run: located<Json>(tree, give), narrow: (frame) => plan().narrow(frame) }
}

const DOTTED_NAME = /^(?!(?:true|false|null)\b)([a-z]\w*)(?:\.([a-z]\w*))?$/i

function parse(text: string, { problems }: Findings): Node {
  const span = { start: 0, end: text.length }
  // Most holes in templates are just `name` or `name.field`, which need no parser.
  const [, name, field] = DOTTED_NAME.exec(text) ?? []
  if (name !== undefined) {
    const of: Node = { kind: 'name', name, start: 0, end: name.length }
    return field === undefined ? of : { ...span, kind: 'field', of, field }
  }
  try {
    return parseExpression(text)
  } catch (error) {
    if (!(error instanceof BadSyntax)) throw error
    problems.push(error)
    return { ...span, kind: 'call', name: 'dyn', args: [{ ...span, kind: 'literal', value: null }] }
  }
}
