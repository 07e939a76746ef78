import { type Json, stringifyJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { Random } from '../../base/random.js'
import { contextFor } from '../../engine/context.js'
import type { Caller } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { isOpen } from '../../model/open.js'
import { accepts } from '../../schema/accepts.js'
import { generate } from '../../schema/generate.js'
import { DAY, startOfDay } from '../../schema/samples/times.js'
import { authenticate } from '../../server/auth/authenticate.js'
import type { Exchange } from '../../server/exchange.js'
import { tell } from '../../server/log.js'
import { decodePathValue } from '../../server/request/path-values.js'
import type { Runtime } from '../../server/runtime.js'
import { parameterNames } from '../../wire/path-template.js'
import { prefixOf } from './collections.js'
import { inTypeOf } from './linker.js'
import { planFor, type Step } from './plan.js'
import { FillRun } from './run.js'

/** The time over which the records were created. It ends at the start of the day, so that a seed gives the same times. */
const PERIOD = 30 * DAY

/** The contract without its events, since records that were there from the start raise none. */
const withoutEvents = memo(
  (contract: Contract): Contract => ({ ...contract, events: { ...contract.events, rules: [] } }),
)

/**
 * Fills a mock's lists. Some lists cannot be known at the start: those of a caller that nobody listed, and those below a
 * path parameter that names no record. Each of these is filled before the first request that could see it.
 */
export class Filler {
  /** The lists that have been filled, or are being filled, by resource, holder and path values. */
  #filled = new Map<string, Promise<void>>()
  #filledAtStart = new Map<string, Promise<void>>()
  /** Each problem is logged once, however many callers meet it. */
  readonly #warned = new Set<string>()
  readonly #end: number

  /** `given` names the resources to leave alone. */
  constructor(
    private readonly runtime: Runtime,
    readonly count: number,
    private readonly seed: number | string,
    private readonly given: ReadonlySet<string>,
  ) {
    this.#end = startOfDay(runtime.service.engine.clock.now())
  }

  /** Fills the lists of these callers. */
  async start(callers: readonly Caller[]): Promise<void> {
    const open = new Map<string, Json>()
    for (const { open: levels, home } of this.#steps) {
      for (const { prefix, parameter, field } of levels.filter((level) => !open.has(level.prefix))) {
        const declared = home?.endpoint.declared?.parameters.find(({ name }) => name === parameter)
        const example = declared?.examples.find(({ value }) => accepts(field.schema, value))?.value
        const making = { random: Random.seeded(`${this.seed} ${prefix}`), now: this.#end, name: parameter }
        open.set(prefix, example ?? generate(field.schema, making))
      }
    }
    for (const caller of callers.length > 0 ? callers : [undefined]) await this.#fill(this.#steps, caller, open)
    this.#filledAtStart = new Map(this.#filled)
  }

  /** Forgets the lists that were filled since the start, whose records a reset removes. */
  reset(): void {
    this.#filled = new Map(this.#filledAtStart)
  }

  /** Fills the lists that this request is the first to reach. */
  async before(exchange: Exchange): Promise<void> {
    const { service } = this.runtime
    const steps = this.#steps.filter((step) => step.isPerTenant || step.isPerCaller || step.open.length > 0)
    const match = steps.length > 0 ? service.routes.match(exchange.method, exchange.path, exchange.search) : undefined
    if (match?.kind !== 'found' || match.value.kind !== 'endpoint') return
    const { access, path } = match.value.endpoint
    exchange.endpoint = match.value.endpoint
    exchange.pathParams = match.params
    // A request that is about to be refused fills nothing.
    const identity = isOpen(access) ? null : await authenticate(service, exchange, access).catch(() => null)
    if (identity === null) return
    const open = new Map(
      parameterNames(path).map((name, index) => [prefixOf(path, index), decodePathValue(match.params.get(name) ?? '')]),
    )
    const isReached = (step: Step): boolean =>
      step.open.every(({ field, prefix }) => inTypeOf(field.schema, open.get(prefix)) !== undefined)
    await this.#fill(steps.filter(isReached), identity?.caller, open)
  }

  get #steps(): readonly Step[] {
    return planFor(this.runtime.service.engine.contract).filter(({ resource }) => !this.given.has(resource.name))
  }

  async #fill(steps: readonly Step[], caller: Caller | undefined, open: ReadonlyMap<string, Json>): Promise<void> {
    const keyOf = ({ resource, isPerTenant, isPerCaller, open: levels }: Step): string =>
      stringifyJson([
        resource.name,
        isPerTenant || isPerCaller ? (caller?.tenant ?? '') : '',
        isPerCaller ? (caller?.id ?? '') : '',
        ...levels.map(({ prefix }) => String(open.get(prefix))),
      ])
    const held = steps.filter(
      ({ isPerTenant, isPerCaller }) => (!isPerTenant || caller?.tenant) && (!isPerCaller || caller),
    )
    const fresh = held.filter((step) => !this.#filled.has(keyOf(step)))
    if (fresh.length > 0) {
      const writing = this.#write(fresh, caller, open, fresh.map(keyOf).join())
      for (const step of fresh) this.#filled.set(keyOf(step), writing)
    }
    await Promise.all(held.map((step) => this.#filled.get(keyOf(step))))
  }

  async #write(
    steps: readonly Step[],
    caller: Caller | undefined,
    open: ReadonlyMap<string, Json>,
    key: string,
  ): Promise<void> {
    const { engine, log } = this.runtime.service
    const plan = planFor(engine.contract)
    const length = PERIOD / plan.length
    const problems = await engine.store.write(async (transaction) => {
      transaction.mayBeSlow()
      const random = Random.seeded(`${this.seed} ${key}`)
      const quiet = { ...engine, contract: withoutEvents(engine.contract), hooks: undefined, random }
      const run = new FillRun(
        { ...contextFor(quiet, transaction, { caller, params: {} }), hiding: 'nowhere' },
        this.count,
      )
      const found: (string | undefined)[] = []
      // Each resource has a part of the period of its own, so that no record is older than its parent.
      for (const step of steps)
        found.push(
          await run.fill(step, open, {
            from: this.#end - PERIOD + Math.floor((plan.indexOf(step) * length) / 1000) * 1000,
            length,
          }),
        )
      await run.finish()
      return found
    })
    for (const problem of problems) {
      if (problem === undefined || this.#warned.has(problem)) continue
      this.#warned.add(problem)
      tell(log, 'warning', `${problem.replace(/\.$/, '')}. To have more, give them with --data.`)
    }
  }
}
