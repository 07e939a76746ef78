import { tenantPlaceOf } from '../../model/accounts.js'
import { ANY_MEMBER } from '../../model/any-member.js'
import type { Contract } from '../../model/contract.js'
import { pagingOf, resourceOf, writesExisting } from '../../model/endpoint-facts.js'
import type { Endpoint, Paging, QueryParameter } from '../../model/endpoints.js'
import { fieldOrMember } from '../../model/field-paths.js'
import { ifStated } from '../../model/open.js'
import { fieldInPath } from '../../model/path-lookups.js'
import type { Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import type { Test } from '../../model/term.js'
import { fieldsOf, TEST_MEANINGS } from '../../model/term.js'
import { defaultVersionOf, membersIn } from '../../model/versions.js'
import { flatten } from '../../schema/flatten.js'
import { parameterNames } from '../../wire/path-template.js'
import { positionSchema } from './bodies.js'
import { impliedHeader, parameter, TEXT, type WireParameter } from './described.js'
import { fieldSchema } from './views.js'

/** Every parameter that the tables give an endpoint. */
export const parametersOf = (contract: Contract, endpoint: Endpoint, version: string | undefined): WireParameter[] => [
  ...pathParameters(contract, endpoint),
  // A pattern such as `*_gte` stands for endless names, which OpenAPI cannot list.
  ...endpoint.parameters
    .filter(({ kind, name }) => kind !== 'any member' || !name.includes(ANY_MEMBER))
    .map((row) => queryParameter(contract, endpoint, row, version)),
  ...pagingParameters(contract, endpoint),
  ...versionParameters(contract, endpoint.path, version),
  ...headerParameters(contract, endpoint),
]

function pathParameters(contract: Contract, endpoint: Endpoint): WireParameter[] {
  const selectsVersion = ifStated(contract.versioning.selectedBy)?.in === 'path'
  return parameterNames(endpoint.path)
    .filter((name) => !(selectsVersion && name === 'version'))
    .map((name) => {
      const { shape, field } = fieldInPath(contract, endpoint, name) ?? {}
      const schema = shape && field ? fieldSchema(shape, field, valuesOf(field.schema)) : TEXT
      return parameter({ name, in: 'path', schema, description: field?.description, at: endpoint.at })
    })
}

/** Adapts a field's schema for a parameter, which cannot be null, and has a default only if its own row gives one. */
const valuesOf = (schema: Schema): Schema => ({
  ...schema,
  nullable: undefined,
  default: undefined,
  readOnly: undefined,
})

const MEANINGS: Record<Test, string> = {
  equals: 'is this',
  'is not': 'is not this',
  'one of': 'is one of these',
  has: 'holds this',
  'at least': 'is at least this',
  'at most': 'is at most this',
  above: 'is above this',
  below: 'is below this',
  contains: 'contains this, in any letter case',
  'starts with': 'starts with this',
  'ends with': 'ends with this',
  'is null': 'has no value, for true, or has one, for false',
}

function queryParameter(
  contract: Contract,
  endpoint: Endpoint,
  row: QueryParameter,
  version: string | undefined,
): WireParameter {
  const { name, at } = row
  const made = (schema: Schema, about?: string): WireParameter =>
    parameter({
      name,
      in: 'query',
      schema: { ...schema, default: row.default },
      description: row.description ?? about,
      at,
    })
  if (row.kind === 'value') return made(row.schema)
  if (row.kind === 'direction') return made(TEXT, 'Which way the list runs: `asc` or `desc`.')
  if (row.kind === 'expand')
    return made(
      TEXT,
      `The other records to show, joined by commas${row.fields.length > 0 ? `: ${row.fields.map((field) => `\`${field}\``).join(', ')}` : ''}.`,
    )
  if (row.kind === 'cascade') return made(TEXT, 'The other records to delete too, joined by commas.')
  if (row.kind === 'any member')
    return made(TEXT, row.meaning === 'sort by' ? 'The members to sort by.' : 'A value to look for in every member.')
  const resource = resourceOf(contract, endpoint)
  if (row.kind === 'sort') {
    const names = row.fields.flatMap((field) =>
      field.includes('.') ? field : (nameIn(contract, resource, field, version) ?? []),
    )
    const orders = names.flatMap((field) => [field, `-${field}`])
    return made({ ...TEXT, enum: orders, at }, 'The field to sort by: rising, or falling after a `-`.')
  }
  const field = resource && fieldOrMember(resource, row.field)
  const shown = fieldsOf(row).map((one) => `\`${nameIn(contract, resource, one, version) ?? one}\``)
  const about = `Only records whose ${shown.join(' or ')} ${MEANINGS[row.test]}.`
  if (row.takesOperator) return made(TEXT, `${about} It may start with an operator, such as \`gt.\`.`)
  if (row.test === 'is null') return made({ type: 'boolean' }, about)
  if (!resource || !field) return made(TEXT, about)
  const { takes } = TEST_MEANINGS[row.test]
  const exact = takes === 'allowed value' || takes === 'allowed values'
  const tested = takes === 'item' ? (flatten(field.schema).items ?? TEXT) : field.schema
  const { type, format } = flatten(tested)
  const value = fieldSchema(
    resource,
    field,
    exact ? valuesOf(tested) : { type, format: takes === 'text' ? undefined : format },
  )
  return made(takes === 'allowed values' ? { type: 'array', items: value, at } : value, about)
}

/** What a version calls a field, if it has it. */
export function nameIn(
  contract: Contract,
  shape: Shape | undefined,
  field: string,
  version: string | undefined,
): string | undefined {
  const members = shape ? [...membersIn(contract, shape, version)] : []
  return members.find(([, member]) => 'field' in member && member.field.name === field)?.[0]
}

const POSITIONS: Record<Paging['kind'], string> = {
  cursor: 'Where the page starts, as the page before gave it.',
  'after id': 'The id of the record after which the page starts.',
  offset: 'How many records to skip.',
  page: 'The number of the page.',
}

function pagingParameters(contract: Contract, endpoint: Endpoint): WireParameter[] {
  const paging = pagingOf(endpoint)
  if (!paging) return []
  const { kind, defaultSize, largestSize, cutDown, at } = paging
  const made = (name: string | undefined, schema: Schema, description: string): WireParameter[] =>
    name === undefined ? [] : [parameter({ name, in: 'query', schema, description, at, implied: true })]
  const size: Schema = { type: 'integer', minimum: 1, maximum: cutDown ? undefined : largestSize, default: defaultSize }
  const cut = cutDown && largestSize !== undefined ? ` More than ${largestSize} is taken as ${largestSize}.` : ''
  return [
    ...made(paging.positionParameter, positionSchema(contract, endpoint), POSITIONS[kind]),
    ...made(paging.backParameter, positionSchema(contract, endpoint), 'The cursor or id before which the page ends.'),
    ...made(paging.endParameter, positionSchema(contract, endpoint), 'The offset before which the page ends.'),
    ...made(paging.sizeParameter, size, `The most records that a page holds.${cut}`),
  ]
}

/** The parameter that asks for `version`. A client may leave it out only for the default one. */
export function versionParameters(contract: Contract, path: string, version: string | undefined): WireParameter[] {
  const selector = ifStated(contract.versioning.selectedBy)
  const at = contract.versioning.versions.find(({ name }) => name === version)?.at
  if (!selector || !at || version === undefined || selector.in === 'media type parameter') return []
  if (selector.in === 'path' && !parameterNames(path).includes('version')) return []
  const required = selector.in === 'path' || version !== defaultVersionOf(contract)
  const name = selector.in === 'path' ? 'version' : selector.name
  const schema = { ...TEXT, enum: [version], default: required ? undefined : version }
  return [
    parameter({ name, in: selector.in, required, schema, description: 'The version of the API.', at, implied: true }),
  ]
}

function headerParameters(contract: Contract, endpoint: Endpoint): WireParameter[] {
  const { method, does, settings, at } = endpoint
  const headers: WireParameter[] = []
  const tenantIn = tenantPlaceOf(contract, endpoint)
  if (tenantIn?.in === 'header') headers.push(impliedHeader(tenantIn.name, 'The id of the organisation to act in.', at))
  if (settings.idempotencyHeader !== undefined && method === 'POST') {
    const about = 'A key of your choosing. A request that repeats it gets the first reply again, with no second effect.'
    headers.push(impliedHeader(settings.idempotencyHeader, about, at))
  }
  if (settings.conditionalRequests && does.kind === 'read') {
    headers.push(impliedHeader('If-None-Match', 'An `ETag`. While the record still has it, the reply is 304.', at))
  }
  if (settings.conditionalRequests && writesExisting(endpoint)) {
    headers.push(impliedHeader('If-Match', 'An `ETag`. The request is refused unless the record still has it.', at))
  }
  return headers
}
