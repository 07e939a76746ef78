import { entriesOf, isList, isObject, type Json, type JsonObject, own, type Scalar } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import { programFor } from '../expr/programs.js'
import { accountsOf } from '../model/accounts.js'
import { type Contract, resourceNamed, resourcesOf } from '../model/contract.js'
import { effectsOf } from '../model/effects.js'
import type { Endpoint } from '../model/endpoints.js'
import { isOpen } from '../model/open.js'
import { childrenOf } from '../model/parents.js'
import { type Field, fieldWith, type Resource } from '../model/resources.js'
import { uniquenessesOf } from '../model/uniqueness.js'
import type { Row } from '../store/store.js'
import { forgetRolesBehind } from './accounts/key-roles.js'
import { forgetSubscriber } from './audience/subscribers.js'
import { paced, rowsIn } from './batches.js'
import { change } from './change.js'
import { violationsOf } from './checks.js'
import { recompute } from './compute.js'
import type { Deed, DraftContext, Stored, WriteContext } from './context.js'
import { only } from './evaluate.js'
import { raiseEvents } from './events.js'
import { releaseFiles } from './files.js'
import { layoutFor } from './layout.js'
import { RulesAtStake } from './must-hold.js'
import { childrenIn, markDeleted, storedAt } from './parents.js'
import { type ReferencePlace, referencesFrom, termFor } from './reference-places.js'
import { Refusal } from './refusal.js'
import { checkAcrossRecords, put } from './save.js'
import { storedIn } from './selection.js'

/** A record that is to be deleted. A cascade may hold very many, so its row is without the text. */
interface PendingDelete {
  readonly resource: Resource
  readonly row: Row
  readonly id: Scalar
}

interface Referrer extends ReferencePlace {
  readonly resource: Resource
}

const referrers = memo((contract: Contract) =>
  resourcesOf(contract).flatMap((resource) =>
    referencesFrom(contract, resource).map((place): Referrer => ({ ...place, resource })),
  ),
)

const referrersOf = (contract: Contract, { name }: Resource, rule: 'cascade' | 'detach' | 'in use'): Referrer[] =>
  referrers(contract).filter(
    ({ target, field: { rules } }) =>
      target === name && (rule === 'in use' ? !rules.has('cascade') && !rules.has('detach') : rules.has(rule)),
  )

/** Deletes a record, with all that cascades from it, and with the records of the embeds that `cascades` names. */
export async function remove(
  context: WriteContext,
  resource: Resource,
  stored: Stored,
  cascades: readonly string[] = [],
  endpoint?: Endpoint,
): Promise<void> {
  const { contract, store } = context
  const doomed = new Map([[stored.row.seq, doom(resource, stored)]])
  for await (const target of paced(doomed.values())) {
    for (const referrer of referrersOf(contract, target.resource, 'cascade')) {
      for await (const row of referring(context, referrer, target))
        if (!doomed.has(row.seq)) doomed.set(row.seq, doom(referrer.resource, storedIn(row)))
    }
  }
  // Only now is it known which of the records that refer to them will be left.
  for await (const target of paced(doomed.values())) {
    for (const referrer of referrersOf(contract, target.resource, 'in use')) {
      for await (const { seq } of referring(context, referrer, target))
        if (!doomed.has(seq)) throw inUse(referrer, target, stored)
    }
  }
  const detached = await detachedBy(context, doomed)
  // Events come first, while every record that a derived field reads is still there.
  const atStake = new RulesAtStake(context, (seq) => doomed.has(seq) || detached.has(seq))
  const deeds: Deed[] = []
  for await (const { resource: shape, row } of paced(doomed.values())) {
    const { record } = row.seq === stored.row.seq ? stored : storedIn((await store.row(row.seq)) as Row)
    await atStake.note(shape, row.tenant, record, undefined)
    const gone = { shape, self: record, old: record }
    const deed = {
      resource: shape.name,
      actions: ['delete'],
      change: gone,
      endpoint: row.seq === stored.row.seq ? endpoint : undefined,
    }
    await raiseEvents(within(context, row), deed.actions, row, gone)
    if (effectsOf(contract.effects, deed).length > 0) deeds.push(deed)
  }
  for await (const [seq, references] of paced(detached)) {
    const { draft } = await detaching(context, seq, references, stored)
    await atStake.note(draft.resource, draft.stored.row.tenant, draft.stored.record, undefined)
  }
  for await (const target of paced(doomed.values())) {
    if (fieldWith(target.resource, 'webhook url'))
      await context.engine.hooks?.onUnsubscribe?.(context, (await store.row(target.row.seq)) as Row)
    await store.remove(target.row)
    await releaseFiles(context, target.resource, target.row)
    await forgetSubscriber(context, target.resource, target.row)
    if (target.resource === accountsOf(contract).keys) await forgetRolesBehind(context, target.row)
  }
  // All are written before any rule is checked, so that no rule sees a half-way state.
  const written: [number, JsonObject | undefined][] = []
  for await (const [seq, references] of paced(detached)) {
    const drafting = await detaching(context, seq, references, stored)
    const { resource: shape, stored: before } = drafting.draft
    await recompute(drafting)
    await put(drafting)
    written.push([seq, only(before.record, fieldsReadOfOld(contract, shape))])
  }
  for await (const [seq, old] of paced(written)) {
    const now = storedIn((await store.row(seq)) as Row)
    const shape = resourceNamed(contract, now.row.resource)
    await checkAcrossRecords(within(context, now.row), shape, now, { shape, self: now.record, old })
  }
  for await (const deed of paced(deeds)) await context.engine.followUp(context, deed)
  await atStake.check()
  for (const target of doomed.values())
    if (target.resource.presentation.embeds.size > 0)
      await releaseEmbedded(context, target, target.row.seq === stored.row.seq ? cascades : [])
  if (resource.policies.children === 'below') await removeChildren(context, resource, stored.record)
}

