import { entriesOf, isObject, type JsonObject, own } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { nounWords, plainName } from '../../base/words.js'
import { pascalCase } from '../../infer/names.js'
import { ifStated } from '../../model/open.js'
import { parameterNames } from '../../wire/path-template.js'
import { type Route, SEARCHES, takesList } from '../traffic/observation.js'
import { best, commonest, count, distinct, isKey } from '../traffic/values.js'
import {
  type Collection,
  collectionsOf,
  familiesOf,
  holdsRecords,
  isBelowItem,
  type Placed,
  parameterCount,
} from './families.js'
import { type Action, type Address, type Resource, type Use, usesOf } from './model.js'
import { endsInParameter, idNameIn, literalsOf, recordsAt, sentPlaceOf, stemOf } from './places.js'

/** The name of a key that only paths hold. */
const UNSHOWN_KEY = 'record_key'

interface Family {
  readonly resource: Resource
  readonly collections: readonly Collection[]
  readonly noun: string
  readonly records: readonly JsonObject[]
}

/** Finds the resources, and what each route does with them. `taken` has the names that a contract uses for other things. */
export function resourcesOf(routes: readonly Route[], taken: ReadonlySet<string>): Resource[] {
  const collections = collectionsOf(routes)
  const names = new Set(taken)
  const families = familiesOf(collections)
    .filter((family) => family.some((one) => holdsRecords(one) && !isPartOfAny(one, collections)))
    .map((family): Family => {
      const home = best(family, weightOf) as Collection
      const records = family.flatMap((one) => one.records)
      const name = statedName(family) ?? freeName(home, names)
      const resource = { name, uses: [], id: undefined, parent: undefined, records: [], references: [] }
      return { resource, collections: family, noun: home.noun, records }
    })
  const addresses = families.flatMap(addressesOf)
  for (const address of addresses) address.outer = addressAbove(address.pattern, addresses)
  for (const collection of collections) {
    const family = families.find((one) => one.collections.includes(collection))
    for (const placed of collection.routes) {
      const use = useOf(placed, collection, family, families, addresses)
      use?.resource.uses.push(use)
    }
  }
  for (const route of routes) {
    const use = unansweredUse(route, addresses)
    use?.resource.uses.push(use)
  }
  const found = families.filter(({ resource }) => resource.uses.length > 0)
  for (const family of found) family.resource.parent = parentOf(family.resource)
  for (const family of found) family.resource.id = idOf(family)
  return found.map(({ resource }) => resource)
}

const weightOf = ({ routes, stem }: Collection): number =>
  1 +
  4 *
    Number(routes.some(({ route, place }) => route.method === 'POST' && place?.kind !== 'list' && isPlainPath(stem))) +
  3 * Number(routes.some(({ route }) => route.method === 'DELETE' && endsInParameter(route.pattern))) +
  2 * Number(routes.some(({ place }) => place?.kind === 'list')) +
  1 / (1 + literalsOf(stem).length)

const isPlainPath = (stem: string): boolean => /s$/.test(stem)

const statedName = (family: readonly Collection[]): string | undefined =>
  commonest(
    family.flatMap(({ routes }) =>
      routes.flatMap(({ route }) => {
        const does = route.endpoint && ifStated(route.endpoint.does)
        return does && 'resource' in does ? [does.resource] : []
      }),
    ),
  )

/** A name from the path's last word, with as many of the words before it as make it free. */
function freeName({ stem }: Collection, names: Set<string>): string {
  const literals = literalsOf(stem)
  const choices = literals
    .map((_, index) => pascalCase(literals.slice(-1 - index).flatMap(nounWords)).replace(/[^A-Za-z0-9]/g, ''))
    .filter((name) => /^[A-Z]/.test(name))
  let name = choices.find((one) => !names.has(one))
  for (let number = 2; name === undefined; number++)
    if (!names.has(`${choices[0] ?? 'Record'}${number}`)) name = `${choices[0] ?? 'Record'}${number}`
  names.add(name)
  return name
}

/** The member of an item that a collection stands for, as `/issues/{}/labels` does for `labels`. */
function memberFor({ stem, routes }: Collection, records: readonly JsonObject[]): string | undefined {
  const word = plainName(literalsOf(stem).at(-1) ?? '')
  const makesRecords = routes.some(
    ({ route, place }) =>
      route.method === 'POST' &&
      route.successes.some(
        (seen) => place?.kind === 'record' && recordsAt(seen, place.at).some((one) => idNameIn(one, word)),
      ),
  )
  const isIt = ([name, value]: [string, unknown]): boolean => plainName(name) === word && Array.isArray(value)
  return makesRecords ? undefined : records.flatMap((record) => entriesOf(record).find(isIt)?.[0] ?? [])[0]
}

