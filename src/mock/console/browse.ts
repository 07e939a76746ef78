import { type JsonObject, own } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import { type Context, contextFor, type Engine } from '../../engine/context.js'
import { withShownDerived } from '../../engine/evaluate.js'
import { Refusal } from '../../engine/refusal.js'
import { countIn, entriesIn, isExact, matches, type Search, searchFor } from '../../engine/search.js'
import type { Window } from '../../engine/selection.js'
import { holderOf, recordIn } from '../../engine/selection.js'
import { describeFile, fileFieldsOf, isFile } from '../../model/files.js'
import { ifStated } from '../../model/open.js'
import type { Field, Resource } from '../../model/resources.js'
import { showRules } from '../../model/uniqueness.js'
import { flatten } from '../../schema/flatten.js'
import type { Entry } from '../../store/store.js'
import { inBatches } from './batches.js'
import { showType } from './facts.js'
import { holdsWords, readFilter } from './filter.js'
import type { RecordPage, ShownField } from './protocol.js'

const PAGE_SIZE = 50

/** The filter, order and offset of one page of records. */
export interface Browsing {
  readonly filter: string
  /** The field to sort by, with a leading `-` for descending order. If it is empty, the newest come first. */
  readonly sort: string
  readonly offset: number
}

const forEveryone = (engine: Engine): Context => ({
  ...contextFor(engine, engine.store.reader, {}),
  tenant: undefined,
  owner: undefined,
})

export async function browse(
  engine: Engine,
  resource: Resource,
  { filter, sort, offset }: Browsing,
): Promise<RecordPage> {
  const context = forEveryone(engine)
  const { terms, words } = readFilter(resource, filter)
  const search = searchFor(context, resource, terms)
  const key = sort.replace(/^-/, '')
  if (key !== '' && !resource.fields.has(key))
    throw new Refusal('invalid', `${resource.name} has no field "${key}". ${suggest(key, resource.fields.keys())}`)
  const window = { order: key === '' ? [] : [{ key, descending: key !== sort }], newestFirst: true }

  const { entries, total } = await find(context, search, words, window, offset)
  const records = await Promise.all(
    entries.map(async ([seq, json]) => ({ seq, record: await wholeRecord(engine, resource, recordIn(json)) })),
  )
  const visibleIf = resource.visibleIf.map((row) => ifStated(row)?.text ?? 'not shown')
  return { fields: [...resource.fields.values()].map(shownField), visibleIf, records, total, offset, size: PAGE_SIZE }
}

async function find(
  context: Context,
  search: Search,
  words: readonly string[],
  window: Window,
  offset: number,
): Promise<{ entries: readonly Entry[]; total: number }> {
  if (words.length === 0 && isExact(search)) {
    const entries = await entriesIn(context, search, { ...window, offset, limit: PAGE_SIZE })
    return { entries, total: await countIn(context, search) }
  }
  const batches =
    search.selection && !window.order?.length
      ? inBatches(context.store, search.selection)
      : [await entriesIn(context, { ...search, terms: [] }, window)]
  const entries: Entry[] = []
  let total = 0
  for await (const batch of batches) {
    for (const entry of batch) {
      if (!holdsWords(entry[1], words)) continue
      if (!isExact(search) && !(await matches(context, search, recordIn(entry[1])))) continue
      if (total++ >= offset && entries.length < PAGE_SIZE) entries.push(entry)
    }
  }
  return { entries, total }
}

/** Adds a record's derived fields. One that cannot be computed must not hide the record that causes the failure. */
export function wholeRecord(engine: Engine, resource: Resource, record: JsonObject): Promise<JsonObject> {
  const context = { ...forEveryone(engine), tenant: holderOf(resource, record).tenant || undefined }
  const files = fileFieldsOf(resource).flatMap(({ name }) => {
    const file = own(record, name)
    return isFile(file) ? [[name, describeFile(file)] as const] : []
  })
  return withShownDerived(context, resource, { ...record, ...Object.fromEntries(files) })
}

function shownField(field: Field): ShownField {
  const { name, schema, required, serverSets, fill, description } = field
  const { type, enum: allowed, reference } = flatten(schema)
  return {
    name,
    type: showType(schema),
    file: schema.file,
    entry: type === 'string' ? 'text' : type === 'integer' || type === 'number' ? 'number' : 'JSON',
    choices: allowed?.filter((value) => value !== null) ?? (type === 'boolean' ? [true, false] : undefined),
    reference,
    required,
    rules: showRules(field),
    serverSets: serverSets !== undefined,
    fill: fill?.text,
    description,
  }
}
