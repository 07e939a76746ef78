import type { Contract } from '../model/contract.js'
import { fieldWith, type Resource } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { branchesOf, flatten } from '../schema/flatten.js'
import type { Family } from './collections.js'
import { type Collection, hasUse, saysItCreates } from './collections.js'
import { CONTENT_FIELD } from './contents.js'
import { constantOf } from './envelope.js'
import { Fields } from './fields.js'
import { keyProperty, proposeFurtherId, proposeIdentity } from './identity.js'
import { inputsOf } from './inputs.js'
import { linksIn } from './links.js'
import type { Operation } from './operation.js'
import { canHold, ownerOf, parentFieldName, parentProperty } from './parents.js'
import type { PathParameter } from './paths.js'
import { type Suggestion, suggestion } from './proposal.js'
import { proposeName, proposeOwner, proposeUniqueName } from './record-names.js'
import { schemaReference } from './schema-reference.js'
import {
  allows,
  defaultOf,
  definitionOf,
  exampleOf,
  fieldsIn,
  isRequired,
  mainOf,
  nestIn,
  propertyNamed,
  typeOf,
} from './schemas.js'
import { statedPathField } from './stated.js'
import { proposeStates } from './states.js'
import { proposeTimestamps } from './timestamps.js'

/** What the operations of a family need to know of its resource. */
export interface Plan {
  readonly name: string
  readonly family: Family
  /** The field that an item's path selects by. */
  readonly key: string
  readonly id: string
  /** Whether a record is created by writing to its own path. */
  readonly createdByPath: boolean
  /** Whether actions are moves of a state machine. Otherwise they set the state like any field. */
  readonly hasMoves: boolean
  hasField(name: string): boolean
  parentField(parent: PathParameter): string | undefined
  /** The field that the contract gives this parameter of the path in other operations. */
  statedField(operation: Operation, index: number): string | undefined
}

/** A resource for a family's records, and what `x-ninefold` says of it at the root. */
export function planResource(name: string, family: Family): { plan: Plan; root: Suggestion } {
  const { home } = family
  const schema = schemaReference(home)
  const fields = new Fields(schema === undefined ? home.record : undefined)
  const inputs = inputsOf(family)
  const parentField = proposeParents(fields, family)
  const parentFields = home.parents.map(parentField)
  const createdByPath = isCreatedByPath(family)
  const givenByPath = !family.collections.some((collection) => hasUse(collection, 'create'))
  const property = keyProperty(home, parentFields, inputs)
  const key = proposeIdentity(fields, { collection: home, property, parentFields, inputs, givenByPath })
  proposeFurtherId(fields, home, parentFields, inputs)
  proposeOwner(fields, family, parentFields, key)
  proposeName(fields, family, key, inputs)
  proposeUniqueName(fields, family, parentFields, inputs)
  if (family.collections.some((collection) => hasUse(collection, 'download')))
    fields.add(CONTENT_FIELD, { type: 'string' })
  proposeTimestamps(fields, home.record, inputs)
  proposeConstants(fields, home.record)
  proposeActive(fields, home.record)
  const moves = givenByPath ? undefined : proposeStates(fields, family, inputs)
  const distinct = fields.distinctBy && [
    { mustHold: `!records.${name}.exists(other, ${fields.distinctBy})`, otherwise: 'duplicate' },
  ]
  const links = home.key && hasUse(home, 'read') ? linksIn(home, inputs).filter((link) => !fields.has(link)) : []
  const resource = {
    schema,
    [canBeFilled(home.record) && schema !== undefined ? 'filled' : 'generated']: true,
    nesting: schema && nestIn(home.record)?.name,
    links: links.length > 0 ? links : undefined,
    fields: fields.written(),
    mustHold: distinct,
  }
  const shown = definitionOf(home.record)?.name
  const origin = `The ${home.single ? 'record at' : 'records below'} ${pathOf(home)}${shown ? `, shown as ${shown}` : ''}.`
  const hasField = (field: string): boolean => fieldsIn(home.record).has(field) || fields.has(field)
  return {
    plan: {
      name,
      family,
      key,
      id: fields.id ?? key,
      createdByPath,
      hasMoves: moves !== undefined,
      hasField,
      parentField,
      statedField: () => undefined,
    },
    root: suggestion(
      { resources: { [name]: resource }, states: moves && { [name]: moves } },
      origin,
      ...fields.evidence,
    ),
  }
}

