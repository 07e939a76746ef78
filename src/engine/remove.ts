import { entriesOf, isList, isObject, type Json, type JsonObject, own, type Scalar } from '../base/json.js'
import { memo } from '../base/memo.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import type { Field, Resource } from '../model/resources.js'
import type { Query, Row } from '../store/store.js'
import { violationsOf } from './checks.js'
import { recompute } from './compute.js'
import type { Stored, Writing } from './context.js'
import { raiseEvents } from './events.js'
import { layoutFor } from './layout.js'
import { type ReferencePlace, referencesFrom } from './reference-places.js'
import { Refusal } from './refusal.js'
import { save } from './save.js'
import { storedIn } from './selection.js'

interface Doomed extends Stored {
  readonly resource: Resource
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

/** Deletes a record, with all that cascades from it. */
export async function remove(context: Writing, resource: Resource, stored: Stored): Promise<void> {
  const { contract, store } = context
  const doomed = new Map<number, Doomed>([[stored.row.seq, { ...stored, resource }]])
  for (const target of doomed.values()) {
    for (const referrer of referrersOf(contract, target.resource, 'cascade')) {
      for (const row of await store.rows(referring(contract, referrer, target))) {
        if (!doomed.has(row.seq)) doomed.set(row.seq, { ...storedIn(row), resource: referrer.resource })
      }
    }
  }
  // Only now is it known which of the records that refer to them will be left.
  for (const target of doomed.values()) {
    for (const referrer of referrersOf(contract, target.resource, 'in use')) {
      const entries = await store.entries({ ...referring(contract, referrer, target), limit: doomed.size + 1 })
      if (entries.some(([seq]) => !doomed.has(seq))) throw inUse(referrer, target)
    }
  }
  // Events come first, while every record that a derived field reads is still there.
  for (const { resource: shape, row, record } of doomed.values()) {
    await raiseEvents(within(context, row), ['delete'], row, { shape, self: record, old: record })
  }
  for (const { row } of doomed.values()) await store.remove(row)
  await detachAll(context, [...doomed.values()])
}

/** A record that all tenants share may be referred to from any of them. */
const within = (context: Writing, { tenant }: Row): Writing => (tenant === '' ? context : { ...context, tenant })

const idOf = ({ resource, record }: Doomed): Scalar => own(record, resource.id.name) as Scalar

function referring(contract: Contract, { resource, key }: Referrer, target: Doomed): Query {
  const { hasTenant, hasOwner } = layoutFor(contract, resource)
  return {
    resource: resource.name,
    tenant: hasTenant ? target.row.tenant || undefined : '',
    owner: hasOwner ? target.row.owner || undefined : '',
    terms: [{ field: key.name, test: key.path.includes('*') ? 'has' : 'equals', value: idOf(target) }],
  }
}

const inUse = ({ resource, field }: Referrer, target: Doomed): Refusal =>
  new Refusal('in use', `Some ${resource.name} still refers to this ${target.resource.name}, in ${field.name}.`, {
    at: field.at,
    subject: { shape: target.resource, self: target.record },
  })

/** Each record is written once, with all its dead references gone, so that its rules see no half-way state. */
async function detachAll(writing: Writing, targets: readonly Doomed[]): Promise<void> {
  const { contract, store } = writing
  const drafts = new Map<number, { resource: Resource; stored: Stored; record: JsonObject }>()
  for (const target of targets) {
    for (const referrer of referrersOf(contract, target.resource, 'detach')) {
      const { resource, key } = referrer
      const field = resource.fields.get(key.path[0] as string) as Field
      for (const row of await store.rows(referring(contract, referrer, target))) {
        const stored = storedIn(row)
        const record = without(drafts.get(row.seq)?.record ?? stored.record, key.path, idOf(target)) as JsonObject
        const left = own(record, field.name)
        if (left === undefined ? field.required : violationsOf(writing, field, left).length > 0)
          throw inUse(referrer, target)
        drafts.set(row.seq, { resource, stored, record })
      }
    }
  }
  for (const { resource, stored, record } of drafts.values()) {
    const context = { ...within(writing, stored.row), draft: { resource, stored, record: { ...record } } }
    await recompute(context)
    await save(context, [])
  }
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
