import type { Contract } from '../model/contract.js'
import type { Question } from './draft.js'
import { builtInRecordsOf } from './history/built-in.js'
import { isCreated, type Tracked } from './history/model.js'
import { findReferences } from './history/references.js'
import { resourcesOf } from './history/resources.js'
import { History } from './history/track.js'
import { Callers } from './traffic/credentials.js'
import { Privacy } from './traffic/privacy.js'
import type { Study } from './traffic/study.js'
import { Times } from './traffic/times.js'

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

export function evidenceFrom(study: Study, contract: Contract | undefined): Evidence {
  const history = new History(resourcesOf(study.routes, new Set(contract?.shapes.keys())), study.observations)
  const privacy = new Privacy(
    study,
    new Set(history.resources.flatMap(({ records }) => records.flatMap(({ created }) => created ?? []))),
  )
  const builtIn = builtInRecordsOf(history, privacy)
  findReferences(history, (resource) => isCreated(resource) || resource.records.some((record) => builtIn.has(record)))
  const [times, callers] = [new Times(study.entries), new Callers(study.tokenRequests)]
  return { study, history, contract, times, privacy, callers, builtIn, questions: [] }
}
