import { isList, isObject } from '../../base/json.js'
import type { Definition, Schema, SchemaType } from '../../model/schema.js'
import { Node } from '../yaml/node.js'
import type { Reading } from './reading.js'
import { referenceIn } from './references.js'
import { constraintsOf, type Draft, typesOf } from './schema-constraints.js'
import { annotationsOf, enumOf } from './schema-values.js'

const CONSTRAINS = /^(?:nullable|(?:read|write)Only|enum|pattern|required|properties|default|(?:min|max)[A-Za-z]+)$/

/** A schema of any version of OpenAPI, in the model's one spelling. What it refers to is read only when needed. */
export function readSchema(node: Node, reading: Reading): Schema {
  if (node.value === false) return { not: {} }
  if (!isObject(node.value)) {
    if (node.exists && node.value !== true) {
      reading.flaws.add(
        'odd-keyword',
        node.at,
        'This is not a schema, so any value is allowed.',
        'Write it as { type: … }.',
      )
    }
    return {}
  }
  if (referenceIn(node) !== undefined && reading.version < 3.1) return onlyReference(node, reading)
  const { types, allowsNull } = typesOf(node, reading)
  const values = enumOf(node, types, reading)
  const typed = { ...constraintsOf(node, reading), ...partsOf(node, reading) }
  const schema: Draft = {
    ...combinationsOf(node, reading),
    ...annotationsOf(node, types, values, reading),
    at: node.at,
  }
  const isCombined = ['ref', 'allOf', 'anyOf', 'oneOf', 'not', 'conditional'].some((key) => key in schema)
  // A list of types leaves the other keywords in force for null too. `nullable` is always meant to overrule them.
  const choices: SchemaType[] =
    allowsNull === 'by type' && (isCombined || types.length === 0) ? [...types, 'null'] : types
  if (choices.length > 1)
    addChoice(
      schema,
      choices.map((type) => (type === 'null' ? { type } : { ...typed, type })),
    )
  else Object.assign(schema, typed, choices[0] && { type: choices[0] })
  if (values) addValues(schema, values)
  if (allowsNull && !choices.includes('null')) {
    if (!schema.enum || schema.enum.includes(null)) schema.nullable = true
    else if (node.get('enum').exists) {
      reading.flaws.add(
        'null-not-listed',
        node.get('enum').at,
        'The schema is nullable, but its enum lacks null, so null is refused.',
        'Add null to the enum.',
      )
    }
  }
  return withoutNullBranch(schema)
}

function onlyReference(node: Node, reading: Reading): Schema {
  const ignored = node.entries().find(([key]) => CONSTRAINS.test(key))
  if (ignored) {
    const message = `Before OpenAPI 3.1, "${ignored[0]}" beside $ref has no effect.`
    reading.flaws.add('ignored-beside-reference', ignored[1].keyAt, message, 'Put the $ref inside allOf.')
  }
  const [ref, description] = [definitionFor(node, reading), node.get('description').text]
  return { ...(ref && { ref }), ...(description && { description }), at: node.at }
}

function definitionFor(node: Node, { references, definitions }: Reading): Definition | undefined {
  const reference = referenceIn(node) ?? node.get('$dynamicRef').text
  if (reference === undefined) {
    // Of the schemas that a recursive or dynamic reference might mean, the one that it is written in is taken.
    let around = node.get('$recursiveRef').exists ? node.parent : undefined
    while (around && around.get('$recursiveAnchor').value !== true) around = around.parent
    return around && definitions.at(around)
  }
  const target = references.locate(node, reference)
  return target instanceof Node && references.follow(target).exists ? definitions.at(target) : undefined
}

