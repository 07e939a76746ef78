import { entriesOf, isObject, isScalar, type Json, type JsonObject, own } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { isPlural, plainName, singular, wordsOf } from '../../base/words.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { fromText, toText, typesOf } from '../../wire/text-value.js'
import type { Place } from '../safety/addresses.js'
import { hasMark } from '../safety/marks.js'
import { fits } from '../setup/samples.js'
import { KEYS, type Kinds, kindOf, overlap } from './kinds.js'
import { isId } from './records-shown.js'
import type { Sighting } from './sightings.js'

/** A parameter or a member that wants a value from some record. */
export interface Need {
  readonly name: string
  readonly schema: Schema
  readonly description: string
  /** What its name and its path say that it refers to. */
  readonly kinds: Kinds
}

/** A value for a need. A score of `STRONG` or more means that the names agree, and not only the sort of record. */
export interface Match {
  readonly value: Json
  readonly score: number
}

export const STRONG = 6
/** Names that so many records have that they tell nothing alone. */
const COMMON = new Set([...KEYS, 'type', 'kind', 'status', 'state', 'value', 'url', 'content', 'body', 'description'])
const LONGEST_KEY = 200

/** What a need's name and description say, worked out once, since it is held against every record. */
const wordsFor = memo(({ name, description, schema }: Need) => ({
  wanted: plainName(name),
  last: singular(wordsOf(name).at(-1) ?? ''),
  described: wordsOf(description).slice(0, 12).map(singular),
  wantsText: typesOf(schema).has('string'),
}))

const byPlainName = memo(
  (values: JsonObject) => new Map(entriesOf(values).map((member) => [plainName(member[0]), member])),
)

/** The values that one record offers for a need, the best first. */
export function matchesIn(need: Need, { kinds, values }: Sighting): Match[] {
  const { wanted, described } = wordsFor(need)
  const isNamed = overlap(need.kinds, kinds)
  const isOfKind = isNamed || kinds.some((kind) => described.includes(kind))
  const namesake = byPlainName(values).get(wanted)
  if (!isOfKind && !namesake) return []
  const scored = (members: readonly [string, Json][], weight: number): Match[] =>
    members.map(([name, value]) => ({ value, score: scoreOf(need, name, value) * weight }))
  const [, same = null] = namesake ?? []
  const matches = [
    ...(isNamed ? addressesIn(need, values) : []),
    { value: same, score: isOfKind ? 10 : COMMON.has(wanted) ? 0 : STRONG },
    // As `owner` in a path is the `login` of a record's `owner`.
    ...scored(isObject(same) ? entriesOf(same) : [], 1.2),
    ...scored(isOfKind ? entriesOf(values).filter(([name]) => name !== namesake?.[0]) : [], isNamed ? 1 : 0.5),
  ]
  return matches
    .flatMap(({ value, score }) => {
      const fitted = score > 0 ? asNeeded(need, value) : undefined
      return fitted === undefined ? [] : [{ value: fitted, score }]
    })
    .sort((a, b) => b.score - a.score)
}

/** What a record's own address gives: itself for a link, or its last segment if it is a name like `shelves/7`. */
function addressesIn({ schema, kinds }: Need, values: JsonObject): Match[] {
  const url = ['url', 'href', 'self'].map((name) => own(values, name)).find(isScalar)
  if (/^(?:uri|url|iri)/.test(flatten(schema).format ?? '')) return url ? [{ value: url, score: 9 }] : []
  const [, collection = '', id] = /^(?:\w+\/[^/]+\/)*(\w+)\/([^/]+)$/.exec(String(own(values, 'name'))) ?? []
  return id !== undefined && isPlural(collection) && overlap([kindOf(collection)], kinds)
    ? [{ value: id, score: 9.5 }]
    : []
}

/** A value as the type that is needed, if it can be that. */
export function asNeeded({ schema }: Need, value: Json): Json | undefined {
  const text = isScalar(value) ? toText(value) : ''
  if (text === '' || text.length > LONGEST_KEY || typeof value === 'boolean') return undefined
  return [value, fromText(text, schema)].find((one) => fits(schema, one))
}

/** How likely it is that a member of the right sort of record is the one that is needed. */
function scoreOf(need: Need, member: string, value: Json): number {
  const { wanted, last, described, wantsText } = wordsFor(need)
  const offered = plainName(member)
  if (!isScalar(value) || typeof value === 'boolean') return 0
  if (last === offered || (KEYS.includes(offered) && wanted.endsWith(offered))) return 9
  if (offered.startsWith(wanted) && KEYS.includes(offered.slice(wanted.length))) return 8
  // `owner_id` is another record's key, but `full_name` may be this one's.
  const rank = KEYS.indexOf(KEYS.includes(offered) ? offered : (/(?:name|slug|path)$/.exec(offered)?.[0] ?? ''))
  if (rank < 0) return 0
  const signs = [
    isId(last) === isId(member),
    wantsText === (typeof value === 'string'),
    hasMark(value) && !isId(last),
    KEYS.includes(offered),
    described.includes(offered),
  ]
  return 1 + signs.filter(Boolean).length * 0.9 - rank / 50
}

/**
 * How near a record is to a request: the number of levels that they share, or -1 if it lies below another record of
 * the same sort.
 */
export function nearness({ scope }: Sighting, places: readonly Place[]): number {
  let shared = 0
  for (const { level, address } of places) {
    const other = scope.find((place) => place.level.pattern === level.pattern)
    if (other && other.address !== address) return shared > 0 ? shared - 0.5 : -1
    if (other) shared++
  }
  return shared
}
