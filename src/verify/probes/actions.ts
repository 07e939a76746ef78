import { preciseNow } from '../../base/clock.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { isResource } from '../../model/resources.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { headerOf, isRead, splitTarget } from '../exchange/message.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import { claimOn, showValue, verdictOn } from '../exchange/verdict.js'
import type { Entry } from '../oracle/ledger.js'
import { type Call, withParameter } from '../run/call.js'
import type { Outcome, ProbeContext } from '../run/probe-context.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { make } from '../setup/prepare.js'
import { unlessSkipped } from '../skip.js'
import { callOn, prepared, sendIfRefused, targetOf } from './calls.js'
import { targetIn } from './links.js'
import { blame, type Probe, probeOn } from './probe.js'
import { readBack, readEverywhere } from './read-back.js'

/** Probes that call each endpoint with the fullest and the least valid input, and read the record by every route. */
export const actionProbes = (contract: Contract): Probe[] =>
  predictable(contract).map((endpoint) =>
    probeOn('valid_request_refused', endpoint, (context) => act(context, endpoint)),
  )

async function act(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const action = actionOf(endpoint)
  if (isRead(endpoint)) {
    const borrowed = context.ledger
      .of(resourceOf(context.contract, endpoint)?.name ?? '')
      .find(({ isBorrowed }) => isBorrowed)
    const call = borrowed
      ? callOn(context, endpoint, context.run.callerPool.callerFor(endpoint, borrowed.by), borrowed)
      : await prepared(context, endpoint, { isFull: true })
    await context.send(call)
    for (const parameter of endpoint.parameters)
      for (const field of parameter.kind === 'expand' ? parameter.fields : [])
        await context.send(withParameter(call, parameter.name, field))
    return
  }
  const full =
    (await unlessSkipped(() => prepared(context, endpoint, { isFull: true }, 4))) ?? (await prepared(context, endpoint))
  const neighbour = action === 'delete' ? await makeAnother(context, full) : undefined
  const outcome = await context.send(full)
  await readEverywhere(context, outcome.entry)
  if (!outcome.isAccepted) return
  if (action === 'create') await followLocation(context, outcome)
  // Repeat the call if it must now be refused, as a second deletion and most repeated moves must.
  await sendIfRefused(context, full)
  // A service that counts its records to number a new one now gives out the neighbour's id again.
  if (neighbour && (await makeAnother(context, full))) await readBack(context, neighbour)
  if (action === 'delete' || action === 'move') return
  const target = action === 'create' ? undefined : outcome.entry
  const least = await unlessSkipped(() => prepared(context, endpoint, { target, isFull: false }, 4))
  if (least) await readBack(context, (await context.send(least)).entry)
}

/** Makes one more record of the call's resource, if the service gives out its ids. */
async function makeAnother(context: ProbeContext, { endpoint, caller }: Call): Promise<Entry | undefined> {
  const resource = resourceOf(context.contract, endpoint)
  if (!resource || !isResource(resource) || !resource.id.serverSets) return undefined
  return unlessSkipped(() => context.arrange((setup) => make(setup, resource.name, { caller })))
}

async function followLocation(context: ProbeContext, { call, reply, entry, request }: Outcome): Promise<void> {
  const { endpoint } = call
  const location = headerOf(reply, 'location')
  const reads = entry
    ? endpointsFor(context.contract, entry.resource.name, 'read').filter((read) => fieldsSelectedBy(read).length > 0)
    : []
  if (!endpoint.settings.locationHeader || location === undefined || !entry || reads.length === 0) return
  const claim = claimOn('wrong_location', endpoint)
  const via = targetIn(context, location, request.target)
  if (via === undefined) return
  const calls = reads.map((read) => callOn(context, read, call.caller, entry))
  const addresses = await Promise.all(calls.map(async (read) => (await context.outgoing(read)).request.target))
  const pathOf = (target: string): string => tryDecodePercent(splitTarget(target).path) ?? target
  const fitting = calls.find((_, index) => pathOf(addresses[index] ?? '') === pathOf(via))
  if (!fitting)
    context.note(verdictOn(claim, { expected: `the address ${addresses[0]}`, actual: showValue(location) }), endpoint)
  else await blame(context, claim, endpoint, () => context.send(fitting))
}

/**
 * Probes that check that each kind of write updates a time that is recomputed from `now`. They wait first, since the
 * change shows only when a second has passed.
 */
export function clockProbes(contract: Contract): Probe[] {
  return [...contract.shapes.values()].flatMap(({ name, fields }) => {
    const field = [...fields.values()].find(
      ({ rules, serverSets }) => rules.has('recomputed') && /\bnow\b/.test(ifStated(serverSets)?.text ?? ''),
    )
    const writes = endpointsFor(contract, name, 'update', 'replace', 'put', 'move')
    if (!field || writes.length === 0) return []
    const run = async (context: ProbeContext): Promise<void> => {
      const calls = []
      for (const endpoint of writes) calls.push(await unlessSkipped(() => prepared(context, endpoint, {}, 6)))
      await context.pauseUntil(preciseNow() + 1100)
      for (const call of calls)
        if (call && (await targetOf(context, call))) await unlessSkipped(() => context.send(call))
    }
    return [
      {
        claim: { check: 'wrong_computed_value', subject: `${name}.${field.name}`, at: field.at },
        resources: [name],
        run,
      },
    ]
  })
}
