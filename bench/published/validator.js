// Validates values against a contract's schemas with Ajv. Where contracts can be read in two ways, a request must be
// valid under the strict reading (formats hold, oneOf means one) and a reply only under the lenient one.
import Ajv from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { isHidden, isObject, listOf, variants } from './shapes.js'

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']
const NUMERIC = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
]
const ONE_SCHEMA = ['items', 'additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else']
const NESTING = ['properties', 'patternProperties', 'prefixItems', 'allOf', 'anyOf', 'oneOf', ...ONE_SCHEMA]
const BETWEEN_SLASHES = /^\/\^.*\/[a-z]*$/ // Read to the letter, such a pattern matches nothing.

function regExp(pattern) {
  try {
    return new RegExp(pattern, 'u')
  } catch {
    return new RegExp(pattern)
  }
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]))

function plainKeywords(schema, direction) {
  const plain = Object.fromEntries(
    NUMERIC.filter((key) => typeof schema[key] === 'number').map((key) => [key, schema[key]]),
  )
  const types = [schema.type].flat().filter((type) => TYPES.includes(type))
  if (types.length > 0) plain.type = types
  if (schema.exclusiveMinimum === true && 'minimum' in plain) plain.exclusiveMinimum = plain.minimum
  if (schema.exclusiveMaximum === true && 'maximum' in plain) plain.exclusiveMaximum = plain.maximum
  if (listOf(schema.enum).length > 0) plain.enum = schema.enum
  if ('const' in schema) plain.const = schema.const
  if (typeof schema.pattern === 'string' && !(direction === 'reply' && BETWEEN_SLASHES.test(schema.pattern)))
    plain.pattern = schema.pattern
  if (isObject(schema.dependentRequired)) plain.dependentRequired = schema.dependentRequired
  if (schema.uniqueItems === true) plain.uniqueItems = true
  if (direction === 'request' && typeof schema.format === 'string') plain.format = schema.format
  return plain
}

const hiddenFields = (schema, direction) =>
  [...variants(schema)[0].properties.keys()].filter((name) =>
    variants(schema).every(({ properties }) => properties.has(name) && isHidden(properties.get(name), direction)),
  )

/** Returns `problem(schema, value)`: the first fault in words, or undefined. It throws if the schema does not compile. */
export function createValidator(direction) {
  const ajv = new Ajv({
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    multipleOfPrecision: 6,
    code: { optimize: false, regExp },
  })
  addFormats(ajv, { keywords: false })
  const ids = new Map()
  const registered = new Set()
  const compiled = new Map()

  /** `hidden` names the fields that an enclosing allOf or union keeps out of this direction, so that no part requires them. */
  function translate(schema, hidden) {
    const result = plainKeywords(schema, direction)
    const excused = [...new Set([...hidden, ...hiddenFields(schema, direction)])]
    const parts = (key) => schema[key].map((part) => refer(part, excused))
    for (const key of ONE_SCHEMA) if (key in schema) result[key] = refer(schema[key])
    if (isObject(schema.properties))
      result.properties = mapValues(schema.properties, (field) => !isHidden(field, direction) && refer(field))
    if (isObject(schema.patternProperties)) result.patternProperties = mapValues(schema.patternProperties, refer)
    if (Array.isArray(schema.prefixItems)) result.prefixItems = schema.prefixItems.map((item) => refer(item))
    if (Array.isArray(schema.required)) result.required = schema.required.filter((name) => !excused.includes(name))
    for (const key of ['allOf', 'anyOf', 'oneOf']) {
      if (listOf(schema[key]).length === 0) continue
      result.allOf = [
        ...(result.allOf ?? []),
        { [key === 'oneOf' && direction === 'reply' ? 'anyOf' : key]: parts(key) },
      ]
    }
    const nullable = direction === 'reply' && (schema.nullable === true || schema['x-nullable'] === true)
    return nullable ? { if: { type: 'null' }, else: result } : result
  }

  /** A schema with others inside it is registered once and referred to, which ends cycles and saves compiling it again. */
  function refer(schema, hidden = []) {
    if (!isObject(schema)) return schema !== false
    if (!NESTING.some((key) => key in schema)) return translate(schema, hidden)
    if (!ids.has(schema)) ids.set(schema, ids.size)
    const $ref = `schema-${ids.get(schema)}-${Buffer.from(hidden.toSorted().join()).toString('hex')}`
    if (!registered.has($ref)) {
      registered.add($ref)
      ajv.addSchema(translate(schema, hidden), $ref)
    }
    return { $ref }
  }

  return function problem(schema, value) {
    const entry = refer(schema)
    const key = JSON.stringify(entry)
    if (!compiled.has(key)) compiled.set(key, entry.$ref ? ajv.getSchema(entry.$ref) : ajv.compile(entry))
    const validate = compiled.get(key)
    if (validate(value)) return undefined
    const [{ instancePath, keyword, message, params }] = validate.errors
    const fault = keyword === 'false schema' ? 'must not be sent' : message
    return [instancePath || 'the body', fault, params.additionalProperty].filter(Boolean).join(' ')
  }
}
