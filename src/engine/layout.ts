import { groupBy } from '../base/group-by.js'
import { memo } from '../base/memo.js'
import type { Program, Search } from '../expr/program.js'
import { programFor, searchesIn } from '../expr/programs.js'
import { waysBack } from '../expr/search/ways-back.js'
import { sharedRulesOf } from '../expr/shared-rules.js'
import { actsOn } from '../model/accounts.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import type { Endpoint } from '../model/endpoints.js'
import { ifStated, isOpen } from '../model/open.js'
import { allLookups, fieldsSelectedBy, type Lookup, lookupsOf } from '../model/path-lookups.js'
import { type Field, fieldWith, type Resource } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { TEST_MEANINGS } from '../model/term.js'
import { type Uniqueness, uniquenessesOf } from '../model/uniqueness.js'
import { flatten } from '../schema/flatten.js'
import type { Key, Layout, ResourceLayout } from '../store/layout.js'
import { referencesFrom } from './reference-places.js'

/** What the store must be able to test, sort by and index for this contract. */
export const layoutOf: (contract: Contract) => Layout = memo((contract) =>
  resourcesOf(contract).map((resource) => layOut(contract, resource)),
)

const layouts = memo((contract: Contract) => new Map(layoutOf(contract).map((layout) => [layout.name, layout])))

export const layoutFor = (contract: Contract, { name }: Resource): ResourceLayout =>
  layouts(contract).get(name) as ResourceLayout

/** Whether the store can test this field. If not, the engine does. */
export const isKey = (contract: Contract, resource: Resource, field: string): boolean =>
  layoutFor(contract, resource).keys.some(({ name }) => name === field)

function kindOf(schema: Schema): Key['kind'] | undefined {
  const { type, format } = flatten(schema)
  if (type === 'string') return format === 'date-time' ? 'instant' : 'text'
  if (type === 'integer' || type === 'number') return 'number'
  return type === 'boolean' ? type : undefined
}

export function keyOf({ name, schema }: Field, steps: readonly string[] = [name]): Key | undefined {
  const { items } = flatten(schema)
  const kind = kindOf(items ?? schema)
  return kind && { name, path: items ? [...steps, '*'] : steps, kind, searched: false }
}

/** The name of the key by which a rule `unique` compares one of its fields. */
export const uniqueKeyName = ({ field, inAnyCase }: Uniqueness, part: Field): string =>
  inAnyCase && part === field ? `${part.name} in any case` : part.name

const endpointsOn = memo(({ endpoints }: Contract) =>
  groupBy(endpoints, ({ does }) => (!isOpen(does) && 'resource' in does ? does.resource : undefined)),
)

const lookupsOn = memo((contract: Contract) =>
  groupBy(
    contract.endpoints.flatMap((endpoint) => allLookups(lookupsOf(contract, endpoint))),
    ({ target }) => target,
  ),
)

/** The index by which a path finds the records of a lookup. The store finds one by its id already. */
function indexFor({ target, parameters, further }: Lookup): string[] {
  const fields = [...further.map(({ reference }) => reference), ...parameters.values()]
  return fields.includes(target.id) ? [] : fields.map(({ name }) => name)
}

function layOut(contract: Contract, resource: Resource): ResourceLayout {
  const endpoints = endpointsOn(contract).get(resource.name) ?? []
  const references = referencesFrom(contract, resource).map(({ key }) => key)
  const wanted = [
    ...uniquenessesOf(resource).map((rule) => rule.fields.map((field) => uniqueKeyName(rule, field))),
    ...indexesForVisibleIf(contract, resource, endpoints),
    ...references.map(({ name }) => [name]),
    ...endpoints.flatMap((endpoint) => indexesFor(endpoint, resource, endpoints)),
    ...(lookupsOn(contract).get(resource) ?? []).map(indexFor),
    ...[...searchesIn(contract, resource.name), ...searchesBack(contract, resource)].flatMap(indexesForSearch),
  ]
  const searched = endpoints.flatMap(({ parameters }) =>
    parameters.flatMap((parameter) =>
      parameter.kind === 'filter' && parameter.test === 'contains' && !parameter.orIn ? [parameter.field] : [],
    ),
  )
  const keys = new Map(references.map((key) => [key.name, key]))
  const inPaths = endpoints.flatMap(fieldsSelectedBy).filter((name) => name !== resource.id.name)
  for (const name of [...wanted.flat(), ...inPaths, ...searched]) {
    const field = resource.fields.get(name)
    const key = field && !field.rules.has('derived') && keyOf(field)
    if (key) keys.set(name, { ...key, searched: searched.includes(name) })
  }
  for (const rule of uniquenessesOf(resource).filter(({ inAnyCase }) => inAnyCase)) {
    const name = uniqueKeyName(rule, rule.field)
    keys.set(name, { name, path: [rule.field.name], kind: 'caseless', searched: false })
  }
  const indexes = usable(wanted, keys, resource)
  return {
    name: resource.name,
    hasTenant: fieldWith(resource, 'tenant') !== undefined,
    hasOwner: fieldWith(resource, 'owner') !== undefined,
    keys: [...keys.values()],
    indexes,
    ...(isSearchedAcrossTenants(contract, resource) && {
      acrossTenants: [...new Set(indexes.flat())].filter((name) => name !== fieldWith(resource, 'tenant')?.name),
    }),
  }
}

