import type { Access } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { Declared, Parameter } from '../../model/declared.js'
import { type Endpoint, nameOf, type Payload } from '../../model/endpoints.js'
import { ifStated, isOpen, OPEN, type OrOpen } from '../../model/open.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { parameterNames } from '../../wire/path-template.js'
import { declaredInput, declaredItem, mainContent } from '../describe/declared-bodies.js'
import { parametersOf, resourceOf } from '../describe/parameters.js'
import type { Losses } from '../losses.js'
import { pascalCase } from '../names.js'
import { brief, NOT_SHOWN, prose, type Row, words } from '../tables/cell.js'
import { ownDescription } from '../tables/endpoints.js'
import { typeCell } from '../tables/resources.js'
import { ShapeMaker } from '../tables/shape-maker.js'
import { noteDeclared, noteRules } from './declared-losses.js'

/** A contract that leans on OpenAPI for nothing. */
export interface Tabular {
  readonly contract: Contract
  /** The rows of query parameters whose meaning is not shown, which the model does not hold. */
  readonly openParameters: ReadonlyMap<Endpoint, readonly Row[]>
}

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'QUERY']
const ODD_PATH = /^[^/]|[?#\s<>,;]|\}\{|\/\/|\/:|\/\.\.?(\/|$)|%(?![\da-f]{2})/i

/** Every declared body becomes a shape. A contract that was written in tables comes through as it is. */
export function tabular(contract: Contract, losses: Losses): Tabular {
  const maker = new ShapeMaker(contract, losses)
  const shapes = [...contract.shapes.values()].map((shape) => maker.tabularShape(shape))
  const openParameters = new Map<Endpoint, readonly Row[]>()
  const routes = new Set<string>()
  for (const endpoint of contract.endpoints) {
    const { declared, method, path } = endpoint
    const route = `${method} ${path.replace(/\{[^}]*\}/g, '{}')}`
    if (!declared) openParameters.set(endpoint, [])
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
    },
    openParameters,
  }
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
  const shapeFor = (schema: Schema | undefined, kind: string): Schema | undefined =>
    schema &&
    maker.tabular(schema, { wish: `${stem}${kind}`, words: `the ${kind.toLowerCase()} of ${name}`, at: endpoint.at })
  const payloadOf = (given: OrOpen<Payload>, schema: Schema | undefined): OrOpen<Payload> => {
    if (given.kind !== 'declared') return given
    if (schema?.ref) return { kind: 'shape', shape: schema.ref.name }
    if (schema?.items?.ref && isOpen(endpoint.does))
      return { kind: 'shape', shape: schema.items.ref.name, listed: true }
    losses.note('A body that is not an object with fields', name)
    return OPEN
  }
  const input =
    endpoint.request.kind === 'declared' ? shapeFor(declaredInput(endpoint, declared), 'Request') : undefined
  const reply =
    endpoint.response.kind === 'declared' ? shapeFor(declaredItem(endpoint, declared), 'Response') : undefined
  const isForm = mainContent(declared.body?.content)?.mediaType.startsWith('application/x-www-form-urlencoded')
  const known = new Set(parametersOf(contract, endpoint, undefined).map((parameter) => parameter.name))
  const queries = declared.parameters.filter((parameter) => parameter.in === 'query' && !known.has(parameter.name))
  const converted: Endpoint = {
    ...endpoint,
    ...withFieldNames(contract, endpoint, losses),
    request: payloadOf(endpoint.request, input),
    response: payloadOf(endpoint.response, reply),
    settings: isForm ? { ...endpoint.settings, requestBodies: 'form' } : endpoint.settings,
    access: withScopesAsRoles(endpoint.access),
    description: maker.described(
      ownDescription(endpoint) ?? (isOpen(endpoint.does) ? declared.summary : undefined),
      name,
    ),
  }
  noteDeclared(contract, endpoint, declared, losses)
  return [converted, queries.flatMap((parameter) => openParameter(parameter, name, losses))]
}

/** A caller's roles are its scopes, so `Roles` can say "any one of these scopes". */
function withScopesAsRoles(access: OrOpen<Access>): OrOpen<Access> {
  if (isOpen(access) || access.anyone) return access
  // Nobody is admitted. An empty cell would admit every known caller.
  if (access.requirements.length === 0) return OPEN
  const scopes = access.requirements.map((all) => all.flatMap(({ scopes }) => scopes))
  return access.roles.length === 0 && scopes.every(({ length }) => length === 1)
    ? { ...access, roles: [...new Set(scopes.flat())] }
    : access
}

/** In Markdown a path parameter selects by the field of its name. Where that cannot be arranged, the action is open. */
function withFieldNames(contract: Contract, endpoint: Endpoint, losses: Losses): Partial<Endpoint> {
  const { path, pathFields, handler } = endpoint
  if (!resourceOf(contract, endpoint)) return {}
  const isVersion = (name: string): boolean =>
    name === 'version' && ifStated(contract.versioning.selectedBy)?.in === 'path'
  const names = parameterNames(path)
  const fields = names.map(
    (name) => pathFields.get(name) ?? (handler !== undefined || isVersion(name) ? name : undefined),
  )
  const fits = !fields.includes(undefined) && new Set(fields).size === fields.length
  if (fits && endpoint.inputFields.size === 0)
    return { path: path.replace(/\{([^}]*)\}/g, (_, name) => `{${pathFields.get(name) ?? name}}`) }
  losses.note('An action whose path parameters or request members are not named after fields', nameOf(endpoint))
  return { does: OPEN, selects: undefined, guard: undefined, sets: [], parameters: [], templates: {} }
}

function openParameter({ name, schema, description }: Parameter, endpoint: string, losses: Losses): Row[] {
  const { type, items } = flatten(schema)
  const inner = items && flatten(items).type
  if (!/^[^\s&=,?][^\s&=,]*$/.test(name) || type === 'object' || inner === 'object') {
    losses.note('A query parameter that is an object, or has an odd name', `${name} of ${endpoint}`)
    return []
  }
  const cell = typeCell(type === 'array' ? { items: { type: inner } } : { type })
  return [
    {
      parameter: words(name),
      field: NOT_SHOWN,
      meaning: NOT_SHOWN,
      type: cell,
      default: undefined,
      description: prose(brief(description)),
    },
  ]
}
