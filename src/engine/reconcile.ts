import { Failure } from '../base/failure.js'
import { own, stringifyJson } from '../base/json.js'
import { reachOf } from '../expr/reach.js'
import { resourcesOf } from '../model/contract.js'
import type { Guard } from '../model/expression.js'
import { ifStated } from '../model/open.js'
import type { Field, Resource } from '../model/resources.js'
import type { Violation } from '../schema/explain.js'
import type { Transaction } from '../store/store.js'
import { violationsOf } from './checks.js'
import type { DraftContext, Engine, Stored } from './context.js'
import { type Agreement, historyWith } from './edits/agreement.js'
import { renewEvents } from './edits/events.js'
import { calls, type Formula, type FormulaStatus, formulasOf, notedFormulas, statusOf } from './edits/formulas.js'
import { MOST_NAMED, passOver } from './edits/pass.js'
import { computedIn, Recomputation } from './edits/recompute.js'
import { Renaming } from './edits/renames.js'
import { hiddenAfter, renewed } from './edits/renew.js'
import { passStoredNumbers } from './edits/sequences.js'
import { enforce } from './guards.js'
import { complete } from './made-up-values.js'
import { firstDue } from './moves.js'
import { brokenReferences } from './references.js'
import { invalid } from './refusal.js'
import { inStoredForm } from './save.js'
import { holderOf } from './selection.js'
import { checkUnique } from './unique.js'

const ruleKey = ({ name }: Resource, { holds }: Guard): string => `${name}: ${holds.text}`

const rulesOf = ({ mustHold }: Resource): Guard[] => mustHold.flatMap((rule) => ifStated(rule) ?? [])

/** Brings the stored records in line with an edited contract, or throws a Failure that names those that break it. */
export async function reconcile(
  engine: Engine,
  transaction: Transaction,
  fingerprint: string,
  before: Agreement | undefined,
): Promise<Agreement> {
  const { contract } = engine
  const renaming = new Renaming(contract, fingerprint, before)
  const renewal = { contract, renaming, hidden: before?.hidden ?? [] }
  const stored = await transaction.resources()
  const resources = resourcesOf(contract).filter(({ name }) => stored.includes(name))
  const leftovers = new Map<string, readonly [string, string]>()
  const dropped = stored.filter((name) => !resources.some((resource) => resource.name === name))

  // Every record has its new names and defaults before any expression reads one.
  const unfit = await passOver(engine, transaction, resources, async (context, each) => {
    const { resource } = context.draft
    const onLeftover = (name: string): unknown => leftovers.set(`${resource.name}.${name}`, [resource.name, name])
    const record = renewed({ ...renewal, onLeftover }, resource, each.record)
    const renewing = { ...context, draft: { ...context.draft, record: { ...record } } }
    complete(renewing)
    await rewrite(renewing, each, computedIn(contract, resource))
  })
  refuseIfAny([...dropped.map((name) => `${name} has records, and is no resource now`), ...unfit])
  await renaming.carryCounters(transaction)
  const status = (formula: Formula): FormulaStatus => statusOf(formula, before, renaming)
  const hasNewValues = resources.length > 0 && (await followFormulas(engine, transaction, resources, status))
  const held = hasNewValues ? [] : (before?.mustHold ?? [])
  refuseIfAny(
    await passOver(engine, transaction, resources, (context, each) => checkAgainstOthers(context, each, held)),
  )
  if (before) await renewEvents(engine, transaction, renewal, before, before.fingerprint !== fingerprint)
  return {
    fingerprint,
    renames: renaming.inForce,
    mustHold: resourcesOf(contract).flatMap((resource) => rulesOf(resource).map((rule) => ruleKey(resource, rule))),
    leftovers: [...leftovers.values()],
    formulas: notedFormulas(contract),
    hidden: hiddenAfter(renewal),
    history: historyWith(before, { fingerprint, renames: renaming.inForce }),
  }
}

function refuseIfAny(problems: readonly string[]): void {
  if (problems.length > 0) throw brokenBy(problems)
}

