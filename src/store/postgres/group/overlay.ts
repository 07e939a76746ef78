import { type JsonObject, parseJson } from '../../../base/json.js'
import { memo } from '../../../base/memo.js'
import type { ResourceIndexes } from '../../keys/index-layout.js'
import { valuesAt } from '../../keys/values.js'
import { compare, passes } from '../../matching.js'
import { holderIn } from '../../query/plan.js'
import type { Place, Query, Row, Selection } from '../../store.js'
import type { RowChange } from './changes.js'

// Queries over the stored rows with changes laid over them that the database has not seen.

const recordOf = memo(({ json }: Row) => parseJson(json) as JsonObject)

function selects(indexes: ResourceIndexes, selection: Selection, row: Row | undefined): row is Row {
  if (!row || row.id !== (selection.id ?? row.id)) return false
  const { tenant = row.tenant, owner = row.owner } = holderIn(indexes, selection)
  return (
    row.tenant === tenant &&
    row.owner === owner &&
    selection.terms.every((term) => passes(indexes.key(term.field), term, recordOf(row)))
  )
}

/** Whether a change can make a difference to what a selection finds. */
export const bearsOn = (indexes: ResourceIndexes, selection: Selection, change: RowChange): boolean =>
  change.resource === selection.resource &&
  (selects(indexes, selection, change.stored) || selects(indexes, selection, change.current?.row))

/** By how much the changes raise a count. */
export const addedBy = (indexes: ResourceIndexes, selection: Selection, changes: readonly RowChange[]): number =>
  changes.reduce(
    (sum, { stored, current }) =>
      sum + Number(selects(indexes, selection, current?.row)) - Number(selects(indexes, selection, stored)),
    0,
  )

/** The rows of a query, given the changes that bear on it and a way to query the stored rows. */
export async function rowsWith(
  indexes: ResourceIndexes,
  query: Query,
  changes: readonly RowChange[],
  storedRows: (query: Query) => Promise<readonly Row[]>,
): Promise<readonly Row[]> {
  const { offset = 0, limit, after } = query
  const end = limit === undefined ? undefined : offset + limit
  const replaced = new Set(changes.flatMap(({ stored }) => stored?.seq ?? []))
  // First the query as it is, whose answer may be known already.
  let stored = await storedRows({ ...query, offset: undefined, limit: end })
  if (stored.length === end && stored.some(({ seq }) => replaced.has(seq)))
    stored = await storedRows({ ...query, offset: undefined, limit: end + replaced.size })

  const keys = (query.order ?? []).map(({ key, descending }) => ({ key: indexes.key(key), descending }))
  const placeOf = (row: Row): Place => ({
    seq: row.seq,
    values: keys.map(({ key }) => valuesAt(recordOf(row), key.path)[0] ?? null) as Place['values'],
  })
  const byOrder = (a: Place, b: Place): number =>
    keys.reduce(
      (order, { key, descending }, at) =>
        order || (key.plural ? 0 : compare(key, a.values[at], b.values[at]) * (descending ? -1 : 1)),
      0,
    ) || (query.newestFirst ? b.seq - a.seq : a.seq - b.seq)
  const changed = changes
    .map(({ current }) => current?.row)
    .filter((row) => selects(indexes, query, row))
    .filter((row) => !after || byOrder(placeOf(row), after) > 0)
  return [...stored.filter(({ seq }) => !replaced.has(seq)), ...changed]
    .sort((a, b) => byOrder(placeOf(a), placeOf(b)))
    .slice(offset, end)
}
