import { basename, extname } from 'node:path'
import { PARTS, type PartName } from '../../model/parts.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, sliceCell } from '../tables/cell.js'
import { define, shapeNamed } from '../tables/names.js'
import type { Row, SettingsPart, ShapeTable, TableKind, Tables } from '../tables/tables.js'
import { saysNone, stateOfProse, wordOfCredentials } from './part-state.js'
import { type Passage, readSection } from './read-section.js'
import { type Section, unnumbered } from './sections.js'

/** Gathers what the sections hold into the rows that both forms of a contract share. */
export function readTables(report: Report, sections: readonly Section[], file: string): Tables {
  const read = sections.map((section) => ({ ...section, passages: readSection(report, section) }))
  const passagesOf = (part: PartName): Passage[] =>
    read.flatMap((section) => (section.part === part ? section.passages : []))
  const rows = <Kind extends TableKind>(kind: Kind, part: PartName): Row<Kind>[] => rowsIn(passagesOf(part), kind)
  const settings = (part: SettingsPart): Row<'settings'>[] => rows('settings', part)
  const parts = PARTS.map(({ name }) => {
    const section = read.find(({ part }) => part === name)
    const elsewhere = name === 'authentication' && !section ? wordOfCredentials(sections) : undefined
    return [
      name,
      elsewhere ? { state: 'unread', prose: '', at: elsewhere } : readPart(report, name, section, passagesOf(name)),
    ]
  })
  const shapes = subjectsIn(report, passagesOf('resources'))
  const records = recordsIn(report, passagesOf('resources'), shapes)
  return {
    title: read[0]?.passages.find(({ heading }) => heading)?.heading?.title.text || basename(file, extname(file)),
    file,
    markdown: true,
    parts: Object.fromEntries(parts),
    shapes: shapes.map(({ name, passages }) => ({
      name,
      records: records.get(name.text),
      formerNames: rowsIn(passages, 'formerNames'),
      fields: rowsIn(passages, 'fields'),
      mustHold: rowsIn(passages, 'mustHold'),
      visibleIf: rowsIn(passages, 'visibleIf'),
      description: proseOf(passages.map(({ prose }) => ({ prose }))) || undefined,
    })),
    machines: subjectsIn(report, passagesOf('states')).map(({ name, passages }) => ({
      resource: name,
      moves: rowsIn(passages, 'moves'),
    })),
    endpoints: rows('endpoints', 'endpoints'),
    parameters: rows('parameters', 'endpoints'),
    effects: rows('effects', 'endpoints'),
    settings: {
      endpoints: settings('endpoints'),
      authentication: settings('authentication'),
      events: settings('events'),
      limits: settings('limits'),
      versioning: settings('versioning'),
    },
    templates: read.flatMap(({ passages }) => passages.flatMap(({ template }) => template ?? [])),
    schemes: rows('schemes', 'authentication'),
    roles: rows('roles', 'authentication'),
    events: rows('events', 'events'),
    errors: rows('errors', 'errors'),
    versions: rows('versions', 'versioning'),
    changes: rows('changes', 'versioning'),
  }
}

const rowsIn = <Kind extends TableKind>(passages: readonly Passage[], kind: Kind): Row<Kind>[] =>
  passages.flatMap(({ tables }) => tables.flatMap((table) => (table.kind === kind ? (table.rows as Row<Kind>[]) : [])))

/** The first records of part 2, by resource. */
function recordsIn(
  report: Report,
  passages: readonly Passage[],
  shapes: readonly { name: Cell }[],
): Map<string, NonNullable<ShapeTable['records']>> {
  const names = new Map(shapes.map(({ name }) => [name.text, name.text]))
  const found = new Map<string, NonNullable<ShapeTable['records']>>()
  for (const { of, written } of passages.flatMap(({ records }) => records ?? [])) {
    const name = shapeNamed(report, names, of)
    if (name !== undefined && written) define(report, found, name, written, `"Records of ${name}"`)
  }
  return found
}

const proseOf = (passages: readonly Pick<Passage, 'heading' | 'prose'>[]): string =>
  passages
    .flatMap(({ heading, prose }) =>
      heading && prose.some((line) => line.trim()) ? [heading.source, ...prose] : prose,
    )
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()

function readPart(
  report: Report,
  part: PartName,
  section: Section | undefined,
  passages: readonly Passage[],
): Tables['parts'][PartName] {
  const { level = 0, title } = section?.heading ?? {}
  // An appendix is not the prose of the last part.
  const end = passages.findIndex(({ heading }) => heading && heading.level <= level)
  const own = end < 0 ? passages : passages.slice(0, end)
  const hasSubjects = part === 'resources' || part === 'states'
  const prose = proseOf(
    own.flatMap((passage) =>
      !passage.hasRules
        ? passage
        : passage.heading && part === 'resources'
          ? []
          : { prose: passage.prose, heading: hasSubjects ? passage.heading : undefined },
    ),
  )
  const at = title?.at
  if (!passages.some(({ hasRules }) => hasRules)) {
    // A heading with nothing below it is no prose, but may say that a credential is needed.
    const titles =
      part === 'authentication'
        ? own.flatMap(({ heading, prose }) => (heading && !prose.join('').trim() ? [heading.title.text] : []))
        : []
    return { state: stateOfProse(part, [prose, ...titles].join('. ')), prose, at }
  }
  if (at && saysNone(prose))
    report.add('misplaced', at, 'This part says "None.", but has rules.', 'Remove the one or the other.')
  return { state: 'stated', prose, at }
}

/** Headings that divide up one resource, and do not name another. */
const DIVISION = /^(fields|rules|must hold|visible if|invariants|moves|transitions|states)$/i

/** The resources of part 2 or 3, each with what stands under its heading. */
function subjectsIn(report: Report, passages: readonly Passage[]): { name: Cell; passages: Passage[] }[] {
  const subjects: { name: Cell; level: number; passages: Passage[] }[] = []
  for (const passage of passages) {
    const { heading, tables } = passage
    const last = subjects.at(-1)
    const addsRules = tables.length > 0 && tables.every(({ kind }) => kind !== 'fields' && kind !== 'moves')
    const title = heading ? nameIn(heading.title).text : ''
    const isBelow = heading && last && heading.level > last.level
    // "Must hold" or "Booking rules" may stand at the level of "Booking" itself.
    const named = addsRules ? subjects.findLast(({ name }) => ` ${title} `.includes(` ${name.text} `)) : undefined
    const continues = DIVISION.test(title) ? isBelow || addsRules : isBelow && addsRules
    const subject = named ?? (continues ? last : undefined)
    if (subject) subject.passages.push(passage)
    else if (heading && !addsRules)
      subjects.push({ name: nameIn(heading.title), level: heading.level, passages: [passage] })
    else if (tables[0])
      report.add(
        'missing-heading',
        tables[0].at,
        'Nothing says which resource this table is for.',
        'Put a heading with its name above it, such as "### Note".',
      )
  }
  return subjects.filter(({ passages }) => passages.some(({ tables }) => tables.length > 0))
}

/** The name in a heading, without its number or remark: `2.1 Line (a shape)` gives `Line`. */
function nameIn(title: Cell): Cell {
  const name = unnumbered(title)
  return sliceCell(name, 0, / \(.*\)$|:$/.exec(name.text)?.index)
}
