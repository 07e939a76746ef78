import { type Access, eachScheme, type TokenScheme } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import type { Endpoint } from '../model/endpoints.js'
import { Router } from '../wire/router.js'
import { spanningIn } from '../wire/spanning.js'

export type Route =
  /** `prefix` is the part of the request's path that comes before the endpoint's. */
  | { readonly kind: 'endpoint'; readonly endpoint: Endpoint; readonly prefix: string }
  | { readonly kind: 'stream'; readonly access: Access }
  | { readonly kind: 'token'; readonly scheme: TokenScheme }

/**
 * Builds a contract's router. With `alsoWithoutBase`, paths match without the base path too. Where two routes are
 * alike, the first added wins.
 */
export function routesOf(contract: Contract, alsoWithoutBase: boolean): Router<Route> {
  const { basePath, endpoints, events, authentication, parts } = contract
  const router = new Router<Route>()
  for (const scheme of authentication.schemes) {
    if (scheme.kind === 'OAuth 2 client credentials') router.add('POST', scheme.tokenPath, { kind: 'token', scheme })
  }
  const add = (prefixOf: (base: string) => string | undefined): void => {
    for (const endpoint of endpoints) {
      const prefix = prefixOf(endpoint.declared?.basePath ?? basePath)
      if (prefix !== undefined)
        router.add(
          endpoint.method,
          prefix + endpoint.path,
          { kind: 'endpoint', endpoint, prefix },
          spanningIn(endpoint),
        )
    }
    const prefix = prefixOf(basePath)
    if (events.stream && prefix !== undefined) {
      const requirements = eachScheme(authentication.schemes)
      const access = {
        anyone: requirements.length === 0 && parts.authentication.state !== 'stated',
        requirements,
        roles: [],
      }
      router.add('GET', prefix + events.stream.path, { kind: 'stream', access })
    }
  }
  add((base) => base)
  if (alsoWithoutBase) add((base) => (base === '' ? undefined : ''))
  return router
}
