import { isObject, isScalar, type JsonObject, own, sameJson } from '../../base/json.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { headerOf, isRead, isSuccess, jsonOf } from '../exchange/message.js'
import { successSchema } from '../exchange/schemas.js'
import { objectOf } from '../oracle/values.js'
import { type Call, placesOf } from '../run/call.js'
import type { Run } from '../run/run.js'
import type { Sent } from '../run/transport.js'
import { isAtRecord, type Place } from '../safety/addresses.js'
import { collectionOf } from '../safety/bystanders.js'
import { effectOf, isReading } from '../safety/effects.js'
import { hasMark, marksIn } from '../safety/marks.js'
import { kindsOfEndpoint, kindsOfLevel, overlap } from './kinds.js'
import { linksFrom, recordAt } from './links.js'
import { haveSameIds } from './made-records.js'
import { noteSuspect, noteWrite, type Observed } from './note-write.js'
import { isRefusalInBody, recordsIn, type Shown } from './records-shown.js'

/** How many items of each list are kept as sightings. */
const MOST_ITEMS = 5

/** Learns from an exchange: what it made or removed, and which values and addresses it showed. */
export function observe(run: Run, endpoint: Endpoint, call: Call, sent: Sent): void {
  const { stated, sightings, made } = run
  const places = placesOf(stated, endpoint, call.path)
  const last = isAtRecord(stated, endpoint) ? places.at(-1) : undefined
  const observed = { endpoint, call, sent, places }
  const effect = effectOf(stated, endpoint)
  if (sent.request.method !== endpoint.method) return
  // A service may fail after it has written.
  if (sent.reply.status >= 500 && effect.kind === 'create' && !last) {
    const marks = made.newMarksIn(sent.request.body.toString())
    made.noteMarks(marks)
    noteSuspect(run, observed, marks)
  }
  if (!isSuccess(sent.reply) || isRefusalInBody(sent.reply)) return
  if (last) sightings.noteTag(last.address, headerOf(sent.reply, 'etag'))
  if (last && endpoint.method === 'DELETE') noteGone(run, last)
  if (endpoint.method === 'DELETE') return
  const isListing = isReading(effect)
  const location = isListing ? undefined : noteLocation(run, observed)
  const record = isListing ? undefined : noteWrite(run, observed, location)
  const kinds = kindsOfEndpoint(stated, endpoint)
  const records = recordsIn(jsonOf(sent.reply), kinds, successSchema(stated, endpoint))
  if (isListing && !last) noteBystanders(run, observed, records)
  for (const shown of records)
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

/** Notes the items of a list that are not the run's own. Below one of its own records, there are none. */
function noteBystanders({ stated, made, transport }: Run, { endpoint, places }: Observed, shown: Shown[]): void {
  if (places.some(({ address }) => made.at(address))) return
  const kinds = kindsOfEndpoint(stated, endpoint)
  const ours = made.all.filter((record) => record.standing === 'proven' && overlap(record.kinds, kinds))
  const isOurs = (values: JsonObject): boolean =>
    Object.values(values).some(hasMark) || ours.some((record) => haveSameIds(record.values, values))
  const items = shown.filter((one) => typeof one.path.at(-1) === 'number' && overlap(one.kinds, kinds))
  const others = items.map(({ values }) => values).filter((values) => !isOurs(values))
  transport.gate.bystanders.note(collectionOf(stated, endpoint, places), others)
}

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
