import type { Diagnostic } from '../../base/diagnostic.js'
import type { Position } from '../../base/position.js'
import { type Analysis, analyse } from '../../expr/analyse.js'
import { CHANCE } from '../../expr/functions/functions.js'
import { holesIn } from '../../expr/holes.js'
import { isAnyCall, resultsOf } from '../../expr/nodes/any.js'
import { type Place, placesOf } from '../../expr/places.js'
import { isFatal } from '../../expr/problem.js'
import { mayReadOrigin } from '../../expr/programs.js'
import { reachOf } from '../../expr/reach.js'
import { type Node, nodesIn } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Expression, Template } from '../../model/expression.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import type { Field } from '../../model/resources.js'
import { isError } from '../diagnostics/report.js'
import { type Computed, orderProblems } from './computed-fields.js'
import { EXPRESSION_CODES, type ExpressionProblem } from './expression-codes.js'
import { positionInFile, positionOfHole } from './expression-positions.js'
import { problemsWithSecrets } from './secrets.js'
import { problemsOfAfter } from './timers.js'

/** Checks every expression and template. `sources` has the text of each file, to find a problem's exact column. */
export function checkExpressions(contract: Contract, sources: ReadonlyMap<string, string>): Diagnostic[] {
  const inExpression = (expression: Expression, problems: readonly ExpressionProblem[]): Diagnostic[] =>
    problems.map((one) => diagnose(one, positionInFile(expression, one.span, sources.get(expression.at.file))))
  const computed = new Map<Field, Computed>()
  const alone = [...placesOf(contract)].flatMap(([source, place]) => {
    if ('json' in source) return checkTemplate(source, place, sources)
    const { kind, shape, field, scope } = place
    const analysis = analyse(source.text, scope())
    const isSetFirst = field?.rules.has('tenant') || field?.rules.has('owner')
    if (shape && field && kind !== 'Sets' && kind !== 'Fill' && !isSetFirst)
      computed.set(field, { shape, field, expression: source, analysis })
    const secrets = analysis.findings.problems.some(isFatal) ? [] : problemsWithSecrets(analysis, place)
    return inExpression(source, [...problemsIn(analysis, place), ...secrets])
  })
  const together = [...computed.values()].flatMap((one) =>
    inExpression(one.expression, orderProblems(one, computed, contract)),
  )
  const all = [...alone, ...together]
  return all.some(isError) || !mayReadOrigin(contract) ? all : [...all, ...checkOrigin(contract)]
}

const diagnose = ({ code, message, hint }: ExpressionProblem, at: Position): Diagnostic => ({
  severity: EXPRESSION_CODES[code].severity,
  code,
  message,
  hint,
  at,
})

function checkTemplate(template: Template, place: Place, sources: ReadonlyMap<string, string>): Diagnostic[] {
  const scope = { ...place.scope(), result: undefined }
  return holesIn(template.json).flatMap((hole) => {
    const span = { start: 0, end: hole.text.length }
    const problems: ExpressionProblem[] = hole.isClosed
      ? problemsIn(analyse(hole.text, scope), place)
      : [{ code: 'expression-syntax', message: 'This ${ is not closed.', hint: 'Add the }.', span }]
    return problems.map((problem) => {
      const at = positionOfHole(hole, problem.span, template, sources.get(template.at.file))
      return diagnose(
        at ? problem : { ...problem, message: `In \${${hole.text}}: ${problem.message}` },
        at ?? template.at,
      )
    })
  })
}

function problemsIn(analysis: Analysis, place: Place): ExpressionProblem[] {
  const { problems } = analysis.findings
  const always = [...problems, ...unrepeatable(analysis, place), ...hiddenShown(analysis, place)]
  if (problems.some(isFatal)) return always
  return [...always, ...(place.kind === 'After' ? problemsOfAfter(analysis, place) : scans(analysis, place))]
}

function unrepeatable({ tree }: Analysis, { kind, other }: Place): ExpressionProblem[] {
  if (kind === 'Server sets' || kind === 'Fill' || (kind === 'Sets' && !other)) return strayAny(tree)
  const allowsChance = kind === 'reply' || kind === 'Message' || kind === 'Sets'
  const refused = ['sequence', 'any', ...(allowsChance ? [] : CHANCE.map(({ name }) => name))]
  return nodesIn(tree).flatMap((node) => {
    if (node.kind !== 'call' || node.target || !refused.includes(node.name)) return []
    const message = `${node.name}() gives another value each time, and nothing stores it here.`
    const hint =
      kind === 'derived' ? 'Drop the rule "derived".' : 'Put it in the Server sets of a field, and read that.'
    return [{ code: 'unrepeatable-expression', message, hint, span: node }]
  })
}

/** Reports an `any()` that is not the field's value, since only the field says what it may be. */
function strayAny(tree: Node): ExpressionProblem[] {
  const message = 'any() gives a value for the whole field, so nothing can be computed from it.'
  const hint = 'Let it stand alone, or as a branch of ? :. For a part of a text, use random(n).'
  const results = resultsOf(tree)
  return nodesIn(tree).flatMap((span) =>
    isAnyCall(span) && !results.includes(span) ? [{ code: 'expression-type', message, hint, span }] : [],
  )
}

/** The places that decide what is stored or allowed. */
const RULE_PLACES: readonly Place['kind'][] = ['Server sets', 'Fill', 'Sets', 'guard', 'Selects', 'Visible if']

/** Reports a rule that reads `origin` through a derived field. A client writes the Host header, and so chooses it. */
function checkOrigin(contract: Contract): Diagnostic[] {
  const message = 'This reads a derived field that depends on "origin", which a client can choose.'
  const hint = 'Read the stored fields that it is computed from.'
  return [...placesOf(contract)].flatMap(([source, { kind, shape }]) =>
    'text' in source && RULE_PLACES.includes(kind) && reachOf(contract, source, shape).names.has('origin')
      ? diagnose({ code: 'origin-in-rule', message, hint, span: { start: 0, end: source.text.length } }, source.at)
      : [],
  )
}

function hiddenShown({ findings }: Analysis, { kind }: Place): ExpressionProblem[] {
  if (kind !== 'reply' && kind !== 'Message') return []
  return findings.hidden.map(({ field, span }) => ({
    code: 'hidden-field-shown',
    message: `This would show "${field}", which is in no reply or event.`,
    hint: 'Name only fields that may be shown, or drop the field’s rule "write-only" or "shown once".',
    span,
  }))
}

function scans({ findings }: Analysis, { kind, shape, other, endpoints, scope }: Place): ExpressionProblem[] {
  const { contract } = scope()
  const isWholeList = (endpoint: Endpoint): boolean =>
    endpoint.does.kind === 'list' && !endpoint.selects && resourceOf(contract, endpoint) === shape
  const searches = (kind === 'Visible if' ? contract.endpoints.filter(isWholeList) : endpoints).some(
    (endpoint) => fieldsSelectedBy(endpoint).length === 0 && endpoint.does.kind !== 'create',
  )
  return findings.scans
    .filter(({ resource }) => resource !== undefined || other || (searches && shape))
    .map(({ resource = (other ?? shape)?.name, span }) => ({
      code: 'needs-scan',
      message: `This reads every ${resource}, so it slows down as records are added.`,
      hint: 'Add a test, joined by &&, that compares a stored field with a value: ==, in, <, <=, > or >=.',
      span,
    }))
}
