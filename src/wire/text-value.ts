import { exactNumber, type Json, stringifyJson } from '../base/json.js'
import { memo } from '../base/memo.js'
import type { Schema } from '../model/schema.js'
import { accepts } from '../schema/accepts.js'
import { allowsNull, variantsOf } from '../schema/flatten.js'

const NUMBER = /^-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?$/

/** The types that a schema or its alternatives name, or that their `enum` shows. */
export const typesOf: (schema: Schema) => ReadonlySet<string> = memo((schema: Schema) => {
  const shown = (value: Json): string => (typeof value === 'bigint' ? 'number' : value === null ? 'null' : typeof value)
  return new Set(variantsOf(schema).flatMap(({ type, enum: values = [] }) => (type ? [type] : values.map(shown))))
})

/**
 * The value that a text stands for. It stays text where the schema takes it as text, and also where it converts to
 * nothing, so that validation refuses it.
 */
export function fromText(text: string, schema: Schema): Json {
  const types = typesOf(schema)
  const converted = convert(text, types, schema)
  if (converted === undefined) return text
  if (!types.has('string')) return converted
  return accepts(schema, text) || !accepts(schema, converted) ? text : converted
}

function convert(text: string, types: ReadonlySet<string>, schema: Schema): Json | undefined {
  if ((types.has('integer') || types.has('number')) && NUMBER.test(text)) {
    // Adding zero turns -0 into 0.
    const value = Number(text) + 0
    return Number.isSafeInteger(value) ? value : Number.isFinite(value) ? exactNumber(text) : undefined
  }
  if (types.has('boolean') && /^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true'
  return (text === '' || text === 'null') && types.size > 0 && allowsNull(schema) ? null : undefined
}

/** The reverse of `fromText`. An object or a list, which has no plain text, is written as JSON. */
export function toText(value: Json): string {
  if (value === null) return ''
  return typeof value === 'object' ? stringifyJson(value) : String(value)
}
