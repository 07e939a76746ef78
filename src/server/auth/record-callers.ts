import { holderOfToken, keyAsCaller, userAsCaller, userOf } from '../../engine/accounts/callers.js'
import { contextFor } from '../../engine/context.js'
import { Refusal } from '../../engine/refusal.js'
import { accountsOf, tenantPlaceOf } from '../../model/accounts.js'
import type { Caller } from '../../model/authentication.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import type { Exchange } from '../exchange.js'
import { decodePathValue } from '../request/path-values.js'
import type { Service } from '../service.js'

/** The tenant that a request names. The event stream has no parameter in its path, so its query stands in for that. */
export function tenantNamedBy(contract: Contract, exchange: Exchange): string | undefined {
  const { endpoint, pathParams } = exchange
  const place = endpoint ? tenantPlaceOf(contract, endpoint) : contract.authentication.accounts?.tenantIn
  if (!place) return undefined
  if (place.in === 'header') return exchange.header(place.name.toLowerCase()) || undefined
  return endpoint ? decodePathValue(pathParams?.get(place.name) ?? '') : exchange.query.get(place.name)?.[0]
}

/** The refusal of a caller that is no member. Nothing looks whether the organisation exists, so nothing can tell. */
export function noSuchTenant(contract: Contract): Refusal {
  const resource = accountsOf(contract).organisations?.name
  return new Refusal('not found', `There is no such ${resource ?? 'tenant'}.`, {
    resource,
    at: contract.authentication.accounts?.at,
  })
}

/**
 * The caller whose session or key has this token. It is within the tenant that the request names if it belongs there,
 * and else as it would be without that.
 */
export async function callerOfRecord(
  { engine }: Service,
  exchange: Exchange,
  records: string,
  token: string,
): Promise<Caller | undefined> {
  const { contract } = engine
  const context = contextFor(engine, engine.store.reader, {})
  const resource = resourceNamed(contract, records)
  const holder = await holderOfToken(context, resource, token)
  if (!holder) return undefined
  const named = tenantNamedBy(contract, exchange)
  if (resource === accountsOf(contract).keys)
    return (await keyAsCaller(context, resource, holder, named)) ?? keyAsCaller(context, resource, holder)
  const user = await userOf(context, resource, holder.record)
  if (!user) return undefined
  exchange.session = { row: holder.row, user: user.row.id, token }
  return (await userAsCaller(context, user, named)) ?? userAsCaller(context, user, undefined)
}
