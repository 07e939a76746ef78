import type { JsonObject } from '../../base/json.js'
import type { Term } from '../../model/term.js'
import type { KeyValues } from '../keys/index-layout.js'
import { escapeText, unescapeText } from '../keys/text.js'
import { conditionOf, testOf } from '../query/conditions.js'
import { rowHandle } from '../query/plan.js'
import { select } from '../query/select.js'
import type { Entry, NewRow, Query, Row, RowContent } from '../store.js'
import {
  announce,
  EVERYTHING,
  joined,
  limitTo,
  type Rows,
  rowsOf,
  type Session,
  type Steps,
  scalarOf,
  sql,
  topicOf,
} from './statement.js'

export const ROW = sql`r.seq, r.resource, r.tenant, r.owner, r.id, r.json, r.tag, r.entered, r.due`
// A row's `seq` and JSON as one column, since drivers return one column much faster than two.
const ENTRY = sql`r.seq || ' ' || r.json`

type StoredRow = readonly [number, string, string, string, string, string, string, number, number | null]

export function toRow(columns: Rows[number]): Row {
  const [seq, resource, tenant, owner, id, json, tag, entered, due] = columns as StoredRow
  return {
    seq,
    resource: unescapeText(resource),
    tenant: unescapeText(tenant),
    owner: unescapeText(owner),
    id: unescapeText(id),
    json,
    tag: unescapeText(tag),
    entered,
    due,
  }
}

export const DUE_TOPIC = topicOf('due')

export function* rows(session: Session, query: Query): Steps<readonly Row[]> {
  const { resource, tenant, owner, id } = query
  const whole = query.terms.length === 0 && !query.after && !query.offset && query.limit !== 0
  if (!whole || id === undefined || tenant === undefined || owner === undefined) {
    return (yield* select(session, query, ROW)).map(toRow)
  }
  // The commonest query of all names one row, and needs no plan.
  const handle = rowHandle(session.indexLayout.of(resource), id, tenant, owner)
  const [found] = yield sql`SELECT seq, json, tag, entered, due FROM records WHERE handle = ${handle}`.finding(handle)
  if (found === undefined) return []
  const [seq, json, tag, entered, due] = found as readonly [number, string, string, number, number | null]
  return [{ seq, resource, tenant, owner, id, json, tag: unescapeText(tag), entered, due }]
}

function toEntry(columns: Rows[number]): Entry {
  const entry = columns[0] as string
  const space = entry.indexOf(' ')
  return [Number(entry.slice(0, space)), entry.slice(space + 1)]
}

export function* entries(session: Session, query: Query): Steps<readonly Entry[]> {
  return (yield* select(session, query, ENTRY)).map(toEntry)
}

export function* sift(session: Session, query: Query, sieve: readonly Term[]): Steps<readonly Entry[]> {
  const conditions = sieve.map((term) => conditionOf(session.indexLayout.of(query.resource), term))
  const tests = conditions.map((condition) => (condition ? testOf(session.dialect, condition) : sql`FALSE`))
  const column = sql`r.seq || ' ' || CASE WHEN ${joined(tests, ' AND ')} THEN r.json ELSE '' END`
  return (yield* select(session, query, column)).map(toEntry)
}

export function* row(seq: number): Steps<Row | undefined> {
  return (yield sql`SELECT ${ROW} FROM records AS r WHERE seq = ${seq}`.reading(topicOf('row', seq))).map(toRow)[0]
}

export function* dueRows(now: number, limit: number): Steps<readonly Row[]> {
  const due = sql`SELECT ${ROW} FROM records AS r WHERE due <= ${now} ORDER BY due, seq ${limitTo(limit)}`
  return (yield due.reading(DUE_TOPIC)).map(toRow)
}

export const nextMove = (): Steps<number | undefined> =>
  scalarOf(sql`SELECT min(due) FROM records WHERE due IS NOT NULL`.reading(DUE_TOPIC))

