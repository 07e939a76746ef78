import { entriesOf, isList, isObject, type Json, sameJson } from '../../base/json.js'
import type { SchemaType } from '../../model/schema.js'
import { TYPES } from '../../schema/rules.js'
import type { Node } from '../yaml/node.js'
import type { Reading } from './reading.js'
import { type Draft, each, isSet, type Keyword, numberFrom } from './schema-constraints.js'

/** The keywords that describe a value and refuse none, but for `default`. */
export const ANNOTATIONS: readonly [string, Keyword][] = [
  ...each(['readOnly', 'writeOnly', 'deprecated'], (key) => (draft, member) => {
    if (isSet(member)) draft[key] = true
  }),
  ...each(['title', 'description'], (key) => (draft, member, { references }) => {
    const { text } = references.follow(member)
    if (text) draft[key] = text
  }),
  ...each(['example', 'x-example', 'examples'], (key) => (draft, { value = null }) => {
    const examples = key !== 'examples' ? [value] : isList(value) ? value : []
    draft.examples = [...(draft.examples ?? []), ...examples]
  }),
  ...each(['x-extensible-enum'], () => (draft, member, { references }) => {
    const { value } = references.follow(member)
    // An entry is a value, or an object that has the value beside its description.
    if (isList(value)) draft.knownValues = value.map((entry) => (isObject(entry) ? (entry.value ?? entry) : entry))
  }),
  ...each(['x-faker', 'faker'], () => (draft, { value }) => {
    const [method, args = []] = isObject(value) ? (entriesOf(value)[0] ?? []) : [value]
    if (typeof method === 'string') draft.faker = { method, args: isList(args) ? args : args === null ? [] : [args] }
  }),
]

/** Reads `enum` and `const`. A value that fits no type of the schema is converted, since it could never be sent. */
export function enumOf(node: Node, types: readonly SchemaType[], reading: Reading): readonly Json[] | undefined {
  const constant = node.get('const')
  const listed = valuesIn(reading.references.member(node, 'enum'), types, reading)
  if (constant.value === undefined) return listed
  const only = valuesIn(node.withItems([constant]), types, reading)
  return listed ? only?.filter((value) => listed.some((other) => sameJson(value, other))) : only
}

function valuesIn(list: Node, types: readonly SchemaType[], reading: Reading): readonly Json[] | undefined {
  if (!isList(list.value)) return undefined
  // Before 3.1 an enum needs a value, and an empty one is how generators say that there is none.
  if (list.value.length === 0 && reading.version < 3.1) return undefined
  return list.value.map((value, index) => {
    if (value === null || fits(value, types) || types.includes('array')) return value
    const [item, message] = [list.get(index), `This allowed value is not of the type ${types.join(' or ')}.`]
    reading.problems.add('mistyped-value', item.at, message, hintFor(types))
    return converted(item, types) ?? value
  })
}

export function defaultOf(
  node: Node,
  types: readonly SchemaType[],
  values: Draft['enum'],
  { problems }: Reading,
): Json | undefined {
  // `default: null` is how generators say that there is none.
  if (node.value === undefined || node.value === null) return undefined
  const value = fits(node.value, types) ? node.value : converted(node, types)
  const isAllowed = !values || isList(value) || values.some((allowed) => sameJson(allowed, value))
  if (value === node.value && isAllowed) return value
  const isUsable = value !== undefined && isAllowed
  const message = `This default does not fit its schema, so it is ${isUsable ? 'converted' : 'ignored'}.`
  problems.add('mistyped-value', node.at, message, isAllowed ? hintFor(types) : 'Use one of the allowed values.')
  return isUsable ? value : undefined
}

const hintFor = (types: readonly SchemaType[]): string =>
  types.includes('string') ? 'Put quotes around it.' : `Write it as ${types.join(' or ')}, without quotes.`

const fits = (value: Json, types: readonly SchemaType[]): boolean =>
  types.length === 0 || types.some((type) => TYPES[type].holds(value))

function converted(node: Node, types: readonly SchemaType[]): Json | undefined {
  const { text } = node
  if (text === undefined) return types.includes('string') ? node.written : undefined
  const value = /^(?:true|false)$/i.test(text) ? text.toLowerCase() === 'true' : numberFrom(text)
  return value !== undefined && fits(value, types) ? value : undefined
}
