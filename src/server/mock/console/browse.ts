import { setImmediate as nextTurn } from 'node:timers/promises'
import { type Json, type JsonObject, own } from '../../../base/json.js'
import { suggest } from '../../../base/nearest.js'
import { type Context, contextFor, type Engine } from '../../../engine/context.js'
import { withDerived } from '../../../engine/evaluate.js'
import { isKey } from '../../../engine/layout.js'
import { Refusal } from '../../../engine/refusal.js'
import { holderOf } from '../../../engine/save.js'
import { entriesIn, isExact, type Search, scan, searchFor } from '../../../engine/search.js'
import { recordIn } from '../../../engine/selection.js'
import { resourcesOf } from '../../../model/contract.js'
import type { Field, Resource } from '../../../model/resources.js'
import type { StateMachine } from '../../../model/states.js'
import { flatten } from '../../../schema/flatten.js'
import type { Entry } from '../../../store/store.js'
import { showType } from './facts.js'
import { readFilter } from './filter.js'
import type { Counts, RecordPage, ShownField } from './protocol.js'

const PAGE_SIZE = 50

/** How many records are read before the service's own requests get a turn. */
const IN_ONE_TURN = 2000

export interface Browsing {
  readonly filter: string
  /** A field, after a `-` for falling. Without one, newest first. */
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

  let entries: readonly Entry[]
  let total = 0
  if (words.length === 0 && isExact(search) && search.selection) {
    total = await context.store.count(search.selection)
    entries = await entriesIn(context, search, { ...window, offset, limit: PAGE_SIZE })
  } else {
    const found: Entry[] = []
    const all = key === '' ? inTurns(context, search) : await entriesIn(context, search, window)
    for await (const entry of all)
      if (holdsAll(entry[1], words) && total++ >= offset && found.length < PAGE_SIZE) found.push(entry)
    entries = found
  }
  const records = await Promise.all(
    entries.map(async ([seq, json]) => ({ seq, record: await wholeRecord(engine, resource, recordIn(json)) })),
  )
  return { fields: [...resource.fields.values()].map(shownField), records, total, offset, size: PAGE_SIZE }
}

async function* inTurns(context: Context, search: Search): AsyncGenerator<Entry> {
  let count = 0
  for await (const entry of scan(context, search, { newestFirst: true })) {
    yield entry
    if (++count % IN_ONE_TURN === 0) await nextTurn()
  }
}

/** Whether each word is in some value. The stored text, which has the fields' names too, rules most records out unparsed. */
function holdsAll(json: string, words: readonly string[]): boolean {
  if (words.length === 0) return true
  const text = json.toLowerCase()
  if (!words.every((word) => text.includes(JSON.stringify(word).slice(1, -1)))) return false
  const record = recordIn(json)
  return words.every((word) => holds(record, word))
}

const holds = (value: Json | undefined, word: string): boolean =>
  typeof value === 'object'
    ? Object.values(value ?? {}).some((member) => holds(member, word))
    : String(value).toLowerCase().includes(word)

/** With its derived fields. One that cannot be computed must not hide the record that causes it. */
export function wholeRecord(engine: Engine, resource: Resource, record: JsonObject): Promise<JsonObject> {
  const context = { ...forEveryone(engine), tenant: holderOf(resource, record).tenant || undefined }
  return withDerived(context, resource, record).catch((error) => {
    if (error instanceof Refusal) return record
    throw error
  })
}

function shownField({ name, schema, required, rules, serverSets, description }: Field): ShownField {
  const { type, enum: allowed, reference } = flatten(schema)
  return {
    name,
    type: showType(schema),
    entry: type === 'string' ? 'text' : type === 'integer' || type === 'number' ? 'number' : 'JSON',
    choices: allowed?.filter((value) => value !== null) ?? (type === 'boolean' ? [true, false] : undefined),
    reference,
    required,
    rules: [...rules],
    serverSets: serverSets !== undefined,
    description,
  }
}

export async function countsOf(engine: Engine): Promise<Counts> {
  const context = forEveryone(engine)
  const counts: Counts[number][] = []
  for (const resource of resourcesOf(engine.contract)) {
    const machine = engine.contract.machines.get(resource.name)
    const total = await context.store.count({ resource: resource.name, tenant: undefined, owner: undefined, terms: [] })
    counts.push({ resource: resource.name, total, states: machine ? await byState(context, resource, machine) : [] })
  }
  return counts
}

async function byState(
  context: Context,
  resource: Resource,
  { field, states }: StateMachine,
): Promise<[string, number][]> {
  const counts = new Map(states.map((state) => [state, 0]))
  if (isKey(context.contract, resource, field)) {
    for (const value of states) {
      const { selection } = searchFor(context, resource, [{ field, test: 'equals', value }])
      if (selection) counts.set(value, await context.store.count(selection))
    }
  } else {
    for await (const [, json] of inTurns(context, searchFor(context, resource, []))) {
      const state = String(own(recordIn(json), field))
      counts.set(state, (counts.get(state) ?? 0) + 1)
    }
  }
  return [...counts]
}
