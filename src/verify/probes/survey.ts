import { type Contract, resourceNamed } from '../../model/contract.js'
import type { StatedEndpoint } from '../../model/openness.js'
import { parameterNames } from '../../wire/path-template.js'
import { ErrorReply } from '../exchange/judge-error.js'
import { resourceOf } from '../exchange/schemas.js'
import type { Actor } from '../oracle/actor.js'
import type { ProbeContext } from '../run/probe-context.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { callOn } from './calls.js'
import { type Probe, probeOn } from './probe.js'
import { turn } from './walk.js'

const MOST_CALLERS = 6

/**
 * Probes that read what is there before anything is made. Where nothing is, the oracle knows every record, and so can
 * be sure of rules that count them.
 */
export const surveyProbes = (contract: Contract): Probe[] =>
  predictable(contract)
    .filter(
      ({ does, path }) =>
        ['list', 'read'].includes(does.kind) && parameterNames(path).every((name) => name === 'version'),
    )
    .map((endpoint) =>
      probeOn('valid_request_refused', endpoint, async (context) => {
        const { callerPool } = context.run
        const admitted = callerPool.actors.filter((actor) => callerPool.admits(endpoint, actor)).slice(0, MOST_CALLERS)
        for (const caller of admitted.length > 0 ? admitted : [callerPool.callerFor(endpoint)])
          await (endpoint.does.kind === 'list' ? surveyList : surveyRecord)(context, endpoint, caller)
      }),
    )

async function surveyList(context: ProbeContext, endpoint: StatedEndpoint, caller: Actor | undefined): Promise<void> {
  const { contract, ledger, run } = context
  const resource = resourceNamed(contract, resourceOf(contract, endpoint)?.name ?? '')
  const { page, listing, span } = await turn(context, callOn(context, endpoint, caller))
  const showsAll =
    !endpoint.selects &&
    endpoint.parameters.every(({ kind, default: value }) => kind !== 'filter' || value === undefined)
  const isOwned = [...resource.fields.values()].some(({ rules }) => rules.has('owner'))
  const alike = isOwned
    ? [caller]
    : [caller, ...run.callerPool.actors.filter(({ tenant }) => tenant === caller?.tenant)]
  if (page.items.length === 0 && showsAll) for (const actor of alike) ledger.noteEmpty(resource.name, actor)
  const [first] = listing.itemsOf(page.items)
  if (first?.id === undefined || first.entry) return
  if (
    run.transport.gate.closedBecause === undefined &&
    endpointsFor(contract, resource.name, 'create', 'put').length > 0
  )
    return
  // Borrow an existing record: verify cannot make one, but can still refer to this one and read it.
  const suspect = { check: 'wrong_value', subject: resource.name } as const
  ledger.put({
    key: Symbol(),
    resource,
    by: caller,
    fields: first.seen,
    unseen: new Set(),
    lifecycle: 'lost',
    isBorrowed: true,
    born: span,
    written: span,
    suspect,
  })
}

async function surveyRecord(context: ProbeContext, endpoint: StatedEndpoint, caller: Actor | undefined): Promise<void> {
  const { contract, ledger } = context
  const { reply } = await context.send(callOn(context, endpoint, caller))
  const isAbsent =
    new ErrorReply(contract, endpoint.errors, reply).is('not found') && ![401, 403].includes(reply.status)
  if (isAbsent) ledger.noteEmpty(resourceOf(contract, endpoint)?.name ?? '', caller, endpoint.path)
}
