import type { Contract } from '../model/contract.js'
import type { Endpoint, QueryParameter } from '../model/endpoints.js'
import { fieldOrMember } from '../model/field-paths.js'
import { ifStated, isOpen } from '../model/open.js'
import { fieldInPath } from '../model/path-lookups.js'
import type { Shape } from '../model/resources.js'
import { isHidden, isShown } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { TEST_MEANINGS } from '../model/term.js'
import { defaultVersionOf, membersIn } from '../model/versions.js'
import { flatten } from '../schema/flatten.js'
import { declaredInput } from './declared-bodies.js'
import { recordSchema, shownRecordSchema } from './record-schema.js'

const TEXT: Schema = { type: 'string' }
const OPTIONAL_TEXT: Schema = { type: 'string', nullable: true }
const INTEGER: Schema = { type: 'integer' }

const objectWith = (members: Iterable<readonly [string, Schema]>): Schema => ({
  type: 'object',
  properties: new Map(members),
  additionalProperties: false,
})

export function shapeFor(contract: Contract, { does }: Endpoint): Shape | undefined {
  return 'resource' in does ? contract.shapes.get(does.resource) : undefined
}

export const selfSchema = (shape: Shape | undefined): Schema => (shape ? recordSchema(shape) : {})

export function callerSchema({ authentication: { roles }, endpoints }: Contract): Schema {
  // OpenAPI's scopes are roles too, and need not be listed.
  const isListed = roles.length > 0 && !endpoints.some(({ declared }) => declared)
  const role: Schema = isListed ? { type: 'string', enum: roles.map(({ name }) => name) } : TEXT
  return objectWith(Object.entries({ id: OPTIONAL_TEXT, roles: { type: 'array', items: role }, tenant: OPTIONAL_TEXT }))
}

export const hasInput = ({ request }: Endpoint): boolean => isOpen(request) || request.kind !== 'none'

export function inputSchema(contract: Contract, endpoint: Endpoint): Schema {
  const { request } = endpoint
  if (request.kind === 'shape') return selfSchema(contract.shapes.get(request.shape))
  return (request.kind === 'declared' && declaredInput(endpoint)) || {}
}

export function paramsSchema(contract: Contract, endpoint: Endpoint): Schema {
  const shape = shapeFor(contract, endpoint)
  const inPath = [...endpoint.path.matchAll(/\{([^}]+)\}/g)].map(([, name = '']) => [name, TEXT] as const)
  const declared = (endpoint.declared?.parameters ?? []).filter((one) => one.in === 'path' || one.in === 'query')
  return objectWith([
    ...inPath,
    ...declared.map(({ name, schema }) => [name, schema] as const),
    ...inPath.flatMap(([name]) => {
      const found = fieldInPath(contract, endpoint, name)
      return found ? [[name, fieldSchema(found.shape, found.field.name)] as const] : []
    }),
    ...endpoint.parameters.map((parameter) => [parameter.name, querySchema(shape, parameter)] as const),
  ])
}

/** The schema of a parameter that matches a field. If the field is the id, the value is a reference to that record. */
function fieldSchema(shape: Shape | undefined, name: string): Schema {
  const field = shape && fieldOrMember(shape, name)
  if (!field) return {}
  return field.rules.has('id') ? { reference: shape?.name, ...field.schema } : field.schema
}

function querySchema(shape: Shape | undefined, parameter: QueryParameter): Schema {
  if (parameter.kind !== 'filter') return parameter.kind === 'value' ? parameter.schema : TEXT
  const schema = fieldSchema(shape, parameter.field)
  const { type, format, items = {} } = flatten(schema)
  const schemas = {
    'allowed value': schema,
    'allowed values': { type: 'array', items: schema },
    item: items,
    bound: { type, format },
    text: TEXT,
    flag: { type: 'boolean' },
  } as const
  return schemas[TEST_MEANINGS[parameter.test].takes]
}

/** What a reply shows of a record: the `Response`, or else the resource. */
export function shownSchema(contract: Contract, endpoint: Endpoint): Schema {
  const response = ifStated(endpoint.response)
  const shape = response?.kind === 'shape' ? contract.shapes.get(response.shape) : shapeFor(contract, endpoint)
  if (!shape) return {}
  const schema = shownRecordSchema(contract, shape)
  if (!['create', 'put'].includes(ifStated(endpoint.does)?.kind ?? '')) return schema
  const shownOnce = [...shape.fields.values()].filter((field) => isHidden(field) && isShown(field, true))
  if (shownOnce.length === 0) return schema
  const revealed = shownOnce.map((field) => [field.name, { ...field.schema, writeOnly: false }] as const)
  return { ...schema, properties: new Map([...(schema.properties ?? []), ...revealed]) }
}

/** A record under its newest names, and those of the version that events are sent in. */
export function eventRecordSchema(contract: Contract, shape: Shape): Schema {
  const schema = shownRecordSchema(contract, shape)
  const members = [...membersIn(contract, shape, contract.events.version ?? defaultVersionOf(contract))]
  const properties = members.map(
    ([name, member]) => [name, ('field' in member && schema.properties?.get(member.field.name)) || {}] as const,
  )
  return { ...schema, properties: new Map([...(schema.properties ?? []), ...properties]) }
}

export const ORIGIN: Readonly<Record<string, Schema>> = { origin: TEXT }

export const EVENT: Schema = objectWith(
  Object.entries({ id: TEXT, type: TEXT, time: { type: 'string', format: 'date-time' } }),
)

export const PAGE: Readonly<Record<string, Schema>> = {
  next: {},
  previous: {},
  nextUrl: OPTIONAL_TEXT,
  previousUrl: OPTIONAL_TEXT,
  more: { type: 'boolean' },
  total: INTEGER,
  size: INTEGER,
  offset: INTEGER,
  page: INTEGER,
}

export const ERROR: Readonly<Record<string, Schema>> = {
  ...ORIGIN,
  status: INTEGER,
  code: TEXT,
  message: TEXT,
  requestId: TEXT,
  input: {},
  fields: { type: 'array', items: objectWith(Object.entries({ path: TEXT, message: TEXT })) },
  faults: { type: 'array', items: objectWith(Object.entries({ name: TEXT, message: TEXT, value: {} })) },
  resource: OPTIONAL_TEXT,
  duplicated: OPTIONAL_TEXT,
}
