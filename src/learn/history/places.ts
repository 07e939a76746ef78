import { entriesOf, isList, isObject, isScalar, type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import { type Path, toPointer, valueAt } from '../../base/pointer.js'
import { nounOf, plainName } from '../../base/words.js'
import { type Observation, PARAMETER, type Route, SEARCHES } from '../traffic/observation.js'
import { best, commonest, count, isKey, isNeutral } from '../traffic/values.js'

// Where bodies have their records.

export interface Place {
  readonly kind: 'list' | 'record'
  readonly at: Path
}

const ID = /^(_?id|uu?id|guid|[sg]id|pk)$/i
const HOLDS_LIST = /^(data|items|results?|records|list|entries|values?|rows|elements|content|objects|hits)$/
const HOLDS_RECORD = /^(data|result|record|item|value)$/

/** A pattern without what makes no difference to its meaning: a final slash, or `.json`. */
export const stemOf = (pattern: string): string => pattern.replace(/(\.json|\/)$/, '')

export const endsInParameter = (pattern: string): boolean => stemOf(pattern).endsWith(PARAMETER)

/** The words of a pattern. */
export const literalsOf = (pattern: string): string[] =>
  stemOf(pattern)
    .split(/[/:]/)
    .filter((segment) => segment !== '' && !segment.includes(PARAMETER))

/** The name of the member that is a record's id. `noun` is what the record is called. */
export const idNameIn = (record: JsonObject, noun: string): string | undefined =>
  best(Object.keys(record), (name) =>
    !isKey(own(record, name)) ? 0 : name === 'id' ? 3 : ID.test(name) ? 2 : Number(plainName(name) === `${noun}id`),
  )

/** A value, and the objects and lists near its top. */
function nearTop(value: Json | undefined, at: Path = []): [Path, Json][] {
  if (typeof value !== 'object' || value === null) return []
  const inner = isObject(value) && at.length < 2 ? entriesOf(value) : []
  return [[at, value], ...inner.flatMap(([name, member]) => nearTop(member, [...at, name]))]
}

/** How many members that were sent a record shows again. */
export const echoesOf = (sent: Json | undefined, record: Json | undefined): number =>
  isObject(sent) && isObject(record)
    ? count(
        entriesOf(sent),
        ([name, value]) => isScalar(value) && !isNeutral(value) && isEcho(value, own(record, name)),
      )
    : 0

/** Whether a value is the one that was sent. A form sends every value as text. */
export const isEcho = (sent: Json | undefined, shown: Json | undefined): boolean =>
  sameJson(sent, shown) || (typeof sent === 'string' && isScalar(shown) && sent === String(shown))

export function placeOf({ successes, pattern }: Route): Place | undefined {
  const literals = literalsOf(pattern).filter((word) => !SEARCHES.test(word))
  const places = successes.flatMap((seen) => placeIn(seen, nounOf(literals.at(-1) ?? '')) ?? [])
  return commonest(places, ({ kind, at }) => kind + toPointer(at))
}

function placeIn({ route, shown, sent, values }: Observation, noun: string): Place | undefined {
  const isRecordList = (value: Json): boolean => isList(value) && value.every(isObject)
  if (isList(shown)) return isRecordList(shown) ? { kind: 'list', at: [] } : undefined
  const key = endsInParameter(route.pattern) ? values.at(-1) : undefined
  const inner = nearTop(shown)
  const requests = nearTop(sent)
  const scoreOf = ([at, value]: [Path, Json]): number => {
    if (!isObject(value)) return 0
    const hasKey = entriesOf(value).some(([, member]) => isKey(member) && String(member) === key)
    const echoes = route.method === 'GET' ? 0 : Math.max(0, ...requests.map(([, one]) => echoesOf(one, value)))
    const name = String(at.at(-1) ?? '')
    const isNamed = at.length > 0 && (HOLDS_RECORD.test(name) || nounOf(name) === noun)
    const signs = 3 * Number(hasKey) + 2 * Number(idNameIn(value, noun) !== undefined) + Math.min(echoes, 3)
    // A record's own members, such as its owner, are records too. Only a wrapper's name outweighs being on top.
    return signs === 0 ? 0 : signs + (isNamed ? 0.5 : -1.5 * at.length)
  }
  const [recordAt, record] = best(inner, scoreOf) ?? []
  const lists = inner.filter(([, value]) => isRecordList(value))
  const [listAt] =
    best(lists, ([at, value]) => {
      const name = String(at.at(-1))
      return (
        2 * Number(nounOf(name) === noun) + 2 * Number(HOLDS_LIST.test(name)) + Number(!isNeutral(value)) / at.length
      )
    }) ?? []
  const isWrapper = isObject(shown) && count(Object.values(shown), isScalar) <= 8
  const isSure = isObject(record) && (idNameIn(record, noun) !== undefined || key !== undefined)
  if (listAt && isWrapper && !isSure) return { kind: 'list', at: listAt }
  return isObject(shown) ? { kind: 'record', at: recordAt ?? [] } : undefined
}

/** Where a route's requests have the members of `records`: at the top, or inside a wrapper. */
export function sentPlaceOf({ successes }: Route, members: ReadonlySet<string>, noun: string): Path {
  const places = successes.flatMap(({ sent }) => {
    const [at] =
      best(nearTop(sent), ([at, value]) => {
        const name = String(at.at(-1) ?? '')
        const mayWrap = at.length === 0 || !members.has(name) || nounOf(name) === noun
        return isObject(value) && mayWrap ? count(Object.keys(value), (key) => members.has(key)) - at.length / 2 : 0
      }) ?? []
    return at ? [at] : []
  })
  return commonest(places, toPointer) ?? []
}

/** The records that a reply shows at a place. */
export function recordsAt({ shown }: Observation, at: Path | undefined): JsonObject[] {
  const value = at && valueAt(shown, at)
  return (isList(value) ? value : [value]).filter(isObject)
}

/** Whether two objects are views of one record: most members of the smaller are in the other, with the same values. */
export function areAlike(a: JsonObject, b: JsonObject): boolean {
  const shared = Object.keys(a).filter((name) => Object.hasOwn(b, name))
  const equal = shared.filter((name) => sameJson(a[name], b[name]))
  return (
    shared.length >= 0.8 * Math.min(Object.keys(a).length, Object.keys(b).length) &&
    equal.length >= 0.6 * shared.length &&
    equal.some((name) => typeof a[name] === 'string' && a[name] !== '')
  )
}
