import type { Awaitable } from '../base/awaitable.js'
import { isScalar, type Json, type JsonObject, own, stringifyJson } from '../base/json.js'
import { isPresumed } from '../model/endpoint-facts.js'
import type { Endpoint } from '../model/endpoints.js'
import { type Address, addressesOf, type Children, parentsOf } from '../model/parents.js'
import type { Resource } from '../model/resources.js'
import type { Term } from '../model/term.js'
import { fromText, toText } from '../wire/text-value.js'
import type { Context, Stored, WriteContext } from './context.js'
import { Refusal } from './refusal.js'
import type { Search } from './search.js'
import { callersSearch, countIn, searchFor, storedAmong } from './search.js'
import { whyHidden } from './why-hidden.js'

// A `generated` record may be made below a parent that the service has never seen, but not below one that was deleted.

type Values = readonly (Json | undefined)[]

export const valuesAt = ({ fields }: Address, record: JsonObject): Values => fields.map((name) => own(record, name))

const markOf = ({ tenant }: Context, { resource, fields }: Address, values: Values): string =>
  stringifyJson([resource.name, tenant ?? null, 'deleted', fields, values.map((value) => toText(value ?? null))])

/** The values as those fields hold them. A parent's number may be text in its child. */
export const asHeld = ({ resource, fields }: Address, values: Values): Json[] =>
  fields.map((name, index) => fromText(toText(values[index] ?? null), resource.fields.get(name)?.schema ?? {}))

const termsFor = (address: Address, values: Values): Term[] =>
  asHeld(address, values).map((value, index) => ({
    field: address.fields[index] ?? '',
    test: 'equals',
    value: isScalar(value) ? value : toText(value),
  }))

/** Refuses a path that goes through a deleted record or, where that is asked for, through any that is not there. */
export async function requireParents(
  context: Context,
  endpoint: Endpoint,
  params: JsonObject,
  isStrict = false,
): Promise<void> {
  for (const parent of parentsOf(context.contract, endpoint)) {
    const { resource, parameters } = parent
    const values = parameters.map((name) => own(params, name))
    const mustExist = (isStrict || endpoint.settings.parentsMustExist) && !isPresumed(context.contract, resource)
    if (!mustExist && !(await context.store.getValue('presumed', markOf(context, parent, values), context.now)))
      continue
    const searchIn = (each: Context): Awaitable<Search> => callersSearch(each, resource, termsFor(parent, values))
    if ((await countIn(context, await searchIn(context))) > 0) continue
    const details = { at: endpoint.at, resource: resource.name, ...(await whyHidden(context, resource, searchIn)) }
    throw new Refusal('not found', `There is no such ${resource.name}.`, details)
  }
}

export async function markDeleted(context: WriteContext, resource: Resource, record: JsonObject): Promise<void> {
  for (const address of addressesOf(context.contract, resource))
    await context.store.setValue('presumed', markOf(context, address, valuesAt(address, record)), 'deleted', null)
}

/** The records whose fields hold these values. */
export const storedAt = (context: Context, address: Address, values: Values): AsyncIterable<Stored> =>
  storedAmong(context, searchFor(context, address.resource, termsFor(address, values)))

export const childrenIn = (context: Context, children: Children, parent: JsonObject): AsyncIterable<Stored> =>
  storedAt(context, children, valuesAt(children.parent, parent))
