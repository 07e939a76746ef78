import type { Json } from '../../base/json.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { isMultiple } from '../../schema/numbers.js'
import type { Difference } from '../catalogue.js'
import { without } from '../pairing.js'
import { listed, quoted, quotedValue } from '../wording.js'
import { boundDifferences } from './bounds.js'
import { formatDifferences } from './formats.js'
import { allows, impliedType, valuesNotIn } from './values.js'

export function typeDifference(before: Schema, after: Schema): Difference | undefined {
  const [old, fresh] = [impliedType(before), impliedType(after)]
  if (old === fresh) return undefined
  const predicate = `is now of ${fresh ? `type ${fresh}` : 'any type'} (was ${old ?? 'any'})`
  if (old === undefined || (old === 'number' && fresh === 'integer')) return ['type-narrowed', predicate]
  return [fresh === undefined || (old === 'integer' && fresh === 'number') ? 'type-widened' : 'type-changed', predicate]
}

/**
 * The differences in what two flat schemas say of a value of one type, and not of what it holds. The keywords for other
 * types say nothing of it: a `pattern` does not bind a number.
 */
export function keywordDifferences(before: Schema, after: Schema, type: SchemaType | undefined): Difference[] {
  const bears = (on: SchemaType): boolean => type === undefined || type === on
  return [
    ...formatDifferences(before, after, type),
    ...valueDifferences(before.enum, after.enum),
    ...boundDifferences(before, after, type),
    ...(bears('string') ? patternDifferences(patternsOf(before), patternsOf(after)) : []),
    ...(bears('number') ? stepDifferences(stepOf(before), stepOf(after)) : []),
  ]
}

const patternsOf = (flat: Schema): string[] => [flat, ...(flat.allOf ?? [])].flatMap(({ pattern }) => pattern ?? [])

/** The `multipleOf` of a schema, unless it says no more than that the number is whole. */
const stepOf = (flat: Schema): number | undefined =>
  impliedType(flat) === 'integer' && isMultiple(1, flat.multipleOf ?? 1) ? undefined : flat.multipleOf

const showValues = (values: readonly Json[]): string => listed(values.map(quotedValue))

function valueDifferences(old: readonly Json[] | undefined, fresh: readonly Json[] | undefined): Difference[] {
  if (!old) return fresh ? [['value-removed', `can now be only ${showValues(fresh)}`]] : []
  if (!fresh) return [['value-added', `is no longer limited to ${showValues(old)}`]]
  const [lost, gained] = [valuesNotIn(old, fresh), valuesNotIn(fresh, old)]
  return [
    ...(lost.length > 0 ? [['value-removed', `can no longer be ${showValues(lost)}`] as const] : []),
    ...(gained.length > 0 ? [['value-added', `can now also be ${showValues(gained)}`] as const] : []),
  ]
}

/** The differences in an open list of values. Readers expect further values, but senders rely on those that are listed. */
export function listDifferences(before: Schema, after: Schema): Difference[] {
  const [old, fresh] = [before.knownValues ?? before.enum, after.knownValues]
  if (!old || !fresh) return []
  const lost = valuesNotIn(old, fresh).filter((value) => allows(after, value))
  const gained = before.knownValues ? valuesNotIn(fresh, old) : []
  return [
    ...(lost.length > 0 ? [['value-removed', `no longer lists ${showValues(lost)}`] as const] : []),
    ...(gained.length > 0 ? [['known-value-added', `now also lists ${showValues(gained)}`] as const] : []),
  ]
}

function patternDifferences(old: readonly string[], fresh: readonly string[]): Difference[] {
  const [lost, gained] = [without(old, fresh), without(fresh, old)].map((patterns) =>
    listed(patterns.map((pattern) => quoted(`/${pattern}/`))),
  )
  if (!gained) return lost ? [['pattern-removed', `need no longer match ${lost}`]] : []
  return [
    lost
      ? ['pattern-changed', `must now match ${gained} (was ${lost})`]
      : ['pattern-added', `must now match ${gained}`],
  ]
}

function stepDifferences(old: number | undefined, fresh: number | undefined): Difference[] {
  if (old === fresh) return []
  if (fresh === undefined) return [['constraint-removed', `need no longer be a multiple of ${old}`]]
  const predicate = `must now be a multiple of ${fresh}${old === undefined ? '' : ` (was ${old})`}`
  if (old === undefined || isMultiple(fresh, old)) return [['constraint-added', predicate]]
  return [[isMultiple(old, fresh) ? 'constraint-removed' : 'constraint-changed', predicate]]
}
