import { entriesOf, isList, isObject, isScalar, type JsonObject, own, sameJson } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { headerOf, isRead, isSuccess, jsonOf, splitTarget } from '../exchange/message.js'
import { successSchema } from '../exchange/schemas.js'
import { isUnlikely, objectOf } from '../oracle/values.js'
import { type Call, placesOf } from '../run/call.js'
import type { Run } from '../run/run.js'
import type { Step } from '../run/step.js'
import type { Sent } from '../run/transport.js'
import { isAtRecord, type Place } from '../safety/addresses.js'
import { effectOf, isReading } from '../safety/effects.js'
import { marksIn } from '../safety/marks.js'
import { kindsOfEndpoint, kindsOfLevel, overlap } from './kinds.js'
import { linksFrom, recordAt } from './links.js'
import { haveSameIds, idsOf, type MadeRecord } from './made-records.js'
import { recordIn, recordsIn, type Shown } from './records-shown.js'

/** How many items of each list are kept as sightings. */
const MOST_ITEMS = 5
const CREATED = /^(?:created(?:at|on)?|creationtime|datecreated)$/
const [MINUTE, DAY] = [60_000, 86_400_000]

/** One exchange, with the endpoint as the contract has it written. */
interface Observed {
  readonly endpoint: Endpoint
  readonly call: Call
  readonly sent: Sent
  readonly places: readonly Place[]
}

/** Learns from an exchange: what it made or removed, and which values and addresses it showed. */
export function observe(run: Run, endpoint: Endpoint, call: Call, sent: Sent): void {
  const { stated, sightings, made } = run
  const places = placesOf(stated, endpoint, call.path)
  const last = isAtRecord(stated, endpoint) ? places.at(-1) : undefined
  const isAccepted = isSuccess(sent.reply)
  if (!isAccepted || sent.request.method !== endpoint.method) return
  if (last && endpoint.method === 'DELETE') noteGone(run, last)
  if (endpoint.method === 'DELETE') return
  const observed = { endpoint, call, sent, places }
  const isListing = isReading(effectOf(stated, endpoint))
  const location = isListing ? undefined : noteLocation(run, observed)
  const record = isListing ? undefined : noteWrite(run, observed, location)
  const kinds = kindsOfEndpoint(stated, endpoint)
  for (const shown of recordsIn(jsonOf(sent.reply), kinds, successSchema(stated, endpoint)))
    if (isAmongFirst(shown) && !(record && haveSameIds(record.values, shown.values) && overlap(shown.kinds, kinds)))
      sightings.add({ ...shown, scope: places, origin: isListing ? 'listed' : 'attached' })
  if (isListing) made.noteMarks(marksIn(sent.reply.body.toString()))
  if (last && isRead(endpoint) && !sameJson(jsonOf(sent.reply), [])) noteLead(run, endpoint, call.path)
  for (const { endpoint: target, values, body } of linksFrom(stated, call, sent)) {
    noteLead(run, target, values)
    const inPath = placesOf(stated, target, values).at(-1)?.level.allNames ?? []
    const others = Object.entries({ ...(isObject(body) && body), ...values }).filter(([name]) => !inPath.includes(name))
    // What a read gave may be anybody's, so it is passed on only to another read.
    if (record || isRead(target)) sightings.addLinked(nameOf(target), objectOf(others))
  }
}

const isAmongFirst = ({ path }: Shown): boolean => path.every((step) => typeof step === 'string' || step < MOST_ITEMS)

export function noteGone({ made, sightings }: Run, { level, address }: Place): void {
  made.noteGone(address)
  sightings.dropLead(level.pattern, address)
}

function noteLead({ stated, sightings }: Run, endpoint: Endpoint, path: JsonObject): string | undefined {
  const places = placesOf(stated, endpoint, path)
  const place = places.at(-1)
  const values = place?.level.allNames.map((name) => own(path, name)) ?? []
  if (!place || !values.every(isScalar)) return undefined
  const { level, address } = place
  sightings.addLead(level.pattern, { values, address })
  const key = values.slice(-level.names.length)
  const named = objectOf(level.names.map((name, index) => [name, key[index]]))
  sightings.add({
    kinds: kindsOfLevel(stated, level),
    values: named,
    key,
    scope: places.slice(0, -1),
    origin: 'listed',
  })
  return address
}

/** The address of what a write made: the request's own if it has one, or else the one in `Location`. */
function noteLocation(run: Run, { endpoint, call, sent }: Observed): string | undefined {
  if (isAtRecord(run.stated, endpoint)) return noteLead(run, endpoint, call.path)
  const location = headerOf(sent.reply, 'location')
  const found = location === undefined ? undefined : recordAt(run.stated, location, sent.request.target)
  return found && noteLead(run, found.endpoint, found.path)
}

