import { groupBy } from '../base/group-by.js'
import { entriesOf, isList, isObject, type Json, mapping } from '../base/json.js'
import { suggest } from '../base/nearest.js'
import { type Path, toPointer } from '../base/pointer.js'
import { nounOf } from '../base/words.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import type { Resource } from '../model/resources.js'
import type { Violation } from '../schema/explain.js'
import { TIMERS } from './data-timers.js'
import { referencesFrom } from './reference-places.js'
import { invalid } from './refusal.js'

/** The keys that name no resource. Editors find a file's JSON Schema by the first. */
const OTHER_KEYS = ['$schema', TIMERS]

/** A record of a data file, and its place there. */
interface GivenRecord {
  readonly at: Path
  readonly given: Json
}

/**
 * A data file's records, by resource. Each resource comes after those that it refers to, where possible, since `Server
 * sets` may follow a reference.
 */
export function recordsIn(contract: Contract, data: Json): [Resource, readonly GivenRecord[]][] {
  if (!isObject(data))
    throw invalid([{ path: '', message: 'must be an object with a list of records for each resource' }])
  const violations: Violation[] = []
  const byResource = new Map<string, GivenRecord[]>()
  for (const [key, value] of entriesOf(data)) {
    if (OTHER_KEYS.includes(key)) continue
    const refuse = (message: string): unknown => violations.push({ path: toPointer([key]), message })
    const names = resourcesCalled(contract, key)
    const [name] = names
    if (name === undefined) refuse(`is not a resource of this contract. ${suggest(key, knownKeys(contract))}`)
    else if (names.length > 1) refuse(`may mean ${names.join(' or ')}. Write the name of one in its place.`)
    else if (typeof value !== 'object') refuse('must be a list of records, or one record')
    else byResource.set(name, [...(byResource.get(name) ?? []), ...recordsUnder(key, value)])
  }
  if (violations.length > 0) throw invalid(violations)
  const unvisited = new Map(resourcesOf(contract).map((resource) => [resource.name, resource]))
  const lists: [Resource, readonly GivenRecord[]][] = []
  const visit = (name: string): void => {
    const resource = unvisited.get(name)
    if (!resource || !unvisited.delete(name)) return
    for (const { target } of referencesFrom(contract, resource)) visit(target)
    lists.push([resource, byResource.get(name) ?? []])
  }
  for (const name of byResource.keys()) visit(name)
  return lists
}

/** The data that a store starts with: a data file's, and the first records of each resource that it does not name. */
export function withFirstRecords(contract: Contract, data: Json | undefined): Json | undefined {
  if (data !== undefined && !isObject(data)) return data
  const named = new Set(
    Object.keys(data ?? {}).flatMap((key) => (OTHER_KEYS.includes(key) ? [] : resourcesCalled(contract, key))),
  )
  const first = mapping(
    resourcesOf(contract).map(({ name, firstRecords }) => [name, named.has(name) ? undefined : firstRecords?.records]),
  )
  return first ? { ...first, ...data } : data
}

function recordsUnder(key: string, value: Json): GivenRecord[] {
  if (isList(value)) return value.map((given, index) => ({ at: [key, index], given }))
  return value === null ? [] : [{ at: [key], given: value }]
}

/**
 * The resources that a key may mean: the one of that name, or else those whose paths end in it, or else those whose name
 * is the same noun. So `posts` means `Post`.
 */
function resourcesCalled(contract: Contract, key: string): string[] {
  const names = resourcesOf(contract).map(({ name }) => name)
  if (names.includes(key)) return [key]
  const sameNoun = names.filter((name) => nounOf(name) === nounOf(key))
  const byPath = collectionsOf(contract).get(key) ?? []
  // Of several paths, such as /posts and /users/{id}/posts, the shortest is the collection itself.
  const depth = Math.min(...byPath.map((one) => one.depth))
  const nearest = new Set(byPath.flatMap((one) => (one.depth === depth ? [one.resource] : [])))
  const both = sameNoun.filter((name) => nearest.has(name))
  return [both, [...nearest], sameNoun].find((found) => found.length > 0) ?? []
}

/** The resources that endpoints work on, by the last fixed step of each path. */
function collectionsOf({ endpoints }: Contract) {
  const uses = endpoints.flatMap(({ path, does }) => {
    const steps = path.split('/').filter((step) => step !== '' && !step.includes('{'))
    const key = steps.at(-1)
    const isOnRecords = 'resource' in does && does.kind !== 'move'
    return key !== undefined && isOnRecords ? [{ key, depth: steps.length, resource: does.resource }] : []
  })
  return groupBy(uses, ({ key }) => key)
}

const knownKeys = (contract: Contract): string[] => [
  ...resourcesOf(contract).map(({ name }) => name),
  ...collectionsOf(contract).keys(),
]
