import type { Obstacle } from '../../engine/edits/obstacles.js'
import type { EditPlan } from '../../engine/edits/plan.js'
import { isName, type Node, parseExpression } from '../../expr/syntax.js'
import { innermost } from '../../load/tables/field-type.js'
import type { Expression } from '../../model/expression.js'
import type { FieldRule } from '../../model/field-rules.js'
import type { Field } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { rulesAsking, STORED_RULES } from '../../model/stored-rules.js'
import { allowsNull, flatten } from '../../schema/flatten.js'
import { validate } from '../../schema/validate.js'
import { listed, quoted } from '../wording.js'
import { misfits, valuesOf } from './misfits.js'
import type { Prospect } from './new-values.js'
import { constant, type Known, type Outcomes, outcomesOf } from './outcomes.js'

/** An obstacle that some store would put in the way of `serve`, and the sentence that says so. */
export type Warning = readonly [obstacle: Obstacle, text: string]

/** What may be wrong with one field of the stored records once the plan has given them their new values. */
export function warningsAbout(plan: EditPlan, prospect: Prospect): Warning[] {
  const { resource, shape, field, source, getsDefault, unfit, isCovered, isOverwritten, isNested } = prospect
  if (field.rules.has('derived') && !isNested) return []
  const name = quoted(`${shape.name}.${field.name}`)
  const { unfitValues, missingValues } = resource.policies
  const isMended = isCovered || isOverwritten || plan.dueFills.has(field)
  const warnings: Warning[] = []
  const warn = (kind: Extract<Obstacle, { field: Field }>['kind'], text: string): unknown =>
    warnings.push([{ kind, shape, field }, text])

  const isMadeUp = missingValues === 'made up' && (isNested || field.serverSets === undefined)
  if (field.required && prospect.mayLack && !source && !getsDefault && !isMended && !isMadeUp)
    warn('value-missing', `stored records may lack ${name}, which is required`)
  if (unfit.length > 0 && !isMended && unfitValues === 'refused')
    warn('value-unfit', `stored values may not fit ${name}, which ${listed(unfit)}`)
  const target = innermost(field.schema).reference
  const isDefaultAstray = getsDefault && !constant(field.default ?? null).every((one) => leadsSomewhere(one, field))
  if (target !== undefined && ((prospect.mayLeadNowhere && !isMended) || isDefaultAstray))
    warn('reference-broken', `in stored records, ${name} may not be the id of any ${quoted(target)}`)

  const outcomes = source && outcomesOf(parseExpression(source.text), knownTo(plan, prospect, source))
  if (source && !outcomes?.every((one) => suits(one, field)))
    warnings.push([
      { kind: 'formula-fails' },
      `${quoted(source.text)} may not give every stored record a value that ${name} allows`,
    ])
  const givesValues = source !== undefined && !outcomes?.every((one) => one === null && field.default === undefined)
  for (const rule of rulesAsking(field, 'distinct values'))
    if (mayRepeat(prospect, rule, givesValues))
      warn('value-repeated', `stored records may share a value of ${name}, which is ${quoted(rule)}`)
  return warnings
}

function suits(outcome: Schema | null, field: Field): boolean {
  if (outcome === null) return !field.required || allowsNull(field.schema)
  return misfits(outcome, field.schema).length === 0 && leadsSomewhere(outcome, field)
}

/** Whether a value is sure to be no broken reference: the field is none, or the value is empty or a copy of one. */
function leadsSomewhere(outcome: Schema | null, { schema }: Field): boolean {
  const { reference } = innermost(schema)
  if (outcome === null || reference === undefined || innermost(outcome).reference === reference) return true
  return (
    valuesOf(outcome)?.every((value) => typeof value === 'object' && Object.keys(value ?? {}).length === 0) === true
  )
}

const keeps = (field: Field | undefined, rule: FieldRule): boolean =>
  [rule, ...(STORED_RULES[rule].followsFrom ?? [])].some((each) => field?.rules.has(each))

function mayRepeat(prospect: Prospect, rule: FieldRule, givesValues: boolean): boolean {
  const { field, old, schema, source, getsDefault, isOverwritten } = prospect
  const keepsValues = schema !== undefined && !isOverwritten
  if ((keepsValues && !keeps(old, rule)) || (getsDefault && field.default !== null)) return true
  if (!source || !givesValues) return false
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

/** What a `Fill` or a formula finds in the record when the edit runs it. */
function knownTo({ dueFills }: EditPlan, prospect: Prospect, source: Expression): Known {
  const { shape, field } = prospect
  const isFill = source === field.fill
  const order = [...shape.fields.values()]
  const ofSelf = (name: string): Outcomes | undefined => {
    const other = shape.fields.get(name)
    if (!other || other.rules.has('derived')) return undefined
    const isComputed = other.rules.has('recomputed') || (prospect.isNested && other.serverSets !== undefined)
    const isAbove = order.indexOf(other) < order.indexOf(field)
    const isReady = isFill ? !isComputed && (!other.fill || isAbove) : !isComputed || isAbove
    if (!isReady) return undefined
    return other.required && !allowsNull(other.schema) ? [other.schema] : [other.schema, null]
  }
  const ofOld = (name: string): Outcomes => {
    const { schema, mayLack, mayBeNull } = prospect.heldAt(name)
    const other = shape.fields.get(name)
    const values = !schema ? [] : other === field && !prospect.mayLeadNowhere ? beyond(schema, field.schema) : [schema]
    const fallback = other?.default !== undefined && !dueFills.has(other) ? constant(other.default) : []
    return mayLack || mayBeNull ? [...values, ...fallback, null] : values
  }
  const { type, format } = flatten(field.schema)
  return {
    member: (of, name) => (of === 'self' ? ofSelf(name) : isFill ? ofOld(name) : undefined),
    time:
      type === 'integer' ? { type, minimum: 0 } : { type: 'string', format: format === 'date' ? format : 'date-time' },
  }
}

/** The stored values that a field may no longer allow. Only for those does its `Fill` run. */
function beyond(stored: Schema, allowed: Schema): Schema[] {
  const lost = valuesOf(stored)?.filter((value) => validate(allowed, value).length > 0)
  if (lost) return lost.length > 0 ? [{ enum: lost }] : []
  const { maxLength } = allowed
  const isOnlyTooLong = maxLength !== undefined && misfits({ ...stored, maxLength }, allowed).length === 0
  return [isOnlyTooLong ? { ...stored, minLength: maxLength + 1 } : stored]
}
