import { type JsonObject, parseJson } from '../../../base/json.js'
import type { IndexLayout } from '../../keys/index-layout.js'
import { escapeText, handleOf } from '../../keys/text.js'
import { rowHandle } from '../../query/plan.js'
import { queueOf } from '../../sql/queues.js'
import { DUE_TOPIC, without } from '../../sql/records.js'
import { type Item, Sql, sql, topicOf } from '../../sql/statement.js'
import type { CommitTopic, Row } from '../../store.js'
import { SHARE_STREAM } from '../locks.js'
import { textArray } from '../text-array.js'
import type { Changes } from './changes.js'

/** What it takes to store a group's changes. */
export interface Storing {
  /** At most one for each table and kind of change, however many writes there are. */
  statements(): Sql[]
  /** The compound keys of all that they add, change or remove. */
  readonly keys: readonly string[]
  readonly news: ReadonlySet<CommitTopic>
}

/** The rows for one statement, which is given them as one array for each column. */
class Table {
  readonly #columns: Item[][]

  constructor(
    private readonly types: readonly string[],
    private readonly statementFor: (rows: Sql) => Sql,
  ) {
    this.#columns = types.map(() => [])
  }

  add(...row: readonly Item[]): void {
    for (const [index, column] of this.#columns.entries()) column.push(row[index] ?? null)
  }

  statements(): Sql[] {
    if (this.#columns[0]?.length === 0) return []
    const arrays = this.types.map((type) => `CAST(? AS ${type}[])`)
    const values = this.#columns.map((column, index) =>
      this.types[index] === TEXT ? textArray(column as string[]) : column,
    )
    return [this.statementFor(new Sql(`unnest(${arrays.join(', ')})`, values))]
  }
}

const [TEXT, INTEGER, TIME] = ['text', 'bigint', 'float8']
const RECORD = [INTEGER, TEXT, TEXT, TEXT, TEXT, TEXT, TEXT, TIME, TIME, TEXT, TEXT]

const insertRecords = (rows: Sql): Sql =>
  sql`INSERT INTO records (seq, handle, resource, tenant, owner, id, tag, entered, due, facts, json)
    SELECT seq, handle, resource, tenant, owner, id, tag, entered, due, CAST(facts AS jsonb), json
    FROM ${rows} AS new (seq, handle, resource, tenant, owner, id, tag, entered, due, facts, json)`

// None of these is a join that the planner could turn round, to walk a whole table.
const newTables = () => ({
  removed: new Table(
    [INTEGER],
    (seqs) => sql`WITH gone AS (DELETE FROM records WHERE seq = ANY (ARRAY(SELECT ${seqs})) RETURNING seq)
      DELETE FROM deliveries WHERE subscription = ANY (ARRAY(SELECT seq FROM gone)) AND state = 'pending'`,
  ),
  updated: new Table(
    RECORD,
    (rows) => sql`${insertRecords(rows)} ON CONFLICT (seq) DO UPDATE SET
      tag = excluded.tag, entered = excluded.entered, due = excluded.due, facts = excluded.facts, json = excluded.json`,
  ),
  inserted: new Table(RECORD, insertRecords),
  unposted: new Table(
    [TEXT, INTEGER],
    (rows) => sql`DELETE FROM postings WHERE ctid = ANY (ARRAY(
      SELECT (SELECT ctid FROM postings WHERE key = old.key AND seq = old.seq) FROM ${rows} AS old (key, seq)))`,
  ),
  posted: new Table([TEXT, INTEGER], (rows) => sql`INSERT INTO postings (key, seq) SELECT * FROM ${rows}`),
  counters: new Table(
    [TEXT, TEXT, INTEGER],
    (rows) => sql`INSERT INTO counters (handle, name, value) SELECT * FROM ${rows}
      ON CONFLICT (handle) DO UPDATE SET value = excluded.value`,
  ),
  values: new Table(
    [TEXT, TEXT, TEXT, TIME, TEXT],
    (rows) => sql`INSERT INTO shelves (shelf, handle, name, expires, value) SELECT * FROM ${rows}
      ON CONFLICT (shelf, handle) DO UPDATE SET expires = excluded.expires, value = excluded.value`,
  ),
  deliveries: new Table(
    [TEXT, TEXT, INTEGER, TIME, TEXT],
    (
      rows,
    ) => sql`INSERT INTO deliveries (event_id, event_type, subscription, due, body, state, attempts, outcome, queue)
      SELECT *, 'pending', 0, '', ${queueOf(sql`new.subscription`)} FROM ${rows} AS new (a, b, subscription)`,
  ),
  events: new Table(
    [TEXT, TEXT, TIME, TEXT, TEXT, TEXT, TEXT, TEXT],
    (rows) => sql`INSERT INTO events (id, type, time, resource, tenant, owner, record, body) SELECT * FROM ${rows}`,
  ),
})

export function storing(changes: Changes, indexLayout: IndexLayout): Storing {
  const { events, ...tables } = newTables()
  const keys: string[] = []
  const news = new Set<CommitTopic>()
  for (const [seq, { resource, stored, current }] of changes.rows) {
    const row = current?.row ?? stored
    if (!row) continue
    const indexes = indexLayout.of(resource)
    const handle = rowHandle(indexes, row.id, row.tenant, row.owner)
    const before = stored ? indexes.postingsOf(row, indexes.keyValuesOf(parseJson(stored.json) as JsonObject)) : []
    const after = current ? indexes.postingsOf(row, current.facts) : []
    const added = stored ? without(after, before) : after
    if (current) tables[stored ? 'updated' : 'inserted'].add(...columnsOf(row, handle, JSON.stringify(current.facts)))
    else tables.removed.add(seq)
    for (const key of without(before, after)) tables.unposted.add(key, seq)
    for (const key of added) tables.posted.add(key, seq)
    keys.push(handle, ...(stored ? [topicOf('row', seq)] : []), ...before.concat(added))
    if ((stored?.due ?? row.due) !== null) keys.push(DUE_TOPIC)
    if (current && row.due !== null) news.add('timers')
  }
  for (const [name, value] of changes.counters) {
    tables.counters.add(handleOf(name), escapeText(name), value)
    keys.push(topicOf('counter', handleOf(name)))
  }
  for (const { namespace, name, value, expires } of changes.values.values()) {
    tables.values.add(namespace, handleOf(name), escapeText(name), expires, escapeText(value))
    keys.push(topicOf(namespace, handleOf(name)))
  }
  for (const { eventId, eventType, subscription, due, body } of changes.deliveries) {
    tables.deliveries.add(escapeText(eventId), escapeText(eventType), subscription, due, escapeText(body))
    news.add('deliveries')
  }
  for (const { id, type, time, resource, tenant, owner, record, body } of changes.events) {
    events.add(
      ...[id, type].map(escapeText),
      time,
      ...[resource, tenant, owner].map(escapeText),
      record,
      escapeText(body),
    )
    news.add('events')
  }
  const statements = (): Sql[] => [
    ...Object.values(tables).flatMap((table) => table.statements()),
    ...(news.has('events') ? [SHARE_STREAM, ...events.statements()] : []),
  ]
  return { statements, keys, news }
}

const columnsOf = (
  { seq, resource, tenant, owner, id, tag, entered, due, json }: Row,
  handle: string,
  facts: string,
) => [seq, handle, ...[resource, tenant, owner, id, tag].map(escapeText), entered, due, facts, json]
