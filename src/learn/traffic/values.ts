import { entriesOf, isList, isObject, isScalar, type Json, type Scalar } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'

// What a value looks like, whatever its name.

export const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i

/** Null, empty, 0 or false: a value that is the same in so many places that it proves nothing. */
export const isNeutral = (value: Json | undefined): boolean =>
  !value || (typeof value === 'object' && Object.keys(value).length === 0)

/** Whether text holds a run of letters and digits that no person would choose. */
export function looksRandom(text: string): boolean {
  if (UUID.test(text) || /^masked-\d+$/.test(text)) return true
  return (text.match(/[A-Za-z0-9]{8,}/g) ?? []).some((run) => {
    const turns = run.match(/\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0
    // A short run of capitals and digits is more often a name, such as that of an algorithm.
    const isName = run.length < 20 && /[G-Z]/.test(run) && /[A-Z]{4}/.test(run) && !/[a-z]/.test(run)
    return !isName && turns >= Math.max(3, run.length / 8)
  })
}

/**
 * Whether the values of one member were drawn at random. Chance leaves some with few digits or none, so it also counts
 * that several end in long runs of one length, which differ nearly everywhere.
 */
export function lookDrawn(texts: readonly string[]): boolean {
  if (texts.some(looksRandom)) return true
  const [first = '', ...others] = distinct(texts).map((text) => /[A-Za-z0-9]{12,}$/.exec(text)?.[0] ?? '')
  const isUnlike = (other: string): boolean =>
    other.length === first.length && [...other].filter((one, at) => one !== first[at]).length > first.length / 2
  const isReadable = (run: string): boolean => /^\d+$|^[A-Za-z]+$/.test(run) && !/[^aeiouy\d]{5}/i.test(run)
  return others.length > 0 && others.every(isUnlike) && ![first, ...others].every(isReadable)
}

/** A word of a vocabulary, such as `in_progress`, `Native` or `4.7.3`, as against free text. */
export const isWord = (text: string): boolean => /^[\w.:/+*-]{1,40}$/.test(text) && !looksRandom(text)

/** Whether a value can name a record in a path or a reference. */
export const isKey = (value: Json | undefined): value is Exclude<Scalar, boolean> =>
  isScalar(value) && typeof value !== 'boolean' && value !== ''

/** Each value that holds no other, with its place. An empty list or object counts as one. */
export function leavesOf(value: Json | undefined, at: Path = []): [Path, Json][] {
  if (value === undefined) return []
  const members = isList(value) ? [...value.entries()] : isObject(value) ? entriesOf(value) : []
  return members.length === 0 ? [[at, value]] : members.flatMap(([step, member]) => leavesOf(member, [...at, step]))
}

/** The name of the member that holds a leaf, or holds the list that it is in. */
export const nameAt = (path: Path): string => path.findLast((step) => typeof step === 'string') ?? ''

export type JsonType = 'null' | 'boolean' | 'number' | 'string' | 'list' | 'object'

export function typeOf(value: Json | undefined): JsonType {
  if (value === undefined || value === null) return 'null'
  if (typeof value === 'object') return isList(value) ? 'list' : 'object'
  return typeof value === 'string' ? 'string' : typeof value === 'boolean' ? 'boolean' : 'number'
}

export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)]

/** The items with the highest score above 0. Of equals, the first. */
export function best<T>(items: Iterable<T>, scoreOf: (item: T) => number): T | undefined {
  let [found, highest] = [undefined as T | undefined, 0]
  for (const item of items) {
    const score = scoreOf(item)
    if (score > highest) [found, highest] = [item, score]
  }
  return found
}

/** The item whose key comes most often. */
export function commonest<T>(items: readonly T[], keyOf: (item: T) => unknown = (item) => item): T | undefined {
  const counts = new Map<unknown, number>()
  const keyed = items.map((item) => ({ item, key: keyOf(item) }))
  for (const { key } of keyed) counts.set(key, (counts.get(key) ?? 0) + 1)
  return best(keyed, ({ key }) => counts.get(key) ?? 0)?.item
}

export const count = <T>(items: readonly T[], test: (item: T) => boolean): number => items.filter(test).length

/** Whether the name of a member or a collection says that it holds people. */
export const isAboutPeople = (name: string): boolean =>
  /user|owner|author|customer|client|account|profile|contact|person|people|member|employee|staff|patient|student|guest|^me$|whoami/i.test(
    name,
  )
