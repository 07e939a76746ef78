import { isList, isScalar, type JsonObject, own } from '../../base/json.js'
import { wordsOf } from '../../base/words.js'
import type { Endpoint } from '../../model/endpoints.js'
import { toText } from '../../wire/text-value.js'
import { shownIn } from '../exchange/judge-success.js'
import { isAbsent, isRead, isSuccess, jsonOf } from '../exchange/message.js'
import { actionOf, payloadShape, resourceOf } from '../exchange/schemas.js'
import { kindsOfEndpoint, kindsOfLevel, overlap } from '../explore/kinds.js'
import { haveSameIds, idsOf, isSameRecord, type MadeRecord } from '../explore/made-records.js'
import { noteGone } from '../explore/observe.js'
import { recordIn, recordsIn } from '../explore/records-shown.js'
import type { Actor } from '../oracle/actor.js'
import { fieldsSeen } from '../oracle/judge-values.js'
import { idOf } from '../oracle/ledger.js'
import { passesAll, pathTerms } from '../oracle/target.js'
import { isUnlikely, objectOf } from '../oracle/values.js'
import { type Call, placesOf } from '../run/call.js'
import { foresee, type SetupContext } from '../run/setup-context.js'
import type { Sent } from '../run/transport.js'
import { asWritten, isOpenEndpoint } from '../setup/endpoints.js'
import { Inputs } from '../setup/inputs.js'
import { unlessSkipped } from '../skip.js'
import { endpointsAt, type Level, levelsOf, type Place, readerAt } from './addresses.js'
import { effectOf, onlyAdds } from './effects.js'
import { addressWithoutId, type Occupant } from './gate.js'

/** What a claim needs of a probe's context. */
export interface Claimant extends SetupContext {
  /** Sends a call without judging it. */
  transmit(call: Call): Promise<Sent>
}

/** Finds out what is at the address of a write, by reading it, and tells the gate. The gate then decides. */
export async function claimAddress(context: Claimant, call: Call): Promise<void> {
  const { stated, transport } = context.run
  const endpoint = asWritten(stated, call.endpoint)
  if (isRead(call.endpoint) || transport.gate.bars(endpoint) !== undefined) return
  if (!isOpenEndpoint(stated, endpoint)) return claimStated(context, call)
  if (effectOf(stated, endpoint).kind === 'search' || onlyAdds(stated, endpoint)) return
  for (const place of placesOf(stated, endpoint, call.path).toReversed()) {
    const occupant = await occupantAt(context, place, call)
    if (occupant === 'own' || (occupant === undefined && readerAt(stated, place.level))) return
  }
}

/** Sends a read to the start of a path, which may name its parameters otherwise. */
export function readAt(
  context: Claimant,
  reader: Endpoint,
  level: Level | undefined,
  path: JsonObject,
  near: Actor | undefined,
): Promise<Sent | undefined> {
  return unlessSkipped(() => {
    const names = levelsOf(context.run.stated, reader).at(-1)?.allNames ?? []
    const values = names.map((name, index) => [name, own(path, level?.allNames[index] ?? '')] as const)
    const start = context.run.callerPool.call(reader, context.run.callerPool.callerFor(reader, near))
    const declared = new Inputs(context, new Map(), false).required(reader)
    return context.transmit({ ...start, path: objectOf(values), declared })
  })
}

/** What is at a place that only OpenAPI describes. Undefined if it may be somebody else's record. */
export async function occupantAt(
  context: Claimant,
  place: Place,
  { path, caller }: Pick<Call, 'path' | 'caller'>,
): Promise<Occupant | undefined> {
  const { level, address } = place
  const { stated, made, sightings, transport } = context.run
  if (transport.gate.occupantOf(address) === 'own') return 'own'
  const reader = readerAt(context.contract, level)
  const key = level.names.map((name) => own(path, name) ?? null)
  const kinds = kindsOfLevel(stated, level)
  const sent = reader && (await readAt(context, reader, level, path, caller))
  const body = sent && jsonOf(sent.reply)
  const reread = { place, key, kinds, values: recordIn(body, kinds)?.values ?? {} }
  const record = reader
    ? sent && isSuccess(sent.reply) && made.all.findLast((one) => isSameRecord(one, reread))
    : await unreadableAt(context, place, { path, caller })
  if (record) {
    record.standing = 'proven'
    record.key ??= key
    record.pattern ??= level.pattern
    record.values = { ...record.values, ...reread.values }
    record.addresses.add(address)
    sightings.addLead(level.pattern, { address, values: level.allNames.map((name) => own(path, name) ?? null) })
  }
  if (sent && isAbsent(sent.reply) && sent.caller === (made.at(address)?.by ?? sent.caller))
    noteGone(context.run, place)
  const isEmpty = sent
    ? isAbsent(sent.reply) || (isList(body) && body.length === 0)
    : !reader && made.newMarksIn(key.join()).length > 0
  const occupant = record ? 'own' : isEmpty ? 'vacant' : undefined
  transport.gate.note(address, occupant)
  return occupant
}

