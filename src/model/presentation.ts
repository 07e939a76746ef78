import { entriesOf, isObject, type JsonObject, own } from '../base/json.js'
import type { Position } from '../base/position.js'

/** How the bodies that OpenAPI declares for a resource differ from its stored records. Only `x-ninefold` says this. */
export interface Presentation {
  readonly nesting?: Nesting
  /** The members that hold the record's own address. One may lie inside another, as `links.self` does. */
  readonly links: readonly string[]
  /** The members that show other records, by their names. */
  readonly embeds: ReadonlyMap<string, Embed>
}

export const AS_STORED: Presentation = { links: [], embeds: new Map() }

/** Fields that a body may have inside one member, as JSON:API has them in `attributes`. */
export interface Nesting {
  readonly holder: string
  readonly fields: ReadonlySet<string>
}

export interface Embed {
  readonly resource: string
  /** The field of this record that holds the other's id, a list of ids, or an object with the id. */
  readonly by?: string
  /** In place of `by`: the field of the others that holds this record's id. */
  readonly whose?: string
  /** Whether it is shown without being asked for. */
  readonly always: boolean
  /** With `whose`: whether deleting this record deletes those, or clears their field. Otherwise they stay as they are. */
  readonly onDelete?: 'cascade' | 'detach'
  readonly at: Position
}

/** A body with the nested fields beside its other members, as a record has them. */
export function unnested(nesting: Nesting | undefined, body: JsonObject): JsonObject {
  const inner = nesting && own(body, nesting.holder)
  if (!nesting || !isObject(inner)) return body
  const { holder, fields } = nesting
  const others = entriesOf(inner).filter(([name]) => !fields.has(name))
  return Object.fromEntries([
    ...entriesOf(inner).filter(([name]) => fields.has(name)),
    ...entriesOf(body).filter(([name]) => name !== holder),
    ...(others.length > 0 ? [[holder, Object.fromEntries(others)] as const] : []),
  ])
}

/** The reverse of `unnested`. */
export function nested({ holder, fields }: Nesting, record: JsonObject): JsonObject {
  const inner = own(record, holder)
  const members = entriesOf(record)
  return Object.fromEntries([
    ...members.filter(([name]) => !fields.has(name)),
    [holder, { ...(isObject(inner) && inner), ...Object.fromEntries(members.filter(([name]) => fields.has(name))) }],
  ])
}
