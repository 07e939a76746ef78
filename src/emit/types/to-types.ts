import { basename } from 'node:path'
import { groupBy } from '../../base/group-by.js'
import { remember } from '../../base/memo.js'
import { handledMovesOf } from '../../model/consequences.js'
import { type Contract, resourcesOf, shapeNamed } from '../../model/contract.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { CONDITIONS } from '../../model/errors.js'
import { ifStated } from '../../model/open.js'
import { isResource, type Resource, type Shape } from '../../model/resources.js'
import { describeEvent, eventsByType } from '../describe/describe-event.js'
import { errorDefinition } from '../describe/error-replies.js'
import { type Use, viewOf } from '../describe/views.js'
import { type EndpointTypes, endpointTypes } from './endpoint-types.js'
import { declaration, literal, objectType, union } from './syntax.js'
import { TypeWriter } from './type-writer.js'

/** A TypeScript module that imports nothing: the contract's shapes and events, and `Contract` for its handlers. */
export function toTypes(contract: Contract): string {
  const writer = new TypeWriter(['Contract', 'Error'])
  const shapes = [...contract.shapes.values()]
  // The shapes choose their names first.
  for (const shape of shapes) writer.nameOf(viewOf(contract, shape, { use: 'reply' }))
  for (const shape of shapes) for (const use of usesOf(shape)) viewName(contract, shape, use, writer)
  const unions = [...stateUnions(contract, writer), ...eventBodies(contract, writer), ...errorBody(contract, writer)]
  const roles = contract.authentication.roles.map(({ name }) => literal(name))
  if (roles.length > 0) unions.push(declaration(writer.freeName('Role'), union(roles)))
  const whole = declaration('Contract', contractType(contract, writer), 'For `defineHandlers<Contract>(…)`.')
  const heading = `// Written by \`ninefold export --to types\` from ${literal(basename(contract.file))}. Edit that file, not this one.`
  return `${[heading, ...writer.declarations(), ...unions, whole].join('\n\n')}\n`
}

const usesOf = (shape: Shape): Use[] => (isResource(shape) ? ['stored', 'whole', 'patch'] : ['whole'])

const viewName = (contract: Contract, shape: Shape, use: Use, writer: TypeWriter): string =>
  writer.nameOf(viewOf(contract, shape, { use }))

function stateUnions({ machines }: Contract, writer: TypeWriter): string[] {
  return [...machines.values()].map(({ resource, states }) =>
    declaration(writer.freeName(`${resource} state`), union(states.map(literal))),
  )
}

function eventBodies(contract: Contract, writer: TypeWriter): string[] {
  const bodies = [...eventsByType(contract)].flatMap(([type, rules]) => {
    const schema = describeEvent(contract, rules).body?.content[0]?.schema
    return schema ? [{ name: writer.freeName(`${type} event`), schema, about: rules[0].description }] : []
  })
  if (bodies.length === 0) return []
  return [
    ...bodies.map(({ name, schema, about }) => declaration(name, writer.typeOf(schema), about)),
    declaration(writer.freeName('EventBody'), union(bodies.map(({ name }) => name))),
  ]
}

function errorBody(contract: Contract, writer: TypeWriter): string[] {
  const body = ifStated(contract.errors.body)
  return body ? [declaration(writer.freeName('ErrorBody'), writer.typeOf(errorDefinition(contract, body).schema))] : []
}

const record = (types: Readonly<Record<string, string>>): string =>
  objectType(Object.entries(types).map(([name, type]) => ({ name, type })))

function contractType(contract: Contract, writer: TypeWriter): string {
  const types = new Map(contract.endpoints.map((endpoint) => [endpoint, endpointTypes(contract, endpoint, writer)]))
  const endpoints = new Map(
    [...types].map(([one, of]) => [nameOf(one), { type: record({ ...of }), about: one.description }]),
  )
  const rules = [contract, ...contract.endpoints].flatMap(({ errors }) => errors.rules)
  const codes = rules.flatMap(({ code }) => ifStated(code) ?? [])
  return record({
    resources: objectType(
      resourcesOf(contract).map((one) => ({ name: one.name, type: resourceType(contract, one, writer) })),
    ),
    handlers: handlersType(contract, types, writer),
    ...(handledMovesOf(contract).length > 0 && { moveHandlers: moveHandlersType(contract, writer) }),
    endpoints: objectType([...endpoints].map(([name, member]) => ({ name, ...member }))),
    error: union([...Object.keys(CONDITIONS), ...codes].map(literal)),
    event: union(contract.events.rules.map(({ type }) => literal(type))),
    role: union(contract.authentication.roles.map(({ name }) => literal(name))),
  })
}

function resourceType(contract: Contract, resource: Resource, writer: TypeWriter): string {
  const moves = contract.machines.get(resource.name)?.transitions.map(({ move }) => move) ?? []
  return record({
    record: viewName(contract, resource, 'stored', writer),
    input: viewName(contract, resource, 'whole', writer),
    patch: viewName(contract, resource, 'patch', writer),
    id: writer.typeOf(resource.id.schema),
    move: union(moves.filter((move) => move !== 'create' && move !== 'update').map(literal)),
  })
}

/** The type of each handler. One that several endpoints name gets the union of what they may give it. */
function handlersType(contract: Contract, types: ReadonlyMap<Endpoint, EndpointTypes>, writer: TypeWriter): string {
  const handlers = new Map<string, (EndpointTypes & { self: string })[]>()
  for (const [endpoint, of] of types) {
    if (endpoint.handler === undefined) continue
    const resource = resourceOf(contract, endpoint)
    const self = resource ? viewName(contract, resource, 'stored', writer) : 'never'
    remember(handlers, endpoint.handler, () => []).push({ ...of, self })
  }
  const members = [...handlers].map(([name, uses]) => {
    const any = (key: keyof EndpointTypes | 'self'): string => union(uses.map((use) => use[key]))
    return {
      name,
      type: record({ input: any('input'), params: any('params'), reply: any('reply'), self: any('self') }),
    }
  })
  return objectType(members)
}

/** For each handler of a move, the type of the records that it is given. */
function moveHandlersType(contract: Contract, writer: TypeWriter): string {
  return objectType(
    [...groupBy(handledMovesOf(contract), ({ handler }) => handler)].map(([name, uses]) => ({
      name,
      type: union(uses.map(({ resource }) => viewName(contract, shapeNamed(contract, resource), 'stored', writer))),
    })),
  )
}
