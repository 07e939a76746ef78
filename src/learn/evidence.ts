import type { Contract } from '../model/contract.js'
import type { Question } from './draft.js'
import { isCreated, type Resource, type Tracked, usesOf } from './history/model.js'
import { findReferences } from './history/references.js'
import { resourcesOf } from './history/resources.js'
import { History } from './history/track.js'
import { Callers } from './traffic/credentials.js'
import { Privacy } from './traffic/privacy.js'
import type { Study } from './traffic/study.js'
import { Times } from './traffic/times.js'
import { leavesOf } from './traffic/values.js'

/** All that rules are proposed from. */
export interface Evidence {
  readonly study: Study
  readonly history: History
  readonly contract: Contract | undefined
  readonly times: Times
  readonly privacy: Privacy
  readonly callers: Callers
  /** The records that belong to the service itself, and so to the contract. */
  readonly builtIn: ReadonlySet<Tracked>
  /** What the traffic leaves open. The learners add to it. */
  readonly questions: Question[]
}

export function evidenceFrom(
  study: Study,
  contract: Contract | undefined,
  observations = study.observations,
): Evidence {
  const history = new History(resourcesOf(study.routes, new Set(contract?.shapes.keys())), observations)
  const privacy = new Privacy(study)
  const builtIn = new Set<Tracked>()
  // A parent's resource comes first, since its path is shorter.
  for (const resource of history.resources.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const record = builtInRecordOf(resource, privacy)
    if (record && (!record.parent || builtIn.has(record.parent))) builtIn.add(record)
  }
  findReferences(history, (resource) => isCreated(resource) || resource.records.some((record) => builtIn.has(record)))
  const [times, callers] = [new Times(study.entries), new Callers(study.tokenRequests)]
  return { study, history, contract, times, privacy, callers, builtIn, questions: [] }
}

const depthOf = ({ parent }: Resource): number => (parent ? 1 + depthOf(parent) : 0)

/**
 * The one record of a resource that was there before the traffic, such as a server's own entry or a default pool.
 * Several old records, or one that might be a person's, are somebody's data.
 */
function builtInRecordOf(resource: Resource, privacy: Privacy): Tracked | undefined {
  const [record, other] = resource.records.filter(({ created }) => !created)
  const shown = record?.sightings[0]?.value
  if (!record || other || !shown) return undefined
  if (resource.uses.every(({ own }) => own && own.key === undefined)) return record
  const isListed = record.sightings.some(({ use, seen }) => use?.action === 'list' && seen.query.size === 0)
  const isPrivate = leavesOf(shown).some(
    ([path, value]) => !privacy.allows([resource.name, ...path.map(String)], value, true),
  )
  return isListed && !isPrivate && usesOf(resource, 'list').length > 0 ? record : undefined
}
