import { groupBy } from '../../base/group-by.js'
import type { Document } from '../document.js'
import { type Block, isIn, settle } from '../text/outline.js'
import type { Quote } from '../text/sentence.js'
import { type Arrow, NO_STATE, namesIn, sourcesIn } from './arrow.js'
import { arrowsInTable } from './tables.js'

const ARROW =
  /\s*(?:[-─=]{1,}\s?[([]?([A-Za-z/][^>→]*?)[)\]]?\s?[-─=]+[>→▶►]|(?:[-─=]+[>▶►]|[→⟶➔⇒])(?:\|([^|]*)\|)?)\s*/g
const STATE = String.raw`(?:\x60[^\x60]+\x60|\[\*\]|\([\w ]+\)|[\w]+(?:-\w+)*)`
const STATES = String.raw`${STATE}(?:(?:\s*[,/|&]\s*(?:or )?| or )${STATE})*`
const [LAST_STATES, FIRST_STATES] = [
  new RegExp(`${STATES}$`),
  new RegExp(String.raw`^${STATE}(?:(?:\s*[/|]\s*| or |, (?=\x60))${STATE})*`),
]

/** The arrows in one line, such as `draft --> open: finalize` or "`a` → `b` → `c`". */
function inLine(written: string, quote: Quote, block: Block, before: Arrow | undefined): Arrow[] {
  const text = written.slice(0, 500).replace(/(?<=\w)[[({]+[^\])}]*[\])}]+/g, '')
  const pieces = text.split(ARROW)
  return Array.from({ length: (pieces.length - 1) / 3 }).flatMap((_, index) => {
    const [left = '', label, piped, right = ''] = pieces.slice(index * 3, index * 3 + 4)
    const [sources, targets] = [LAST_STATES.exec(left.trimEnd())?.[0], FIRST_STATES.exec(right)?.[0]]
    const isLast = index * 3 + 4 === pieces.length
    const around =
      pieces.length === 4
        ? `${left.trimEnd().slice(0, -(sources?.length ?? 0) || undefined)} ${right.slice(targets?.length)}`
        : isLast
          ? right.slice(targets?.length)
          : ''
    const from = sources === undefined ? (/\w/.test(left) ? undefined : (before?.from ?? [])) : sourcesIn(sources)
    if (from === undefined || targets === undefined || NO_STATE.test(targets) || /^`?\d/.test(targets)) return []
    return namesIn(targets).map((to) => ({
      from,
      to,
      trigger: `${label ?? piped ?? ''} ${around}`.trim(),
      quote,
      block,
    }))
  })
}

/** A map in code, from each state to those that may follow it: `draft: ["open", "void"]`. */
const inMap = (block: Block): Arrow[] =>
  block.text.split('\n').flatMap((text, index) => {
    const [, from, targets = ''] = /^\s*["']?(\w+)["']?:\s*\[(.+)\]/.exec(text) ?? []
    const quote = { text: text.trim(), line: block.line + index }
    return from === undefined || !isIn(block, 'states')
      ? []
      : namesIn(targets).map((to) => ({ from: [from], to, trigger: '', quote, block }))
  })

const ACTION_ENTRY =
  /^\s*["']?([\w-]+)["']?: +[({[] ?(?:["']?from["']?: )?([[({][^\])}]*[\])}]|["']\w+["']), (?:["']?to["']?: )?["']([\w-]+)["'] ?[)}\]]/

/** A map in code, from each action to its sources and its target: `send: { from: ["draft"], to: "sent" }`. */
const inActionMap = (block: Block): Arrow[] =>
  block.text.split('\n').flatMap((text, index) => {
    const [entry = '', trigger = '', sources = '', to] = ACTION_ENTRY.exec(text.slice(0, 300)) ?? []
    const quote = { text: text.trim(), line: block.line + index }
    // A flat list, such as `draft: ["open", "void"]`, gives the states that may follow one.
    const isFlat = /: +\[ ?["']/.test(entry) && !/\bto\b/.test(entry)
    return to === undefined || isFlat ? [] : [{ from: sources.match(/[\w-]+/g) ?? [], to, trigger, quote, block }]
  })

const HAS_ARROW = /[-─=][>▶►]|[→⟶➔⇒]/

const BETWEEN_BOXES = /[|│\]] ?[-─]{2,}[>▶►] ?[|│[]/

/** The arrows between boxes that are drawn side by side. The words on the line above them name the moves, in order. */
function inBoxes(block: Block, before: Block | undefined): Arrow[] {
  const lines = [before?.text ?? '', ...block.text.split('\n')]
  return lines.slice(1).flatMap((text, index) => {
    const arrows = inLine(
      text.replace(/[|│[\]]/g, ' '),
      { text: text.trim(), line: block.line + index },
      block,
      undefined,
    )
    const labels = HAS_ARROW.test(lines[index] ?? '') ? [] : (lines[index]?.match(/[A-Za-z][\w-]*\w/g) ?? [])
    return labels.length === arrows.length
      ? arrows.map((arrow, nth) => ({ ...arrow, trigger: labels[nth] ?? '' }))
      : arrows
  })
}

const loneName = (block: Block | undefined): string | undefined => /^`?([\w-]+)`?:?$/.exec(block?.text ?? '')?.[1]

/** A list of states, each with its moves below it: "draft", and under that "`send` → `sent`". */
function inNestedItems(blocks: readonly Block[]): Arrow[] {
  const arrows = blocks.flatMap((block): Arrow[] => {
    const from = loneName(block.parent)
    const [, to] = /^.{0,60}? ?(?:-+>|[→⟶➔⇒]) ?`?([\w-]+)/.exec(block.text) ?? []
    return from === undefined || to === undefined
      ? []
      : [{ from: [from], to, trigger: block.text.replace(to, ''), quote: block, block }]
  })
  // Otherwise the outer items name something else, such as resources.
  const outer = new Set(blocks.map(loneName))
  return arrows.some(({ to }) => outer.has(to)) ? arrows : []
}

