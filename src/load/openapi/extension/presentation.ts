import { suggest } from '../../../base/nearest.js'
import type { Embed, Nesting, Presentation } from '../../../model/presentation.js'
import type { Schema } from '../../../model/schema.js'
import { flatten, propertiesOf } from '../../../schema/flatten.js'
import type { Node } from '../../yaml/node.js'
import type { Reading } from '../reading.js'

/** A resource's `nesting`. A property that the schema also has outside the holder stays inside it. */
export function nestingOf(node: Node, schema: Schema | undefined, { problems }: Reading): Nesting | undefined {
  const holder = node.text
  if (holder === undefined) return undefined
  const outer = propertiesOf(schema ?? {})
  const inner = [...propertiesOf(outer.get(holder) ?? {}).keys()]
  if (inner.length > 0) return { holder, fields: new Set(inner.filter((name) => !outer.has(name))) }
  const reason = `The resource’s schema has no object "${holder}" with properties.`
  return void problems.add('unknown-schema', node.at, reason, suggest(holder, outer.keys()))
}

/** The schema with the nested fields as properties of its own. The holder keeps only what is no field. */
export function withNested(schema: Schema, nesting: Nesting | undefined): Schema {
  if (!nesting) return schema
  const { holder, fields } = nesting
  const outer = propertiesOf(schema)
  const inner = outer.get(holder) ?? {}
  const isField = (name: string): boolean => fields.has(name)
  return {
    type: 'object',
    properties: new Map([...outer, ...[...propertiesOf(inner)].filter(([name]) => isField(name))]),
    required: [
      ...(flatten(schema).required?.filter((name) => name !== holder) ?? []),
      ...(flatten(inner).required?.filter(isField) ?? []),
    ],
  }
}

export function presentationOf(shape: Node, nesting: Nesting | undefined, reading: Reading): Presentation | undefined {
  const written = shape.get('links')
  const links = written.text?.split(/\s*,\s*/) ?? written.items().flatMap(({ text }) => text ?? [])
  const embeds = shape
    .get('embeds')
    .entries()
    .map(([name, row]): [string, Embed] => {
      const whose = row.get('whose').text
      const by = row.get('by').text ?? (whose === undefined ? name : undefined)
      return [
        name,
        {
          resource: row.get('resource').text ?? '',
          by,
          whose,
          always: row.get('always').value === true,
          onDelete: onDeleteOf(row, reading),
          at: row.at,
        },
      ]
    })
  return nesting || links.length + embeds.length > 0 ? { nesting, links, embeds: new Map(embeds) } : undefined
}

function onDeleteOf(embed: Node, { problems }: Reading): Embed['onDelete'] {
  const { exists, text, at } = embed.get('onDelete')
  if (!exists) return undefined
  if ((text === 'cascade' || text === 'detach') && embed.get('whose').exists) return text
  const hint = 'Write "cascade" or "detach", in an embed that has "whose".'
  return void problems.add('bad-x-ninefold', at, '"onDelete" cannot have this value here.', hint)
}
