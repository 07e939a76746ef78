import { isScalar, type Json, type JsonObject, own, type Scalar } from '../../base/json.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { type Lookup, lookupsOf } from '../../model/path-lookups.js'
import { type Field, isFixed } from '../../model/resources.js'
import type { Forecast } from './forecast.js'
import { doubtIfUnsure, hiddenBy } from './hiding.js'
import { type Entry, existsFor, idOf, isCallersOwn, isGone, type Records } from './ledger.js'
import { isUnlikely, passes } from './values.js'

/** The records of the ledger that one lookup of a path leads to. */
export interface Reached {
  readonly lookup: Lookup
  readonly entries: readonly Entry[]
  /** Whether no record that verify did not make can fit as well. */
  readonly isComplete: boolean
  readonly further: readonly Reached[]
}

/** Follows the references that an endpoint's path goes through, over the records that exist for the caller. */
export const reachedBy = (forecast: Forecast, endpoint: Endpoint): Reached[] =>
  lookupsOf(forecast.situation.contract, endpoint).map((lookup) => reach(forecast, lookup))

function reach(forecast: Forecast, lookup: Lookup): Reached {
  const { ledger, caller } = forecast.situation
  const further = lookup.further.map((next) => reach(forecast, next))
  const given = [...lookup.parameters].map(([name, field]) => ({ field, value: own(forecast.params, name) }))
  const entries = ledger
    .of(lookup.target.name)
    .filter(
      (entry) =>
        !isGone(entry) &&
        !entry.isRemoved &&
        existsFor(entry, caller) &&
        !hiddenBy(forecast, entry) &&
        given.every(
          ({ field, value }) =>
            isScalar(value) &&
            passes(field.schema, own(entry.fields, field.name), { field: field.name, test: 'equals', value }),
        ) &&
        further.every((next) => idsOf(next).some((id) => id === own(entry.fields, next.lookup.reference.name))),
    )
  const isKey = ({ rules }: Field): boolean => rules.has('id') || rules.has('unique')
  const isComplete =
    ledger.knowsAll(lookup.target.name, caller) ||
    given.some(({ field, value }) => (isKey(field) && entries.length > 0) || isUnlikely(field.schema, value)) ||
    further.some(
      (next) =>
        next.isComplete &&
        next.entries.every((entry) => !entry.isBorrowed && !entry.mayHaveChildren && !isCallersOwn(entry)),
    )
  return { lookup, entries, isComplete, further }
}

export const idsOf = ({ entries }: Reached): Scalar[] => entries.map(idOf).filter(isScalar)

/** The records that the path's lookups lead to or through. */
export const entriesAlong = (all: readonly Reached[]): Entry[] =>
  all.flatMap(({ entries, further }) => [...entries, ...entriesAlong(further)])

/** Adds `not found` for each record that the path names and that is not there. */
export function checkLookups(
  forecast: Forecast,
  endpoint: Endpoint,
  all: readonly Reached[] = reachedBy(forecast, endpoint),
): void {
  for (const { lookup, entries, isComplete, further } of all) {
    checkLookups(forecast, endpoint, further)
    const { name } = lookup.target
    for (const entry of entries) doubtIfUnsure(forecast, entry)
    if (lookup.parameters.size === 0) continue
    if (!isComplete)
      forecast.unpredictableBecause ??= `${nameOf(endpoint)} may lead through some ${name} that verify did not make`
    else if (
      entries.some(({ lifecycle, isBorrowed }) => lifecycle === 'lost' && !isBorrowed) &&
      [...lookup.parameters.values()].some(mayChange)
    )
      forecast.unpredictableBecause ??= `the ${name} in the path may have changed by itself`
    if (entries.length > 0) continue
    const subject = `${[...lookup.parameters.keys()].join(' and ')} of ${nameOf(endpoint)}`
    forecast.refusals.push({
      check: 'dangling_reference',
      subject,
      at: endpoint.at,
      error: 'not found',
      why: `there is no such ${name}`,
      optional: !isComplete,
    })
  }
}

const mayChange = (field: Field): boolean =>
  !isFixed(field) && (field.serverSets === undefined || field.rules.has('recomputed'))

/** The references that the path gives to a new record, by field. `sent` is what the request's body has for them. */
export function referencesFromPath(
  forecast: Forecast,
  endpoint: Endpoint,
  sent: JsonObject,
): [string, Json | undefined][] {
  return reachedBy(forecast, endpoint).map((reached) => {
    const { reference, target, parameters } = reached.lookup
    const ids = idsOf(reached)
    const chosen = parameters.size > 0 && ids.length === 1 ? undefined : own(sent, reference.name)
    const id =
      chosen === undefined
        ? ids.length === 1 && reached.isComplete
          ? ids[0]
          : undefined
        : ids.find((one) => one === chosen)
    if (id === undefined && forecast.requiredRefusals.length === 0)
      forecast.unpredictableBecause ??= `the path of ${nameOf(endpoint)} does not lead to one ${target.name}`
    return [reference.name, id]
  })
}

/** The value at the end of some references of a record, as far as the ledger knows it. */
export function valueAlong(
  ledger: Records,
  entry: Entry | undefined,
  [name = '', ...rest]: readonly string[],
): Json | undefined {
  const value = entry && !entry.unseen.has(name) ? own(entry.fields, name) : undefined
  if (!entry || value === undefined || rest.length === 0) return value
  const named = ledger
    .of(entry.resource.fields.get(name)?.schema.reference ?? '')
    .filter((other) => idOf(other) === value)
  return valueAlong(ledger, named.findLast((other) => existsFor(other, entry.by)) ?? named.at(-1), rest)
}
