import { type Json, own, setOwn } from '../base/json.js'
import { memo } from '../base/memo.js'
import { isHidden, type Resource } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { accepts } from '../schema/accepts.js'
import { allowsNull, propertiesOf } from '../schema/flatten.js'
import { typesOf } from '../wire/text-value.js'
import type { Draft } from './context.js'

const NEUTRAL: Readonly<Record<string, Json>> = {
  string: '',
  integer: 0,
  number: 0,
  boolean: false,
  array: [],
  object: {},
}

/** The value that says nothing, if the schema allows one. An object that has members to show has none but null. */
function neutralOf(schema: Schema): Json | undefined {
  const types = [...typesOf(schema)].filter((type) => type !== 'object' || propertiesOf(schema).size === 0)
  const values = [
    ...(allowsNull(schema) ? [null] : []),
    ...types.flatMap((type) => (type === 'null' ? [] : [NEUTRAL[type] ?? null])),
  ]
  return values.find((value) => accepts(schema, value, 'reply'))
}

const neutralValues = memo(({ fields, presentation }: Resource) =>
  [...fields.values()].flatMap((field) => {
    const { name, required, serverSets, rules, schema } = field
    const isSpare = !required && !serverSets && !isHidden(field) && !rules.has('unique') && !rules.has('id')
    const value = isSpare && name !== presentation.nesting?.holder ? neutralOf(schema) : undefined
    return value === undefined ? [] : [[name, value] as const]
  }),
)

/** Gives a neutral value to each optional field that has none. */
export function fillOptional({ resource, record }: Draft): void {
  for (const [name, value] of neutralValues(resource)) if (own(record, name) === undefined) setOwn(record, name, value)
}
