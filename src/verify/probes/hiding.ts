import { type Contract, resourcesOf } from '../../model/contract.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import type { Does, Endpoint } from '../../model/endpoints.js'
import type { Expression } from '../../model/expression.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { isServerOwned, type Resource } from '../../model/resources.js'
import { fromText } from '../../wire/text-value.js'
import { payloadShape } from '../exchange/schemas.js'
import type { Actor } from '../oracle/actor.js'
import type { Forecast } from '../oracle/forecast.js'
import { claimOfRow } from '../oracle/hiding.js'
import { type Entry, existsFor, type Records } from '../oracle/ledger.js'
import { type Call, withField } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee, type SetupContext } from '../run/setup-context.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { type Case, Cases, statedRows } from '../setup/hiding-cases.js'
import { Inputs } from '../setup/inputs.js'
import { make, prepare } from '../setup/prepare.js'
import { Skip, unlessSkipped } from '../skip.js'
import { population } from './calls.js'
import type { Probe } from './probe.js'
import { readEverywhere } from './read-back.js'

const MOST_CALLERS = 6
const MOST_MAKERS = 2
/** How often one endpoint is used to get further cases. */
const MOST_WRITES = 4

/** Probes that make each row of `Visible if` false, and then ask for the record in every way. */
export const hidingProbes = (contract: Contract): Probe[] =>
  resourcesOf(contract).flatMap((resource) =>
    statedRows(resource).map((row) => ({
      claim: claimOfRow(resource, row),
      resources: [resource.name],
      run: (context) => new RowProbe(context, resource, row).run(),
    })),
  )

class RowProbe {
  readonly #callers: readonly (Actor | undefined)[]
  readonly #cases: Cases
  readonly #tried = new Set<string>()
  #hasHidden = false

  constructor(
    private readonly context: ProbeContext,
    private readonly resource: Resource,
    private readonly row: Expression,
  ) {
    const { actors } = context.run.callerPool
    this.#callers = actors.length > 0 ? actors.slice(0, MOST_CALLERS) : [undefined]
    this.#cases = new Cases(context.contract, resource, row, this.#callers)
  }

  async run(): Promise<void> {
    const { context, resource } = this
    const { related } = this.#cases
    const writes = (names: readonly string[], ...actions: Does['kind'][]): Endpoint[] =>
      names.flatMap((name) => endpointsFor(context.contract, name, ...actions))
    for (const maker of this.#callers.slice(0, MOST_MAKERS)) {
      const records = await population(context, resource.name, 1, maker)
      await this.#tryNewCases(records)
      // First what may let others in, such as a membership, and last what may shut them out again.
      for (const endpoint of [
        ...writes([...related, resource.name], 'create'),
        ...writes([resource.name, ...related], 'update', 'move'),
        ...writes(related, 'delete'),
      ])
        await this.#writeAndTry(endpoint, maker, records)
    }
    // Some callers reach only the parents that they made, so others must then write below those.
    const parent = this.#cases.parents.at(-1)
    for (const host of this.#callers) {
      if (this.#hasHidden || parent === undefined) break
      await unlessSkipped(() => context.arrange((setup) => make(setup, parent, { caller: host })))
      for (const endpoint of writes([resource.name], 'create'))
        for (const maker of this.#callers.slice(0, MOST_MAKERS)) await this.#writeAndTry(endpoint, maker, [])
    }
    if (!this.#hasHidden) throw new Skip(`no ${resource.name} and caller were found for which only this row is false`)
  }

  async #writeAndTry(endpoint: Endpoint, maker: Actor | undefined, records: Entry[]): Promise<void> {
    for (let left = MOST_WRITES; left > 0 && (await this.#write(endpoint, maker, records)); left--)
      await this.#tryNewCases(records)
  }

  /** Makes a write that gives a new kind of case, if one is found. A record that it makes joins `records`. */
  async #write(endpoint: Endpoint, near: Actor | undefined, records: Entry[]): Promise<boolean> {
    const { context, resource, row } = this
    const { contract, ledger, made, run } = context
    const written = resourceOf(contract, endpoint)
    // A record of the resource itself is made anew for each write, and those around it are taken as they are.
    const isAround = written !== resource && endpoint.does.kind !== 'create'
    const targets = isAround ? made.filter((entry) => entry.resource === written).slice(-MOST_WRITES) : []
    const wanted = async ({ isAccepted, after, result }: Forecast): Promise<boolean> => {
      if (!isAccepted || !result) return false
      const entries = written === resource ? [result] : records.map((entry) => ledger.current(entry))
      return (await this.#newCases(entries, after)).length > 0
    }
    const plan = (setup: SetupContext): Promise<Call> => {
      const target = targets.at(-1 - setup.attemptNumber)
      return prepare(setup, endpoint, {
        caller: run.callerPool.callerFor(endpoint, near),
        target: target && ledger.current(target),
        isFull: true,
        focus: row,
        change: (call) => this.#namingSomeone(setup, call),
        wanted,
        tries: 10,
      })
    }
    const entry = await unlessSkipped(async () =>
      context.perform(await context.arrange(plan, Math.max(1, targets.length))),
    )
    if (entry?.resource === resource) records.push(entry)
    return entry !== undefined
  }

  /** The call with the id of some caller in the fields where a row looks for one. */
  #namingSomeone({ contract, random }: SetupContext, call: Call): Call {
    const id = random.pick(this.#callers)?.id
    const fields = [...(payloadShape(contract, call.endpoint, 'request')?.fields.values() ?? [])]
    return fields
      .filter((field) => this.#cases.fieldsForCaller.has(field.name) && !isServerOwned(field))
      .reduce((named, field) => {
        if (id === undefined || random.fraction() < 0.2) return named
        const { items } = field.schema
        return withField(named, field, items ? [fromText(id, items)] : fromText(id, field.schema))
      }, call)
  }

  async #newCases(entries: readonly Entry[], ledger: Records): Promise<Case[]> {
    return (await this.#cases.among(entries, ledger)).filter(({ kind }) => !this.#tried.has(kind))
  }

  async #tryNewCases(records: readonly Entry[]): Promise<void> {
    const { context } = this
    const current = records.map((entry) => context.ledger.current(entry))
    for (const { entry, caller, outcome, kind } of await this.#newCases(current, context.ledger)) {
      this.#tried.add(kind)
      await readEverywhere(context, entry, caller)
      if (outcome === 'hidden') await this.#nameInWrites(entry, caller)
      this.#hasHidden ||= outcome === 'hidden'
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
