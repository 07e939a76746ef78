import { canonicalJson, type Json } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { alternativesOf } from '../../emit/plain-schema.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { type Pairing, pairUp } from '../pairing.js'
import { listed, quoted, quotedValue } from '../wording.js'
import type { Alternative } from './alternatives.js'
import { impliedType, kindOf } from './values.js'

/** The members that have one possible value, which is how alternatives are usually told apart. */
export const constantsOf: (schema: Schema) => readonly { name: string; value: Json }[] = memo((schema: Schema) =>
  [...(flatten(schema).properties ?? [])].flatMap(([name, member]) => {
    const [value, ...others] = flatten(member).enum ?? []
    return value !== undefined && others.length === 0 ? [{ name, value }] : []
  }),
)

const constantsKey = ({ schema }: Alternative): string | undefined =>
  constantsOf(schema)
    .map(({ name, value }) => `${name}=${canonicalJson(value)}`)
    .sort()
    .join() || undefined

function outlineOf(schema: Schema, depth = 2): string {
  const flat = flatten(schema)
  const { format, enum: values, required, properties, items } = flat
  const inner =
    depth > 0 ? [...(items ? [items] : []), ...alternativesOf(flat)].map((one) => outlineOf(one, depth - 1)) : []
  const names = [...(properties?.keys() ?? [])].sort()
  return JSON.stringify([impliedType(flat), format, values?.map(canonicalJson), required?.toSorted(), names, inner])
}

/** Pairs the alternatives of two schemas. They have no names of their own, so the best evidence is tried first. */
export const pairAlternatives = (before: readonly Alternative[], after: readonly Alternative[]): Pairing<Alternative> =>
  pairUp(
    before,
    after,
    (one) => one.written.ref && `${one.written.ref.name} ${constantsKey(one)}`,
    (one) => `${outlineOf(one.schema)} ${constantsKey(one)}`,
    constantsKey,
    ({ written }) => written.ref?.name,
    ({ written }) => flatten(written).title,
    // Two objects that carry different constants are different things.
    (one) => (constantsKey(one) === undefined ? (kindOf(flatten(one.schema)) ?? 'any') : undefined),
    () => (before.length === 1 && after.length === 1 ? 'the only one' : undefined),
  )

export function showAlternative({ schema, written }: Pick<Alternative, 'schema' | 'written'>): string {
  const flat = flatten(schema)
  const name = written.ref?.name ?? flatten(written).title
  if (name !== undefined) return quoted(name)
  if (flat.enum) return listed(flat.enum.map(quotedValue))
  const [constant] = constantsOf(schema)
  if (constant) return `an object whose ${quoted(constant.name)} is ${quotedValue(constant.value)}`
  return flat.required?.length
    ? `an object with ${listed(flat.required.map(quoted))}`
    : `of type ${impliedType(flat) ?? 'any'}`
}
