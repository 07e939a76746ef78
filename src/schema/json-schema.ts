import { type Json, type JsonObject, type MutableObject, setOwn } from '../base/json.js'
import type { Definition, Schema, Xml } from '../model/schema.js'

const PLAIN = [
  ...['title', 'description', 'type', 'format', 'enum', 'minLength', 'maxLength', 'pattern', 'minimum', 'maximum'],
  ...['exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minItems', 'maxItems', 'minContains', 'maxContains'],
  ...['minProperties', 'maxProperties', 'contentMediaType', 'contentEncoding', 'default', 'examples'],
] as readonly (keyof Schema)[]
const FLAGS = ['uniqueItems', 'readOnly', 'writeOnly', 'deprecated'] as const
const MAPS = ['properties', 'patternProperties', 'dependentSchemas'] as const
const LISTS = ['prefixItems', 'allOf', 'anyOf', 'oneOf'] as const
const SINGLES = [
  'items',
  'contains',
  'unevaluatedItems',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'not',
] as const

/** The schema as plain JSON Schema 2020-12. `refer` gives each definition's `$ref`, and may note it to write later. */
export function toJsonSchema(schema: Schema, refer: (definition: Definition) => string): JsonObject {
  const write = (inner: Schema | false): Json => inner && toJsonSchema(inner, refer)
  const { ref, required, dependentRequired, conditional, discriminator } = schema
  const json: MutableObject = ref ? { $ref: refer(ref) } : {}
  const put = (keyword: string, value: Json | undefined): void => {
    if (value !== undefined) setOwn(json, keyword, value)
  }
  for (const keyword of PLAIN) put(keyword, schema[keyword] as Json | undefined)
  for (const keyword of FLAGS) put(keyword, schema[keyword] || undefined)
  put('x-extensible-enum', schema.knownValues)
  put('required', required?.length ? required : undefined)
  for (const keyword of MAPS) put(keyword, toObject(schema[keyword], write))
  for (const keyword of LISTS) put(keyword, schema[keyword]?.map(write))
  for (const keyword of SINGLES) put(keyword, schema[keyword] && write(schema[keyword]))
  put('dependentRequired', dependentRequired && Object.fromEntries(dependentRequired))
  put('if', conditional && write(conditional.when))
  put('then', conditional?.holds && write(conditional.holds))
  put('else', conditional?.fails && write(conditional.fails))
  put(
    'discriminator',
    discriminator && { propertyName: discriminator.property, mapping: toObject(discriminator.mapping, refer) },
  )
  put('xml', schema.xml && xmlObject(schema.xml))
  return schema.nullable ? orNull(schema, json) : json
}

/** The `xml` object as OpenAPI 3.1 spells it, which has no way to say the other node types. */
const xmlObject = ({ nodeType, ...names }: Xml): JsonObject => ({
  ...names,
  ...(nodeType === 'attribute' && { attribute: true }),
  ...(nodeType === 'element' && { wrapped: true }),
})

function toObject<T>(map: ReadonlyMap<string, T> | undefined, write: (value: T) => Json): JsonObject | undefined {
  return map && Object.fromEntries([...map].map(([name, value]) => [name, write(value)]))
}

const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'readOnly', 'writeOnly', 'deprecated'])

function orNull(schema: Schema, json: JsonObject): JsonObject {
  const { ref, allOf, anyOf, oneOf, not, conditional, type, enum: values } = schema
  if (ref || allOf || anyOf || oneOf || not || conditional) {
    const keywords = (annotating: boolean): JsonObject =>
      Object.fromEntries(Object.entries(json).filter(([keyword]) => ANNOTATIONS.has(keyword) === annotating))
    return { anyOf: [keywords(false), { type: 'null' }], ...keywords(true) }
  }
  return {
    ...json,
    ...(type && type !== 'null' && { type: [type, 'null'] }),
    ...(values && !values.includes(null) && { enum: [...values, null] }),
  }
}
