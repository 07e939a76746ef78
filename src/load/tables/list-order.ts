import { nearest } from '../../base/nearest.js'
import type { Settings } from '../../model/endpoints.js'
import { fieldOrMember } from '../../model/field-paths.js'
import { isOpen, type OrOpen } from '../../model/open.js'
import { type Field, isHidden, type Shape } from '../../model/resources.js'
import { SCALAR_TYPES } from '../../model/term.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, sliceCell } from './cell.js'
import { resolved } from './field-type.js'
import { itemsOf } from './items.js'
import { fieldNamed } from './names.js'
import { unquoted } from './quotes.js'
import type { Route } from './routes.js'
import { readWord, wordFor } from './words.js'

/** A `List order` as it is written: by age, or the cells of its keys. */
type ListOrder = 'oldest first' | 'newest first' | readonly Cell[]

export function readListOrder(report: Report, cell: Cell): ListOrder | undefined {
  if (/^by /i.test(cell.text)) return itemsOf(sliceCell(cell, 'by '.length), ',')
  const hint = 'Write "oldest first", "newest first", or a field to sort by, as in "by name" or "by -total".'
  const words = ['oldest first', 'newest first'] as const
  if (wordFor(cell.text, words) ?? nearest(cell.text, words))
    return readWord(report, cell, words, 'a value of "List order"')
  return report.add('unknown-word', cell.at, `"${cell.text}" is not a value of "List order".`, hint)
}

/** A `List order` as it holds for one endpoint, whose resource must have the fields that it sorts by. */
export function orderFor(
  report: Report,
  { does, resource }: Route,
  order: OrOpen<ListOrder>,
): Pick<Settings, 'listOrder' | 'sortedBy'> {
  if (isOpen(order) || typeof order === 'string') return { listOrder: order, sortedBy: [] }
  const sortedBy = order.flatMap((cell) => {
    const descending = cell.text.startsWith('-')
    const field = does.kind === 'list' && resource && sortField(report, resource, sliceCell(cell, Number(descending)))
    return field ? { key: field.name, descending } : []
  })
  return { listOrder: 'oldest first', sortedBy }
}

function sortField(report: Report, shape: Shape, name: Cell): Field | undefined {
  const field = fieldOrMember(shape, unquoted(name)) ?? fieldNamed(report, shape, name)
  if (!field) return undefined
  const refuse = (why: string, hint: string): undefined =>
    report.addOnce('bad-value', name.at, `${shape.name}.${field.name} ${why}.`, hint)
  if (isHidden(field)) return refuse('is hidden, and the order of a list would give it away', 'Sort by another field.')
  const { type } = resolved(field.schema)
  return !type || SCALAR_TYPES.includes(type)
    ? field
    : refuse('has a type that cannot be sorted', 'Sort by a string, a number or a boolean.')
}
