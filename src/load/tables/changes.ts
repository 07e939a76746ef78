import { groupBy } from '../../base/group-by.js'
import { remember } from '../../base/memo.js'
import { suggest } from '../../base/nearest.js'
import { ifStated } from '../../model/open.js'
import type { Shape } from '../../model/resources.js'
import type { Change, Version } from '../../model/versioning.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, sliceCell } from './cell.js'
import { readExpression } from './expressions.js'
import { shapeNamed } from './names.js'
import { unquoted } from './quotes.js'
import { RowReader } from './row-reader.js'
import type { Row } from './tables.js'
import { keyOf } from './words.js'

interface Names {
  readonly shapes: ReadonlyMap<string, Shape>
  readonly versions: readonly Version[]
  versionNamed(cell: Cell): string | undefined
}

/** The table of changes of part 9. Each is checked against the fields that its own version has, newest first. */
export function compileChanges(report: Report, rows: readonly Row<'changes'>[], names: Names): Change[] {
  const changes = rows.flatMap((row) => compileChange(report, row, names) ?? [])
  const byVersion = groupBy(changes, ({ version }) => version)
  const members = new Map<string, Set<string>>()
  const membersOf = (shape: string): Set<string> =>
    remember(members, shape, () => new Set(names.shapes.get(shape)?.fields.keys()))
  const sound = new Set<Change>()
  for (const { name } of names.versions.toReversed()) {
    // First all that the version brought is taken away, and then all that it took is put back, so names can be swapped.
    const undone = (byVersion.get(name) ?? []).filter((change) => takeAway(report, change, membersOf(change.shape)))
    for (const change of undone) if (putBack(report, change, membersOf(change.shape))) sound.add(change)
  }
  const [first] = byVersion.get(names.versions[0]?.name ?? '') ?? []
  if (first)
    report.add(
      'no-effect',
      first.at,
      `No version comes before "${first.version}", so nothing changed in it.`,
      'Name the version that brought the change. Versions are listed oldest first.',
    )
  return changes.filter((change) => sound.has(change))
}

/** Removes the backticks around an expression, which in `x-ninefold` are still part of the text. */
const withoutBackticks = (cell: Cell): Cell =>
  /^`.*`$/s.test(cell.text) ? sliceCell(cell, 1, cell.text.length - 1) : cell

function takeAway(report: Report, { kind, shape, field, version, at }: Change, members: Set<string>): true | undefined {
  if (kind === 'removed' || members.delete(field)) return true
  return report.add('unknown-field', at, `${shape} has no field "${field}" in the version "${version}".`, () =>
    suggest(field, members),
  )
}

function putBack(report: Report, change: Change, members: Set<string>): true | undefined {
  if (change.kind === 'added') return true
  const name = change.kind === 'renamed' ? change.from : change.field
  if (members.has(name)) {
    const hint = `Part 2 describes the newest version: take "${name}" out of it, or say in which version it was added again.`
    return report.add(
      'duplicate',
      change.at,
      `Before the version "${change.version}", ${change.shape} would have two fields "${name}".`,
      hint,
    )
  }
  members.add(name)
  return true
}

function compileChange(report: Report, row: Row<'changes'>, { shapes, versionNamed }: Names): Change | undefined {
  const reader = new RowReader(report, 'changes', row, 'a change')
  const [, former] = /^renamed,? (?:from|was) (.+)/i.exec(row.change?.text ?? '') ?? []
  if (former && row.resource && !row.field) {
    return report.add(
      'missing-cell',
      row.at,
      'This row has no Field. A resource’s own name is the same in every version.',
      `Name the field. If ${row.resource.text} itself is renamed, give it a table "Renamed from" in part 2 (renamedFrom in x-ninefold), with the row ${former}.`,
    )
  }
  const [versionCell, shapeCell, field] = [reader.key('version'), reader.key('resource'), reader.key('field')]
  const version = versionCell && versionNamed(versionCell)
  const shape = shapeCell && shapeNamed(report, shapes, shapeCell)
  if (!version || !shape || !field) return undefined
  const common = { version, shape: shape.name, field: unquoted(field), at: field.at }
  const read = (cell: Cell): Change | undefined => {
    const [renamed] = /^renamed,? (?:from|was) (?=\S)/i.exec(cell.text) ?? []
    const [removed] = /^removed[,;:]? was:? (?=\S)/i.exec(cell.text) ?? []
    if (renamed) return { ...common, kind: 'renamed', from: unquoted(sliceCell(cell, renamed.length)) }
    if (removed)
      return { ...common, kind: 'removed', was: readExpression(withoutBackticks(sliceCell(cell, removed.length))) }
    if (keyOf(cell.text) === 'added') return { ...common, kind: 'added' }
    return report.add(
      'bad-value',
      cell.at,
      `"${cell.text}" is not a change.`,
      'Write "added", "renamed from x" or "removed, was `expression`".',
    )
  }
  return ifStated(
    reader.about(`${shape.name}.${common.field}`).needed('change', 'all versions have the field alike', read),
  )
}