/**
 * The record at an address that no operation reads. Either its key is one that nobody could have by chance, or it is an
 * id by which the collection lists this record and no other.
 */
async function unreadableAt(
  context: Claimant,
  { level, address }: Place,
  { path, caller }: Pick<Call, 'path' | 'caller'>,
): Promise<MadeRecord | undefined> {
  const { stated, made } = context.run
  const key = level.names.map((name) => toText(own(path, name) ?? null))
  const kinds = kindsOfLevel(stated, level)
  const holds = (values: JsonObject): boolean =>
    key.every((text) => Object.values(values).some((value) => isScalar(value) && String(value) === text))
  const record = made.live.findLast(
    (one) =>
      one.location === address ||
      (overlap(one.kinds, kinds) && address.startsWith(one.collection) && holds(one.values)),
  )
  if (!record || record.location === address) return record
  const ids = idsOf(record.values).map(([, id]) => id)
  const isTelling = (text: string): boolean =>
    record.marks.some((mark) => text.includes(mark)) || (ids.includes(text) && isUnlikely({}, text))
  if (key.some(isTelling)) return record
  const list = endpointsAt(stated, level.pattern.replace(/\/\{\}$/, '')).find(({ method }) => method === 'GET')
  if (!list || !ids.includes(key.join()) || wordsOf(level.names.join()).at(-1) !== 'id') return undefined
  const sent = await readAt(context, list, level, path, caller)
  const items = recordsIn(sent && jsonOf(sent.reply), kindsOfEndpoint(stated, list), undefined)
  const holders = items.filter((item) => overlap(item.kinds, kinds) && holds(item.values))
  return holders.length > 0 && holders.every(({ values }) => haveSameIds(values, record.values)) ? record : undefined
}

/** The claim of a write whose tables say which record its path names. The read shows whether the service agrees. */
async function claimStated(context: Claimant, call: Call): Promise<void> {
  const { contract, ledger, run } = context
  const { gate } = run.transport
  const { endpoint } = call
  const place = placesOf(contract, endpoint, call.path).at(-1)
  if (actionOf(endpoint) === 'create' || (place && gate.occupantOf(place.address) === 'own')) return
  const forecast = await foresee(context, call)
  const { target, unpredictableBecause, requiredRefusals } = forecast
  if (!place) {
    const isNobody = requiredRefusals.some(({ error }) => error === 'unauthenticated')
    const isOurs = isNobody || unpredictableBecause === undefined || (target !== undefined && !target.isBorrowed)
    return gate.note(addressWithoutId(endpoint, call.caller), isOurs ? 'stated' : undefined)
  }
  const resource = resourceOf(contract, endpoint)
  const terms = pathTerms(endpoint, forecast)
  const entry = target ?? ledger.of(resource?.name ?? '').findLast((one) => passesAll(one, terms))
  const isMadeUp = (name: string): boolean =>
    isUnlikely(resource?.fields.get(endpoint.pathFields.get(name) ?? '')?.schema ?? {}, own(call.path, name))
  const madeUp = place.level.allNames.filter(isMadeUp).map((name) => own(call.path, name))
  if (entry?.isBorrowed) return gate.note(place.address, undefined)
  // Nobody else's record has a long text that was made up, or that a record of ours once had. A number may be anybody's.
  if (!target && actionOf(endpoint) !== 'put' && madeUp.some((value) => typeof value === 'string'))
    return gate.note(place.address, 'vacant')
  const reader = readerAt(contract, place.level)
  const canRead = reader && actionOf(reader) === 'read' && resourceOf(contract, reader) === resource
  const sent = canRead ? await readAt(context, reader, place.level, call.path, call.caller ?? entry?.by) : undefined
  if (!reader || !resource || !sent || !isSuccess(sent.reply)) {
    const isMissing = sent ? isAbsent(sent.reply) : false
    const isSure = entry !== undefined || madeUp.length > 0
    return gate.note(place.address, isMissing ? 'vacant' : isSure ? 'stated' : undefined)
  }
  const [value = null] = shownIn(contract, reader, jsonOf(sent.reply)) ?? []
  const appearance = { value, shape: payloadShape(contract, reader, 'response'), version: run.callerPool.version }
  const shown = entry && own(fieldsSeen(forecast, resource, appearance), entry.resource.id.name)
  const isSame = entry && (shown === undefined || toText(shown) === toText(idOf(entry) ?? null))
  gate.note(place.address, isSame ? 'own' : undefined)
}
