import { groupBy } from '../../base/group-by.js'
import { stringifyJson } from '../../base/json.js'
import { fenced, heading, table } from '../../emit/markdown/blocks.js'
import { prose, type Row, words } from '../../emit/tables/cell.js'
import { stateOfProse } from '../../load/markdown/part-state.js'
import { PARTS, type PartName, type PartState } from '../../model/parts.js'
import { withoutTicks } from '../text/sentence.js'
import type { Item } from './draft.js'

/** All that a draft is written from. */
export interface Contents {
  readonly title: string
  readonly items: readonly Item[]
  readonly prose: ReadonlyMap<PartName, string>
  /** The line of the document on which each part starts. */
  readonly lines: ReadonlyMap<PartName, number>
  /** The line of the document on which each resource starts, by its name. */
  readonly resourceLines: ReadonlyMap<string, number>
  /** The state of each part, if it comes to have no rules. */
  readonly states: Readonly<Record<PartName, PartState>>
}

/** A draft's text, with the item and the part that its lines come from. */
export interface Written {
  readonly text: string
  /** What each line of a table or a template is written from, and a row's columns. */
  readonly origins: ReadonlyMap<number, { readonly item: Item; readonly columns: readonly string[] }>
  /** The first item below each heading that names a shape, by the heading's line. */
  readonly headings: ReadonlyMap<number, Item>
  partAt(line: number): PartName
}

const LONGEST_QUOTE = 160

export function shortened(text: string): string {
  const line = withoutTicks(text).replace(/\s+/g, ' ').trim()
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE).trimEnd()}…` : line
}

const sourcesOf = ({ quotes, guesses }: Item): string =>
  [
    ...[...new Map(quotes.map(({ line, text }) => [line, `Line ${line}: “${shortened(text)}”`])).values()].slice(0, 3),
    ...guesses.map(({ why }) => `**Guess:** ${why}`),
  ]
    .join(' ')
    .replaceAll('<', '&lt;')

const LEADS: Readonly<Record<PartState, string>> = { none: 'None.', open: 'Not stated.', unread: '', stated: '' }

/** A part's prose, worded to give the part its `state`, which the prose decides where there are no rules. */
function proseOf(part: PartName, text: string, state: PartState): string {
  const says = (written: string): boolean =>
    state === 'stated' && part !== 'purpose'
      ? stateOfProse(part, written) !== 'none'
      : stateOfProse(part, written) === state
  const lead = state === 'stated' ? 'The document says:' : LEADS[state]
  return (
    [text, `${lead}\n\n${text}`.trim()].find((written) => says(written) && (written !== '' || state === 'stated')) ??
    `${lead}\n\n<!--\n${text.replaceAll('-->', '--&gt;')}\n-->`
  )
}

/** The contract in the exact language. With `annotated`, each row has its source or its reason beside it. */
export function writeDraft({ title, items, prose: proseByPart, states }: Contents, annotated: boolean): Written {
  const blocks: string[] = []
  const origins = new Map<number, { item: Item; columns: string[] }>()
  const headings = new Map<number, Item>()
  const starts: { line: number; part: PartName }[] = []
  let line = 1
  const add = (...texts: string[]): void => {
    for (const text of texts.filter(Boolean)) {
      blocks.push(text)
      line += text.split('\n').length + 1
    }
  }
  add(`# ${words(title).markdown}`)
  const byPart = groupBy(items, ({ part }) => part)
  for (const { number, name, title } of PARTS) {
    const own = byPart.get(name) ?? []
    starts.push({ line, part: name })
    add(`## ${number}. ${title}`, proseOf(name, proseByPart.get(name) ?? '', own.length > 0 ? 'stated' : states[name]))
    for (const [shape, ofShape] of groupBy(
      own.filter((item) => item.table),
      (item) => item.heading,
    )) {
      if (shape !== undefined) {
        headings.set(line, ofShape[0])
        add(heading(shape))
      }
      for (const group of groupBy(ofShape, (item) => item.table).values()) {
        const rows = group.map(
          (item): Row => ({ ...item.cells, notes: annotated ? prose(sourcesOf(item)) : undefined }),
        )
        const order = [...new Set([...group.flatMap(({ cells }) => Object.keys(cells)), 'notes'])]
        const columns = order.filter((column) => rows.some((row) => row[column]))
        for (const [index, item] of group.entries()) origins.set(line + 2 + index, { item, columns })
        add(...table(rows.map((row) => Object.fromEntries(columns.map((column) => [column, row[column]])))))
      }
    }
    for (const item of own.filter(({ table }) => !table)) {
      const start = line
      add(
        `### ${item.heading}`,
        annotated ? sourcesOf(item) : '',
        fenced('json', stringifyJson(item.template ?? null, 2)),
      )
      for (let at = start; at < line; at++) origins.set(at, { item, columns: [] })
    }
  }
  return {
    text: `${blocks.join('\n\n')}\n`,
    origins,
    headings,
    partAt: (at) => starts.findLast((start) => start.line <= at)?.part ?? 'purpose',
  }
}
