import type { JsonObject } from '../../base/json.js'
import { memo, remember } from '../../base/memo.js'
import { reachOf } from '../../expr/reach.js'
import { type WayBack, waysBack } from '../../expr/search/ways-back.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import { scopedParents } from '../../model/endpoint-facts.js'
import { ifStated } from '../../model/open.js'
import { type Lookup, lookupsOf } from '../../model/path-lookups.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import type { Context, Snapshot } from '../context.js'
import { only } from '../evaluate.js'
import { readAlong } from '../related.js'
import { recordIn } from '../selection.js'
import { isUnread, readersOf } from './readers.js'

/** The most records of one resource that a snapshot holds. If there are more, the stream uses the current records. */
const MOST_RECORDS = 200

interface Wanted {
  readonly ways: WayBack[]
  readonly fields: Set<string>
}

/**
 * By resource, what the readers' rules read of other records. A resource that they scan is left out, since its records
 * are not tied to this one.
 */
const wantedFor = memo((contract: Contract) =>
  memo((resource: Resource) => {
    const wanted = new Map<Resource, Wanted>()
    const want = (way: WayBack, fields: Iterable<string> = []): void => {
      const keys = [way.from.id, fieldWith(way.from, 'tenant'), fieldWith(way.from, 'owner')].flatMap(
        (field) => field?.name ?? [],
      )
      const each = remember(wanted, way.from, (): Wanted => ({ ways: [], fields: new Set(keys) }))
      each.ways.push(way)
      for (const name of fields) each.fields.add(name)
    }
    // `back` leads from a record of `judged` to the event's own.
    const wantForVisibleIf = (judged: Resource, back: WayBack['steps']): void => {
      for (const row of judged.visibleIf.flatMap((each) => ifStated(each) ?? [])) {
        const { own, fetched } = reachOf(contract, row, judged)
        if (back.length > 0) want({ from: judged, steps: back }, own)
        for (const { from, steps } of waysBack(contract, row, judged))
          want({ from, steps: [...steps, ...back] }, fetched.get(from.name))
      }
    }
    const wantLookedUp = (lookups: readonly Lookup[], back: WayBack['steps']): void => {
      for (const { target, parameters, further } of lookups) {
        const fields = [...parameters.values(), ...further.map(({ reference }) => reference)]
        want(
          { from: target, steps: back },
          fields.map(({ name }) => name),
        )
        wantForVisibleIf(target, back)
        wantLookedUp(further, [{ to: target, by: 'reference' }, ...back])
      }
    }
    if (!isUnread(contract, resource)) wantForVisibleIf(resource, [])
    for (const { endpoint, rules } of readersOf(contract, resource)) {
      wantLookedUp(lookupsOf(contract, endpoint), [{ to: resource, by: 'reference' }])
      for (const { target } of scopedParents(contract, endpoint)) {
        const way: WayBack = { from: resourceNamed(contract, target), steps: [{ to: resource, by: 'reference' }] }
        want(way)
        wantForVisibleIf(way.from, way.steps)
      }
      for (const rule of rules)
        for (const way of waysBack(contract, rule, resource))
          want(way, reachOf(contract, rule, resource).fetched.get(way.from.name))
    }
    return [...wanted].filter(([, { ways }]) => ways.every(({ steps }) => steps.every(({ by }) => by !== 'scan')))
  }),
)

/**
 * Takes a snapshot of the other records that decide who may see `records`. The stream checks an event later, when they
 * may have changed or been deleted with its record.
 */
export async function snapshotFor(
  context: Context,
  resource: Resource,
  tenant: string,
  records: readonly JsonObject[],
): Promise<Snapshot | undefined> {
  const wanted = context.contract.events.stream ? wantedFor(context.contract)(resource) : []
  const snapshot: [string, JsonObject[]][] = []
  for (const [{ name }, { ways, fields }] of wanted) {
    const found = new Map<number, JsonObject>()
    for (const [way, record] of ways.flatMap((way) => records.map((record) => [way, record] as const))) {
      for await (const { seq, json } of readAlong(context, { resource, tenant, record }, way))
        if (found.set(seq, only(recordIn(json), [...fields])).size > MOST_RECORDS) break
    }
    if (found.size <= MOST_RECORDS)
      snapshot.push([name, [...found].sort(([a], [b]) => a - b).map(([, record]) => record)])
  }
  return snapshot.length > 0 ? Object.fromEntries(snapshot) : undefined
}
