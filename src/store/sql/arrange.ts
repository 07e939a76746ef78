import { type JsonObject, parseJson } from '../../base/json.js'
import { IndexLayout, type ResourceIndexes } from '../keys/index-layout.js'
import { escapeText } from '../keys/text.js'
import type { Layout, ResourceLayout } from '../layout.js'
import { rowHandle, spanOf } from '../query/plan.js'
import type { Row } from '../store.js'
import { ROW, resources, toRow } from './records.js'
import { EVERYTHING, limitTo, rowsOf, type Session, type Steps, sql } from './statement.js'

const BATCH = 500

export function* storedIndexLayout(): Steps<IndexLayout> {
  const [stored] = yield* rowsOf<[string, number]>(sql`SELECT layout, revision FROM arrangement`)
  const [layout, revision] = stored as [string, number]
  return new IndexLayout(JSON.parse(layout) as Layout, revision)
}

/** Stores a new layout, and reindexes the rows of only those resources whose layout has changed. */
export function* arrange(session: Session, wanted: Layout): Steps<void> {
  const layout = wanted.map(asStored)
  const text = JSON.stringify(layout)
  if ((yield sql`SELECT 1 FROM arrangement WHERE layout = ${text}`).length > 0) return
  const before = session.indexLayout
  session.indexLayout = new IndexLayout(layout, before.revision + 1)
  yield sql`UPDATE arrangement SET layout = ${text}, revision = ${before.revision + 1}`.reading(EVERYTHING)
  for (const resource of yield* resources()) {
    const resourceIndexes = session.indexLayout.of(resource)
    if (JSON.stringify(resourceIndexes.layout) !== JSON.stringify(before.of(resource).layout))
      yield* refile(session, resourceIndexes)
  }
}

/** Exactly the members that the format has, in its order, so that equal layouts are equal as text. */
const asStored = ({ name, hasTenant, hasOwner, keys, indexes, acrossTenants }: ResourceLayout): ResourceLayout => ({
  name,
  hasTenant,
  hasOwner,
  keys: keys.map(({ name, path, kind, searched }) => ({ name, path, kind, searched })),
  indexes,
  ...(acrossTenants && { acrossTenants }),
})

/** Moves a resource's rows and events to another name, and indexes the rows as the layout says for that name. */
export function* renameResource(session: Session, from: string, to: string): Steps<void> {
  const resource = escapeText(to)
  yield sql`UPDATE events SET resource = ${resource} WHERE resource = ${escapeText(from)}`.reading(EVERYTHING)
  const resourceIndexes = session.indexLayout.of(to)
  yield* unpostAll(session.indexLayout.of(from))
  yield* forEachBatch(session, from, function* (rows) {
    for (const row of rows) {
      const handle = rowHandle(resourceIndexes, row.id, row.tenant, row.owner)
      yield sql`UPDATE records SET resource = ${resource}, handle = ${handle} WHERE seq = ${row.seq}`
    }
    yield* file(session, resourceIndexes, rows)
  })
}

function* refile(session: Session, resourceIndexes: ResourceIndexes): Steps<void> {
  yield* unpostAll(resourceIndexes)
  yield* forEachBatch(session, resourceIndexes.layout.name, (rows) => file(session, resourceIndexes, rows))
}

function* unpostAll({ prefix }: ResourceIndexes): Steps<void> {
  const { low, high } = spanOf(prefix)
  yield sql`DELETE FROM postings WHERE key >= ${low} AND key < ${high}`
}

/** Writes the facts and the postings of rows that have no postings. */
function* file({ dialect }: Session, resourceIndexes: ResourceIndexes, rows: readonly Row[]): Steps<void> {
  const filings = rows.map((row) => {
    const facts = resourceIndexes.keyValuesOf(parseJson(row.json) as JsonObject)
    return { seq: row.seq, facts: JSON.stringify(facts), postings: resourceIndexes.postingsOf(row, facts) }
  })
  for (const statement of dialect.file(filings)) yield statement
}

function* forEachBatch(session: Session, resource: string, work: (rows: readonly Row[]) => Steps<void>): Steps<void> {
  for (let after = 0; ; ) {
    const rows = (yield sql`SELECT ${ROW} FROM records AS r
      WHERE ${session.dialect.isOfResource(escapeText(resource))} AND seq > ${after}
      ORDER BY resource, seq ${limitTo(BATCH)}`).map(toRow)
    if (rows.length === 0) return
    yield* work(rows)
    after = (rows.at(-1) as Row).seq
  }
}
