import { type JsonObject, own } from '../../base/json.js'
import { ExpressionFailed } from '../../expr/failed.js'
import { tenantPlaceOf } from '../../model/accounts.js'
import { admits, type Caller } from '../../model/authentication.js'
import { scopedParents } from '../../model/endpoint-facts.js'
import { lookupsOf } from '../../model/path-lookups.js'
import { isHideable, type Resource } from '../../model/resources.js'
import type { Holder } from '../../store/store.js'
import { type Context, contextFor } from '../context.js'
import { evaluate, existsIn, isVisible } from '../evaluate.js'
import { pathValuesFor } from '../path-values.js'
import { Refusal } from '../refusal.js'
import { isUnread, type Reader, readersOf, scopesOf } from './readers.js'
import { paramsFor } from './requests.js'
import { intersection, NOTHING, union, type View } from './view.js'

/** A context for another caller, with the same store, time and snapshot. */
export const askedBy = ({ engine, store, now, snapshot }: Context, caller: Caller | undefined): Context => ({
  ...contextFor(engine, store, { caller }),
  now,
  snapshot,
})

const existsFor = (caller: Caller | undefined, { tenant, owner }: Holder): boolean =>
  (tenant === '' || tenant === caller?.tenant) && (owner === '' || owner === caller?.id)

/**
 * The view that the caller of `context` has of a record: all that the `read` and `list` endpoints would show of it.
 * Code that gives out a record by another way, such as an event, must call this. See docs/explanations/visibility.md.
 */
export async function viewOf(context: Context, resource: Resource, holder: Holder, record: JsonObject): Promise<View> {
  const { caller } = context.inputs
  let view = NOTHING
  if (!existsFor(caller, holder) || !(await isVisible(context, resource, record))) return view
  for (const reader of readersOf(context.contract, resource)) {
    if (!admits(reader.endpoint.access, caller) || !(await shows(context, resource, reader, record))) continue
    view = union(view, reader.view)
    if (view === 'whole') break
  }
  return view
}

/**
 * The view of a record that all of `callers` share. If no endpoint reads the resource, the view is whole as long as the
 * record belongs to each of them.
 */
export async function viewForAll(
  context: Context,
  callers: readonly (Caller | undefined)[],
  resource: Resource,
  holder: Holder,
  record: JsonObject,
): Promise<View> {
  let view: View = 'whole'
  for (const asked of callers.map((caller) => askedBy(context, caller))) {
    if (!isUnread(context.contract, resource)) view = intersection(view, await viewOf(asked, resource, holder, record))
    else if (!(await isTheirs(asked, resource, holder, record))) return NOTHING
  }
  return view
}

/** Whether a record passes its `Visible if` for each of `callers`. */
export async function isVisibleToAll(
  context: Context,
  callers: readonly (Caller | undefined)[],
  resource: Resource,
  record: JsonObject,
): Promise<boolean> {
  for (const caller of isHideable(resource) ? callers : [])
    if (!(await isVisible(askedBy(context, caller), resource, record))) return false
  return true
}

async function isTheirs(context: Context, resource: Resource, holder: Holder, record: JsonObject): Promise<boolean> {
  const scopes = scopesOf(context.contract, resource)
  if (!existsFor(context.inputs.caller, holder) || !(await isVisible(context, resource, record))) return false
  for (const scope of scopes) if (await shows(context, resource, scope, record)) return true
  return scopes.length === 0
}

async function shows(context: Context, resource: Resource, reader: Reader, self: JsonObject): Promise<boolean> {
  const place = tenantPlaceOf(context.contract, reader.endpoint)
  const named = place?.in === 'path' ? reader.endpoint.pathFields.get(place.name) : undefined
  // No caller can name an organisation in a path but its own.
  if (named !== undefined && String(own(self, named)) !== context.inputs.caller?.tenant) return false
  for (const { field, target } of scopedParents(context.contract, reader.endpoint))
    if (!(await existsIn(context, target, own(self, field.name)))) return false
  const lookedUp = await pathValuesFor(context, lookupsOf(context.contract, reader.endpoint), self)
  if (!lookedUp) return false
  if (reader.rules.length === 0) return true
  const holdWith = async (params: JsonObject): Promise<boolean> => {
    const asked = { ...context, inputs: { caller: context.inputs.caller, params: { ...params, ...lookedUp } } }
    for (const rule of reader.rules) if ((await evaluate(asked, rule, { shape: resource, self })) !== true) return false
    return true
  }
  for (const params of await paramsFor(context, resource, reader, self).catch(ifFailed([])))
    if (await holdWith(params).catch(ifFailed(false))) return true
  return false
}

/**
 * Makes a `catch` handler that returns `value` for a refusal or a failed expression, and rethrows anything else. An
 * expression can fail because the record refers to one that has been deleted since.
 */
export const ifFailed =
  <T>(value: T) =>
  (error: unknown): T => {
    if (error instanceof Refusal || error instanceof ExpressionFailed) return value
    throw error
  }
