import { remember } from '../../base/memo.js'
import { ANY_MEMBER } from '../../model/any-member.js'
import { nameOf, type QueryParameter } from '../../model/endpoints.js'
import { referencesAlong, targetOf } from '../../model/expansion.js'
import { fieldOrMember } from '../../model/field-paths.js'
import { ifStated, isOpen } from '../../model/open.js'
import { type Field, isHidden, type Shape } from '../../model/resources.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { SCALAR_TYPES, TEST_MEANINGS, TESTS, type Test } from '../../model/term.js'
import type { Report } from '../diagnostics/report.js'
import { anyMemberParameter } from './any-member.js'
import type { Cell } from './cell.js'
import { valueCell } from './cell.js'
import { readType, resolved } from './field-type.js'
import { readDefault } from './fields.js'
import { itemsOf } from './items.js'
import type { Known } from './known.js'
import { fieldNamed } from './names.js'
import { unquoted } from './quotes.js'
import type { Route } from './routes.js'
import { RowReader } from './row-reader.js'
import { isByResource, type Targets } from './scoped.js'
import { readParameterName, readWord } from './words.js'

type Meaning = Test | 'compares' | 'sort by'
type Common = Pick<QueryParameter, 'name' | 'description' | 'at'>

const typesFor = (meaning: Meaning): readonly SchemaType[] =>
  meaning === 'sort by' || meaning === 'compares' ? SCALAR_TYPES : TEST_MEANINGS[meaning].types

const MEANINGS = [...TESTS, 'matches', 'compares', 'sort by', 'direction', 'expand', 'cascade'] as const

const IGNORED = 'the parameter is ignored'

/** The table of query parameters, by endpoint. */
export function compileParameters(
  known: Known,
  targets: Targets,
): ReadonlyMap<Route, ReadonlyMap<string, QueryParameter>> {
  const { report, tables } = known
  const byRoute = new Map<Route, Map<string, QueryParameter>>()
  for (const row of tables.parameters) {
    const unnamed = new RowReader(report, 'parameters', row, 'a query parameter')
    const [endpoints, cell] = [unnamed.key('endpoint'), unnamed.key('parameter')]
    const name = cell && readParameterName(report, cell)
    if (!endpoints || !cell || !name) continue
    const common = { name, description: row.description?.text, at: cell.at }
    const parameterOf = readParameter(known, unnamed.about(`the parameter "${name}"`), common)
    for (const [route, narrowness] of targets.named(endpoints)) {
      const parameter = parameterOf(route, narrowness)
      const own = remember(byRoute, route, () => new Map<string, QueryParameter>())
      const rival = own.get(name)
      if (rival)
        report.addOnce(
          'duplicate',
          cell.at,
          `${nameOf(route)} has the parameter "${name}" twice.`,
          `The first is on line ${rival.at.line}. Keep one.`,
        )
      else if (parameter) own.set(name, parameter)
    }
  }
  return byRoute
}

/**
 * Reads a row, and returns a function that gives its parameter for an endpoint. The row may name endpoints of several
 * resources, so a filter is read once for each resource.
 */
function readParameter(
  known: Known,
  reader: RowReader<'parameters'>,
  common: Common,
): (route: Route, narrowness: number) => QueryParameter | undefined {
  const { report, row } = reader
  if (!row.field && !row.meaning) {
    const schema = ifStated(reader.needed('type', 'any text passes', (cell) => readValueType(known, cell))) ?? {}
    const parameter: QueryParameter = { ...common, kind: 'value', schema, default: readDefault(reader, schema) }
    return () => parameter
  }
  const meaning = reader.needed('meaning', IGNORED, (cell) =>
    readWord(report, cell, MEANINGS, 'a meaning for a parameter'),
  )
  if (meaning === 'direction') {
    const fallback = reader.optional('default', 'there is none', (cell) =>
      readWord(report, cell, ['asc', 'desc'], 'a direction'),
    )
    const parameter: QueryParameter = { ...common, kind: 'direction', default: ifStated(fallback) }
    return ({ does }) => (does.kind === 'list' ? parameter : undefined)
  }
  if (meaning === 'expand') {
    const fallback = ifStated(reader.optional('default', 'there is none', unquoted))
    const names = reader.optional('field', IGNORED, (cell) => itemsOf(cell)) ?? []
    const hint = 'List the references under Field, or name the records under "embeds" in x-ninefold.'
    return ({ does, resource }) => {
      if (isOpen(names) || (isOpen(does) && names.length > 0)) return undefined
      if (!resource || names.length + resource.presentation.embeds.size === 0)
        return report.addOnce('bad-parameter', common.at, `"${common.name}" has no records to expand.`, hint)
      const fields = names.flatMap((name) => expandedName(known, resource, name) ?? [])
      const stray = fallback?.split(',').find((word) => fields.length > 0 && !fields.includes(word.trim()))
      if (stray !== undefined)
        report.addOnce(
          'bad-default',
          common.at,
          `"${stray}" is not a reference that this parameter offers.`,
          `Choose from: ${fields.join(', ')}.`,
        )
      return { ...common, kind: 'expand', fields, default: fallback }
    }
  }
  if (meaning === 'cascade') {
    const hint = 'Give it to a delete whose resource has an embed with "whose".'
    return ({ does, resource }) =>
      does.kind === 'delete' && [...(resource?.presentation.embeds.values() ?? [])].some(({ whose }) => whose)
        ? { ...common, kind: 'cascade' }
        : report.addOnce('bad-parameter', common.at, `"${common.name}" has no records to delete.`, hint)
  }
  if (row.field && unquoted(row.field) === ANY_MEMBER)
    return (route) =>
      isOpen(meaning) || route.does.kind !== 'list' ? undefined : anyMemberParameter(known, common, meaning, route)
  if (meaning === 'matches') {
    report.add(
      'bad-parameter',
      common.at,
      '"matches" works only on any member.',
      'Write * as the field, or use "contains".',
    )
    return () => undefined
  }
  const names = reader.needed('field', IGNORED, (cell) => itemsOf(cell))
  const byShape = new Map<Shape, QueryParameter | undefined>()
  return (route, narrowness) => {
    if (isOpen(meaning) || isOpen(names) || isOpen(route.does)) return undefined
    // On its own operation, a filter may also pick the records to update or delete.
    const picks =
      route.row.given &&
      !isByResource(narrowness) &&
      meaning !== 'sort by' &&
      ['update', 'delete'].includes(route.does.kind)
    if (route.resource && (route.does.kind === 'list' || picks))
      return remember(byShape, route.resource, (shape) => readFilter(reader, common, meaning, names, shape))
    // A resource's name stands for all its endpoints, of which only the lists are meant.
    if (isByResource(narrowness)) return undefined
    const hint = 'To use it in expressions, clear Field and Meaning and give it a Type.'
    return report.add('bad-parameter', common.at, `${nameOf(route)} is not a list, so it cannot filter or sort.`, hint)
  }
}

