import type { Contract } from '../model/contract.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import type { ErrorRule } from '../model/errors.js'
import { ifStated } from '../model/open.js'
import type { Field, Shape } from '../model/resources.js'
import { membersIn } from '../model/versions.js'
import { Changes } from './changes.js'
import { Names } from './names.js'
import { type Pairing, pairUp } from './pairing.js'

/** The state of one diff: the two contracts, how their endpoints and shapes pair up, and the changes found so far. */
export interface Comparison {
  readonly before: Contract
  readonly after: Contract
  /** The current time, for telling whether a sunset has passed. */
  readonly now: number
  readonly endpoints: Pairing<Endpoint>
  readonly shapes: Pairing<Shape>
  readonly names: Names
  readonly changes: Changes
}

export function comparisonOf(before: Contract, after: Contract, now: number): Comparison {
  const endpoints = pairEndpoints(before, after)
  const shapes = pairShapes(before, after, endpoints)
  const errors = pairErrors(before.errors.rules, after.errors.rules)
  return {
    before,
    after,
    now,
    endpoints,
    shapes,
    names: new Names(shapes, (pair) => pairFields({ before, after }, pair), errors),
    changes: new Changes({ old: before.file, new: after.file }),
  }
}

export const addressOf = (contract: Contract, { declared, path }: Endpoint): string =>
  `${declared?.basePath ?? contract.basePath}${path}`

/** Removes the names of a path's parameters, which are not on the wire. */
export const unnamed = (path: string): string => path.replace(/\{[^}]*\}/g, '{}')

function pairEndpoints(before: Contract, after: Contract): Pairing<Endpoint> {
  const address = (endpoint: Endpoint, isBefore: boolean): string =>
    `${endpoint.method} ${addressOf(isBefore ? before : after, endpoint)}`
  return pairUp(
    before.endpoints,
    after.endpoints,
    address,
    (endpoint, isBefore) => unnamed(address(endpoint, isBefore)),
    (endpoint) => unnamed(nameOf(endpoint)),
  )
}

const heirIn = ({ shapes }: Contract, former: string): string | undefined =>
  [...shapes.values()].find(({ formerNames }) => formerNames?.some(({ name }) => name === former))?.name

/** Pairs shapes by name, by `Renamed from`, or else by an endpoint that acts on both. */
function pairShapes(before: Contract, after: Contract, endpoints: Pairing<Endpoint>): Pairing<Shape> {
  const newNames = new Map(
    endpoints.pairs.flatMap(([{ does: old }, { does: fresh }]) =>
      'resource' in old && 'resource' in fresh ? [[old.resource, fresh.resource]] : [],
    ),
  )
  return pairUp(
    before.shapes.values(),
    after.shapes.values(),
    ({ name }) => name,
    ({ name }, isBefore) => (isBefore ? heirIn(after, name) : name),
    ({ name }, isBefore) => (isBefore ? name : heirIn(before, name)),
    ({ name }, isBefore) => (isBefore ? newNames.get(name) : name),
  )
}

/** Pairs the fields of two shapes by name. A field that a new version renames is still the same field. */
export function pairFields(
  { before, after }: Pick<Comparison, 'before' | 'after'>,
  [old, fresh]: readonly [Shape, Shape],
): Pairing<Field> {
  const shared = before.versioning.versions.at(-1)?.name ?? ifStated(after.versioning.defaultVersion)
  const isKnown = after.versioning.versions.some(({ name }) => name === shared)
  const members = membersIn(after, fresh, isKnown ? shared : undefined)
  const oldNames = new Map([...members].flatMap(([name, member]) => ('field' in member ? [[member.field, name]] : [])))
  return pairUp(old.fields.values(), fresh.fields.values(), (field, isBefore) =>
    isBefore ? field.name : oldNames.get(field),
  )
}

export const pairErrors = (before: readonly ErrorRule[], after: readonly ErrorRule[]): Pairing<ErrorRule> =>
  pairUp(
    before,
    after,
    ({ condition }) => condition,
    ({ condition, code }) => (condition ? undefined : ifStated(code)),
    ({ condition, description }) => (condition ? undefined : description),
  )
