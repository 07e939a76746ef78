import { isObject, type Json } from '../../../base/json.js'
import { suggest } from '../../../base/nearest.js'
import { fromPointer } from '../../../base/pointer.js'
import { nameOf } from '../../../model/endpoints.js'
import type { FieldRule } from '../../../model/field-rules.js'
import type { Field } from '../../../model/resources.js'
import type { Schema } from '../../../model/schema.js'
import { branchesOf, flatten, propertiesOf, variantsOf } from '../../../schema/flatten.js'
import { COLUMNS, type ShapeTable } from '../../tables/tables.js'
import { Node } from '../../yaml/node.js'
import type { Operation } from '../operations.js'
import type { Reading } from '../reading.js'
import { referenceIn } from '../references.js'
import { successOf } from '../responses.js'
import { readSchema } from '../schema.js'
import { nestingOf, presentationOf, withNested } from './presentation.js'
import { cellOf, nameCell, rowOf } from './rows.js'

const PLACE_IN_REPLY = /^([A-Z]+ \/[^#]*)(?:#(.*))?$/

/** One entry of `resources`. */
export function shapeTable(name: string, node: Node, operations: readonly Operation[], reading: Reading): ShapeTable {
  const [written, records] = [node.get('schema'), node.get('records')]
  const schema = written.exists ? schemaNamed(written, operations, reading) : undefined
  const schemaless = node.get('schemaless').value === true
  const { value: extensible = schemaless || undefined } = node.get('extensible')
  if (schemaless && isGenerated(node))
    reading.problems.add('bad-x-ninefold', node.at, `${name} cannot be both schemaless and generated.`, 'Keep one.')
  const nesting = nestingOf(node.get('nesting'), schema, reading)
  return {
    name: nameCell(name, node),
    formerNames: formerNamesIn(node.get('renamedFrom')),
    fields: node
      .get('fields')
      .entries()
      .map(([field, row]) => ({ ...rowOf(row, COLUMNS.fields), field: nameCell(field, row) })),
    mustHold: node
      .get('mustHold')
      .items()
      .map((row) => (row.text ? { mustHold: cellOf(row), at: row.at } : rowOf(row, COLUMNS.mustHold))),
    visibleIf: node
      .get('visibleIf')
      .items()
      .map((row) => ({ visibleIf: cellOf(row), at: row.at })),
    description: node.get('description').text ?? (schema && flatten(schema).description),
    given:
      schema || extensible
        ? {
            fields: schema ? fieldsOf(withNested(schema, nesting), node) : new Map(),
            extensible: extensible === true || (extensible !== false && !isClosed(schema ?? {})),
          }
        : undefined,
    generated: isGenerated(node),
    filled: node.get('filled').value === true,
    schemaless,
    presentation: presentationOf(node, nesting, reading),
    records: records.exists ? { json: records.value as Json, at: records.at } : undefined,
  }
}

const formerNamesIn = (node: Node): ShapeTable['formerNames'] =>
  node.exists ? [{ renamedFrom: cellOf(node), at: node.at }] : []

const isGenerated = (shape: Node): boolean => ['generated', 'filled'].some((key) => shape.get(key).value === true)

function schemaNamed(node: Node, operations: readonly Operation[], reading: Reading): Schema | undefined {
  const { references, definitions, problems } = reading
  const refuse = (reason: string, hint: string): undefined => void problems.add('unknown-schema', node.at, reason, hint)
  const text = referenceIn(node) ?? node.text
  const find = (): Schema | undefined => {
    if (text === undefined) return readSchema(node, reading)
    const named = definitions.named(text) ?? definitions.variantNamed(text)
    if (named) return named.schema
    const [, endpoint, pointer = ''] = PLACE_IN_REPLY.exec(text) ?? []
    if (endpoint) {
      const operation = operations.find((one) => nameOf(one) === endpoint)
      if (!operation) return refuse(`There is no operation ${endpoint}.`, suggest(endpoint, operations.map(nameOf)))
      return (
        inReply(operation, pointer) ??
        refuse(`The reply of ${endpoint} has no JSON at "#${pointer}".`, 'Point into the reply’s value, as "#/data/0".')
      )
    }
    if (!/#|\.(?:json|ya?ml)$/.test(text))
      return refuse(`There is no schema "${text}".`, suggest(text, definitions.names))
    const target = references.locate(node, text)
    if (!(target instanceof Node)) return refuse(`Cannot follow "${text}". ${target.message}`, target.hint)
    return isObject(target.value)
      ? definitions.at(target).schema
      : refuse(`"${text}" is not a schema.`, 'Refer to one.')
  }
  const schema = find()
  const type = schema && flatten(schema).type
  if (type === undefined || type === 'object') return schema
  return refuse(`This schema is of the type ${type}, so it has no fields.`, 'Name the schema of one record.')
}

function inReply({ declared }: Operation, pointer: string): Schema | undefined {
  const replies = [successOf(declared), ...declared.responses.filter(({ status }) => status.startsWith('2'))]
  let schema = replies
    .flatMap((reply) => reply?.content ?? [])
    .find((content) => /json|\*/.test(content.mediaType) && content.schema)?.schema
  for (const step of fromPointer(pointer)) {
    schema &&=
      propertiesOf(schema).get(step) ??
      (/^\d+$/.test(step) ? variantsOf(schema).find(({ items }) => items)?.items : undefined)
  }
  return schema
}

function fieldsOf(schema: Schema, shape: Node): Map<string, Field> {
  const rows = shape.get('fields')
  const generated = isGenerated(shape)
  const fields = [...propertiesOf(schema)].map(([name, property]): Field => {
    const { readOnly, writeOnly, description, default: fallback } = flatten(property)
    const row = rows.get(name)
    // Where something else says who sets the field, `readOnly` has nothing to add.
    const isSettled = generated || row.get('rules').exists || row.get('serverSets').exists
    const rules = new Set<FieldRule>(writeOnly ? ['write-only'] : readOnly && !isSettled ? ['read-only'] : [])
    return {
      name,
      schema: property,
      required: isRequired(schema, name),
      default: row.get('serverSets').exists ? undefined : fallback,
      rules,
      description,
      at: property.at ?? shape.at,
    }
  })
  return new Map(fields.map((field) => [field.name, field]))
}

function isRequired(schema: Schema, name: string, within: readonly Schema[] = []): boolean {
  const flat = flatten(schema)
  if (flat.required?.includes(name)) return true
  const branches = within.includes(flat) ? [] : branchesOf(flat)
  return branches.length > 0 && branches.every((branch) => isRequired(branch, name, [...within, flat]))
}

function isClosed(schema: Schema): boolean {
  const { additionalProperties, unevaluatedProperties, patternProperties } = flatten(schema)
  return (additionalProperties === false || unevaluatedProperties === false) && !patternProperties
}