/** The names of the resources that have rows. It skips through the index, where `DISTINCT` would read all of it. */
export function* resources(): Steps<readonly string[]> {
  const names = yield* rowsOf<[string]>(
    sql`WITH RECURSIVE found (name) AS (
      SELECT min(resource) FROM records
      UNION ALL SELECT (SELECT min(resource) FROM records WHERE resource > name) FROM found WHERE name IS NOT NULL
    ) SELECT name FROM found WHERE name IS NOT NULL`.reading(EVERYTHING),
  )
  return names.map(([name]) => unescapeText(name))
}

export function* insert(session: Session, row: NewRow, record: JsonObject): Steps<Row | undefined> {
  const { resource, tenant, owner, id, json, tag, entered, due } = row
  const resourceIndexes = session.indexLayout.of(resource)
  const handle = rowHandle(resourceIndexes, id, tenant, owner)
  const facts = resourceIndexes.keyValuesOf(record)
  const columns = {
    handle,
    resource: escapeText(resource),
    tenant: escapeText(tenant),
    owner: escapeText(owner),
    id: escapeText(id),
    tag: escapeText(tag),
    entered,
    due,
    facts: JSON.stringify(facts),
    json,
  }
  const seq = yield* session.dialect.addRow(session, columns, due === null ? [handle] : [handle, DUE_TOPIC])
  if (seq === undefined) return undefined
  yield* post(session, seq, resourceIndexes.postingsOf(row, facts))
  if (due !== null) announce(session, 'timers')
  return { seq, resource, tenant, owner, id, json, tag, entered, due }
}

export function* update(session: Session, row: Row, content: RowContent, record: JsonObject): Steps<Row> {
  const { json, tag, entered, due } = content
  const resourceIndexes = session.indexLayout.of(row.resource)
  const before = yield* postingsOf(session, row)
  if (before === undefined) throw new Error(`Row ${row.seq} was removed, and cannot be updated`)
  const facts = resourceIndexes.keyValuesOf(record)
  const after = resourceIndexes.postingsOf(row, facts)
  yield sql`UPDATE records SET tag = ${escapeText(tag)}, entered = ${entered}, due = ${due},
    facts = ${JSON.stringify(facts)}, json = ${json} WHERE seq = ${row.seq}`.writing(keysOf(session, row, before))
  yield* unpost(row.seq, without(before, after))
  yield* post(session, row.seq, without(after, before))
  if (due !== null) announce(session, 'timers')
  return { ...row, json, tag, entered, due }
}

export function* remove(session: Session, row: Row): Steps<void> {
  const postings = yield* postingsOf(session, row)
  if (postings === undefined) return
  yield sql`DELETE FROM records WHERE seq = ${row.seq}`.writing(keysOf(session, row, postings))
  yield* unpost(row.seq, postings)
  yield sql`DELETE FROM deliveries WHERE subscription = ${row.seq} AND state = 'pending'`
}

/**
 * A row's postings, computed from the stored facts, since the caller's copy of the row may be from before an update.
 */
function* postingsOf(session: Session, row: Row): Steps<string[] | undefined> {
  const stored = sql`SELECT CAST(facts AS text) FROM records WHERE seq = ${row.seq}`
  const facts = yield* scalarOf<string>(stored.owning(handleOf(session, row)))
  return facts === undefined
    ? undefined
    : session.indexLayout.of(row.resource).postingsOf(row, JSON.parse(facts) as KeyValues)
}

/** Everything by which a query may have found the row. */
function keysOf(session: Session, row: Row, postings: readonly string[]): string[] {
  return [handleOf(session, row), topicOf('row', row.seq), DUE_TOPIC, ...postings]
}

const handleOf = ({ indexLayout }: Session, row: Row): string =>
  rowHandle(indexLayout.of(row.resource), row.id, row.tenant, row.owner)

export function without(postings: readonly string[], others: readonly string[]): string[] {
  const excluded = new Set(others)
  return postings.filter((key) => !excluded.has(key))
}

function* post({ dialect }: Session, seq: number, postings: readonly string[]): Steps<void> {
  for (const statement of dialect.post(seq, postings)) yield statement
}

function* unpost(seq: number, postings: readonly string[]): Steps<void> {
  for (const key of postings) yield sql`DELETE FROM postings WHERE key = ${key} AND seq = ${seq}`
}
