import { canonicalJson, type Json, sameJson } from '../../base/json.js'
import { memo, remember } from '../../base/memo.js'
import { unwrapped } from '../../emit/plain-schema.js'
import type { Schema } from '../../model/schema.js'
import { allowsNull } from '../../schema/flatten.js'

/** The keywords that are compared as they are. */
const PLAIN: readonly (keyof Schema)[] = [
  ...(['type', 'format', 'pattern', 'minLength', 'maxLength', 'minimum', 'maximum', 'exclusiveMinimum'] as const),
  ...(['exclusiveMaximum', 'multipleOf', 'minItems', 'maxItems', 'uniqueItems', 'minContains', 'maxContains'] as const),
  ...(['minProperties', 'maxProperties', 'readOnly', 'writeOnly'] as const),
]
const SINGLES = ['items', 'contains', 'unevaluatedItems', 'propertyNames', 'not'] as const
const OTHERS = ['additionalProperties', 'unevaluatedProperties'] as const
const MAPS = ['properties', 'patternProperties', 'dependentSchemas'] as const
const LISTS = ['prefixItems', 'allOf', 'anyOf', 'oneOf'] as const

/** One level of a schema: what it says itself, and the schemas inside it by where they stand. */
const levelOf = memo((outer: Schema): { own: Json; inner: ReadonlyMap<string, Schema> } => {
  const { schema } = unwrapped(outer)
  const inner: (readonly [string, Schema | false | undefined])[] = [
    ['$ref', schema.ref?.schema],
    ...[...SINGLES, ...OTHERS].map((key) => [key, schema[key]] as const),
    ...MAPS.flatMap((key) => [...(schema[key] ?? [])].map(([name, one]) => [`${key} ${name}`, one] as const)),
    ...LISTS.flatMap((key) => (schema[key] ?? []).map((one, index) => [`${key} ${index}`, one] as const)),
    ...Object.entries(schema.conditional ?? {}),
  ]
  const own = [
    ...PLAIN.map((key) => String(schema[key])),
    ...OTHERS.map((key) => schema[key] === false),
    allowsNull(outer),
    schema.enum
      ?.filter((value) => value !== null)
      .map(canonicalJson)
      .sort() ?? null,
    schema.required?.toSorted() ?? [],
    Object.fromEntries(schema.dependentRequired ?? []),
    schema.discriminator?.property ?? null,
  ]
  return { own, inner: new Map(inner.flatMap(([key, one]) => (one ? [[key, one]] : []))) }
})

/** For each schema, those that have proved to be the same. */
const proved = memo((_: Schema) => new WeakSet<Schema>())

/** Whether two schemas have the same keywords at every depth, whatever their wording and wherever their references lead. */
export function isSameSchema(before: Schema, after: Schema): boolean {
  const pairs: [Schema, Schema][] = [[before, after]]
  const seen = new Map<Schema, Set<Schema>>()
  for (const [old, fresh] of pairs) {
    const partners = remember(seen, old, () => new Set())
    if (proved(old).has(fresh) || partners.has(fresh)) continue
    partners.add(fresh)
    const [was, is] = [levelOf(old), levelOf(fresh)]
    if (was.inner.size !== is.inner.size || !sameJson(was.own, is.own)) return false
    for (const [key, one] of was.inner) {
      const other = is.inner.get(key)
      if (!other) return false
      pairs.push([one, other])
    }
  }
  for (const [old, fresh] of pairs) proved(old).add(fresh)
  return true
}

const WORDING: ReadonlySet<string> = new Set(['title', 'description', 'examples', 'at'])

/** Whether two schemas hold no other schema, and say the same. Most are such, and need no closer look. */
export function isSameLeaf(before: Schema, after: Schema): boolean {
  const isSame = (key: keyof Schema): boolean => {
    if (key === 'enum') return sameJson(before.enum, after.enum)
    return WORDING.has(key) || (before[key] === after[key] && typeof before[key] !== 'object')
  }
  return [before, after].every((side) => (Object.keys(side) as (keyof Schema)[]).every(isSame))
}
