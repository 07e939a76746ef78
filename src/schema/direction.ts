import { entriesOf, isList, isObject, type Json } from '../base/json.js'
import type { Schema } from '../model/schema.js'
import { flatten, propertiesOf, variantsOf } from './flatten.js'

/** Which way a value travels. With none, `readOnly` and `writeOnly` mean nothing. */
export type Direction = 'request' | 'reply'

/** Whether a property with this schema does not travel that way. */
export function staysBehind(property: Schema, direction: Direction | undefined): boolean {
  if (direction === undefined) return false
  return flatten(property)[direction === 'request' ? 'readOnly' : 'writeOnly'] === true
}

/** The properties that do not travel that way, whichever part of an `allOf` says so. */
export function namesStayingBehind(schema: Schema, direction: Direction | undefined): string[] {
  const { properties = [] } = flatten(schema)
  return [...properties].filter(([, property]) => staysBehind(property, direction)).map(([name]) => name)
}

/** The value without the members, at any depth, that do not travel that way. It is copied only if it has any. */
export function withoutStayingBehind(schema: Schema, value: Json, direction: Direction): Json {
  if (isList(value)) {
    const items = variantsOf(schema).find((variant) => variant.items)?.items
    const kept = items ? value.map((item) => withoutStayingBehind(items, item, direction)) : value
    return kept.every((item, index) => item === value[index]) ? value : kept
  }
  if (!isObject(value)) return value
  const [properties, others] = [propertiesOf(schema), flatten(schema).additionalProperties]
  let changes: Map<string, Json | undefined> | undefined
  for (const name of Object.keys(value)) {
    const [member, property] = [value[name], properties.get(name) ?? others]
    if (!property || member === undefined) continue
    const kept = staysBehind(property, direction) ? undefined : withoutStayingBehind(property, member, direction)
    if (kept !== member) changes = (changes ?? new Map()).set(name, kept)
  }
  return changes ? Object.fromEntries(entriesOf({ ...value, ...Object.fromEntries(changes) })) : value
}
