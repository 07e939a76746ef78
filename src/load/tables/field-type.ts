import { suggest } from '../../base/nearest.js'
import { FILE } from '../../model/files.js'
import type { Definition, Schema } from '../../model/schema.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, sliceCell } from './cell.js'
import { keyOf } from './words.js'

/** The names that a type may use, besides the language's own. */
export interface TypeNames {
  readonly report: Report
  shapeNames(): Iterable<string>
  definition(name: string): Definition | undefined
  /** The type `X id`. */
  reference(resource: Cell): Schema | undefined
}

const SPELLINGS: readonly [Schema, ...string[]][] = [
  [{ type: 'string' }, 'string', 'str', 'text'],
  [{ type: 'integer' }, 'integer', 'int', 'long'],
  [{ type: 'number' }, 'number', 'float', 'double', 'decimal'],
  [{ type: 'boolean' }, 'boolean', 'bool'],
  [{ type: 'object' }, 'object'],
  [FILE, 'file'],
  [{ type: 'integer', format: 'int32' }, 'int32'],
  [{ type: 'integer', format: 'int64' }, 'int64'],
  [{ type: 'string', format: 'date-time' }, 'datetime', 'timestamp'],
  [{ type: 'string', format: 'date' }, 'date'],
  [{ type: 'string', format: 'uuid' }, 'uuid'],
  [{ type: 'string', format: 'email' }, 'email'],
  [{ type: 'string', format: 'uri' }, 'uri', 'url'],
]

const PLAIN_TYPES = new Map(SPELLINGS.flatMap(([schema, ...words]) => words.map((word) => [word, schema])))

/**
 * The spellings of types that wrap another, which is the pattern's one group. The first that fits wins: `list of T or
 * null` is a list, or null.
 */
const WRAPPERS: readonly [RegExp, (inner: Schema) => Schema][] = [
  [/^(.+?)(?: or null| ?\| ?null|, nullable| \(nullable\))$/di, (inner) => ({ ...inner, nullable: true })],
  [/^nullable (.+)$/di, (inner) => ({ ...inner, nullable: true })],
  [/^(?:list|array) of (.+)$/di, (items) => ({ type: 'array', items })],
  [/^map of (.+)$/di, (values) => ({ type: 'object', additionalProperties: values })],
  [/^(?:list|array) ?[<[(](.+)[>\])]$/di, (items) => ({ type: 'array', items })],
  [/^(?:map|record) ?<(?:string, ?)?(.+)>$/di, (values) => ({ type: 'object', additionalProperties: values })],
  [/^(.+)\[\]$/d, (items) => ({ type: 'array', items })],
  [/^\[(.+)\]$/d, (items) => ({ type: 'array', items })],
  [/^\((.+)\)$/d, (inner) => inner],
]

const DEEPEST = 16

export function readType(names: TypeNames, cell: Cell, depth = 0): Schema | undefined {
  const { text, at } = cell
  const ref = names.definition(text)
  if (ref) return { ref }
  if (depth > DEEPEST)
    return names.report.add('bad-value', at, 'This type is nested too deeply.', 'Give the inner part a shape.')
  for (const [spelling, wrap] of WRAPPERS) {
    const [from, to] = spelling.exec(text)?.indices?.[1] ?? []
    if (from === undefined) continue
    const inner = readType(names, sliceCell(cell, from, to), depth + 1)
    return inner && wrap(inner)
  }
  const resource = /^(.+) ids?$/i.exec(text)?.[1]
  if (resource) return names.reference(sliceCell(cell, 0, resource.length))
  const singular = depth > 0 ? text.replace(/s$/, '') : text
  const plural = names.definition(singular)
  if (plural) return { ref: plural }
  const plain = /^[\w -]+$/.test(text) ? PLAIN_TYPES.get(keyOf(singular)) : undefined
  return (
    plain ??
    names.report.addOnce('unknown-shape', at, `"${text}" is neither a type nor a shape.`, () => hintFor(names, text))
  )
}

function hintFor(names: TypeNames, text: string): string {
  if (/^(list|array|map)$/i.test(text)) return 'Say what it holds, as in "list of string" or "map of integer".'
  if (/^enum/i.test(text)) return 'Write "string", and list the values under Allowed values.'
  if (text.endsWith('?')) return 'For a field that may be absent write "no" under Required; for null, "T or null".'
  return suggest(text, ['string', 'integer', 'number', 'boolean', 'object', ...names.shapeNames()])
}

/** Changes what a list or a map holds, however deep; or else the type itself. */
export function withInnermost(schema: Schema, change: (inner: Schema) => Schema): Schema {
  const { items, additionalProperties } = schema
  if (items) return { ...schema, items: withInnermost(items, change) }
  if (additionalProperties) return { ...schema, additionalProperties: withInnermost(additionalProperties, change) }
  return change(schema)
}

export function innermost(schema: Schema): Schema {
  const inner = schema.items ?? schema.additionalProperties
  return inner ? innermost(inner) : schema
}

/** The keywords that say what kind of value this is, also where OpenAPI puts them behind a name. */
export function resolved(schema: Schema): Schema {
  let inner = schema
  for (let depth = 0; !inner.type && depth < DEEPEST; depth++) inner = inner.ref?.schema ?? inner.allOf?.[0] ?? inner
  return inner.type ? inner : schema
}
