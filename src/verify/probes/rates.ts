import { preciseNow } from '../../base/clock.js'
import { showDuration } from '../../base/quantity.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import type { Rate } from '../../model/limits.js'
import { ifStated } from '../../model/open.js'
import { judgeReply } from '../exchange/judge-reply.js'
import { isRead, isSuccess } from '../exchange/message.js'
import { type Claim, showReply, verdictIf, verdictOn } from '../exchange/verdict.js'
import { isLoopback } from '../http/client.js'
import type { Actor } from '../oracle/actor.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee, read } from '../run/setup-context.js'
import type { Sent } from '../run/transport.js'
import { claimAddress } from '../safety/claim.js'
import { checkable } from '../setup/endpoints.js'
import { Skip, unlessSkipped } from '../skip.js'
import { isPredictable, openCall, prepared } from './calls.js'
import type { Probe } from './probe.js'
import { RateCounts, sharesCount } from './rate-counts.js'

const MOST_READS = 5000
const MOST_WRITES = 150
const AT_ONCE = 24
const LONGEST_IDLE = 11_000

/**
 * A probe for each `Rate` row. It checks that the whole rate is admitted after an idle window, that more than twice as
 * much never is, and that callers with a count of their own are not refused.
 */
export function rateProbes(contract: Contract): Probe[] {
  const rates = new Set(contract.endpoints.flatMap(({ limits }) => limits.rates))
  const counts = new RateCounts([...rates])
  return [...rates]
    .sort((a, b) => a.window - b.window || a.count - b.count)
    .map((rate) => {
      const cost = (endpoint: Endpoint): number =>
        endpoint.limits.rates.length * 10 +
        Number(!isRead(endpoint)) * 5 +
        Number(ifStated(endpoint.does)?.kind !== 'read')
      const endpoints = checkable(contract)
        .filter(({ limits }) => limits.rates.includes(rate))
        .sort((a, b) => cost(a) - cost(b))
      const subject = `${rate.count} per ${showDuration(rate.window)} per ${rate.per}${contract.limits.rates.includes(rate) ? '' : ` on ${endpoints.map(nameOf).join(', ')}`}`
      const claim = { check: 'rate_not_enforced', subject, at: rate.at } as const
      const run = (context: ProbeContext): Promise<void> =>
        exceed(context, counts, rate, endpoints, claim).finally(() => counts.leave(context))
      return { claim, endpoint: endpoints[0], resources: 'all', run }
    })
}

async function callFor(context: ProbeContext, endpoint: Endpoint, caller: Actor | undefined): Promise<Call> {
  const call = isPredictable(context, endpoint)
    ? await prepared(context, endpoint, { caller }, 4)
    : { ...(await openCall(context, endpoint)), ...context.run.callerPool.wayFor(endpoint, caller) }
  // Read the record back now, since a read in the burst would be counted too.
  await claimAddress(context, call)
  return call
}

/** Who uses up a rate and with which calls, and who must be spared. */
interface Trial {
  readonly caller: Actor | undefined
  readonly calls: readonly Call[]
  readonly bystander?: Actor
  readonly aside?: Call
}

/**
 * Chooses the callers and calls that test a rate. It runs beside another rate probe if enough callers are free, and
 * otherwise waits for it.
 */
