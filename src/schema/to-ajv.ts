import { entriesOf, isObject } from '../base/json.js'
import { lazy, memo } from '../base/memo.js'
import type { Schema } from '../model/schema.js'
import { type AjvSchema, type Check, compileWithAjv } from './ajv.js'
import { type Direction, namesStayingBehind } from './direction.js'
import { type Enclosure, enclosedBy, forCondition, NO_ENCLOSURE } from './enclosure.js'
import { branchesOf, withoutSubtypes } from './flatten.js'
import { limitsUnevaluated, schemaForUnevaluated, unevaluatedBy } from './unevaluated.js'

/** What Ajv is given as functions. */
interface Checks {
  /** For a schema's own assertions. */
  own(schema: Schema): Check
  /** For a whole schema inside this one. */
  nested(schema: Schema): Check
}

const APPLICATORS = [
  ...['ref', 'allOf', 'anyOf', 'oneOf', 'not', 'conditional', 'items', 'prefixItems', 'contains', 'unevaluatedItems'],
  ...['properties', 'required', 'additionalProperties', 'unevaluatedProperties', 'patternProperties', 'propertyNames'],
  ...['dependentRequired', 'dependentSchemas'],
] as readonly (keyof Schema)[]

/** Whether a schema asks for more than its `rulesOf`. */
export const appliesOthers = (schema: Schema): boolean => applicatorsIn(schema).length > 0

export const applicatorsIn = (schema: Schema): (keyof Schema)[] =>
  APPLICATORS.filter((keyword) => schema[keyword] !== undefined)

/** The schema, and all others that apply to the same value because of it. */
const reachOf = memo((schema: Schema): ReadonlySet<Schema> => {
  const reach = new Set([schema])
  for (const part of reach) {
    const { ref, allOf = [], not, conditional, dependentSchemas } = part
    const conditions = [not, ...Object.values(conditional ?? {}), ...(dependentSchemas?.values() ?? [])]
    for (const inner of [ref?.schema, ...allOf, ...branchesOf(part), ...conditions]) if (inner) reach.add(inner)
  }
  return reach
})

/**
 * The most properties given to Ajv by name. It nests its code one block deeper for each, and so can run out of stack.
 */
const MOST_UNROLLED = 100

const NO_MEMBER: Schema = { enum: [] }

