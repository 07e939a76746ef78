import { isScalar } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import { isRead, isSuccess } from '../exchange/message.js'
import { locate } from '../exchange/templates.js'
import type { Assessment } from '../oracle/judge.js'
import { idOf } from '../oracle/ledger.js'
import { referencesOf } from '../oracle/references.js'
import type { Outgoing, Sent } from './transport.js'

/** One request of a probe. */
export interface Step extends Outgoing {
  /** The records that it wrote, or tried to. */
  readonly touched?: readonly symbol[]
  /** The records that it needed. */
  readonly needed?: readonly symbol[] | 'all'
  /** The id that the service gave a new record, and its place in the reply. */
  readonly made?: { readonly resource: string; readonly id: string; readonly path: Path }
}

export function stepFor(contract: Contract, sent: Sent, { forecast, entries }: Assessment): Step {
  const { target, result, situation } = forecast
  const subjects = [target, ...(result ? entries : [])].flatMap((entry) => entry ?? [])
  const references = subjects.flatMap((entry) => referencesOf(contract, entry))
  const referred = references.flatMap(({ resource, id }) =>
    situation.ledger.of(resource).filter((entry) => idOf(entry) === id),
  )
  const keys = [...subjects, ...referred].map(({ key }) => key)
  const { endpoint } = sent
  const [id, path] = [
    entries[0] && idOf(entries[0]),
    endpoint && locate(contract, endpoint.templates.item, 'self', 'self'),
  ]
  const isNew = result && !target && isScalar(id) && path && result.resource.id.serverSets && sent.reply.body.length > 0
  const made = isNew
    ? { resource: result.resource.name, id: String(id), path: [...path, result.resource.id.name] }
    : undefined
  const { reply: _, ...outgoing } = sent
  const isWrite = !isRead(sent.request)
  // A refused write matters to its own record alone; an accepted one also to those that it refers to.
  const touched = isSuccess(sent.reply) ? keys : target && [target.key]
  return {
    ...outgoing,
    made,
    needed: isWrite || subjects.length > 0 ? keys : 'all',
    touched: isWrite ? touched : undefined,
  }
}
