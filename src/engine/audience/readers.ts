import { memo } from '../../base/memo.js'
import { reachOf } from '../../expr/reach.js'
import type { Contract } from '../../model/contract.js'
import { isReadOf } from '../../model/endpoint-facts.js'
import type { Expression } from '../../model/expression.js'
import { isStatedEndpoint, type StatedEndpoint } from '../../model/openness.js'
import { allLookups, lookupsOf } from '../../model/path-lookups.js'
import { isHidden, type Resource } from '../../model/resources.js'
import { viewAt } from './endpoint-view.js'
import { isNothing, type View } from './view.js'

/** An endpoint through which a caller can read a record, with what it shows and the rules that must hold. */
export interface Reader {
  readonly endpoint: StatedEndpoint
  readonly view: View
  /** Its `Selects` and `Only if`. */
  readonly rules: readonly Expression[]
}

export const isUnread = ({ endpoints }: Contract, resource: Resource): boolean =>
  !endpoints.some((endpoint) => isReadOf(endpoint, resource))

/** Whether a reader's request must hold a hidden value, as a share link does. An event's receiver cannot give one. */
function asksSecret(contract: Contract, resource: Resource, { endpoint, rules }: Reader): boolean {
  const inPath = [...endpoint.pathFields.values()].flatMap((name) => resource.fields.get(name) ?? [])
  const lookedUp = allLookups(lookupsOf(contract, endpoint)).flatMap(({ parameters }) => [...parameters.values()])
  const secrets = [...inPath, ...lookedUp].filter(
    (field) => isHidden(field) && !field.rules.has('tenant') && !field.rules.has('owner'),
  )
  return (
    (secrets.length > 0 && resource.policies.paths === 'checked') ||
    rules
      .map((rule) => reachOf(contract, rule, resource))
      .some(({ names, readsHidden }) => readsHidden && names.has('params'))
  )
}

const readers = memo((contract: Contract) =>
  memo((resource: Resource) =>
    contract.endpoints.flatMap((endpoint): Reader[] => {
      if (!isReadOf(endpoint, resource) || !isStatedEndpoint(contract, endpoint)) return []
      const rules = [endpoint.selects, endpoint.guard?.holds].filter((rule) => rule !== undefined)
      const reader = { endpoint, view: viewAt(contract, endpoint, resource), rules }
      return isNothing(reader.view) || asksSecret(contract, resource, reader) ? [] : [reader]
    }),
  ),
)

export const readersOf = (contract: Contract, resource: Resource): readonly Reader[] => readers(contract)(resource)

const scopes = memo((contract: Contract) =>
  memo((resource: Resource) =>
    contract.endpoints.flatMap((endpoint): Reader[] => {
      const { does } = endpoint
      if (!('resource' in does) || does.resource !== resource.name || !isStatedEndpoint(contract, endpoint)) return []
      const { selects } = endpoint
      return selects && reachOf(contract, selects, resource).names.has('caller')
        ? [{ endpoint, view: 'whole', rules: [selects] }]
        : []
    }),
  ),
)

/** For a resource that no endpoint reads: the `Selects` by which its other endpoints say whose a record is. */
export const scopesOf = (contract: Contract, resource: Resource): readonly Reader[] => scopes(contract)(resource)
