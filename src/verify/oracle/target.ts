import { isScalar, type Json, own } from '../../base/json.js'
import { resourceNamed } from '../../model/contract.js'
import { deletedWith } from '../../model/deleting.js'
import { isPresumed } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { fieldOrMember, valueIn } from '../../model/field-paths.js'
import { ifStated } from '../../model/open.js'
import type { Resource } from '../../model/resources.js'
import type { Term } from '../../model/term.js'
import { fieldsOf } from '../../model/term.js'
import { type Claim, claimOn } from '../exchange/verdict.js'
import type { Forecast } from './forecast.js'
import { doubtIfUnsure, hiddenBy, noteHiding } from './hiding.js'
import { type Entry, existsFor, idOf, isGone, isKeyOf } from './ledger.js'
import { idsOf, reachedBy } from './lookups.js'
import { passes } from './values.js'

export function pathTerms(endpoint: Endpoint, forecast: Forecast): Term[] {
  const direct = [...endpoint.pathFields].flatMap(([parameter, field]): Term[] => {
    const value = own(forecast.params, parameter)
    return isScalar(value) ? [{ field, test: 'equals', value }] : []
  })
  const lookedUp = reachedBy(forecast, endpoint).map(
    (reached): Term => ({ field: reached.lookup.reference.name, test: 'one of', values: idsOf(reached) }),
  )
  return [...lookedUp, ...direct]
}

export const passesAll = ({ resource, fields }: Pick<Entry, 'resource' | 'fields'>, terms: readonly Term[]): boolean =>
  terms.every((term) =>
    fieldsOf(term).some((name) =>
      passes(fieldOrMember(resource, name)?.schema ?? {}, valueIn(resource, fields, name), term),
    ),
  )

/** Whether its ids come from a sequence with a key, so that two records may have the same one. */
export const isNumberedApart = ({ id }: Resource): boolean => /sequence\([^)]/.test(ifStated(id.serverSets)?.text ?? '')

/** Why a record of ours does not exist for the caller, if it does not. */
export function absenceOf(entry: Entry, forecast: Forecast, endpoint: Endpoint): (Claim & { why: string }) | undefined {
  const { name, at } = entry.resource
  if (!existsFor(entry, forecast.situation.caller)) {
    const why = `the ${name} belongs to ${entry.by?.id}`
    return { ...claimOn('foreign_record_reached', endpoint), why }
  }
  if (entry.lifecycle === 'cascaded')
    return { check: 'cascade_missed', subject: name, at, why: `the ${name} went with the record that it referred to` }
  if (entry.lifecycle === 'deleted')
    return { check: 'use_after_delete', subject: name, at, why: `the ${name} was deleted` }
  return hiddenBy(forecast, entry)
}

const isFirstRecord = ({ firstRecords, id }: Resource, value: Json): boolean =>
  firstRecords?.records.some((record) => own(record, id.name) === value) ?? false

/** Why a reference leads nowhere for the caller, if it does. */
export function danglingOf(
  forecast: Forecast,
  endpoint: Endpoint,
  resource: string,
  id: Json,
  claim: Claim,
): (Claim & { why: string }) | undefined {
  const { contract, ledger, caller } = forecast.situation
  const named = ledger.of(resource).filter((entry) => idOf(entry) === id)
  const found = named.find((entry) => !isGone(entry) && existsFor(entry, caller) && !hiddenBy(forecast, entry))
  if (found) {
    doubtIfUnsure(forecast, found)
    return undefined
  }
  if (named.length === 0 && isFirstRecord(resourceNamed(contract, resource), id)) {
    const isDeletable = contract.endpoints.some(
      ({ does }) => does.kind === 'delete' && deletedWith(contract, does.resource).has(resource),
    )
    if (isDeletable) forecast.unpredictableBecause ??= `a first ${resource} may have been deleted`
    return undefined
  }
  if (isKeyOf(caller, id) && !ledger.knowsAll(resource, caller, String(id)))
    forecast.unpredictableBecause ??= `the caller may have had this ${resource} already`
  const foreign = named.find((entry) => !isGone(entry))
  return (foreign && absenceOf(foreign, forecast, endpoint)) ?? { ...claim, why: `there is no such ${resource}` }
}

