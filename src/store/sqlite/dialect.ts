import { type Dialect, scalarOf, sql } from '../sql/statement.js'

export const SQLITE: Dialect = {
  items: (list) => sql`json_each(${list})`,
  byCodePoint: (text) => text,
  contains: (text, part) => sql`instr(${text}, ${part}) > 0`,
  lookUp: (table, alias, test) => sql`CROSS JOIN ${table} AS ${alias} ON ${test}`,
  isOfResource: (name) => sql`r.resource = ${name}`,
  holdsCounter: true,
  // There is one writer, so it can look and number the row itself. The row then goes in together with others.
  *addRow(session, { handle, resource, tenant, owner, id, tag, entered, due, facts, json }, keys) {
    if ((yield sql`SELECT 1 FROM records WHERE handle = ${handle}`.finding(handle)).length > 0) return undefined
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
  realTime: sql`unixepoch('subsec') * 1000`,
  lastPosition: sql`SELECT seq FROM sqlite_sequence WHERE name = 'events'`,
  // Only one process has the file.
  arrangedAs: (_revision, query) => query,
}
