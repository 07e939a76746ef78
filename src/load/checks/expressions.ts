import type { Diagnostic } from '../../base/diagnostic.js'
import type { Position } from '../../base/position.js'
import { type Analysis, analyse } from '../../expr/analyse.js'
import { CHANCE } from '../../expr/functions/functions.js'
import { type Hole, holesIn } from '../../expr/holes.js'
import { type Place, placesOf } from '../../expr/places.js'
import { isFatal, positionIn, type Span } from '../../expr/problem.js'
import { nodesIn } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import type { Template } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { type Field, isHidden } from '../../model/resources.js'
import { type Computed, orderProblems } from './computed-fields.js'
import { EXPRESSION_CODES, type ExpressionProblem } from './expression-codes.js'

/** `sources` lets a problem in a template of several lines be shown where it is, not at the template's start. */
export function checkExpressions(contract: Contract, sources?: ReadonlyMap<string, string>): Diagnostic[] {
  const diagnostics: Diagnostic[] = []
  const computed = new Map<Field, Computed>()
  for (const [source, place] of placesOf(contract)) {
    if ('json' in source) {
      diagnostics.push(...checkTemplate(source, place, sources?.get(source.at.file)))
      continue
    }
    const analysis = analyse(source.text, place.scope())
    for (const problem of problemsIn(analysis, place))
      diagnostics.push(diagnose(problem, positionIn(source, problem.span)))
    const { kind, shape, field } = place
    if (shape && field && kind !== 'Sets') computed.set(field, { shape, field, expression: source, analysis })
  }
  for (const one of computed.values()) {
    for (const problem of orderProblems(one, computed, contract))
      diagnostics.push(diagnose(problem, positionIn(one.expression, problem.span)))
  }
  return diagnostics
}

const diagnose = ({ code, message, hint }: ExpressionProblem, at: Position): Diagnostic => ({
  severity: EXPRESSION_CODES[code].severity,
  code,
  message,
  hint,
  at,
})

function checkTemplate(template: Template, place: Place, file: string | undefined): Diagnostic[] {
  const scope = { ...place.scope(), result: undefined }
  return holesIn(template.json).flatMap((hole) => {
    const span = { start: 0, end: hole.text.length }
    const problems: ExpressionProblem[] = hole.isClosed
      ? problemsIn(analyse(hole.text, scope), place)
      : [{ code: 'expression-syntax', message: 'This ${ is not closed.', hint: 'Add the }.', span }]
    return problems.map((problem) => {
      const at = positionOfHole(hole, problem.span, template, file)
      return diagnose(
        at ? problem : { ...problem, message: `In \${${hole.text}}: ${problem.message}` },
        at ?? template.at,
      )
    })
  })
}

function positionOfHole(
  { text, offset }: Hole,
  span: Span,
  { json, at }: Template,
  file?: string,
): Position | undefined {
  const within = (whole: string, start: number, from: Position): Position =>
    positionIn({ text: whole, at: from }, { start: start + span.start, end: start + span.end })
  const rest = (file ?? '')
    .split('\n')
    .slice(at.line - 1)
    .join('\n')
  const found = [...rest.matchAll(/\$\{\s*/g)]
    .map((opening) => opening.index + opening[0].length)
    .find(
      (start) => start >= at.column && rest.startsWith(text, start) && !/^[\w.]/.test(rest.charAt(start + text.length)),
    )
  if (found !== undefined) return within(rest, found, { ...at, column: 1 })
  return typeof json === 'string' ? within(json, offset, at) : undefined
}

function problemsIn(analysis: Analysis, place: Place): ExpressionProblem[] {
  const { problems } = analysis.findings
  const always = [...problems, ...unrepeatable(analysis, place), ...hiddenShown(analysis, place)]
  return problems.some(isFatal) ? always : [...always, ...scans(analysis, place)]
}

function unrepeatable({ tree }: Analysis, { kind }: Place): ExpressionProblem[] {
  if (kind === 'Server sets' || kind === 'Sets') return []
  const refused = ['sequence', ...(kind === 'reply' || kind === 'Message' ? [] : CHANCE.map(({ name }) => name))]
  return nodesIn(tree).flatMap((node) => {
    if (node.kind !== 'call' || node.target || !refused.includes(node.name)) return []
    const message = `${node.name}() gives another value each time, and nothing stores it here.`
    const hint =
      kind === 'derived' ? 'Drop the rule "derived".' : 'Put it in the Server sets of a field, and read that.'
    return [{ code: 'unrepeatable-expression', message, hint, span: node }]
  })
}

function hiddenShown({ findings, type }: Analysis, { kind, scope }: Place): ExpressionProblem[] {
  if (kind !== 'reply' && kind !== 'Message') return []
  const whole = findings.fetches
    .filter((fetch) => type.sources?.includes(fetch))
    .flatMap(({ resource, span }) => {
      const fields = [...(scope().contract.shapes.get(resource)?.fields.values() ?? [])]
      return fields.filter(isHidden).map(({ name }) => ({ field: name, span }))
    })
  return [...findings.hidden, ...whole].map(({ field, span }) => ({
    code: 'hidden-field-shown',
    message: `This would show "${field}", which is in no reply or event.`,
    hint: 'Name only fields that may be shown, or drop the field’s rule "write-only" or "shown once".',
    span,
  }))
}

function scans({ findings }: Analysis, { shape, endpoints }: Place): ExpressionProblem[] {
  const searches = endpoints.some(({ pathFields, does }) => pathFields.size === 0 && ifStated(does)?.kind !== 'create')
  return findings.scans
    .filter(({ resource }) => resource !== undefined || (searches && shape))
    .map(({ resource = shape?.name, span }) => ({
      code: 'needs-scan',
      message: `This reads every ${resource}, so it slows down as records are added.`,
      hint: 'Add a test, joined by &&, that compares a stored field with a value: ==, in, <, <=, > or >=.',
      span,
    }))
}
