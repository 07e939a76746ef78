import type { Contract } from '../../model/contract.js'
import type { Endpoint, Paging } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import type { Shape } from '../../model/resources.js'
import { isBefore } from '../../model/versioning.js'

export const resourceOf = ({ shapes }: Contract, { does }: Endpoint): Shape | undefined =>
  'resource' in does ? shapes.get(does.resource) : undefined

/** Whether the endpoint changes a record that is already there. */
export const writesExisting = ({ does }: Endpoint): boolean =>
  ['update', 'replace', 'put', 'delete', 'move'].includes(does.kind)

export function pagingOf({ does, settings }: Endpoint): Paging | undefined {
  const paging = ifStated(settings.paging)
  return does.kind === 'list' && paging !== 'none' ? paging : undefined
}

export const existsIn = ({ versioning }: Contract, { since }: Endpoint, version: string | undefined): boolean =>
  since === undefined || version === undefined || !isBefore(versioning, version, since)
