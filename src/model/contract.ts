import type { Authentication } from './authentication.js'
import type { Effect } from './effects.js'
import type { Endpoint } from './endpoints.js'
import type { Errors } from './errors.js'
import type { Events } from './events.js'
import type { Limits } from './limits.js'
import type { Part, PartName } from './parts.js'
import { isResource, type Resource, type Shape } from './resources.js'
import type { Schema } from './schema.js'
import type { StateMachine } from './states.js'
import type { Versioning } from './versioning.js'

/**
 * A contract, whichever form it was written in. It is read-only. If it loaded without errors, every name in it (a
 * shape, field, state, move, role, code or version) is known and every expression has been checked.
 */
export interface Contract {
  readonly title: string
  readonly file: string
  /** What comes before every endpoint's path: empty, or with a leading slash and no trailing one. */
  readonly basePath: string
  readonly parts: Readonly<Record<PartName, Part>>
  /** Resources and other shapes, by name. */
  readonly shapes: ReadonlyMap<string, Shape>
  /** By resource. */
  readonly machines: ReadonlyMap<string, StateMachine>
  readonly endpoints: readonly Endpoint[]
  /** In the order written, which is the order in which they happen. */
  readonly effects: readonly Effect[]
  readonly authentication: Authentication
  readonly events: Events
  readonly errors: Errors
  readonly limits: Limits
  readonly versioning: Versioning
}

export const resourcesOf = ({ shapes }: Contract): Resource[] => [...shapes.values()].filter(isResource)

export function shapeNamed({ shapes }: Contract, name: string): Shape {
  const shape = shapes.get(name)
  if (!shape) throw new Error(`the contract has no shape ${name}`)
  return shape
}

export function resourceNamed(contract: Contract, name: string): Resource {
  const shape = shapeNamed(contract, name)
  if (!isResource(shape)) throw new Error(`${name} is not a resource`)
  return shape
}

/** The shape that a field's type names, if it names one. */
export const shapeOf = ({ shapes }: Contract, { ref }: Schema): Shape | undefined =>
  ref && !ref.declared ? shapes.get(ref.name) : undefined