/** Adds the record that a write made, or updates the one that it changed. */
function noteWrite(run: Run, observed: Observed, location: string | undefined): MadeRecord | undefined {
  const { stated, made } = run
  const { endpoint, call, sent, places } = observed
  const kinds = kindsOfEndpoint(stated, endpoint)
  const body = jsonOf(sent.reply)
  const shown = recordIn(body, kinds)
  const marks = made.newMarksIn(`${sent.request.target} ${sent.request.body}`)
  made.noteMarks(marks)
  const isAt = isAtRecord(stated, endpoint)
  const isCreate = effectOf(stated, endpoint).kind === 'create'
  const target = made.at(places.at(-1)?.address ?? '')
  const isTargetShown = target && shown && overlap(target.kinds, kinds) && haveSameIds(target.values, shown.values)
  const hasId = shown !== undefined && idsOf(shown.values).length > 0
  const isMaking = isAt
    ? endpoint.method !== 'PATCH'
    : endpoint.method === 'POST' && !isList(body) && (isCreate || hasId)
  if (target && (isAt || isTargetShown || !isMaking)) {
    if (isAt || isTargetShown) target.values = { ...target.values, ...shown?.values }
    target.marks.push(...marks)
    target.mayHaveMoved = call.input !== undefined
    return target
  }
  if (!isMaking) return undefined
  const isEchoed = marksIn(sent.reply.body.toString()).some((mark) => marks.includes(mark))
  if (shown && (wasSeenBefore(run, shown) || (!isEchoed && isOld(observed, shown)))) return undefined
  const level = isAt ? places.at(-1)?.level : undefined
  const inPath = objectOf((level?.names ?? []).map((name) => [name, own(call.path, name)]))
  const record: MadeRecord = {
    kinds: [...kinds, ...(level ? kindsOfLevel(stated, level) : [])],
    values: { ...recordIn(call.input, kinds)?.values, ...shown?.values, ...inPath },
    key: level && Object.values(inPath).filter(isScalar),
    scope: isAt ? places.slice(0, -1) : places,
    origin: 'made',
    endpoint,
    by: call.caller,
    step: stepOf(observed, shown),
    marks,
    collection: places.at(-1)?.address ?? splitTarget(sent.request.target).path.replace(/\/(?:new|create)?$/, ''),
    location,
    addresses: new Set(),
    isProven: isAt || target !== undefined || isEchoed || isSurelyNew(observed, shown, marks),
    isGone: false,
  }
  proveByRepeat(run, record)
  made.all.push(record)
  return record
}

/** Whether a record with that id was there before, as when a create gives back the one that it found. */
function wasSeenBefore({ made, sightings }: Run, { kinds, values }: Shown): boolean {
  const others = [...made.all.filter(({ isGone }) => !isGone), ...sightings.all]
  return others.some(
    (other) =>
      haveSameIds(other.values, values) === true &&
      overlap(other.kinds, kinds) &&
      Object.entries(other.values).every(([name, value]) => !isScalar(value) || (own(values, name) ?? value) === value),
  )
}

/** Whether the record says that it was created well before this request, by the service's own clock. */
function isOld({ call, sent }: Observed, { values }: Shown): boolean {
  const now = Date.parse(headerOf(sent.reply, 'date') ?? '') || sent.span.sent
  const asked = recordIn(call.input, [])?.values ?? {}
  // A time without a zone may be hours off.
  const isEarly = (time: string): boolean =>
    Date.parse(time) < now - (/(?:Z|[+-]\d\d:?\d\d)$/.test(time) ? MINUTE : DAY)
  return entriesOf(values).some(
    ([name, value]) =>
      CREATED.test(plainName(name)) &&
      own(asked, name) === undefined &&
      /^[2-9]\d{3}-/.test(String(value)) &&
      isEarly(String(value)),
  )
}

function isSurelyNew({ call, sent }: Observed, shown: Shown | undefined, marks: readonly string[]): boolean {
  const asked = recordIn(call.input, [])?.values ?? {}
  const hasChosenId = idsOf(asked).some(([name]) => isUnlikely({}, own(asked, name)))
  return (
    sent.reply.status === 201 ||
    (marks.length > 0 && (!shown || idsOf(shown.values).length === 0)) ||
    (hasChosenId && haveSameIds(asked, shown?.values ?? asked) === true)
  )
}

/** If the same request gives two ids, it makes a new record each time. */
function proveByRepeat({ made }: Run, record: MadeRecord): void {
  const { target, body } = record.step.request
  for (const other of made.all) {
    const { request } = other.step
    if (request.target === target && request.body.equals(body) && haveSameIds(other.values, record.values) === false)
      other.isProven = record.isProven = true
  }
}

function stepOf({ sent: { reply: _, ...outgoing }, call }: Observed, shown: Shown | undefined): Step {
  const [name, id] = (shown && idsOf(shown.values)[0]) ?? []
  const isGiven =
    shown && name !== undefined && id !== undefined && own(recordIn(call.input, [])?.values ?? {}, name) === undefined
  return {
    ...outgoing,
    made: isGiven ? { resource: shown.kinds[0] ?? 'record', id, path: [...shown.path, name] } : undefined,
  }
}
