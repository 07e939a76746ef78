import { lazy } from '../../base/memo.js'
import type { Outline, Range } from './outline.js'

const TOKEN = /[^\s,:]/g
const SCALAR_END = /[\s,\]}]|$/g
const QUOTE_OR_BRACKET = /["[\]{}]/g

/** The outline of valid JSON. It scans only the levels that are asked for, so a large file costs no memory. */
export function jsonOutline(text: string): Outline {
  const next = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from
    return pattern.exec(text)?.index ?? text.length
  }

  function endOfString(start: number): number {
    let at = start + 1
    while (text[at] !== '"') at += text[at] === '\\' ? 2 : 1
    return at + 1
  }

  function endOfValue(start: number): number {
    if (!'"[{'.includes(text.charAt(start))) return next(SCALAR_END, start)
    let [at, depth] = [start, 0]
    do {
      at = next(QUOTE_OR_BRACKET, at)
      if (text[at] === '"') at = endOfString(at)
      else depth += '[{'.includes(text.charAt(at++)) ? 1 : -1
    } while (depth > 0)
    return at
  }

  function membersOf({ start, end }: Range): [string, Outline][] {
    const members: [string, Outline][] = []
    if (!'[{'.includes(text.charAt(start))) return members
    for (let at = next(TOKEN, start + 1); at < end - 1; ) {
      const key = text[start] === '{' ? { start: at, end: endOfString(at) } : undefined
      const member = outlineAt(key ? next(TOKEN, key.end) : at, key)
      members.push([key ? (JSON.parse(text.slice(key.start, key.end)) as string) : String(members.length), member])
      at = next(TOKEN, member.end)
    }
    return members
  }

  function outlineAt(start: number, key?: Range): Outline {
    const range = { start, end: endOfValue(start) }
    return { ...range, key, members: lazy(() => membersOf(range)) }
  }

  return outlineAt(next(TOKEN, 0))
}
