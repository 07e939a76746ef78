import { memo } from '../../base/memo.js'
import { dependsOnTenant, reachOf } from '../../expr/reach.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Resource } from '../../model/resources.js'
import type { Context, Stored } from '../context.js'
import { isVisible } from '../evaluate.js'

/** The rows of `Visible if` that are the same for every caller, such as that of a soft delete. */
export const rowsForEveryone = memo((contract: Contract) =>
  memo((resource: Resource) =>
    resource.visibleIf
      .flatMap((row) => ifStated(row) ?? [])
      .filter((row) => {
        const reach = reachOf(contract, row, resource)
        return !reach.names.has('caller') && !dependsOnTenant(contract, resource, reach)
      }),
  ),
)

/** The records without those that are hidden from everyone. Nobody could see or revoke one, so it admits no caller. */
export async function withoutSoftDeleted(
  context: Context,
  resource: Resource,
  all: readonly Stored[],
): Promise<readonly Stored[]> {
  const rows = rowsForEveryone(context.contract)(resource)
  if (rows.length === 0) return all
  const kept: Stored[] = []
  for (const stored of all)
    if (await isVisible({ ...context, tenant: stored.row.tenant }, resource, stored.record, rows)) kept.push(stored)
  return kept
}
