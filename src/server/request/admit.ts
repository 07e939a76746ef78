import { memo } from '../../base/memo.js'
import { showDuration } from '../../base/quantity.js'
import { Refusal } from '../../engine/refusal.js'
import { type Access, hasRole } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { Rate } from '../../model/limits.js'
import { authenticate } from '../auth/authenticate.js'
import type { Exchange } from '../exchange.js'
import type { Service } from '../service.js'

/** Authenticates the caller, counts the request against its rate limits, and then checks scopes and roles. */
export async function admit(
  service: Service,
  exchange: Exchange,
  access: Access,
  rates: readonly Rate[],
): Promise<void> {
  // An OpenAPI contract may name only schemes that cannot be checked, and then any credential would have done.
  const isFree = access.requirements.length === 0 && (access.anyone || service.directory.admitsAll)
  const identity = isFree ? undefined : await authenticate(service, exchange, access)
  exchange.caller = identity?.caller
  if (rates.length > 0) await countAgainst(service, exchange, rates)
  if (identity && identity.lacks.length > 0)
    throw forbidden(exchange, access, `the scope ${identity.lacks.join(' and ')}`)
  if (!hasRole(exchange.caller, access)) throw forbidden(exchange, access, `the role ${access.roles.join(' or ')}`)
}

/** Makes a `forbidden` refusal. A request with a bearer token gets a challenge too (RFC 6750, section 3). */
function forbidden({ endpoint, headers }: Exchange, { at }: Access, needed: string): Refusal {
  const isBearer = /^Bearer /i.test(headers.authorization ?? '')
  return new Refusal('forbidden', `This needs ${needed}.`, {
    headers: isBearer ? { 'WWW-Authenticate': 'Bearer realm="api", error="insufficient_scope"' } : undefined,
    at: at ?? endpoint?.at,
  })
}

/** A number for each rate limit, in the contract's order, so that every node has the same name for it. */
const numbers = memo(({ limits, endpoints }: Contract) => {
  const rates = new Set([limits, ...endpoints.map((endpoint) => endpoint.limits)].flatMap(({ rates }) => rates))
  return new Map([...rates].map((rate, index) => [rate, index]))
})

function whoseCount({ per }: Rate, exchange: Exchange): string {
  const { caller } = exchange
  if (!caller || per === 'address') return `address ${exchange.address}`
  const tenant = caller.tenant ?? ''
  return per === 'tenant' ? `tenant ${tenant}` : `caller ${tenant.length} ${tenant} ${caller.id}`
}

export async function countAgainst({ engine }: Service, exchange: Exchange, rates: readonly Rate[]): Promise<void> {
  const numbered = numbers(engine.contract)
  const allowances = rates.map((rate) => ({
    name: `${numbered.get(rate)} ${whoseCount(rate, exchange)}`,
    count: rate.count,
    window: rate.window,
  }))
  const wait = await engine.store.admit(allowances, engine.clock.now())
  if (wait === 0) return
  const seconds = Math.ceil(wait / 1000)
  const stated = rates
    .map(({ count, window, per }) => `${count} in ${showDuration(window)} for each ${per}`)
    .join(', and ')
  throw new Refusal('rate limited', `The limit is ${stated}. Try again in ${showDuration(seconds * 1000)}.`, {
    headers: { 'Retry-After': String(seconds) },
    at: rates.at(-1)?.at,
  })
}
