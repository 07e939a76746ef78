import { isList, isObject } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import type { Position } from '../../base/position.js'
import { OPEN } from '../../model/open.js'
import { AS_STORED } from '../../model/presentation.js'
import type { Field, FirstRecords, Resource, Shape } from '../../model/resources.js'
import type { Definition, Schema } from '../../model/schema.js'
import { hasUniqueness } from '../../model/uniqueness.js'
import type { Report } from '../diagnostics/report.js'
import type { Cell } from './cell.js'
import { type Codes, readExpression, readGuard } from './expressions.js'
import { resolved, type TypeNames } from './field-type.js'
import { compileField, compileSchema, type FieldDraft, readRules } from './fields.js'
import { readFormerNames } from './former-names.js'
import { define, hasNoId, notAResource, shapeNamed } from './names.js'
import { EXACT, FILLED, GENERATED, SCHEMALESS } from './policies.js'
import { unquoted } from './quotes.js'
import { RowReader } from './row-reader.js'
import type { ShapeTable, Tables } from './tables.js'

interface ShapeDraft {
  readonly table: ShapeTable
  readonly fields: ReadonlyMap<string, FieldDraft>
  readonly id?: FieldDraft
  /** Its schema is filled in last, since shapes may name each other. */
  readonly definition: { -readonly [Key in keyof Definition]: Definition[Key] }
  readonly at: Position
}

const LONGEST_CHAIN_OF_IDS = 32

/** Compiles part 2: the resources and other shapes. */
export function compileShapes(
  report: Report,
  tables: Tables,
  codes: Codes,
): { shapes: Map<string, Shape>; types: TypeNames } {
  const drafts = new Map<string, ShapeDraft>()
  for (const table of tables.shapes) define(report, drafts, table.name.text, draftShape(report, table), table.name.text)

  const schemas = new Map<FieldDraft, Schema>()
  const underWay = new Set<FieldDraft>()
  const schemaOf = (field: FieldDraft): Schema =>
    remember(schemas, field, () => {
      underWay.add(field)
      const schema = compileSchema(types, field)
      underWay.delete(field)
      return schema
    })
  const reference = (name: Cell): Schema | undefined => {
    const draft = shapeNamed(report, drafts, name)
    if (!draft?.id) return draft && notAResource(report, name)
    if (!underWay.has(draft.id) && underWay.size < LONGEST_CHAIN_OF_IDS)
      return { type: resolved(schemaOf(draft.id)).type, reference: name.text }
    return report.add(
      'bad-value',
      name.at,
      `The id of ${name.text} has no type, since ids refer to each other.`,
      'Make one a string or an integer.',
    )
  }
  const types: TypeNames = {
    report,
    reference,
    shapeNames: () => drafts.keys(),
    definition: (name) => drafts.get(name)?.definition ?? tables.definitions?.(name),
  }

  const shapes = new Map<string, Shape>()
  for (const [name, draft] of drafts) {
    const fields = new Map(
      [...draft.fields].map(([name, field]) => [name, compileField(report, field, schemaOf(field))]),
    )
    shapes.set(name, compileShape(report, draft, fields, codes))
  }
  return { shapes, types }
}

function draftShape(report: Report, table: ShapeTable): ShapeDraft {
  const { text: shape, at } = table.name
  const written = new Map<string, FieldDraft>()
  const names = new Set([
    ...(table.given?.fields.keys() ?? []),
    ...table.fields.map(({ field }) => field && unquoted(field)),
  ])
  for (const row of table.fields) {
    const cell = new RowReader(report, 'fields', row, `a row of ${shape}`).key('field')
    if (!cell) continue
    const name = unquoted(cell)
    const reader = new RowReader(report, 'fields', row, `${shape}.${name}`)
    const given = table.given?.fields.get(name)
    const own = readRules(reader, (other) => other !== name && names.has(other))
    // The unread cell may hold the rule `id`, so a missing id is not reported as an error of its own.
    if (!own.whole) report.excuse(hasNoId(shape))
    const rules = new Set([...(given?.rules ?? []), ...own.rules])
    define(report, written, name, { name, rules, unique: own.unique, reader, given, at: cell.at }, `${shape}.${name}`)
  }
  const fields = new Map<string, FieldDraft>()
  for (const [name, given] of table.given?.fields ?? [])
    fields.set(name, { name, rules: given.rules, given, at: given.at })
  for (const [name, field] of written) fields.set(name, field)
  const id = [...fields.values()].find(({ rules }) => rules.has('id'))
  return { table, fields, id, definition: { name: shape, schema: { type: 'object' } }, at }
}

