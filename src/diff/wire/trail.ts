import { isFieldSchema, isShapeView } from '../../emit/describe/views.js'
import type { Unwrapped } from '../../emit/plain-schema.js'
import type { Schema } from '../../model/schema.js'
import type { Direction } from '../catalogue.js'
import { type Site, sideWith } from '../changes.js'
import { quoted } from '../wording.js'

/** The path by which a comparison reached a value. It says what to call the value and where it is written. */
export interface Trail extends Site {
  readonly direction: Direction
  /** `requests`, `replies`, `events` or `errors`. */
  readonly within: string
  /** What the steps start from: a named schema, or words such as `the body`. */
  readonly root: { readonly name: string } | { readonly words: string }
  readonly steps: readonly string[]
  /** The field that the value is, or is in, by its newest name. */
  readonly field?: string
  /** Whether it is the `Unknown fields` setting that closes this object, so that a change is reported there. */
  readonly closedBySetting?: boolean
  /** How the value is written, where that is not JSON. A parameter or a form is `text`. */
  readonly medium?: 'text' | 'xml'
  /** Whether the value is a member of an object, and not a whole message or an item. */
  readonly isMember?: boolean
  /** The members of this object that have been compared already, because they stand beside its alternatives. */
  readonly compared?: ReadonlySet<string>
}

const isIndex = (step: string): boolean => /^\[\d*\]$/.test(step)

/** Extends a trail by one step: a member's name, `[]` or `[0]` for an item, or `*` for a value of a map. */
export const trailTo = (trail: Trail, step: string): Trail => ({
  ...trail,
  steps: [...trail.steps, step],
  field: step === '[]' || step === '*' ? trail.field : undefined,
  closedBySetting: false,
  compared: undefined,
  isMember: !isIndex(step),
})

/** Moves a trail to a pair of schemas. A side that lacks the value keeps the position of what would hold it. */
export function trailAt(trail: Trail, before: Schema | undefined, after: Schema | undefined): Trail {
  // Within a field, the field's row is the place.
  if (trail.field !== undefined) return trail
  const field = [before, after].find((side) => side && isFieldSchema(side))
  return {
    ...trail,
    old: before?.at ?? trail.old,
    new: after?.at ?? trail.new,
    knownBy: sideWith(before, after),
    field: field && isFieldSchema(field) ? field.field : undefined,
  }
}

/** Restarts a trail inside a named schema, since a change there is written there, whichever endpoint leads to it. */
export function trailInto(trail: Trail, before: Unwrapped, after: Unwrapped): Trail {
  const [old, fresh] = [before.definition, after.definition]
  if (!old || !fresh) return trailAt(trail, before.schema, after.schema)
  const isView = isShapeView(fresh)
  // Where an endpoint names another shape, it is the endpoint that was edited.
  const isSwapped = isView && isShapeView(old) && old.shape.name !== fresh.shape.name
  return {
    ...trail,
    part: isSwapped || trail.part === 'errors' ? trail.part : 'resources',
    endpoint: isSwapped ? trail.endpoint : undefined,
    root: { name: isView ? fresh.shape.name : fresh.name },
    steps: [],
    field: undefined,
    closedBySetting: isView && isShapeView(old),
    old: before.schema.at ?? trail.old,
    new: after.schema.at ?? trail.new,
  }
}

export function subjectOf({ root, steps }: Trail): string {
  const path = steps.map((step) => (isIndex(step) ? step : `.${step}`)).join('')
  if ('name' in root) return quoted(`${root.name}${path}`)
  return path === '' ? root.words : `${quoted(path.replace(/^\./, ''))} of ${root.words}`
}
