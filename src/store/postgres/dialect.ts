import { type Dialect, EVERYTHING, scalarOf, sql } from '../sql/statement.js'
import { STREAM } from './locks.js'
import { textArray } from './text-array.js'

export const POSTGRES: Dialect = {
  items: (list) => sql`jsonb_array_elements_text(CAST(${list} AS jsonb))`,
  byCodePoint: (text) => sql`${text} COLLATE "C"`,
  contains: (text, part) => sql`strpos(${text}, ${part}) > 0`,
  // The planner leaves a subquery with OFFSET as it is written.
  lookUp: (table, alias, test) =>
    sql`CROSS JOIN LATERAL (SELECT * FROM ${table} AS ${alias} WHERE ${test} OFFSET 0) AS ${alias}`,
  // With `=` the planner may walk all rows in order of `seq`, in the hope that this resource is a common one.
  isOfResource: (name) => sql`r.resource = ANY (ARRAY[CAST(${name} AS text)])`,
  holdsCounter: false,
  addRow: (_session, { handle, resource, tenant, owner, id, tag, entered, due, facts, json }, keys) =>
    scalarOf(
      sql`INSERT INTO records (handle, resource, tenant, owner, id, tag, entered, due, facts, json)
        VALUES (${handle}, ${resource}, ${tenant}, ${owner}, ${id}, ${tag}, ${entered}, ${due}, ${facts}, ${json})
        ON CONFLICT (handle) DO NOTHING RETURNING seq`
        .owning(handle)
        .writing(keys),
    ),
  post(seq, postings) {
    if (postings.length === 0) return []
    return [
      sql`INSERT INTO postings (key, seq) SELECT value, ${seq} FROM ${this.items(JSON.stringify(postings))}`.writing(
        postings,
      ),
    ]
  },
  file(filings) {
    const seqs = filings.map(({ seq }) => seq)
    const facts = textArray(filings.map(({ facts }) => facts))
    const keys = textArray(filings.flatMap(({ postings }) => postings))
    const seqsOfKeys = filings.flatMap(({ seq, postings }) => postings.map(() => seq))
    return [
      sql`UPDATE records SET facts = CAST((CAST(${facts} AS text[]))[array_position(CAST(${seqs} AS bigint[]), seq)] AS jsonb)
        WHERE seq = ANY (CAST(${seqs} AS bigint[]))`,
      sql`INSERT INTO postings (key, seq) SELECT * FROM unnest(CAST(${keys} AS text[]), CAST(${seqsOfKeys} AS bigint[]))`,
    ]
  },

  realTime: sql`CAST(extract(epoch FROM statement_timestamp()) * 1000 AS double precision)`,
  // Commits share this lock from when they take their positions, so whoever gets it alone knows that none is under way.
  lastPosition: sql`SELECT pg_sequence_last_value('events_position_seq') FROM pg_advisory_xact_lock(${STREAM})`.reading(
    EVERYTHING,
  ),
}
