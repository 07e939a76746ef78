import { isObject, type Json, type JsonObject } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { showDuration } from '../../base/quantity.js'
import type { Access, Scheme } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Losses } from '../losses.js'
import { componentName, mapping } from './components.js'

export function securityOf({ anyone, requirements }: Access): Json[] {
  const ways = requirements.map(
    (all) => mapping(all.map(({ scheme, scopes }) => [componentName(scheme.name), scopes])) ?? {},
  )
  return anyone && ways.length > 0 ? [{}, ...ways] : ways
}

/** Any one scheme, which is what an endpoint of a Markdown contract needs. */
export const anyScheme = ({ authentication }: Contract): Json[] =>
  securityOf({
    anyone: false,
    requirements: authentication.schemes.map((scheme) => [{ scheme, scopes: [] }]),
    roles: [],
  })

/** A scheme that `source` declares is copied, since it may say more than the model keeps, such as an OAuth flow's pages. */
export function securitySchemes(contract: Contract, source: Json | undefined, losses: Losses): JsonObject | undefined {
  const isCopyable = /^3\.[01]/.test(String(valueAt(source, ['openapi'])))
  return mapping(
    contract.authentication.schemes.map((scheme) => {
      const declared = isCopyable ? valueAt(source, ['components', 'securitySchemes', scheme.name]) : undefined
      const object =
        isObject(declared) && declared.type
          ? declared
          : { ...schemeObject(contract, scheme, losses), description: descriptionOf(scheme) }
      return [componentName(scheme.name), object]
    }),
  )
}

function descriptionOf(scheme: Scheme): string | undefined {
  const lifetime = scheme.kind === 'OAuth 2 client credentials' ? ifStated(scheme.lifetime) : undefined
  return scheme.description ?? (lifetime === undefined ? undefined : `A token lasts ${showDuration(lifetime)}.`)
}

function schemeObject({ endpoints }: Contract, scheme: Scheme, losses: Losses): JsonObject {
  if (scheme.kind === 'API key') return { type: 'apiKey', in: scheme.in, name: scheme.parameter }
  if (scheme.kind === 'Basic') return { type: 'http', scheme: 'basic' }
  if (scheme.kind !== 'OAuth 2 client credentials')
    return { type: 'http', scheme: 'bearer', bearerFormat: scheme.kind === 'JWT' ? 'JWT' : undefined }
  const { tokenPath, grants = ['client_credentials'] } = scheme
  const needed = endpoints
    .flatMap(({ access }) => ifStated(access)?.requirements.flat() ?? [])
    .filter((one) => one.scheme.name === scheme.name)
  const flow = {
    tokenUrl: tokenPath,
    scopes: mapping(needed.flatMap(({ scopes }) => scopes.map((scope) => [scope, ''] as const))) ?? {},
  }
  if (grants.includes('authorization_code')) losses.note('An authorization code flow', scheme.name)
  const password = grants.includes('password') ? flow : undefined
  return {
    type: 'oauth2',
    flows: { clientCredentials: grants.includes('client_credentials') || !password ? flow : undefined, password },
  }
}
