import { isObject, isScalar, type Json, own } from '../../base/json.js'
import type { Endpoint } from '../../model/endpoints.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { shownIn } from '../exchange/judge-success.js'
import { isSuccess, jsonOf } from '../exchange/message.js'
import { actionOf, payloadShape, resourceOf } from '../exchange/schemas.js'
import { type Claim, claimOn, showValue, verdictIf } from '../exchange/verdict.js'
import type { Actor } from '../oracle/actor.js'
import type { RecordAppearance } from '../oracle/judge-values.js'
import { type Entry, isGone } from '../oracle/ledger.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { endpointsFor } from '../setup/endpoints.js'
import { unlessSkipped } from '../skip.js'
import { callOn, targetOf } from './calls.js'
import { walk } from './walk.js'

/** Asks one `read` or `list` endpoint for a record, and gives what it shows of it. */
export function lookAt(
  context: ProbeContext,
  endpoint: Endpoint,
  entry: Entry,
  as?: Actor,
): Promise<RecordAppearance | undefined> {
  return unlessSkipped(async () => {
    const { contract, run, ledger } = context
    const call = callOn(context, endpoint, as ?? run.callerPool.callerFor(endpoint, entry.by), ledger.current(entry))
    const appearance = (value: Json | undefined): RecordAppearance | undefined =>
      value === undefined
        ? undefined
        : { value, shape: payloadShape(contract, endpoint, 'response'), version: call.version }
    if (actionOf(endpoint) === 'read') {
      const { reply } = await context.send(call)
      return appearance(isSuccess(reply) ? shownIn(contract, endpoint, jsonOf(reply))?.[0] : undefined)
    }
    const isIt = (item: { entry?: Entry }): boolean => item.entry?.key === entry.key
    const isNear = endpoint.settings.listOrder === 'newest first' && !isGone(ledger.current(entry))
    const { items } = await walk(context, call, { until: isIt, size: isNear ? 'unsaid' : undefined })
    return appearance(items.find(isIt)?.value)
  })
}

export const routesTo = ({ contract }: ProbeContext, { resource }: Entry): Endpoint[] =>
  endpointsFor(contract, resource.name, 'read', 'list')

/** Reads a record by the first route that shows it. A route with a tight rate of its own is not waited for. */
export async function readBack(context: ProbeContext, entry: Entry | undefined): Promise<RecordAppearance | undefined> {
  for (const endpoint of entry ? routesTo(context, entry) : []) {
    if (context.run.transport.isRationed(endpoint, entry?.by)) continue
    const appearance = entry && (await lookAt(context, endpoint, entry))
    if (appearance || !entry || isGone(context.ledger.current(entry))) return appearance
  }
  return undefined
}

export async function readEverywhere(context: ProbeContext, entry: Entry | undefined, as?: Actor): Promise<void> {
  if (!entry) return
  for (const endpoint of routesTo(context, entry))
    if (!as || context.run.callerPool.admits(endpoint, as)) await lookAt(context, endpoint, entry, as)
}

/** Looks for what `call` would have made, where it must have made nothing: a record like it that verify was not told of. */
export async function expectNoNewRecord(context: ProbeContext, call: Call, claim: Claim): Promise<void> {
  const { contract, ledger, run } = context
  const resource = resourceOf(contract, call.endpoint)
  const lists = resource ? endpointsFor(contract, resource.name, 'list') : []
  const sibling = context.made.findLast((entry) => entry.resource === resource)
  const endpoint = lists.find((list) => fieldsSelectedBy(list).length === 0) ?? lists[0]
  if (!resource || !endpoint) return
  const inPath = [...call.endpoint.pathFields].map(([parameter, field]) => [field, own(call.path, parameter)] as const)
  const sent = [...inPath, ...Object.entries(isObject(call.input) ? call.input : {})].filter(([name, value]) => {
    const field = resource.fields.get(name)
    const isTelling =
      field?.schema.reference !== undefined ||
      (['id', 'unique', 'webhook url'] as const).some((rule) => field?.rules.has(rule))
    return isScalar(value) && (isTelling || (typeof value === 'string' && ledger.knowsAll(resource.name, call.caller)))
  })
  // A record that was made but whose id was never learnt would look just the same.
  if (sent.length === 0 || ledger.of(resource.name).some((entry) => entry.unseen.has(entry.resource.id.name))) return
  await unlessSkipped(async () => {
    const listing = callOn(context, endpoint, run.callerPool.callerFor(endpoint, call.caller), sibling)
    const path = endpoint.path === call.endpoint.path ? call.path : listing.path
    const isNear = endpoint.settings.listOrder === 'newest first'
    const { items } = await walk(context, { ...listing, path }, isNear ? { pages: 1, size: 'unsaid' } : {})
    const stranger = items.find(
      ({ id, entry, seen }) =>
        id !== undefined &&
        !entry &&
        sent.every(([name, value]) => own(seen, name) === value || own(seen, name) === undefined),
    )
    const isLike = stranger && sent.some(([name]) => own(stranger.seen, name) !== undefined)
    context.note(verdictIf(claim, !isLike, `no further ${resource.name}`, showValue(stranger?.value)), call.endpoint)
  })
}

/** Checks that nothing has changed after `call`, or variants of it, were refused. */
export async function expectNoChange(context: ProbeContext, call: Call): Promise<void> {
  const action = actionOf(call.endpoint)
  if (action === 'create') await expectNoNewRecord(context, call, claimOn('refused_write_stored', call.endpoint))
  else if (action !== 'read' && action !== 'list' && action !== 'reply')
    await readBack(context, await targetOf(context, call))
}