/**
 * Adds `not found` for each parent in the path that does not exist. For `list` and `create`, nothing else in the path
 * is `not found`.
 */
export function findParents(forecast: Forecast, endpoint: Endpoint, resource: Resource): void {
  for (const [parameter, name] of endpoint.pathFields) {
    const parent = resource.fields.get(name)?.schema.reference
    if (parent === undefined) continue
    const claim = {
      check: 'dangling_reference',
      subject: `${parameter} of ${nameOf(endpoint)}`,
      at: endpoint.at,
    } as const
    const dangling = danglingOf(forecast, endpoint, parent, own(forecast.params, parameter) ?? null, claim)
    if (dangling) forecast.refusals.push({ ...dangling, error: 'not found' })
  }
}

/** Finds the one record that the path and `Selects` give. Without one, gives the reason. */
export async function findTarget(
  forecast: Forecast,
  endpoint: Endpoint,
  name: string,
): Promise<(Claim & { why: string }) | undefined> {
  const { contract, ledger, caller } = forecast.situation
  const resource = resourceNamed(contract, name)
  const terms = pathTerms(endpoint, forecast)
  const named = ledger.of(name).filter((entry) => passesAll(entry, terms))
  await noteHiding(forecast, named)
  const existing = named.filter((entry) => !absenceOf(entry, forecast, endpoint))
  // An id that has been given out again is the newer record's.
  const present = existing.filter(
    (entry, index) =>
      entry.lifecycle !== 'lost' || !existing.slice(index + 1).some((later) => idOf(later) === idOf(entry)),
  )
  const selects = ifStated(endpoint.selects)
  const selected: Entry[] = []
  for (const entry of present) {
    const { surely } = selects
      ? await forecast.evaluator.holds(selects, forecast.subject(entry), ledger)
      : { surely: true }
    if (selects) forecast.tested.set(selects, { holds: surely, subject: forecast.subject(entry), records: ledger })
    if (surely !== false) selected.push(entry)
    if (surely !== false) doubtIfUnsure(forecast, entry)
    if (surely === undefined)
      forecast.unpredictableBecause ??= `\`${selects?.text}\` cannot be worked out for the ${name}`
    else if (surely && entry.lifecycle === 'lost')
      forecast.unpredictableBecause ??= `the ${name} may have changed by itself`
  }
  forecast.target = selected.at(-1)
  if (selected.length > 1) forecast.unpredictableBecause ??= `several records fit ${nameOf(endpoint)}`
  if (forecast.target) return undefined

  const mayFitOthers = terms.length === 0 || (terms.length === 1 && isNumberedApart(resource))
  if (mayFitOthers && !ledger.knowsAll(name, caller, endpoint.path))
    forecast.unpredictableBecause ??= `${nameOf(endpoint)} may lead to some ${name} that verify did not make`
  if (named.length === 0 && resource.firstRecords?.records.some((fields) => passesAll({ resource, fields }, terms)))
    forecast.unpredictableBecause ??= `${nameOf(endpoint)} may lead to a first ${name}`
  if (named.length === 0 && isPresumed(contract, resource))
    forecast.unpredictableBecause ??= `the service makes up a ${name} that is asked for`
  const claim = { subject: nameOf(endpoint), at: endpoint.at }
  if (selects && present.length > 0) {
    return { ...claim, check: 'selects_ignored', at: selects.at, why: `\`${selects.text}\` is false` }
  }
  const last = named.at(-1)
  return (
    (last && absenceOf(last, forecast, endpoint)) ?? {
      ...claim,
      check: 'missing_record_found',
      why: `there is no such ${name}`,
    }
  )
}
