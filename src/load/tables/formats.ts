import { nearest } from '../../base/nearest.js'
import type { Schema } from '../../model/schema.js'
import type { Report } from '../diagnostics/report.js'
import type { Cell } from './cell.js'
import { innermost, resolved, withInnermost } from './field-type.js'
import { wordFor } from './words.js'

const OF_TEXT = [
  ...['date-time', 'date', 'time', 'duration', 'email', 'idn-email', 'hostname', 'idn-hostname', 'ipv4', 'ipv6'],
  ...['uri', 'uri-reference', 'uri-template', 'url', 'iri', 'iri-reference', 'uuid', 'regex'],
  ...['json-pointer', 'relative-json-pointer', 'byte', 'binary', 'password'],
]

const OF_NUMBERS = ['int32', 'int64', 'float', 'double']

/** `schema`, with the format of a `Format` cell. For a list or a map, that is the format of what it holds. */
export function readFormat(report: Report, { text, at }: Cell, schema: Schema): Schema {
  const { type } = resolved(innermost(schema))
  const known = wordFor(text, [...OF_TEXT, ...OF_NUMBERS])
  if (!known) {
    const near = nearest(text, [...OF_TEXT, ...OF_NUMBERS])
    const hint = near ? `Did you mean "${near}"?` : 'To enforce it, write a /pattern/ under Allowed values.'
    report.add('unknown-format', at, `The format "${text}" is not known, so it is not checked.`, hint)
  } else if (type && type !== 'string' && OF_TEXT.includes(known)) {
    report.add(
      'no-effect',
      at,
      `The format "${known}" is only checked on a string.`,
      'Change the type, or clear this cell.',
    )
  }
  return withInnermost(schema, (inner) => ({ ...inner, format: known ?? text }))
}
