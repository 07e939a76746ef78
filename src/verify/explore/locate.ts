import { entriesOf, isObject, type JsonObject, own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { isRead } from '../exchange/message.js'
import { objectOf } from '../oracle/values.js'
import { type Call, placesOf } from '../run/call.js'
import { isAtRecord, isWithin, levelsOf, type Place, patternOf } from '../safety/addresses.js'
import { type Claimant, occupantAt } from '../safety/claim.js'
import { checkable } from '../setup/endpoints.js'
import { isNaming } from '../setup/samples.js'
import { findByMark } from './collections.js'
import { kindsOfLevel, overlap } from './kinds.js'
import { idsOf, type MadeRecord } from './made-records.js'
import { pathsFor } from './paths.js'

const MOST_PATTERNS = 4
const MOST_READS = 5

/** An address of one of the run's records, as the path of an endpoint. */
export interface Located {
  readonly endpoint: Endpoint
  readonly path: JsonObject
}

/** The endpoints with a method whose path may be the record's address, the nearest to where it was made first. */
export function endpointsFor(contract: Contract, record: MadeRecord, method: string): Endpoint[] {
  const home = patternOf(contract, record.endpoint)
  const distance = (endpoint: Endpoint): number => {
    const pattern = patternOf(contract, endpoint)
    return isWithin(pattern, home) ? pattern.length - home.length : 1000 + pattern.length
  }
  const outer = record.scope.map(({ level }) => level.pattern)
  return checkable(contract)
    .filter((endpoint) => {
      const levels = levelsOf(contract, endpoint)
      const level = levels.at(-1)
      if (endpoint.method !== method || !level || !isAtRecord(contract, endpoint)) return false
      const fitsScope = levels.slice(0, -1).every(({ pattern }) => outer.includes(pattern))
      return fitsScope && (overlap(kindsOfLevel(contract, level), record.kinds) || level.pattern === `${home}/{}`)
    })
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_PATTERNS)
}

/** The first path at which an endpoint with that method addresses the record, as a read has shown. */
export async function locate(context: Claimant, record: MadeRecord, method: string): Promise<Located | undefined> {
  const { stated, made } = context.run
  for (const endpoint of endpointsFor(stated, record, method)) {
    for (const { path } of pathsFor(context.run, endpoint, record).slice(0, MOST_READS)) {
      const place = placesOf(stated, endpoint, path).at(-1)
      if (place) await occupantAt(context, place, { path, caller: record.by })
      if (place && made.at(place.address) === record) return { endpoint, path }
    }
  }
  return undefined
}

/** Finds the address of the record that a call has just made, or of the one that it may have renamed. */
export async function locateWritten(context: Claimant, call: Call): Promise<void> {
  const { stated, made } = context.run
  if (isRead(call.endpoint)) return
  const newest = made.all.at(-1)
  if (newest?.addresses.size === 0 && !newest.isGone && nameOf(newest.endpoint) === nameOf(call.endpoint))
    await locateNew(context, newest)
  const place = placesOf(stated, call.endpoint, call.path).at(-1)
  const target = place && made.at(place.address)
  if (place && target?.mayHaveMoved) await follow(context, target, place, call)
}

/** Finds a new record's address by what the reply showed or, failing that, by its mark in the list. */
export async function locateNew(context: Claimant, record: MadeRecord): Promise<void> {
  const isFound = async (): Promise<boolean> =>
    record.standing !== 'suspected' &&
    (record.standing === 'proven' || record.marks.length > 0) &&
    ((await locate(context, record, 'GET')) ?? (await locate(context, record, 'DELETE'))) !== undefined
  if (await isFound()) return
  const before = record.values
  if (record.standing !== 'proven' || idsOf(before).length === 0) await findByMark(context, record)
  if (record.values !== before) await isFound()
}

/** Reads a record again after a write. If it has left its address, it is looked for under the name that was sent. */
async function follow(context: Claimant, record: MadeRecord, place: Place, call: Call): Promise<void> {
  const { sightings, transport } = context.run
  record.mayHaveMoved = false
  record.addresses.delete(place.address)
  transport.gate.note(place.address, undefined)
  if ((await occupantAt(context, place, { path: call.path, caller: record.by })) === 'own') return
  sightings.dropLead(place.level.pattern, place.address)
  const oldName = own(call.path, place.level.names.at(-1) ?? '')
  const newName = entriesOf(isObject(call.input) ? call.input : {}).find(([name]) => isNaming(name))?.[1]
  record.key = undefined
  record.values = objectOf(
    entriesOf(record.values).map(([name, value]) => [name, value === oldName ? (newName ?? value) : value]),
  )
  if (newName !== undefined && newName !== oldName) sightings.outdate(oldName ?? null)
  await locate(context, record, 'GET')
}
