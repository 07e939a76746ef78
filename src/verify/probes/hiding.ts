import { reachOf } from '../../expr/reach.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import type { Resource } from '../../model/resources.js'
import type { Actor } from '../oracle/actor.js'
import { type Evaluable, Evaluator } from '../oracle/evaluator.js'
import type { Forecast } from '../oracle/forecast.js'
import { claimOfRow } from '../oracle/hiding.js'
import { type Entry, existsFor, type Records } from '../oracle/ledger.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { Inputs } from '../setup/inputs.js'
import { mutantsOf } from '../setup/mutants.js'
import { Skip, unlessSkipped } from '../skip.js'
import { population, prepared } from './calls.js'
import type { Probe } from './probe.js'
import { readEverywhere } from './read-back.js'

const MOST_CALLERS = 6
const MOST_MAKERS = 3

/** Probes that make each row of `Visible if` false, and then ask for the record in every way. */
export const hidingProbes = (contract: Contract): Probe[] =>
  resourcesOf(contract).flatMap((resource) =>
    rowsOf(resource).map((row) => ({
      claim: claimOfRow(resource, row),
      resources: [resource.name],
      run: (context) => new RowProbe(context, resource, row).run(),
    })),
  )

const rowsOf = ({ visibleIf }: Resource): Expression[] => visibleIf.flatMap((row) => ifStated(row) ?? [])

/** A record and a caller for whom one row alone decides whether it exists. */
interface Case {
  readonly entry: Entry
  readonly caller: Actor | undefined
  readonly isVisible: boolean
  /** What the row and each of its mutants give. Cases that agree in this test the same thing. */
  readonly kind: string
}

class RowProbe {
  readonly #callers: readonly (Actor | undefined)[]
  readonly #mutants: readonly Evaluable[]
  readonly #tried = new Set<string>()
  #hasHidden = false

  constructor(
    private readonly context: ProbeContext,
    private readonly resource: Resource,
    private readonly row: Expression,
  ) {
    const { actors } = context.run.callerPool
    this.#callers = actors.length > 0 ? actors.slice(0, MOST_CALLERS) : [undefined]
    this.#mutants = mutantsOf(context.contract, row)
  }

  async run(): Promise<void> {
    const { context, resource, row } = this
    const { contract } = context
    for (const caller of this.#callers.slice(0, MOST_MAKERS)) await population(context, resource.name, 2, caller)
    await this.#tryNewCases()
    // A write to the record, or to one that the row reads, may hide or show it.
    for (const name of new Set([resource.name, ...reachOf(contract, row, resource).fetched.keys()])) {
      const actions =
        name === resource.name
          ? (['create', 'update', 'move'] as const)
          : (['create', 'update', 'move', 'delete'] as const)
      for (const endpoint of endpointsFor(contract, name, ...actions)) {
        const last = context.made.findLast((entry) => entry.resource.name === name)
        const target =
          name === resource.name || endpoint.does.kind === 'create' ? undefined : last && context.ledger.current(last)
        const wanted = (forecast: Forecast): Promise<boolean> => this.#givesNewCase(forecast)
        await unlessSkipped(async () =>
          context.send(await prepared(context, endpoint, { target, focus: row, wanted, tries: 12 }, 3)),
        )
        await this.#tryNewCases()
      }
    }
    if (!this.#hasHidden) throw new Skip(`no ${resource.name} and caller were found for which only this row is false`)
  }

  async #givesNewCase({ isAccepted, after, result }: Forecast): Promise<boolean> {
    if (!isAccepted || !result) return false
    const entries = result.resource === this.resource ? [result] : this.#records()
    return (await this.#newCases(entries, after)).length > 0
  }

  #records(): Entry[] {
    const { made, ledger } = this.context
    return made.filter(({ resource }) => resource === this.resource).map((entry) => ledger.current(entry))
  }

  async #newCases(entries: readonly Entry[], ledger: Records): Promise<Case[]> {
    const cases = new Map<string, Case>()
    for (const entry of entries.filter(({ lifecycle }) => lifecycle === 'live')) {
      for (const caller of this.#callers.filter((each) => existsFor(entry, each))) {
        const found = await this.#caseOf(entry, caller, ledger)
        if (found && !this.#tried.has(found.kind)) cases.set(found.kind, found)
      }
    }
    return [...cases.values()]
  }

  async #caseOf(entry: Entry, caller: Actor | undefined, ledger: Records): Promise<Case | undefined> {
    const now = Date.now()
    const evaluator = new Evaluator(this.context.contract, caller, { earliest: now, latest: now })
    const test = async (row: Evaluable): Promise<boolean | undefined> =>
      (await evaluator.holds(row, { self: entry }, ledger)).surely
    for (const other of rowsOf(this.resource)) if (other !== this.row && !(await test(other))) return undefined
    const isVisible = await test(this.row)
    if (isVisible === undefined) return undefined
    const answers = await Promise.all(this.#mutants.map(test))
    return { entry, caller, isVisible, kind: JSON.stringify([isVisible, answers, caller?.roles]) }
  }

  async #tryNewCases(): Promise<void> {
    const { context } = this
    for (const { entry, caller, isVisible, kind } of await this.#newCases(this.#records(), context.ledger)) {
      this.#tried.add(kind)
      await readEverywhere(context, entry, caller)
      if (!isVisible) await this.#nameInWrites(entry, caller)
      this.#hasHidden ||= !isVisible
    }
  }

  /** Sends each request that acts on the hidden record, has it as a parent or refers to it. */
  async #nameInWrites(entry: Entry, caller: Actor | undefined): Promise<void> {
    const { context, resource } = this
    const { contract, ledger, run } = context
    const usable = context.made
      .map((one) => ledger.current(one))
      .filter((one) => one.lifecycle === 'live' && existsFor(one, caller))
    const parents = new Map([...usable, entry].map((one) => [one.resource.name, one]))
    for (const endpoint of predictable(contract)) {
      const own = resourceOf(contract, endpoint)
      const isOnIt = own === resource && !['create', 'list', 'read'].includes(endpoint.does.kind)
      const isBelow = endpoint.does.kind === 'list' && own !== resource && fieldsSelectedBy(endpoint).length > 0
      if (
        !(isOnIt || isBelow || endpoint.does.kind === 'create') ||
        (caller && !run.callerPool.admits(endpoint, caller))
      )
        continue
      await unlessSkipped(async () => {
        const call = new Inputs(context, parents, true).call(endpoint, caller, isOnIt ? entry : undefined)
        const { requiredRefusals, hiding } = await foresee(context, call)
        if (hiding.has(entry.key) && requiredRefusals.some(({ error }) => error === 'not found' || error === 'invalid'))
          await context.send(call)
      })
    }
  }
}
