import { isList, isObject, type Json, sameJson } from '../../base/json.js'
import type { SchemaType } from '../../model/schema.js'
import type { Node } from '../yaml/node.js'
import type { Reading } from './reading.js'
import { type Draft, isSet, numberFrom } from './schema-constraints.js'

/** `enum` or `const`. A value that no type of the schema could hold is converted, since it could never be sent. */
export function enumOf(node: Node, types: readonly SchemaType[], reading: Reading): Json[] | undefined {
  const constant = node.get('const')
  const items = constant.value === undefined ? reading.references.member(node, 'enum').items() : [constant]
  if (items.length === 0) return undefined
  return items.map((item) => {
    const value = item.value as Json
    if (value === null || fits(value, types) || types.includes('array')) return value
    reading.flaws.add(
      'mistyped-value',
      item.at,
      `This allowed value is not of the type ${types.join(' or ')}.`,
      hintFor(types),
    )
    return converted(item, types) ?? value
  })
}

/** The keywords that describe a value and refuse none. */
export function annotationsOf(
  node: Node,
  types: readonly SchemaType[],
  values: Json[] | undefined,
  reading: Reading,
): Draft {
  const schema: Draft = {}
  for (const key of ['readOnly', 'writeOnly', 'deprecated'] as const) if (isSet(node.get(key))) schema[key] = true
  for (const key of ['title', 'description'] as const) {
    const { text } = reading.references.member(node, key)
    if (text) schema[key] = text
  }
  const fallback = defaultOf(node.get('default'), types, values, reading)
  if (fallback !== undefined) schema.default = fallback
  const { value: examples } = node.get('examples')
  const all = [node.get('example').value, node.get('x-example').value, ...(isList(examples) ? examples : [])]
  if (all.some((example) => example !== undefined)) schema.examples = all.filter((example) => example !== undefined)
  return schema
}

function defaultOf(
  node: Node,
  types: readonly SchemaType[],
  values: Json[] | undefined,
  { flaws }: Reading,
): Json | undefined {
  // `default: null` is how generators say that there is none.
  if (node.value === undefined || node.value === null) return undefined
  const value = fits(node.value, types) ? node.value : converted(node, types)
  const isAllowed = !values || isList(value) || values.some((allowed) => sameJson(allowed, value))
  if (value === node.value && isAllowed) return value
  const isUsable = value !== undefined && isAllowed
  const hint = isAllowed ? hintFor(types) : 'Use one of the allowed values.'
  flaws.add(
    'mistyped-value',
    node.at,
    `This default does not fit its schema, so it is ${isUsable ? 'converted' : 'ignored'}.`,
    hint,
  )
  return isUsable ? value : undefined
}

const hintFor = (types: readonly SchemaType[]): string =>
  types.includes('string') ? 'Put quotes around it.' : `Write it as ${types.join(' or ')}, without quotes.`

const IS_OF_TYPE: Record<SchemaType, (value: Json) => boolean> = {
  string: (value) => typeof value === 'string',
  integer: (value) => typeof value === 'bigint' || Number.isInteger(value),
  number: (value) => typeof value === 'bigint' || typeof value === 'number',
  boolean: (value) => typeof value === 'boolean',
  object: isObject,
  array: isList,
  null: (value) => value === null,
}

const fits = (value: Json, types: readonly SchemaType[]): boolean =>
  types.length === 0 || types.some((type) => IS_OF_TYPE[type](value))

function converted(node: Node, types: readonly SchemaType[]): Json | undefined {
  const { text } = node
  if (text === undefined) return types.includes('string') ? node.written : undefined
  const value = /^(?:true|false)$/i.test(text) ? text.toLowerCase() === 'true' : numberFrom(text)
  return value !== undefined && fits(value, types) ? value : undefined
}
