import { memo } from '../base/memo.js'
import { isHidden, type Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'

/** A shape as expressions see it. A hidden field is `writeOnly`, and a required one is in every record. */
export const recordSchema: (shape: Shape) => Schema = memo(({ name, fields }: Shape): Schema => {
  const all = [...fields.values()]
  return {
    type: 'object',
    title: name,
    properties: new Map(all.map((field) => [field.name, { ...field.schema, writeOnly: isHidden(field) }])),
    required: all.filter((field) => field.required).map((field) => field.name),
  }
})
