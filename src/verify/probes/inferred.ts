import type { Contract } from '../../model/contract.js'
import { actionOf } from '../exchange/schemas.js'
import { claimOn } from '../exchange/verdict.js'
import { asWritten, isOpenEndpoint } from '../setup/endpoints.js'
import { unlessSkipped } from '../skip.js'
import { actionProbes } from './actions.js'
import { conditionalProbes } from './conditional.js'
import { idempotencyProbes } from './idempotency.js'
import { filterProbes } from './lists.js'
import type { Probe } from './probe.js'

/**
 * The probes of what is inferred from OpenAPI. They are only those whose checks can have evidence in the document, and
 * they send the requests that have been seen to work.
 */
export function inferredProbes(stated: Contract, proposals: Contract): Probe[] {
  const probes = [actionProbes, filterProbes, idempotencyProbes, conditionalProbes].flatMap((plan) => plan(proposals))
  return probes.flatMap(({ endpoint, claim, run }): Probe[] => {
    if (!endpoint || !isOpenEndpoint(stated, asWritten(stated, endpoint)) || actionOf(endpoint) === 'move') return []
    // That a guess could not be tested is said once, at its create.
    if (claim.check !== 'valid_request_refused' || actionOf(endpoint) !== 'create')
      return [{ claim, endpoint, run: (context) => unlessSkipped(() => run(context)) }]
    const stored = claimOn('write_not_stored', endpoint)
    return [{ claim: { ...stored, subject: `${stored.subject} (inferred)` }, endpoint, run }]
  })
}
