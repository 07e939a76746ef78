import { entriesOf, isObject, isScalar, type Json, type JsonObject, own, stringifyJson } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { ifStated } from '../../model/open.js'
import { unnested } from '../../model/presentation.js'
import { type Field, fieldWith, isHidden, type Shape } from '../../model/resources.js'
import { membersIn } from '../../model/versions.js'
import { type Claim, showValue, type Verdict, verdictIf, verdictOn } from '../exchange/verdict.js'
import { isKnown } from './actor.js'
import type { Estimate } from './evaluator.js'
import { expandedTarget, withIds } from './expanded.js'
import type { Expectation, Forecast } from './forecast.js'
import type { Entry, Records } from './ledger.js'
import { mayBeServersOwn } from './open-cells.js'
import { fromVersion, nameIn, toVersion } from './translate.js'
import { compareValues, objectOf, sameValue } from './values.js'

/** How a reply or an event shows a record. */
export interface RecordAppearance {
  readonly value: Json
  /** The shape that it is shown as. Absent where OpenAPI describes the reply, which may then leave any field out. */
  readonly shape: Shape | undefined
  readonly version: string | undefined
}

/** The result of comparing a record as it is shown with its ledger entry. */
export interface Comparison {
  readonly verdicts: Verdict[]
  /** The entry, updated with the values shown. It takes on wrong values too, so that one fault is reported once. */
  readonly entry: Entry
}

export function fieldsSeen(
  { situation: { contract } }: Forecast,
  resource: Shape,
  { value, shape, version }: RecordAppearance,
): JsonObject {
  const seen =
    shape || !isObject(value)
      ? fromVersion(contract, shape ?? resource, value, version)
      : unnested(resource.presentation.nesting, value)
  return withIds(contract, resource, shape ?? resource, seen, version)
}

/** Compares a record as it is shown with what it must be. `ledger` is what its derived fields are worked out from. */
export async function judgeValues(
  forecast: Forecast,
  entry: Entry,
  appearance: RecordAppearance,
  ledger: Records | undefined,
  expectations: ReadonlyMap<string, Expectation> = new Map(),
): Promise<Comparison> {
  const { contract } = forecast.situation
  const { resource } = entry
  const { shape, version } = appearance
  if (!isObject(appearance.value)) return { verdicts: [], entry }
  const seen = fieldsSeen(forecast, resource, appearance)
  const stored = shape
    ? fromVersion(contract, shape, toVersion(contract, shape, entry.fields, version), version)
    : entry.fields
  const learnt = new Map<string, Json | undefined>(entriesOf(entry.fields))
  const unseen = new Set(entry.unseen)
  const verdicts: Verdict[] = []
  for (const field of resource.fields.values()) {
    const { name } = field
    const actual = own(seen, name)
    const shown = shape?.fields.get(name)
    const isShown = shape
      ? shown && (shape === resource || !shown.serverSets) && nameIn(contract, shape, name, version)
      : actual !== undefined
    // A required field that is missing is off the schema, and is reported as that.
    if (!isShown || (actual === undefined && (isHidden(field) || shown?.required))) continue
    const target = actual === undefined ? expandedTarget(contract, shown, field) : undefined
    const mayLackIds = target && (isHidden(target.id) || shape !== resource)
    if (isForShow(resource, name) || mayLackIds || field.rules.has('session token')) continue
    if (mayBeServersOwn(field)) {
      learnt.set(name, actual)
      continue
    }
    if (resource.policies.optionalValues === 'neutral' && (own(stored, name) ?? null) === null && isNeutral(actual)) {
      learnt.set(name, actual)
      continue
    }
    const expectation = field.rules.has('derived')
      ? await derive(forecast, entry, field, ledger)
      : expectations.get(name)
    const estimate = expectation?.estimate ?? { kind: unseen.has(name) ? 'unknown' : 'exact', value: null }
    const value = field.rules.has('derived') ? estimate.value : (own(stored, name) ?? null)
    const claim = expectation?.claim ?? entry.suspect
    const verdict = judgeField(
      forecast,
      field,
      claim,
      estimate.kind === 'exact' ? { ...estimate, value } : estimate,
      actual,
      expectation,
    )
    if (verdict) verdicts.push(verdict)
    // Where the value itself is wrong, what was computed from it is no second finding.
    for (const inner of verdict?.departure ? [] : (expectation?.inner ?? [])) {
      const shown = valueAt(actual, inner.path)
      const judged = shown !== undefined && judgeField(forecast, inner.field, inner.claim, inner.estimate, shown, inner)
      if (judged) verdicts.push(judged)
    }
    if (!field.rules.has('derived') && (estimate.kind !== 'exact' || unseen.has(name) || verdict?.departure))
      learnt.set(name, actual ?? undefined)
    unseen.delete(name)
  }
  const known = { ...entry, fields: objectOf(learnt), unseen }
  return { verdicts: [...verdicts, ...(await judgeRemoved(forecast, known, appearance, ledger))], entry: known }
}

const isNeutral = (value: Json | undefined): boolean =>
  value !== undefined && ['null', '""', '0', 'false', '[]', '{}'].includes(stringifyJson(value))

