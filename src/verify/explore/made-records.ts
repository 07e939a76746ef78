import { entriesOf, isScalar, type Json, type JsonObject, own } from '../../base/json.js'
import type { Endpoint } from '../../model/endpoints.js'
import { type HttpRequest, splitTarget } from '../exchange/message.js'
import type { Actor } from '../oracle/actor.js'
import { isUnlikely } from '../oracle/values.js'
import type { Step } from '../run/step.js'
import { isWithin, type Place } from '../safety/addresses.js'
import { marksIn } from '../safety/marks.js'
import { type Kinds, overlap } from './kinds.js'
import { isId } from './records-shown.js'
import type { Sighting } from './sightings.js'

/** A record that the run made at an endpoint whose behaviour is open. */
export interface MadeRecord extends Sighting {
  /** What was sent, overlaid with what the service has shown since. */
  values: JsonObject
  key?: readonly Json[]
  readonly endpoint: Endpoint
  readonly path: JsonObject
  readonly by: Actor | undefined
  /** The request that made it. */
  readonly step: Step
  /** The marks that it was the first to carry. */
  readonly marks: string[]
  /** The path below which it was made, and the address that the service or the request gave it. */
  readonly collection: string
  readonly location: string | undefined
  /** The addresses at which it has been read back. */
  readonly addresses: Set<string>
  /** The pattern of the first of those. */
  pattern?: string
  /** Set after a write that may have given it another address. */
  mayHaveMoved?: boolean
  /**
   * `proven`: it is surely new. `doubtful`: the reply may show a record that was there before. `suspected`: the reply
   * shows an error or another record, so there may be none.
   */
  standing: 'proven' | 'doubtful' | 'suspected'
  /** Whether the service answered its create with an error. */
  readonly wasRefused: boolean
  isGone: boolean
  /** Why it could not be removed. */
  keptBecause?: string
}

/** A record that a read showed, and where. */
export interface Reread {
  readonly place: Place
  /** The values of the address's last level. */
  readonly key: readonly Json[]
  readonly kinds: Kinds
  readonly values: JsonObject
}

export const idsOf = (values: JsonObject): [string, string][] =>
  entriesOf(values).flatMap(([name, value]) => (isId(name) && isScalar(value) ? [[name, String(value)]] : []))

/** Whether a record has one of the marks in a member of its own. */
export const bearsMark = (values: JsonObject, marks: readonly string[]): boolean =>
  Object.values(values).some((value) => typeof value === 'string' && marksIn(value).some((one) => marks.includes(one)))

/** Whether the two have the same ids. Undefined if they have no id member in common. */
export function haveSameIds(a: JsonObject, b: JsonObject): boolean | undefined {
  const common = idsOf(a).filter(([name]) => isScalar(own(b, name)))
  return common.length === 0 ? undefined : common.every(([name, id]) => String(own(b, name)) === id)
}

/**
 * Whether a read showed this very record. Another id rules that out. Otherwise it takes one of the record's marks or,
 * where it was made, its id. So a record that is only named like the id of ours is never taken for it.
 */
export function isSameRecord(record: MadeRecord, { place, key, kinds, values }: Reread): boolean {
  const { address, level } = place
  const hasSameIds = haveSameIds(record.values, values)
  if (record.standing === 'suspected' || record.isGone || hasSameIds === false) return false
  const isMarked = (value: Json | undefined): boolean =>
    typeof value === 'string' && marksIn(value).some((mark) => record.marks.includes(mark))
  const marked = entriesOf(record.values).filter(([name, value]) => isMarked(value) && own(values, name) !== undefined)
  if (marked.some(([name, value]) => own(values, name) === value)) return true
  if (record.standing === 'doubtful') return false
  if (key.some(isMarked) && overlap(record.kinds, kinds)) return true
  if (address === record.location || (hasSameIds && level.pattern === record.pattern)) return true
  if (marked.length > 0 || !isWithin(address, record.collection)) return false
  return hasSameIds ?? idsOf(record.values).some(([, id]) => isUnlikely({}, id) && key.includes(id))
}

/** The records that the run has made at open endpoints. Those of stated endpoints are in the ledger. */
export class MadeRecords {
  readonly all: MadeRecord[] = []
  /** Every mark that a request or a reply has had, so that a parent's mark is not taken for its child's. */
  readonly #marks = new Set<string>()

  /** Oldest first. */
  get live(): MadeRecord[] {
    return this.all.filter(({ standing, isGone }) => standing === 'proven' && !isGone)
  }

  at(address: string): MadeRecord | undefined {
    return this.all.findLast(({ addresses, isGone }) => !isGone && addresses.has(address))
  }

  /** The record to which the service gave an address, whether or not it has been read back there. */
  givenAt(address: string): MadeRecord | undefined {
    return this.live.findLast(({ location }) => location === address)
  }

  /** Those of the marks in `text` that have not been seen before. */
  newMarksIn(text: string): string[] {
    return [...new Set(marksIn(text))].filter((mark) => !this.#marks.has(mark))
  }

  noteMarks(marks: readonly string[]): void {
    for (const mark of marks) this.#marks.add(mark)
  }

  /** Notes that nothing is at an address any longer, or below it. */
  noteGone(address: string): void {
    for (const record of this.all) if ([...record.addresses].some((own) => isWithin(own, address))) record.isGone = true
  }

  /** The records that a request names, by its path or by their marks and long ids. */
  namedBy({ target, body }: HttpRequest): MadeRecord[] {
    const text = `${target} ${body}`
    const isNamed = ({ marks, values, addresses }: MadeRecord): boolean =>
      [...addresses].some((address) => isWithin(splitTarget(target).path, address)) ||
      [...marks, ...idsOf(values).flatMap(([, id]) => (isUnlikely({}, id) ? [id] : []))].some((key) =>
        text.includes(key),
      )
    return this.all.filter(isNamed)
  }

  /** The requests that made the records that a request names, and all that those needed, oldest first. */
  stepsBefore(request: HttpRequest): Step[] {
    const needed = new Set(this.namedBy(request))
    for (const { step } of needed) for (const other of this.namedBy(step.request)) needed.add(other)
    return this.all.filter((record) => needed.has(record) && record.step.request !== request).map(({ step }) => step)
  }
}
