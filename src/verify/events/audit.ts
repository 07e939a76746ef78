import { canonicalJson } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { handledMovesOf } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { type Claim, showValue, type Verdict, verdictOn } from '../exchange/verdict.js'
import { type Entry, idOf, type Ledger } from '../oracle/ledger.js'
import type { Raised } from '../oracle/raise.js'
import type { Sight } from '../oracle/sight.js'
import { mayComeAnyTime } from '../oracle/untimed-moves.js'
import { judgeEvent, judgeNarrowed } from './judge-event.js'
import { identitiesOf, type Message } from './message.js'

/** Whether an event is for a listener. `hidden`: its record is not the listener's to see. */
export type Due = 'yes' | 'maybe' | 'unasked' | 'hidden'

/** A subscription or a connection to the stream. */
export interface Listener {
  readonly channel: 'webhooks' | 'the stream'
  /** Its name in reports, such as `the stream of north-admin`. */
  readonly name: string
  /** When it began to listen. It must get the events of writes that were sent after this time. */
  readonly since: number
  messages(): readonly Message[]
  due(event: Raised): Due
  /** What it may be given of the event's record, if that can be less than all. */
  sight(event: Raised): Sight | undefined
}

/** Whether an event is due, given what its receiver may see. It is owed only to one that may surely read it all. */
export const dueBy = (sight: Sight | undefined): Due =>
  !sight || sight.isWhole ? 'yes' : sight.atMost.size === 0 ? 'hidden' : 'maybe'

/** A verdict, with the event that it is about if that is known. */
export interface EventVerdict<Event extends Raised> {
  readonly verdict: Verdict
  readonly event?: Event
}

/** Matches what one listener has received with what the writes of the run must have raised. */
export class Audit<Event extends Raised> {
  readonly findings: EventVerdict<Event>[] = []
  /** The message that each event was matched with, in order of arrival. */
  readonly matched = new Map<Event, Message>()
  /** The matched events whose message identifies the record. Any other may be matched with another's message. */
  readonly identified = new Set<Event>()
  readonly #fingerprints = new Set<string>()
  #read = 0

  constructor(
    private readonly contract: Contract,
    private readonly ledger: Ledger,
    private readonly raised: readonly Event[],
    readonly listener: Listener,
  ) {}

