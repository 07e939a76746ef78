import { formulasOf } from '../../engine/edits/formulas.js'
import type { EditPlan } from '../../engine/edits/plan.js'
import { shapeWithin } from '../../engine/nesting.js'
import { withInnermost } from '../../load/tables/field-type.js'
import type { Contract } from '../../model/contract.js'
import type { Field, Resource, Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { allowsNull } from '../../schema/flatten.js'

/** What the records of the old contract hold under one name. */
export interface Held {
  /** The old field. A record that keeps any member may hold a value where there was none. */
  readonly old?: Field
  /** Its values, with references by their new names. Absent if no record has one. */
  readonly schema?: Schema
  readonly mayLack: boolean
  readonly mayBeNull: boolean
}

/** A field of the new contract, at a place in stored records, with what they hold there. */
export interface Slot extends Held {
  readonly resource: Resource
  readonly shape: Shape
  readonly oldShape: Shape
  readonly field: Field
  /** Whether the object is inside a record, and not the record itself. */
  readonly isNested: boolean
  /** Whether the `Fill` of a field around it replaces the whole value, should this part not fit. */
  readonly isCovered: boolean
  /** What the same object holds under another of the new names. */
  heldAt(name: string): Held
}

/** The slots of a resource's records, those of the shapes inside them too. */
export function slotsOf(before: Contract, plan: EditPlan, [old, resource]: readonly [Resource, Resource]): Slot[] {
  const slots: Slot[] = []
  const visit = (oldShape: Shape, shape: Shape, isNested: boolean, isCovered: boolean): void => {
    const isSeen = (it: Slot): boolean =>
      it.oldShape === oldShape && it.shape === shape && it.isNested === isNested && it.isCovered === isCovered
    if (slots.some(isSeen)) return
    const heldAt = (name: string): Held =>
      heldIn(
        before,
        plan,
        oldShape,
        [...oldShape.fields.values()].find((it) => plan.renaming.nameOf(shape.name, it.name) === name),
      )
    for (const field of shape.fields.values()) {
      const held = heldAt(field.name)
      slots.push({ ...held, resource, shape, oldShape, field, isNested, isCovered, heldAt })
      const [was, is] = [held.schema && shapeWithin(before, held.schema), shapeWithin(plan.contract, field.schema)]
      if (was && is && !field.rules.has('derived')) visit(was, is, true, isCovered || plan.dueFills.has(field))
    }
  }
  visit(old, resource, false, false)
  return slots
}

function heldIn(before: Contract, { shapes }: EditPlan, shape: Shape, old: Field | undefined): Held {
  if (!old && shape.extensible) return { schema: {}, mayLack: true, mayBeNull: true }
  if (!old || old.rules.has('derived')) return { old, mayLack: true, mayBeNull: false }
  const schema = withInnermost(old.schema, (inner) =>
    inner.reference === undefined ? inner : { ...inner, reference: shapes.nameOf(inner.reference) },
  )
  const isNullIfEmpty = old.schema.nullable === true && shape.policies.emptyValues === 'null'
  const keepsDefault = old.default !== undefined && !mayBeCleared(before, old)
  return { old, schema, mayLack: !old.required && !isNullIfEmpty && !keepsDefault, mayBeNull: allowsNull(old.schema) }
}

/** Whether a write can take the field's value away without its default coming back. */
const mayBeCleared = (contract: Contract, field: Field): boolean =>
  field.rules.has('detach') ||
  contract.endpoints.some(({ handler }) => handler !== undefined) ||
  formulasOf(contract).some((formula) => formula.field === field && formula.expression !== field.fill)
