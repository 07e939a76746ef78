import { innermost, withInnermost } from '../../load/tables/field-type.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { INTEGER_FORMATS, TEXT_FORMATS } from '../../schema/formats.js'
import { validate } from '../../schema/validate.js'
import { SCHEMA_CHANGES, type SchemaChange } from '../catalogue.js'
import { SchemaWalk } from '../wire/schema-walk.js'
import { valuesOf } from '../wire/values.js'
import { listed, quoted, quotedValue } from '../wording.js'

/** Why some value that `from` allows may not fit `to`, in words that follow a field's name. Null is left aside. */
export function misfits(from: Schema, to: Schema): string[] {
  const lost = valuesOf(from)?.filter((value) => validate(to, value).length > 0)
  if (lost) return lost.length > 0 ? [`cannot be ${listed(lost.map(quotedValue))}`] : []
  const reasons = new Set<string>()
  const walk = new SchemaWalk(({ steps }, [kind, predicate]) => {
    if (narrows(kind, from, to))
      reasons.add(steps.length > 0 ? `${predicate}, at ${quoted(steps.join('.'))}` : predicate)
  })
  // A record keeps the members that travel in either direction.
  for (const direction of ['request', 'reply'] as const) {
    const trail = { part: 'resources', direction, within: '', root: { words: '' }, steps: [] } as const
    walk.compare({ ...asChecked(from), nullable: true }, { ...asChecked(to), nullable: true }, trail)
  }
  return [...reasons]
}

function narrows(kind: SchemaChange, from: Schema, to: Schema): boolean {
  if (kind === 'default-changed') return false
  // A member that was not named may have held anything.
  if (kind === 'field-added') return !isClosed(from)
  if (kind === 'field-removed') return isClosed(to)
  return SCHEMA_CHANGES[kind].breaks.includes('request')
}

const isClosed = (schema: Schema): boolean => flatten(innermost(schema)).additionalProperties === false

const LENGTHS: ReadonlyMap<string, number> = new Map([
  ['uuid', 36],
  ['date', 10],
])

/** A schema as the validator takes it: without a format that it does not know, and with the length that one fixes. */
const asChecked = (schema: Schema): Schema =>
  withInnermost(schema, (inner) => {
    const { format = '', minLength = 0, maxLength = Number.POSITIVE_INFINITY } = inner
    const length = LENGTHS.get(format)
    if (length !== undefined)
      return { ...inner, minLength: Math.max(minLength, length), maxLength: Math.min(maxLength, length) }
    return TEXT_FORMATS.has(format) || INTEGER_FORMATS.has(format) ? inner : { ...inner, format: undefined }
  })
