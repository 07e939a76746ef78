import { entriesOf, isObject, type Json, type JsonObject, type MutableObject, own, setOwn } from '../base/json.js'
import { lazy, memo } from '../base/memo.js'
import { valueAt } from '../base/pointer.js'
import { declaredInput } from '../expr/declared-bodies.js'
import type { Contract } from '../model/contract.js'
import { resourceOf } from '../model/endpoint-facts.js'
import type { Endpoint } from '../model/endpoints.js'
import { type Field, isServerOwned, type Resource } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { accepts } from '../schema/accepts.js'
import { fit } from '../schema/fit.js'
import { flatten, propertiesOf } from '../schema/flatten.js'
import { generate } from '../schema/generate.js'
import type { GenerateOptions } from '../schema/samples/maker.js'
import { counterName } from './compute.js'
import type { Draft, DraftContext, WriteContext } from './context.js'
import { fillOptional } from './neutral-values.js'
import { selectionIn } from './selection.js'

const MOST_TRIES = 1000

/** Fits what was sent to its fields, and makes up the required values that nobody gave, where the policies say so. */
export function complete({ draft, engine, now }: DraftContext): void {
  const { unfitValues, missingValues, optionalValues } = draft.resource.policies
  if (unfitValues === 'refused' && missingValues === 'refused') return
  const making: GenerateOptions = { random: engine.random, now, direction: 'reply' }
  if (unfitValues === 'fitted') fitChanged(draft, making)
  if (missingValues === 'made up') fillRequired(draft, making)
  if (optionalValues === 'neutral') fillOptional(draft)
}

/**
 * Fits the draft's changed values to their schemas. They are fitted as optional members of one object, so that an
 * unusable value is dropped and not replaced by a generated one.
 */
function fitChanged({ resource, record, stored }: Draft, making: GenerateOptions): void {
  const unfit = entriesOf(record).filter(([name, value]) => {
    const field = resource.fields.get(name)
    return field && value !== (stored && own(stored.record, name)) && !accepts(field.schema, value, 'reply')
  })
  if (unfit.length === 0) return
  const fitted = fit(optionalMembers(resource), Object.fromEntries(unfit), making)
  for (const [name] of unfit) delete record[name]
  for (const [name, value] of isObject(fitted) ? entriesOf(fitted) : []) setOwn(record, name, value)
}

function fillRequired({ resource, record, stored }: Draft, making: GenerateOptions): void {
  // As members of one object they are null or empty wherever they may be, as befits a new record.
  const plain = lazy(() => generate(requiredMembers(resource), making))
  for (const field of resource.fields.values()) {
    const { name, schema } = field
    const value = own(record, name)
    const isLacking = value === undefined || (isKey(field) && (value === null || value === ''))
    if (!isLacking || !field.required || field.serverSets !== undefined) continue
    const known = stored ? own(stored.record, name) : undefined
    const made = known === undefined && !isKey(field) && !isServerOwned(field) ? valueAt(plain(), [name]) : known
    setOwn(record, name, made === undefined ? generate(schema, { ...making, name }) : made)
  }
}

const isKey = ({ rules }: Field): boolean => rules.has('id') || rules.has('unique')

const NO_ID = /^[0-]*$/

/** Whether a key is absent. Clients in typed languages send an id of 0, or a UUID of zeros, for a new record. */
const isNone = ({ rules }: Field, value: Json | undefined): boolean =>
  value === undefined || value === null || value === '' || (rules.has('id') && NO_ID.test(String(value)))

const objectOf = (fields: readonly Field[]): Schema => ({
  type: 'object',
  properties: new Map(fields.map(({ name, schema }) => [name, schema])),
})

const optionalMembers = memo(({ fields }: Resource) => objectOf([...fields.values()]))

const requiredMembers = memo(({ fields, name }: Resource): Schema => {
  const required = [...fields.values()].filter((field) => field.required && field.serverSets === undefined)
  return { ...objectOf(required), title: name, required: required.map((field) => field.name) }
})

/**
 * What a client sent, with a free value for each key that it may choose and did not. Numbers are counted, as clients
 * expect. A generated name may be the example each time, so one that is taken gets a number.
 */
export async function withKeys(context: WriteContext, resource: Resource, sent: JsonObject): Promise<JsonObject> {
  const keyed: MutableObject = { ...sent }
  for (const field of resource.fields.values()) {
    const { name, schema } = field
    if (!isKey(field) || !field.required || isServerOwned(field) || !isNone(field, own(sent, name))) continue
    const made = generate(schema, { random: context.engine.random, now: context.now, name })
    const isCounted = typeof made !== 'string' || /^\d+$/.test(made)
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const number = isCounted || tries > 0 ? await context.store.next(counterName(resource.name, name, undefined)) : ''
      const value = typeof made === 'string' ? `${isCounted ? '' : made}${number}` : number
      if (!accepts(schema, value)) break
      if ((await context.store.count(selectionIn(context, resource, [{ field: name, test: 'equals', value }]))) > 0)
        continue
      setOwn(keyed, name, value)
      break
    }
  }
  return keyed
}

const keysOf = memo((contract: Contract) =>
  memo((resource: Resource): ReadonlySet<string> => {
    const own = contract.endpoints.filter((endpoint) => resourceOf(contract, endpoint) === resource)
    const keys = [...resource.fields.values()].filter(isKey).map(({ name }) => name)
    return new Set([...keys, ...own.flatMap(({ pathFields }) => [...pathFields.values()])])
  }),
)

/**
 * What a `replace` leaves as it is unless it is sent: the fields for which its declared request has no member, and those
 * by which a `generated` record is found.
 */
export function beyondTheRequest(
  contract: Contract,
  endpoint: Endpoint,
  resource: Resource,
  stored: JsonObject,
): JsonObject {
  const members = propertiesOf(declaredInput(endpoint) ?? {})
  const inHolder = propertiesOf(members.get(resource.presentation.nesting?.holder ?? '') ?? {})
  const sendable = new Set(
    [...members, ...inHolder].flatMap(([name, property]) =>
      flatten(property).readOnly ? [] : [endpoint.inputFields.get(name) ?? name],
    ),
  )
  const isKept = (name: string): boolean =>
    (members.size > 0 && !sendable.has(name)) ||
    (resource.policies.paths === 'trusted' && keysOf(contract)(resource).has(name))
  return Object.fromEntries(entriesOf(stored).filter(([name]) => isKept(name)))
}
