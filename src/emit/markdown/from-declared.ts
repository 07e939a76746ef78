import { declaredInput, declaredRecord, mainContent } from '../../expr/declared-bodies.js'
import { isName, nodesIn, parseExpression } from '../../expr/syntax.js'
import { METHODS } from '../../load/tables/routes.js'
import type { Access } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { Declared, Parameter } from '../../model/declared.js'
import type { Effect } from '../../model/effects.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf, type Payload } from '../../model/endpoints.js'
import { ifStated, isOpen, OPEN, type OrOpen } from '../../model/open.js'
import { writtenPathFields } from '../../model/path-lookups.js'
import { isHidden, type Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { propertiesOf } from '../../schema/flatten.js'
import { parameterNames } from '../../wire/path-template.js'
import { parametersOf } from '../describe/parameters.js'
import type { Losses } from '../losses.js'
import { pascalCase } from '../names.js'
import { plainOf } from '../plain-schema.js'
import { brief, NOT_SHOWN, prose, type Row, words } from '../tables/cell.js'
import { ownDescription } from '../tables/notes.js'
import { typeCell } from '../tables/resources.js'
import { ShapeMaker } from '../tables/shape-maker.js'
import { noteDeclared, noteRules } from './declared-losses.js'

/** A contract that is stated wholly in tables, and relies on OpenAPI for nothing. */
export interface Tabular {
  readonly contract: Contract
  /** The rows of query parameters whose meaning is not shown, which the model does not hold. */
  readonly openParameters: ReadonlyMap<Endpoint, readonly Row[]>
}

const ODD_PATH = /^[^/]|[?#\s<>,;]|\}\{|\/\/|\/:|\/\.\.?(\/|$)|%(?![\da-f]{2})/i

/**
 * Converts a contract to tables: every declared body becomes a shape, and what was written in tables is unchanged.
 * `unfit` are the endpoints whose action cannot do without OpenAPI.
 */
export function tabular(contract: Contract, unfit: ReadonlySet<Endpoint>, losses: Losses): Tabular {
  const maker = new ShapeMaker(contract, losses)
  const shapes = [...contract.shapes.values()].map((shape) => maker.tabularShape(shape))
  const openParameters = new Map<Endpoint, readonly Row[]>()
  const routes = new Set<string>()
  for (const original of contract.endpoints) {
    const endpoint =
      unfit.has(original) || !isNamedAfterFields(contract, original) ? opened(original, losses) : original
    const { declared, method, path } = endpoint
    const route = `${method} ${path.replace(/\{[^}]*\}/g, '{}')}`
    if (!declared)
      openParameters.set(pathOf(endpoint) === path ? endpoint : { ...endpoint, path: pathOf(endpoint) }, [])
    else if (METHODS.includes(method) && !ODD_PATH.test(path) && !routes.has(route)) {
      openParameters.set(...fromDeclared(contract, endpoint, declared, maker, losses))
    } else losses.note('A whole endpoint, because of its method or its path', nameOf(endpoint))
    routes.add(route)
  }
  noteRules(contract, losses)
  const all = [...shapes, ...maker.madeShapes()]
  return {
    contract: {
      ...contract,
      shapes: new Map(all.map((shape) => [shape.name, shape])),
      endpoints: [...openParameters.keys()],
      effects: contract.effects.map((effect) => withPathsAsWritten(contract, effect)),
    },
    openParameters,
  }
}

/** An effect whose `When` names each endpoint by the path that Markdown gives it. */
function withPathsAsWritten({ endpoints }: Contract, effect: Effect): Effect {
  const when = ifStated(effect.when)?.map((cause) => {
    const named = endpoints.find((endpoint) => nameOf(endpoint) === cause.endpoint)
    return named ? { ...cause, endpoint: nameOf({ ...named, path: pathOf(named) }) } : cause
  })
  return { ...effect, when: when ?? OPEN }
}

function fromDeclared(
  contract: Contract,
  endpoint: Endpoint,
  declared: Declared,
  maker: ShapeMaker,
  losses: Losses,
): [Endpoint, Row[]] {
  const name = nameOf(endpoint)
  const stem = pascalCase(declared.operationId ?? name.toLowerCase())
  const resource = resourceOf(contract, endpoint)
  const shapeFor = (schema: Schema | undefined, kind: string): Schema | undefined => {
    if (schema && resource && isRecord(resource, schema)) return { ref: resource }
    const place = { wish: `${stem}${kind}`, words: `the ${kind.toLowerCase()} of ${name}`, at: endpoint.at }
    return schema && maker.tabular(schema, place)
  }
  const payloadOf = (given: OrOpen<Payload>, schema: Schema | undefined): OrOpen<Payload> => {
    if (given.kind !== 'declared') return given
    if (schema?.ref) return { kind: 'shape', shape: schema.ref.name }
    if (schema?.items?.ref && isOpen(endpoint.does))
      return { kind: 'shape', shape: schema.items.ref.name, listed: true }
    losses.note('A body that is not an object with fields', name)
    return OPEN
  }
  const input = endpoint.request.kind === 'declared' ? shapeFor(declaredInput(endpoint), 'Request') : undefined
  const reply =
    endpoint.response.kind === 'declared' && !endpoint.templates.reply
      ? shapeFor(declaredRecord(endpoint), 'Response')
      : undefined
  const isForm = mainContent(declared.body?.content)?.mediaType.startsWith('application/x-www-form-urlencoded')
  const known = new Set(parametersOf(contract, endpoint, undefined).map((parameter) => parameter.name))
  const queries = declared.parameters.filter((parameter) => parameter.in === 'query' && !known.has(parameter.name))
  const read = queries.filter((parameter) => isRead(endpoint, parameter))
  const converted: Endpoint = {
    ...endpoint,
    path: pathOf(endpoint),
    parameters: [
      ...endpoint.parameters,
      ...read.map(({ name, schema, at }) => ({ kind: 'value', name, schema: plainType(schema), at }) as const),
    ],
    request: payloadOf(endpoint.request, input),
    response: endpoint.templates.reply ? { kind: 'none' } : payloadOf(endpoint.response, reply),
    settings: isForm ? { ...endpoint.settings, requestBodies: 'form' } : endpoint.settings,
    access: withScopesAsRoles(endpoint.access),
    description: maker.described(
      ownDescription(endpoint) ?? (isOpen(endpoint.does) ? declared.summary : undefined),
      name,
    ),
  }
  noteDeclared(contract, endpoint, declared, losses)
  return [
    converted,
    queries.flatMap((parameter) => (read.includes(parameter) ? [] : openParameter(parameter, name, losses))),
  ]
}

/** Turns alternative single scopes into roles. A caller's roles are its scopes, so `Roles` can say "any of these". */
function withScopesAsRoles(access: OrOpen<Access>): OrOpen<Access> {
  if (isOpen(access) || access.anyone) return access
  // Nobody is admitted. An empty cell would admit every known caller.
  if (access.requirements.length === 0) return OPEN
  const scopes = access.requirements.map((all) => all.flatMap(({ scopes }) => scopes))
  return access.roles.length === 0 && scopes.every(({ length }) => length === 1)
    ? { ...access, roles: [...new Set(scopes.flat())] }
    : access
}

/**
 * Whether Markdown can express how the endpoint maps to fields. There a path parameter selects by the field of its
 * name, and a member of a request sets the field of its name.
 */
function isNamedAfterFields(contract: Contract, endpoint: Endpoint): boolean {
  const { declared, path, inputFields, handler } = endpoint
  const pathFields = writtenPathFields(endpoint)
  if (!declared || !resourceOf(contract, endpoint)) return true
  const isVersion = (name: string): boolean =>
    name === 'version' && ifStated(contract.versioning.selectedBy)?.in === 'path'
  const names = parameterNames(path).map(
    (name) => pathFields.get(name) ?? (handler !== undefined || isVersion(name) ? name : undefined),
  )
  return inputFields.size === 0 && !names.includes(undefined) && new Set(names).size === names.length
}

function opened(endpoint: Endpoint, losses: Losses): Endpoint {
  losses.note('An action that needs what only OpenAPI can say, and is now "not shown"', nameOf(endpoint))
  return {
    ...endpoint,
    does: OPEN,
    selects: undefined,
    guard: undefined,
    sets: [],
    parameters: [],
    pathFields: new Map(),
    pathSteps: new Map(),
    templates: {},
  }
}

/** The path as Markdown has it, where a parameter is named after the field that it selects by. */
export const pathOf = (endpoint: Endpoint): string =>
  endpoint.path.replace(/\{([^}]*)\}/g, (_, name) => `{${writtenPathFields(endpoint).get(name) ?? name}}`)

/** Whether a body has just the fields that a record shows. It is then that resource, and needs no shape of its own. */
function isRecord(resource: Shape, schema: Schema): boolean {
  const shown = [...resource.fields.values()].filter((field) => !isHidden(field))
  const properties = propertiesOf(schema)
  return (
    shown.every(({ name }) => properties.has(name)) && [...properties.keys()].every((name) => resource.fields.has(name))
  )
}

/** Whether the endpoint's expressions read a declared parameter. If so, it is written as one that only feeds them. */
function isRead({ selects, guard, sets }: Endpoint, { name }: Parameter): boolean {
  const expressions = [ifStated(selects), ifStated(guard)?.holds, ...(ifStated(sets) ?? []).map(({ value }) => value)]
  const nodes = expressions.flatMap((expression) => (expression ? nodesIn(parseExpression(expression.text)) : []))
  return nodes.some((node) => node.kind === 'field' && node.field === name && isName(node.of, 'params'))
}

function plainType(schema: Schema): Schema {
  const { type, items = {} } = plainOf(schema)
  return type === 'array' ? { type, items: { type: plainOf(items).type } } : { type }
}

function openParameter({ name, schema, description }: Parameter, endpoint: string, losses: Losses): Row[] {
  const plain = plainType(schema)
  if (!/^[^\s&=,?][^\s&=,]*$/.test(name) || (plain.items ?? plain).type === 'object') {
    losses.note('A query parameter that is an object, or has an odd name', `${name} of ${endpoint}`)
    return []
  }
  return [
    {
      parameter: words(name),
      field: NOT_SHOWN,
      meaning: NOT_SHOWN,
      type: typeCell(plain),
      default: undefined,
      description: prose(brief(description)),
    },
  ]
}
