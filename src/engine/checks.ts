import { type Json, type JsonObject, own } from '../base/json.js'
import { fromPointer } from '../base/pointer.js'
import type { Field } from '../model/resources.js'
import { type Violation, validate } from '../schema/validate.js'
import { type Context, type Drafting, pointerIn } from './context.js'
import { fieldsHolding } from './nesting.js'
import { brokenReferences } from './references.js'
import { internal, invalid } from './refusal.js'
import { forWholeTenant } from './selection.js'

export function violationsOf(context: Context, field: Field, value: Json, direction?: 'request'): Violation[] {
  return validate(field.schema, value, direction).map(({ path, message }) => ({
    path: pointerIn(context, [field.name, ...fromPointer(path)]),
    message,
  }))
}

export function isWebAddress(value: Json | undefined): value is string {
  return typeof value === 'string' && /^https?:\/\//i.test(value) && URL.canParse(value)
}

const holdingServerSets = fieldsHolding(({ serverSets }) => serverSets !== undefined)

/**
 * Checks the draft's fields that a client gave. The request's schema does not settle that: a patch may leave an object
 * incomplete, and the request may have a looser shape than the record. `validated` says that neither is the case.
 */
export async function checkSent(context: Drafting, sent: JsonObject, validated: boolean): Promise<void> {
  const { resource, record, stored } = context.draft
  const violations: Violation[] = []
  for (const field of resource.fields.values()) {
    const value = own(record, field.name)
    if (value === undefined || own(sent, field.name) === undefined || (value === null && !field.required)) continue
    // What the server sets inside the value is not there yet.
    const direction = holdingServerSets(context.contract, resource).includes(field) ? 'request' : undefined
    if (!validated && !resource.generated) violations.push(...violationsOf(context, field, value, direction))
    if (field.rules.has('webhook url') && !isWebAddress(value)) {
      violations.push({ path: pointerIn(context, [field.name]), message: 'must be an http or https address' })
    }
  }
  if (violations.length === 0) violations.push(...(await brokenReferences(context, resource, record, stored?.record)))
  if (violations.length > 0) throw invalid(violations, { at: resource.at })
}

/** Checks the references that expressions have set since the draft was `before`. */
export async function checkComputed(context: Drafting, before: JsonObject): Promise<void> {
  const { resource, record } = context.draft
  const [broken] = await brokenReferences(forWholeTenant(context), resource, record, before)
  if (broken)
    throw internal(new Error(`an expression set ${resource.name}${broken.path}, which ${broken.message}`), resource.at)
}
