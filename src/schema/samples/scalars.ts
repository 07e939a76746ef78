import type { Json } from '../../base/json.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { amountsFor } from './amounts.js'
import { having, type Setting, snakeCase } from './setting.js'
import { textsFor } from './texts.js'

const BEGINNING = having('active new created draft pending open available enabled queued requires ok succe\\w+')
const ENDING = having('cancel\\w* delete\\w* fail\\w* error\\w* expired closed archived disabled inactive un\\w+')
const USUALLY_TRUE = having('enabled active success ok valid available visible')
/** Truths that do not vary, since a client would take the other value for a failure or for a further page. */
const STEADY = having('success ok more next deleted removed error livemode')

/** The type of a schema, or the one that its other keywords suggest. */
export function typeFor(flat: Schema, example?: Json): SchemaType {
  if (flat.type) return flat.type
  if (flat.properties || flat.required?.length || flat.additionalProperties || flat.minProperties) return 'object'
  if (flat.items || flat.prefixItems || flat.contains || flat.minItems) return 'array'
  const bound = flat.minimum ?? flat.maximum ?? flat.exclusiveMinimum ?? flat.exclusiveMaximum ?? flat.multipleOf
  if (bound !== undefined || typeof example === 'number') return 'number'
  if (typeof example === 'object' && example !== null) return Array.isArray(example) ? 'array' : 'object'
  return typeof example === 'boolean' ? 'boolean' : 'string'
}

/** Values that may suit a schema that lists them, or that is for a scalar, the most lifelike first. */
export function* scalarsFor(flat: Schema, type: SchemaType, setting: Setting): Generator<Json> {
  if (setting.varied) yield* byChance(flat, type, setting)
  if (flat.enum) yield* [...setting.examples, ...byLikelihood(flat.enum, setting)]
  else if (type === 'string') yield* textsFor(flat, setting)
  else if (type === 'integer' || type === 'number') yield* amountsFor(flat, setting)
  else if (type === 'null') yield null
  else
    yield* [...setting.examples.filter((one) => typeof one === 'boolean'), USUALLY_TRUE.test(setting.name), true, false]
}

/** Any of an enum's values, or now and then the less usual truth. */
function* byChance({ enum: values = [] }: Schema, type: SchemaType, { name, random }: Setting): Generator<Json> {
  const choices = values.filter((value) => value !== null && value !== '')
  if (choices.length > 0) yield random.pick(choices)
  else if (type === 'boolean' && !STEADY.test(name)) yield USUALLY_TRUE.test(name) === random.fraction() < 0.7
}

/**
 * Orders an enum's values for a new record: a state that a life begins in comes first, and one that it ends in comes
 * late.
 */
function byLikelihood(values: readonly Json[], { name }: Setting): Json[] {
  const isState = /status|state/.test(name)
  const rank = (value: Json): number => {
    if (value === null || value === '') return 3
    const words = isState ? snakeCase(String(value)) : ''
    return ENDING.test(words) ? 2 : BEGINNING.test(words) ? 0 : 1
  }
  return values.toSorted((a, b) => rank(a) - rank(b))
}
