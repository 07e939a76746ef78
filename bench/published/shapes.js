// Flattens the allOf, oneOf and anyOf of a schema, so that its fields can be looked up by name.
const MOST_VARIANTS = 24
const known = new WeakMap()

export const isObject = (value) => value !== null && typeof value === 'object' && !Array.isArray(value)
export const listOf = (value) => (Array.isArray(value) ? value : [])
const both = (one, other) => (one && other && one !== other ? { allOf: [one, other] } : (one ?? other))

function merge(one, other) {
  const properties = new Map(one.properties)
  for (const [name, schema] of other.properties) properties.set(name, both(properties.get(name), schema))
  return {
    ...one,
    ...other,
    properties,
    required: [...new Set([...one.required, ...other.required])],
    items: both(one.items, other.items),
  }
}

const combine = (ones, others) =>
  ones.flatMap((one) => others.map((other) => merge(one, other))).slice(0, MOST_VARIANTS)

function flatten(schema, within) {
  if (!isObject(schema) || within.includes(schema)) return [{ properties: new Map(), required: [] }]
  const { allOf, oneOf, anyOf, discriminator, properties, required, ...own } = schema
  const inner = (part) => flatten(part, [...within, schema])
  const branch = (part, index) => {
    const name = discriminator?.branches?.[index]
    return inner(part).map((shape) => (name ? { ...shape, tag: [discriminator.propertyName, name] } : shape))
  }
  const unions = [oneOf, anyOf].filter((union) => listOf(union).length > 0).map((union) => union.flatMap(branch))
  const self = [{ ...own, properties: new Map(Object.entries(properties ?? {})), required: listOf(required) }]
  return [...listOf(allOf).map(inner), self, ...unions].reduce(combine)
}

function typeOf(shape) {
  const stated = [shape.type ?? []].flat()
  if (stated.length > 0) return stated.find((type) => type !== 'null') ?? 'null'
  if (shape.properties.size > 0 || shape.required.length > 0 || shape.additionalProperties) return 'object'
  return shape.items ? 'array' : undefined
}

/** The forms that a schema allows: each has one `type`, `properties` as a Map, `required`, and its other keywords. */
export function variants(schema) {
  if (!isObject(schema)) return flatten(schema, [])
  if (!known.has(schema)) {
    const all = flatten(schema, []).map((shape) => ({ ...shape, type: typeOf(shape) }))
    const notNull = all.filter(({ type }) => type !== 'null')
    known.set(schema, notNull.length > 0 ? notNull : all)
  }
  return known.get(schema)
}

export const shapeOf = (schema) => variants(schema)[0]

/** Whether a field stays out of a 'request' (readOnly) or a 'reply' (writeOnly). */
export const isHidden = (schema, direction) =>
  variants(schema).every((shape) => shape[direction === 'request' ? 'readOnly' : 'writeOnly'] === true)
