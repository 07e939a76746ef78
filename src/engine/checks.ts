import { type Awaitable, andThen } from '../base/awaitable.js'
import { type Json, type JsonObject, own } from '../base/json.js'
import { fromPointer } from '../base/pointer.js'
import { type Field, fieldsWith } from '../model/resources.js'
import { type Violation, validate } from '../schema/validate.js'
import { type Context, type Drafting, pointerIn } from './context.js'
import { fieldsHolding } from './nesting.js'
import { referencesFrom } from './reference-places.js'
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
export function checkSent(context: Drafting, sent: JsonObject, validated: boolean): Awaitable<void> {
  const { resource, record, stored } = context.draft
  const mayNotFit = !validated && !resource.generated
  const violations: Violation[] = []
  for (const field of mayNotFit ? resource.fields.values() : fieldsWith(resource, 'webhook url')) {
    const value = own(record, field.name)
    if (value === undefined || own(sent, field.name) === undefined || (value === null && !field.required)) continue
    // What the server sets inside the value is not there yet.
    const direction = holdingServerSets(context.contract, resource).includes(field) ? 'request' : undefined
    if (mayNotFit) violations.push(...violationsOf(context, field, value, direction))
    if (field.rules.has('webhook url') && !isWebAddress(value)) {
      violations.push({ path: pointerIn(context, [field.name]), message: 'must be an http or https address' })
    }
  }
  return andThen(
    violations.length > 0 ? violations : brokenReferences(context, resource, record, stored?.record),
    (found) => {
      if (found.length > 0) throw invalid(found, { at: resource.at })
    },
  )
}

/** Gives a check of the references that expressions set in the draft from now on, unless it can hold none. */
export function checkOfComputed(context: Drafting): (() => Promise<void>) | undefined {
  const { resource, record } = context.draft
  if (referencesFrom(context.contract, resource).length === 0) return undefined
  const before = { ...record }
  return async () => {
    const [broken] = await brokenReferences(forWholeTenant(context), resource, record, before)
    if (broken)
      throw internal(
        new Error(`an expression set ${resource.name}${broken.path}, which ${broken.message}`),
        resource.at,
      )
  }
}