async function trialFor(
  context: ProbeContext,
  counts: RateCounts,
  rate: Rate,
  endpoint: Endpoint,
  total: number,
): Promise<Trial> {
  const { callerPool } = context.run
  const admitted = callerPool.actors.filter((actor) => callerPool.admits(endpoint, actor))
  // A count that is wrongly shared is likeliest to be shared within a tenant.
  const bystanderAmong = (actors: readonly Actor[], caller: Actor | undefined): Actor | undefined =>
    actors
      .toSorted((a, b) => Number(b.tenant === caller?.tenant) - Number(a.tenant === caller?.tenant))
      .find(
        (actor) =>
          !sharesCount(rate, actor, caller) &&
          endpoint.limits.rates.every(
            (other) => other === rate || !sharesCount(other, actor, caller) || other.count > total,
          ),
      )
  const prepare = async (caller: Actor | undefined, bystander: Actor | undefined): Promise<Trial> => ({
    caller,
    calls: await callsFor(context, endpoint, rate, caller, total),
    bystander,
    aside: bystander && (await unlessSkipped(() => callFor(context, endpoint, bystander))),
  })
  // Best is a caller with a bystander in its tenant, and then one that has been idle, who need not be waited for.
  const { pacer } = context.run.transport
  const isAlone = (actor: Actor): number => Number(bystanderAmong(admitted, actor)?.tenant !== actor.tenant)
  const [usual = callerPool.callerFor(endpoint)] = admitted.toSorted(
    (a, b) => isAlone(a) - isAlone(b) || pacer.untilIdle(rate, a) - pacer.untilIdle(rate, b),
  )
  await counts.join(context)
  if (counts.isInUse) {
    const free = counts.free(admitted)
    const [caller, bystander] = [free[0], bystanderAmong(free, free[0])]
    const trial = caller && bystander && (await unlessSkipped(() => prepare(caller, bystander)))
    if (trial?.aside) return trial
    await counts.untilUnused(context)
  }
  return prepare(usual, bystanderAmong(admitted, usual))
}

async function exceed(
  context: ProbeContext,
  counts: RateCounts,
  rate: Rate,
  endpoints: readonly Endpoint[],
  claim: Claim,
): Promise<void> {
  const { callerPool, transport, options } = context.run
  if (!isLoopback(transport.client.base) && !options.testLimits)
    throw new Skip('away from loopback, exceeding a rate needs --test-limits')
  const admittedTo = (one: Endpoint): Actor[] => callerPool.actors.filter((actor) => callerPool.admits(one, actor))
  const endpoint = endpoints.find((one) => admittedTo(one).length > 0 || ifStated(one.access)?.anyone)
  if (!endpoint) throw new Skip('no caller is admitted to an endpoint that it applies to')
  const total = 2 * rate.count + Math.ceil(rate.count / 5)
  if (total > (isRead(endpoint) ? MOST_READS : MOST_WRITES))
    throw new Skip(`it needs ${total} requests within one window`)
  const { caller, calls, bystander, aside } = await trialFor(context, counts, rate, endpoint, total)
  const callers = [caller, ...(aside ? [bystander] : [])]
  counts.use(context, callers)

  const untilIdle = (count: number): number =>
    Math.max(
      ...endpoint.limits.rates.flatMap((one) =>
        callers.map((actor) =>
          actor === caller && (one === rate || one.window <= rate.window)
            ? transport.pacer.untilIdle(one, actor)
            : transport.pacer.wait(one, actor, actor === caller ? count : 1),
        ),
      ),
    )
  const idle = async (count: number, pause: (wait: number) => Promise<void>): Promise<boolean> => {
    // Meanwhile another check may have needed one of these callers to set its records up.
    for (let wait = untilIdle(count); wait > 0; wait = untilIdle(count)) {
      if (wait > Math.min(LONGEST_IDLE, transport.timeLeft - 2000)) return false
      await pause(wait)
    }
    return endpoint.limits.rates.every(
      (one) => one === rate || (one.count > count && (one.window <= rate.window || one.count > 10 * count)),
    )
  }
  const isIdle = await idle(rate.count, (wait) => context.pauseUntil(preciseNow() + wait))
  const first = await burst(context, calls.slice(0, rate.count))
  const rest = await burst(context, calls.slice(rate.count))
  const spared = aside && isIdle ? await burst(context, [aside]) : []
  const all = [...first, ...rest]
  await settleWrites(context, [...calls, ...(aside ? [aside] : [])], [...all, ...spared])

  const tight = { ...claim, check: 'rate_too_tight' } as const
  const refused = first.filter((sent) => transport.isThrottled(sent)).length
  context.steps.push(all[0] as Sent)
  if (isIdle)
    context.note(
      verdictIf(tight, refused === 0, `${rate.count} requests at once to be admitted`, `${refused} refused`),
      endpoint,
    )
  else context.run.tally.skip(tight, 'the service could not be left idle for a whole window')
  for (const sent of spared)
    context.note(
      verdictIf(
        tight,
        !transport.isThrottled(sent),
        `${bystander?.id} to have a count of its own`,
        showReply(sent.reply),
      ),
      endpoint,
    )

  const most = mostWithin(
    all.filter(({ reply }) => isSuccess(reply)),
    rate.window,
  )
  const throttled = all.findLast((sent) => transport.isThrottled(sent))
  if (most > 2 * rate.count)
    return context.note(
      verdictOn(claim, {
        expected: `at most ${2 * rate.count} to be admitted within ${showDuration(rate.window)}`,
        actual: `${most}`,
      }),
      endpoint,
    )
  if (!throttled) throw new Skip(`only ${most} requests could be made within one window, which the rate allows`)
  context.note(verdictOn(claim), endpoint)
  context.steps.push(throttled)
  const call = calls[all.indexOf(throttled)] as Call
  for (const verdict of (await judgeReply(context.contract, await read(context, call), throttled.reply)).verdicts)
    context.note(verdict, endpoint)
  if (!isRead(endpoint) || rate.window > 3000) return
  // Send this read without the locks. Waiting for them would give the service longer than a window to recover.
  const [again] = await context.withoutTurn(async () =>
    (await idle(1, (wait) => transport.wait(wait))) ? burst(context, [call]) : [],
  )
  if (again)
    context.note(
      verdictIf(
        tight,
        !transport.isThrottled(again),
        'a request to be admitted after an idle window',
        showReply(again.reply),
      ),
      endpoint,
    )
}

