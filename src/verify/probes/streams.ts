import { preciseNow } from '../../base/clock.js'
import { eachScheme } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { OPEN } from '../../model/open.js'
import { isSettled } from '../../model/parts.js'
import { type Audit, type Due, dueBy, type Listener } from '../events/audit.js'
import { type Message, readMessage } from '../events/message.js'
import { ErrorReply, judgeError } from '../exchange/judge-error.js'
import { headerOf, jsonOf } from '../exchange/message.js'
import { type Claim, showReply, showValue, verdictIf, verdictOn } from '../exchange/verdict.js'
import { Stream } from '../http/stream.js'
import type { Actor } from '../oracle/actor.js'
import type { Raised } from '../oracle/raise.js'
import type { Sight } from '../oracle/sight.js'
import type { ProbeContext } from '../run/probe-context.js'
import type { Run } from '../run/run.js'
import { Skip } from '../skip.js'

const PATIENCE = 4000
const RESUMED = 3

export function streamClaim({ events: { stream } }: Contract, what: string): Claim {
  return { check: 'wrong_stream', subject: `${what} ${stream?.path}`, at: stream?.at }
}

/** The stream as an endpoint that admits any known caller, so that it is asked like the others. */
function asEndpoint(contract: Contract): Endpoint {
  const { events, authentication, endpoints, errors, limits } = contract
  const requirements = eachScheme(authentication.schemes)
  const access = { anyone: requirements.length === 0, requirements, roles: [] }
  const wire = {
    method: 'GET',
    path: events.stream?.path ?? '',
    does: OPEN,
    request: { kind: 'none' },
    declared: undefined,
    lead: 'tables',
  } as const
  const model = endpoints[0] as Endpoint
  const settings = { ...model.settings, acrossTenants: false }
  return { ...model, ...wire, settings, tenantParameter: undefined, access, errors, limits }
}

async function connect(
  context: ProbeContext,
  caller: Actor | undefined,
  headers: Record<string, string> = {},
): Promise<Stream> {
  const { transport, callerPool } = context.run
  const place = context.contract.authentication.accounts?.tenantIn
  const outgoing = await context.outgoing({
    ...callerPool.call(asEndpoint(context.contract), caller),
    query: place?.in === 'path' && caller?.tenant !== undefined ? [[place.name, caller.tenant]] : undefined,
    headers: { accept: 'text/event-stream', ...headers },
  })
  await transport.pace(outgoing)
  context.steps.push(outgoing)
  return Stream.open(transport.client, transport.dress(outgoing))
}

/** One caller's connection to the stream, kept open while the other checks write. */
export class Follower implements Listener {
  readonly channel = 'the stream'
  readonly since = preciseNow()
  readonly #messages: Message[] = []

  private constructor(
    private readonly contract: Contract,
    readonly caller: Actor | undefined,
    readonly stream: Stream,
  ) {}

  static async open(context: ProbeContext, caller: Actor | undefined): Promise<Follower> {
    const { contract, run } = context
    if (!caller && contract.authentication.schemes.length > 0)
      throw new Skip('it needs a credential: give --callers or -H')
    if (caller && !run.callerPool.admits(asEndpoint(contract), caller)) throw new Skip(`${caller.id} has no way in`)
    const stream = await connect(context, caller)
    const { reply } = stream
    if (stream.hasEnded && (!reply || reply.status === 429)) throw new Skip('the stream could not be opened')
    const isStream =
      !reply || (reply.status === 200 && (headerOf(reply, 'content-type') ?? '').startsWith('text/event-stream'))
    if (reply)
      context.note(verdictIf(streamClaim(contract, 'opening'), isStream, '200, as text/event-stream', showReply(reply)))
    if (!isStream) throw new Skip('the stream could not be opened')
    return new Follower(contract, caller, stream)
  }

  get name(): string {
    return `the stream of ${this.caller?.id ?? 'verify'}`
  }