/** Whether a reply has a link or another record in a member, in place of what is stored there. */
const isForShow = ({ presentation: { links, embeds, nesting } }: Shape, name: string): boolean =>
  embeds.get(name)?.always === true || nesting?.holder === name || links.some((link) => link.split('.')[0] === name)

async function derive(
  forecast: Forecast,
  self: Entry,
  field: Field,
  ledger: Records | undefined,
): Promise<Expectation> {
  const expression = ifStated(field.serverSets)
  const claim = { check: 'wrong_derived_value', subject: `${self.resource.name}.${field.name}`, at: field.at } as const
  if (!expression || !ledger) return { claim, estimate: { kind: 'unknown', value: null } }
  return { claim, estimate: await forecast.evaluator.estimate(expression, { self }, ledger, 'shown') }
}

function judgeField(
  forecast: Forecast,
  field: Field,
  claim: Claim,
  estimate: Estimate,
  actual: Json | undefined,
  expectation: Expectation | undefined,
): Verdict | undefined {
  const { contract, ledger } = forecast.situation
  const { name, schema } = field
  const { kind, value, latest, sequence } = estimate
  const verdict = (holds: boolean, expected: string): Verdict =>
    verdictIf(claim, holds, `${name} ${expected}`, showValue(actual))
  if (kind === 'exact') return verdict(sameValue(contract, schema, value, actual), `to be ${showValue(value)}`)
  if (!isScalar(actual)) return kind === 'timed' ? verdict(false, `to be about ${showValue(value)}`) : undefined
  if (kind === 'timed' && isScalar(value) && isScalar(latest) && isOrdered(field, value)) {
    const isBetween = compareValues(schema, value, actual) * compareValues(schema, actual, latest) >= 0
    if (isBetween && isStuck(forecast, field, actual, expectation))
      return verdict(false, 'to be the time of this write')
    return verdict(isBetween, `to be from ${showValue(value)} to ${showValue(latest)}`)
  }
  const last = sequence === undefined ? undefined : ledger.count(`${sequence} ${name}`)
  if (isScalar(last))
    return verdict(typeof last === 'string' ? actual !== last : actual > last, `to come after ${showValue(last)}`)
  const form = formOf(expectation?.expression?.text ?? '')
  return form && verdict(form.test(String(actual)), `to match ${form}`)
}

const isOrdered = ({ schema }: Field, value: Json): boolean =>
  typeof value !== 'string' || schema.format?.startsWith('date') === true

/**
 * Whether a field that is recomputed as `now` kept its old value. This needs its own test, because the window for `now`
 * is wide to allow for clocks that differ.
 */
function isStuck(
  { target, situation }: Forecast,
  field: Field,
  actual: Json,
  expectation: Expectation | undefined,
): boolean {
  if (!target || !field.rules.has('recomputed') || expectation?.expression?.text.trim() !== 'now') return false
  const isLater = situation.span.sent - target.written.received > 1050
  return isLater && field.schema.format !== 'date' && own(target.fields, field.name) === actual
}

/** The form of a made-up id such as `'cus_' + random(14)`. */
function formOf(expression: string): RegExp | undefined {
  const [, prefix = '', length] = /^\s*(?:['"]([\w-]*)['"]\s*\+\s*)?random\((\d+)\)\s*$/.exec(expression) ?? []
  return length === undefined ? undefined : new RegExp(`^${prefix}[a-z0-9]{${length}}$`)
}

/** Checks the members that an older version still shows, and that are worked out from the record. */
async function judgeRemoved(
  forecast: Forecast,
  self: Entry,
  { value, shape, version }: RecordAppearance,
  ledger: Records | undefined,
): Promise<Verdict[]> {
  const { contract } = forecast.situation
  if (shape !== self.resource || !isObject(value) || !ledger) return []
  const verdicts: Verdict[] = []
  for (const [name, member] of membersIn(contract, shape, version)) {
    if (!('was' in member)) continue
    const estimate = await forecast.evaluator.estimate(member.was, { self }, ledger, 'shown')
    const isTime = typeof estimate.value === 'string' && /^\d{4}-\d\d-\d\dT/.test(estimate.value)
    const holds = sameValue(contract, isTime ? { format: 'date-time' } : {}, estimate.value, own(value, name))
    const claim = {
      check: 'wrong_translation',
      subject: `${shape.name}.${name} in ${version}`,
      at: member.was.at,
    } as const
    if (estimate.kind === 'exact')
      verdicts.push(verdictIf(claim, holds, `${name} to be ${showValue(estimate.value)}`, showValue(own(value, name))))
  }
  return verdicts
}

/** Checks the tenant and the owner of a record that verify did not make, which is all that it can know of one. */
export function judgeStranger(
  { situation: { caller } }: Forecast,
  resource: Shape,
  seen: JsonObject,
  claim: Claim,
): Verdict[] {
  if (!caller || !isKnown(caller)) return []
  return (['tenant', 'owner'] as const).flatMap((rule) => {
    const field = fieldWith(resource, rule)
    const [expected, actual] = [rule === 'tenant' ? caller.tenant : caller.id, field && own(seen, field.name)]
    if (actual === undefined || expected === undefined || String(actual) === expected) return []
    return [verdictOn(claim, { expected: `only records of the ${rule} ${expected}`, actual: showValue(seen) })]
  })
}
