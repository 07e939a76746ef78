import type { IncomingMessage } from 'node:http'
import { showSize } from '../base/quantity.js'
import type { Contract } from '../model/contract.js'
import { responseFor } from '../model/declared.js'
import { nameOf } from '../model/endpoints.js'
import { ifStated } from '../model/open.js'
import { eventVersion, memberOf, readMessage } from '../verify/events/message.js'
import { judgeSchema } from '../verify/exchange/judge-declared.js'
import { judgeRecord } from '../verify/exchange/judge-record.js'
import { jsonOf } from '../verify/exchange/message.js'
import { departureFrom } from '../verify/exchange/templates.js'
import { showValue, type Verdict, verdictOn } from '../verify/exchange/verdict.js'
import { EventStreamParser, type StreamEvent } from '../wire/event-stream.js'
import { contentFor } from '../wire/media-type.js'
import type { Destination } from './destination.js'
import type { Inspection } from './inspection.js'

type EventJudge = (event: StreamEvent) => Promise<Verdict[]>

/** How to judge each server-sent event of a reply: by part 6, or by OpenAPI's `itemSchema`. */
export function eventJudgeFor(
  contract: Contract,
  { match }: Destination,
  reply: IncomingMessage,
): EventJudge | undefined {
  if (match.kind !== 'found' || match.value.kind === 'token' || reply.headers['content-encoding']) return undefined
  if (match.value.kind === 'stream') return (event) => judgeStated(contract, event)
  const { endpoint } = match.value
  const response = endpoint.declared && responseFor(endpoint.declared, reply.statusCode ?? 200)
  const content = response && contentFor(response.content, 'text/event-stream')
  const schema = content?.itemSchema
  const claim = { check: 'reply_off_schema', subject: `event of ${nameOf(endpoint)}`, at: content?.at } as const
  return schema && (async (event) => judgeSchema(claim, schema, { ...event }))
}

async function judgeStated(contract: Contract, { id, event, data }: StreamEvent): Promise<Verdict[]> {
  const { rules, body: stated, stream } = contract.events
  const body = jsonOf({ body: Buffer.from(data) })
  const { type } = readMessage(contract, body, { id, type: event })
  const listed = rules.filter((rule) => rule.type === type)
  if (rules.length > 0 && listed.length === 0) {
    const claim = { check: 'event_unexpected', subject: 'the stream', at: stream?.at } as const
    return [verdictOn(claim, { expected: 'an event that part 6 lists', actual: showValue(type) })]
  }
  const template = ifStated(stated)
  if (!template) return []
  const claim = { check: 'wrong_event_body', subject: type ?? 'the stream', at: template.at } as const
  const form = await departureFrom(contract, template, body, { bindings: {}, free: ['event', 'self', 'old'] })
  const [resource = '', ...others] = new Set(
    listed.flatMap(({ when }) => ifStated(when) ?? []).map((on) => on.resource),
  )
  const [shape, self] = [contract.shapes.get(resource), memberOf(contract, body, 'self')]
  const showing = { version: eventVersion(contract), first: false }
  const isKnown = shape && self !== undefined && others.length === 0
  return [verdictOn(claim, form), ...(isKnown ? judgeRecord(contract, shape, self, showing) : [])]
}

/** Checks events as they pass, keeping none. Resolves when the stream has ended and the last one is judged. */
export function watchEvents(
  reply: IncomingMessage,
  judge: EventJudge,
  inspection: Inspection,
  ceiling: number,
  onJudged: () => void,
): Promise<void> {
  const parser = new EventStreamParser()
  let unfinished = 0
  let judging = Promise.resolve()
  const judgeAll = async (events: readonly StreamEvent[]): Promise<void> => {
    for (const event of events)
      inspection.record(await judge(event), { status: 200, headers: {}, body: Buffer.from(event.data) })
    onJudged()
  }
  const take = (chunk: Buffer): void => {
    const events = parser.push(chunk)
    unfinished = events.length > 0 ? 0 : unfinished + chunk.length
    if (events.length > 0) judging = judging.then(() => inspection.attempt(() => judgeAll(events)))
    if (unfinished <= ceiling) return
    reply.off('data', take)
    inspection.unchecked.add(`the rest of a stream, after an event larger than ${showSize(ceiling)}`)
  }
  return new Promise((resolve) => reply.on('data', take).on('close', () => resolve(judging)))
}
