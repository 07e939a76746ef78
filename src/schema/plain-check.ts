import { isList, isObject, type Json, own } from '../base/json.js'
import type { Schema } from '../model/schema.js'
import type { Check } from './ajv.js'
import { type Direction, namesStayingBehind } from './direction.js'
import { applicatorsIn } from './to-ajv.js'

const PLAIN: readonly (keyof Schema)[] = ['items', 'properties', 'required', 'additionalProperties']

const ANY: Check = () => true
const ABSENT: Check = (value) => value === undefined

/**
 * The check of a schema that only describes members and items, as most do. Ajv would do no better, and takes as long
 * to load as a small service takes to start. `nested` gives the check of a schema inside this one.
 */
export function plainCheck(
  schema: Schema,
  direction: Direction | undefined,
  nested: (inner: Schema) => Check,
): Check | undefined {
  if (!applicatorsIn(schema).every((keyword) => PLAIN.includes(keyword))) return undefined
  const { items, properties = [], additionalProperties: others } = schema
  const excused = namesStayingBehind(schema, direction)
  const required = schema.required?.filter((name) => !excused.includes(name)) ?? []
  const members = new Map<string, Check>()
  for (const [name, inner] of properties)
    members.set(name, direction === 'request' && excused.includes(name) ? ANY : nested(inner))
  const other = others === undefined ? ANY : others ? nested(others) : ABSENT
  const item = items ? nested(items) : ANY
  return (value) => {
    if (isList(value)) return value.every(item)
    if (!isObject(value)) return true
    for (const name of required) if (own(value, name) === undefined) return false
    for (const name in value) if (!(members.get(name) ?? other)(value[name] as Json)) return false
    return true
  }
}
