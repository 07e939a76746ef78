import { isList, isObject, isScalar, type Json } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Evidence } from '../evidence.js'
import { knownAt } from '../history/knowledge.js'
import { birthOf, isAlive, lineOf, type Resource, type Tracked, type Use } from '../history/model.js'
import { along, chainTo } from '../history/references.js'
import { credentialsOf } from '../traffic/credentials.js'
import type { Observation } from '../traffic/observation.js'
import { membersOf } from './members.js'

/** One reply of a list, beside the records that it could have shown. */
export interface Listing {
  readonly seen: Observation
  /** The query's parameters, and the members of a body by their dotted names. Each has all its values. */
  readonly parameters: ReadonlyMap<string, readonly string[]>
  readonly shown: readonly Tracked[]
  /** The records that existed below the list's path, as far as the traffic tells. */
  readonly existing: readonly Tracked[]
}

const MOST_LISTINGS = 60

function membersIn(value: Json | undefined, name = ''): [string, string[]][] {
  if (isObject(value))
    return Object.entries(value).flatMap(([key, member]) => membersIn(member, name ? `${name}.${key}` : key))
  const items = (isList(value) ? value : [value]).filter(isScalar)
  return name !== '' && items.length > 0 ? [[name, items.map(String)]] : []
}

export function parametersOf({ query, sent, entry }: Observation): Map<string, readonly string[]> {
  const keys = credentialsOf(entry).map(({ where }) => where)
  const inQuery = [...query].filter(
    ([name, values]) => !keys.includes(`query ${name}`) && values.some((value) => value !== ''),
  )
  return new Map([...inQuery, ...membersIn(sent)])
}

/** The listings of a route. If there are many, those with the same parameters count only a few times. */
export function listingsOf(
  { history }: Evidence,
  use: Use,
  isVisible: (record: Tracked, seen: Observation) => boolean,
): Listing[] {
  const { resource, route, outer: address } = use
  const chain = address && chainTo(resource, address.resource)
  const repeats = new Map<string, number>()
  const chosen = route.successes.filter((seen) => {
    const key = [...parametersOf(seen).keys()].join()
    repeats.set(key, (repeats.get(key) ?? 0) + 1)
    return seen.shown !== undefined && (repeats.get(key) ?? 0) <= MOST_LISTINGS / 4
  })
  return chosen.slice(0, MOST_LISTINGS).map((seen) => {
    const { listed = [], outer } = history.subjects.get(seen) ?? {}
    const loose = seen.values.slice(address?.length ?? 0)
    const isBelow = (record: Tracked): boolean =>
      (!outer ||
        lineOf(record).includes(outer) ||
        (chain !== undefined && along(history, record, chain, seen.index) === outer)) &&
      loose.every((value) => record.first.values.includes(value))
    const shown = new Set(listed)
    const existing = resource.records.filter(
      (record) =>
        shown.has(record) ||
        (isAlive(record, seen.index) &&
          record.sightings.length + record.writes.length > 0 &&
          isBelow(record) &&
          isVisible(record, seen)),
    )
    return { seen, parameters: parametersOf(seen), shown: listed, existing }
  })
}

/** A resource's records from the oldest on. Those from before the traffic go by their times or numbers, if they have any. */
export const byAge = memo((resource: Resource): readonly Tracked[] => {
  const member = membersOf(resource).find((name) => /^(date_?)?creat/i.test(name) && !/by/i.test(name)) ?? resource.id
  const ageOf = (record: Tracked): number => {
    const value = member === undefined ? undefined : knownAt(record, member, record.first.index)
    return typeof value === 'number' ? value : Date.parse(String(value).length > 15 ? String(value) : '') || 0
  }
  const old = resource.records.filter((record) => !birthOf(record)).sort((a, b) => ageOf(a) - ageOf(b))
  return [
    ...old,
    ...resource.records.filter(birthOf).sort((a, b) => (birthOf(a)?.index ?? 0) - (birthOf(b)?.index ?? 0)),
  ]
})
