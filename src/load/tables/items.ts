import { isList } from '../../base/json.js'
import { type Cell, sliceCell, valueCell } from './cell.js'
import { straighten } from './quotes.js'

const QUOTED = String.raw`(?:(?<![\p{L}\p{N}\\])|(?<=\b[rb]))(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`
const PATTERN = String.raw`/(?<=(?:^|;) */)(?:[^\\[]|\\.|\[(?:[^\\\]]|\\.){0,200}\]){1,2000}?/[gimsuxy]*(?= *(?:;|$))`
const TOKEN = new RegExp(String.raw`${QUOTED}|${PATTERN}|[,;()[\]{}]`, 'gu')

/** The items of a cell. A separator inside a pattern, a quoted string or brackets is literal. */
export function itemsOf(cell: Cell, separators: ',' | ';' | ',;' = ',;'): Cell[] {
  const { value, placeOf, text, at } = cell
  if (isList(value)) return value.map((item, index) => valueCell(item, placeOf?.(index) ?? at))
  const items: Cell[] = []
  let [start, depth] = [0, 0]
  for (const { 0: token, index } of straighten(text).matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++
    else if (')]}'.includes(token)) depth = Math.max(0, depth - 1)
    else if (depth === 0 && separators.includes(token)) {
      items.push(sliceCell(cell, start, index))
      start = index + 1
    }
  }
  return start === 0 ? [cell] : [...items, sliceCell(cell, start)].filter((item) => item.text !== '')
}

/** The items of a list of names, which may also be joined by "and" or "or". A name that has those words in it stays whole. */
export function namesIn(cell: Cell, isName: (item: Cell) => boolean): Cell[] {
  return itemsOf(cell).flatMap((item) => {
    if (item.value !== undefined || isName(item)) return item
    const joints = [...item.text.matchAll(/(?:^| )(?:and|or) /g)]
    const starts = [0, ...joints.map(({ 0: joint, index }) => index + joint.length)]
    return starts.map((start, nth) => sliceCell(item, start, joints[nth]?.index)).filter(({ text }) => text !== '')
  })
}