/** A reference that an `expand` parameter offers, such as `customer` or `customer.address`. */
function expandedName(known: Known, resource: Shape, cell: Cell): string | undefined {
  const name = unquoted(cell)
  const references = referencesAlong(known, resource, name)
  const step = name.split('.')[references.length]
  const last = references.at(-1)
  const shape = (last && targetOf(known, last)) ?? resource
  const refuse = (message: string, hint: string): undefined =>
    known.report.addOnce('bad-parameter', cell.at, message, hint)
  if (step !== undefined)
    return (
      fieldNamed(known.report, shape, valueCell(step, cell.at)) &&
      refuse(
        `${shape.name}.${step} is not a reference, so it cannot be expanded.`,
        'Give it a type such as "Customer id".',
      )
    )
  const hidden = references.find(isHidden)
  return hidden ? refuse(`"${hidden.name}" is hidden, so it cannot be expanded.`, 'Take it off the list.') : name
}

function readValueType({ report, types }: Known, cell: Cell): Schema | undefined {
  const schema = readType(types, cell)
  if (!schema || resolved(schema.items ?? schema).type !== 'object') return schema
  return report.add(
    'bad-parameter',
    cell.at,
    'A query parameter cannot be an object.',
    'Use a string, a number, a boolean, or a list of these.',
  )
}

function readFilter(
  reader: RowReader<'parameters'>,
  common: Common,
  meaning: Meaning,
  names: readonly Cell[],
  shape: Shape,
): QueryParameter | undefined {
  const { report, row } = reader
  const fields = names.map((name) => testedField(report, shape, name, meaning))
  if (!fields.every((field) => field !== undefined)) return undefined
  if (meaning === 'sort by') {
    const fallback = ifStated(
      reader.optional('default', 'there is none', (cell) => readSortDefault(report, cell, fields)),
    )
    return { ...common, kind: 'sort', fields: fields.map(({ name }) => name), default: fallback }
  }
  const [field, ...others] = fields
  if (!field || others.some(({ schema }) => resolved(schema).type !== resolved(field.schema).type))
    return report.add(
      'bad-parameter',
      (names[1] ?? row).at,
      'A filter tests one field, or several of one type.',
      'For any other search, give the parameter a Type and use it under Selects.',
    )
  const { schema } = field
  const type: Schema =
    meaning === 'has'
      ? (resolved(schema).items ?? {})
      : meaning === 'one of'
        ? { type: 'array', items: schema }
        : meaning === 'is null'
          ? { type: 'boolean' }
          : schema
  return {
    ...common,
    kind: 'filter',
    field: field.name,
    orIn: others.length > 0 ? others.map(({ name }) => name) : undefined,
    ...(meaning === 'compares' ? { test: 'equals', takesOperator: true } : { test: meaning }),
    default: readDefault(reader, type),
  }
}

function testedField(report: Report, shape: Shape, name: Cell, meaning: Meaning): Field | undefined {
  const field = fieldOrMember(shape, unquoted(name)) ?? fieldNamed(report, shape, name)
  if (!field) return undefined
  const refuse = (why: string, hint: string): undefined =>
    report.add('bad-parameter', name.at, `${shape.name}.${field.name} ${why}.`, hint)
  if (isHidden(field)) return refuse('is hidden, and a filter or a sort would give it away', 'Remove the parameter.')
  const { type, items } = resolved(field.schema)
  if (meaning === 'is null') return field
  const holdsObjects = items && ['object', 'array'].includes(resolved(items).type ?? '')
  if (!type || (typesFor(meaning).includes(type) && !holdsObjects)) return field
  const fitting = [...TESTS.filter((test) => test !== 'is null'), 'sort by' as const]
    .map((each) => [each, typesFor(each)] as const)
    .flatMap(([name, types]) => (types.includes(type) && !holdsObjects ? name : []))
  return refuse(
    `has a type that "${meaning}" cannot test`,
    fitting.length > 0 ? `For this type, choose from: ${fitting.join(', ')}.` : 'Test it under Selects.',
  )
}

function readSortDefault(report: Report, cell: Cell, fields: readonly Field[]): string | undefined {
  const text = unquoted(cell)
  const choices = fields.flatMap(({ name }) => [name, `-${name}`])
  if (text.split(',').every((key) => choices.includes(key))) return text
  return report.add(
    'bad-default',
    cell.at,
    `"${text}" is not an order that this parameter offers.`,
    `Choose from: ${choices.join(', ')}.`,
  )
}
