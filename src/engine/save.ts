import { entriesOf, type JsonObject, type MutableObject, own, setOwn, stringifyJson } from '../base/json.js'
import { memo } from '../base/memo.js'
import { reachOf } from '../expr/reach.js'
import { accountsOf } from '../model/accounts.js'
import { handledMovesOf } from '../model/consequences.js'
import type { Contract } from '../model/contract.js'
import { effectsOf } from '../model/effects.js'
import type { Endpoint } from '../model/endpoints.js'
import { fileFieldsOf } from '../model/files.js'
import { ifStated } from '../model/open.js'
import { isUnnameable, type Resource, type Shape } from '../model/resources.js'
import { uniquenessesOf } from '../model/uniqueness.js'
import type { Row } from '../store/store.js'
import { afterKeyWrite } from './accounts/callers.js'
import { afterPasswordChange } from './accounts/end-sessions.js'
import { holdsSecrets, sealSecrets } from './accounts/secrets.js'
import { noteSubscriber } from './audience/subscribers.js'
import {
  type Context,
  type Deed,
  type DraftContext,
  pointerIn,
  type Stored,
  type Subject,
  type WriteContext,
  withDraft,
} from './context.js'
import { raiseEvents } from './events.js'
import { holdFiles } from './files.js'
import { enforce } from './guards.js'
import { firstDue } from './moves.js'
import { checkInOtherTenants, isReadByRules, RulesAtStake } from './must-hold.js'
import { internal, invalid } from './refusal.js'
import { effectsOn } from './rule-effects.js'
import { holderOf, storedIn, tenantOf } from './selection.js'
import { type Traits, traitsIn } from './traits.js'
import { checkUnique, duplicate } from './unique.js'

const TAG_LENGTH = 12

const hasConsequences = memo((contract: Contract) =>
  memo(
    (resource: Resource) =>
      [...resource.fields.values()].flatMap(effectsOn).some(({ followsWrite }) => followsWrite) ||
      uniquenessesOf(resource).length > 0 ||
      resource.mustHold.length > 0 ||
      isReadByRules(contract, resource) ||
      handledMovesOf(contract).some((handled) => handled.resource === resource.name) ||
      contract.effects.some(({ when }) => ifStated(when)?.some((cause) => cause.resource === resource.name)) ||
      contract.events.rules.some(({ when }) => ifStated(when)?.some((cause) => cause.resource === resource.name)),
  ),
)

/**
 * Writes the draft, checks the rules across records, raises the events of `actions`, and has its effects made. It gives
 * the record as those leave it.
 */
export async function save(context: DraftContext, actions: readonly string[], endpoint?: Endpoint): Promise<Stored> {
  const { resource, stored: before, record, row } = context.draft
  if (!before) refuseUnnameable(context)
  if (!hasConsequences(context.contract)(resource) && !context.engine.hooks?.onWrite) return put(context)
  const written = withDraft(inOwnTenant(context), undefined)
  const atStake = isReadByRules(context.contract, resource)
    ? new RulesAtStake(written, (seq) => seq === before?.row.seq)
    : undefined
  if (atStake) await atStake.note(resource, holderOf(resource, record).tenant, before?.record, record)
  const stored = await put(context)
  if (before && holdsSecrets(resource)) await afterPasswordChange(written, resource, stored, before.record)
  if (resource === accountsOf(context.contract).keys) await afterKeyWrite(written, resource, stored, before?.record)
  const subject = { shape: resource, self: stored.record, old: before?.record }
  const deed = { resource: resource.name, actions, endpoint, change: subject, row }
  if (actions.length > 0 && (row?.handler !== undefined || effectsOf(context.contract.effects, deed).length > 0))
    return saveWithEffects(written, stored, deed, atStake)
  await checkAcrossRecords(written, resource, stored, subject)
  if (before && resource.mustHold.length > 0) await checkInOtherTenants(written, resource, stored)
  if (atStake) await atStake.check()
  await noteSubscriber(written, resource, stored, subject.old)
  await raiseEvents(written, actions, stored.row, subject)
  return stored
}

/** An organisation may be written from outside it, as when it is created. Its rules are about its own records even so. */
function inOwnTenant(context: DraftContext): DraftContext {
  const { contract, draft } = context
  return draft.resource === accountsOf(contract).organisations
    ? { ...context, tenant: tenantOf(contract, draft.resource, draft.record) }
    : context
}

/**
 * Completes a write that has effects or a handler. The rules that read other records wait for those, since they may be
 * what makes a rule hold, as when a new team gets its first member.
 */