/**
 * The calls that use up a rate. Reads are spread over all the callers and schemes that share the count, since a service
 * might wrongly count them separately.
 */
async function callsFor(
  context: ProbeContext,
  endpoint: Endpoint,
  rate: Rate,
  caller: Actor | undefined,
  total: number,
): Promise<Call[]> {
  const { callerPool } = context.run
  const calls: Call[] = []
  if (!isRead(endpoint)) {
    while (calls.length < total) calls.push(await callFor(context, endpoint, caller))
    return calls
  }
  const base = await callFor(context, endpoint, caller)
  for (const actor of callerPool.actors.filter(
    (one) => callerPool.admits(endpoint, one) && sharesCount(rate, one, caller),
  )) {
    for (const call of callerPool
      .waysIn(endpoint, actor)
      .map((requirement) => ({ ...base, caller: actor, requirement })))
      if (
        (await foresee(context, call)).requiredRefusals.length === 0 &&
        (await unlessSkipped(() => context.outgoing(call)))
      )
        calls.push(call)
  }
  return Array.from({ length: total }, (_, index) => calls[index % calls.length] ?? base)
}

async function burst(context: ProbeContext, calls: readonly Call[]): Promise<Sent[]> {
  const replies: Sent[] = []
  let next = 0
  const lane = async (): Promise<void> => {
    for (let index = next++; index < calls.length; index = next++)
      replies[index] = await context.transmit(calls[index] as Call, { isUnpaced: true })
  }
  const failure = (await Promise.allSettled(Array.from({ length: AT_ONCE }, lane))).find(
    (result) => result.status === 'rejected',
  )
  if (failure) throw failure.reason
  return replies
}

/** Marks the records that a burst wrote as lost, since the order of the writes is unknown. They are still removed. */
async function settleWrites(context: ProbeContext, calls: readonly Call[], replies: readonly Sent[]): Promise<void> {
  for (const [index, sent] of replies.entries()) {
    if (isRead(sent.request) || !isSuccess(sent.reply)) continue
    const { entries, forecast } = await context.rule(calls[index] as Call, sent, context.ledger)
    for (const entry of entries) context.lose(entry)
    if (!forecast.target) context.made.push(...entries)
  }
}

/** The most requests that were both sent and answered within one window. */
function mostWithin(admitted: readonly Sent[], window: number): number {
  const spans = admitted.map(({ span }) => span)
  return Math.max(
    0,
    ...spans.map(
      ({ sent: start }) => spans.filter(({ sent, received }) => sent >= start && received <= start + window).length,
    ),
  )
}
