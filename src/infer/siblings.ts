import { groupBy } from '../base/group-by.js'
import { mapping } from '../base/json.js'
import type { Contract } from '../model/contract.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import { ifStated, isOpen } from '../model/open.js'
import { writtenPathFields } from '../model/path-lookups.js'
import { byConvention, type Proposal, suggestion } from './proposal.js'

const ACTIONS: Readonly<Record<string, string>> = { GET: 'read', PATCH: 'update', DELETE: 'delete' }

/** The resource of an endpoint that is stated to work on the one record at its path. */
function resourceAt({ does, path }: Endpoint): string | undefined {
  const isOnItem = ['read', 'update', 'replace', 'put', 'delete'].includes(does.kind) && /\}\/?$/.test(path)
  return isOnItem && 'resource' in does ? does.resource : undefined
}

/**
 * What the open endpoints do whose paths are those of stated ones, each with its resource. That is better evidence
 * than a path's words and schemas are.
 */
export function siblingProposals({ endpoints }: Contract): { resource: string; proposal: Proposal }[] {
  return [...groupBy(endpoints, ({ path }) => path).values()].flatMap((group) => {
    const stated = group.find(resourceAt)
    const resource = stated && resourceAt(stated)
    if (!stated || resource === undefined) return []
    return group.flatMap((endpoint) => {
      const action = ACTIONS[endpoint.method]
      if (!action || !endpoint.declared || !isOpen(endpoint.does)) return []
      const keys = {
        does: `${action} ${resource}`,
        pathFields: mapping(writtenPathFields(stated)),
        selects: ifStated(stated.selects)?.text,
      }
      return [{ resource, proposal: byConvention(suggestion(keys, `It has the path of ${nameOf(stated)}.`), endpoint) }]
    })
  })
}