  messages(): readonly Message[] {
    for (const { id, event, data } of this.stream.events.slice(this.#messages.length))
      this.#messages.push(readMessage(this.contract, jsonOf({ body: Buffer.from(data) }), { id, type: event }))
    return this.#messages
  }

  sight({ audience }: Raised): Sight | undefined {
    return audience.get(this.caller)
  }

  due(event: Raised): Due {
    const { forecast } = event
    const due = dueBy(this.sight(event))
    // A service may end a connection, and then owes it nothing more.
    const isCutOff =
      this.stream.hasEnded && forecast.situation.span.received > (this.stream.events.at(-1)?.at ?? 0) - 1000
    return due === 'yes' && isCutOff ? 'maybe' : due
  }
}

export async function knockWithoutCredential(context: ProbeContext): Promise<void> {
  const { contract } = context
  if (contract.authentication.schemes.length === 0 || !isSettled(contract.parts.authentication)) return
  const stream = await connect(context, undefined)
  stream.close()
  const { reply } = stream
  if (!reply || reply.status === 429) return
  const refusal = {
    check: 'credential_ignored',
    subject: `GET ${contract.events.stream?.path}`,
    at: contract.events.stream?.at,
    error: 'unauthenticated',
    why: 'it has no credential',
  } as const
  context.note(verdictIf(refusal, reply.status >= 300, 'a refusal, as it has no credential', showReply(reply)))
  if (reply.status >= 400)
    for (const verdict of (await judgeError(new ErrorReply(contract, contract.errors, reply), [refusal])).verdicts)
      context.note(verdict)
}

/** Checks that each event on a stream has an id and a type, and that none comes before that of an earlier write. */
export function judgeStream(
  context: ProbeContext,
  follower: Follower,
  { matched, identified }: Audit<Run['raised'][number]>,
): void {
  const claim = (what: string): Claim => streamClaim(context.contract, what)
  const { events } = follower.stream
  if (events.length === 0) return
  const bare = events.find(({ id, event }) => id === undefined || event === undefined)
  context.note(verdictIf(claim('id and event of'), !bare, 'an id and an event field', showValue(bare?.data)))
  context.run.tally.skip(claim('order of'), 'no event said which record it is about: state that in Event body')
  let latest: Raised | undefined
  for (const [event, { body }] of matched) {
    if (!identified.has(event)) continue
    const { span } = event.forecast.situation
    // Two events that look the same may have been matched either way round.
    const isTwin = latest && latest.self.key === event.self.key && latest.rule.type === event.rule.type
    const isLate =
      latest &&
      !isTwin &&
      span.received < latest.forecast.situation.span.sent &&
      isDistinct(event, matched) &&
      isDistinct(latest, matched)
    context.run.tally.record(
      verdictOn(
        claim('order of'),
        isLate
          ? {
              expected: 'events in the order of their writes',
              actual: `${showValue(body)} after a later ${latest?.rule.type}`,
            }
          : undefined,
      ),
      event,
    )
    if (!latest || span.sent > latest.forecast.situation.span.sent) latest = event
  }
}

const isDistinct = (event: Raised, matched: ReadonlyMap<Raised, Message>): boolean =>
  [...matched.keys()].every(
    (other) => other === event || other.self.key !== event.self.key || other.rule.type !== event.rule.type,
  )

/** Checks that the stream resumes from a few events back, and that a new connection gets no old event. */
export async function resume(context: ProbeContext, follower: Follower): Promise<void> {
  const { contract } = context
  const known = [...follower.stream.events]
  const last = lastEventsOf(follower)
  const fresh = await connect(context, follower.caller)
  try {
    await expectResumed(context, follower, last, streamClaim(contract, 'resuming'))
    const { firstId, events } = follower.stream
    if (firstId !== undefined) {
      const start = { from: { id: firstId, at: follower.since }, rest: idsOf(events.slice(0, RESUMED)) }
      await context.attempt(streamClaim(contract, 'resuming at the start of'), () =>
        expectResumed(context, follower, start, streamClaim(contract, 'resuming at the start of')),
      )
    }
    if (fresh.reply?.status === 429) return
    const old = fresh.events.find(({ id }) => known.some((event) => event.id === id))
    context.note(
      verdictIf(
        streamClaim(contract, 'the start of'),
        !old,
        'no event from before the connection',
        showValue(old?.data),
      ),
    )
  } finally {
    fresh.close()
  }
}

/**
 * Checks that the stream still resumes halfway through `Events kept`. Expiry is not checked, since nothing says that a
 * service must drop the events afterwards.
 */
export async function resumeLate(context: ProbeContext, follower: Follower): Promise<void> {
  const kept = context.contract.limits.eventsKept
  if (!kept) return
  const claim = { check: 'event_forgotten', subject: 'Events kept', at: kept.at } as const
  await context.attempt(claim, async () => {
    if (context.run.tally.hasFinding(streamClaim(context.contract, 'resuming')))
      throw new Skip('the stream does not resume at all')
    const last = lastEventsOf(follower)
    const time = last.from.at + kept.value / 2
    context.requirePause(time - preciseNow())
    await context.pauseUntil(time)
    await expectResumed(context, follower, last, claim)
  })
}

interface LastEvents {
  readonly from: { readonly id: string; readonly at: number }
  /** The ids of those after it. */
  readonly rest: readonly (string | null)[]
}

const idsOf = (events: Stream['events']): (string | null)[] => events.map(({ id }) => id ?? null)

function lastEventsOf({ stream }: Follower): LastEvents {
  const [from, ...rest] = stream.events.slice(-RESUMED - 1)
  if (from?.id === undefined || rest.length === 0) throw new Skip('too few events came to resume among them')
  return { from: { id: from.id, at: from.at }, rest: idsOf(rest) }
}

async function expectResumed(
  context: ProbeContext,
  { caller }: Follower,
  { from, rest }: LastEvents,
  claim: Claim,
): Promise<void> {
  const { contract, run } = context
  const kept = contract.limits.eventsKept?.value ?? Number.POSITIVE_INFINITY
  const resumed = await connect(context, caller, { 'last-event-id': from.id })
  // The service looks the events up as the connection opens, however long they then take to come.
  const age = preciseNow() - from.at
  try {
    if (age > kept * 0.8) throw new Skip('the events may no longer be kept')
    const giveUp = preciseNow() + PATIENCE
    while (resumed.events.length < rest.length && !resumed.hasEnded && preciseNow() < giveUp)
      await run.transport.wait(20)
    await run.transport.wait(100)
    if (resumed.reply?.status === 429) throw new Skip('the service answered "rate limited"')
    const actual = idsOf(resumed.events.slice(0, rest.length))
    context.note(verdictIf(claim, String(rest) === String(actual), `the events ${showValue(rest)}`, showValue(actual)))
  } finally {
    resumed.close()
  }
}
