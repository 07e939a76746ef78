import { unescapeText } from '../keys/text.js'
import { DELIVERY, toDelivery } from '../sql/deliveries.js'
import { EVENT, toEvent } from '../sql/events.js'
import { ROW, toRow } from '../sql/records.js'
import { limitTo, NOTHING, type Rows, rowsOf, type Sql, scalarOf, sql } from '../sql/statement.js'
import type { Namespace } from '../store.js'
import { USER_NOTE } from '../store.js'
import { DUMP_VERSION, LAYOUT_NOTE, type Lines, type Tally, VERSION_WITHOUT_FILES } from './lines.js'
import { openWhole } from './open-whole.js'
import type { Numbered, WholeStore } from './whole-store.js'

type Columns = Rows[number]

interface Table<Kind extends keyof Tally> {
  readonly kind: Kind
  readonly select: Sql
  /** Its primary key, which are the first columns selected. */
  readonly key: Sql
  readonly after: (last: Columns) => Sql
  readonly read: (columns: Columns) => Lines[Kind]
  readonly batch?: number
}

type AnyTable = { [Kind in keyof Tally]: Table<Kind> }[keyof Tally]

const first = (last: Columns): Sql => sql`${last[0] as string | number}`

const TABLES: readonly AnyTable[] = [
  { kind: 'record', select: sql`${ROW} FROM records AS r`, key: sql`seq`, after: first, read: toRow },
  {
    kind: 'counter',
    select: sql`handle, name, value FROM counters`,
    key: sql`handle`,
    after: first,
    read: ([, name, value]) => ({ name: unescapeText(name as string), value: value as number }),
  },
  {
    kind: 'kept',
    select: sql`shelf, handle, name, value, expires
      FROM (SELECT * FROM shelves WHERE shelf <> 'notes' OR name NOT IN (${USER_NOTE}, ${LAYOUT_NOTE})) AS kept`,
    key: sql`shelf, handle`,
    after: ([shelf, handle]) => sql`${shelf as string}, ${handle as string}`,
    read: ([shelf, , name, value, expires]) => ({
      shelf: shelf as Namespace,
      name: unescapeText(name as string),
      value: unescapeText(value as string),
      expires: expires as number | null,
    }),
  },
  { kind: 'event', select: sql`${EVENT} FROM events`, key: sql`position`, after: first, read: toEvent },
  { kind: 'delivery', select: sql`${DELIVERY} FROM deliveries`, key: sql`id`, after: first, read: toDelivery },
]

const TABLES_OF_FILES: readonly AnyTable[] = [
  {
    kind: 'holding',
    select: sql`seq, file FROM holdings`,
    key: sql`seq, file`,
    after: ([seq, file]) => sql`${seq as number}, ${file as string}`,
    read: ([seq, file]) => ({ seq: seq as number, file: file as string }),
  },
  {
    kind: 'chunk',
    // An upload that no record holds yet is left out.
    select: sql`file, start, bytes
      FROM (SELECT * FROM chunks WHERE EXISTS (SELECT 1 FROM holdings WHERE holdings.file = chunks.file)) AS held`,
    key: sql`file, start`,
    after: ([file, start]) => sql`${file as string}, ${start as number}`,
    read: ([file, start, bytes]) => ({
      file: file as string,
      start: start as number,
      bytes: Buffer.from(bytes as Uint8Array).toString('base64'),
    }),
    batch: 8,
  },
]

const FIRST_FORMAT_WITH_FILES = 2

const hasFiles = async (store: WholeStore): Promise<boolean> =>
  ((await store.run(scalarOf<number>(store.format))) ?? 0) >= FIRST_FORMAT_WITH_FILES &&
  (await store.run(scalarOf<number>(sql`SELECT 1 FROM holdings LIMIT 1`))) !== undefined

/** A small store is indexed in no time, and its dump is easier to read and compare without. */
const LAYOUT_IF_LARGE = sql`SELECT layout FROM arrangement
  WHERE revision > 0 AND EXISTS (SELECT 1 FROM records LIMIT 1 OFFSET 1000)`

/** How many rows are read at once. It is small, since each record may be as large as a request. */
const BATCH = 100

/** The lines of a dump of the store as it is at one moment, counted in `tally`. Writers need not wait for it. */
export async function* dumpStore(location: string, tally: Tally): AsyncGenerator<string> {
  const store = await openWhole(location, 'dump')
  try {
    const withFiles = await hasFiles(store)
    yield `${JSON.stringify({ ninefold: 'dump', version: withFiles ? DUMP_VERSION : VERSION_WITHOUT_FILES })}\n`
    const layout = await store.run(scalarOf<string>(LAYOUT_IF_LARGE))
    if (layout !== undefined) {
      tally.kept++
      yield `${JSON.stringify({ kept: { shelf: 'notes', name: LAYOUT_NOTE, value: layout, expires: null } })}\n`
    }
    for (const { kind, select, key, after, read, batch = BATCH } of withFiles
      ? [...TABLES, ...TABLES_OF_FILES]
      : TABLES) {
      for (let rest: Sql | undefined = NOTHING; rest !== undefined; ) {
        const rows: Rows = await store.run(rowsOf(sql`SELECT ${select} ${rest} ORDER BY ${key} ${limitTo(batch)}`))
        tally[kind] += rows.length
        yield rows.map((columns) => `${JSON.stringify({ [kind]: read(columns) })}\n`).join('')
        const last = rows[batch - 1]
        rest = last && sql`WHERE (${key}) > (${after(last)})`
      }
    }
    const end: Lines['end'] = {
      lines: Object.values(tally).reduce((sum, count) => sum + count, 1),
      records: await lastNumberIn(store, 'records'),
      events: await lastNumberIn(store, 'events'),
      deliveries: await lastNumberIn(store, 'deliveries'),
    }
    yield `${JSON.stringify({ end })}\n`
  } catch (error) {
    throw store.explain(error)
  } finally {
    await store.close()
  }
}

export const lastNumberIn = async (store: WholeStore, table: Numbered): Promise<number> =>
  (await store.run(scalarOf<number>(store.lastNumber(table)))) ?? 0
