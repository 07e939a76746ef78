import { exactNumber, type Json, type MutableObject, parseJson, setOwn } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import type { Source } from './source.js'

const MOST_LOOKED_UP = 1000

/**
 * What `JSON.parse` gave for `source`, with the digits put back that it rounded away. A contract has few such numbers
 * or none, and looking them up takes a fraction of the time that an exact parser does.
 */
export function withExactIntegers(parsed: Json, source: Source): Json {
  const rounded: [owner: MutableObject, path: Path][] = []
  const path: string[] = []
  const search = (owner: MutableObject): void => {
    for (const key in owner) {
      const value = owner[key]
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) rounded.push([owner, [...path, key]])
      if (typeof value !== 'object' || value === null) continue
      path.push(key)
      search(value as MutableObject)
      path.pop()
    }
  }
  search(parsed as MutableObject)
  if (rounded.length > MOST_LOOKED_UP) return parseJson(source.text)
  for (const [owner, place] of rounded) {
    const { start, end } = source.find(place)
    const text = source.text.slice(start, end)
    // As in YAML, a number that is too large for any type stays text.
    setOwn(owner, String(place.at(-1)), Number.isFinite(Number(text)) ? exactNumber(text) : text)
  }
  return parsed
}