function partsOf(node: Node, reading: Reading): Draft {
  const parts: Draft = {}
  const read = (member: Node): Schema => readSchema(member, reading)
  const byName = (map: Node): [string, Node][] => reading.references.follow(map).entries()
  for (const [key, member] of node.entries()) {
    if (!member.exists) continue
    if (key === 'properties' || key === 'patternProperties' || key === 'dependentSchemas') {
      parts[key] = new Map(byName(member).map(([name, schema]) => [name, read(schema)]))
    } else if (key === 'additionalProperties' || key === 'unevaluatedProperties') {
      parts[key] = member.value === false ? false : read(member)
    } else if (key === 'contains' || key === 'propertyNames' || key === 'unevaluatedItems') {
      parts[key] = read(member)
    } else if (key === 'prefixItems' || (key === 'items' && isList(member.value))) {
      parts.prefixItems = member.items().map(read)
    } else if (key === 'items' || (key === 'additionalItems' && isList(node.get('items').value))) {
      parts.items = read(member)
    } else if (key === 'dependentRequired' || key === 'dependencies') {
      for (const [name, needs] of byName(member)) {
        const names = needs.items().flatMap((item) => item.text ?? [])
        if (isList(needs.value)) parts.dependentRequired = new Map(parts.dependentRequired).set(name, names)
        else parts.dependentSchemas = new Map(parts.dependentSchemas).set(name, read(needs))
      }
    }
  }
  return parts
}

function combinationsOf(node: Node, reading: Reading): Draft {
  const schema: Draft = {}
  const optional = (key: string): Schema | undefined =>
    node.get(key).exists ? readSchema(node.get(key), reading) : undefined
  const ref = definitionFor(node, reading)
  if (ref) schema.ref = ref
  for (const key of ['allOf', 'anyOf', 'oneOf'] as const) {
    const list = node.get(key)
    const branches = isObject(list.value) ? [list] : list.items()
    if (branches.length > 0) schema[key] = branches.map((branch) => readSchema(branch, reading))
  }
  const [not, when] = [optional('not'), optional('if')]
  if (not) schema.not = not
  if (when) schema.conditional = { when, holds: optional('then'), fails: optional('else') }
  const discriminator = node.get('discriminator')
  const property = discriminator.text ?? discriminator.get('propertyName').text
  if (property !== undefined) schema.discriminator = { property, mapping: mappingOf(discriminator, schema, reading) }
  return schema
}

/** A branch that the mapping does not mention goes by its own name. */
function mappingOf(discriminator: Node, { oneOf, anyOf }: Schema, reading: Reading): Map<string, Definition> {
  const mapping = new Map<string, Definition>()
  for (const [value, written] of discriminator.get('mapping').entries()) {
    const { text = '' } = written
    const target = /[#/]|\.(?:json|ya?ml)$/.test(text) ? reading.references.locate(written, text) : undefined
    const definition = target instanceof Node ? reading.definitions.at(target) : reading.definitions.named(text)
    if (definition) mapping.set(value, definition)
    else
      reading.flaws.add(
        'broken-reference',
        written.at,
        `The discriminator’s "${value}" leads to no schema.`,
        'Name a component, or refer to one.',
      )
  }
  const mentioned = new Set(mapping.values())
  for (const { ref } of oneOf ?? anyOf ?? []) {
    if (ref && !mentioned.has(ref) && !mapping.has(ref.name)) mapping.set(ref.name, ref)
  }
  return mapping
}

function addChoice(schema: Draft, anyOf: Schema[]): void {
  if (schema.anyOf) schema.allOf = [...(schema.allOf ?? []), { anyOf }]
  else schema.anyOf = anyOf
}

/** An enum of plain values on a list can only be meant for its items. */
function addValues(schema: Draft, values: NonNullable<Schema['enum']>): void {
  if (schema.type !== 'array' || values.some(isList)) schema.enum = values
  else schema.items = { enum: values, ...schema.items }
}

/** `anyOf: [T, { type: 'null' }]` is how OpenAPI 3.1 often spells "T or null". */
function withoutNullBranch(schema: Draft): Schema {
  const key = schema.anyOf ? 'anyOf' : 'oneOf'
  const { [key]: branches = [], ...rest } = schema
  const others = branches.filter(({ type }) => type !== 'null')
  if (others.length === branches.length || others.length === 0) return schema
  if ((['type', 'enum', 'ref', 'allOf', 'oneOf', 'not', 'conditional'] as const).some((other) => other in rest))
    return schema
  const [only] = others
  if (!only || others.length > 1) return { ...rest, [key]: others, nullable: true }
  const clashes = Object.keys(rest).some((name) => name in only && !['at', 'title', 'description'].includes(name))
  return clashes ? { ...rest, allOf: [only], nullable: true } : { ...only, ...rest, nullable: true }
}
