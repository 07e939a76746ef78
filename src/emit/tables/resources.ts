import { showDuration, showSize } from '../../base/quantity.js'
import { innermost } from '../../load/tables/field-type.js'
import type { Field, Shape } from '../../model/resources.js'
import type { FileBounds, Schema } from '../../model/schema.js'
import type { StateMachine } from '../../model/states.js'
import { showRules } from '../../model/uniqueness.js'
import {
  type Cell,
  code,
  guardCells,
  jsonValue,
  list,
  NOT_SHOWN,
  orOpen,
  prose,
  type Row,
  setsCell,
  valueText,
  words,
  yesOrNo,
} from './cell.js'

const heldBy = (schema: Schema): Schema | undefined => schema.items ?? (schema.additionalProperties || undefined)

function typeText(schema: Schema): string | undefined {
  const { ref, reference, type, nullable } = schema
  const held = heldBy(schema)
  const inner = held && typeText(held)
  const holder = inner && `${schema.items ? 'list' : 'map'} of ${held?.nullable ? `(${inner})` : inner}`
  const text = schema.file
    ? 'file'
    : held
      ? holder
      : (ref?.name ?? (reference === undefined ? type : `${reference} id`))
  return text && nullable ? `${text} or null` : text
}

/** The `Type` cell for a schema that a table can hold. */
export function typeCell(schema: Schema): Cell {
  const text = typeText(schema)
  return text === undefined ? NOT_SHOWN : words(text)
}

function fileBoundsCell({ least, most, types }: FileBounds): Cell | undefined {
  const sizes = [least, most].map((size) => (size === undefined ? '' : showSize(size))).join('..')
  const text = [sizes === '..' ? undefined : sizes, types?.join(', ')].filter(Boolean).join('; ')
  return text === '' ? undefined : words(text)
}

function allowedValues(schema: Schema): Cell | undefined {
  if (schema.file) return fileBoundsCell(schema.file)
  const least = schema.minimum ?? schema.minLength ?? schema.minItems ?? schema.minProperties
  const most = schema.maximum ?? schema.maxLength ?? schema.maxItems ?? schema.maxProperties
  const { enum: values, pattern } = innermost(schema)
  const listed = values?.map(valueText).join(', ')
  const parts = [
    least === undefined && most === undefined ? undefined : words(`${least ?? ''}..${most ?? ''}`),
    listed === undefined ? undefined : listed.includes('"') ? code(listed) : words(listed),
    pattern === undefined ? undefined : code(`/${pattern}/`),
  ].filter((part) => part !== undefined)
  if (values && parts.length === 1) return { value: values, markdown: (parts[0] as Cell).markdown }
  if (parts.length === 0) return undefined
  return {
    value: parts.map(({ value }) => value).join('; '),
    markdown: parts.map(({ markdown }) => markdown).join('; '),
  }
}

export function fieldRow(field: Field): Row {
  const { name, schema, required, default: fallback, serverSets, example, openCells = [], description } = field
  const { format } = innermost(schema)
  return {
    field: { ...words(/^["'“‘\s]|\s$|^$|\n/.test(name) ? JSON.stringify(name) : name), value: name },
    type: typeCell(schema),
    format: orOpen(format, words),
    required: yesOrNo(required),
    allowedValues: allowedValues(schema),
    default: jsonValue(fallback),
    serverSets: orOpen(serverSets, ({ text }) => code(text)),
    rules: list(showRules(field).map(words)),
    example: jsonValue(example),
    fill: field.fill && code(field.fill.text),
    ...Object.fromEntries(openCells.map((column) => [column, NOT_SHOWN])),
    description: prose(description),
  }
}

export const formerNameRows = ({ formerNames = [] }: Shape): Row[] =>
  formerNames.map(({ name }) => ({ renamedFrom: words(name) }))

export const mustHoldRows = ({ mustHold }: Shape): Row[] => mustHold.map((guard) => guardCells(guard, 'mustHold'))

export const visibleIfRows = ({ visibleIf }: Shape): Row[] =>
  visibleIf.map((row) => ({ visibleIf: orOpen(row, ({ text }) => code(text)) }))

export const moveRows = ({ transitions }: StateMachine): Row[] =>
  transitions.map(({ from, move, to, after, guard, sets, handler, description }) => ({
    from: orOpen(from, (states) => list(states.map(words))),
    move: words(move),
    to: orOpen(to, words),
    after: orOpen(after, (wait) => (typeof wait === 'number' ? words(showDuration(wait)) : code(wait.text))),
    ...guardCells(guard),
    sets: setsCell(sets),
    handler: orOpen(handler, words),
    description: prose(description),
  }))
