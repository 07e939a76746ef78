import { Failure } from '../../base/failure.js'
import { isList, isObject } from '../../base/json.js'
import type { Definition, Schema, SchemaType } from '../../model/schema.js'
import { Node } from '../yaml/node.js'
import { anchoredSchema, dynamicReferenceIn, NO_SCOPE, scopeWithin } from './dynamic-scope.js'
import type { Reading } from './reading.js'
import { referenceIn } from './references.js'
import { CONSTRAINTS, type Draft, each, isTrue, type Keyword, typesIn } from './schema-constraints.js'
import { ANNOTATIONS, defaultOf, enumOf } from './schema-values.js'
import { readXmlObject } from './xml.js'

const CONSTRAINS = /^(?:nullable|(?:read|write)Only|enum|pattern|required|properties|default|(?:min|max)[A-Za-z]+)$/

const COMBINES = /^(?:\$ref|\$\w+Ref|allOf|anyOf|oneOf|not|if)$/

/** The keywords whose meaning depends on which others of them stand in the same schema. */
const INTERDEPENDENT = [
  ...['properties', 'patternProperties', 'additionalProperties', 'unevaluatedProperties', 'dependentSchemas'],
  ...['prefixItems', 'items', 'contains', 'minContains', 'maxContains', 'unevaluatedItems'],
]

const otherMembers =
  (key: 'additionalProperties' | 'unevaluatedProperties'): Keyword =>
  (draft, member, reading) => {
    draft[key] = member.value === false ? false : readSchema(member, reading)
  }

/** The keywords that bear on one type of value. Where a schema has several types, each alternative gets them. */
const OF_ONE_TYPE = new Map<string, Keyword>([
  ...CONSTRAINTS,
  ...each(['properties', 'patternProperties', 'dependentSchemas'], (key) => (draft, member, reading) => {
    const written = reading.references.follow(member)
    const schemas = new Map<string, Schema>()
    for (const name of written.keys()) schemas.set(name, readSchema(written.get(name), reading))
    draft[key] = schemas
  }),
  ['additionalProperties', otherMembers('additionalProperties')],
  ...each(['contains', 'propertyNames'], (key) => (draft, member, reading) => {
    draft[key] = readSchema(member, reading)
  }),
  ...each(['items', 'prefixItems', 'additionalItems'], (key) => (draft, member, reading, schema) => {
    if (isList(member.value)) draft.prefixItems = member.items().map((item) => readSchema(item, reading))
    else if (key === 'items' || isList(schema.get('items').value)) draft.items = readSchema(member, reading)
  }),
  ...each(['dependentRequired', 'dependencies'], () => (draft, member, reading) => {
    for (const [name, needs] of member.entries()) {
      if (isList(needs.value))
        draft.dependentRequired = new Map(draft.dependentRequired).set(name, needs.value.map(String))
      else draft.dependentSchemas = new Map(draft.dependentSchemas).set(name, readSchema(needs, reading))
    }
  }),
])

const OF_ANY_TYPE = new Map<string, Keyword>([
  ...ANNOTATIONS,
  ...each(['$ref'], () => (draft, _, reading, schema) => {
    const ref = definitionFor(schema, reading)
    if (ref) draft.ref = ref
  }),
  ...each(['allOf', 'anyOf', 'oneOf'], (key) => (draft, member, reading) => {
    const branches = isObject(member.value) ? [member] : member.items()
    if (branches.length > 0) draft[key] = branches.map((branch) => readSchema(branch, reading))
  }),
  ['xml', (draft, member) => Object.assign(draft, { xml: readXmlObject(member) })],
  ...each(['not', 'unevaluatedItems'], (key) => (draft, member, reading) => {
    draft[key] = readSchema(member, reading)
  }),
  // The unevaluated keywords bear on one type, but must stay beside the `$ref` or `allOf` whose members they count.
  ['unevaluatedProperties', otherMembers('unevaluatedProperties')],
  [
    'if',
    (draft, member, reading, schema) => {
      const [holds, fails] = [schemaIn(schema.get('then'), reading), schemaIn(schema.get('else'), reading)]
      draft.conditional = { when: readSchema(member, reading), holds, fails }
    },
  ],
])