async function saveWithEffects(
  context: WriteContext,
  stored: Stored,
  deed: Deed,
  atStake: RulesAtStake | undefined,
): Promise<Stored> {
  const { change, actions } = deed
  const { shape: resource, old } = change
  const rules = resource.mustHold.flatMap((rule) => ifStated(rule) ?? [])
  const waiting = rules.filter(({ holds }) => reachOf(context.contract, holds, resource).fetched.size > 0)
  await checkUnique(context, resource, stored, old)
  for (const rule of rules) if (!waiting.includes(rule)) await enforce(context, rule, 'invalid', change)
  await noteSubscriber(context, resource, stored, old)
  await raiseEvents(context, actions, stored.row, change)
  await context.engine.followUp(context, deed)
  const row = await context.store.row(stored.row.seq)
  const now = row && storedIn(row)
  if (now) {
    for (const rule of waiting) await enforce(context, rule, 'invalid', { ...change, self: now.record })
    if (old && waiting.length > 0) await checkInOtherTenants(context, resource, now)
  }
  await atStake?.check()
  return now ?? stored
}

const drawsIds = memo(
  ({ id, policies }: Resource) =>
    policies.sentIds !== 'kept' &&
    policies.paths !== 'trusted' &&
    /\b(sequence|random|uuid)\s*\(/.test(ifStated(id.serverSets)?.text ?? ''),
)

export async function put(context: DraftContext): Promise<Stored> {
  const { draft, store, engine, now } = context
  const { resource, stored } = draft
  if (holdsSecrets(resource)) await sealSecrets(context)
  const record = inStoredForm(context.contract, resource, draft.record, (traits) => refuseIfNeeded(context, traits))
  const entered = draft.entered ?? stored?.row.entered ?? now
  const first = firstDue(context.contract, resource, record, entered)
  // A timer whose guard failed is armed again by this write, and counts from it.
  const due = first !== null && draft.entered === undefined ? Math.max(first, now) : first
  const json = stringifyJson(record)
  const tag = engine.random.text(TAG_LENGTH)
  let row: Row | undefined
  if (stored) row = await store.update(stored.row, { json, tag, entered, due }, record)
  else {
    const id = String(own(record, resource.id.name))
    const { tenant, owner } = holderOf(resource, record)
    const added = { resource: resource.name, id, tenant, owner, json, tag, entered, due }
    row = await store.insert(added, record, drawsIds(resource))
  }
  if (!row) throw duplicate(context, resource, resource.id, record)
  if (fileFieldsOf(resource).length > 0) await holdFiles(context, row, record)
  return { row, record }
}

/** Puts a record in the form that a reply shows, so that most replies can send the stored text as it is. */
export function inStoredForm(
  contract: Contract,
  shape: Shape,
  record: JsonObject,
  onLacking?: (traits: Traits) => void,
): JsonObject {
  const ordered: MutableObject = {}
  let others = Object.keys(record).length
  for (const traits of traitsIn(contract, shape)) {
    const value = own(record, traits.name)
    if (value !== undefined) {
      setOwn(ordered, traits.name, value)
      others--
    } else if (traits.nullable && !traits.derived && shape.policies.emptyValues === 'null')
      setOwn(ordered, traits.name, null)
    else onLacking?.(traits)
  }
  for (const [name, value] of others > 0 ? entriesOf(record) : [])
    if (!shape.fields.has(name)) setOwn(ordered, name, value)
  return ordered
}

function refuseUnnameable(context: DraftContext): void {
  const { resource, record } = context.draft
  const { name, at } = resource.id
  if (isUnnameable(own(record, name)))
    throw invalid([{ path: pointerIn(context, [name]), message: 'must not be empty, "." or ".."' }], { at })
}

/** Refuses a draft that lacks a field which its client had to give. */
export function refuseIncomplete(context: DraftContext): void {
  const { resource, record } = context.draft
  for (const traits of traitsIn(context.contract, resource))
    if (!traits.serverOwned && own(record, traits.name) === undefined) refuseIfNeeded(context, traits)
}

function refuseIfNeeded(context: DraftContext, { field, name, needed, serverOwned }: Traits): void {
  const { resource } = context.draft
  if (!needed && field !== resource.id) return
  if (serverOwned) throw internal(new Error(`nothing gave ${resource.name}.${name} a value`), field.at)
  throw invalid([{ path: pointerIn(context, [name]), message: 'is required' }], { at: field.at })
}

export async function checkAcrossRecords(
  context: Context,
  resource: Resource,
  stored: Stored,
  subject: Subject,
): Promise<void> {
  await checkUnique(context, resource, stored, subject.old)
  for (const rule of resource.mustHold) await enforce(context, ifStated(rule), 'invalid', subject)
}
