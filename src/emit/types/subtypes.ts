import { memo } from '../../base/memo.js'
import type { Definition, Schema } from '../../model/schema.js'
import { branchesOf, partsOf } from '../../schema/flatten.js'

/**
 * The subtypes of a parent: those that its discriminator maps to or, where it has branches, those that extend it. Any
 * other schema has none, and nor has a choice whose branches stand by themselves.
 */
export const subtypesOf: (schema: Schema) => readonly Definition[] = memo((schema: Schema) => {
  const branches = branchesOf(schema)
  if (branches.length === 0) return [...new Set(schema.discriminator?.mapping.values())]
  return branches.flatMap(({ ref }) => (ref && partsOf(ref.schema).includes(schema) ? [ref] : []))
})

/** Whether a definition is a subtype of this parent, or stands between a subtype and it. */
export const isAmongSubtypes = (definition: Definition, parent: Schema): boolean =>
  subtypesOf(parent).some(({ schema }) => partsOf(schema).includes(definition.schema))
