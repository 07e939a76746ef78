import { isObject, type JsonObject, own, stringifyJson } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import { type Context, contextFor, type Engine } from '../../engine/context.js'
import { derivedIn, withShownDerived } from '../../engine/evaluate.js'
import { countIn, entriesIn, searchFor } from '../../engine/search.js'
import { holderOf, recordIn, selectionIn, storeCanTest, type Window } from '../../engine/selection.js'
import { describeFile, fileFieldsOf, isFile } from '../../model/files.js'
import { ifStated } from '../../model/open.js'
import type { Resource } from '../../model/resources.js'
import type { Entry } from '../../store/store.js'
import type { MockDefinition } from '../definition.js'
import { inBatches } from './batches.js'
import { type Comparison, NotUnderstood, valuesAt } from './comparison.js'
import { shownFields } from './fields.js'
import { type Filter, holdsWords, readFilter } from './filter.js'
import type { RecordKey, RecordPage } from './protocol.js'

const PAGE_SIZE = 50

/** The filter, order and offset of one page of records. */
export interface Browsing {
  readonly filter: string
  /** The field to sort by, with a leading `-` for descending order. If it is empty, the newest come first. */
  readonly sort: string
  /** An offset past the last record gives the last page. */
  readonly offset: number
}

const forEveryone = (engine: Engine): Context => ({
  ...contextFor(engine, engine.store.reader, {}),
  tenant: undefined,
  owner: undefined,
})

export const keyOf = (resource: Resource, record: JsonObject): RecordKey => ({
  id: String(own(record, resource.id.name)),
  ...holderOf(resource, record),
})

export async function browse(
  engine: Engine,
  definition: MockDefinition,
  resource: Resource,
  browsing: Browsing,
): Promise<RecordPage> {
  const visibleIf = resource.visibleIf.map((row) => ifStated(row)?.text ?? 'not shown')
  const page = { fields: shownFields(definition, resource), visibleIf, size: PAGE_SIZE }
  try {
    return { ...page, ...(await recordsFor(forEveryone(engine), resource, browsing)) }
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error
    return { ...page, records: [], total: 0, offset: 0, named: [], notUnderstood: error.message }
  }
}

async function recordsFor(
  context: Context,
  resource: Resource,
  browsing: Browsing,
): Promise<Pick<RecordPage, 'records' | 'total' | 'offset' | 'named'>> {
  const { sort, offset } = browsing
  const filter = readFilter(resource, browsing.filter)
  for (const comparison of filter.comparisons) await requireKnown(context, resource, comparison)
  const key = resource.fields.has(sort) ? sort : sort.replace(/^-/, '')
  if (key !== '' && !resource.fields.has(key))
    throw new NotUnderstood(
      `${resource.name} has no field "${key}" to sort by. ${suggest(key, resource.fields.keys())}`,
    )
  const window = { order: key === '' ? [] : [{ key, descending: key !== sort }], newestFirst: true }

  const { entries, total } = await find(context, resource, filter, window, offset)
  const lastPage = Math.max(0, Math.ceil(total / PAGE_SIZE) - 1) * PAGE_SIZE
  if (offset >= total && offset > lastPage) return recordsFor(context, resource, { ...browsing, offset: lastPage })
  const records = await Promise.all(
    entries
      .map(([, json]) => recordIn(json))
      .map(async (record) => ({
        key: keyOf(resource, record),
        record: await wholeRecord(context.engine, resource, record),
      })),
  )
  return { records, total, offset, named: [key, ...filter.comparisons.flatMap(({ steps }) => steps.slice(0, 1))] }
}

/** Refuses a comparison of a member that the contract does not declare and no record holds. */
async function requireKnown(context: Context, resource: Resource, { isDeclared, steps }: Comparison): Promise<void> {
  if (isDeclared) return
  const outer = steps.slice(0, -1)
  const known = new Set(resource.fields.keys())
  for await (const batch of inBatches(context.store, selectionIn(context, resource))) {
    for (const [, json] of batch) {
      for (const holder of valuesAt(recordIn(json), outer))
        for (const name of isObject(holder) ? Object.keys(holder) : []) known.add([...outer, name].join('.'))
      if (known.has(steps.join('.')) || valuesAt(recordIn(json), steps).length > 0) return
    }
  }
  const name = steps.join('.')
  throw new NotUnderstood(`${resource.name} has no field "${name}", and no record holds one. ${suggest(name, known)}`)
}

async function find(
  context: Context,
  resource: Resource,
  { comparisons, words }: Filter,
  window: Window,
  offset: number,
): Promise<{ entries: readonly Entry[]; total: number }> {
  const left = comparisons.filter(({ term }) => !term || !storeCanTest(context, resource, term))
  const terms = comparisons.flatMap((each) => (each.term && !left.includes(each) ? [each.term] : []))
  const search = searchFor(context, resource, terms)
  if (words.length === 0 && left.length === 0) {
    const entries = await entriesIn(context, search, { ...window, offset, limit: PAGE_SIZE })
    return { entries, total: await countIn(context, search) }
  }
  const batches =
    search.selection && !window.order?.length
      ? inBatches(context.store, search.selection)
      : [await entriesIn(context, search, window)]
  const hasDerived = derivedIn(context, resource).length > 0
  const entries: Entry[] = []
  let total = 0
  for await (const batch of batches) {
    for (const entry of batch) {
      const json = hasDerived
        ? stringifyJson(await wholeRecord(context.engine, resource, recordIn(entry[1])))
        : entry[1]
      if (!holdsWords(json, words) || !left.every(({ holds }) => holds(recordIn(json)))) continue
      if (total++ >= offset && entries.length < PAGE_SIZE) entries.push(entry)
    }
  }
  return { entries, total }
}

/** Adds a record's derived fields. One that cannot be computed must not hide the record that causes the failure. */
export function wholeRecord(engine: Engine, resource: Resource, record: JsonObject): Promise<JsonObject> {
  const context = { ...forEveryone(engine), tenant: holderOf(resource, record).tenant || undefined }
  return withShownDerived(context, resource, withFilesDescribed(resource, record))
}

/** A record with each file as a reply describes it. */
export function withFilesDescribed(resource: Resource, record: JsonObject): JsonObject {
  const files = fileFieldsOf(resource).flatMap(({ name }) => {
    const file = own(record, name)
    return isFile(file) ? [[name, describeFile(file)] as const] : []
  })
  return { ...record, ...Object.fromEntries(files) }
}
