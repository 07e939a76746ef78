// A data file may say how long each record has been in a state that a timed move leaves:
// `"$timers": [{ "resource": "Order", "id": "ord_1", "waited": "1200 seconds" }]`. Otherwise the wait starts at the load.
import { isList, isObject, type Json, type JsonObject, own } from '../base/json.js'
import { toPointer } from '../base/pointer.js'
import { parseDuration } from '../base/quantity.js'
import { resourceNamed } from '../model/contract.js'
import type { Resource } from '../model/resources.js'
import type { Engine } from './context.js'
import { firstDue } from './moves.js'
import { invalid } from './refusal.js'
import { holderOf, recordIn } from './selection.js'

export const TIMERS = '$timers'

/** The `$timers` of the stored records, or an empty object if none waits. */
export async function exportTimers({ contract, store, clock }: Engine): Promise<JsonObject> {
  const timers: JsonObject[] = []
  for (const [resource, { transitions }] of contract.machines) {
    if (!transitions.some(({ after }) => after !== undefined)) continue
    const rows = await store.reader.rows({ resource, tenant: undefined, owner: undefined, terms: [] })
    for (const { id, tenant, owner, json, entered } of rows) {
      if (firstDue(contract, resourceNamed(contract, resource), recordIn(json), entered) === null) continue
      const waited = `${Math.max(0, Math.floor((clock.now() - entered) / 1000))} seconds`
      timers.push({ resource, id, ...(tenant && { tenant }), ...(owner && { owner }), waited })
    }
  }
  return timers.length > 0 ? { [TIMERS]: timers } : {}
}

/** How long a record has been in its state, in ms, if its data file says. */
export type Waits = (resource: Resource, record: JsonObject) => number | undefined

const keyOf = (...parts: (Json | undefined)[]): string => JSON.stringify(parts.map((part) => String(part ?? '')))

/** Reads a data file's `$timers`. One whose record is not in the file is ignored. */
export function waitsIn(data: Json): Waits {
  const timers = (isObject(data) && own(data, TIMERS)) || []
  if (!isList(timers)) throw invalid([{ path: toPointer([TIMERS]), message: 'must be a list' }])
  const waits = new Map(
    timers.map((timer, index) => {
      const { resource, id, tenant, owner, waited } = isObject(timer) ? timer : ({} as JsonObject)
      const wait = typeof waited === 'string' ? parseDuration(waited) : undefined
      if (wait !== undefined) return [keyOf(resource, id, tenant, owner), wait]
      throw invalid([
        { path: toPointer([TIMERS, index, 'waited']), message: 'must be a duration, such as "20 minutes"' },
      ])
    }),
  )
  return (resource, record) => {
    const { tenant, owner } = holderOf(resource, record)
    return waits.get(keyOf(resource.name, own(record, resource.id.name), tenant, owner))
  }
}
