import { type Block, isIn } from '../text/outline.js'
import { withoutTicks } from '../text/sentence.js'
import { type Arrow, NO_STATE, namesIn, sourcesIn } from './arrow.js'
import { DELETING, EDITING } from './words.js'

const FROM =
  /^(?:from|current|source|before|start|previous|prior|old|(?:allowed|valid|permitted|available|only) (?:from|in|when)|when (?:status|state)|require[sd]? (?:current )?(?:state|status)|pre-?cond|needs$|requires$|works (?:when|from|on)|only (?:if|while))|\b(?:from|before|must be)$/
const TO =
  /^(?:to(?! do)|next|new|target|result|after|end|destination|leads|moves|goes|then|→|transitions|exits|gives|yields|outcome|post-?cond|effect$|sets (?:status|state))|^(?:can|may) (?:move|go|change|transition)|^(?:allowed|possible|valid|permitted) (?:next|transitions|targets|moves|actions|methods|operations)|\b(?:to|after|becomes?)$/
const STATE = /^(?:state|status|stage|phase|value)$/

/** The next states in a cell, each with any remark on how it is reached: "`paid` (pay), `void` (cancel)". */
function targetsIn(text: string): { to: string; remark: string }[] {
  if (NO_STATE.test(withoutTicks(text).trim()) || /^(?:final|terminal|nothing|unchanged)/i.test(text)) return []
  return text.split(/(?:[,;]|\. | or )(?![^()]*\))/).flatMap((item) => {
    const names = namesIn(item.replace(/ (?:via|by|on|with|when)\b.*/, '').replace(/.*(?:→|->|\bto\b)/, ''))
    return names.map((to) => ({ to, remark: withoutTicks(item).trim() === to ? '' : item.replace(`\`${to}\``, '') }))
  })
}

/** Finds the From and To columns where the titles do not tell: the two columns of bare names that share most names. */
function columnsByContent(rows: readonly Block[]): [from: number, to: number] | undefined {
  const names = (rows[0]?.cells ?? []).map((_, column) => {
    const cells = rows.map(({ cells }) => withoutTicks(cells[column]?.text ?? ''))
    const areNames = cells.every(
      (text) => NO_STATE.test(text) || /^[A-Za-z][\w-]*(?:(?:,| or|, or| ?\/) ?[A-Za-z][\w-]*)*$/.test(text),
    )
    return new Set(areNames ? cells.flatMap(namesIn).filter((name) => !/^(?:yes|no|y|n|none)$/i.test(name)) : [])
  })
  const pairs = names.flatMap((from, first) =>
    names.flatMap((to, second) =>
      second > first ? [{ first, second, shared: [...from].filter((name) => to.has(name)).length }] : [],
    ),
  )
  const [best] = pairs.filter(({ shared }) => shared > 0).sort((a, b) => b.shared - a.shared)
  return best && [best.first, best.second]
}

const isOfWrite = (column: string): boolean =>
  (EDITING.test(column) || DELETING.test(column) || /^delet|^edit/.test(column)) && !/ed$/.test(column)

/** Matches a cell of a matrix that allows what its column names. */
export const ALLOWS = /^(?:yes\b|allowed$|y$|x$|[✓✔✅●])/iu

/** The transitions in one row of a matrix. Each row is a state, and the other columns are actions or next states. */
function inMatrix(block: Block, rows: readonly Block[]): Arrow[] {
  const [from, ...cells] = block.cells
  // The titles of columns have lost their capitals, which the rows still have.
  const spelt = (title: string): string =>
    rows.map(({ cells }) => withoutTicks(cells[0]?.text ?? '')).find((name) => name.toLowerCase() === title) ?? title
  const arrow = (to: string, trigger: string): Arrow => ({
    from: sourcesIn(from?.text ?? ''),
    to,
    trigger,
    quote: block,
    block,
  })
  return cells.flatMap(({ column, text }) => {
    if (!ALLOWS.test(text)) return targetsIn(text).map(({ to }) => arrow(to, column))
    return /final|terminal/.test(column) || isOfWrite(column)
      ? []
      : [arrow(spelt(column.replace(/^(?:to|→) /, '')), '')]
  })
}

/** The transitions in the rows of one table. */
export function arrowsInTable(rows: readonly [Block, ...Block[]]): Arrow[] {
  const titles = rows[0].cells.map(({ column }) => column)
  const titledTo = titles.findLastIndex((title) => TO.test(title) && !FROM.test(title))
  const titledFrom =
    [FROM, STATE].map((words) => titles.findIndex((title) => words.test(title))).find((index) => index >= 0) ?? -1
  const isShort = rows.every(({ cells }) => cells.slice(1).every(({ text }) => text.length < 24))
  if (titledFrom === 0 && titledTo < 0 && titles.length > 2 && isShort && isIn(rows[0], 'states'))
    return rows.flatMap((block) => inMatrix(block, rows))
  const [from, to] = titledFrom >= 0 && titledTo >= 0 ? [titledFrom, titledTo] : (columnsByContent(rows) ?? [])
  if (from === undefined || to === undefined) return []
  // Beside a state's meaning, only a column for it says what makes a move.
  const isTrigger = (column: number): boolean =>
    column !== from &&
    column !== to &&
    (!STATE.test(titles[from] ?? '') || /trigger|how|via|action|by\b/.test(titles[column] ?? ''))
  return rows.flatMap((block) => {
    const trigger = block.cells
      .filter((_, column) => isTrigger(column))
      .map(({ text }) => text)
      .join('; ')
    const sources = sourcesIn(block.cells[from]?.text ?? '')
    return targetsIn(block.cells[to]?.text ?? '').map((one) => ({
      from: sources,
      to: one.to,
      trigger: one.remark || trigger,
      quote: block,
      block,
    }))
  })
}
