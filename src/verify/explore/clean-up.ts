import { nameOf } from '../../model/endpoints.js'
import type { Leftover } from '../report.js'
import { placesOf } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import type { Run } from '../run/run.js'
import { occupantAt } from '../safety/claim.js'
import { Skip } from '../skip.js'
import { endpointsFor, locate, locateNew } from './locate.js'
import { idsOf, type MadeRecord, type MadeRecords } from './made-records.js'
import { reach } from './reach.js'

/** Removes the records that were made at open endpoints, children first. */
export async function removeMade(context: ProbeContext): Promise<void> {
  const { made, attempts } = context.run
  for (const record of made.all.filter(({ standing, isGone }) => standing === 'suspected' && !isGone))
    await locateNew(context, record)
  // A second pass finds the records that were refused only because another still referred to them.
  for (let pass = 0; pass < 2; pass++) {
    attempts.forgetReplies()
    for (const record of made.live.toReversed()) {
      try {
        if (!record.isGone) await remove(context, record)
      } catch (error) {
        if (!(error instanceof Skip)) throw error
        record.keptBecause = error.message
      }
    }
  }
}

export function leftoversOf({ made }: Run): Leftover[] {
  return made.all
    .filter((record) => !record.isGone && !wentWithParent(made, record))
    .filter(({ standing, wasRefused }) => standing === 'proven' || !wasRefused)
    .map((record) => ({
      record: [...record.addresses][0] ?? record.location ?? identityOf(record),
      madeBy: nameOf(record.endpoint),
      reason: record.keptBecause ?? 'the reply does not show that it is new, so it was left alone',
    }))
}

async function remove(context: ProbeContext, record: MadeRecord): Promise<void> {
  const { stated, transport } = context.run
  transport.requireTime()
  const found = await locate(context, record, 'DELETE')
  if (record.isGone) return
  if (!found) {
    const isDeletable = endpointsFor(stated, record, 'DELETE').length > 0
    throw new Skip(isDeletable ? 'no read showed at which address it is' : 'no operation deletes it')
  }
  const { endpoint, path } = found
  try {
    await reach(context, endpoint, [{ path, score: 0 }])
  } catch (error) {
    // It may have gone already, with another record.
    for (const place of placesOf(stated, endpoint, path).slice(-1)) {
      transport.gate.note(place.address, undefined)
      await occupantAt(context, place, { path, caller: record.by })
    }
    throw error
  }
}

/** Whether a record that has no address outside its parent's is gone because that parent is. */
function wentWithParent(made: MadeRecords, { scope, addresses }: MadeRecord): boolean {
  const isRemoved = (address: string): boolean => made.all.some((other) => other.isGone && other.addresses.has(address))
  return addresses.size === 0 && scope.some(({ address }) => isRemoved(address))
}

/** Names a record by its mark if it has one, since an id that no read confirmed may be another record's. */
const identityOf = ({ values, marks, kinds }: MadeRecord): string =>
  `the ${kinds[0] ?? 'record'} ${marks[0] ?? idsOf(values)[0]?.[1] ?? 'without an id'}`
