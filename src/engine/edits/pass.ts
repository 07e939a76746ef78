import type { Resource } from '../../model/resources.js'
import type { Transaction } from '../../store/store.js'
import { rowsIn } from '../batches.js'
import { contextFor, type DraftContext, type Engine, type Stored } from '../context.js'
import { Refusal } from '../refusal.js'
import { storedIn, tenantOf } from '../selection.js'
import type { EditPlan } from './plan.js'
import { MOST_NAMED, type Problem, problemsIn } from './problems.js'

/** An edit that is being made to a store. */
export interface Editing {
  readonly engine: Engine
  readonly transaction: Transaction
  readonly plan: EditPlan
}

/**
 * Calls `work` with a draft of each record of `resources`, and returns the problems behind the first refusals. It stops
 * collecting once it has more than `MOST_NAMED`, so that a report can say that there are more.
 */
export async function passOver(
  { engine, transaction, plan }: Editing,
  resources: readonly Resource[],
  work: (context: DraftContext, stored: Stored) => Promise<void>,
): Promise<Problem[]> {
  const problems: Problem[] = []
  for (const resource of resources) {
    const all = { resource: resource.name, tenant: undefined, owner: undefined, terms: [] }
    for await (const row of rowsIn({ store: transaction }, all)) {
      const stored = storedIn(row)
      const draft = { resource, stored, record: { ...stored.record } }
      try {
        const tenant = row.tenant || tenantOf(engine.contract, resource, stored.record)
        await work({ ...contextFor(engine, transaction, {}), tenant, owner: undefined, draft }, stored)
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
        if (problems.length <= MOST_NAMED) problems.push(...problemsIn(plan, resource, row.id, error))
      }
    }
  }
  return problems
}
