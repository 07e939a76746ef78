import { isScalar, type Json, type JsonObject, own, type Scalar } from '../base/json.js'
import { memo } from '../base/memo.js'
import { resourceNamed } from '../model/contract.js'
import type { Endpoint } from '../model/endpoints.js'
import { type Lookup, lookupsOf } from '../model/path-lookups.js'
import { type Field, isHidden, type Resource } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import type { Term } from '../model/term.js'
import { accepts } from '../schema/accepts.js'
import { flatten } from '../schema/flatten.js'
import { type Context, pointerIn } from './context.js'
import { rowWithId } from './references.js'
import { invalid, Refusal } from './refusal.js'
import { callersSearch, eachIn } from './search.js'
import { recordIn } from './selection.js'
import { whyHidden } from './why-hidden.js'

/** What the lookups of a path have found. */
export interface LookedUp {
  /** The values of the path by field, with each reference that leads to one record. */
  readonly path: ReadonlyMap<Field, Json>
  /** For each other reference, the ids of the records that fit the path. There may be none. */
  readonly among: ReadonlyMap<Lookup, readonly Scalar[]>
}

/**
 * Finds the records that a path names through references, the outermost first. It refuses the request if one that has
 * a parameter of its own is not there.
 */
export async function lookUp(
  context: Context,
  endpoint: Endpoint,
  direct: ReadonlyMap<Field, Json>,
  values: ReadonlyMap<string, Json>,
): Promise<LookedUp> {
  const [path, among] = [new Map<Field, Json>(), new Map<Lookup, readonly Scalar[]>()]
  const lookups = lookupsOf(context.contract, endpoint)
  const record = lookups.some(isUnnamed) ? await recordNamed(context, endpoint, direct) : undefined
  for (const lookup of lookups) {
    const ids = await idsOf(context, lookup, values, record)
    if (ids.length === 1 && !isUnnamed(lookup)) path.set(lookup.reference, ids[0] as Scalar)
    else among.set(lookup, ids)
  }
  return { path: new Map([...path, ...direct]), among }
}

const isUnnamed = ({ parameters }: Lookup): boolean => parameters.size === 0

/**
 * The record that the path names by its id. Only its own references then need a look, where a step with no parameter
 * could otherwise fit thousands of records.
 */
async function recordNamed(
  context: Context,
  { does }: Endpoint,
  direct: ReadonlyMap<Field, Json>,
): Promise<JsonObject | undefined> {
  if (!('resource' in does) || does.kind === 'create') return undefined
  const resource = resourceNamed(context.contract, does.resource)
  const id = direct.get(resource.id)
  if (!isScalar(id)) return undefined
  return (await recordWithId(context, resource, id)) ?? (does.kind === 'put' ? undefined : {})
}

async function recordWithId(
  context: Context,
  resource: Resource,
  id: Json | undefined,
): Promise<JsonObject | undefined> {
  const row = isScalar(id) ? await rowWithId(context, resource, id) : undefined
  return row && recordIn(row.json)
}

/** The ids of the records at the end of a lookup. With `holder`, it is enough to know whether its own target is one. */
async function idsOf(
  context: Context,
  lookup: Lookup,
  values: ReadonlyMap<string, Json>,
  holder: JsonObject | undefined,
): Promise<Scalar[]> {
  const { reference, target, parameters, further } = lookup
  const only =
    holder && isUnnamed(lookup) ? ((await recordWithId(context, target, own(holder, reference.name))) ?? {}) : undefined
  const tests: [Field, readonly (Json | undefined)[]][] = only ? [[target.id, [own(only, target.id.name)]]] : []
  for (const [name, field] of parameters) tests.push([field, [values.get(name)]])
  for (const next of further) tests.push([next.reference, await idsOf(context, next, values, only)])
  const terms = tests.map(([field, given]) =>
    termAmong(
      field,
      given.filter((value) => isOfType(field, value)),
    ),
  )
  const ids: Scalar[] = []
  const isPossible = terms.every((term) => term !== undefined)
  if (isPossible)
    for await (const [, json] of eachIn(context, await callersSearch(context, target, terms), {})) {
      const id = own(recordIn(json), target.id.name) as Scalar
      // A search takes one id, and a path may give it twice.
      if (tests.every(([field, given]) => field !== target.id || given.includes(id))) ids.push(id)
    }
  if (ids.length > 0 || isUnnamed(lookup)) return ids
  const by = [...parameters.values()].flatMap((field) => (isHidden(field) ? [] : [field.name])).join(' and ')
  const message = by ? `There is no ${target.name} with this ${by}.` : `There is no such ${target.name}.`
  const hidden = isPossible && (await whyHidden(context, target, (unhidden) => callersSearch(unhidden, target, terms)))
  throw new Refusal('not found', message, { at: reference.at, resource: target.name, ...hidden })
}

/** Whether a path's value can be that of the field. Text that did not convert to its type fits no record. */
const isOfType = ({ schema }: Field, value: Json | undefined): value is Scalar =>
  isScalar(value) && accepts(typeOnly(schema), value)

const typeOnly = memo((schema: Schema): Schema => ({ type: flatten(schema).type }))

/** The test for a field that has one of these values, or `undefined` if there are none. */
export function termAmong({ name: field }: Field, values: readonly Scalar[]): Term | undefined {
  const [value] = values
  if (value === undefined) return undefined
  return values.length === 1 ? { field, test: 'equals', value } : { field, test: 'one of', values }
}

/**
 * The path with one value for each reference, for a record that is to be written. Where several records fit a lookup,
 * `record` says which: the stored one, or what the request sent.
 */
export function pathFor(context: Context, { path, among }: LookedUp, record: JsonObject): LookedUp['path'] {
  const chosen = [...among].map(([{ reference, target }, ids]): [Field, Json] => {
    const { name, at } = reference
    const id = own(record, name) ?? (ids.length === 1 ? ids[0] : undefined)
    if (isScalar(id) && ids.includes(id)) return [reference, id]
    if (id === undefined && ids.length > 1)
      throw invalid(
        [
          {
            path: pointerIn(context, [name]),
            message: `is required, since the path fits more than one ${target.name}`,
          },
        ],
        { at },
      )
    throw new Refusal('not found', `There is no such ${target.name} at this path.`, { at, resource: target.name })
  })
  return new Map([...chosen, ...path])
}
