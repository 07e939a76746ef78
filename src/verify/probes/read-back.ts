import { isObject, isScalar, type Json, own } from '../../base/json.js'
import type { Endpoint } from '../../model/endpoints.js'
import { shownIn } from '../exchange/judge-success.js'
import { isSuccess, jsonOf } from '../exchange/message.js'
import { actionOf, payloadShape, resourceOf } from '../exchange/schemas.js'
import { type Claim, claimOn, showValue, verdictIf } from '../exchange/verdict.js'
import type { Actor } from '../oracle/actor.js'
import type { Sighting } from '../oracle/judge-values.js'
import { type Entry, isGone } from '../oracle/ledger.js'
import type { Call } from '../run/call.js'
import type { Scene } from '../run/scene.js'
import { endpointsFor } from '../setup/endpoints.js'
import { unlessSkipped } from '../skip.js'
import { callOn, targetOf } from './calls.js'
import { walk } from './walk.js'

/** Asks one `read` or `list` endpoint for a record, and gives what it shows of it. */
export function lookAt(scene: Scene, endpoint: Endpoint, entry: Entry, as?: Actor): Promise<Sighting | undefined> {
  return unlessSkipped(async () => {
    const { contract, run, ledger } = scene
    const call = callOn(scene, endpoint, as ?? run.cast.callerFor(endpoint, entry.by), ledger.current(entry))
    const sighting = (value: Json | undefined): Sighting | undefined =>
      value === undefined
        ? undefined
        : { value, shape: payloadShape(contract, endpoint, 'response'), version: call.version }
    if (actionOf(endpoint) === 'read') {
      const { reply } = await scene.send(call)
      return sighting(isSuccess(reply) ? shownIn(contract, endpoint, jsonOf(reply))?.[0] : undefined)
    }
    const isIt = (item: { entry?: Entry }): boolean => item.entry?.key === entry.key
    const isNear = endpoint.settings.listOrder === 'newest first' && !isGone(ledger.current(entry))
    const { items } = await walk(scene, call, { until: isIt, size: isNear ? 'unsaid' : undefined })
    return sighting(items.find(isIt)?.value)
  })
}

export const routesTo = ({ contract }: Scene, { resource }: Entry): Endpoint[] =>
  endpointsFor(contract, resource.name, 'read', 'list')

/** Reads a record by the first route that shows it. */
export async function readBack(scene: Scene, entry: Entry | undefined): Promise<Sighting | undefined> {
  for (const endpoint of entry ? routesTo(scene, entry) : []) {
    const sighting = entry && (await lookAt(scene, endpoint, entry))
    if (sighting || !entry || isGone(scene.ledger.current(entry))) return sighting
  }
  return undefined
}

export async function readEverywhere(scene: Scene, entry: Entry | undefined, as?: Actor): Promise<void> {
  if (!entry) return
  for (const endpoint of routesTo(scene, entry))
    if (!as || scene.run.cast.admits(endpoint, as)) await lookAt(scene, endpoint, entry, as)
}

/** Looks for what `call` would have made, where it must have made nothing: a record like it that verify was not told of. */
export async function expectNoNewRecord(scene: Scene, call: Call, claim: Claim): Promise<void> {
  const { contract, ledger, run } = scene
  const resource = resourceOf(contract, call.endpoint)
  const lists = resource ? endpointsFor(contract, resource.name, 'list') : []
  const sibling = scene.made.findLast((entry) => entry.resource === resource)
  const endpoint = lists.find(({ pathFields }) => pathFields.size === 0) ?? lists[0]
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
    const listing = callOn(scene, endpoint, run.cast.callerFor(endpoint, call.caller), sibling)
    const path = endpoint.path === call.endpoint.path ? call.path : listing.path
    const isNear = endpoint.settings.listOrder === 'newest first'
    const { items } = await walk(scene, { ...listing, path }, isNear ? { pages: 1, size: 'unsaid' } : {})
    const stranger = items.find(
      ({ id, entry, seen }) =>
        id !== undefined &&
        !entry &&
        sent.every(([name, value]) => own(seen, name) === value || own(seen, name) === undefined),
    )
    const isLike = stranger && sent.some(([name]) => own(stranger.seen, name) !== undefined)
    scene.note(verdictIf(claim, !isLike, `no further ${resource.name}`, showValue(stranger?.value)), call.endpoint)
  })
}

/** After refusals of `call` in one form or another, all must be as it was. */
export async function expectNoChange(scene: Scene, call: Call): Promise<void> {
  const action = actionOf(call.endpoint)
  if (action === 'create') await expectNoNewRecord(scene, call, claimOn('refused_write_stored', call.endpoint))
  else if (action !== 'read' && action !== 'list') await readBack(scene, await targetOf(scene, call))
}