/** Whether an endpoint looks for these records in every tenant, as its own or in its `Selects`. */
const isSearchedAcrossTenants = ({ endpoints }: Contract, resource: Resource): boolean =>
  fieldWith(resource, 'tenant') !== undefined &&
  endpoints.some(
    (endpoint) =>
      endpoint.settings.acrossTenants &&
      (actsOn(endpoint, resource) || ifStated(endpoint.selects)?.text.includes(`records.${resource.name}`)),
  )

const indexesForSearch = ({ equal, has, ranged }: Search): (readonly string[])[] => [
  ...has.map((name) => [name]),
  ...(ranged.length > 0 ? ranged.map((name) => [...equal, name]) : [equal]),
]

/**
 * The indexes for the searches of `Visible if`. What it asks for every caller, such as `!self.removed`, also leads each
 * index of a list. Otherwise the store might choose the index of that test alone, which holds nearly every record.
 */
function indexesForVisibleIf(contract: Contract, resource: Resource, endpoints: readonly Endpoint[]): string[][] {
  const rows = resource.visibleIf.flatMap((row) => (isOpen(row) ? [] : [programFor(contract, row)]))
  const searchesOf = ({ searches }: Program): Search[] => searches.filter((search) => search.resource === undefined)
  const shared = rows
    .filter((row) => !row.uses('caller'))
    .map(searchesOf)
    .flatMap(
      (searches) => searches[0]?.equal.filter((name) => searches.every(({ equal }) => equal.includes(name))) ?? [],
    )
  const ofLists = endpoints.filter(({ does }) => does.kind === 'list' && shared.length > 0)
  return [
    ...rows.flatMap(searchesOf).flatMap(indexesForSearch),
    ...ofLists.flatMap((endpoint) => indexesFor(endpoint, resource, endpoints)),
  ].map((names) => [...shared, ...names])
}

/** The searches by which a write finds the records of this resource whose `Must hold` it may break. */
const searchesBack = (contract: Contract, resource: Resource): Search[] =>
  sharedRulesOf(contract)
    .flatMap((rule) => waysBack(contract, rule.guard.holds, rule.resource))
    .flatMap(({ steps }) => steps)
    .flatMap((step) => (step.by === 'search' && step.to === resource ? step.back.searches : []))

/**
 * The indexes that an endpoint needs: the path's fields, alone and with each filter, each sort, and each pair of an
 * equality and a sort. A list below a parent shares those for ranges and sorts with a list of all the records, if there
 * is one: the store then goes through the parent's records or the shared index, whichever proves quicker.
 */
function indexesFor(endpoint: Endpoint, { id }: Resource, endpoints: readonly Endpoint[]): string[][] {
  const path = fieldsSelectedBy(endpoint)
  // The store finds a record by its id already.
  if (path.includes(id.name) && endpoint.parameters.length === 0) return []
  const { equal, ordered } = keysOfList(endpoint)
  const shared = endpoints
    .filter((other) => path.length > 0 && other.does.kind === 'list' && fieldsSelectedBy(other).length === 0)
    .flatMap((other) => keysOfList(other).ordered.map(String))
  const own = ordered.filter((names) => !shared.includes(String(names)))
  return [[], ...equal, ...own].map((names) => [...path, ...names])
}

function keysOfList({ parameters, settings }: Endpoint): Record<'equal' | 'ordered', string[][]> {
  const filters = parameters
    .filter((parameter) => parameter.kind === 'filter')
    .filter(({ test, orIn }) => TEST_MEANINGS[test].index !== 'none' && !orIn)
  const sorts = [
    ...parameters.flatMap((parameter) => (parameter.kind === 'sort' ? parameter.fields.map((field) => [field]) : [])),
    ...(settings.sortedBy.length > 0 ? [settings.sortedBy.map(({ key }) => key)] : []),
  ]
  const pairs = filters
    .filter(({ test }) => TEST_MEANINGS[test].index === 'equal')
    .flatMap(({ field }) => sorts.map((sort) => [field, ...sort]))
  const fieldsOf = (isRange: boolean): string[][] =>
    filters.filter(({ test }) => (TEST_MEANINGS[test].index === 'range') === isRange).map(({ field }) => [field])
  return { equal: fieldsOf(false), ordered: [...fieldsOf(true), ...sorts, ...pairs] }
}

function usable(wanted: readonly (readonly string[])[], keys: ReadonlyMap<string, Key>, { id }: Resource): string[][] {
  const indexes = wanted.flatMap((names) => {
    const known = [...new Set(names)].flatMap((name) => keys.get(name) ?? [])
    const lists = known.filter(({ path }) => path.includes('*'))
    return [known.filter((key) => !lists.includes(key)), ...lists.map((key) => [key])].map((index) =>
      index.map(({ name }) => name),
    )
  })
  // An index on anything after the id would never be used.
  const needed = indexes.filter((names) => names.length > 0 && !names.slice(0, -1).includes(id.name))
  return [...new Map(needed.map((names) => [JSON.stringify(names), names])).values()]
}
