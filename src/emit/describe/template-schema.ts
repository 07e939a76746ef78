import { entriesOf, isList, isObject, type Json, type Scalar } from '../../base/json.js'
import type { Position } from '../../base/position.js'
import { compile } from '../../expr/compile.js'
import { optionalName, piecesOf, wholeHole } from '../../expr/holes.js'
import { shownRecordSchema } from '../../expr/record-schema.js'
import type { Contract } from '../../model/contract.js'
import { mayExpand } from '../../model/expansion.js'
import type { Template } from '../../model/expression.js'
import type { Shape } from '../../model/resources.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { TEXT } from './described.js'
import { viewOf } from './views.js'

/** What a template can name. */
interface TemplateScope {
  readonly names: Readonly<Record<string, Schema>>
  /** The shape of `self`. An expression reads its fields by their newest names, whatever version `self` is shown in. */
  readonly record?: Shape
  /** Further names that expressions may read. They are the expressions' own schemas, so none is shown whole. */
  readonly others?: Readonly<Record<string, Schema>>
}

/** The expression of a string that is nothing but `${expression}`. */
export const holeIn = (text: string): string | undefined => wholeHole(piecesOf(text))?.text

/** The schema of the values that a template can give. */
export function templateSchema(contract: Contract, { json, at }: Template, filling: TemplateScope): Schema {
  const schemaOf = (value: Json): Schema => {
    if (isObject(value)) {
      const members = entriesOf(value)
      const properties = new Map(members.map(([key, member]) => [optionalName(key, member) ?? key, schemaOf(member)]))
      const required = members.flatMap(([key, member]) => (optionalName(key, member) === undefined ? [key] : []))
      return { type: 'object', properties, required, at }
    }
    if (isList(value)) {
      const items = value.map(schemaOf)
      return { type: 'array', items: items.length > 1 ? { anyOf: items } : (items[0] ?? {}), at }
    }
    if (value === null) return { type: 'null', at }
    if (typeof value !== 'string' || !value.includes('${')) return { type: typeOf(value), enum: [value], at }
    const hole = holeIn(value)
    return { at, ...(hole === undefined ? TEXT : holeSchema(contract, hole, filling, at)) }
  }
  return schemaOf(json)
}

function typeOf(value: Scalar): SchemaType {
  if (typeof value === 'string') return 'string'
  if (typeof value === 'boolean') return 'boolean'
  return typeof value === 'bigint' || Number.isInteger(value) ? 'integer' : 'number'
}

function holeSchema(contract: Contract, text: string, filling: TemplateScope, at: Position): Schema {
  const names = new Map<string, Schema>([['origin', TEXT], ...Object.entries(filling.names)])
  const whole = names.get(text)
  if (whole) return whole
  if (filling.record)
    names.set('self', {
      ref: viewOf(contract, filling.record, { use: mayExpand(contract, filling.record) ? 'first reply' : 'stored' }),
    })
  const member = memberAt({ properties: names, required: [...names.keys()] }, text.split('.'))
  if (member) return member
  if (filling.record)
    names.set(
      'self',
      mayExpand(contract, filling.record) ? shownRecordSchema(contract, filling.record) : filling.record.schema,
    )
  for (const [name, schema] of Object.entries(filling.others ?? {})) names.set(name, schema)
  try {
    return compile({ text, at }, { contract, names }).schema
  } catch {
    // It names something whose type differs from one request to the next, such as `params`.
    return {}
  }
}

/** The schema of the member at a path. It keeps the format and bounds, which the type of an expression would lose. */
function memberAt(schema: Schema, [name, ...rest]: readonly string[]): Schema | undefined {
  if (name === undefined) return schema
  const { properties, required } = flatten(schema)
  const member = properties?.get(name)
  const found = member && memberAt(member, rest)
  return found && !required?.includes(name) ? { ...found, nullable: true } : found
}

export const objectOf = (properties: Readonly<Record<string, Schema>>): Schema => ({
  type: 'object',
  properties: new Map(Object.entries(properties)),
  required: Object.keys(properties),
})
