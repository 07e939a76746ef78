import { isList, type Json } from '../../../base/json.js'
import type { Position } from '../../../base/position.js'
import { type Cell, valueCell } from '../../tables/cell.js'
import type { Node } from '../../yaml/node.js'

/** The keys whose numbers are read as typed. They hold names and expressions, in which `1.10` is not `1.1`. */
const AS_TYPED = new Set(['version', 'since', 'defaultVersion', 'eventVersion', 'code', 'serverSets', 'fill'])

export function cellOf(node: Node): Cell | undefined {
  const { value, key } = node
  if (key === 'default' ? value === undefined : !node.exists || value === '') return undefined
  const written = typeof value === 'number' && AS_TYPED.has(String(key)) ? node.written : undefined
  return valueCell(written ?? (value as Json), node.at, (member) => node.get(member).at)
}

/** The key of a mapping, where Markdown has a column of names. */
export const nameCell = (name: string, node: Node): Cell => valueCell(name, node.keyAt)

/** The cells of a mapping whose keys are a table's columns. */
export function rowOf<Column extends string>(
  node: Node,
  columns: readonly Column[],
): { [Name in Column | 'description']?: Cell } & { at: Position } {
  const row: { [Name in Column | 'description']?: Cell } = {}
  for (const key of node.keys() as Column[]) {
    const cell = key === 'description' || columns.includes(key) ? cellOf(node.get(key)) : undefined
    if (cell) row[key] = cell
  }
  return Object.assign(row, { at: node.at })
}

/** What may be written once, or as a list. */
export const oneOrMore = (node: Node): Node[] => (isList(node.value) ? node.items() : node.exists ? [node] : [])
