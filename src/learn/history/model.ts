import type { Json, JsonObject } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import type { Observation, Route } from '../traffic/observation.js'

/** A kind of record that the traffic shows. */
export interface Resource {
  readonly name: string
  readonly uses: Use[]
  /** The member that tells its records apart across the whole service, if there is one. */
  id: string | undefined
  /** The resource below whose path its records are created. */
  parent: Resource | undefined
  /** In the order in which they were first seen. */
  readonly records: Tracked[]
  readonly references: Reference[]
}

/**
 * What a route does with a resource's records. An `action` is any other write to one record. A `part` reads or
 * writes one of its members, as `/issues/1/labels` does. An `aspect` reads something else about it, such as a count.
 */
export type Action = 'create' | 'list' | 'read' | 'update' | 'put' | 'delete' | 'action' | 'part' | 'aspect'

export interface Use {
  readonly route: Route
  readonly resource: Resource
  action: Action
  /** Where the reply has the record or the list. It is undefined if the reply shows none. */
  readonly shownAt: Path | undefined
  /** Where the request has the record's members. */
  readonly sentAt: Path
  /** The address of the record that the route works on. A `create` and a `list` have none. */
  readonly own: Address | undefined
  /** The address of another record with which the path starts. */
  readonly outer: Address | undefined
  /** For a `part`, the member's name. */
  readonly member?: string
}

/** The start of a path that names one record, such as `/repos/{}/{}`. */
export interface Address {
  readonly pattern: string
  readonly resource: Resource
  /** How many parameters it has. */
  readonly length: number
  /** The member that its last parameter holds. A record that is the only one at its path has none. */
  readonly key: string | undefined
  /** Another member that the same parameter may hold, as a path may take a name or an id. */
  readonly alias?: string
  outer: Address | undefined
}

/** A field that holds the id of another record, or a list of ids. */
export interface Reference {
  readonly field: string
  readonly target: Resource
  readonly isList: boolean
  /** Whether it is the record's parent, and is in no reply or request. */
  readonly isHidden: boolean
  /** Whether requests send the id where replies show the record. */
  readonly isExpanded: boolean
}

/** A record as one reply showed it. */
export interface Sighting {
  readonly record: Tracked
  readonly seen: Observation
  readonly value: JsonObject
  /** The route's use. It is undefined for a record inside another. */
  readonly use: Use | undefined
}

/** A request that wrote to a record, and succeeded. */
export interface Write {
  readonly record: Tracked
  readonly seen: Observation
  readonly use: Use
  readonly sent: JsonObject
}

/** One record of the real service, followed through the traffic. */
export interface Tracked {
  readonly resource: Resource
  parent: Tracked | undefined
  /** It is undefined for a record that was there before, or that came with another. */
  readonly created: Observation | undefined
  readonly first: Observation
  deleted: Observation | undefined
  /** The times for which it was deleted, and the exchanges that brought it back. */
  readonly absences: (readonly [deleted: Observation, restored: Observation])[]
  readonly sightings: Sighting[]
  readonly writes: Write[]
  /** The members that only paths have shown. */
  readonly inPath: Record<string, Json>
}

export const usesOf = ({ uses }: Resource, ...actions: Action[]): Use[] =>
  uses.filter(({ action }) => actions.includes(action))

export const isCreated = (resource: Resource): boolean => usesOf(resource, 'create', 'put').length > 0

/** A record, its parent, and so on. */
export const lineOf = (record: Tracked | undefined): Tracked[] => (record ? [record, ...lineOf(record.parent)] : [])

/** The exchange in which a record came to be. One that appeared below a new parent came with that parent. */
export const birthOf = (record: Tracked): Observation | undefined =>
  lineOf(record).find(({ created }) => created)?.created

/** Whether a record existed when the exchange at `index` had ended. */
export const isAlive = (record: Tracked, index: number): boolean =>
  (birthOf(record)?.index ?? -1) <= index &&
  lineOf(record).every(
    ({ deleted, absences }) =>
      (!deleted || deleted.index > index) && !absences.some(([from, to]) => from.index <= index && index < to.index),
  )
