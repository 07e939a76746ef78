import { groupBy } from '../base/group-by.js'
import { lazy } from '../base/memo.js'
import { type Access, eachScheme, type TokenScheme } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import type { Endpoint } from '../model/endpoints.js'
import { type Match, Router } from '../wire/router.js'
import { spanningIn } from '../wire/spanning.js'

export type Route =
  /** `prefix` is the part of the route's path that comes before the endpoint's. */
  | { readonly kind: 'endpoint'; readonly endpoint: Endpoint; readonly prefix: string }
  | { readonly kind: 'stream'; readonly access: Access }
  | { readonly kind: 'token'; readonly scheme: TokenScheme }

/** A match, with the start of the request's path if that is one of the further base paths that `servers` allows. */
export type RouteMatch = Match<Route> & { readonly otherBase?: string }

/** The routes that share further base paths. The two are matched apart, so that their numbers do not multiply. */
interface Mount {
  readonly bases: Router<true>
  /** How many segments the base paths have. */
  readonly lengths: ReadonlySet<number>
  readonly below: Router<Route>
}

/** A contract's routes, under each of its base paths. Where two routes are alike, the first added wins. */
export class Routes {
  readonly #usual = new Router<Route>()
  readonly #mounts: () => readonly Mount[]

  /** With `alsoWithoutBase`, paths match without the base path too. */
  constructor(contract: Contract, alsoWithoutBase: boolean) {
    const { basePath, endpoints } = contract
    for (const scheme of tokenSchemesOf(contract)) this.#usual.add('POST', scheme.tokenPath, { kind: 'token', scheme })
    const add = (prefixOf: (base: string) => string | undefined): void => {
      for (const endpoint of endpoints)
        addEndpoint(this.#usual, endpoint, prefixOf(endpoint.declared?.basePath ?? basePath))
      addStream(this.#usual, contract, prefixOf(basePath))
    }
    add((base) => base)
    if (alsoWithoutBase) add((base) => (base === '' ? undefined : ''))
    this.#mounts = lazy(() => mountsOf(contract))
  }

  /** Finds a request's route. Where base paths give a choice, the route with the fewest variables wins. */
  match(method: string, path: string, query: string): RouteMatch {
    let best: RouteMatch = this.#usual.match(method, path, query)
    let fewest = variablesIn(best)
    if (fewest === 0) return best
    for (const { bases, lengths, below } of this.#mounts()) {
      for (const length of lengths) {
        const otherBase = path.split('/', length + 1).join('/')
        const base = otherBase.endsWith('/') ? undefined : bases.match('GET', otherBase)
        if (base?.kind !== 'found') continue
        const match = below.match(method, path.slice(otherBase.length), query)
        const variables = base.params.size + variablesIn(match)
        if (variables < fewest) [best, fewest] = [{ ...match, otherBase }, variables]
      }
    }
    return best
  }
}

/** More variables than a path can have, so that any route wins over one that takes only other methods. */
const WRONG_METHOD = 1e6

const variablesIn = (match: Match<Route>): number =>
  match.kind === 'found' ? match.params.size : match.kind === 'wrong method' ? WRONG_METHOD : Number.POSITIVE_INFINITY

export const tokenSchemesOf = ({ authentication }: Contract): TokenScheme[] =>
  authentication.schemes.filter((scheme) => scheme.kind === 'OAuth 2 client credentials')

function addEndpoint(router: Router<Route>, endpoint: Endpoint, prefix: string | undefined): void {
  if (prefix !== undefined)
    router.add(endpoint.method, prefix + endpoint.path, { kind: 'endpoint', endpoint, prefix }, spanningIn(endpoint))
}

function addStream(router: Router<Route>, contract: Contract, prefix: string | undefined): void {
  const { events, authentication, parts } = contract
  if (!events.stream || prefix === undefined) return
  const requirements = eachScheme(authentication.schemes)
  const anyone = requirements.length === 0 && parts.authentication.state !== 'stated'
  router.add('GET', prefix + events.stream.path, { kind: 'stream', access: { anyone, requirements, roles: [] } })
}

function mountsOf(contract: Contract): Mount[] {
  const { basePath, endpoints } = contract
  // What OpenAPI does not declare stands with the operations that have the contract's base path.
  const usual = endpoints.find(({ declared }) => declared && declared.basePath === undefined)?.declared?.otherBasePaths
  const groups = groupBy(endpoints, ({ declared }) => (declared ? declared.otherBasePaths : usual))
  return [...groups].flatMap(([templates = [], members]): Mount[] => {
    if (templates.length === 0) return []
    const [bases, below] = [new Router<true>(), new Router<Route>()]
    for (const template of templates) bases.add('GET', template, true)
    if (templates === usual) {
      for (const scheme of tokenSchemesOf(contract).filter(({ tokenPath }) => tokenPath.startsWith(`${basePath}/`)))
        below.add('POST', scheme.tokenPath.slice(basePath.length), { kind: 'token', scheme })
    }
    for (const endpoint of members) addEndpoint(below, endpoint, '')
    if (templates === usual) addStream(below, contract, '')
    return [{ bases, lengths: new Set(templates.map((template) => template.split('/').length - 1)), below }]
  })
}