function isPartOfAny(collection: Collection, all: readonly Collection[]): boolean {
  const above = collection.stem.replace(/(\/\{\})+[/:][^/:]+$/, '')
  const holder = isBelowItem(collection) ? all.find(({ stem }) => stem === above) : undefined
  return holder !== undefined && memberFor(collection, holder.records) !== undefined
}

function addressesOf(family: Family, _: number, all: readonly Family[]): Address[] {
  const { resource, collections } = family
  const everyCollection = all.flatMap((one) => one.collections)
  return collections.flatMap((collection): Address[] => {
    if (isPartOfAny(collection, everyCollection)) return []
    const { routes, stem } = collection
    const items = routes.filter(({ route }) => endsInParameter(route.pattern) && stemOf(route.pattern) !== stem)
    // A record whose own path was never asked for may still stand at the start of others.
    const below = everyCollection.filter((other) => other.stem.startsWith(`${stem}/{}`)).flatMap((one) => one.routes)
    const patterns = distinct(items.map(({ route }) => stemOf(route.pattern)))
    if (patterns.length === 0 && below.length > 0) patterns.push(`${stem}/{}`)
    const isSingle =
      patterns.length === 0 &&
      collections.length === 1 &&
      routes.every(({ route, place }) => route.method !== 'POST' && place?.kind !== 'list')
    if (isSingle) return [{ pattern: stem, resource, length: parameterCount(stem), key: undefined, outer: undefined }]
    return patterns.map((pattern) => {
      const length = parameterCount(pattern)
      const own = [...items, ...below].filter(({ route }) => route.pattern.startsWith(pattern))
      const key = keyMember(family, pattern, own)
      const alias = own
        .flatMap((placed) =>
          placed.route.successes.map((seen) => ({ ...placed, route: { ...placed.route, successes: [seen] } })),
        )
        .filter(
          ({ route }) => !family.records.some((record) => holds(record, key, route.successes[0]?.values[length - 1])),
        )
        .slice(0, 5)
        .map((placed) => keyMember(family, pattern, [placed]))
        .find(
          (other) =>
            ![key, UNSHOWN_KEY].includes(other) &&
            [key, other].includes(idNameIn(family.records[0] ?? {}, family.noun) ?? ''),
        )
      return { pattern, resource, length, key, alias, outer: undefined }
    })
  })
}

const holds = (record: JsonObject, name: string, text: string | undefined): boolean =>
  isKey(own(record, name)) && String(own(record, name)) === text

/** The member whose value the last parameter of an item's path holds. */
function keyMember({ records, noun, collections }: Family, pattern: string, routes: readonly Placed[]): string {
  const index = parameterCount(pattern) - 1
  const sent = collections
    .flatMap((one) => one.routes.flatMap(({ route }) => route.successes.map((seen) => seen.sent)))
    .filter(isObject)
  const names = distinct([...records, ...sent].flatMap((record) => Object.keys(record)))
  const parameter = plainName(
    routes.map(({ route }) => parameterNames(route.endpoint?.path ?? '')[index]).find(Boolean) ?? '',
  )
  const texts = distinct(routes.flatMap(({ route }) => route.successes.map(({ values }) => values[index]))).slice(0, 50)
  const shown = routes
    .filter(({ route, place }) => stemOf(route.pattern) === pattern && place?.kind === 'record')
    .flatMap(({ route, place }) =>
      route.successes.flatMap((seen) =>
        recordsAt(seen, place?.at).map((record) => ({ record, text: seen.values[index] })),
      ),
    )
  return (
    best(names, (name) => {
      const fits =
        count(shown, ({ record, text }) => holds(record, name, text)) +
        count(texts, (text) => [...records, ...sent].some((record) => holds(record, name, text)))
      const isId = records.some((record) => idNameIn(record, noun) === name)
      const isShown = records.some((record) => Object.hasOwn(record, name))
      const isSent = sent.some((record) => Object.hasOwn(record, name))
      return fits === 0
        ? 0
        : fits + Number(parameter.endsWith(plainName(name))) / 2 + Number(isId) / 4 + Number(isSent && isShown) / 8
    }) ?? UNSHOWN_KEY
  )
}

/** The longest address with which a pattern starts, and goes on. */
const addressAbove = (pattern: string, addresses: readonly Address[]): Address | undefined =>
  best(addresses, (address) =>
    address.key !== undefined &&
    pattern.startsWith(address.pattern) &&
    /^[/:]./.test(pattern.slice(address.pattern.length))
      ? address.pattern.length
      : 0,
  )

