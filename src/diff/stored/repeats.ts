import type { EditPlan } from '../../engine/edits/plan.js'
import { isName, type Node, parseExpression } from '../../expr/syntax.js'
import type { FieldRule } from '../../model/field-rules.js'
import type { Field } from '../../model/resources.js'
import { STORED_RULES } from '../../model/stored-rules.js'
import { outcomesFor } from './known.js'
import type { Prospect } from './new-values.js'

const keeps = (field: Field | undefined, rule: FieldRule): boolean =>
  [rule, ...(STORED_RULES[rule].followsFrom ?? [])].some((each) => field?.rules.has(each))

/** Whether two stored records may have the same value after the edit, against a rule that asks for distinct ones. */
export function mayRepeat(plan: EditPlan, prospect: Prospect, rule: FieldRule): boolean {
  const { field, old, schema, source, getsDefault, isOverwritten } = prospect
  const keepsValues = schema !== undefined && !isOverwritten
  if ((keepsValues && !keeps(old, rule)) || (getsDefault && field.default !== null)) return true
  if (!source) return false
  const areNull = (outcomesFor(plan, prospect, source) ?? [{}]).map((one) => one === null)
  if (areNull.includes(true) && (field.default ?? null) !== null) return true
  if (!areNull.includes(false)) return false
  const varying = partsOf(parseExpression(source.text)).filter(({ kind }) => kind !== 'literal')
  if (varying.some((part) => isCall(part, 'uuid'))) return false
  const [part, ...others] = varying
  if (!part || others.length > 0) return true
  // A sequence goes on after the stored numbers.
  if (isCall(part, 'sequence')) return false
  if (keepsValues || part.kind !== 'field' || (!isName(part.of, 'self') && !isName(part.of, 'old'))) return true
  return !keeps(prospect.heldAt(part.field).old, rule) || prospect.shape.fields.get(part.field)?.fill !== undefined
}

const isCall = (node: Node, name: string): boolean =>
  node.kind === 'call' && node.name === name && node.args.length === 0

/** What a sum or a text is put together from. */
function partsOf(node: Node): Node[] {
  if (node.kind === 'binary' && node.operator === '+') return [...partsOf(node.left), ...partsOf(node.right)]
  return node.kind === 'call' && node.name === 'string' ? node.args.flatMap(partsOf) : [node]
}
