import { isList, isObject } from '../base/json.js'
import type { Schema } from '../model/schema.js'
import type { Check } from './ajv.js'
import { type Direction, namesStayingBehind } from './direction.js'
import { applicatorsIn } from './to-ajv.js'

const PLAIN: readonly (keyof Schema)[] = ['items', 'properties', 'required', 'additionalProperties']

const ANY: Check = () => true
const NONE: Check = () => false

interface Member {
  readonly check: Check
  readonly isRequired: boolean
}

/**
 * The check of a schema that only describes members and items, as most do. Ajv would do no better, and is slow
 * to load. `nested` gives the check of a schema inside this one.
 */
export function plainCheck(
  schema: Schema,
  direction: Direction | undefined,
  nested: (inner: Schema) => Check,
): Check | undefined {
  if (!applicatorsIn(schema).every((keyword) => PLAIN.includes(keyword))) return undefined
  const { items, properties = [], additionalProperties: others } = schema
  const excused = namesStayingBehind(schema, direction)
  const required = new Set(schema.required?.filter((name) => !excused.includes(name)))
  const other: Member = { check: others === undefined ? ANY : others ? nested(others) : NONE, isRequired: false }
  const members = new Map<string, Member>([...required].map((name) => [name, { ...other, isRequired: true }]))
  for (const [name, inner] of properties) {
    const check = direction === 'request' && excused.includes(name) ? ANY : nested(inner)
    members.set(name, { check, isRequired: required.has(name) })
  }
  const item = items ? nested(items) : ANY
  return (value) => {
    if (isList(value)) return value.every(item)
    if (!isObject(value)) return true
    let missing = required.size
    for (const name in value) {
      const member = value[name]
      if (member === undefined) continue
      const { check, isRequired } = members.get(name) ?? other
      if (!check(member)) return false
      if (isRequired) missing--
    }
    return missing === 0
  }
}
