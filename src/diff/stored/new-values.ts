import { type Formula, mayRead } from '../../engine/edits/formulas.js'
import { type EditPlan, statusIn } from '../../engine/edits/plan.js'
import { Recomputation } from '../../engine/edits/recompute.js'
import { shapeWithin } from '../../engine/nesting.js'
import { reachOf } from '../../expr/reach.js'
import { innermost, withInnermost } from '../../load/tables/field-type.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import type { Field } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { allowsNull } from '../../schema/flatten.js'
import type { Comparison } from '../comparison.js'
import { isSameExpression } from '../reading.js'
import { misfits } from './misfits.js'
import type { Slot } from './slots.js'

/** How the values in a slot fall short of its field, and what the plan gives in their place. */
export interface Prospect extends Slot {
  /** Why a stored value may not fit. */
  readonly unfit: readonly string[]
  readonly mayLeadNowhere: boolean
  /** The `Fill` or `Server sets` that some record gets its value from. */
  readonly source?: Expression
  readonly getsDefault: boolean
  /** Whether no stored value stays, since the field is computed anew. */
  readonly isOverwritten: boolean
}

/** The prospects of all slots, and the fields that may read otherwise after the edit. */
export function prospectsOf(
  comparison: Comparison,
  plan: EditPlan,
  slots: readonly Slot[],
): { prospects: Prospect[]; changed: ReadonlySet<Field> } {
  const filled = slots.map((slot) => withFill(comparison, plan, slot))
  const changed = new Set(filled.filter(({ source, getsDefault }) => source || getsDefault).map(({ field }) => field))
  const given = new Set(changed)
  const { outdated } = new Recomputation(plan.contract, (formula: Formula) => statusIn(plan, formula, given))
  for (;;) {
    const { size } = changed
    const prospects = filled.map((prospect) => withFormula(comparison, prospect, outdated, changed))
    if (changed.size === size) return { prospects, changed }
  }
}

function withFill(comparison: Comparison, { dueFills }: EditPlan, slot: Slot): Prospect {
  const { shape, field, schema, mayLack, mayBeNull } = slot
  const isNullLost = mayBeNull && !allowsNull(field.schema)
  // In an optional field a null only stood for "no value", and is dropped.
  const isNullUnfit = isNullLost && (field.required || shape.extensible)
  const unfit = [
    ...(schema ? ownMisfits(comparison, schema, field) : []),
    ...(isNullUnfit ? ['can no longer be null'] : []),
  ]
  const target = innermost(field.schema).reference
  const mayLeadNowhere = schema !== undefined && target !== undefined && innermost(schema).reference !== target
  const isEmpty = mayLack || (isNullLost && !isNullUnfit)
  const isDue = dueFills.has(field)
  const holdsShapes = schema !== undefined && shapeWithin(comparison.after, field.schema) !== undefined
  const runs = isDue
    ? mayLack || mayBeNull || unfit.length > 0 || mayLeadNowhere || holdsShapes
    : field.required && ((mayLack && field.default === undefined) || isNullUnfit)
  const getsDefault = !isDue && isEmpty && field.default !== undefined
  return { ...slot, unfit, mayLeadNowhere, source: runs ? field.fill : undefined, getsDefault, isOverwritten: false }
}

/** The misfits of a field's value, but for those of the shapes inside it, whose fields have slots of their own. */
function ownMisfits({ before, after }: Comparison, stored: Schema, { schema }: Field): string[] {
  if (!shapeWithin(before, stored) || !shapeWithin(after, schema)) return misfits(stored, schema)
  const hollow = (outer: Schema): Schema => withInnermost(outer, ({ nullable }) => ({ type: 'object', nullable }))
  return misfits(hollow(stored), hollow(schema))
}

/** Adds what `Server sets` gives stored records, and notes in `changed` a field that may then read otherwise. */
function withFormula(
  comparison: Comparison,
  prospect: Prospect,
  outdated: ReadonlySet<Field>,
  changed: Set<Field>,
): Prospect {
  const { after } = comparison
  const { shape, field, old, isNested, mayLack } = prospect
  const formula = ifStated(field.serverSets)
  if (!formula || prospect.source) return prospect
  const when = (['derived', 'recomputed'] as const).find((rule) => field.rules.has(rule))
  const earlier = when && old?.rules.has(when) ? ifStated(old.serverSets) : undefined
  const isSame =
    earlier !== undefined && isSameExpression(comparison, earlier, formula) && !mayRead(after, shape, formula, changed)
  if (when === 'derived' && !isSame) changed.add(field)
  const isOverwritten = outdated.has(field) && (!isSame || reachOf(after, formula, shape).fetched.size > 0)
  // A formula that gave no value before gives none now.
  const isStillEmpty = isSame && old?.required === field.required
  const fillsGaps = (when === 'recomputed' || isNested) && mayLack && !isStillEmpty
  if (!isOverwritten && !fillsGaps) return prospect
  changed.add(field)
  return { ...prospect, source: formula, isOverwritten }
}
