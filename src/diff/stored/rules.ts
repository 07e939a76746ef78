import { isScalar, stringifyJson } from '../../base/json.js'
import { mayRead } from '../../engine/edits/formulas.js'
import { storedRulesOf } from '../../engine/edits/plan.js'
import { type Node, parseExpression } from '../../expr/syntax.js'
import type { Guard } from '../../model/expression.js'
import type { Field, Resource } from '../../model/resources.js'
import { allowsNull, flatten } from '../../schema/flatten.js'
import type { Comparison } from '../comparison.js'
import { entails } from '../meaning.js'
import { treesOf } from '../reading.js'
import type { Prospect } from './new-values.js'

/** The `Must hold` rules of a resource that do not follow from what is known of its stored records. */
export function unprovenRules(
  comparison: Comparison,
  [old, fresh]: readonly [Resource, Resource],
  prospects: readonly Prospect[],
  changed: ReadonlySet<Field>,
): Guard[] {
  const { before, after } = comparison
  const rules = storedRulesOf(after, fresh)
  if (rules.length === 0) return []
  const ofFields = prospects.filter(({ resource, isNested }) => resource === fresh && !isNested).flatMap(factsOf)
  return rules.filter(({ holds }) => {
    // What held for the earlier values says nothing of the new ones.
    const earlier = mayRead(after, fresh, holds, changed) ? [] : storedRulesOf(before, old)
    const facts = [
      ...earlier.map((rule) => treesOf(comparison, rule.holds, holds)[0]),
      ...ofFields.map(parseExpression),
    ]
    return !entails(facts.reduce(both, parseExpression('true')), parseExpression(holds.text))
  })
}

const both = (left: Node, right: Node): Node => ({ kind: 'binary', operator: '&&', left, right, start: 0, end: 0 })

/** What holds for a field in every stored record, as expressions. */
function factsOf({ resource, field, schema, source, getsDefault }: Prospect): string[] {
  const { name, required, rules, default: fallback } = field
  const isExact = resource.policies.unfitValues === 'refused'
  if (!isExact || rules.has('derived') || !/^[a-z_]\w*$/i.test(name) || WORDS.includes(name)) return []
  const member = `self.${name}`
  if (!schema && !source) {
    if (!getsDefault || fallback === null) return [`!has(${member})`, `${member} == null`]
    if (typeof fallback === 'boolean') return [`${member} == ${fallback}`, fallback ? member : `!${member}`]
    if (isScalar(fallback) && /^("[ -~]*"|\d{1,15})$/.test(stringifyJson(fallback)))
      return [`${member} == ${stringifyJson(fallback)}`]
  }
  if (!required || allowsNull(field.schema)) return []
  const { minimum, maximum } = flatten(field.schema)
  return [
    `has(${member})`,
    `${member} != null`,
    ...(Number.isSafeInteger(minimum) ? [`${member} >= ${minimum}`] : []),
    ...(Number.isSafeInteger(maximum) ? [`${member} <= ${maximum}`] : []),
  ]
}

/** The names that cannot follow a dot. */
const WORDS = ['in', 'null', 'true', 'false']
