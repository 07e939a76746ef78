import { createHmac } from 'node:crypto'
import { isObject, type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import { templateFor } from '../../expr/programs.js'
import type { Contract } from '../../model/contract.js'
import { mayExpand } from '../../model/expansion.js'
import { ifStated } from '../../model/open.js'
import { judgeRecord } from '../exchange/judge-record.js'
import { headerOf } from '../exchange/message.js'
import { departureFrom } from '../exchange/templates.js'
import { type Claim, type Departure, showValue, type Verdict, verdictIf, verdictOn } from '../exchange/verdict.js'
import type { Delivery } from '../http/receiver.js'
import { judgeValues } from '../oracle/judge-values.js'
import type { Entry } from '../oracle/ledger.js'
import type { Raised } from '../oracle/raise.js'
import type { Sight } from '../oracle/sight.js'
import { nameIn, toVersion } from '../oracle/translate.js'
import { sameValue } from '../oracle/values.js'
import { eventVersion, type Message, memberOf } from './message.js'

const SIGNATURE_TOLERANCE = 300_000

/** Judges the body of a message as the event that a write raised. */
export async function judgeEvent(
  contract: Contract,
  { rule, self, old, forecast, ledger, isRaced }: Raised,
  message: Message,
): Promise<Verdict[]> {
  const template = ifStated(contract.events.body)
  if (!template || isRaced) return []
  const { body, id = '' } = message
  const claim = { check: 'wrong_event_body', subject: rule.type, at: template.at } as const
  const version = eventVersion(contract)
  const [shown, shownOld, time] = ['self', 'old', 'event.time'].map((name) => memberOf(contract, body, name))
  const program = templateFor(contract, template)
  const isUnknown = (name: string, entry: Entry | undefined): boolean =>
    [...program.fieldsOf(name)].some(
      (field) =>
        entry?.unseen.has(field) ||
        entry?.resource.fields.get(field)?.rules.has('derived') ||
        !entry?.resource.fields.has(field) ||
        mayExpand(contract, entry.resource),
    )
  const inVersion = (entry: Entry | undefined): JsonObject | undefined =>
    entry && toVersion(contract, entry.resource, entry.fields, version)
  const free = [
    ...(shown === undefined && isUnknown('self', self) ? ['self'] : []),
    ...(shownOld === undefined && isUnknown('old', old) ? ['old'] : []),
  ]
  const isPlaced = (name: string, value: unknown): boolean =>
    value !== undefined || !JSON.stringify(template.json).includes(name)
  if (!isPlaced('event.time', time) || !isPlaced('event.id', message.id)) free.push('event')
  const bindings = {
    event: { id, type: rule.type, time: time ?? new Date(0).toISOString() },
    self: shown ?? inVersion(self),
    old: shownOld ?? inVersion(old),
  }
  const same = (expected: Json, actual: Json): boolean =>
    sameJson(expected, actual) || sameValue(contract, { format: 'date-time' }, expected, actual)
  const verdicts = [verdictOn(claim, await departureFrom(contract, template, body, { bindings, free, same }))]
  if (time !== undefined) {
    const { earliest, latest } = forecast.situation.window
    const instant = /^\d{4}-\d\d-\d\dT/i.test(String(time)) ? Date.parse(String(time)) : Number.NaN
    verdicts.push(
      verdictIf(claim, instant >= earliest && instant <= latest, 'the time of the write, in RFC 3339', showValue(time)),
    )
  }
  if (shown === undefined) return verdicts
  const { resource } = self
  const form = judgeRecord(contract, resource, shown, { version, first: false, isInEvent: true })
  const { verdicts: values } = await judgeValues(forecast, self, { value: shown, shape: resource, version }, ledger)
  // Blame the event for a fault that shows only here, not the record.
  const wrong = [...form, ...values].filter(({ departure }) => departure)
  return [
    ...verdicts,
    ...wrong.map((verdict) => (verdict.check === 'hidden_field_shown' ? verdict : verdictOn(claim, verdict.departure))),
  ]
}

/** Judges a message to a receiver that may read only some of the record: it holds no other field. */
export function judgeNarrowed(
  contract: Contract,
  claim: Claim,
  { self: { resource } }: Raised,
  { body }: Message,
  { atMost }: Sight,
): Verdict[] {
  const whole = memberOf(contract, body, 'self')
  const leaked = [...resource.fields.keys()].filter((field) => {
    const name = nameIn(contract, resource, field, eventVersion(contract))
    const value =
      (name !== undefined && isObject(whole) ? own(whole, name) : null) ?? memberOf(contract, body, `self.${field}`)
    return !atMost.has(field) && (value ?? null) !== null
  })
  return [
    verdictIf(
      claim,
      leaked.length === 0,
      `no ${leaked.join(' or ')}, which no endpoint shows to this receiver`,
      showValue(body),
    ),
  ]
}

export function judgeSignature(contract: Contract, delivery: Delivery, secret: string | undefined): Verdict[] {
  const signature = ifStated(contract.events.signature)
  if (!signature || signature.kind === 'none' || secret === undefined) return []
  const claim = { check: 'wrong_signature', subject: signature.kind, at: contract.parts.events.at } as const
  if (signature.kind === 'Standard Webhooks') return [verdictOn(claim, standardDeparture(delivery, secret))]
  const [expected, sent] = [
    createHmac('sha256', secret).update(delivery.body).digest('hex'),
    headerOf(delivery, signature.header),
  ]
  return [verdictIf(claim, sent?.toLowerCase() === expected, `${signature.header}: ${expected}`, showValue(sent))]
}

function standardDeparture(delivery: Delivery, secret: string): Departure | undefined {
  const [id, timestamp, sent] = ['id', 'timestamp', 'signature'].map((name) => headerOf(delivery, `webhook-${name}`))
  if (id === undefined) return { expected: 'the header webhook-id', actual: 'none' }
  if (!/^\d+$/.test(timestamp ?? '') || Math.abs(Number(timestamp) * 1000 - delivery.at) > SIGNATURE_TOLERANCE)
    return { expected: 'webhook-timestamp to be the present time, in seconds', actual: showValue(timestamp) }
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64')
  const expected = `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(delivery.body).digest('base64')}`
  return sent?.split(' ').includes(expected)
    ? undefined
    : { expected: `webhook-signature: ${expected}`, actual: showValue(sent) }
}
