import { remember } from '../../base/memo.js'
import { nearest } from '../../base/nearest.js'
import { PARTS, type PartName } from '../../model/parts.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, sliceCell } from '../tables/cell.js'
import { keyOf } from '../tables/words.js'
import type { Block, Heading } from './blocks.js'
import { readInline } from './inline.js'

export interface Section {
  /** Absent for what stands before the first part. */
  readonly part?: PartName
  readonly heading?: Heading
  readonly blocks: Block[]
}

const PART_BY_KEY = new Map(PARTS.flatMap(({ name, title }) => [name, title].map((text) => [keyOf(text), name])))

const TITLES = PARTS.flatMap(({ name, title }) => [title, name])

const NUMBER = /^(?:(?:part|section|§) ?)?\d+(?:\.\d+)*(?:[.):]|(?= ))(?: ?[-–—:])? ?/i

export const unnumbered = (title: Cell): Cell => sliceCell(title, NUMBER.exec(title.text)?.[0].length ?? 0)

const partNamed = (title: Cell): PartName | undefined =>
  PART_BY_KEY.get(keyOf(unnumbered(title).text.replace('&', 'and')))

/** Finds the nine parts. A heading that names none stays in the part before it. */
export function readSections(report: Report, written: readonly Block[]): Section[] {
  const blocks = withPlainHeadings(written)
  const parts = partHeadings(
    report,
    blocks.filter((block) => block.kind === 'heading'),
  )
  const sections: Section[] = [{ blocks: [] }]
  for (const block of blocks) {
    const part = block.kind === 'heading' ? parts.get(block) : undefined
    if (part && block.kind === 'heading') sections.push({ part, heading: block, blocks: [] })
    else sections.at(-1)?.blocks.push(block)
  }
  return sections
}

/** In plain text, a part starts at a line that is only its title. */
function withPlainHeadings(blocks: readonly Block[]): readonly Block[] {
  const headed = new Set(blocks.map((block) => (block.kind === 'heading' ? partNamed(block.title) : undefined)))
  const plain = new Map<PartName, { block: Block; heading: Heading }>()
  for (const block of blocks) {
    if (
      block.kind !== 'prose' ||
      block.text.length > 60 ||
      !/^\s*[\p{L}\d*]/u.test(block.text) ||
      /^\s*\* |\.\s*$|\]\(/.test(block.text)
    )
      continue
    const title = readInline(block.text, { ...block.at, column: 1 })
    const part = partNamed(title)
    // The last one counts, since a table of contents may come first.
    if (part && !headed.has(part))
      plain.set(part, { block, heading: { kind: 'heading', level: 0, title, source: block.text } })
  }
  headed.delete(undefined)
  if (plain.size <= headed.size) return blocks
  const promoted = new Map([...plain.values()].map(({ block, heading }) => [block, heading]))
  return blocks.map((block) => promoted.get(block) ?? block)
}

/** A resource may be called "Events", and a service "Limits", so the level that most parts have decides. */
function partHeadings(report: Report, headings: readonly Heading[]): Map<Heading, PartName> {
  const candidates = new Map<PartName, Heading[]>()
  const partsAt = new Map<number, Set<PartName>>()
  for (const heading of headings) {
    const part = partNamed(heading.title)
    if (!part) continue
    remember(candidates, part, () => []).push(heading)
    remember(partsAt, heading.level, () => new Set()).add(part)
  }
  const [level] = [...partsAt].sort(([a, some], [b, others]) => others.size - some.size || a - b)[0] ?? []
  const found = new Map<Heading, PartName>()
  for (const [part, named] of candidates) {
    const [first, second] = named.filter((heading) => heading.level === level)
    const chosen =
      first ?? named.find((heading) => NUMBER.test(heading.title.text) || !isSubheading(heading, headings, level))
    if (chosen) found.set(chosen, part)
    if (!first || !second) continue
    report.add(
      'duplicate',
      second.title.at,
      `The part "${part}" has two sections.`,
      `The first is on line ${first.title.at.line}. Join them.`,
    )
    found.set(second, part)
  }
  const missing = new Set(PARTS.map(({ name }) => name).filter((name) => ![...found.values()].includes(name)))
  for (const heading of headings) {
    const part =
      missing.size > 0 && heading.level === level && !found.has(heading) ? meantPart(heading.title, missing) : undefined
    if (!part) continue
    report.add(
      'unknown-part',
      heading.title.at,
      `"${heading.title.text}" is not the title of a part.`,
      `Did you mean "${part.number}. ${part.title}"?`,
    )
    found.set(heading, part.name)
    missing.delete(part.name)
  }
  return found
}

/** Whether it is the document's title, or names a resource in part 2 or 3. */
function isSubheading(heading: Heading, headings: readonly Heading[], level = 0): boolean {
  if (heading.level < level) return heading === headings[0]
  const above = headings.slice(0, headings.indexOf(heading)).findLast((other) => other.level === level)
  return above !== undefined && ['resources', 'states'].includes(partNamed(above.title) ?? '')
}

/** A missing part that the title is a slip for, has the name of in it, or has the number of. */
function meantPart(title: Cell, missing: ReadonlySet<PartName>): (typeof PARTS)[number] | undefined {
  const { text } = unnumbered(title)
  const near = PART_BY_KEY.get(keyOf(nearest(text, TITLES) ?? ''))
  const number = NUMBER.exec(title.text)?.[0].replace(/\D/g, '')
  const left = PARTS.filter(({ name }) => missing.has(name))
  const mentions = ({ name }: { name: string }): boolean =>
    new RegExp(`\\b${name.slice(0, name.startsWith('auth') ? 4 : 5)}`, 'i').test(text)
  return (
    left.find(({ name }) => name === near) ?? left.find(mentions) ?? left.find((part) => String(part.number) === number)
  )
}