export const schemaIn = (node: Node, reading: Reading): Schema | undefined =>
  node.exists ? readSchema(node, reading) : undefined

/** A schema of any version of OpenAPI, in the model's one spelling. What it refers to is read only when needed. */
export function readSchema(node: Node, outer: Reading): Schema {
  const { value } = node
  if (!isObject(value)) return withoutKeywords(node, outer)
  const reading = readingWithin(node, outer)
  if (referenceIn(node) !== undefined && reading.version < 3.1) return onlyReference(node, reading)
  const listed = typesIn(node.get('type'), reading)
  const types = listed.filter((type) => type !== 'null')
  const schema: Draft = { at: node.at }
  // A list of types leaves the other keywords in force for null too. `nullable` is always meant to overrule them.
  const keepsNull =
    types.length < listed.length && (types.length === 0 || Object.keys(value).some((key) => COMBINES.test(key)))
  const choices = keepsNull ? listed : types
  const typed: Draft = choices.length > 1 ? {} : schema
  for (const key in value) {
    const ofOneType = OF_ONE_TYPE.get(key)
    if (value[key] !== null)
      (ofOneType ?? OF_ANY_TYPE.get(key))?.(ofOneType ? typed : schema, node.get(key), reading, node)
  }
  if (value.$dynamicRef || value.$recursiveRef) addDynamicReference(schema, node, reading)
  if (value.discriminator) addDiscriminator(schema, node, reading)
  if (choices.length > 1) addChoice(schema, choices, typed)
  else if (choices[0]) schema.type = choices[0]
  const values = 'enum' in value || 'const' in value ? enumOf(node, types, reading) : undefined
  if (values) addValues(schema, values)
  if ('default' in value) schema.default = defaultOf(node.get('default'), types, values, reading)
  const isNullable = types.length < listed.length || isTrue(value.nullable) || isTrue(value['x-nullable'])
  if (isNullable && !keepsNull) addNull(schema, node.get('enum'), reading)
  return schema.anyOf || schema.oneOf ? withoutNullBranch(schema) : schema
}

function readingWithin(node: Node, reading: Reading): Reading {
  const outer = reading.scope ?? NO_SCOPE
  const scope = scopeWithin(node, outer)
  return scope === outer ? reading : { ...reading, scope }
}

function withoutKeywords(node: Node, { problems }: Reading): Schema {
  if (node.exists && typeof node.value !== 'boolean') {
    problems.add('odd-keyword', node.at, 'This is not a schema, so any value is allowed.', 'Write it as { type: … }.')
  }
  return node.value === false ? { not: {} } : {}
}

function onlyReference(node: Node, reading: Reading): Schema {
  const keys = node.keys()
  const ignored = keys.length > 1 ? keys.find((key) => CONSTRAINS.test(key)) : undefined
  if (ignored) {
    const message = `Before OpenAPI 3.1, "${ignored}" beside $ref has no effect.`
    reading.problems.add('ignored-beside-reference', node.get(ignored).keyAt, message, 'Put the $ref inside allOf.')
  }
  const schema: Draft = { at: node.at }
  const ref = definitionFor(node, reading)
  const description = node.get('description').text
  if (ref) schema.ref = ref
  if (description) schema.description = description
  if (node.get('xml').exists) schema.xml = readXmlObject(node.get('xml'))
  return schema
}

function definitionFor(node: Node, { references, definitions, scope }: Reading): Definition | undefined {
  const reference = referenceIn(node)
  const target = reference === undefined ? undefined : references.locate(node, reference)
  return target instanceof Node && references.follow(target).exists ? definitions.at(target, scope) : undefined
}

