import { own, stringifyJson } from '../base/json.js'
import { resourcesOf } from '../model/contract.js'
import type { Guard } from '../model/expression.js'
import type { Field, Resource } from '../model/resources.js'
import type { Violation } from '../schema/explain.js'
import type { Transaction } from '../store/store.js'
import { isSealed } from './accounts/secrets.js'
import { violationsOf } from './checks.js'
import type { DraftContext, Engine, Stored } from './context.js'
import type { Agreement } from './edits/agreement.js'
import { renewEvents } from './edits/events.js'
import { Filling, filledIn } from './edits/fills.js'
import { calls, type Formula, type FormulaStatus, formulasOf, mayRead } from './edits/formulas.js'
import { homeObstacles } from './edits/obstacles.js'
import { type Editing, passOver } from './edits/pass.js'
import { agreementAfter, planEdit, ruleKey, statusIn, storedRulesOf } from './edits/plan.js'
import { homeProblem, refuseIfAny } from './edits/problems.js'
import { computedIn, Recomputation } from './edits/recompute.js'
import { renewed } from './edits/renew.js'
import { passStoredNumbers } from './edits/sequences.js'
import { enforce } from './guards.js'
import { complete } from './made-up-values.js'
import { firstDue } from './moves.js'
import { brokenReferences } from './references.js'
import { invalid } from './refusal.js'
import { inStoredForm } from './save.js'
import { holderOf, recordIn } from './selection.js'
import { checkUnique } from './unique.js'

/** Brings the stored records in line with an edited contract, or throws a Failure that names those that break it. */
export async function reconcile(
  engine: Engine,
  transaction: Transaction,
  fingerprint: string,
  before: Agreement | undefined,
): Promise<Agreement> {
  const { contract } = engine
  const plan = planEdit(contract, fingerprint, before)
  const editing = { engine, transaction, plan }
  const homeless = homeObstacles(plan, await storedMembers(transaction))
  if (homeless.some(({ kind }) => kind === 'resources-merged')) refuseIfAny(plan, homeless.map(homeProblem))
  await plan.shapes.carryOut(transaction)
  const stored = await transaction.resources()
  const resources = resourcesOf(contract).filter(({ name }) => stored.includes(name))
  const leftovers = new Map<string, readonly [string, string]>()

  // Every record has its new names and defaults before any expression reads one.
  const given = new Set<Field>()
  const onDefault = (field: Field): unknown => given.add(field)
  const unfit = await passOver(editing, resources, async (context, each) => {
    const { resource } = context.draft
    const onLeftover = (name: string): unknown => leftovers.set(`${resource.name}.${name}`, [resource.name, name])
    const record = renewed({ ...plan, onDefault, onLeftover }, resource, each.record)
    const renewing = { ...context, draft: { ...context.draft, record: { ...record } } }
    const filled = filledIn(contract, resource)
    if (filled.length === 0) complete(renewing)
    await rewrite(renewing, each, [...computedIn(contract, resource), ...filled])
  })
  refuseIfAny(plan, [...homeless.map(homeProblem), ...unfit])
  await plan.renaming.carryCounters(transaction)
  for (const field of await fill(editing, resources)) given.add(field)
  const isRecomputed = resources.length > 0 && (await followFormulas(editing, resources, given))
  const held = (isRecomputed ? [] : resources).flatMap((resource) =>
    storedRulesOf(contract, resource).filter(
      (rule) => before?.mustHold.includes(ruleKey(resource, rule)) && !mayRead(contract, resource, rule.holds, given),
    ),
  )
  refuseIfAny(plan, await passOver(editing, resources, (context, each) => checkAgainstOthers(context, each, held)))
  await renewEvents(engine, transaction, plan)
  return agreementAfter(plan, [...leftovers.values()])
}

/** The resources that have records, each with the members of its first one. */
async function storedMembers(transaction: Transaction): Promise<Map<string, string[]>> {
  const members = new Map<string, string[]>()
  for (const resource of await transaction.resources()) {
    const [first] = await transaction.rows({ resource, tenant: undefined, owner: undefined, terms: [], limit: 1 })
    members.set(resource, first ? Object.keys(recordIn(first.json)) : [])
  }
  return members
}

