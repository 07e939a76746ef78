import type { EditPlan } from '../../engine/edits/plan.js'
import { parseExpression } from '../../expr/syntax.js'
import type { Expression } from '../../model/expression.js'
import type { Schema } from '../../model/schema.js'
import { allowsNull, flatten } from '../../schema/flatten.js'
import { validate } from '../../schema/validate.js'
import { valuesOf } from '../wire/values.js'
import { misfits } from './misfits.js'
import type { Prospect } from './new-values.js'
import { constant, type Known, type Outcomes, outcomesOf } from './outcomes.js'

/** All that a field's `Fill` or formula may give the stored records. */
export const outcomesFor = (plan: EditPlan, prospect: Prospect, source: Expression): Outcomes | undefined =>
  outcomesOf(parseExpression(source.text), knownTo(plan, prospect, source))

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
