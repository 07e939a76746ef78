import type { WireParameter } from '../../emit/describe/described.js'
import type { Body } from '../../model/declared.js'
import type { Schema } from '../../model/schema.js'
import { type Changes, type Site, sideWith } from '../changes.js'
import { quoted } from '../wording.js'
import type { SchemaWalk } from './schema-walk.js'
import type { Trail } from './trail.js'

/** Where two messages are being compared, and where the differences go. */
export interface Wire extends Omit<Trail, 'root' | 'steps'> {
  readonly changes: Changes
  readonly walk: SchemaWalk
}

type Placed = Pick<Body, 'at'>

export const siteOf = ({ part, endpoint, old, new: fresh }: Wire, before?: Placed, after?: Placed): Site => ({
  part,
  endpoint,
  old: before?.at ?? old,
  new: after?.at ?? fresh,
  knownBy: sideWith(before, after),
})

/** Compares the schemas of two bodies, parameters or headers, which `words` name. */
export function compareSchemas(
  wire: Wire,
  words: string,
  before: Placed & { schema?: Schema },
  after: Placed & { schema?: Schema },
): void {
  const { direction, within, medium, walk } = wire
  const trail = { ...siteOf(wire, before, after), direction, within, medium, root: { words }, steps: [] }
  if (before.schema || after.schema) walk.compareWhole(before.schema ?? {}, after.schema ?? {}, trail)
}

export const showParameter = (parameter: WireParameter): string =>
  `the ${parameter.in === 'header' || parameter.in === 'cookie' ? parameter.in : `${parameter.in} parameter`} ${quoted(parameter.name)}`
