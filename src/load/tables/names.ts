import { memo } from '../../base/memo.js'
import { suggest } from '../../base/nearest.js'
import type { Position } from '../../base/position.js'
import { type Field, isResource, type Resource, type Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import type { Cell } from './cell.js'
import { unquoted } from './quotes.js'

export function shapeNamed<T>(report: Report, shapes: ReadonlyMap<string, T>, { text, at }: Cell): T | undefined {
  const hint = (): string => (shapes.size > 0 ? suggest(text, shapes.keys()) : 'Define it in part 2.')
  return shapes.get(text) ?? report.addOnce('unknown-shape', at, `There is no resource or shape "${text}".`, hint)
}

export function resourceNamed(report: Report, shapes: ReadonlyMap<string, Shape>, cell: Cell): Resource | undefined {
  const shape = shapeNamed(report, shapes, cell)
  return !shape || isResource(shape) ? shape : notAResource(report, cell)
}

export const hasNoId = (shape: string): string => `${shape} has no id, so it has no records.`

export const notAResource = (report: Report, { text, at }: Cell): undefined =>
  report.addOnce('not-a-resource', at, hasNoId(text), 'Give one of its fields the rule "id".')

export function fieldNamed(report: Report, { name, fields }: Shape, cell: Cell): Field | undefined {
  const wanted = unquoted(cell)
  const hint = (): string => suggest(wanted, fields.keys())
  return fields.get(wanted) ?? report.addOnce('unknown-field', cell.at, `${name} has no field "${wanted}".`, hint)
}

export const namesOf = memo(
  (things: readonly { readonly name: string }[]): ReadonlySet<string> => new Set(things.map(({ name }) => name)),
)

/** Adds an entry, unless its name is taken. */
export function define<T extends { readonly at: Position }>(
  report: Report,
  entries: Map<string, T>,
  name: string,
  entry: T,
  what: string,
): void {
  const first = entries.get(name)
  if (first)
    report.add(
      'duplicate',
      entry.at,
      `${what} is defined twice.`,
      `The first is on line ${first.at.line}. Remove or rename one.`,
    )
  else entries.set(name, entry)
}
