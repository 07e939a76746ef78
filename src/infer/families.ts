import { plainName } from '../base/words.js'
import { type Collection, type Family, hasUse, type Use } from './collections.js'
import { keyProperty } from './identity.js'
import { ownerOf, parentProperty } from './parents.js'
import { isSameSchema, isViewOf } from './places.js'
import { hasProperties, isKeyLike, propertyNamed } from './schemas.js'

const weight = (collection: Collection): number =>
  (hasUse(collection, 'read') ? 8 : 0) +
  (hasUse(collection, 'create') ? 4 : 0) +
  (collection.key ? 2 : 0) +
  (ownerOf(collection) ? 4.5 : 0) -
  collection.parents.length / 10

export function groupIntoFamilies(collections: readonly Collection[]): Family[] {
  const families: { home: Collection; collections: Collection[] }[] = []
  for (const collection of collections.toSorted((a, b) => weight(b) - weight(a))) {
    const candidates = families.filter(({ home }) => sharesRecords(collection, home))
    const namesakes = candidates.filter(({ home }) => home.noun === collection.noun)
    const family =
      namesakes.find(({ home }) => isSameSchema(home.record, collection.record)) ?? namesakes[0] ?? candidates[0]
    if (family) family.collections.push(collection)
    else families.push({ home: collection, collections: [collection] })
  }
  return families.filter(keepsAnything).sort((a, b) => collections.indexOf(a.home) - collections.indexOf(b.home))
}

function sharesRecords(collection: Collection, home: Collection): boolean {
  if (collection.single || home.single || !hasProperties(home.record)) return false
  const sameNoun = collection.noun === home.noun
  if (!(sameNoun ? isViewOf(collection.record, home.record) : isSameSchema(collection.record, home.record)))
    return false
  if (sameNoun && isOwnersView(collection, home)) return true
  if (isShortcut(collection, home)) return true
  if (collection.key && !namesById(collection, home)) return false
  const further = collection.parents.filter((parent) => !home.parents.some(({ after }) => after === parent.after))
  const isLinked = further.every((parent) => parentProperty(parent, home) !== undefined)
  // `/users/{id}/posts` shows posts if a post says whose it is.
  if (further.length > 0 && isLinked) return true
  if (!sameNoun) return false
  if (further.length === 0) return true
  // Otherwise only what is created below that parent can be known to belong to it.
  return (
    hasUse(collection, 'create') &&
    (!hasUse(home, 'create') ||
      (!collection.key && home.key !== undefined && isSameSchema(collection.record, home.record))) &&
    further.length + home.parents.length === collection.parents.length
  )
}

/** Whether `/orgs/{org}/repos` or `/user/repos` has the records of `/repos/{owner}/{repo}`. */
const isOwnersView = (collection: Collection, home: Collection): boolean =>
  ownerOf(home) !== undefined &&
  !collection.key &&
  collection.parents.length <= 1 &&
  isSameSchema(collection.record, home.record)

/** Whether `/repositories/{id}` reads, by their ids, the records that `/repos/{owner}/{repo}` has by name. */
const isShortcut = (collection: Collection, home: Collection): boolean =>
  ownerOf(home) !== undefined &&
  collection.parents.length === 0 &&
  plainName(collection.key?.name ?? '').endsWith('id') &&
  propertyNamed(home.record, ['id'], isKeyLike) !== undefined

/**
 * Whether both collections name their items by id. Only an id can reach one record by two paths, since names may repeat
 * below different parents.
 */
function namesById(collection: Collection, home: Collection): boolean {
  return [collection, home].every(({ key, noun }) => {
    const name = plainName(key?.name ?? 'id')
    return name.endsWith('id') || (name === noun && propertyNamed(home.record, ['id'], isKeyLike))
  })
}

/**
 * Whether a family's records are worth storing. They are not if nothing uses them again. Records that nothing writes
 * may be, since they can come from a data file.
 */
function keepsAnything({ home, collections }: Family): boolean {
  const has = (kind: Use['kind']): boolean => collections.some((collection) => hasUse(collection, kind))
  if (has('download')) return true
  if (has('create')) return has('read') || has('list') || has('change') || has('delete')
  if (has('change')) return has('read') || has('list')
  const key = has('read') ? keyProperty(home, []) : undefined
  return key !== undefined && (has('delete') || home.parents.length === 0)
}
