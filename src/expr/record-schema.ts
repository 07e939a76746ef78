import { lazy, memo } from '../base/memo.js'
import { type Contract, shapeOf } from '../model/contract.js'
import { expandedSchema, expansionOf, mayExpand, targetOf } from '../model/expansion.js'
import { type Field, isHidden, type Shape } from '../model/resources.js'
import type { Definition, Schema } from '../model/schema.js'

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

/** A shape as the template of a reply or an event sees it, with records in the place of expanded references. */
export const shownRecordSchema = (contract: Contract, shape: Shape): Schema =>
  mayExpand(contract, shape) ? withRecords(contract)(shape).schema : recordSchema(shape)

const withRecords = memo((contract: Contract) =>
  memo((shape: Shape): Definition => {
    // Built on demand, since references may form a loop.
    const build = lazy((): Schema => {
      const members = [...shape.fields.values()].map(
        (field) => [field.name, { ...shownField(contract, field), writeOnly: isHidden(field) }] as const,
      )
      return { ...recordSchema(shape), properties: new Map(members) }
    })
    // It is marked as declared, or it would be taken for the stored shape of the same name.
    return {
      name: shape.name,
      declared: true,
      get schema(): Schema {
        return build()
      },
    }
  }),
)

function shownField(contract: Contract, field: Field): Schema {
  const target = expansionOf(contract, field) === 'never' ? undefined : targetOf(contract, field)
  return target
    ? expandedSchema(contract, field, { ref: withRecords(contract)(target) })
    : shownValue(contract, field.schema)
}

function shownValue(contract: Contract, schema: Schema): Schema {
  const { items, additionalProperties } = schema
  const shape = shapeOf(contract, schema)
  if (shape) return mayExpand(contract, shape) ? { ...schema, ref: withRecords(contract)(shape) } : schema
  if (items) return { ...schema, items: shownValue(contract, items) }
  return additionalProperties ? { ...schema, additionalProperties: shownValue(contract, additionalProperties) } : schema
}