/** One level of a schema, but for its own assertions and `nullable`. All below that level stays behind `checks`. */
export function toAjvSchema(root: Schema, direction: Direction | undefined, checks: Checks): AjvSchema {
  const nested = (schema: Schema): AjvSchema => ({ passes: checks.nested(schema) })
  const optional = (schema: Schema | false | undefined): AjvSchema | undefined =>
    schema === undefined ? undefined : nested(schema || NO_MEMBER)

  function level(schema: Schema, outer: Enclosure): Record<string, unknown> {
    const enclosure = enclosedBy(schema, outer, direction)
    const keywords = {
      ...items(schema),
      ...members(schema, enclosure),
      ...combinations(withoutSubtypes(schema, outer.schemas), enclosure),
    }
    return limitsUnevaluated(schema) ? { allOf: [keywords, { passes: unevaluated(schema, outer) }] } : keywords
  }

  function unevaluated(schema: Schema, outer: Enclosure): Check {
    const entriesLeft = unevaluatedBy(schema, outer, { direction, nested: checks.nested, inPlace: checkInPlace })
    const checkOf = memo(checks.nested)
    return (value) => {
      const inner = schemaForUnevaluated(schema, value)
      return inner === undefined || entriesLeft(value).every(([, entry]) => inner && checkOf(inner)(entry))
    }
  }

  function checkInPlace(schema: Schema, enclosure: Enclosure): Check {
    if (standsAlone(schema, enclosure)) return checks.nested(schema)
    const check = lazy(() => compileWithAjv(inPlace(schema, enclosure)))
    return (value) => check()(value)
  }

  const items = (schema: Schema): Record<string, unknown> => ({
    items: optional(schema.items),
    prefixItems: schema.prefixItems?.map(nested),
    contains: optional(schema.contains),
    minContains: schema.minContains,
    maxContains: schema.maxContains,
  })

  function members(schema: Schema, enclosure: Enclosure): Record<string, unknown> {
    const { properties, patternProperties, dependentRequired, dependentSchemas } = schema
    const isExcused = (name: string): boolean => enclosure.excused.includes(name)
    const isSkipped = (name: string): boolean => direction === 'request' && isExcused(name)
    const looked = properties && properties.size > MOST_UNROLLED ? lookUp(properties, isSkipped) : undefined
    const property = (inner: Schema, name: string): AjvSchema =>
      looked !== undefined || isSkipped(name) || nested(inner)
    // Ajv passes over a property of this name, but not over a pattern for it.
    const proto = properties?.get('__proto__')
    const patterns = proto ? new Map([...(patternProperties ?? []), ['^__proto__$', proto]]) : patternProperties
    return {
      required: schema.required?.filter((name) => !isExcused(name)),
      properties: toObject(properties, property),
      ...(looked && { passes: looked }),
      patternProperties: toObject(patterns, nested),
      additionalProperties: optional(schema.additionalProperties),
      propertyNames: optional(schema.propertyNames),
      dependentRequired: toObject(dependentRequired, (names) => names.filter((name) => !isExcused(name))),
      dependentSchemas: toObject(dependentSchemas, (inner) => inPlace(inner, enclosure)),
    }
  }

  function lookUp(properties: ReadonlyMap<string, Schema>, isSkipped: (name: string) => boolean): Check {
    const byName = new Map([...properties].map(([name, inner]) => [name, checks.nested(inner)]))
    return (value) =>
      !isObject(value) ||
      entriesOf(value).every(([name, member]) => isSkipped(name) || (byName.get(name)?.(member) ?? true))
  }

  function combinations(schema: Schema, enclosure: Enclosure): object {
    const { ref, allOf = [], not, conditional } = schema
    // A discriminator tells the branches apart by their tag, so it is no fault in a request to match two.
    const isTagged = direction === 'request' && schema.discriminator !== undefined && !schema.anyOf
    const [anyOf, oneOf] = isTagged ? [schema.oneOf, undefined] : [schema.anyOf, schema.oneOf]
    const part = (inner: Schema | undefined): AjvSchema | undefined => inner && inPlace(inner, enclosure)
    const condition = (inner: Schema | undefined): AjvSchema | undefined =>
      inner && inPlace(inner, forCondition(enclosure))
    return {
      allOf: (ref ? [ref.schema, ...allOf] : allOf).map(part),
      anyOf: anyOf?.map(part),
      oneOf: oneOf?.map(part),
      not: condition(not),
      if: condition(conditional?.when),
      // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema, and never awaited
      then: part(conditional?.holds),
      else: part(conditional?.fails),
    }
  }

  function inPlace(schema: Schema, enclosure: Enclosure): AjvSchema {
    if (enclosure.schemas.includes(schema)) return true
    if (standsAlone(schema, enclosure)) return nested(schema)
    const whole = { passes: checks.own(schema), allOf: [level(schema, enclosure)] }
    return schema.nullable ? { anyOf: [{ type: 'null' }, whole] } : whole
  }

  function standsAlone(schema: Schema, { schemas, excused }: Enclosure): boolean {
    if (schemas.some((outer) => reachOf(schema).has(outer))) return false
    const own = excused.length === 0 ? [] : namesStayingBehind(schema, direction)
    return excused.every((name) => own.includes(name))
  }

  return level(root, NO_ENCLOSURE)
}

function toObject<T>(
  map: ReadonlyMap<string, T> | undefined,
  change: (value: T, key: string) => unknown,
): object | undefined {
  return map && Object.fromEntries([...map].map(([key, value]) => [key, change(value, key)]))
}