/** Makes the sequences that `isWanted` picks go on after the stored numbers. */
async function passNumbers(
  editing: Editing,
  resources: readonly Resource[],
  isWanted: (formula: Formula) => boolean,
): Promise<void> {
  const sequences = formulasOf(editing.plan.contract).filter((it) => calls(it, 'sequence') && isWanted(it))
  if (sequences.length > 0) await passOver(editing, resources, (each) => passStoredNumbers(each, sequences))
}

/** Runs the `Fill` cells. Returns the fields in which some record has changed. */
async function fill(editing: Editing, resources: readonly Resource[]): Promise<ReadonlySet<Field>> {
  const { plan } = editing
  const { contract } = plan
  const filling = new Filling(plan.dueFills)
  const withFills = resources.filter((resource) => filledIn(contract, resource).length > 0)
  await passNumbers(editing, withFills, ({ field, expression }) => expression === field.fill)
  const problems = await passOver(editing, withFills, async (context, each) => {
    const { resource, record } = context.draft
    await filling.apply(context, resource, record)
    complete(context)
    await rewrite(context, each, computedIn(contract, resource))
  })
  refuseIfAny(plan, problems)
  return filling.changed
}

/**
 * The most passes of recomputation. Values that read one another across records settle in as many passes as their
 * longest chain has links, or never.
 */
const MOST_PASSES = 64

/**
 * Starts new sequences after the stored numbers, and computes what new and edited formulas give, and those that read a
 * field which was `given` values. Returns whether any value has changed.
 */
async function followFormulas(
  editing: Editing,
  resources: readonly Resource[],
  given: ReadonlySet<Field>,
): Promise<boolean> {
  const { plan } = editing
  const { contract } = plan
  const status = (formula: Formula): FormulaStatus => statusIn(plan, formula, given)
  await passNumbers(editing, resources, (formula) => status(formula) !== 'same' || given.has(formula.field))

  const recomputation = new Recomputation(contract, status)
  const computing = resources.filter((resource) => computedIn(contract, resource).length > 0)
  let hasNewValues = formulasOf(contract).some((each) => each.field.rules.has('derived') && status(each) === 'edited')
  for (let passes = 1; ; passes++) {
    let changed: string | undefined
    const problems = await passOver(editing, computing, async (context, each) => {
      await recomputation.apply(context, context.draft.resource, context.draft.record)
      if (await rewrite(context, each, [])) changed = `${each.row.resource} ${each.row.id}`
    })
    hasNewValues ||= changed !== undefined
    if (changed === undefined || !recomputation.crossesRecords) {
      refuseIfAny(plan, problems)
      return hasNewValues
    }
    const text = `${changed}: its recomputed values read one another, and never settle`
    if (passes === MOST_PASSES) refuseIfAny(plan, [{ obstacle: { kind: 'formula-fails' }, text }])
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
    if (field.rules.has('password') && value !== null)
      return isSealed(field, value) ? [] : [{ path: `/${field.name}`, message: 'is not the hash of a password' }]
    return resource.policies.unfitValues === 'fitted' ? [] : violationsOf(context, field, value)
  })
  const { tenant, owner } = holderOf(resource, record)
  if (String(own(record, resource.id.name)) !== row.id || tenant !== row.tenant || owner !== row.owner) {
    violations.push({ path: '', message: 'was stored under another id, tenant or owner' })
  }
  if (violations.length > 0) throw invalid(violations)
  const json = stringifyJson(record)
  const entered = draft.entered ?? row.entered
  const due = firstDue(contract, resource, record, entered)
  const isChanged = json !== row.json
  if (isChanged || due !== row.due)
    await store.update(row, { json, due, entered, tag: isChanged ? engine.random.text(12) : row.tag }, record)
  return isChanged
}

/**
 * Checks a stored record's references, unique fields and `Must hold` rules. It skips the rules in `held`, which held
 * for these same values, and those that are about a request.
 */
async function checkAgainstOthers(drafting: DraftContext, stored: Stored, held: readonly Guard[]): Promise<void> {
  const { resource } = drafting.draft
  const context = { ...drafting, draft: undefined }
  const broken = await brokenReferences(context, resource, stored.record)
  if (broken.length > 0) throw invalid(broken)
  await checkUnique(context, resource, stored)
  for (const rule of storedRulesOf(context.contract, resource)) {
    if (held.includes(rule)) continue
    await enforce(context, rule, 'invalid', { shape: resource, self: stored.record })
  }
}