function useOf(
  { route, place }: Placed,
  collection: Collection,
  family: Family | undefined,
  families: readonly Family[],
  addresses: readonly Address[],
): Use | undefined {
  const stem = stemOf(route.pattern)
  const [exact, above] = [addresses.find(({ pattern }) => pattern === stem), addressAbove(stem, addresses)]
  const holder = families.find(({ resource }) => resource === above?.resource)
  const use = (
    { resource, records, noun }: Family,
    action: Action,
    own: Address | undefined,
    isShown: boolean,
  ): Use => ({
    route,
    resource,
    action,
    shownAt: isShown ? place?.at : undefined,
    sentAt: sentPlaceOf(route, new Set(records.flatMap((record) => Object.keys(record))), noun),
    own,
    outer: own ? own.outer : above,
  })
  const isNextToItem = holder && /^[/:][^/:]+$/.test(collection.stem.slice(above?.pattern.length))
  const member = isNextToItem && !exact ? memberFor(collection, holder.records) : undefined
  if (holder && member !== undefined)
    return { ...use(holder, 'part', above, family === holder && place?.kind === 'record'), sentAt: [], member }
  if (family && exact?.resource === family.resource) {
    const action = ITEM_ACTIONS[route.method]
    return action && place?.kind !== 'list' ? use(family, action, exact, place !== undefined) : undefined
  }
  if (!exact && takesList(route)) return undefined
  const isSearch = SEARCHES.test(literalsOf(stem).at(-1) ?? '')
  if (family && place?.kind === 'list' && (route.method === 'GET' || (route.method === 'POST' && isSearch)))
    return use(family, 'list', undefined, true)
  if (
    family &&
    route.method === 'POST' &&
    place?.kind !== 'list' &&
    !isSearch &&
    (family !== holder || makesNew(route, place?.at, above))
  )
    return holdsRecords(collection) ? use(family, 'create', undefined, place !== undefined) : undefined
  if (holder && parameterCount(stem) === above?.length)
    return use(
      holder,
      route.method === 'GET' ? 'aspect' : 'action',
      above,
      family === holder && place?.kind === 'record',
    )
  return undefined
}

/** The use of a route at a record's address that was only ever asked for records which are not there. */
function unansweredUse(route: Route, addresses: readonly Address[]): Use | undefined {
  const own = addresses.find(({ pattern }) => pattern === stemOf(route.pattern))
  const isMissing = route.successes.length === 0 && route.seen.some(({ entry }) => entry.status === 404)
  const action = route.method === 'GET' ? 'read' : route.method === 'DELETE' ? 'delete' : undefined
  if (!own || !isMissing || !action) return undefined
  const { resource, outer } = own
  const shownAt = action === 'read' ? usesOf(resource, 'read', 'update', 'create')[0]?.shownAt : undefined
  return { route, resource, action, shownAt, sentAt: [], own, outer }
}

const ITEM_ACTIONS: Readonly<Record<string, Action>> = {
  GET: 'read',
  DELETE: 'delete',
  PUT: 'update',
  PATCH: 'update',
  POST: 'update',
}

/** Whether a POST below an item answers with another record than that item, as a reply to a comment does. */
const makesNew = ({ successes }: Route, at: Use['shownAt'], above: Address | undefined): boolean =>
  successes.every(({ shown, values }) => {
    const key = at && above?.key !== undefined ? valueAt(shown, [...at, above.key]) : undefined
    return isKey(key) && String(key) !== values[(above?.length ?? 0) - 1]
  })

/** The resource below whose path all records are made or, if none is made, at whose path they are all found. */
function parentOf(resource: Resource): Resource | undefined {
  const creates = usesOf(resource, 'create')
  const [first, ...others] = (creates.length > 0 ? creates : resource.uses).map(({ outer }) => outer?.resource)
  const isAncestor = (other: Resource | undefined): boolean =>
    other !== undefined && (other === resource || isAncestor(other.parent))
  return others.every((other) => other === first) && !isAncestor(first) ? first : undefined
}

/** The id, unless clients choose it below a parent, where it may repeat. */
function idOf({ resource, records, noun }: Family): string | undefined {
  const id = commonest(records.map((record) => idNameIn(record, noun)))
  const isChosen = (use: Use): boolean =>
    use.action === 'create'
      ? use.route.successes.some(({ sent }) => isKey(valueAt(sent, [...use.sentAt, id ?? ''])))
      : use.route.method === 'PUT' &&
        use.own?.key === id &&
        use.route.successes.some(({ entry }) => entry.status === 201)
  return resource.parent && resource.uses.some(isChosen) ? undefined : id
}