/** The plan for a family whose resource the contract already states. It uses only the fields that the resource has. */
export function planAround(contract: Contract, resource: Resource, family: Family): Plan {
  const { home } = family
  const hasField = (name: string): boolean => resource.fields.has(name)
  const parentField = (parent: PathParameter): string | undefined =>
    [parentProperty(parent, home)?.name, parentFieldName(parent), parent.name].find(
      (name) => name !== undefined && name !== resource.id.name && hasField(name),
    )
  const named = keyProperty(
    home,
    home.parents.flatMap((parent) => parentField(parent) ?? []),
  )?.name
  const key = named !== undefined && hasField(named) ? named : resource.id.name
  const hasMoves = fieldWith(resource, 'state') !== undefined
  return {
    name: resource.name,
    family,
    key,
    id: resource.id.name,
    createdByPath: isCreatedByPath(family),
    hasMoves,
    hasField,
    parentField,
    statedField: ({ path }, index) => statedPathField(contract, resource, path, index),
  }
}

function pathOf({ segments, parents }: Collection): string {
  const names = parents.map(({ name }) => name)
  return `/${segments.join('/')}`.replaceAll('{}', () => `{${names.shift()}}`)
}

function isCreatedByPath({ home, collections }: Family): boolean {
  if (collections.some((collection) => hasUse(collection, 'create'))) return false
  const changes = home.uses.filter(({ kind }) => kind === 'change').map(({ operation }) => operation)
  // A single record that can be deleted can be absent, so some write must create it.
  if (home.single)
    return hasUse(home, 'delete') && home.parents.length > 0 && changes.some(({ method }) => method !== 'PATCH')
  return changes.some((operation) => operation.method !== 'PATCH' && saysItCreates(operation))
}

/** Gives each parent a field: the record's own if it has one that can hold the value, and else a hidden one. */
function proposeParents(fields: Fields, { home, collections }: Family): (parent: PathParameter) => string {
  const owner = ownerOf(home)
  const isOwner = (parent: PathParameter): boolean =>
    collections.some((one) => !one.key && one.parents.includes(parent))
  const meant = (parent: PathParameter): PathParameter => (owner && isOwner(parent) ? owner : parent)
  const parents = collections.flatMap((collection) => collection.parents).map(meant)
  const names = new Map<string, string>()
  for (const parent of parents) {
    const hidden = parentFieldName(parent)
    if (names.has(hidden)) continue
    const spellings = parents.filter((other) => parentFieldName(other) === hidden)
    const own = spellings.map((other) => parentProperty(other, home)).find(Boolean)
    const isUsable =
      own && ![...names.values()].includes(own.name) && spellings.every(({ schema }) => canHold(own.schema, schema))
    names.set(hidden, isUsable ? own.name : hidden)
    if (!isUsable) fields.add(hidden, { type: 'string' }, 'write-only')
  }
  return (parent) => names.get(parentFieldName(meant(parent))) ?? parentFieldName(parent)
}

/** Whether any optional member may be added to a record. In a union, one could make it fit another alternative. */
function canBeFilled(record: Schema): boolean {
  const flat = flatten(record)
  const binding = [flat.conditional, flat.not, flat.maxProperties, flat.dependentRequired, flat.dependentSchemas]
  return branchesOf(flat).length === 0 && binding.every((keyword) => keyword === undefined)
}

/** Has a new record start as active. The neutral value of such a flag would switch it off. */
function proposeActive(fields: Fields, record: Schema): void {
  const flag = propertyNamed(record, ['active', 'isactive', 'enabled', 'isenabled'], (one) => typeOf(one) === 'boolean')
  if (
    flag &&
    !isRequired(record, flag.name) &&
    !fields.has(flag.name) &&
    defaultOf(flag.schema) === undefined &&
    allows(flag.schema, true)
  )
    fields.add(flag.name, { default: true })
}

/** Gives a default to an optional constant such as `object: customer`, since clients tell what a record is by it. */
function proposeConstants(fields: Fields, record: Schema): void {
  const { properties } = flatten(record)
  for (const name of ['object', 'type', 'kind']) {
    const schema = properties?.get(name)
    if (!schema || isRequired(record, name) || fields.has(name) || defaultOf(schema) !== undefined) continue
    const value = constantOf(schema) ?? (name === 'object' && !mainOf(schema).enum ? exampleOf(schema) : undefined)
    if (typeof value === 'string' && typeOf(schema) === 'string') fields.add(name, { default: value })
  }
}