/** Reads a `$dynamicRef` or `$recursiveRef` as a plain reference to what it means in this scope. */
function addDynamicReference(schema: Draft, node: Node, reading: Reading): void {
  const { references, definitions, problems, scope = NO_SCOPE } = reading
  const { target, name } = dynamicReferenceIn(node, references) ?? {}
  if (target instanceof Failure) {
    const { text, at } = node.get('$dynamicRef')
    problems.add('broken-reference', at, `Cannot follow "${text}". ${target.message}`, target.hint)
  } else if (target) {
    const anchor = (name === undefined ? undefined : scope.get(name)) ?? target
    const ref = definitions.at(anchoredSchema(anchor, references), scopeWithin(anchor, scope))
    if (schema.ref) schema.allOf = [...(schema.allOf ?? []), { ref }]
    else schema.ref = ref
  }
}

/**
 * Reads a `discriminator`. A subtype that the mapping does not mention is mapped from its own name. The subtypes are
 * the schema's branches or, where it has none, the components that extend it.
 */
function addDiscriminator(schema: Draft, node: Node, reading: Reading): void {
  const { references, definitions, problems, scope } = reading
  const discriminator = node.get('discriminator')
  const property = discriminator.text ?? discriminator.get('propertyName').text
  if (property === undefined) return
  const mapping = new Map<string, Definition>()
  for (const [value, { text = '', at }] of discriminator.get('mapping').entries()) {
    const target = /[#/]|\.(?:json|ya?ml)$/.test(text)
      ? references.locate(discriminator.get('mapping').get(value), text)
      : undefined
    const definition = target instanceof Node ? definitions.at(target, scope) : definitions.named(text, scope)
    if (definition) mapping.set(value, definition)
    else
      problems.add('broken-reference', at, `"${value}" is mapped to no schema.`, 'Name a component, or refer to one.')
  }
  const mentioned = new Set(mapping.values())
  const add = (subtype: Definition | undefined, value = subtype?.name): void => {
    if (subtype && value && !mentioned.has(subtype) && !mapping.has(value)) mapping.set(value, subtype)
  }
  const branches = schema.oneOf ?? schema.anyOf
  for (const { ref } of branches ?? []) add(ref)
  for (const child of branches ? [] : definitions.extending(node))
    add(definitions.at(child, scope), child.get('x-discriminator-value').text)
  schema.discriminator = { property, mapping }
}

function addChoice(schema: Draft, types: readonly SchemaType[], typed: Draft): void {
  const anyOf = types.map((type): Schema => (type === 'null' ? { type } : { ...typed, type }))
  if (schema.anyOf) schema.allOf = [...(schema.allOf ?? []), { anyOf }]
  else schema.anyOf = anyOf
}

function addNull(schema: Draft, list: Node, { problems }: Reading): void {
  const message = 'The schema is nullable, but its enum lacks null, so null is refused.'
  if (!schema.enum || schema.enum.includes(null)) schema.nullable = true
  else if (list.exists) problems.add('null-not-listed', list.at, message, 'Add null to the enum.')
}

/** Sets a schema's enum. On a list, an enum of plain values goes on the items, since it can only be meant for them. */
function addValues(schema: Draft, values: NonNullable<Schema['enum']>): void {
  if (schema.type !== 'array' || values.length === 0 || values.some(isList)) schema.enum = values
  else schema.items = { enum: values, ...schema.items }
}

/** Turns `anyOf: [T, { type: 'null' }]`, which is how OpenAPI 3.1 often spells "T or null", into a nullable T. */
function withoutNullBranch(schema: Draft): Schema {
  const key = schema.anyOf ? 'anyOf' : 'oneOf'
  const others = schema[key]?.filter(({ type }) => type !== 'null') ?? []
  if (others.length === schema[key]?.length || others.length === 0) return schema
  const { [key]: _, ...rest } = schema
  if ((['type', 'enum', 'ref', 'allOf', 'oneOf', 'not', 'conditional'] as const).some((other) => other in rest))
    return schema
  const [only] = others
  if (!only || others.length > 1) return { ...rest, [key]: others, nullable: true }
  const clashes =
    Object.keys(rest).some((name) => name in only && !['at', 'title', 'description'].includes(name)) ||
    [rest, only].every((side) => INTERDEPENDENT.some((name) => name in side))
  return clashes ? { ...rest, allOf: [only], nullable: true } : { ...only, ...rest, nullable: true }
}
