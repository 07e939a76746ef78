import { sameJson } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import type { Access, Requirement, Scheme } from '../../model/authentication.js'
import { OPEN } from '../../model/open.js'
import type { Node } from '../yaml/node.js'
import type { Reading } from './reading.js'
import { pathOfAddress } from './servers.js'

/** The flows that have a token address, best first, each with its grant type. The last two are OpenAPI 2.0's. */
const GRANTS = new Map([
  ['clientCredentials', 'client_credentials'],
  ['password', 'password'],
  ['authorizationCode', 'authorization_code'],
  ['deviceAuthorization', 'urn:ietf:params:oauth:grant-type:device_code'],
  ['application', 'client_credentials'],
  ['accessCode', 'authorization_code'],
])

/** Each security scheme as it is written, by name. */
export function schemeNodes({ references, version }: Reading): Map<string, Node> {
  const { root } = references
  const all =
    version === 2
      ? references.member(root, 'securityDefinitions')
      : references.member(references.member(root, 'components'), 'securitySchemes')
  return new Map(all.entries().map(([name, node]) => [name, references.follow(node)]))
}

export function readScheme(
  name: string,
  node: Node,
  basePath: string,
  { problems, references }: Reading,
): Scheme | undefined {
  const word = (key: string): string | undefined => node.get(key).text?.toLowerCase()
  const common = { name, description: references.member(node, 'description').text, at: node.at }
  const type = word('type') === 'http' ? word('scheme') : word('type')
  const [place, parameter] = [word('in'), node.get('name').text]
  if (type === 'basic') return { ...common, kind: 'Basic' }
  if (type === 'bearer' || type === 'openidconnect') return { ...common, kind: 'Bearer' }
  if (type === 'apikey' && parameter && (place === 'header' || place === 'query' || place === 'cookie')) {
    return { ...common, kind: 'API key', in: place, parameter }
  }
  if (type === 'oauth2') {
    const tokens = tokenEndpointOf(node, basePath)
    return tokens
      ? { ...common, kind: 'OAuth 2 client credentials', ...tokens, lifetime: OPEN }
      : { ...common, kind: 'Bearer' }
  }
  // Of any other HTTP scheme, all that is known is the header: the secret is its whole value.
  if (word('type') === 'http') return { ...common, kind: 'API key', in: 'header', parameter: 'Authorization' }
  const hint = 'Say what to check in its place, under authentication.schemes in x-ninefold.'
  problems.add('unusable-scheme', node.at, `The scheme "${name}" cannot be checked here, so it admits nobody.`, hint)
  return undefined
}

function tokenEndpointOf(scheme: Node, basePath: string): { tokenPath: string; grants: string[] } | undefined {
  const flows = [...GRANTS].flatMap(([name, grant]) => {
    const flow = scheme.get('flow').value === name ? scheme : scheme.get('flows').get(name)
    const path = pathOfAddress(flow.get('tokenUrl').text ?? '')
    if (path === '' || path === '/') return []
    return [{ grant, path: path.startsWith('/') ? path : `${basePath}/${path.replace(/^\.\//, '')}` }]
  })
  const tokenPath = flows[0]?.path
  return tokenPath
    ? { tokenPath, grants: flows.filter(({ path }) => path === tokenPath).map(({ grant }) => grant) }
    : undefined
}

/** The scopes that a scheme declares, each with its description. */
export const scopesOf = (scheme: Node): [string, Node][] =>
  [
    scheme,
    ...scheme
      .get('flows')
      .entries()
      .map(([, flow]) => flow),
  ].flatMap((flow) => flow.get('scopes').entries())

/** Who a `security` list admits. `schemes` has an entry for each name that is defined, usable or not. */
export function readAccess(
  written: Node,
  schemes: ReadonlyMap<string, Scheme | undefined>,
  { problems, references }: Reading,
): Access {
  const followed = references.follow(written)
  const security = followed.exists ? followed : written
  // Anything but a list is taken for one requirement, so that a slip never opens an operation to anyone.
  const alternatives = Array.isArray(security.value) ? security.items() : [security]
  const requirements = alternatives.flatMap((alternative): Requirement[] => {
    const named: [string, Node][] =
      alternative.text === undefined ? alternative.entries() : [[alternative.text, alternative]]
    const credentials = named.flatMap(([name, scopes]) => {
      if (!schemes.has(name)) {
        problems.add(
          'unusable-scheme',
          scopes.keyAt,
          `The scheme "${name}" is not defined, so it admits nobody.`,
          suggest(name, schemes.keys()),
        )
      }
      const scheme = schemes.get(name)
      return scheme ? [{ scheme, scopes: scopes.items().map(({ value }) => String(value)) }] : []
    })
    return named.length > 0 && credentials.length === named.length ? [credentials] : []
  })
  const anyone = alternatives.length === 0 || alternatives.some(({ value }) => sameJson(value, {}))
  return { anyone, requirements, roles: [], at: written.at }
}
