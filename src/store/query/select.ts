import { LONGEST_POSTING } from '../keys/arrangement.js'
import { type Rows, type Session, type Sql, type Steps, sql } from '../sql/statement.js'
import type { Query, Selection } from '../store.js'
import { type Plan, planOf, type Route } from './plan.js'
import { Statements } from './statements.js'

export function* count(session: Session, { resource, tenant, owner, id, terms }: Selection): Steps<number> {
  const plan = planOf(session.arrangement.of(resource), { resource, tenant, owner, id, terms })
  if (plan === undefined) return 0
  const rows = yield guarded(session, plan, new Statements(session.dialect, plan).count(plan.narrowest))
  return rows[0]?.[0] as number
}

// How many rows to try for each one wanted, at first and then by how many times more.
const FIRST_BUDGET = 4
const GROWTH = 8

/**
 * The `columns` of a query's rows. Where one route is narrow and another is in order, either may be the quicker by any
 * factor, so both are tried on a growing budget: the cost is then within a constant of the better one's.
 */
export function* select(session: Session, query: Query, columns: Sql): Steps<Rows> {
  const plan = planOf(session.arrangement.of(query.resource), query)
  if (plan === undefined) return []
  const { narrowest, ordered } = plan
  const statements = new Statements(session.dialect, plan)
  const ask = (statement: Sql): Sql => guarded(session, plan, statement)

  function* sort(): Steps<Rows> {
    return yield ask(statements.sorted(narrowest, columns))
  }

  function* walk(route: Route, budget?: number): Steps<Rows> {
    if (route.source.kind !== 'postings') return yield ask(statements.walked(route, columns, budget))
    const rows = yield ask(statements.walked(route, sql`${columns}, length(p.key)`, budget))
    // Postings that were cut short are not in order among themselves.
    if (rows.some((row) => row.at(-1) === LONGEST_POSTING)) return yield* sort()
    return rows.map((row) => row.slice(0, -1))
  }

  if (ordered === undefined) return yield* sort()
  if (ordered === narrowest && !statements.tiesRunAgainstKeys) return yield* walk(ordered)
  if (query.limit === undefined) return yield* sort()
  const wanted = query.limit + (query.offset ?? 0)
  if (wanted > Number.MAX_SAFE_INTEGER / FIRST_BUDGET) return yield* sort()
  if (!statements.tests(ordered)) return yield* walk(ordered, wanted)
  for (let budget = FIRST_BUDGET * (wanted + 1); ; budget *= GROWTH) {
    if ((yield ask(statements.exceeds(narrowest, budget))).length === 0) return yield* sort()
    const rows = yield* walk(ordered, budget)
    if (rows.length === query.limit) return rows
    if ((yield ask(statements.goesOn(ordered, budget))).length === 0) return yield* walk(ordered)
  }
}

const guarded = ({ dialect, arrangement }: Session, plan: Plan, statement: Sql): Sql =>
  dialect.arrangedAs(arrangement.revision, statement).reading(plan.narrowest.prefix)
