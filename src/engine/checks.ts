import { type Json, type JsonObject, own } from '../base/json.js'
import { memo } from '../base/memo.js'
import { fromPointer, valueAt } from '../base/pointer.js'
import type { Contract } from '../model/contract.js'
import type { Field, Resource } from '../model/resources.js'
import type { Violation } from '../schema/explain.js'
import { valueSchema } from '../schema/shape-schema.js'
import { validate } from '../schema/validate.js'
import { isSealed } from './accounts/secrets.js'
import { type Context, type DraftContext, pointerIn } from './context.js'
import { placeOfViolation, shapeWithin } from './nesting.js'
import { referencesFrom } from './reference-places.js'
import { brokenReferences } from './references.js'
import { internal, invalid, Refusal } from './refusal.js'
import { effectsOn } from './rule-effects.js'
import { forWholeTenant } from './selection.js'

const placed = (context: Context, { name }: Field, violations: readonly Violation[]): Violation[] =>
  violations.map(({ path, message }) => ({ path: pointerIn(context, [name, ...fromPointer(path)]), message }))

export const violationsOf = (context: Context, field: Field, value: Json): Violation[] =>
  placed(context, field, validate(field.schema, value))

const asSent = memo((contract: Contract) =>
  memo(({ schema }: Field) => valueSchema(contract, schema, { use: 'whole', version: undefined, closed: false })),
)

/** Validates a field's value as a client sends it, before the server has set its own fields inside it. */
export function violationsAsSent(context: Context, field: Field, value: Json, direction?: 'request'): Violation[] {
  const { contract } = context
  const violations = shapeWithin(contract, field.schema)
    ? validate(asSent(contract)(field), value)
    : validate(field.schema, value, direction)
  return placed(context, field, violations)
}

const fieldsWithChecks = memo(({ fields }: Resource) =>
  [...fields.values()].filter((field) => effectsOn(field).some(({ faultOf }) => faultOf)),
)

/**
 * Checks the draft's fields that a client gave. The request's schema does not settle that: a patch may leave an object
 * incomplete, and the request may have a looser shape than the record. `validated` says that neither is the case.
 */
export async function checkSent(context: DraftContext, sent: JsonObject, validated: boolean): Promise<void> {
  const { resource, record, stored } = context.draft
  const mayNotFit = !validated && resource.policies.unfitValues === 'refused'
  const violations: Violation[] = []
  for (const field of mayNotFit ? resource.fields.values() : fieldsWithChecks(resource)) {
    const value = own(record, field.name)
    if (value === undefined || own(sent, field.name) === undefined || (value === null && !field.required)) continue
    if (isSealed(field, value) && stored && value === own(stored.record, field.name)) continue
    if (mayNotFit) violations.push(...violationsAsSent(context, field, value))
    for (const { faultOf } of effectsOn(field)) {
      const message = faultOf?.(value, field, context.contract)
      if (message) violations.push({ path: pointerIn(context, [field.name]), message })
    }
  }
  const found = violations.length > 0 ? violations : await brokenReferences(context, resource, record, stored?.record)
  if (found.length > 0) throw invalid(found, { at: placeOfViolation(context.contract, resource, found) })
}

/**
 * Returns a function that checks the references that expressions set in the draft after this call, or `undefined` if
 * the resource has no references.
 */
export function checkOfComputed(context: DraftContext): (() => Promise<void>) | undefined {
  const { resource, record } = context.draft
  if (referencesFrom(context.contract, resource).length === 0) return undefined
  const before = { ...record }
  return async () => {
    // With no places of the request, so that a path is one into the record.
    const [broken] = await brokenReferences({ ...forWholeTenant(context), inputs: {} }, resource, record, before)
    if (!broken) return
    // A key with no user, or a caller from elsewhere, need not be a record. The contract is not at fault for that.
    const { caller } = context.inputs
    const id = String(valueAt(record, fromPointer(broken.path)))
    const taken = (['id', 'tenant'] as const).find((name) => caller?.[name] === id)
    if (taken)
      throw new Refusal(
        'forbidden',
        `The ${resource.name} would refer to this caller’s ${taken}, which ${broken.message}.`,
        { at: resource.at },
      )
    throw internal(new Error(`an expression set ${resource.name}${broken.path}, which ${broken.message}`), resource.at)
  }
}
