import type { Json } from '../../base/json.js'
import { unwrapped } from '../../emit/plain-schema.js'
import type { Definition, Schema } from '../../model/schema.js'
import { flatten, partsOf, variantsOf } from '../../schema/flatten.js'
import type { Difference } from '../catalogue.js'
import { listed, quoted, quotedValue } from '../wording.js'
import { allows, valuesNotIn, valuesOf } from './values.js'

type Discriminator = NonNullable<Schema['discriminator']>

/** The values of a discriminator's property that select one subtype. */
export interface Tag {
  readonly property: string
  readonly values: readonly Json[]
  /** Whether the only value is the subtype's own name, which needs no mapping. */
  readonly isName?: boolean
}

export function tagFor({ property, mapping }: Discriminator, subtype: Definition): Tag {
  const mapped = [...mapping].filter(([, definition]) => definition === subtype).map(([value]) => value)
  const isName = mapped.every((value) => value === subtype.name)
  return { property, values: isName ? [subtype.name] : mapped, isName }
}

const propertyOf = (schema: Schema, name: string): Schema => flatten(schema).properties?.get(name) ?? {}

/** The values of a tag that the schema's own property refuses. */
const refusedBy = (schema: Schema, { property, values }: Tag): Json[] =>
  values.filter((value) => !allows(propertyOf(schema, property), value))

/**
 * The schema that holds a subtype to its tag. There is none where the subtype refuses the tag: many contracts give each
 * subtype a constant, and no mapping.
 */
export function taggedPart(schema: Schema, tag: Tag): Schema | undefined {
  if (refusedBy(schema, tag).length === tag.values.length) return undefined
  const { at } = propertyOf(schema, tag.property)
  return { properties: new Map([[tag.property, { enum: tag.values, at }]]) }
}

/**
 * What a value of a schema with a discriminator may be. For the parent that is each of its subtypes. For a subtype, which
 * `inherits` the discriminator, it is itself and those that extend it.
 */
export function subtypesOf(schema: Schema, inherits: boolean): Definition[] {
  const { discriminator } = flatten(schema)
  if (!discriminator) return []
  const inner = unwrapped(schema).schema
  const all = [...new Set(discriminator.mapping.values())].filter((one) => isSelectable(one, discriminator, inner))
  const isMapped = partsOf(inner).some((part) => all.some((one) => one.schema === part))
  const parent = partsOf(inner).find((part) => part.discriminator === discriminator) ?? inner
  const isNamed = all.some((one) => one.schema === inner)
  const addsMembers = flatten(inner).properties?.size !== flatten(parent).properties?.size
  if (partsOf(inner).length === 1 || parent === inner || !(isMapped || addsMembers)) return all
  return inherits && isNamed ? all.filter((one) => partsOf(one.schema).includes(inner)) : []
}

/** Whether any tag leads to a subtype. One that merely reuses a parent whose tags are listed has none. */
function isSelectable(subtype: Definition, discriminator: Discriminator, inner: Schema): boolean {
  const tag = tagFor(discriminator, subtype)
  if (!tag.isName || subtype.schema === inner || refusedBy(subtype.schema, tag).length === 0) return true
  return propertyOf(subtype.schema, tag.property) !== propertyOf(inner, tag.property)
}

/** The tags that a parent lists and no subtype takes. A value with one of them is the parent and no more. */
export function untaggedValues(parent: Schema, subtypes: readonly Definition[]): Tag | undefined {
  const { discriminator } = flatten(parent)
  if (!discriminator || subtypes.length < new Set(discriminator.mapping.values()).size) return undefined
  const { property } = discriminator
  const taken = subtypes.flatMap((subtype) => {
    const tag = tagFor(discriminator, subtype)
    return taggedPart(subtype.schema, tag) ? tag.values : (valuesOf(propertyOf(subtype.schema, property)) ?? [])
  })
  const values = valuesNotIn(valuesOf(propertyOf(parent, property)) ?? [], taken)
  return values.length > 0 ? { property, values } : undefined
}

/** The differences between two discriminators that comparing their subtypes does not show. */
export function discriminatorDifferences(before: Schema, after: Schema): Difference[] {
  const [old, fresh] = [flatten(before).discriminator, flatten(after).discriminator]
  if (!old || !fresh) return []
  if (old.property !== fresh.property)
    return [['discriminator-changed', `is now told apart by ${quoted(fresh.property)} (was ${quoted(old.property)})`]]
  const stray = valuesNotIn(strayValues(fresh), strayValues(old))
  const predicate = `now maps ${listed(stray.map(quotedValue))} to a schema that refuses such a ${quoted(fresh.property)}`
  return stray.length > 0 ? [['discriminator-changed', predicate]] : []
}

/** The values that a mapping gives to a schema which does not allow them. */
const strayValues = ({ property, mapping }: Discriminator): string[] =>
  [...mapping]
    .filter(([value, { name }]) => value !== name)
    .filter(([value, { schema }]) => !variantsOf(schema).some((one) => allows(propertyOf(one, property), value)))
    .map(([value]) => value)