  #claim(check: Claim['check'], type: string | undefined): Claim {
    const at = this.contract.events.rules.find((rule) => rule.type === type)?.at ?? this.contract.parts.events.at
    return { check, subject: `${type ?? 'an event'} on ${this.listener.channel}`, at }
  }

  get missing(): Event[] {
    const { listener, matched } = this
    return this.raised.filter(
      (event) =>
        event.isSure &&
        !matched.has(event) &&
        event.forecast.situation.span.sent > listener.since &&
        listener.due(event) === 'yes',
    )
  }

  /** Takes in the messages that have come since the last time, and says whether there were any. */
  async catchUp(): Promise<boolean> {
    const fresh = this.listener.messages().slice(this.#read)
    if (fresh.length === 0) return false
    this.#read += fresh.length
    const identities = identitiesOf(this.contract)
    const index = <T>(items: readonly T[], entryOf: (item: T) => Entry): Map<string, T[]> => {
      const byKey = new Map<string, T[]>()
      for (const item of items) {
        const { resource, fields } = entryOf(item)
        remember(byKey, `${resource.name} ${identities.get(resource)?.ofRecord(fields)}`, () => []).push(item)
      }
      return byKey
    }
    const [events, entries] = [
      index(this.raised, ({ self }) => self),
      index(this.ledger.everything(), (entry) => entry),
    ]
    for (const message of fresh) {
      const keys = [...identities]
        .filter(([{ name }]) => this.#mayBeAbout(message, name))
        .map(([{ name }, identity]) => ({ key: `${name} ${identity.ofBody(message.body)}`, identity }))
      const candidates = keys
        .flatMap(({ key }) => events.get(key) ?? [])
        .filter(({ rule }) => (message.type ?? rule.type) === rule.type)
      const records = keys.flatMap(({ key, identity }) => (identity.isTelling ? (entries.get(key) ?? []) : []))
      await this.#take(message, candidates, records)
    }
    return true
  }

  #mayBeAbout({ type }: Message, resource: string): boolean {
    const rules = this.contract.events.rules.filter((rule) => rule.type === type)
    return (
      rules.length === 0 ||
      rules.some(({ when }) => !Array.isArray(when) || when.some((trigger) => trigger.resource === resource))
    )
  }

  async #take(message: Message, candidates: readonly Event[], records: readonly Entry[]): Promise<void> {
    const { contract, listener } = this
    // A delivery may be repeated; the stream has each event once.
    const fingerprint = canonicalJson([message.id ?? null, message.body ?? null])
    const isRepeat = message.id !== undefined && this.#fingerprints.has(fingerprint)
    this.#fingerprints.add(fingerprint)
    if (isRepeat && listener.channel === 'webhooks') return
    const waiting = candidates.filter((event) => !this.matched.has(event))
    const rank = (event: Event): number =>
      ['yes', 'maybe', 'unasked', 'hidden'].indexOf(listener.due(event)) * 2 + Number(!event.isSure)
    let best: { event: Event; verdicts: Verdict[] } | undefined
    for (const event of waiting.toSorted((a, b) => rank(a) - rank(b))) {
      const sight = listener.sight(event)
      const verdicts =
        sight && !sight.isWhole
          ? judgeNarrowed(contract, this.#claim('event_leaked', event.rule.type), event, message, sight)
          : await judgeEvent(contract, event, message)
      const isRight = verdicts.every(({ departure }) => !departure)
      if (!best || isRight) best = { event, verdicts }
      if (isRight) break
    }
    const isWrong = best?.verdicts.some(({ departure }) => departure)
    // Anything may have happened to a record that was lost, and a handler may raise what it likes.
    const isFree =
      records.length === 0 ||
      mayComeAnyTime(contract, message.type) ||
      // Its id may not yet have been known when it was written, so no event was expected under that.
      records.some(({ isOfEffect, resource }) => isOfEffect && resource.id.serverSets !== undefined) ||
      records.some(({ lifecycle, born }) => lifecycle === 'lost' || born.sent < listener.since)
    if (best && !(isWrong && records.length === 0)) {
      this.#match(best.event, message, isFree && isWrong ? [] : best.verdicts, records.length > 0)
      // A message that does not fit may be that of a write which the oracle did not follow.
      if (isFree && isWrong) this.identified.delete(best.event)
      return
    }
    const mayRepeat = message.id === undefined && listener.channel === 'webhooks' && candidates.length > 0
    const isHandled =
      contract.endpoints.some(({ handler }) => handler !== undefined) || handledMovesOf(contract).length > 0
    if (isFree || mayRepeat || isHandled) return
    const expected = candidates.length > 0 ? 'one event for one write' : 'no event, as no write raises it'
    const verdict = verdictOn(this.#claim('event_unexpected', message.type), {
      expected,
      actual: `${showValue(message.body)} on ${listener.name}`,
    })
    this.findings.push({ verdict, event: candidates.at(-1) })
  }

  #match(event: Event, message: Message, verdicts: readonly Verdict[], isOurs: boolean): void {
    const { listener } = this
    const { type } = event.rule
    const due = listener.due(event)
    this.matched.set(event, message)
    if (isOurs) this.identified.add(event)
    const actual = `${showValue(message.body)} on ${listener.name}`
    const wrong = (check: Claim['check'], expected: string): Verdict[] =>
      isOurs ? [verdictOn(this.#claim(check, type), { expected, actual })] : []
    const judged =
      due === 'hidden'
        ? wrong('event_leaked', `no event, as the ${event.self.resource.name} is not theirs to see`)
        : due === 'unasked'
          ? wrong('event_unexpected', 'no event, as none was asked for')
          : [verdictOn(this.#claim('event_missing', type)), ...verdicts]
    this.findings.push(...judged.map((verdict) => ({ verdict, event })))
  }

  /** Records a failure for each event in `missing`, and a pass for each event that rightly did not arrive. */
  conclude(missing: readonly Event[]): void {
    for (const event of missing) {
      const expected = `${event.rule.type} for the ${event.self.resource.name} ${showValue(idOf(event.self))} on ${this.listener.name}`
      this.findings.push({
        event,
        verdict: verdictOn(this.#claim('event_missing', event.rule.type), { expected, actual: 'no such event' }),
      })
    }
    for (const event of this.raised) {
      const due = this.listener.due(event)
      if (this.matched.has(event) || (due !== 'hidden' && due !== 'unasked')) continue
      this.findings.push({
        event,
        verdict: verdictOn(this.#claim(due === 'hidden' ? 'event_leaked' : 'event_unexpected', event.rule.type)),
      })
    }
  }
}
