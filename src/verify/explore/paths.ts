import type { JsonObject } from '../../base/json.js'
import type { Endpoint } from '../../model/endpoints.js'
import { objectOf } from '../oracle/values.js'
import { placesOf } from '../run/call.js'
import type { Run } from '../run/run.js'
import { isReading } from '../safety/effects.js'
import { inventedKeys, type Key, keysOf, SCORES } from './keys.js'
import { type LevelUse, usesOf } from './level-use.js'
import type { MadeRecord } from './made-records.js'
import { nearness } from './matching.js'
import type { Sighting } from './sightings.js'

/** How many ways to fill each level are followed further, and how many of other people's records a read adds to those. */
const [WIDTH, FOREIGN_WIDTH] = [8, 2]
/** How many members of a record are tried as its key: of any record, and of one that is being looked for. */
const [MEMBERS, MEMBERS_OF_SOUGHT] = [2, 4]

/** One way to fill a path. */
export interface PathChoice extends Omit<Key, 'values'> {
  readonly path: JsonObject
}

/**
 * The ways to fill an endpoint's path, the most promising first. A read may name any record. A write names only the
 * run's own, except that a create may have a listed parent of a sort that cannot be made. With `sought`, the path leads
 * to that record.
 */
export function pathsFor(run: Run, endpoint: Endpoint, sought?: MadeRecord): PathChoice[] {
  let choices: PathChoice[] = [{ path: {}, score: 0 }]
  for (const use of usesOf(run, endpoint)) {
    const known = knownPaths(run, use, sought)
    // A parent that is known to exist is better than any guess at one.
    const isSettled =
      !use.isTarget && known.some(({ isForeign }) => !isForeign) && !(use.isLast && isReading(use.effect))
    const guessed = choices.flatMap((parent, rank) =>
      [...givenKeys(run, use, sought), ...(isSettled ? [] : keysBelow(run, use, parent, sought))].map((key) =>
        extended(parent, use, key, rank),
      ),
    )
    choices = best(run, [...known, ...guessed], isReading(use.effect) && !sought)
  }
  return choices
}

function extended(parent: PathChoice, { level }: LevelUse, { values, ...key }: Key, rank: number): PathChoice {
  return {
    ...key,
    path: { ...parent.path, ...objectOf(level.names.map((name, index) => [name, values[index]])) },
    isForeign: key.isForeign || parent.isForeign,
    isGuess: key.isGuess || parent.isGuess,
    score: (parent.isGuess ? SCORES.guess : key.score) - rank / 20,
  }
}

/** The best distinct choices. Records that were there before often have more in them, so a read keeps some of those. */
function best({ sightings }: Run, choices: PathChoice[], keepsForeign: boolean): PathChoice[] {
  const distinct = new Map<string, PathChoice>()
  for (const choice of choices.sort((a, b) => b.score - a.score)) {
    const values = Object.values(choice.path)
    if (!distinct.has(values.join('/')) && !sightings.isOutdated(values)) distinct.set(values.join('/'), choice)
  }
  const all = [...distinct.values()]
  const foreign = keepsForeign ? all.slice(WIDTH).filter(({ isForeign }) => isForeign) : []
  return [...all.slice(0, WIDTH), ...foreign.slice(0, FOREIGN_WIDTH)]
}

/** The addresses that have worked, or that the service gave. Of the run's own records, children are made below the oldest, and changes go to the newest. */
function knownPaths({ sightings, made }: Run, use: LevelUse, sought: MadeRecord | undefined): PathChoice[] {
  const { level, effect, isLast, mayBeForeign } = use
  const parent = isLast ? undefined : sought?.scope.find((place) => place.level.pattern === level.pattern)
  const choices = sightings.leadsTo(level.pattern).flatMap(({ values, address }): PathChoice[] => {
    const record = made.at(address) ?? made.givenAt(address)
    const path = objectOf(level.allNames.map((name, index) => [name, values[index]]))
    if (parent ? address !== parent.address : sought && isLast && record !== sought) return []
    if (record || parent) return [{ path, isForeign: !record, score: SCORES.own }]
    // The run's own records can be changed below a listed parent too. The gate sees to it that no others are.
    return mayBeForeign || (!isLast && effect.kind === 'change') ? [{ path, isForeign: true, score: SCORES.lead }] : []
  })
  const own = choices.filter(({ isForeign }) => !isForeign)
  const [oldest, newest] = [own.slice(0, WIDTH - 2), own.slice(WIDTH - 2).slice(-2)]
  const ordered = [...oldest, ...newest]
  const first = isLast && effect.kind === 'change' ? ordered.splice(-1) : []
  return [...first, ...ordered, ...choices.filter(({ isForeign }) => isForeign)]
}

/** The user's own values. They name a record to read or to create below, and one to change only with `--allow`. */
function givenKeys(
  { transport }: Run,
  { needs, endpoint, effect, isLast, isTarget }: LevelUse,
  sought?: MadeRecord,
): Key[] {
  const values = needs.flatMap(({ given }) => given ?? [])
  const changes = isLast && (effect.kind === 'change' || (isTarget && !isReading(effect)))
  const isUsable = !changes || (transport.gate.isAllowed(endpoint) && !sought)
  return values.length === needs.length && isUsable && !(sought && isLast) ? [{ values, score: SCORES.given }] : []
}

/** The keys for a level below one parent, from the records that have been made or seen there. */
function keysBelow(run: Run, use: LevelUse, parent: PathChoice, sought: MadeRecord | undefined): Key[] {
  const { endpoint, level, effect, isLast, mayBeForeign } = use
  if (sought && isLast) return keysOf(sought, use, MEMBERS_OF_SOUGHT)
  const places = placesOf(run.stated, endpoint, parent.path).filter(
    (one) => one.level.allNames.length < level.allNames.length,
  )
  // What the reply to a write showed, such as its author, can be added to a record of the run's own.
  const mayAttach = isLast && places.length > 0 && !parent.isForeign && endpoint.method !== 'DELETE'
  const isUsable = ({ origin }: Sighting): boolean => mayBeForeign || (origin === 'attached' && mayAttach)
  const found = [...run.made.live, ...run.sightings.all.filter(isUsable)].flatMap((sighting) => {
    const keys = keysOf(sighting, use, MEMBERS)
    const near = keys.length > 0 ? nearness(sighting, places) : -1
    const isMade = sighting.origin === 'made'
    // A record in another parent is not here. One of the run's own that shares a higher parent may be.
    if (near < 0 || !(Number.isInteger(near) || isMade)) return []
    const isForeign = sighting.origin === 'listed' && near === 0
    return keys.map(({ values, score }) => ({ values, isForeign, score: score + near + (isMade ? 3 : 0) }))
  })
  const mayInvent = !parent.isForeign || effect.kind !== 'change'
  return [...found, ...inventedKeys(use).filter(({ isFresh }) => mayInvent || !isFresh)]
}
