import { memo } from '../base/memo.js'
import type { Contract } from '../model/contract.js'
import { type Route, type RouteMatch, Routes } from '../server/routes.js'
import { splitTarget } from '../verify/exchange/message.js'
import type { Match } from '../wire/router.js'

/** Where a request goes, and what the contract has there. */
export interface Destination {
  /** The path as the client wrote it, without its query. */
  readonly path: string
  readonly match: Match<Route>
  /** The target below the base path, as the checks read it. */
  readonly below: string
  /** The target for the upstream. Absent if it would lead out of the upstream's prefix. */
  readonly target: string | undefined
}

const routerOf = memo((contract: Contract) => new Routes(contract, true))

const ORIGIN = /^[a-z][a-z\d+.-]*:\/\/[^/?]*\/?/i
const STEP_UP = /(?:[/\\]|%2f|%5c)(?:\.|%2e){2}(?:$|[/\\;#]|%2f|%5c)/i

const isBelow = (path: string, base: string): boolean => path === base || path.startsWith(`${base}/`)

const hasOwnBase = (route: Route | undefined): boolean =>
  route?.kind === 'endpoint' && route.endpoint.declared?.basePath !== undefined

/**
 * Matches a request to a route, and works out its target at the upstream. `prefix` is the path of the upstream's URL;
 * without one the target stays as it is. A host in the target is ignored.
 */
export function destinationOf(contract: Contract, prefix: string, method: string, written: string): Destination {
  const whole = written.replace(ORIGIN, '/')
  const { path, query } = splitTarget(whole)
  const { basePath } = contract
  const matchOf = (candidate: string): RouteMatch => routerOf(contract).match(method, candidate, query)
  const direct = matchOf(path)
  // The path may have the prefix already, as it does when a client follows one of the upstream's own links.
  if (direct.kind === 'not found' && prefix !== '' && isBelow(path, prefix)) {
    const target = STEP_UP.test(path) ? undefined : whole
    return { path, match: matchOf(path.slice(prefix.length)), below: whole.slice(prefix.length), target }
  }
  const route = direct.kind === 'found' ? direct.value : undefined
  const base = direct.otherBase ?? (route?.kind === 'endpoint' ? route.prefix : isBelow(path, basePath) ? basePath : '')
  const found = { path, match: direct, below: whole.slice(base.length) }
  if (prefix === '' || whole === '*') return { ...found, target: whole }
  if (STEP_UP.test(path)) return { ...found, target: undefined }
  if (direct.otherBase !== undefined && base !== '' && basePath !== '' && !hasOwnBase(route)) {
    // The client has chosen another server or value. It replaces the base path in the prefix, if the prefix has that.
    return {
      ...found,
      target: prefix.endsWith(basePath) ? prefix.slice(0, -basePath.length) + whole : prefix + found.below,
    }
  }
  if (base === prefix) return { ...found, target: whole }
  const isPlain = route?.kind !== 'token' && (base === '' || base === basePath)
  if (isPlain) return { ...found, target: prefix + found.below }
  if (isBelow(path, basePath)) return { ...found, target: prefix + whole.slice(basePath.length) }
  // A token path, or an operation with servers of its own, stands beside the base path.
  return { ...found, target: (prefix.endsWith(basePath) ? prefix.slice(0, -basePath.length) : '') + whole }
}