const brokenBy = (problems: readonly string[]): Failure =>
  new Failure(
    `Stored records break this contract, so nothing was changed:\n${[...problems.slice(0, MOST_NAMED), ...(problems.length > MOST_NAMED ? ['…and more'] : [])].map((line) => `  ${line}`).join('\n')}`,
    'Give a new required field a Default, and state a new name as "renamed from" in part 9. Otherwise run the earlier contract and mend these records, or name another store with --db.',
  )

/**
 * The most passes of recomputation. Values that read one another across records settle in as many passes as their
 * longest chain has links, or never.
 */
const MOST_PASSES = 64

/**
 * Starts new sequences after the stored numbers, and computes what new and edited formulas give. Returns whether any
 * value has changed.
 */
async function followFormulas(
  engine: Engine,
  transaction: Transaction,
  resources: readonly Resource[],
  status: (formula: Formula) => FormulaStatus,
): Promise<boolean> {
  const { contract } = engine
  const sequences = formulasOf(contract).filter((formula) => calls(formula, 'sequence') && status(formula) !== 'same')
  if (sequences.length > 0) await passOver(engine, transaction, resources, (each) => passStoredNumbers(each, sequences))

  const recomputation = new Recomputation(contract, status)
  const computing = resources.filter((resource) => computedIn(contract, resource).length > 0)
  let hasNewValues = formulasOf(contract).some((each) => each.field.rules.has('derived') && status(each) === 'edited')
  for (let passes = 1; ; passes++) {
    let changed: string | undefined
    const problems = await passOver(engine, transaction, computing, async (context, each) => {
      await recomputation.apply(context, context.draft.resource, context.draft.record)
      if (await rewrite(context, each, [])) changed = `${each.row.resource} ${each.row.id}`
    })
    hasNewValues ||= changed !== undefined
    if (changed === undefined || !recomputation.crossesRecords) {
      refuseIfAny(problems)
      return hasNewValues
    }
    if (passes === MOST_PASSES) refuseIfAny([`${changed}: its recomputed values read one another, and never settle`])
  }
}

/** Checks the draft, but for the fields that are `pending`, and stores it. Says whether the record has changed. */
async function rewrite(context: DraftContext, { row }: Stored, pending: readonly Field[]): Promise<boolean> {
  const { contract, store, engine, draft } = context
  const { resource } = draft
  const record = inStoredForm(contract, resource, draft.record)
  const violations = [...resource.fields.values()].flatMap((field): Violation[] => {
    const value = own(record, field.name)
    if (field.rules.has('derived') || pending.includes(field)) return []
    if (value === undefined) return field.required ? [{ path: `/${field.name}`, message: 'is required' }] : []
    return resource.policies.unfitValues === 'fitted' ? [] : violationsOf(context, field, value)
  })
  const { tenant, owner } = holderOf(resource, record)
  if (String(own(record, resource.id.name)) !== row.id || tenant !== row.tenant || owner !== row.owner) {
    violations.push({ path: '', message: 'was stored under another id, tenant or owner' })
  }
  if (violations.length > 0) throw invalid(violations)
  const json = stringifyJson(record)
  const due = firstDue(contract, resource, record, row.entered)
  const isChanged = json !== row.json
  if (isChanged || due !== row.due)
    await store.update(
      row,
      { json, due, entered: row.entered, tag: isChanged ? engine.random.text(12) : row.tag },
      record,
    )
  return isChanged
}

/**
 * Checks a stored record's references, unique fields and `Must hold` rules. It skips the rules in `held`, which held
 * for these same values, and those that are about a request.
 */
async function checkAgainstOthers(drafting: DraftContext, stored: Stored, held: readonly string[]): Promise<void> {
  const { resource } = drafting.draft
  const context = { ...drafting, draft: undefined }
  const broken = await brokenReferences(context, resource, stored.record)
  if (broken.length > 0) throw invalid(broken)
  await checkUnique(context, resource, stored)
  for (const rule of rulesOf(resource)) {
    if (held.includes(ruleKey(resource, rule)) || reachOf(context.contract, rule.holds, resource).names.size > 0)
      continue
    await enforce(context, rule, 'invalid', { shape: resource, self: stored.record })
  }
}
