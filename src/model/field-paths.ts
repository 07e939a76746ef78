import { type Json, type JsonObject, own } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import { valueAt } from '../base/pointer.js'
import type { Field, Shape } from './resources.js'
import type { Schema } from './schema.js'

// A filter or a sort may name a member inside a field, as `maker.town`.

/** The steps to the value of that name. A field whose own name has a dot is meant first. */
export const stepsTo = ({ fields }: Shape, name: string): string[] => (fields.has(name) ? [name] : name.split('.'))

export const valueIn = (shape: Shape, record: JsonObject, name: string): Json | undefined =>
  shape.fields.has(name) ? own(record, name) : valueAt(record, stepsTo(shape, name))

const found = memo((_: Shape) => new Map<string, Field | undefined>())

/** The field of that name, or the member inside one as if it were a field. A member is hidden if any holder is. */
export function fieldOrMember(shape: Shape, name: string): Field | undefined {
  return remember(found(shape), name, () => {
    const [first = '', ...steps] = stepsTo(shape, name)
    const field = shape.fields.get(first)
    if (!field || steps.length === 0) return field
    let schema: Schema | undefined = field.schema
    for (const step of steps) schema = schema && memberOf(schema, step)
    return schema && { ...field, name, schema, required: false, default: undefined }
  })
}

function memberOf(schema: Schema, name: string, within: readonly Schema[] = []): Schema | undefined {
  const { properties, ref, allOf = [], anyOf = [], oneOf = [] } = schema
  const parts = [...(ref ? [ref.schema] : []), ...allOf, ...anyOf, ...oneOf].filter((part) => !within.includes(part))
  return properties?.get(name) ?? parts.map((part) => memberOf(part, name, [...within, schema])).find(Boolean)
}
