import { isScalar, type Json } from '../../base/json.js'
import { isPlural, wordsOf } from '../../base/words.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { type FieldFacts, type Fields, planOf } from './facts.js'

/** These two match the last word of a name that tells what its field holds. */
export const HOLDS_TEXT =
  /^(?:notes?|comments?|description|reason|name|title|message|text|summary|url|email|by|label|subject|body|address|slug|details|remarks|instructions)$/
const HOLDS_A_NUMBER =
  /^(?:count|size|quantity|qty|capacity|rating|amount|age|score|price|weight|height|length|duration|percent|k[gm]|[cm]m|ml)$/
const DECIMAL = String.raw`^-?\d+(\.\d+)?$`

/** The type that a field's words give, or else that of the values that they mention. */
export function typeOfField({
  name,
  type,
  values,
  fallback,
  list,
  least,
  most,
  above,
  prefix,
  pattern,
}: FieldFacts): SchemaType | undefined {
  const value = values?.[0] ?? (list ? undefined : fallback)
  if (type !== undefined) return type === 'string' && typeof values?.[0] === 'number' && !list ? 'string' : type
  if (isScalar(value)) return typeof value === 'string' ? 'string' : typeof value === 'boolean' ? 'boolean' : 'number'
  if ((prefix ?? pattern) !== undefined) return 'string'
  const word = wordsOf(name).at(-1) ?? ''
  if (!list && most !== undefined && HOLDS_TEXT.test(word)) return 'string'
  if (!list && most !== undefined && (HOLDS_A_NUMBER.test(word) || isPlural(word))) return 'number'
  // A bound of "at least 1" alone is also how "not empty" is kept.
  return !list && (least ?? most ?? above) !== undefined && (least !== 1 || (most ?? Infinity) <= 20)
    ? 'number'
    : undefined
}

/** A value as the field's type has it, or nothing if it cannot be one of that type. */
export function asTypeOf(facts: FieldFacts, value: Json | undefined): Json | undefined {
  const type = facts.list ? 'array' : facts.map ? 'object' : typeOfField(facts)
  if (value === undefined || value === null || type === undefined) return value
  if (type === 'string') return isScalar(value) ? String(value) : undefined
  if (type === 'array') return Array.isArray(value) ? value : undefined
  return typeof value === (type === 'integer' ? 'number' : type) ? value : undefined
}

const escaped = (text: string): string => text.replace(/[+.]/g, '\\$&')

/** A field's schema. `shapeFor` names the shape that it holds, if any. */
export function schemaOf(
  facts: FieldFacts,
  shapeFor: (facts: FieldFacts) => string | undefined = () => undefined,
): Schema {
  const { list, map, least, most, format, values, prefix, decimal, longestItem, example, about } = facts
  const [shape, { reference }, own] = [shapeFor(facts), planOf(facts), typeOfField(facts)]
  // Only a field with a type can be null. One that no client sends is refused nothing by being text.
  const type =
    own ??
    (list
      ? facts.named
        ? 'object'
        : 'string'
      : facts.readOnly && (facts.nullable || facts.fallback === null)
        ? 'string'
        : undefined)
  const isText = type === 'string'
  const pattern =
    facts.pattern ??
    (prefix ? `^${escaped(prefix)}` : decimal ? DECIMAL : longestItem ? `^[\\s\\S]{0,${longestItem}}$` : undefined)
  const held: Schema = shape
    ? { ref: { name: shape, schema: { type: 'object' } } }
    : reference
      ? { type, reference }
      : {
          type,
          format: isText ? format : undefined,
          enum: values?.map((value) => (isText ? String(value) : value)),
          pattern: isText && !values ? pattern : undefined,
        }
  const bounds: Schema = list
    ? { minItems: least, maxItems: most }
    : map || type === 'object'
      ? shape
        ? {}
        : { minProperties: least, maxProperties: most }
      : reference || values || decimal
        ? {}
        : isText
          ? { minLength: least, maxLength: most }
          : type
            ? { minimum: least ?? facts.above, maximum: most }
            : {}
  const whole: Schema = list
    ? { type: 'array', items: held }
    : map
      ? { type: 'object', additionalProperties: held }
      : held
  return {
    ...whole,
    ...bounds,
    nullable: facts.nullable || facts.fallback === null,
    default: facts.fallback,
    examples: example === undefined ? undefined : [example],
    description: about,
    writeOnly: facts.writeOnly || facts.shownOnce,
  }
}

/** A record's schema, as the rules of `infer` read it. */
export const recordOf = (fields: Fields): Schema => ({
  type: 'object',
  properties: new Map([...fields.values()].map((facts) => [facts.name, schemaOf(facts)])),
})
