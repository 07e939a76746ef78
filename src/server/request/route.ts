import { LeftOpen, Refusal } from '../../engine/refusal.js'
import { existsIn } from '../../model/endpoint-facts.js'
import { isSettled } from '../../model/parts.js'
import { contentFor } from '../../wire/media-type.js'
import type { Exchange } from '../exchange.js'
import type { Route } from '../routes.js'
import type { Service } from '../service.js'
import { decodeDeclaredParameters } from './declared-request.js'
import type { PathParams } from './path-values.js'
import { selectVersion } from './version.js'

/** Finds the route, and the version, which also marks the errors of a path that has no route. */
export function findRoute(
  { routes, engine }: Service,
  exchange: Exchange,
): { route: Route; params: PathParams; otherBase?: string } {
  const { contract } = engine
  if (contract.endpoints.length === 0 && !isSettled(contract.parts.endpoints)) {
    throw new LeftOpen(
      'endpoints',
      'The contract leaves its endpoints open, so the service has none yet.',
      contract.parts.endpoints.at,
    )
  }
  const match = routes.match(exchange.method, exchange.path, exchange.search)
  const found =
    match.kind !== 'found'
      ? undefined
      : match.rivals.length === 0
        ? match
        : ([match, ...match.rivals].find((one) => suits(exchange, one.value, one.params)) ?? match)
  if (found?.value.kind === 'token') return { route: found.value, params: found.params }
  exchange.pathParams = found?.params
  if (found?.value.kind === 'endpoint') exchange.endpoint = found.value.endpoint
  if (contract.versioning.versions.length > 0) selectVersion(engine, exchange, found?.params)

  if (match.kind === 'wrong method') {
    const allowed = match.allowed.join(', ')
    throw new Refusal('wrong method', `This path takes ${allowed}, not ${exchange.method}.`, {
      headers: { Allow: allowed },
    })
  }
  if (!found) throw new Refusal('not found', 'The contract has no such path.')
  const { endpoint, version } = exchange
  if (endpoint && !existsIn(contract, endpoint, version)) {
    throw new Refusal('not found', `This endpoint exists only since version ${endpoint.since}.`, { at: endpoint.at })
  }
  return { route: found.value, params: found.params, otherBase: match.otherBase }
}

/**
 * Whether a request fits what a route declares. That tells apart operations whose paths look alike, such as `/a/{id}`
 * and `/a/{name}`.
 */
function suits(exchange: Exchange, route: Route, params: PathParams): boolean {
  const declared = route.kind === 'endpoint' ? route.endpoint.declared : undefined
  if (!declared) return true
  const type = exchange.hasBody ? exchange.headers['content-type'] : undefined
  if (type !== undefined && declared.body && !contentFor(declared.body.content, type)) return false
  return decodeDeclaredParameters(exchange, declared, params, () => false).violations.length === 0
}