/** Deletes or detaches the records that a deleted one embeds, as each embed's `onDelete` says. */
async function releaseEmbedded(
  context: WriteContext,
  { resource, id }: PendingDelete,
  cascades: readonly string[],
): Promise<void> {
  for (const [name, { resource: other, whose, onDelete }] of resource.presentation.embeds) {
    const action = cascades.includes(name) ? 'cascade' : onDelete
    if (whose === undefined || !action) continue
    const dependent = resourceNamed(context.contract, other)
    for await (const stored of storedAt(context, { resource: dependent, fields: [whose] }, [id])) {
      if (action === 'cascade') await remove(context, dependent, stored)
      else await change(context, dependent, stored, 'patch', { sent: { [whose]: null }, trusted: true, actions: [] })
    }
  }
}

async function removeChildren(context: WriteContext, resource: Resource, record: JsonObject): Promise<void> {
  await markDeleted(context, resource, record)
  for (const children of childrenOf(context.contract, resource))
    for await (const child of childrenIn(context, children, record)) await remove(context, children.resource, child)
}

/**
 * The fields of `old` that the rules across records read. A delete may detach very many records, so only these are
 * held.
 */
const fieldsReadOfOld = (contract: Contract, resource: Resource): string[] => [
  ...uniquenessesOf(resource).flatMap(({ fields }) => fields.map(({ name }) => name)),
  ...resource.mustHold.flatMap((rule) => (isOpen(rule) ? [] : [...programFor(contract, rule.holds).fieldsOf('old')])),
]

const doom = (resource: Resource, { row, record }: Stored): PendingDelete => ({
  resource,
  row: { ...row, json: '' },
  id: own(record, resource.id.name) as Scalar,
})

/** The context in a row's own tenant, since a record that all tenants share may be referred to from any of them. */
const within = (context: WriteContext, { tenant }: Row): WriteContext =>
  tenant === '' ? context : { ...context, tenant }

function referring(context: WriteContext, referrer: Referrer, { row, id }: PendingDelete): AsyncIterable<Row> {
  const { hasTenant, hasOwner } = layoutFor(context.contract, referrer.resource)
  return rowsIn(context, {
    resource: referrer.resource.name,
    tenant: hasTenant ? row.tenant || undefined : '',
    owner: hasOwner ? row.owner || undefined : '',
    terms: [termFor(referrer, id)],
  })
}

/**
 * Makes an `in use` refusal. Only the record that was asked for is given to the error's `Message`, since the caller may
 * not be able to read the rest.
 */
const inUse = ({ resource, field }: Referrer, target: PendingDelete, asked: Stored): Refusal =>
  new Refusal('in use', `Some ${resource.name} still refers to this ${target.resource.name}, in ${field.name}.`, {
    at: field.at,
    resource: target.resource.name,
    subject: target.row.seq === asked.row.seq ? { shape: target.resource, self: asked.record } : undefined,
  })

type DeadReference = readonly [Referrer, PendingDelete]

/** By row, the references to doomed records that are to be cleared in records that stay. */
async function detachedBy(
  context: WriteContext,
  doomed: ReadonlyMap<number, PendingDelete>,
): Promise<Map<number, DeadReference[]>> {
  const dead = new Map<number, DeadReference[]>()
  for await (const target of paced(doomed.values())) {
    for (const referrer of referrersOf(context.contract, target.resource, 'detach')) {
      const reference = [referrer, target] as const
      for await (const { seq } of referring(context, referrer, target))
        if (!doomed.has(seq)) remember(dead, seq, () => []).push(reference)
    }
  }
  return dead
}

/** A draft of the row with all its dead references gone. */
async function detaching(
  context: WriteContext,
  seq: number,
  references: readonly DeadReference[],
  asked: Stored,
): Promise<DraftContext & { readonly draft: { readonly stored: Stored } }> {
  const stored = storedIn((await context.store.row(seq)) as Row)
  const resource = resourceNamed(context.contract, stored.row.resource)
  let { record } = stored
  for (const [referrer, target] of references) {
    const field = resource.fields.get(referrer.key.path[0] as string) as Field
    record = without(record, referrer.key.path, target.id) as JsonObject
    const left = own(record, field.name)
    if (left === undefined ? field.required : violationsOf(context, field, left).length > 0)
      throw inUse(referrer, target, asked)
  }
  return { ...within(context, stored.row), draft: { resource, stored, record: { ...record } } }
}

function without(value: Json, [step, ...rest]: readonly string[], id: Scalar): Json | undefined {
  if (step === undefined) return value === id ? undefined : value
  if (isList(value)) return value.map((item) => without(item, rest, id)).filter((item) => item !== undefined)
  if (!isObject(value)) return value
  const members = entriesOf(value).map(([key, member]) => [
    key,
    step === '*' || step === key ? without(member, rest, id) : member,
  ])
  return Object.fromEntries(members.filter(([, member]) => member !== undefined))
}
