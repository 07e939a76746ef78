import DataLoader from 'dataloader'
import { groupBy } from '../../base/group-by.js'
import { handleOf } from '../keys/text.js'
import { type Rows, type Sql, sql } from '../sql/statement.js'
import type { Allowance } from '../store.js'

interface Request {
  readonly allowances: readonly Allowance[]
  readonly now: number
}

/** Counts requests against allowances. Those that arrive together and have the same allowances share a statement. */
export function admission(send: (statement: Sql) => Promise<Rows>): (request: Request) => Promise<number> {
  const loader = new DataLoader<Request, number>(
    async (requests) => {
      const waits = new Map<Request, number>()
      const alike = [...groupBy(requests, ({ allowances }) => JSON.stringify(allowances)).values()]
      await Promise.all(
        alike.map(async (some) => {
          const rows = await send(admitting(some))
          for (const [index, request] of some.entries()) waits.set(request, rows[index]?.[0] as number)
        }),
      )
      return requests.map((request) => waits.get(request) as number)
    },
    { cache: false, batchScheduleFn: setImmediate },
  )
  return (request) => loader.load(request)
}

function admitting(requests: readonly [Request, ...Request[]]): Sql {
  // All nodes take rows in the same order.
  const sorted = requests[0].allowances.toSorted((a, b) => (a.name < b.name ? -1 : 1))
  return sql`SELECT admit(
      ${sorted.map(({ name }) => handleOf(name))}, ${sorted.map(({ count }) => count)},
      ${sorted.map(({ window }) => window)}, moment
    ) FROM unnest(CAST(${requests.map(({ now }) => now)} AS float8[])) AS moment`
}
