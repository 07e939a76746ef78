import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { stringifyJson } from '../../src/base/json.js'
import { openStore } from '../../src/store/open.js'
import { scratch } from './command.js'
import { newDatabase, POSTGRES } from './postgres.js'

/** A store that lasts as long as the test. */
export async function opened(location) {
  const store = await openStore(location)
  onTestFinished(() => store.close())
  return store
}

const kind = (name, place) => ({ name, place, open: async () => opened(await place()) })

/** Each kind of store that outlasts a process. `place()` gives a new location, and `open()` an empty store. */
export const DURABLE_STORES = [
  kind('SQLite', async () => join(scratch().folder, 'store.db')),
  ...(POSTGRES ? [kind('PostgreSQL', newDatabase)] : []),
]

/** A store on which the writes that `isSlow` picks say so, as those of a handler do. */
export function withSlowWrites(store, isSlow) {
  const write = store.write.bind(store)
  store.write = (work, signal) => {
    const slow = isSlow()
    return write((transaction) => {
      if (slow) transaction.mayBeSlow()
      return work(transaction)
    }, signal)
  }
  return store
}

const APART = {
  name: 'PostgreSQL, each write apart',
  place: newDatabase,
  open: async () => withSlowWrites(await opened(await newDatabase()), () => true),
}

export const STORES = [kind('memory', async () => 'memory'), ...DURABLE_STORES]

/** Each kind of store, and PostgreSQL again with its other way to write. */
export const WAYS_TO_WRITE = [...STORES, ...(POSTGRES ? [APART] : [])]

export const keyOf = (name, kind) => ({ name, path: [name], kind, searched: false })

export function newRow(resource, id, record = {}, more = {}) {
  return { resource, id, tenant: '', owner: '', json: stringifyJson(record), tag: 't', entered: 0, due: null, ...more }
}

export const eventNamed = (id) => ({
  id,
  type: id,
  time: 1,
  resource: 'Thing',
  tenant: id,
  owner: id,
  record: '{}',
  body: id,
})

export const all = (resource) => ({ resource, tenant: undefined, owner: undefined, terms: [] })

/** Writes one Thing. */
export const insert = (store, id, record = {}, more = {}) =>
  store.write(async (transaction) => transaction.insert(newRow('Thing', id, record, more), record))

export const idsIn = async (reader, query) => (await reader.rows({ ...all('Thing'), ...query })).map(({ id }) => id)

/** Holds up whoever calls `reach` until `open` is called. */
export function gate() {
  const ends = {}
  const [reached, opened] = ['arrive', 'open'].map(
    (end) => new Promise((resolve) => Object.assign(ends, { [end]: resolve })),
  )
  const reach = () => {
    ends.arrive()
    return opened
  }
  return { reached, reach, open: ends.open }
}

/** Leaves a store with only the notes that version 0.1 kept. `change` is laid over its note of the contract. */
export async function asOfFirstRelease(location, change = {}) {
  const store = await openStore(location)
  await store.write(async (transaction) => {
    const { fingerprint, renames, mustHold, leftovers } = JSON.parse(await transaction.getValue('notes', 'contract', 0))
    await transaction.setValue(
      'notes',
      'contract',
      JSON.stringify({ fingerprint, renames, mustHold, leftovers, ...change }),
      null,
    )
    await transaction.setValue('notes', 'used by', '', 0)
  })
  await store.close()
}
