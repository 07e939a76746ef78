import { entriesOf, isObject, type Json, type JsonObject, own, setOwn } from '../base/json.js'
import { suggest } from '../base/nearest.js'
import { type Path, toPointer, valueAt } from '../base/pointer.js'
import { accountsOf } from '../model/accounts.js'
import { resourcesOf } from '../model/contract.js'
import { type Field, fieldWith, type Resource } from '../model/resources.js'
import type { Violation } from '../schema/explain.js'
import type { Transaction } from '../store/store.js'
import { fromText } from '../wire/text-value.js'
import { afterKeyWrite } from './accounts/callers.js'
import { isSealed } from './accounts/secrets.js'
import { assemble } from './assemble.js'
import { violationsAsSent } from './checks.js'
import { compute, raiseCounter } from './compute.js'
import { contextFor, type DraftContext, type Engine, type Stored, type WriteContext } from './context.js'
import { recordsIn } from './data-file.js'
import { type Waits, waitsIn } from './data-timers.js'
import { withFilesStored } from './inline-files.js'
import { complete } from './made-up-values.js'
import { unknownMembers, withoutFields } from './members.js'
import { rowsFor } from './moves.js'
import { brokenReferences } from './references.js'
import { invalid, Refusal, reasonsFor } from './refusal.js'
import { isWebAddress } from './rule-effects.js'
import { checkAcrossRecords, put } from './save.js'
import { holderOf, recordIn, tenantOf } from './selection.js'

/** Every record, in the data file's form, but with files only described. */
export async function exportData({ contract, store, leftovers }: Engine): Promise<JsonObject> {
  const data: [string, Json][] = []
  const stored = await store.reader.resources()
  for (const resource of resourcesOf(contract)) {
    const { name } = resource
    const all = { resource: name, tenant: undefined, owner: undefined, terms: [] }
    const records = stored.includes(name) ? (await store.reader.entries(all)).map(([, json]) => recordIn(json)) : []
    data.push([
      name,
      leftovers.has(name)
        ? records.map((record) =>
            withoutFields(contract, resource, record, (field, shape) => !field && !shape.extensible),
          )
        : records,
    ])
  }
  return Object.fromEntries(data)
}

const MOST_REPORTED = 50

/**
 * Stores the records of a data file, or refuses them all as `invalid`. They raise no events, and pass no guards.
 * `tenant` is for records that name none.
 */
export async function importData(engine: Engine, transaction: Transaction, data: Json, tenant?: string): Promise<void> {
  const violations: Violation[] = []
  const attempt = async (at: Path, work: (context: WriteContext) => Promise<void>): Promise<void> => {
    const pointerTo = (path: Path): string => toPointer([...at, ...path])
    try {
      await work({ ...contextFor(engine, transaction, { pointerTo }), owner: undefined, hiding: 'nowhere' })
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      if (violations.push(...reasonsFor(error, toPointer(at))) >= MOST_REPORTED) throw invalid(violations)
    }
  }
  const waits = waitsIn(data)
  const inserted: { at: Path; resource: Resource; stored: Stored }[] = []
  for (const [resource, records] of recordsIn(engine.contract, data)) {
    const ids = new Set(records.map(({ given }) => valueAt(given, [resource.id.name])))
    for (const { at, given } of records) {
      await attempt(at, async (context) => {
        inserted.push({ at, resource, stored: await insert(context, resource, given, tenant, ids, waits) })
      })
    }
  }
  // Rules across records wait until all are in, so that the order in the file does not matter.
  for (const { at, resource, stored } of violations.length > 0 ? [] : inserted) {
    await attempt(at, async (writing) => {
      const tenant = tenantOf(writing.contract, resource, stored.record)
      const context = { ...writing, tenant, owner: stored.row.owner || undefined }
      const broken = await brokenReferences(context, resource, stored.record)
      if (broken.length > 0) throw invalid(broken)
      await checkAcrossRecords(context, resource, stored, { shape: resource, self: stored.record })
      if (resource === accountsOf(writing.contract).keys) await afterKeyWrite(context, resource, stored, undefined)
    })
  }
  if (violations.length > 0) throw invalid(violations)
}

async function insert(
  writing: WriteContext,
  resource: Resource,
  given: Json,
  tenant: string | undefined,
  givenIds: ReadonlySet<Json | undefined>,
  waits: Waits,
): Promise<Stored> {
  const { contract } = writing
  const refuse = (path: Path, message: string): Violation => ({ path: writing.inputs.pointerTo?.(path) ?? '', message })
  if (!isObject(given)) throw invalid([refuse([], 'must be an object')])
  const kept = entriesOf(given).filter(([name]) => !resource.fields.get(name)?.rules.has('derived'))
  const sent = await withFilesStored(writing, resource, Object.fromEntries(kept))
  const record = assemble({ contract, version: undefined, mode: 'whole', trusted: true }, resource, sent)
  const fill = (field: Field | undefined, value: string | undefined): void => {
    if (field && value !== undefined && own(record, field.name) === undefined)
      setOwn(record, field.name, fromText(value, field.schema))
  }
  fill(fieldWith(resource, 'tenant'), tenant)
  fill(fieldWith(resource, 'state'), rowsFor(contract.machines.get(resource.name), 'create')[0]?.to)
  const violations = [
    ...unknownMembers(contract, resource, sent).map(([path, { name, fields }]) =>
      refuse(path, `is not a field of ${name}. ${suggest(String(path.at(-1)), fields.keys())}`),
    ),
    ...[...resource.fields.values()].flatMap((field) => {
      const value = own(record, field.name)
      if (field.rules.has('webhook url') && typeof value === 'string' && !isWebAddress(value))
        return [refuse([field.name], 'must be an http or https address')]
      if (isSealed(field, value) || field.rules.has('token')) return []
      if (value !== undefined)
        return value === null && !field.required ? [] : violationsAsSent(writing, field, value, 'request')
      const needed = field.required || field.rules.has('tenant') || field.rules.has('owner')
      return needed && field.serverSets === undefined && resource.policies.missingValues === 'refused'
        ? [refuse([field.name], 'is required')]
        : []
    }),
  ]
  if (violations.length > 0) throw invalid(violations)
  const context: DraftContext = {
    ...writing,
    tenant: holderOf(resource, record).tenant,
    draft: { resource, stored: undefined, record },
  }
  const set = new Set(Object.keys(sent))
  complete(context)
  await compute(context, ({ name }) => !set.has(name))
  // An id that the server draws must not be one that a later record gives.
  const { id } = resource
  for (let left = givenIds.size; left > 0 && !set.has(id.name) && givenIds.has(own(record, id.name)); left--) {
    context.draft.numbers?.clear()
    await compute(context, (field) => field === id)
  }
  for (const field of resource.fields.values()) if (set.has(field.name)) await raiseCounter(context, field)
  const waited = waits(resource, record)
  if (waited !== undefined) context.draft.entered = context.now - waited
  return put(context)
}
