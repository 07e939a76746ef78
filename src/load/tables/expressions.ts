import { entriesOf, isObject } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import { CONDITIONS, type ErrorRule } from '../../model/errors.js'
import type { Assignment, Expression, Guard } from '../../model/expression.js'
import type { FieldRule } from '../../model/field-rules.js'
import { ifStated, isOpen, OPEN, type OrOpen } from '../../model/open.js'
import { isSettled } from '../../model/parts.js'
import type { Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, sliceCell, valueCell } from './cell.js'
import { itemsOf } from './items.js'
import { fieldNamed } from './names.js'
import { straighten, unquoted } from './quotes.js'
import type { Parse } from './row-reader.js'
import type { Tables } from './tables.js'
import { wordFor } from './words.js'

export const readExpression = ({ text, at }: Cell): Expression => ({ text: straighten(text), at })

/** The codes that an `Otherwise` cell may name. While part 7 is open, any may yet be one. */
export type Codes = OrOpen<ReadonlySet<string>>

export const codesOf = ({ parts }: Tables, rules: readonly ErrorRule[]): Codes =>
  isSettled(parts.errors) || rules.length > 0 ? new Set(rules.flatMap(({ code }) => ifStated(code) ?? [])) : OPEN

/** The reader of any row that has an `Otherwise`. */
interface GuardedRow {
  readonly report: Report
  readonly row: { readonly otherwise?: Cell }
  optional<T>(column: 'otherwise', meanwhile: string, parse: Parse<T>): OrOpen<T> | undefined
}

/** A condition together with the row's `Otherwise`. */
export function readGuard(
  reader: GuardedRow,
  holds: OrOpen<Expression> | undefined,
  codes: Codes,
): OrOpen<Guard> | undefined {
  const { report, row } = reader
  const otherwise = reader.optional('otherwise', 'the usual error is raised', (cell) =>
    readErrorName(report, cell, codes),
  )
  if (holds) return isOpen(holds) ? holds : { holds, otherwise }
  if (row.otherwise)
    report.add(
      'no-effect',
      row.otherwise.at,
      'This row has no condition to fail.',
      'Fill in "Only if", or clear "Otherwise".',
    )
  return undefined
}

function readErrorName(report: Report, cell: Cell, codes: Codes): string | undefined {
  const name = unquoted(cell)
  const conditions = Object.keys(CONDITIONS)
  if (isOpen(codes)) return wordFor(name, conditions)
  if (codes.has(name)) return name
  const hint = (): string =>
    `${codes.size > 0 ? `${suggest(name, codes)} ` : ''}An error of your own needs a row in part 7.`
  return (
    wordFor(name, conditions) ??
    report.addOnce('unknown-error', cell.at, `Part 7 has no error with the code "${name}".`, hint)
  )
}

/** Why `Sets` cannot change a field that has the rule. */
const FIXED: Partial<Record<FieldRule, string>> = {
  state: 'Only the "To" of a move changes it.',
  derived: 'It is computed when the record is read.',
  recomputed: 'It is computed again after "Sets".',
  tenant: 'It is the caller’s tenant.',
}

/** Reads a `Sets` cell. `allowed` are the rules whose fields it may set here, though it may not elsewhere. */
export function readSets(
  report: Report,
  cell: Cell,
  shape: Shape,
  creates: boolean,
  allowed: readonly FieldRule[] = [],
): Assignment[] | undefined {
  const before = report.errors
  const sets = new Map<string, Assignment>()
  for (const [name, value] of assignmentsIn(report, cell)) {
    const field = fieldNamed(report, shape, name)
    if (!field) continue
    const [why] = [...field.rules]
      .filter((rule) => !allowed.includes(rule))
      .flatMap((rule) => FIXED[rule] ?? (rule === 'id' && !creates ? 'An id never changes.' : []))
    if (why) report.add('bad-assignment', name.at, `"Sets" cannot change ${shape.name}.${field.name}.`, why)
    if (sets.has(field.name)) report.add('duplicate', name.at, `"${field.name}" is set twice.`, 'Keep one.')
    sets.set(field.name, { field: field.name, value: readExpression(value) })
  }
  return report.errors === before ? [...sets.values()] : undefined
}

function assignmentsIn(report: Report, cell: Cell): [name: Cell, value: Cell][] {
  if (isObject(cell.value)) {
    return entriesOf(cell.value).map(([name, value]) => {
      const at = cell.placeOf?.(name) ?? cell.at
      return [valueCell(name, at), valueCell(value ?? 'null', at)]
    })
  }
  return itemsOf(cell).flatMap((item): [Cell, Cell][] => {
    const [head, self = '', name = ''] = /^(self\.)?([^=]+)=(?!=)(?=.)/.exec(item.text) ?? []
    if (head) return [[sliceCell(item, self.length, self.length + name.length), sliceCell(item, head.length)]]
    report.add(
      'bad-value',
      item.at,
      `"${item.text}" is not an assignment.`,
      'Write `field = expression`, and join several with ";".',
    )
    return []
  })
}
