import type { Json } from '../base/json.js'
import type { Schema } from '../model/schema.js'
import { accepts } from './accepts.js'
import { branchesOf, flatten, variantsOf } from './flatten.js'
import { generate } from './generate.js'
import { HOST, MAIL_DOMAIN } from './samples/hosts.js'
import type { GenerateOptions } from './samples/maker.js'
import { typeFor } from './samples/scalars.js'

const MOST_TRIES = 8
const DEEPEST = 4
const USUAL_LENGTH = 20
/** The largest number that is drawn where the schema has no bound. It suits a client that reads 32 bits. */
const LARGEST = 2 ** 31 - 1
const DAY = 86_400_000

type Making = Pick<GenerateOptions, 'random' | 'now'>

/** What `any()` gives: a value that the schema allows and that is not empty, drawn from as many as there is room for. */
export function anyValue(schema: Schema, making: Making, depth = 0): Json {
  const variants = variantsOf(schema).filter((variant) => branchesOf(variant).length === 0 && variant.type !== 'null')
  for (let tries = 0; tries < MOST_TRIES && depth < DEEPEST; tries++) {
    const value = drawn(variants[tries % variants.length] ?? {}, making, depth)
    if (value !== undefined && accepts(schema, value)) return value
  }
  return generate({ ...flatten(schema), nullable: undefined }, { ...making, optional: true })
}

function drawn(schema: Schema, making: Making, depth: number): Json | undefined {
  const { random } = making
  const inner = (part: Schema | false | undefined): Json => anyValue(part || {}, making, depth + 1)
  if (schema.enum) {
    const values = schema.enum.filter((value) => value !== null && value !== '')
    return values.length > 0 ? random.pick(values) : undefined
  }
  switch (typeFor(schema)) {
    case 'string':
      return drawnText(schema, making)
    case 'integer':
    case 'number':
      return drawnNumber(schema, making)
    case 'boolean':
      return random.pick([true, false])
    case 'array':
      return Array.from({ length: Math.max(1, schema.minItems ?? 1) }, () => inner(schema.items))
    case 'object': {
      const members = [...(schema.properties ?? [])].filter(([name]) => depth === 0 || schema.required?.includes(name))
      if (!schema.properties?.size) return { [random.text(8)]: inner(schema.additionalProperties) }
      return Object.fromEntries(members.map(([name, member]) => [name, inner(member)]))
    }
    case 'null':
      return undefined
  }
}

function drawnText(schema: Schema, { random, now }: Making): Json {
  const { format, pattern, minLength = 1, maxLength = Number.POSITIVE_INFINITY } = schema
  const word = random.text(Math.min(maxLength, Math.max(minLength, USUAL_LENGTH)))
  if (format === 'uuid') return random.uuid()
  if (format === 'date-time') return new Date(now - random.integer(0, DAY)).toISOString()
  if (format === 'date') return new Date(now - random.integer(0, 3650) * DAY).toISOString().slice(0, 10)
  if (format === 'email') return `${random.text(12)}@${MAIL_DOMAIN}`
  if (format === 'uri' || format === 'url') return `https://${HOST}/${random.text(12)}`
  if (format === undefined && pattern === undefined) return word
  return generate(
    { ...schema, nullable: undefined, default: undefined, examples: undefined, minLength: Math.max(1, minLength) },
    { random, now },
  )
}

function drawnNumber(
  { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf = 1, type }: Schema,
  { random }: Making,
): number {
  const most = Number(maximum ?? exclusiveMaximum ?? Number(minimum ?? exclusiveMinimum ?? 0) + LARGEST - 1)
  const lowest = Number(minimum ?? exclusiveMinimum ?? (most > 1 ? 1 : most - LARGEST))
  const least = most > 1 ? Math.max(1, lowest) : lowest
  if (type === 'number' && multipleOf === 1 && most - least < 1000)
    return least + (random.integer(1, 9999) * (most - least)) / 10_000
  const [first, last] = [Math.ceil(least / multipleOf), Math.floor(most / multipleOf)]
  return random.integer(first, Math.min(last, first + LARGEST - 1)) * multipleOf
}
