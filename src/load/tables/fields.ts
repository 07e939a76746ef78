import { type Json, unlessEmpty } from '../../base/json.js'
import type { Position } from '../../base/position.js'
import { FIELD_RULES, type FieldRule } from '../../model/field-rules.js'
import { ifStated } from '../../model/open.js'
import { type Field, OPEN_CELLS, type UniqueTerms } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { allowsNull } from '../../schema/flatten.js'
import { validate } from '../../schema/validate.js'
import { Report } from '../diagnostics/report.js'
import { readAllowedValues } from './allowed-values.js'
import { type Cell, isOpenCell } from './cell.js'
import { readExpression } from './expressions.js'
import { innermost, readType, resolved, type TypeNames, withInnermost } from './field-type.js'
import { readFormat } from './formats.js'
import { namesIn } from './items.js'
import type { RowReader } from './row-reader.js'
import { readUniqueTerms } from './unique.js'
import { readValue } from './values.js'
import { keyOf, readWord, readYesOrNo, wordFor } from './words.js'

/** A field whose rules are known, but not yet its type, which may need those of other shapes. */
export interface FieldDraft {
  readonly name: string
  readonly rules: ReadonlySet<FieldRule>
  readonly unique?: UniqueTerms
  readonly reader?: RowReader<'fields'>
  readonly given?: Field
  readonly at: Position
}

const UNCHECKED = 'any value passes'

/** Reads a field's `Rules` cell. `whole` is false if the cell is open, or has a word that could not be made out. */
export function readRules(
  reader: RowReader<'fields'>,
  isField: (name: string) => boolean,
): { rules: FieldRule[]; unique?: UniqueTerms; whole: boolean } {
  const read = (cell: Cell): { words: (FieldRule | undefined)[]; unique?: UniqueTerms } => {
    const written = keyOf(cell.text) === 'none' ? [] : namesIn(cell, () => false)
    const { items, unique } = readUniqueTerms(written, isField, (word) => wordFor(word, FIELD_RULES) !== undefined)
    const words = items.map((item) => readWord(reader.report, item, FIELD_RULES, 'a rule for a field'))
    return { words: unique?.with.length === 0 ? [...words, 'unique'] : words, unique }
  }
  const cell = reader.optional('rules', 'none is enforced', read) ?? { words: [] }
  const { words, unique } = ifStated(cell) ?? { words: [undefined] }
  return { rules: words.filter((word) => word !== undefined), unique, whole: !words.includes(undefined) }
}

export function compileSchema(names: TypeNames, { reader, given, rules }: FieldDraft): Schema {
  if (!reader) return given?.schema ?? {}
  const { report, row } = reader
  const written =
    given && !row.type ? undefined : ifStated(reader.needed('type', UNCHECKED, (cell) => readType(names, cell)))
  const typed = (written && given ? retyped(given.schema, written, rules) : (written ?? given?.schema)) ?? {}
  const formatted = ifStated(reader.optional('format', UNCHECKED, (cell) => readFormat(report, cell, typed))) ?? typed
  // Without a type there is no telling what a range bounds, or what kind the values are.
  const narrow = (cell: Cell): Schema | undefined =>
    resolved(typed).type ? readAllowedValues(report, cell, formatted) : undefined
  return ifStated(reader.optional('allowedValues', UNCHECKED, narrow)) ?? formatted
}

/**
 * Applies a written type to a field from OpenAPI. It replaces the schema, except that `X id` only adds the reference.
 * The schema of an `expanded` field describes the records that replies show, so there it is replaced too.
 */
function retyped(given: Schema, written: Schema, rules: ReadonlySet<FieldRule>): Schema {
  if (rules.has('expanded')) return allowsNull(given) && !written.items ? { ...written, nullable: true } : written
  const { reference } = innermost(written)
  if (reference === undefined || Boolean(given.items) !== Boolean(written.items)) return written
  return withInnermost(given, (inner) => ({ ...inner, reference }))
}

export function compileField(
  report: Report,
  { name, rules, unique, reader, given, at }: FieldDraft,
  schema: Schema,
): Field {
  const required = ifStated(reader?.optional('required', 'it may be left out', (cell) => readYesOrNo(report, cell)))
  const fallback = reader && readDefault(reader, schema)
  const serverSets =
    reader?.optional('serverSets', 'what needs its value answers 501', readExpression) ?? given?.serverSets
  // Every record has it and no client can give it, so it is null until it is set.
  const startsAsNull = !given && required && schema.nullable && rules.has('read-only') && !serverSets
  return {
    name,
    schema,
    required: rules.has('id') || (required ?? given?.required ?? false),
    default: fallback !== undefined ? fallback : startsAsNull ? null : given?.default,
    serverSets,
    fill: ifStated(reader?.optional('fill', 'no stored record is filled', readExpression)),
    rules,
    unique,
    example: reader?.row.example && readExample(reader.row.example, schema),
    openCells: unlessEmpty(
      OPEN_CELLS.filter((column) => [reader?.row[column]].some((cell) => cell && isOpenCell(cell))),
    ),
    description: reader?.row.description?.text ?? given?.description,
    at,
  }
}

/** An example is advice, and tables of other origins have columns of that name, so one that does not fit is passed over. */
function readExample(cell: Cell, schema: Schema): Json | undefined {
  const value = isOpenCell(cell) ? undefined : readValue(new Report(), cell, schema)
  return value !== undefined && validate(schema, value, 'request').length === 0 ? value : undefined
}

export function readDefault(reader: RowReader<'fields'> | RowReader<'parameters'>, schema: Schema): Json | undefined {
  const read = (cell: Cell): { value: Json | undefined } => ({ value: readValue(reader.report, cell, schema) })
  return ifStated(reader.optional('default', 'there is none', read))?.value
}
