import { type JsonObject, own, parseJson } from '../base/json.js'
import { accountsOf } from '../model/accounts.js'
import type { Contract } from '../model/contract.js'
import { type Field, fieldWith, type Resource } from '../model/resources.js'
import type { Term } from '../model/term.js'
import { TEST_MEANINGS } from '../model/term.js'
import { isPlural } from '../store/keys/values.js'
import type { Holder, Query, Row, Selection } from '../store/store.js'
import type { Context, Stored } from './context.js'
import { isKey, layoutFor } from './layout.js'

export const recordIn = (json: string): JsonObject => parseJson(json) as JsonObject

export const storedIn = (row: Row): Stored => ({ row, record: recordIn(row.json) })

const isOnId = (resource: Resource, term: Term): boolean =>
  term.field === resource.id.name && term.test === 'equals' && !term.orIn

/** Whether an index can answer a term. Any other test may read every record, which is too much for one statement. */
const isIndexed = (contract: Contract, resource: Resource, { field, test, orIn }: Term): boolean =>
  TEST_MEANINGS[test].index !== 'none' &&
  !orIn &&
  isKey(contract, resource, field) &&
  // An index cannot tell an empty list from none.
  (test !== 'is null' || layoutFor(contract, resource).keys.some((key) => key.name === field && !isPlural(key)))

export const storeCanTest = ({ contract }: Context, resource: Resource, term: Term): boolean =>
  isOnId(resource, term) || isIndexed(contract, resource, term)

/** The records that exist in this context and pass those of `terms` that the store can test. */
export function selectionIn(context: Context, resource: Resource, terms: readonly Term[] = []): Selection {
  const { hasTenant, hasOwner } = layoutFor(context.contract, resource)
  const onId = terms.find((term) => isOnId(resource, term))
  return {
    resource: resource.name,
    tenant: hasTenant ? context.tenant : '',
    owner: hasOwner ? context.owner : '',
    id: onId && 'value' in onId ? String(onId.value) : undefined,
    terms: terms.filter((term) => term !== onId && isIndexed(context.contract, resource, term)),
  }
}

/** The same context, with the records of every owner in its tenant. */
export const forWholeTenant = <Given extends Context>(context: Given): Given => ({ ...context, owner: undefined })

export type Window = Pick<Query, 'order' | 'newestFirst' | 'after' | 'offset' | 'limit'>

/**
 * Joins a selection and a window into a query. The members are listed because on Node 20 a spread that gains members
 * costs as much as the store takes to answer.
 */
export const queryOf = (
  { resource, tenant, owner, id, terms }: Selection,
  { order, newestFirst, after, offset, limit }: Window,
): Query => ({ resource, tenant, owner, id, terms, order, newestFirst, after, offset, limit })
export const holderOf = (resource: Resource, record: JsonObject): Holder => ({
  tenant: textOf(record, fieldWith(resource, 'tenant')),
  owner: textOf(record, fieldWith(resource, 'owner')),
})

/** The tenant in which a record's rules and effects run. An organisation has no `tenant` field, and is its own. */
export const tenantOf = (contract: Contract, resource: Resource, record: JsonObject): string =>
  textOf(record, resource === accountsOf(contract).organisations ? resource.id : fieldWith(resource, 'tenant'))

const textOf = (record: JsonObject, field: Field | undefined): string =>
  field ? String(own(record, field.name) ?? '') : ''
