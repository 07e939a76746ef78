import type { Schema, SchemaType } from '../../model/schema.js'
import { INTEGER_FORMATS, TEXT_FORMATS } from '../../schema/formats.js'
import type { Difference } from '../catalogue.js'
import { quoted } from '../wording.js'
import { impliedType } from './values.js'

const WIDER_FORMATS = new Set([
  ...['int32 int64', 'uint32 int64', 'uint32 uint64', 'float double', 'email idn-email', 'hostname idn-hostname'],
  ...['uri uri-reference', 'uri iri', 'uri iri-reference', 'iri iri-reference', 'uri-reference iri-reference'],
])

const isOfFractions = (format: string | undefined): boolean => format === 'float' || format === 'double'
const isOfNumbers = (format = ''): boolean => INTEGER_FORMATS.has(format) || isOfFractions(format)

/** The format of a value of this type, in the spelling of OpenAPI 3.0. `password` only asks a form to hide the text. */
function formatOf(
  { format, contentEncoding, contentMediaType }: Schema,
  type: SchemaType | undefined,
): string | undefined {
  const isBinary = contentMediaType !== undefined && !/^text\/|json|xml/.test(contentMediaType)
  const written = format ?? contentEncoding ?? (isBinary ? 'binary' : undefined)
  const name = written === 'base64' ? 'byte' : written === 'url' ? 'uri' : written
  if (name === undefined || name === 'password') return undefined
  if (type === undefined || type === 'string') return name
  return TEXT_FORMATS.has(name) || (type !== 'number' && isOfNumbers(name)) ? undefined : name
}

/** Whether the bounds of a whole number already keep it within a format. */
function isWithin({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Schema, format: string): boolean {
  const [least, most] = INTEGER_FORMATS.get(format) ?? []
  const [low, high] = [minimum ?? exclusiveMinimum, maximum ?? exclusiveMaximum]
  return (
    least !== undefined && most !== undefined && low !== undefined && high !== undefined && low >= least && high <= most
  )
}

export function formatDifferences(before: Schema, after: Schema, type: SchemaType | undefined): Difference[] {
  const [old, fresh] = [formatOf(before, type), formatOf(after, type)]
  if (old === fresh) return []
  // From an integer to a `double`, it is the type that changes.
  if (impliedType(before) !== impliedType(after) && [old, fresh].some(isOfFractions)) return []
  if (old === undefined || fresh === undefined) {
    const format = old ?? fresh ?? ''
    // In a list of types, a format for numbers stands beside the string too.
    if ((type === 'string' && isOfNumbers(format)) || isWithin(old ? after : before, format)) return []
    return [
      old
        ? ['format-removed', `no longer has the format ${quoted(old)}`]
        : ['format-added', `now has the format ${quoted(format)}`],
    ]
  }
  const predicate = `now has the format ${quoted(fresh)} (was ${quoted(old)})`
  if (WIDER_FORMATS.has(`${old} ${fresh}`)) return [['type-widened', predicate]]
  return [[WIDER_FORMATS.has(`${fresh} ${old}`) ? 'type-narrowed' : 'format-changed', predicate]]
}
