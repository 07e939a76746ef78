import { entriesOf, isList, isScalar, type JsonObject, own } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import type { Endpoint } from '../../model/endpoints.js'
import { headerOf, isSuccess, jsonOf, splitTarget } from '../exchange/message.js'
import { isUnlikely, objectOf } from '../oracle/values.js'
import type { Call } from '../run/call.js'
import type { Run } from '../run/run.js'
import type { Step } from '../run/step.js'
import type { Sent } from '../run/transport.js'
import { isAtRecord, type Place } from '../safety/addresses.js'
import { collectionOf } from '../safety/bystanders.js'
import { effectOf } from '../safety/effects.js'
import { hasMark, marksIn } from '../safety/marks.js'
import { type Kinds, kindsOfEndpoint, kindsOfLevel, overlap } from './kinds.js'
import { bearsMark, haveSameIds, idsOf, type MadeRecord } from './made-records.js'
import { idIn, recordIn, recordsIn, type Shown } from './records-shown.js'

const CREATED = /^(?:created(?:at|on)?|creationtime|datecreated)$/
const [MINUTE, DAY] = [60_000, 86_400_000]

/** One exchange, with the endpoint as the contract has it written. */
export interface Observed {
  readonly endpoint: Endpoint
  readonly call: Call
  readonly sent: Sent
  readonly places: readonly Place[]
}

/** Adds the record that a write made, or updates the one that it changed. */
export function noteWrite(run: Run, observed: Observed, location: string | undefined): MadeRecord | undefined {
  const { stated, made, transport } = run
  const { endpoint, call, sent, places } = observed
  const kinds = kindsOfEndpoint(stated, endpoint)
  const marks = made.newMarksIn(`${sent.request.target} ${sent.request.body}`)
  made.noteMarks(marks)
  const shown = shownBy(sent, kinds, marks)
  const isAt = isAtRecord(stated, endpoint)
  const target = made.at(places.at(-1)?.address ?? '')
  const shared = target && shown ? sharedMarks(target.values, shown.values) : []
  const isTarget = target && shown && haveSameIds(target.values, shown.values)
  const isTargetShown = isTarget && (shared.length > 0 || overlap(target.kinds, kinds))
  const hasId = shown !== undefined && idsOf(shown.values).length > 0
  const isMaking = isAt
    ? endpoint.method !== 'PATCH'
    : endpoint.method === 'POST' &&
      !isList(jsonOf(sent.reply)) &&
      (effectOf(stated, endpoint).kind === 'create' || hasId)
  if (target && (isAt || isTargetShown || !isMaking)) {
    if (isAt || isTargetShown) target.values = { ...target.values, ...shown?.values }
    target.marks.push(...marks)
    target.mayHaveMoved = call.input !== undefined
    return target
  }
  if (!isMaking) return undefined
  const isEchoed = marksIn(sent.reply.body.toString()).some((mark) => marks.includes(mark))
  const isOther =
    shown !== undefined &&
    (transport.gate.bystanders.hasIdOf(collectionOf(stated, endpoint, places), shown.values) ||
      wasSeenBefore(run, shown) ||
      (!isEchoed && isOld(observed, shown)))
  if (isOther) return isEchoed ? undefined : noteSuspect(run, observed, marks)
  const isProven = isAt || target !== undefined || isEchoed || isSurelyNew(observed, shown, marks, location)
  const record: MadeRecord = {
    ...recordOf(run, observed, shown, marks),
    location,
    standing: isProven ? 'proven' : 'doubtful',
    // A copy has the marks of its original and another id, and lies beside it.
    ...(target &&
      isTarget === false &&
      shared.length > 0 &&
      !isEchoed && { kinds: [...kinds, ...target.kinds], scope: target.scope, marks: [...marks, ...shared] }),
  }
  proveByRepeat(run, record)
  made.all.push(record)
  return record
}

/** Notes a create that may have made a record without showing it, if that record would have a mark. */
export function noteSuspect(run: Run, observed: Observed, marks: string[]): undefined {
  if (marks.length > 0) run.made.all.push(recordOf(run, observed, undefined, marks))
}

function recordOf({ stated }: Run, observed: Observed, shown: Shown | undefined, marks: string[]): MadeRecord {
  const { endpoint, call, sent, places } = observed
  const kinds = kindsOfEndpoint(stated, endpoint)
  const level = isAtRecord(stated, endpoint) ? places.at(-1)?.level : undefined
  const inPath = objectOf((level?.names ?? []).map((name) => [name, own(call.path, name)]))
  return {
    kinds: [...kinds, ...(level ? kindsOfLevel(stated, level) : [])],
    values: { ...recordIn(call.input, kinds)?.values, ...shown?.values, ...inPath },
    key: level && Object.values(inPath).filter(isScalar),
    scope: level ? places.slice(0, -1) : places,
    origin: 'made',
    endpoint,
    path: call.path,
    by: call.caller,
    step: stepOf(observed, shown),
    marks,
    collection: places.at(-1)?.address ?? splitTarget(sent.request.target).path.replace(/\/(?:new|create)?$/, ''),
    location: undefined,
    addresses: new Set(),
    standing: 'suspected',
    wasRefused: !isSuccess(sent.reply),
    isGone: false,
  }
}

/** The record that the reply to a write is about. A parent may be sent back with its new child inside. */
function shownBy({ reply }: Sent, kinds: Kinds, marks: readonly string[]): Shown | undefined {
  const body = jsonOf(reply)
  const outer = recordIn(body, kinds)
  if (outer && bearsMark(outer.values, marks)) return outer
  const inner = recordsIn(body, kinds, undefined).find(
    (one) => overlap(one.kinds, kinds) && idsOf(one.values).length > 0 && bearsMark(one.values, marks),
  )
  return (isList(body) ? undefined : inner) ?? idIn(body, kinds) ?? outer
}

/** The marks in the members that two records have alike. */
const sharedMarks = (a: JsonObject, b: JsonObject): string[] =>
  entriesOf(a).flatMap(([name, value]) => (hasMark(value) && own(b, name) === value ? marksIn(String(value)) : []))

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

function isSurelyNew(
  { call, sent }: Observed,
  shown: Shown | undefined,
  marks: readonly string[],
  location: string | undefined,
): boolean {
  const asked = recordIn(call.input, [])?.values ?? {}
  const hasChosenId = idsOf(asked).some(([name]) => isUnlikely({}, own(asked, name)))
  return (
    sent.reply.status === 201 ||
    (sent.reply.status === 202 && location !== undefined) ||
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
      other.standing = record.standing = 'proven'
  }
}

function stepOf({ sent: { reply: _, ...outgoing }, call }: Observed, shown: Shown | undefined): Step {
  const [name, id] = (shown && idsOf(shown.values)[0]) ?? []
  const isGiven =
    shown && name !== undefined && id !== undefined && own(recordIn(call.input, [])?.values ?? {}, name) === undefined
  return {
    ...outgoing,
    made: isGiven
      ? { resource: shown.kinds[0] ?? 'record', id, path: shown.isBare ? shown.path : [...shown.path, name] }
      : undefined,
  }
}
