import { isList, isObject, isScalar, type Json } from '../../base/json.js'
import { resourcesOf } from '../../model/contract.js'
import type { Expression } from '../../model/expression.js'
import { isOpen } from '../../model/open.js'
import { isHideable, type Resource } from '../../model/resources.js'
import type { Claim } from '../exchange/verdict.js'
import type { Evaluator } from './evaluator.js'
import type { Forecast, Hiding } from './forecast.js'
import { type Entry, existsFor, idOf, isGone, type Records } from './ledger.js'

export const claimOfRow = ({ name }: Resource, { text, at }: Expression): Claim => ({
  check: 'hidden_record_reached',
  subject: `${name}: ${text}`,
  at,
})

/** Tests a record against its `Visible if`, for the evaluator's caller. */
export async function hidingOf(evaluator: Evaluator, self: Entry, ledger: Records): Promise<Hiding> {
  let answer: Hiding = 'visible'
  // A borrowed record was shown to the caller that found it.
  if (self.isBorrowed && self.by === evaluator.caller) return answer
  for (const row of self.resource.visibleIf) {
    const surely = isOpen(row) ? undefined : (await evaluator.holds(row, { self }, ledger)).surely
    if (surely === false && !isOpen(row)) return row
    if (surely === undefined) answer = 'unsure'
  }
  return answer
}

/** Tests the records that a request may meet. To test the whole ledger for each request would take too long. */
export async function noteHiding(forecast: Forecast, entries: readonly Entry[]): Promise<void> {
  const { evaluator, hiding, situation } = forecast
  for (const entry of entries)
    if (isHideable(entry.resource) && !hiding.has(entry.key) && !isGone(entry) && existsFor(entry, situation.caller))
      hiding.set(entry.key, await hidingOf(evaluator, entry, situation.ledger))
}

const scalarsIn = (value: Json | undefined): (Json | undefined)[] =>
  isList(value) || isObject(value) ? Object.values(value).flatMap(scalarsIn) : isScalar(value) ? [value] : []

/** Tests the records whose ids are anywhere in the request. */
export function noteHidingOfNamed(forecast: Forecast): Promise<void> {
  const { contract, ledger } = forecast.situation
  const entries = resourcesOf(contract).flatMap((resource) => (isHideable(resource) ? ledger.of(resource.name) : []))
  const named = new Set(entries.length > 0 ? scalarsIn([forecast.params, forecast.input ?? null]) : [])
  return noteHiding(
    forecast,
    entries.filter((entry) => named.has(idOf(entry))),
  )
}

/** Why a record that has been tested does not exist for the caller, if a row hides it. */
export function hiddenBy({ hiding }: Forecast, { key, resource }: Entry): (Claim & { why: string }) | undefined {
  const row = hiding.get(key)
  return typeof row === 'object' ? { ...claimOfRow(resource, row), why: `\`${row.text}\` is false` } : undefined
}

export const mayBeHidden = ({ hiding }: Forecast, { key }: Entry): boolean => hiding.get(key) === 'unsure'

/** Gives up the forecast if it rests on a record that may or may not be hidden. */
export function doubtIfUnsure(forecast: Forecast, entry: Entry): void {
  if (mayBeHidden(forecast, entry))
    forecast.unpredictableBecause ??= `whether the ${entry.resource.name} is visible cannot be worked out`
}
