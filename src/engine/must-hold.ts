import { type JsonObject, own, sameJson, stringifyJson } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import { reachOf } from '../expr/reach.js'
import { type WayBack, waysBack } from '../expr/search/ways-back.js'
import { rulesReading, type SharedRule, sharedRulesOf, spansTenants } from '../expr/shared-rules.js'
import type { Contract } from '../model/contract.js'
import type { Resource } from '../model/resources.js'
import type { Row } from '../store/store.js'
import { askedBy, ifFailed, viewOf } from './audience/audience.js'
import { paced } from './batches.js'
import type { Context, Stored, Subject, WriteContext } from './context.js'
import { holds, refusalBy } from './guards.js'
import { readAlong, readersAlong } from './related.js'
import { recordIn, tenantOf } from './selection.js'

type Dependent = readonly [rule: SharedRule, ways: readonly WayBack[]]

const dependents = memo((contract: Contract) =>
  memo((resource: Resource) =>
    rulesReading(contract, resource.name).map(
      (rule): Dependent => [
        rule,
        waysBack(contract, rule.guard.holds, rule.resource).filter(({ from }) => from === resource),
      ],
    ),
  ),
)

/** Whether a `Must hold` of other records reads records of this resource. */
export const isReadByRules = (contract: Contract, resource: Resource): boolean =>
  dependents(contract)(resource).length > 0

/**
 * Evaluates rules and caches the results, for as long as the store does not change. Records that a rule cannot tell
 * apart, such as siblings, share one result.
 */
class Verdicts {
  readonly #known = new Map<SharedRule, Map<string, boolean>>()
  readonly #fetched = new Map<string, Promise<readonly JsonObject[]>>()

  constructor(private readonly context: Context) {}

  async holds(rule: SharedRule, { owner, json }: Row, tenant: string | undefined): Promise<boolean> {
    const self = recordIn(json)
    const read = [...reachOf(this.context.contract, rule.guard.holds, rule.resource).own]
    const key = stringifyJson([tenant ?? null, owner, ...read.map((name) => own(self, name) ?? null)])
    const known = remember(this.#known, rule, () => new Map<string, boolean>())
    const context = { ...this.context, tenant, owner, draft: undefined, fetched: this.#fetched }
    const verdict =
      known.get(key) ?? (await holds(context, rule.guard, { shape: rule.resource, self }).catch(ifFailed(false)))
    if (known.size < MOST_REMEMBERED) known.set(key, verdict)
    return verdict
  }
}

const MOST_REMEMBERED = 1000

/**
 * The `Must hold` rules of other records that a write may break. They are noted before the write and checked after it.
 * One that was broken already is left out, so that it can be mended a step at a time.
 */
export class RulesAtStake {
  readonly #held = new Map<SharedRule, Map<number, boolean>>()
  readonly #searched = new Map<WayBack, Set<string>>()
  readonly #before: Verdicts

  /** `isExempt` picks the rows to skip: those that will be deleted, or whose own rules the write checks. */
  constructor(
    private readonly context: WriteContext,
    private readonly isExempt: (seq: number) => boolean,
  ) {
    this.#before = new Verdicts(context)
  }

  /**
   * Notes the rules that a change to one record may break, and whether each holds now. `before` is absent for a new
   * record, and `after` for one that is deleted.
   */
  async note(
    resource: Resource,
    tenant: string,
    before: JsonObject | undefined,
    after: JsonObject | undefined,
  ): Promise<void> {
    for (const [rule, ways] of dependents(this.context.contract)(resource)) {
      const fields = [...(rule.reads.get(resource.name) ?? [])]
      if (before && after && fields.every((name) => sameJson(own(before, name), own(after, name)))) continue
      const held = remember(this.#held, rule, () => new Map<number, boolean>())
      for (const way of ways) {
        const searched = remember(this.#searched, way, () => new Set<string>())
        for (const record of [before, after].filter((each) => each !== undefined)) {
          for await (const row of readersAlong(this.context, { resource, tenant, record }, way.steps, searched))
            if (!held.has(row.seq) && !this.isExempt(row.seq))
              held.set(row.seq, await this.#holds(this.#before, rule, row))
        }
      }
    }
  }

  async check(): Promise<void> {
    const after = new Verdicts(this.context)
    for (const [rule, held] of this.#held) {
      for await (const [seq, didHold] of paced(held)) {
        const row = didHold ? await this.context.store.row(seq) : undefined
        if (row && !(await this.#holds(after, rule, row)))
          throw refusalBy(rule.guard, 'invalid', await this.#subject(rule, row))
      }
    }
  }

  #holds(verdicts: Verdicts, rule: SharedRule, row: Row): Promise<boolean> {
    const { contract, tenant } = this.context
    return verdicts.holds(rule, row, row.tenant || tenantOf(contract, rule.resource, recordIn(row.json)) || tenant)
  }

  /** The subject for the error's `Message`, which may show the record. Absent unless the writer can read all of it. */
  async #subject({ resource }: SharedRule, row: Row): Promise<Subject | undefined> {
    const self = recordIn(row.json)
    const view = await viewOf(askedBy(this.context, this.context.inputs.caller), resource, row, self)
    return view === 'whole' ? { shape: resource, self } : undefined
  }
}

/** Checks the rules of a record that all tenants share in each other tenant whose records they read. */
export async function checkInOtherTenants(
  context: Context,
  resource: Resource,
  { row, record }: Stored,
): Promise<void> {
  const { contract } = context
  for (const rule of sharedRulesOf(contract).filter(
    (each) => each.resource === resource && spansTenants(contract, each),
  )) {
    const tenants = new Set<string>()
    for (const way of waysBack(contract, rule.guard.holds, resource))
      for await (const { tenant } of readAlong(context, { resource, tenant: '', record }, way)) tenants.add(tenant)
    const verdicts = new Verdicts(context)
    for (const tenant of tenants)
      if (tenant !== '' && tenant !== context.tenant && !(await verdicts.holds(rule, row, tenant)))
        throw refusalBy(rule.guard, 'invalid', { shape: resource, self: record })
  }
}
