import { memo, remember } from '../base/memo.js'
import { nounOf } from '../base/words.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import type { Does, Endpoint } from '../model/endpoints.js'
import type { Resource } from '../model/resources.js'
import { splitTemplate } from '../wire/path-template.js'

const byResource = memo(({ endpoints }: Contract) => {
  const found = new Map<string, Endpoint[]>()
  for (const each of endpoints) if ('resource' in each.does) remember(found, each.does.resource, () => []).push(each)
  return found
})

/** The endpoints that do one of these things with a resource, or without `kinds` all of its endpoints. */
export const endpointsOf = (contract: Contract, { name }: Resource, ...kinds: Does['kind'][]): Endpoint[] =>
  (byResource(contract).get(name) ?? []).filter(({ does }) => kinds.length === 0 || kinds.some((k) => k === does.kind))

/** The last segment of an endpoint's path that is no parameter, without an ending such as `.json`. */
export const lastWordOf = ({ path }: Endpoint): string =>
  splitTemplate(path)
    .path.split(/[/:]/)
    .map((segment) => segment.replace(/\.\w+$/, ''))
    .findLast((segment) => segment !== '' && !segment.includes('{')) ?? ''

/** The resources by each noun that they go by: their name, and then the word for their collection in paths. */
export const resourcesByNoun: (contract: Contract) => ReadonlyMap<string, readonly Resource[]> = memo(
  (contract: Contract) => {
    const found = new Map(resourcesOf(contract).map((resource) => [nounOf(resource.name), [resource]]))
    for (const resource of resourcesOf(contract)) {
      for (const endpoint of endpointsOf(contract, resource, 'create', 'read')) {
        if (endpoint.does.kind === 'read' && !endpoint.path.includes('}')) continue
        const named = remember(found, nounOf(lastWordOf(endpoint)), () => [])
        if (!named.includes(resource)) named.push(resource)
      }
    }
    return found
  },
)
