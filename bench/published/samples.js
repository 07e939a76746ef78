// Makes the smallest valid values for a contract's schemas, the same on every run.
import { requirePeer } from '../peers/install.js'
import { isHidden, listOf, variants } from './shapes.js'

const sampler = requirePeer('openapi-sampler')
const RandExp = requirePeer('randexp')

const DEEPEST = 12

function fromPattern(pattern, seed) {
  const generator = new RandExp(pattern)
  let state = seed + 1
  generator.max = 8
  generator.defaultRange.subtract(32, 47)
  generator.randInt = (from, to) => {
    state = (state * 48271) % 2147483647
    return from + (state % (to - from + 1))
  }
  return generator.gen()
}

function* scalars(shape) {
  const { type = 'string', format, minimum, maximum, exclusiveMinimum, exclusiveMaximum, minLength, maxLength } = shape
  if ('const' in shape) yield shape.const
  yield* [shape.example, ...listOf(shape.examples), shape.default, ...listOf(shape.enum)].filter(
    (value) => value != null && value !== '',
  )
  if (type === 'integer' || type === 'number') yield* [1, shape.multipleOf]
  yield sampler.sample(
    { type, format, minimum, maximum, exclusiveMinimum, exclusiveMaximum, minLength, maxLength },
    { quiet: true },
  )
  if (shape.pattern) for (let seed = 0; seed < 8; seed++) yield fromPattern(shape.pattern, seed)
}

/** Values that differ for each `serial`. */
function* uniqueScalars({ type = 'string', pattern, minLength = 0, maxLength = 99, minimum = 0 }, serial) {
  if (type === 'integer' || type === 'number') return yield* [700_000 + serial, minimum + serial]
  const uuid = `00000000-0000-4000-8000-${String(serial).padStart(12, '0')}`
  yield* [
    `key${serial}`.padEnd(minLength, 'x').slice(-maxLength),
    String(700_000 + serial),
    uuid,
    `key${serial}@example.com`,
  ]
  if (pattern) for (let attempt = 0; attempt < 8; attempt++) yield fromPattern(pattern, serial * 8 + attempt)
}

/** `problem` comes from createValidator. Each function returns undefined if it finds no value. */
export function createSampler(problem, direction) {
  const fits = (schema, value) => value !== undefined && !problem(schema, value)

  function object(shape, depth = 0) {
    const shown = (name) => !isHidden(shape.properties.get(name), direction)
    const names = new Set(shape.required.filter(shown))
    for (const name of shape.properties.keys()) if (names.size < shape.minProperties && shown(name)) names.add(name)
    if (names.size < shape.minProperties) names.add('key')
    const schemaOf = (name) => shape.properties.get(name) ?? shape.additionalProperties
    const value = Object.fromEntries([...names].map((name) => [name, sample(schemaOf(name), { depth: depth + 1 })]))
    const [tagField, tag] = shape.tag ?? []
    if (shape.properties.has(tagField) && fits(schemaOf(tagField), tag)) value[tagField] = tag
    return value
  }

  function* candidates(shape, depth) {
    if (shape.type === 'object') {
      const value = object(shape, depth)
      if (!Object.values(value).includes(undefined)) yield value
    } else if (shape.type === 'array') {
      const item = sample(shape.items, { depth: depth + 1 })
      if (item !== undefined) yield Array(Math.max(1, shape.minItems ?? 0)).fill(item)
      yield []
    } else return yield* scalars(shape)
    yield* [shape.example, ...listOf(shape.examples)].filter((value) => value != null)
  }

  function first(schema, valuesOf, accept) {
    for (const shape of variants(schema))
      for (const value of valuesOf(shape)) if (fits(schema, value) && accept(value)) return value
  }

  function sample(schema, { depth = 0, accept = () => true } = {}) {
    return depth > DEEPEST ? undefined : first(schema, (shape) => candidates(shape, depth), accept)
  }

  const unique = (schema, serial, accept = () => true) => first(schema, (shape) => uniqueScalars(shape, serial), accept)

  /** The value as the schema would have it, where a number and its digits stand for each other. */
  const coerce = (schema, value) =>
    [value, String(value), /^\d+$/.test(value) ? Number(value) : undefined].find((form) => fits(schema, form))

  return { fits, sample, object, unique, coerce }
}
