import { hash } from 'node:crypto'
import { type Json, stringifyJson } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Field, Shape } from '../../model/resources.js'
import type { Definition } from '../../model/schema.js'
import { layoutOf } from '../layout.js'

/**
 * Digests of what a node of this contract takes for granted about records and who may see them. It can serve beside a
 * node of another contract that has all the same ones. So endpoints, indexes and plain fields have one each, and may be
 * added; all that would bind the writes of an older node shares one.
 */
export function assumptionsOf(contract: Contract): string[] {
  const { shapes, machines, endpoints, authentication, events, versioning, limits } = contract
  const fields = [...shapes.values()].flatMap((shape) => [...shape.fields.values()].map((field) => ({ shape, field })))
  const binding = [
    fields.filter(({ shape, field }) => !isPlain(shape, field)).map(({ shape, field }) => [shape.name, field]),
    [...shapes.values()].flatMap(({ name, mustHold, visibleIf }) =>
      [...mustHold, ...visibleIf].map((rule) => [name, rule]),
    ),
    machines,
    authentication.schemes,
    events.rules.map(({ type, when, onlyIf }) => [type, when, onlyIf]),
    [events.body, events.signature, events.version, events.stream !== undefined, limits.eventsKept?.value],
    versioning.changes,
    ...(authentication.accounts ? [{ ...authentication.accounts, attempts: undefined }] : []),
    ...contract.effects,
  ]
  return digestsOf([
    binding,
    ...[...shapes.values()].map(({ name, extensible }) => [name, extensible]),
    ...fields.map(({ shape, field }) => [shape.name, field]),
    ...endpoints.map(
      ({ method, path, does, request, response, access, selects, guard, sets, handler, pathFields, pathSteps }) => [
        [method, path, [...pathFields, ...pathSteps], does, handler],
        [request, response, access, selects, guard, sets],
      ],
    ),
    ...endpoints.filter(({ settings }) => settings.acrossTenants).map(({ method, path }) => [method, path]),
    ...layoutOf(contract).flatMap(({ name, keys, indexes, acrossTenants = [] }) => [
      ...acrossTenants.map((key) => [name, 'across tenants', key]),
      ...keys.map(({ searched, ...key }) => [name, key]),
      ...keys.filter(({ searched }) => searched).map((key) => [name, key]),
      ...indexes.map((index) => [name, index]),
    ]),
  ])
}

/** Whether a node that does not know the field can safely keep its value unchanged, and show it. */
function isPlain(
  { extensible }: Shape,
  { schema, required, rules, unique, serverSets, fill, default: preset }: Field,
): boolean {
  const { type, nullable, reference } = schema.items ?? schema
  const isScalar = type !== undefined && type !== 'object' && type !== 'array' && reference === undefined
  const isFree = !required && rules.size === 0 && !unique && serverSets === undefined && !fill && preset === undefined
  return isScalar && isFree && !nullable && !schema.nullable && !extensible
}

/** The members of the model that only say where or why something is written. */
const INCIDENTAL = new Set(['at', 'description', 'title', 'examples', 'deprecated'])

/** The members of the model that hold a user's JSON, whose own members may have any name. */
const VERBATIM = new Set(['default', 'enum', 'json'])

/** A digest of what each part of the model means, and one for each named schema that they lead to. */
function digestsOf(parts: readonly unknown[]): string[] {
  const queue = [...parts]
  const named = new Set<string>()
  const meaning = (key: string, value: unknown): unknown => {
    if (INCIDENTAL.has(key)) return undefined
    if (VERBATIM.has(key) && value !== undefined) return stringifyJson(value as Json)
    if (typeof value === 'bigint') return String(value)
    if (value instanceof Map || value instanceof Set) return [...value]
    if (!isDefinition(value)) return value
    // The fields of a shape are parts already.
    if (value.declared && !named.has(value.name)) {
      named.add(value.name)
      queue.push([value.name, value.schema])
    }
    return value.name
  }
  const digests: string[] = []
  for (const part of queue) digests.push(hash('sha256', JSON.stringify(part, meaning), 'base64').slice(0, 16))
  return digests
}

const isDefinition = (value: unknown): value is Definition =>
  typeof value === 'object' && value !== null && 'name' in value && 'schema' in value && !('rules' in value)
