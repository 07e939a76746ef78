import { isObject, type Json } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import type { Position } from '../../base/position.js'
import { EXACT, SCHEMALESS } from '../../load/tables/policies.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import type { FieldRule } from '../../model/field-rules.js'
import { AS_STORED } from '../../model/presentation.js'
import type { Field, Shape } from '../../model/resources.js'
import type { Definition, Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { validate } from '../../schema/validate.js'
import type { Losses } from '../losses.js'
import { Names, pascalCase } from '../names.js'
import { alternativesOf, meansNull, plainOf, typeOf, unwrapped } from '../plain-schema.js'
import { brief } from './cell.js'

/** Where a schema stands: what to call a shape made of it, and how to name the place to the user. */
interface Place {
  readonly wish: string
  readonly words: string
  readonly at: Position
}

const NO_CELL = [
  ...['multipleOf', 'uniqueItems', 'prefixItems', 'contains', 'unevaluatedItems', 'patternProperties', 'propertyNames'],
  ...['dependentRequired', 'dependentSchemas', 'not', 'conditional', 'allOf'],
] as readonly (keyof Schema)[]

const DEEPEST_TYPE = 4
const LONGEST_CELL = 2000

/** Brings schemas down to what a table of fields can hold, and makes a shape of each object that is not one yet. */
export class ShapeMaker {
  readonly #names: Names
  readonly #made = new Map<Schema, Definition>()
  readonly #waiting: { schema: Schema; place: Place }[] = []

  constructor(
    private readonly contract: Contract,
    private readonly losses: Losses,
  ) {
    this.#names = new Names(contract.shapes.keys())
  }

  /** The shapes that have been named so far, and those that they name in turn. */
  madeShapes(): Shape[] {
    const shapes: Shape[] = []
    for (const { schema, place } of this.#waiting) shapes.push(this.#shapeOf(schema, place))
    return shapes
  }

  tabularShape(shape: Shape): Shape {
    if (shape.extensible) this.losses.note('That records keep members which are no field', shape.name)
    if (shape.presentation !== AS_STORED) this.losses.note('`nesting`, `links` and `embeds`', shape.name)
    if (shape.policies === SCHEMALESS) this.losses.note('That records are kept as sent (`schemaless`)', shape.name)
    else if (shape.policies !== EXACT)
      this.losses.note('That the server makes up missing values (`generated`)', shape.name)
    const fields = [...shape.fields.values()].map((field) => this.#tabularField(shape.name, field))
    return { ...shape, fields: new Map(fields.map((field) => [field.name, field])) }
  }

  #tabularField(shape: string, field: Field): Field {
    const place = { wish: `${shape}${pascalCase(field.name)}`, words: `${shape}.${field.name}`, at: field.at }
    const schema = this.tabular(field.schema, place)
    const fits = field.default === undefined || validate(field.schema, field.default, 'request').length === 0
    if (!fits) this.losses.note('A default that its own schema refuses', place.words)
    return {
      ...field,
      schema,
      description: this.described(field.description, place.words),
      default:
        fits && (field.default !== null || schema.nullable || schema.type === undefined) ? field.default : undefined,
    }
  }

  /** A description for a cell. One that came from a cell is a single line, and is kept however long it is. */
  described(description: string | undefined, place: string): string | undefined {
    const text = description?.trim()
    const kept = text && text.length < LONGEST_CELL && !text.includes('\n') ? text : brief(text)
    if (kept !== text) this.losses.note('All but the start of a long description', place)
    return kept
  }

  /** Reduces a schema to one that a table can hold. It gives `{}`, an open type, where nothing comes close. */
  tabular(schema: Schema, place: Place, depth = 0): Schema {
    if (schema.file) return schema
    const [flat, inner] = [plainOf(schema), unwrapped(schema)]
    const type = typeOf(flat) ?? sharedType(flat)
    const nullable = (type !== undefined && meansNull(schema)) || undefined
    if (inner.definition && shapeOf(this.contract, { ref: inner.definition }))
      return { ref: inner.definition, nullable }
    if (alternativesOf(flat).length > 1) this.losses.note('Alternatives (`oneOf`, `anyOf`)', place.words)
    for (const keyword of NO_CELL)
      if (flat[keyword]) this.losses.note(`The keyword \`${keyword === 'conditional' ? 'if' : keyword}\``, place.words)
    if (type === undefined) return flat.format === undefined ? {} : { format: flat.format }
    if (type === 'null') return {}
    if (type === 'object' && propertiesOf(flat).size > 0) {
      const wish = inner.definition ? pascalCase(inner.definition.name) : place.wish
      return { ref: remember(this.#made, inner.schema, () => this.#name(inner.schema, { ...place, wish })), nullable }
    }
    if (type !== 'array' && type !== 'object') return { ...this.#scalar({ ...flat, type }, place, depth), nullable }
    if (depth > 0 && (flat.minItems || flat.maxItems !== undefined))
      this.losses.note('A range on what a list or a map holds', place.words)
    const held = type === 'array' ? flat.items : flat.additionalProperties
    const values = held && depth < DEEPEST_TYPE ? this.tabular(held, place, depth + 1) : {}
    const isKnown = values.type !== undefined || values.ref !== undefined
    if (type === 'array' && !isKnown) this.losses.note('A list of values of any type', place.words)
    const { minItems, maxItems, minProperties, maxProperties } = depth > 0 ? ({} as Schema) : flat
    if (type === 'array') return isKnown ? { type, items: values, minItems, maxItems, nullable } : {}
    return { type, additionalProperties: isKnown ? values : undefined, minProperties, maxProperties, nullable }
  }

  #scalar(flat: Schema, place: Place, depth: number): Schema {
    const { type, format, reference } = flat
    const isText = type === 'string'
    const [least, most] = isText ? [flat.minLength, flat.maxLength] : type === 'boolean' ? [] : this.#range(flat, place)
    const hasRange = depth === 0 && !(least !== undefined && most !== undefined && least > most)
    if (!hasRange && (least ?? most) !== undefined)
      this.losses.note('A range on what a list or a map holds', place.words)
    const range = isText ? { minLength: least as number, maxLength: most as number } : { minimum: least, maximum: most }
    const values = flat.enum?.filter(
      (value: Json) => value !== null && !isObject(value) && validate({ type }, value).length === 0,
    )
    const pattern = isText && flat.pattern ? flat.pattern.replaceAll('\n', '\\n') : undefined
    return { type, format, reference, ...(hasRange && range), pattern, enum: values?.length ? values : undefined }
  }

  #range(flat: Schema, place: Place): [Schema['minimum'], Schema['maximum']] {
    const included = (bound: Schema['minimum'], step: number): Schema['minimum'] => {
      if (bound === undefined) return undefined
      if (flat.type === 'integer' && Number.isSafeInteger(bound)) return Number(bound) + step
      this.losses.note('That a bound is exclusive', place.words)
      return bound
    }
    return [included(flat.exclusiveMinimum, 1) ?? flat.minimum, included(flat.exclusiveMaximum, -1) ?? flat.maximum]
  }

  #name(schema: Schema, place: Place): Definition {
    const name = this.#names.take(/^\p{L}/u.test(place.wish) ? place.wish : `Shape${place.wish}`)
    this.#waiting.push({ schema, place: { ...place, wish: name } })
    return { name, schema }
  }

  #shapeOf(schema: Schema, { wish: name, at }: Place): Shape {
    const flat = plainOf(schema)
    if (flat.additionalProperties !== undefined) this.losses.note('`additionalProperties` beside named fields', name)
    const fields = [...propertiesOf(flat)].map(([field, property]): [string, Field] => {
      const { readOnly, writeOnly, default: fallback } = flatten(property)
      const rules = new Set<FieldRule>(readOnly ? ['read-only'] : writeOnly ? ['write-only'] : [])
      const required = flat.required?.includes(field) ?? false
      return [
        field,
        this.#tabularField(name, {
          name: field,
          schema: property,
          required,
          default: fallback,
          rules,
          description: property.description,
          at,
        }),
      ]
    })
    return {
      name,
      fields: new Map(fields),
      schema,
      mustHold: [],
      visibleIf: [],
      extensible: false,
      policies: EXACT,
      presentation: AS_STORED,
      description: flat.description,
      at,
    }
  }
}

/** The type that all alternatives have, if there is one. */
function sharedType(flat: Schema): Schema['type'] {
  const types = new Set(alternativesOf(flat).map((one) => typeOf(plainOf(one))))
  return types.size === 1 ? [...types][0] : undefined
}
