import { entriesOf, isList, isObject, type Json, type Scalar } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import { plainName } from '../base/words.js'
import type { Definition, Schema, SchemaType } from '../model/schema.js'
import { branchesOf, flatten, propertiesOf, variantsOf } from '../schema/flatten.js'
import { ANYTHING } from '../schema/members.js'
import { rulesOf } from '../schema/rules.js'

/** One property of an object. */
export interface Property {
  readonly name: string
  readonly schema: Schema
}

const isCompound = ({ ref, allOf, anyOf, oneOf }: Schema): boolean => Boolean(ref ?? allOf ?? anyOf ?? oneOf)

// The variants of a schema. A simple one, as most are, skips `variantsOf`, whose cache would cost more than it saves.
const formsOf = (schema: Schema): readonly Schema[] => (isCompound(schema) ? variantsOf(schema) : [schema])

/** What a schema says once "or null" is set aside. Of a union, its first alternative that has a type. */
export const mainOf = (schema: Schema): Schema =>
  isCompound(schema)
    ? (variantsOf(schema).find(({ type }) => type !== undefined && type !== 'null') ?? flatten(schema))
    : schema

export function typeOf(schema: Schema): SchemaType | undefined {
  const { type, items, enum: values } = mainOf(schema)
  if (type !== undefined) return type
  if (items) return 'array'
  if (typeof values?.[0] === 'string') return 'string'
  return hasProperties(schema) ? 'object' : undefined
}

export const hasProperties = (schema: Schema): boolean => formsOf(schema).some(({ properties }) => properties?.size)

export const isNumeric = (schema: Schema): boolean => ['integer', 'number'].includes(typeOf(schema) ?? '')

export const isKeyLike = (schema: Schema): boolean => typeOf(schema) === 'string' || isNumeric(schema)

export const isScalarType = (schema: Schema): boolean => isKeyLike(schema) || typeOf(schema) === 'boolean'

/** Whether every value has one type, as a field must to be compared in an expression. */
export const hasOneType = (schema: Schema): boolean =>
  new Set(formsOf(schema).flatMap(({ type }) => (type && type !== 'null' ? [type] : []))).size === 1

export function itemsOf(schema: Schema): Schema | undefined {
  const list = formsOf(schema).find(({ type, items }) => type === 'array' || items)
  return list && (list.items ?? ANYTHING)
}

export const isBareList = (schema: Schema | undefined): boolean =>
  schema !== undefined && itemsOf(schema) !== undefined && !hasProperties(schema)

/** Whether a schema allows a scalar. It avoids the full validator, which costs more to load than all of inference. */
export const allows = (schema: Schema, value: Scalar): boolean =>
  rulesOf(mainOf(schema)).every(({ holds }) => holds(value))

export const isReadOnly = (schema: Schema): boolean => Boolean(flatten(schema).readOnly ?? mainOf(schema).readOnly)

export function isRequired(holder: Schema, name: string): boolean {
  const nest = propertiesOf(holder).has(name) ? undefined : nestIn(holder)
  return formsOf(nest?.schema ?? holder).some(({ required }) => required?.includes(name))
}

export const wordsAllowed = (schema: Schema): string[] => [
  ...new Set(formsOf(schema).flatMap((variant) => variant.enum?.filter((value) => typeof value === 'string') ?? [])),
]

export const exampleOf = (schema: Schema): Json | undefined =>
  (flatten(schema).examples ?? mainOf(schema).examples)?.[0]

export const defaultOf = (schema: Schema): Json | undefined => flatten(schema).default ?? mainOf(schema).default

export const describedAs = (schema: Schema): string => flatten(schema).description ?? mainOf(schema).description ?? ''

/** The named schema that this one stands for, through wrappers that add no property. */
export const definitionOf: (schema: Schema) => Definition | undefined = memo((schema: Schema) => standsFor(schema, []))

function standsFor(schema: Schema, within: readonly Schema[]): Definition | undefined {
  if (schema.properties?.size || !isCompound(schema) || within.includes(schema)) return undefined
  const { ref } = schema
  if (ref) return (ref.schema.ref && standsFor(ref.schema, [...within, schema])) ?? ref
  const [only, other] = [...(schema.allOf ?? []), ...branchesOf(schema)].filter(hasProperties)
  return only && !other ? standsFor(only, [...within, schema]) : undefined
}

/** The member that holds a record's fields, as `attributes` does in JSON:API and `metadata` in Kubernetes. */
export function nestIn(schema: Schema): Property | undefined {
  const outer = propertiesOf(schema)
  const name = NESTS.find((one) => outer.has(one))
  const inner = outer.get(name ?? '')
  // A schema that was read off an example has no place, so the overlay could not refer to its members.
  if (name === undefined || !inner?.at || !hasProperties(inner) || itemsOf(inner)) return undefined
  const isNest =
    name === 'metadata'
      ? propertiesOf(inner).has('name') && !outer.has('id') && !outer.has('name')
      : name === 'attributes' || outer.size <= MOST_BESIDE_A_NEST
  return isNest ? { name, schema: inner } : undefined
}

const NESTS = ['attributes', 'metadata', 'properties', 'fields']
const MOST_BESIDE_A_NEST = 8

/** A record's properties, with those in its nest. */
export function fieldsIn(schema: Schema): ReadonlyMap<string, Schema> {
  const outer = propertiesOf(schema)
  return remember(unnestedProperties, outer, () => {
    const nest = nestIn(schema)
    return nest ? new Map([...outer, ...[...propertiesOf(nest.schema)].filter(([name]) => !outer.has(name))]) : outer
  })
}

const unnestedProperties = new WeakMap<ReadonlyMap<string, Schema>, ReadonlyMap<string, Schema>>()

/** Those by their plain names. */
export const plainProperties = (schema: Schema): ReadonlyMap<string, Property> => byPlainName(fieldsIn(schema))

// Cached by the properties and not the schema, so that all references to one definition share the work.
const byPlainName = memo((properties: ReadonlyMap<string, Schema>) => {
  const found = new Map<string, Property>()
  properties.forEach((property, name) => {
    const plain = plainName(name)
    // `id` is meant sooner than `_id` or `@id`.
    if (name === plain || !found.has(plain)) found.set(plain, { name, schema: property })
  })
  return found
})

/** The first of these plain names that the object has a suitable property for. */
export function propertyNamed(
  schema: Schema,
  names: readonly string[],
  suits: (schema: Schema) => boolean = () => true,
): Property | undefined {
  const properties = plainProperties(schema)
  for (const name of names) {
    const property = properties.get(name)
    if (property && suits(property.schema)) return property
  }
  return undefined
}

/** A schema inferred from an example, for a body of which the contract gives nothing else. */
export function schemaLike(example: Json): Schema {
  if (isList(example)) return { type: 'array', items: example[0] === undefined ? {} : schemaLike(example[0]) }
  if (isObject(example))
    return { type: 'object', properties: new Map(entriesOf(example).map(([name, value]) => [name, schemaLike(value)])) }
  if (example === null) return {}
  if (typeof example === 'string') return { type: 'string', examples: [example] }
  if (typeof example === 'boolean') return { type: 'boolean' }
  return { type: Number.isInteger(Number(example)) ? 'integer' : 'number', examples: [example] }
}