function firstRecordsOf(report: Report, { name, records: written }: ShapeTable): FirstRecords | undefined {
  if (!written) return undefined
  const { json, at } = written
  const records = isList(json) ? json : [json]
  if (records.every(isObject)) return records.length > 0 ? { records, at } : undefined
  return report.add(
    'bad-record',
    at,
    `The records of ${name.text} must be a list of objects.`,
    'Write them as [{…}, {…}].',
  )
}

function compileShape(
  report: Report,
  draft: ShapeDraft,
  fields: ReadonlyMap<string, Field>,
  codes: Codes,
): Shape | Resource {
  const { table, definition, at } = draft
  const { name } = definition
  definition.schema = {
    type: 'object',
    properties: new Map([...fields.values()].map((field) => [field.name, field.schema])),
    required: [...fields.values()].filter((field) => field.required).map((field) => field.name),
    description: table.description,
    at,
  }
  const mustHold = table.mustHold.map((row) => {
    const reader = new RowReader(report, 'mustHold', row, `a rule of ${name}`)
    return readGuard(reader, reader.needed('mustHold', 'writes answer 501', readExpression), codes) ?? OPEN
  })
  const visibleIf = (table.visibleIf ?? []).map((row) =>
    new RowReader(report, 'visibleIf', row, name).needed('visibleIf', 'its endpoints answer 501', readExpression),
  )
  const shape: Shape = {
    name,
    fields,
    schema: definition.schema,
    mustHold,
    visibleIf,
    extensible: table.given?.extensible ?? false,
    policies: table.filled ? FILLED : table.generated ? GENERATED : table.schemaless ? SCHEMALESS : EXACT,
    presentation: table.presentation ?? AS_STORED,
    firstRecords: firstRecordsOf(report, table),
    formerNames: readFormerNames(report, table),
    description: table.description,
    at,
  }
  const id = draft.id && fields.get(draft.id.name)
  if (id) return { ...shape, id }
  refuseRulesOfRecords(report, table, shape)
  return shape
}

/**
 * Reports `Must hold`, `Visible if` or `unique` on a shape with no id. They are checked only on records, so nothing would enforce
 * them.
 */
function refuseRulesOfRecords(
  report: Report,
  { mustHold: [row], visibleIf: [hiding] = [] }: ShapeTable,
  { name, fields }: Shape,
): void {
  const refuse = (at: Position, rule: string, example: string): undefined =>
    report.addOnce(
      'not-a-resource',
      at,
      hasNoId(name),
      `"${rule}" is checked only on records. Give ${name} a field with the rule "id", or write a "Must hold" for the ` +
        `resource that holds it, as in \`${example}\`. For a request, use the endpoint’s "Only if".`,
    )
  if (row) refuse((row.mustHold ?? row).at, 'Must hold', 'self.lines.all(line, line.start < line.end)')
  if (hiding)
    report.addOnce(
      'not-a-resource',
      (hiding.visibleIf ?? hiding).at,
      hasNoId(name),
      `"Visible if" hides only records. Give ${name} a field with the rule "id", or put the table under a resource.`,
    )
  const unique = [...fields.values()].find(hasUniqueness)
  if (unique) refuse(unique.at, 'unique', 'self.lines.all(a, self.lines.exists_one(b, a.sku == b.sku))')
}
