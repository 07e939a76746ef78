import { showSize } from '../../base/quantity.js'
import { isAmongTypes } from '../../model/files.js'
import type { FileBounds } from '../../model/schema.js'
import type { Difference } from '../catalogue.js'
import { listed, quoted } from '../wording.js'

/** The differences in the `Allowed values` of a file. */
export const fileDifferences = (before: FileBounds, after: FileBounds): Difference[] => [
  ...leastDifferences(before.least ?? 0, after.least ?? 0),
  ...mostDifferences(before.most, after.most),
  ...typeDifferences(before.types, after.types),
]

function leastDifferences(old: number, fresh: number): Difference[] {
  const predicate = `is at least ${showSize(fresh)} (was at least ${showSize(old)})`
  return old === fresh ? [] : [[fresh > old ? 'bound-tightened' : 'bound-loosened', predicate]]
}

/** A file with no largest size of its own has that of the body, so to add or remove one may go either way. */
function mostDifferences(old: number | undefined, fresh: number | undefined): Difference[] {
  if (old === fresh) return []
  const show = (size: number | undefined): string => (size === undefined ? 'the Body size' : showSize(size))
  const predicate = `is at most ${show(fresh)} (was at most ${show(old)})`
  if (old === undefined || fresh === undefined) return [['constraint-changed', predicate]]
  return [[fresh < old ? 'bound-tightened' : 'bound-loosened', predicate]]
}

function typeDifferences(old: FileBounds['types'], fresh: FileBounds['types']): Difference[] {
  const show = (types: readonly string[]): string => listed(types.map(quoted))
  if (!old) return fresh ? [['value-removed', `can now be only of the type ${show(fresh)}`]] : []
  if (!fresh) return [['value-added', `is no longer limited to the type ${show(old)}`]]
  const lost = old.filter((type) => !isAmongTypes(type, fresh))
  const gained = fresh.filter((type) => !isAmongTypes(type, old))
  return [
    ...(lost.length > 0 ? [['value-removed', `can no longer be of the type ${show(lost)}`] as const] : []),
    ...(gained.length > 0 ? [['value-added', `can now also be of the type ${show(gained)}`] as const] : []),
  ]
}
