import { preciseNow } from '../../base/clock.js'
import { showDuration } from '../../base/quantity.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Resource } from '../../model/resources.js'
import { judgeSignature } from '../events/judge-event.js'
import { type Claim, showValue, verdictIf } from '../exchange/verdict.js'
import type { Delivery } from '../http/receiver.js'
import type { Actor } from '../oracle/actor.js'
import type { ProbeContext } from '../run/probe-context.js'
import { familiesOf } from '../setup/families.js'
import { Skip, unlessSkipped } from '../skip.js'
import { callRaising, endpointsRaising } from './events.js'
import type { Probe } from './probe.js'
import { Subscription, subscriptionResources } from './subscriptions.js'

const GRACE = 5000
const LONGEST_WATCH = 8000

/**
 * A probe of webhook retries. Its receivers fail in different ways, one of them until the retries run out, and one has
 * its subscription deleted meanwhile.
 */
export function retryProbes(contract: Contract): Probe[] {
  const waits = ifStated(contract.events.retries)
  const [resource] = subscriptionResources(contract)
  const causes = contract.events.rules.flatMap((rule) =>
    (ifStated(rule.when) ?? []).flatMap((trigger) =>
      endpointsRaising(contract, trigger).map((endpoint) => ({ rule, endpoint })),
    ),
  )
  const cause =
    causes.find(({ rule, endpoint }) => !rule.onlyIf && ifStated(endpoint.does)?.kind === 'create') ?? causes[0]
  if (!waits?.length || !resource || !cause) return []
  const run = async (context: ProbeContext): Promise<void> => {
    context.requirePause((waits[0] ?? 0) + 1000)
    const call = await callRaising(context, cause.rule, cause.endpoint, true)
    const watch = new Watch(context, resource, waits, cause.rule.type, call.caller)
    await watch.subscribe()
    await context.perform(call)
    await watch.follow()
  }
  return [{ claim: claimOf(contract, 'after 500'), endpoint: cause.endpoint, resources: [resource.name], run }]
}

const claimOf = ({ parts }: Contract, subject: string): Claim => ({
  check: 'wrong_retry',
  subject,
  at: parts.events.at,
})

/** A subscription whose receiver fails the first event that it gets, a number of times. */
interface Failing {
  readonly subscription: Subscription
  readonly status: number
  readonly failures: number
  readonly attempts: Delivery[]
}

class Watch {
  readonly #failing: Failing[] = []
  #doomed: Failing | undefined
  #redirected: readonly Delivery[] = []

  constructor(
    private readonly context: ProbeContext,
    private readonly resource: Resource,
    private readonly waits: readonly number[],
    private readonly type: string,
    private readonly caller: Actor | undefined,
  ) {}

  async subscribe(): Promise<void> {
    const { context, waits } = this
    const time = Math.min(Math.max(LONGEST_WATCH, waits[0] ?? 0), context.run.transport.timeLeft - GRACE)
    const affordable = waits.filter(
      (_, index) => waits.slice(0, index + 1).reduce((sum, wait) => sum + wait) <= time,
    ).length
    const trap = context.run.receiver?.open()
    this.#redirected = trap?.deliveries ?? []
    const subscribe = async (status: number, failures: number): Promise<Failing> => {
      const attempts: Delivery[] = []
      const answer = (delivery: Delivery): { status: number; location?: string } => {
        // Other checks raise events meanwhile, and those are accepted.
        const isSame = !attempts[0] || isSameEvent(attempts[0], delivery)
        return isSame && attempts.push(delivery) <= failures ? { status, location: trap?.url } : { status: 200 }
      }
      return {
        subscription: await Subscription.make(context, this.resource, {
          caller: this.caller,
          types: [this.type],
          answer,
        }),
        status,
        failures,
        attempts,
      }
    }
    this.#failing.push(
      await subscribe(500, affordable === waits.length ? Number.POSITIVE_INFINITY : Math.max(1, affordable)),
    )
    for (const status of [404, 307]) await unlessSkipped(async () => this.#failing.push(await subscribe(status, 1)))
    this.#doomed = await unlessSkipped(() => subscribe(500, Number.POSITIVE_INFINITY))
  }

  async follow(): Promise<void> {
    const { context, waits } = this
    const { contract, run } = context
    const all = [...this.#failing, ...(this.#doomed ? [this.#doomed] : [])]
    const giveUp = preciseNow() + GRACE
    while (all.some(({ attempts }) => attempts.length === 0) && preciseNow() < giveUp) await run.transport.wait(10)
    if (this.#failing[0]?.attempts.length === 0) throw new Skip('no first delivery came')
    const ended = (await this.#doomed?.subscription.end(context)) ? preciseNow() : undefined
    // The rest is waiting, which must not hold up the checks of the resource whose event this is.
    context.narrowTo(familiesOf(contract).get(this.resource.name) ?? new Set())
    for (const failing of this.#failing) await this.#judge(failing)
    context.note(
      verdictIf(
        claimOf(contract, 'redirects'),
        this.#redirected.length === 0,
        'no redirect to be followed',
        'a request to its address',
      ),
    )
    const [first] = this.#doomed?.attempts ?? []
    if (ended === undefined || !first || ended > first.at + (waits[0] ?? 0) / 2) return
    await context.pauseUntil(first.at + (waits[0] ?? 0) + 500)
    const count = this.#doomed?.attempts.length
    context.note(
      verdictIf(
        claimOf(contract, 'after deletion'),
        count === 1,
        'no further attempt once the subscription is deleted',
        `${count} attempts`,
      ),
    )
  }

  async #judge({ subscription, status, failures, attempts }: Failing): Promise<void> {
    const { context, waits } = this
    const claim = claimOf(context.contract, `after ${status}`)
    for (const [index, wait] of waits.slice(0, failures).entries()) {
      const before = attempts[index]
      if (!before) return
      await context.pauseUntil(before.at + wait + GRACE, () => attempts.length > index + 1)
      const next = attempts[index + 1]
      const expected = `attempt ${index + 2} about ${showDuration(wait)} after the one before`
      // A service may add jitter, and may round its times.
      const isOnTime = next !== undefined && next.at - before.at >= Math.min(wait * 0.7, wait - 100)
      context.note(
        verdictIf(claim, isOnTime, expected, next ? `it after ${Math.round(next.at - before.at)} ms` : 'none'),
      )
      if (!next) return
      const [id, again] = [before, next].map((delivery) => subscription.read(delivery).id)
      context.note(verdictIf(claim, id === again, `the id ${showValue(id)} again`, showValue(again)))
      for (const verdict of judgeSignature(context.contract, next, subscription.secret)) context.note(verdict)
    }
    if (failures <= waits.length) return
    await context.pauseUntil((attempts[waits.length]?.at ?? 0) + Math.min(waits.at(-1) ?? 0, GRACE) + 500)
    context.note(
      verdictIf(
        claimOf(context.contract, 'the last attempt'),
        attempts.length <= waits.length + 1,
        `${waits.length + 1} attempts`,
        `${attempts.length}`,
      ),
    )
  }
}

const isSameEvent = (first: Delivery, other: Delivery): boolean =>
  first.body.equals(other.body) ||
  (first.headers['webhook-id'] !== undefined && first.headers['webhook-id'] === other.headers['webhook-id'])
