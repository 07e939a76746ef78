import type { EventType, State } from 'js-yaml'
import { lazy } from '../../base/memo.js'
import type { Outline, Range } from './outline.js'
import { parseYaml } from './parse-yaml.js'

/** One value that the parser read, with the space before it. The parts of a mapping are its keys and its values. */
interface Parsed extends Range {
  readonly value: unknown
}

const SPACE_BEFORE = /(?:\s+|#.*|[&!]\S*)*/y
const COLON = /[ \t]*:/y

/** The outline of valid YAML, from a second parse that listens for positions. */
export function yamlOutline(text: string): Outline {
  const partsOf = new Map<unknown, readonly Parsed[]>()
  const top: Parsed[] = []
  const open = [{ start: 0, parts: top }]
  const listener = (event: EventType, { position, result }: State): void => {
    if (event === 'open') return void open.push({ start: position, parts: [] })
    const { start = 0, parts = [] } = open.pop() ?? {}
    // A collection is reported again by each alias to it, and by a level that only tried it as a key.
    if (typeof result === 'object' && result !== null && !partsOf.has(result)) partsOf.set(result, parts)
    open.at(-1)?.parts.push({ start, end: position, value: result })
  }
  parseYaml(text, { json: true, listener })

  function rangeOf({ start, end }: Range): Range {
    SPACE_BEFORE.lastIndex = start
    SPACE_BEFORE.test(text)
    return SPACE_BEFORE.lastIndex < end ? { start: SPACE_BEFORE.lastIndex, end } : { start, end: start }
  }

  function isKey({ end }: Parsed): boolean {
    COLON.lastIndex = end
    return COLON.test(text)
  }

  function itemsOf(list: unknown[], parts: readonly Parsed[]): [string, Outline][] {
    let used = 0
    // The parser does not report an item that is left empty.
    return list.flatMap((item, index): [string, Outline][] =>
      parts[used]?.value === item ? [[String(index), outlineOf(parts[used++] as Parsed)]] : [],
    )
  }

  function membersOf({ value }: Parsed): [string, Outline][] {
    const parts = partsOf.get(value) ?? []
    if (Array.isArray(value)) return itemsOf(value, parts)
    return parts.flatMap((key, index): [string, Outline][] => {
      const member = parts[index + 1]
      return member && isKey(key) ? [[String(key.value), outlineOf(member, rangeOf(key))]] : []
    })
  }

  function outlineOf(parsed: Parsed, key?: Range): Outline {
    return { ...rangeOf(parsed), key, members: lazy(() => membersOf(parsed)) }
  }

  return outlineOf(top.find(({ value }) => value !== null) ?? { start: 0, end: 0, value: null })
}
