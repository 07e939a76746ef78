import { compareText } from '../../base/compare-text.js'
import { type Dialect, type Session, type Steps, scalarOf, sql } from '../sql/statement.js'

export const SQLITE: Dialect = {
  items: (list) => sql`json_each(${list})`,
  byCodePoint: (text) => text,
  contains: (text, part) => sql`instr(${text}, ${part}) > 0`,
  lookUp: (table, alias, test) => sql`CROSS JOIN ${table} AS ${alias} ON ${test}`,
  isOfResource: (name) => sql`r.resource = ${name}`,
  holdsCounter: true,
  // There is one writer, so it can look and number the row itself. The row then goes in together with others.
  *addRow(session, { handle, resource, tenant, owner, id, tag, entered, due, facts, json }, keys) {
    if (!takeFromGap(session, handle) && (yield* isTaken(session, handle))) return undefined
    session.lastSeq ??= (yield* scalarOf<number>(sql`SELECT seq FROM sqlite_sequence WHERE name = 'records'`)) ?? 0
    const seq = ++session.lastSeq
    yield sql`INSERT INTO records (seq, handle, resource, tenant, owner, id, tag, entered, due, facts, json)
      VALUES (${seq}, ${handle}, ${resource}, ${tenant}, ${owner}, ${id}, ${tag}, ${entered}, ${due}, ${facts}, ${json})`
      .owning(handle)
      .writing(keys)
      .later()
    return seq
  },
  post: (seq, postings) =>
    postings.map((key) => sql`INSERT INTO postings (key, seq) VALUES (${key}, ${seq})`.writing(postings).later()),
  file(filings) {
    return [
      ...filings.map(({ seq, facts }) => sql`UPDATE records SET facts = ${facts} WHERE seq = ${seq}`),
      ...filings.flatMap(({ seq, postings }) => this.post(seq, postings)),
    ]
  },
  realTime: sql`unixepoch('subsec') * 1000`,
  lastPosition: sql`SELECT seq FROM sqlite_sequence WHERE name = 'events'`,
}

/**
 * Takes a handle that lies in the session's gap, and returns whether it did. Rising ids fall into the gap after the
 * last one, and so are known to be free without a query.
 */
function takeFromGap(session: Session, handle: string): boolean {
  const { gap } = session
  if (!gap || compareText(handle, gap.after) <= 0) return false
  if (gap.before !== undefined && compareText(handle, gap.before) >= 0) return false
  session.gap = { after: handle, before: gap.before }
  return true
}

function* isTaken(session: Session, handle: string): Steps<boolean> {
  const next = yield* scalarOf<string>(
    sql`SELECT handle FROM records WHERE handle >= ${handle} ORDER BY handle LIMIT 1`.finding(handle),
  )
  if (next === handle) return true
  // Rows that are still to be inserted do not show, but none of them is above the gap's start.
  if (!session.gap || compareText(handle, session.gap.after) > 0) session.gap = { after: handle, before: next }
  return false
}