/** Every transition that a table, a diagram or a line with an arrow gives. */
export function arrowsIn({ blocks, described }: Document): Arrow[] {
  const arrows: Arrow[] = []
  const tables = groupBy(
    blocks.filter((block) => block.cells.length > 1 && !described.has(block)),
    ({ group }) => group,
  )
  const inTables = groupBy(
    [...[...tables.values()].flatMap(arrowsInTable), ...inNestedItems(blocks.filter(({ kind }) => kind === 'entry'))],
    ({ block }) => block,
  )
  for (const [index, block] of blocks.entries()) {
    const tabled = inTables.get(block) ?? []
    arrows.push(...tabled)
    if (block.kind === 'code') arrows.push(...inMap(block), ...inActionMap(block))
    if (tabled.length > 0 || !HAS_ARROW.test(block.text)) continue
    if (BETWEEN_BOXES.test(block.text)) {
      arrows.push(...inBoxes(block, blocks[index - 1]))
      continue
    }
    const lines =
      block.kind === 'code'
        ? block.text.split('\n').map((text, index) => ({ text: text.trim(), line: block.line + index }))
        : block.kind === 'text'
          ? block.sentences
          : [block]
    for (const quote of lines) {
      const clauses =
        block.kind === 'text'
          ? quote.text.split(/[;,] (?:and )?(?=\S+ (?:-+>|→|--\w))/)
          : [quote.text.replace(/\s+/g, ' ').replaceAll(' | ', block.cells.length > 0 ? ' ; ' : ' | ')]
      for (const clause of clauses)
        arrows.push(...inLine(clause, quote, block, arrows.at(-1)?.block === block ? arrows.at(-1) : undefined))
    }
  }
  return arrows
}

/** Marks an arrow's words as understood, but for a condition among them, which no move enforces. */
export function settleArrow({ block, quote }: Arrow): void {
  settle({
    sentences: block.sentences.filter(
      (sentence) =>
        (block.kind === 'entry' || sentence === quote) &&
        !/\b(?:requires?|must|needs|at least|only if|provided)\b/i.test(sentence.plain),
    ),
  })
}
