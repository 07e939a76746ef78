import { type Json, own, sameJson } from '../../base/json.js'
import type { Field, Resource } from '../../model/resources.js'
import { type Uniqueness, uniquenessesOf } from '../../model/uniqueness.js'
import type { Claim } from '../exchange/verdict.js'
import type { Forecast } from './forecast.js'
import { type Entry, existsFor, isGone, isKeyOf } from './ledger.js'
import { isUnlikely, sameValue } from './values.js'

export const claimOfUnique = (resource: Resource, { name, at }: Field): Claim => ({
  check: 'duplicate_accepted',
  subject: `${resource.name}.${name}`,
  at,
})

const heldIn = ({ fields }: Entry, { name }: Field): Json => own(fields, name) ?? null

/** Adds `duplicate` for an id or a rule `unique` that another record has taken. `Visible if` hides none from these. */
export function checkUniqueness(forecast: Forecast, entry: Entry): void {
  const { id } = entry.resource
  const ofId = id.rules.has('unique') ? [] : [{ field: id, fields: [id], inAnyCase: false }]
  for (const rule of [...ofId, ...uniquenessesOf(entry.resource)]) checkRule(forecast, entry, rule)
}

function checkRule(forecast: Forecast, entry: Entry, { field, fields, inAnyCase }: Uniqueness): void {
  const { target, situation } = forecast
  const { contract, ledger, caller } = situation
  const { resource } = entry
  const value = heldIn(entry, field)
  const isUnchanged = target && fields.every((part) => sameJson(heldIn(target, part), heldIn(entry, part)))
  if (value === null || isUnchanged || entry.unseen.has(field.name)) return
  const isSame = (other: Entry, part: Field): boolean => {
    const [ours, theirs] = [heldIn(entry, part), heldIn(other, part)]
    if (inAnyCase && part === field)
      return theirs !== null && String(ours).toLowerCase() === String(theirs).toLowerCase()
    const isPlain = typeof ours !== 'object' && part.schema.format !== 'date-time'
    return isPlain ? ours === theirs : sameValue(contract, part.schema, theirs, ours)
  }
  const isUnsure = (other: Entry, part: Field): boolean =>
    part !== field && (entry.unseen.has(part.name) || other.unseen.has(part.name))
  const twins = ledger
    .of(resource.name)
    .filter((other) => fields.every((part) => isSame(other, part) || isUnsure(other, part)))
    .filter((other) => other.key !== entry.key && !isGone(other) && existsFor(other, caller))
  const why = `another ${resource.name} has this ${fields.map(({ name }) => name).join(' and ')}`
  const refusal = { ...claimOfUnique(resource, field), error: 'duplicate', why }
  const isNew =
    ledger.knowsAll(resource.name, caller, String(value)) ||
    (isUnlikely(field.schema, value) && !isKeyOf(caller, value))
  if (twins.some((twin) => twin.lifecycle === 'live' && !fields.some((part) => isUnsure(twin, part))))
    forecast.refusals.push(refusal)
  else if (twins.length > 0 || !isNew) forecast.refusals.push({ ...refusal, optional: true })
}
