import type { Schema } from '../model/schema.js'
import { flatten } from './flatten.js'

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
