import type { Document } from './document.js'
import type { Draft } from './draft/draft.js'
import type { Entity } from './resources/entity.js'
import type { Keys } from './resources/keys.js'
import type { Shape } from './resources/naming.js'
import type { Use } from './resources/uses.js'
import type { Route } from './routes/route.js'

/** A resource of the document, with the fields by which its paths find records. */
export interface Resource extends Entity, Keys {}

/** An endpoint whose path and method say what it does. */
export interface Endpoint extends Use {
  readonly resource: Resource
  /** As the draft names it: `GET /orders/{id}`, with each parameter named after its field. */
  readonly name: string
}

/** What the readers of the nine parts share: the document, what is known of it, and the draft that they add to. */
export interface Service {
  readonly document: Document
  readonly draft: Draft
  readonly resources: readonly Resource[]
  /** The shapes that are no resource. */
  readonly others: readonly Shape[]
  readonly endpoints: ReadonlyMap<Route, Endpoint>
}

export const endpointsOf = ({ endpoints }: Service, { uses }: Resource, ...kinds: Use['kind'][]): Endpoint[] =>
  uses.flatMap(({ route, kind }) => (kinds.length === 0 || kinds.includes(kind) ? (endpoints.get(route) ?? []) : []))
