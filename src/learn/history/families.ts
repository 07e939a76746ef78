import { groupBy } from '../../base/group-by.js'
import { type JsonObject, own } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { isPlural, nounOf, plainName } from '../../base/words.js'
import { PARAMETER, type Route, SEARCHES } from '../traffic/observation.js'
import { isKey, looksRandom } from '../traffic/values.js'
import {
  areAlike,
  echoesOf,
  endsInParameter,
  idNameIn,
  literalsOf,
  type Place,
  placeOf,
  recordsAt,
  stemOf,
} from './places.js'

/** A route, with where its replies have their records. */
export interface Placed {
  readonly route: Route
  readonly place: Place | undefined
}

/** The routes on one path and on the items below it, such as `/pets`, `/pets/search` and `/pets/{}`. */
export interface Collection {
  readonly stem: string
  readonly noun: string
  readonly routes: readonly Placed[]
  readonly records: readonly JsonObject[]
}

/** The most records of one collection that are compared with those of others. */
const MOST_COMPARED = 200

function collectionStemOf({ pattern }: Route): string {
  const stem = stemOf(pattern).replace(/(\/\{\})+$/, '')
  return SEARCHES.test(stem.split(/[/:]/).at(-1) ?? '') && literalsOf(stem).length > 1
    ? stem.replace(/[/:][^/:]*$/, '')
    : stem
}

export function collectionsOf(routes: readonly Route[]): Collection[] {
  const answered = routes.filter(({ successes }) => successes.length > 0)
  return [...groupBy(answered, collectionStemOf)].map(([stem, own]) => {
    const placed = own.map((route) => ({ route, place: placeOf(route) }))
    const records = placed.flatMap(({ route, place }) =>
      route.successes.flatMap((seen) => recordsAt(seen, place?.at)).slice(0, MOST_COMPARED),
    )
    return { stem, noun: nounOf(literalsOf(stem).at(-1) ?? 'record'), routes: placed, records }
  })
}

/** Whether a collection's path is that of an item with one more word, as an action's or a member's is. */
export const isBelowItem = ({ stem }: Collection): boolean => /\{\}[/:][^/:]+$/.test(stem)

/** Whether anything shows that a collection holds records of its own. */
export function holdsRecords({ routes, stem, noun }: Collection): boolean {
  const has = (test: (placed: Placed) => boolean): boolean => routes.some(test)
  const isItem = ({ route }: Placed): boolean => endsInParameter(route.pattern) && stemOf(route.pattern) !== stem
  if (has(({ place, route }) => place?.kind === 'list' && route.method !== 'DELETE') || has(isItem)) return true
  if (has(({ route }) => route.method === 'GET') && has(({ route }) => ['PUT', 'PATCH'].includes(route.method)))
    return has(({ place }) => place?.kind === 'record')
  return has(
    ({ route, place }) =>
      route.method === 'POST' &&
      place?.kind === 'record' &&
      route.successes.some(
        (seen) =>
          seen.entry.status === 201 ||
          (isPlural(literalsOf(stem).at(-1) ?? '') &&
            recordsAt(seen, place.at).some((one) => idNameIn(one, noun) || echoesOf(seen.sent, one) > 0)),
      ),
  )
}

/** Groups the collections that show the same records, such as `/orgs/{}/repos` and `/repos/{}/{}`. */
export function familiesOf(collections: readonly Collection[]): Collection[][] {
  const familyOf = new Map(collections.map((collection) => [collection, [collection]]))
  const join = (a: Collection, b: Collection): void => {
    const joined = [...new Set([...(familyOf.get(a) ?? []), ...(familyOf.get(b) ?? [])])]
    for (const member of joined) familyOf.set(member, joined)
  }
  const byId = new Map<string, Map<Collection, JsonObject>>()
  for (const collection of collections) {
    for (const record of collection.records) {
      const id = own(record, idNameIn(record, collection.noun) ?? 'name')
      if (!isKey(id)) continue
      const others = remember(byId, String(id), () => new Map())
      for (const [other, shown] of others) {
        const isSame = looksRandom(String(id))
          ? haveOneNoun(other, collection) || areAlike(record, shown)
          : areAlike(record, shown)
        const areApart = !haveOneNoun(other, collection) && [other, collection].every(createsAtTop)
        if (familyOf.get(other) !== familyOf.get(collection) && isSame && !areApart) join(other, collection)
      }
      others.set(collection, record)
    }
  }
  // A list that was always empty, or an item that was only deleted, can go by nothing but its name.
  for (const bare of collections.filter(({ records }) => records.length === 0)) {
    const namesakes = collections.filter((other) => other.records.length > 0 && haveOneNoun(other, bare))
    const [only] = namesakes
    if (only && new Set(namesakes.map((one) => familyOf.get(one))).size === 1) join(only, bare)
  }
  return [...new Set(familyOf.values())].map((family) => collections.filter((one) => family.includes(one)))
}

const createsAtTop = ({ stem, routes }: Collection): boolean =>
  !stem.includes(PARAMETER) &&
  isPlural(literalsOf(stem).at(-1) ?? '') &&
  routes.some(({ route, place }) => route.method === 'POST' && place?.kind === 'record')

const haveOneNoun = (a: Collection, b: Collection): boolean => plainName(a.noun) === plainName(b.noun)

export const parameterCount = (pattern: string): number => pattern.split(PARAMETER).length - 1
