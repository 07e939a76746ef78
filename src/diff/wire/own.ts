import { sameJson } from '../../base/json.js'
import { isFieldSchema } from '../../emit/describe/views.js'
import { meansNull, plainOf } from '../../emit/plain-schema.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { allowsNull, branchesOf } from '../../schema/flatten.js'
import type { Difference } from '../catalogue.js'
import { type Direction, SCHEMA_CHANGES } from '../catalogue.js'
import { quotedValue } from '../wording.js'
import { takesAsText } from './as-text.js'
import { conditionDifferences } from './conditions.js'
import { fileDifferences } from './file-bounds.js'
import { keywordDifferences, listDifferences, typeDifference } from './keywords.js'
import type { Trail } from './trail.js'
import { impliedType, isListedIn, kindOf } from './values.js'

// What differs about a value itself, leaving its members, items and alternatives aside.

/** Whether a flat schema leaves the type of its value open. */
export const isAnything = (flat: Schema): boolean => !impliedType(flat) && !flat.enum && branchesOf(flat).length === 0

/** The differences in what each use of a schema can set for itself: null, the default and deprecation. Some have a topic. */
export function useDifferences(before: Schema, after: Schema, direction: Direction): [Difference, topic?: string][] {
  const found: [Difference, topic?: string][] = []
  const [old, fresh] = [plainOf(before), plainOf(after)]
  const [wasNull, isNull] = [meansNull(before), meansNull(after)]
  // Beside a value of any type, null is part of the change of type.
  const isOfType = isNull ? isAnything(old) && allowsNull(before) : isAnything(fresh) && allowsNull(after)
  if (wasNull !== isNull && !isOfType) {
    const clears = (side: Schema): boolean => isFieldSchema(side) && side.clearable === true
    const topic = clears(before) === clears(after) ? undefined : 'required'
    found.push([isNull ? ['null-allowed', 'can now be null'] : ['null-refused', 'can no longer be null'], topic])
  }
  if (direction === 'request' && !sameJson(old.default, fresh.default)) {
    const was = old.default === undefined ? '' : ` (was ${quotedValue(old.default)})`
    const now = fresh.default === undefined ? 'has no default' : `now defaults to ${quotedValue(fresh.default)}`
    found.push([[was ? 'default-changed' : 'default-added', `${now}${was}`]])
  }
  if (fresh.deprecated && !old.deprecated) found.push([['deprecated', 'is now deprecated']])
  return found
}

interface Own {
  readonly differences: readonly Difference[]
  /** The type that both sides give the value, if its members or items are worth comparing. */
  readonly kind?: SchemaType
}

/** The differences between two flat schemas that leave no choice open. */
export function ownDifferences(before: Schema, after: Schema, { direction, medium }: Trail): Own {
  const ofType = typeDifference(before, after)
  if (ofType?.[0] === 'type-changed') {
    const [sender, receiver] = direction === 'request' ? [before, after] : [after, before]
    if (medium === undefined || !takesAsText(sender, receiver)) return { differences: [ofType] }
    return { differences: [[direction === 'request' ? 'type-widened' : 'type-narrowed', ofType[1]]] }
  }
  const kind = kindOf(before) ?? kindOf(after)
  const [open] = [before, after].filter(isAnything)
  const all =
    before.file && after.file
      ? fileDifferences(before.file, after.file)
      : [...keywordDifferences(before, after, kind), ...conditionDifferences(before, after)]
  // That a value has a type at all, or no longer, says enough of what that type asks.
  const implied = ofType && open && (open === before ? 'request' : 'reply')
  const said = all.filter(([change]) => !implied || !breaksOnly(change, implied))
  const differences = withoutIdle([...(ofType ? [ofType] : []), ...said], before, after, direction)
  return {
    differences: [...differences, ...listDifferences(before, after)],
    kind: implied ? undefined : kind,
  }
}

const breaksOnly = (change: Difference[0], direction: Direction): boolean =>
  SCHEMA_CHANGES[change].breaks.join() === direction

/** Leaves out the differences that the values themselves belie, such as a new `maxLength` that each listed value keeps. */
function withoutIdle(differences: Difference[], before: Schema, after: Schema, direction: Direction): Difference[] {
  if (differences.length === 0) return differences
  const isSafe = { request: isListedIn(before, after), reply: isListedIn(after, before) }
  return differences.filter(([change]) => {
    const { breaks } = SCHEMA_CHANGES[change]
    const [only] = breaks
    return !only || !isSafe[breaks.length > 1 ? direction : only]
  })
}
