import { isList, type Json } from '../../base/json.js'
import { toPointer, valueAt } from '../../base/pointer.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { type Field, isServerOwned } from '../../model/resources.js'
import { callerKeyOf } from './caller-records.js'
import type { Forecast } from './forecast.js'
import { type Entry, idOf, isGone, isInTenantOf } from './ledger.js'
import { referencesOf } from './references.js'
import { claimFor } from './rules-of-others.js'
import { danglingOf } from './target.js'
import { objectOf, withValue } from './values.js'

/** Maps a pointer into the record to one into the body as sent. Returns undefined if the body does not have it. */
export type PointerInBody = (pointer: string) => string | undefined

export function checkReferences(forecast: Forecast, endpoint: Endpoint, entry: Entry, inBody: PointerInBody): void {
  const { contract } = forecast.situation
  const before = forecast.target ? referencesOf(contract, forecast.target) : []
  for (const { resource, id, path, field } of referencesOf(contract, entry)) {
    const isFromPath = !forecast.target && fieldsSelectedBy(endpoint).includes(String(path[0]))
    if (isFromPath || before.some((old) => old.field === field && old.id === id)) continue
    const claim = {
      check: 'dangling_reference',
      subject: `${entry.resource.name}.${field.name}`,
      at: field.at,
    } as const
    const dangling = danglingOf(forecast, endpoint, resource, id, claim)
    if (!dangling) continue
    const pointer = isServerOwned(field) ? undefined : inBody(toPointer(path))
    // A reference that the server sets may lead to a record that verify knows nothing of.
    forecast.refusals.push({ ...dangling, error: 'invalid', path: pointer, optional: pointer === undefined })
    if (callerKeyOf(field)) forecast.unpredictableBecause ??= `the caller has no ${resource}`
  }
}

/**
 * Tests the record's `Must hold` rows. They are checked in order, so only the first that is surely false can be the
 * reason for a refusal.
 */
export async function checkMustHold(forecast: Forecast, entry: Entry): Promise<void> {
  const { after } = forecast
  for (const guard of entry.resource.mustHold) {
    if (isOpen(guard)) continue
    const claim = claimFor({ resource: entry.resource, guard })
    const isOnlyFault = forecast.requiredRefusals.length === 0
    if ((await forecast.test(guard, claim, 'invalid', entry, after)) === false && isOnlyFault) return
  }
}

/** Predicts the deletion of `entry`, and its effect on the records that refer to it: cascade, detach or `in use`. */
export function remove(forecast: Forecast, entry: Entry, lifecycle: 'deleted' | 'cascaded'): void {
  const { contract, ledger, span } = forecast.situation
  // A record that was lost stays so, since events of its unknown past may still come.
  const gone: Entry =
    entry.lifecycle === 'lost' ? { ...entry, isRemoved: true } : { ...entry, lifecycle, timer: undefined }
  if (lifecycle === 'deleted') forecast.result = gone
  else forecast.others.push(gone)
  const isRemoved = ({ key }: Entry): boolean =>
    [forecast.result, ...forecast.others].some((other) => other?.key === key && (isGone(other) || other.isRemoved))
  if (entry.mayHaveChildren) {
    const claim = { check: 'in_use_deleted', subject: entry.resource.name, at: entry.resource.at } as const
    forecast.refusals.push({ ...claim, error: 'in use', why: 'a handler may have referred to it', optional: true })
  }
  const holders: { holder: Entry; field: Field }[] = []
  for (const stored of ledger.all()) {
    if (isGone(stored) || stored.isRemoved) continue
    for (const { resource, id, field } of referencesOf(contract, stored)) {
      if (resource === entry.resource.name && id === idOf(entry) && isInTenantOf(entry, stored.by))
        holders.push({ holder: stored, field })
    }
  }
  const cascadesFirst = holders.toSorted(
    (a, b) => Number(b.field.rules.has('cascade')) - Number(a.field.rules.has('cascade')),
  )
  for (const { holder: stored, field } of cascadesFirst) {
    if (isRemoved(stored)) continue
    const holder = forecast.others.findLast(({ key }) => key === stored.key) ?? stored
    const claim = { check: 'in_use_deleted', subject: `${holder.resource.name}.${field.name}`, at: field.at } as const
    const isPlain = !field.rules.has('cascade') && !field.rules.has('detach')
    if (isPlain) {
      // Within a cascade the refusal is optional, since the referring record may be deleted too.
      const optional = holder.lifecycle === 'lost' || lifecycle === 'cascaded'
      forecast.refusals.push({ ...claim, error: 'in use', why: `some ${holder.resource.name} refers to it`, optional })
      forecast.isDoubtful ||= optional
    } else if (field.rules.has('cascade')) remove(forecast, holder, 'cascaded')
    else forecast.others.push({ ...detached(holder, field, idOf(entry)), written: span })
  }
}

function detached(holder: Entry, field: Field, id: Json | undefined): Entry {
  const { resource, fields, unseen } = holder
  if (resource.fields.get(field.name) !== field) return { ...holder, lifecycle: 'lost' }
  const held = valueAt(fields, [field.name])
  const left = withValue(fields, [field.name], isList(held) ? held.filter((item) => item !== id) : undefined)
  // The language does not say whether detaching counts as a write to the holder.
  const recomputed = [...resource.fields.values()]
    .filter(({ rules }) => rules.has('recomputed'))
    .map(({ name }) => name)
  return {
    ...holder,
    fields: objectOf(Object.entries(left ?? {})),
    unseen: new Set([...unseen, ...recomputed]),
    suspect: { check: 'dangling_reference', subject: `detach of ${resource.name}.${field.name}`, at: field.at },
  }
}
