import type { Privacy } from '../traffic/privacy.js'
import { count, isAboutPeople, leavesOf } from '../traffic/values.js'
import { birthOf, isCreated, type Resource, type Tracked } from './model.js'
import type { History } from './track.js'

const MOST_BUILT_IN = 5

const depthOf = ({ parent }: Resource): number => (parent ? 1 + depthOf(parent) : 0)

const oldOnes = ({ records }: Resource): Tracked[] => records.filter((record) => !birthOf(record))

/**
 * The records that belong to the service itself, such as its own entry, its default pool or its first account. All
 * other records from before the traffic are somebody's data, and stay out of the result.
 */
export function builtInRecordsOf({ resources }: History, privacy: Privacy): Set<Tracked> {
  const records = resources.flatMap((resource) => resource.records)
  const made = count(records, (record) => birthOf(record) !== undefined)
  // A service that held little, and got most of its records from the traffic, is taken for a new installation.
  const isNew = made >= 8 && made >= 1.5 * (records.length - made)
  const builtIn = new Set<Tracked>()
  for (const resource of resources.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const old = oldOnes(resource).filter(({ parent }) => !parent || builtIn.has(parent))
    const [shown] = old.map(({ sightings }) => sightings[0]?.value)
    const isSingle = resource.uses.every(({ own }) => own && own.key === undefined)
    const most = isNew && !isAboutPeople(resource.name) ? MOST_BUILT_IN : 1
    if (!shown || oldOnes(resource).length > most) continue
    if (isNew && isAboutPeople(resource.name)) privacy.addAccount(shown)
    const isListed = ({ sightings }: Tracked): boolean => sightings.some(({ use }) => use?.action === 'list')
    const isRoot =
      !isCreated(resource) && resources.some(({ parent }) => parent === resource) && !isAboutPeople(resource.name)
    const isPlain = leavesOf(shown).every(([path, value]) =>
      privacy.allows([resource.name, ...path.map(String)], value, false),
    )
    for (const record of old) if (isSingle || (isListed(record) && (isNew || isPlain || isRoot))) builtIn.add(record)
  }
  return builtIn
}
