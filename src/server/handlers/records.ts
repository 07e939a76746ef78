import {
  entriesOf,
  isList,
  isObject,
  isScalar,
  type Json,
  type JsonObject,
  parseJson,
  stringifyJson,
} from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import { change, move } from '../../engine/change.js'
import type { Context, Stored, WriteContext } from '../../engine/context.js'
import { create } from '../../engine/create.js'
import { withShownDerived } from '../../engine/evaluate.js'
import { rowsFor } from '../../engine/moves.js'
import { Refusal } from '../../engine/refusal.js'
import { remove } from '../../engine/remove.js'
import { countIn, entriesIn, searchFor } from '../../engine/search.js'
import { holderOf, recordIn, selectionIn, storedIn } from '../../engine/selection.js'
import { afterDueMoves } from '../../engine/timed-moves.js'
import { resourcesOf } from '../../model/contract.js'
import type { Field, Resource } from '../../model/resources.js'
import type { Term } from '../../model/term.js'
import { traced } from './faults.js'
import { isNotNull, isNull } from './null-tests.js'
import type { StepQueue } from './step-queue.js'
import type { AllRecords, Records, Untyped } from './types.js'

/** A handler's value as JSON has it: a `Date` becomes text, and `undefined` is left out. */
export const asJson = (value: unknown): Json => parseJson(stringifyJson((value ?? null) as Json))

function fieldNamed(resource: Resource, name: string): Field {
  const field = resource.fields.get(name)
  if (!field) throw new Error(`${resource.name} has no field "${name}". ${suggest(name, resource.fields.keys())}`)
  return field
}

/** The fields that a handler gives for a write. It may give back a whole record, so derived fields are dropped. */
export function fieldsFor(resource: Resource, given: unknown): JsonObject {
  const fields = asJson(given ?? {})
  if (!isObject(fields)) throw new Error(`the fields of a ${resource.name} must be an object`)
  const isStored = (name: string): boolean =>
    (resource.extensible && !resource.fields.has(name)) || !fieldNamed(resource, name).rules.has('derived')
  return Object.fromEntries(entriesOf(fields).filter(([name]) => isStored(name)))
}

/**
 * Turns a handler's `where` into terms. An `undefined` value matches nothing: if it widened the search, a missing value
 * would find everyone's records.
 */
function termsFor(resource: Resource, where: object): Term[] {
  return Object.entries(where).map(([name, given]) => {
    const holdsList = fieldNamed(resource, name).schema.items !== undefined
    if (given === isNull || given === isNotNull) return { field: name, test: 'is null', value: given === isNull }
    const value = asJson(given)
    if (isScalar(value)) return { field: name, test: holdsList ? 'has' : 'equals', value }
    return { field: name, test: 'one of', values: isList(value) ? value.filter(isScalar) : [] }
  })
}

const noSuch = ({ name, id }: Resource): Refusal =>
  new Refusal('not found', `There is no ${name} with this ${id.name}.`, { resource: name })

export async function storedWithId(context: Context, resource: Resource, id: unknown): Promise<Stored> {
  const rows = await context.store.rows({ ...selectionIn(context, resource), id: String(id) })
  const row = rows.find(({ owner }) => owner === context.inputs.caller?.id) ?? rows[0]
  if (!row) throw noSuch(resource)
  return storedIn(row)
}

/** The `records` that a handler is given. Without a caller there is no tenant, and they reach those of every tenant. */
export function recordsFor(
  request: Context,
  turns: StepQueue,
  tenant = request.inputs.caller ? request.tenant : undefined,
): AllRecords<Untyped> {
  const { caller } = request.inputs
  const context = { ...request, inputs: { caller }, owner: undefined, tenant }
  const all = {}
  for (const resource of resourcesOf(request.contract)) {
    Object.defineProperty(all, resource.name, { enumerable: true, get: () => recordsOf(context, resource, turns) })
  }
  return all
}

function recordsOf(context: Context, resource: Resource, turns: StepQueue): Records<Untyped['resources'][string]> {
  const inTenantOf = <Given extends Context>(given: Given, record: JsonObject): Given => ({
    ...given,
    tenant: holderOf(resource, record).tenant || given.tenant,
  })
  const whole = (record: JsonObject): Promise<JsonObject> =>
    withShownDerived(inTenantOf(context, record), resource, record)
  const onRecord = <T>(id: unknown, step: (writing: WriteContext, stored: Stored) => Promise<T>): Promise<T> =>
    turns.write(context, async (writing) => {
      const row = await afterDueMoves(writing, (await storedWithId(writing, resource, id)).row)
      if (!row) throw noSuch(resource)
      const stored = storedIn(row)
      return step(inTenantOf(writing, stored.record), stored)
    })

  const list: ReturnType<typeof recordsOf>['list'] = (where = {}, { sort, offset, limit } = {}) =>
    turns.read(async () => {
      const order =
        sort === undefined
          ? []
          : [{ key: fieldNamed(resource, sort.replace(/^-/, '')).name, descending: sort.startsWith('-') }]
      const records: JsonObject[] = []
      for (const [, json] of await entriesIn(context, searchFor(context, resource, termsFor(resource, where)), {
        order,
        offset,
        limit,
      })) {
        records.push(await whole(recordIn(json)))
      }
      return records
    })

  return {
    list: traced(list),
    // Of several owners' records with one id, it gives the one that a write would change.
    get: traced(async (id) => {
      const found = await list({ [resource.id.name]: id })
      return (
        found.find((record) => holderOf(resource, record as JsonObject).owner === context.inputs.caller?.id) ?? found[0]
      )
    }),
    find: traced(async (where) => (await list(where, { limit: 1 }))[0]),
    count: traced((where = {}) =>
      turns.read(() => countIn(context, searchFor(context, resource, termsFor(resource, where)))),
    ),
    create: traced((fields) =>
      turns.write(context, async (writing) => {
        const sent = fieldsFor(resource, fields)
        const given = { ...inTenantOf(writing, sent), inputs: { ...writing.inputs, input: sent } }
        return whole((await create(given, resource, { sent, trusted: true, actions: ['create'] })).record)
      }),
    ),
    update: traced((id, changes) =>
      onRecord(id, async (writing, stored) => {
        const sent = fieldsFor(resource, changes)
        const given = { ...writing, inputs: { ...writing.inputs, input: sent } }
        return whole(
          (await change(given, resource, stored, 'patch', { sent, trusted: true, actions: ['update'] })).record,
        )
      }),
    ),
    move: traced((id, name, input) =>
      onRecord(id, async (writing, stored) => {
        const machine = context.contract.machines.get(resource.name)
        if (name === 'create' || name === 'update' || rowsFor(machine, name).length === 0) {
          throw new Error(
            `${resource.name} has no move "${name}". ${suggest(name, new Set(machine?.transitions.map((row) => row.move)))}`,
          )
        }
        const given = { ...writing, inputs: { ...writing.inputs, input: asJson(input ?? {}) } }
        return whole((await move(given, resource, stored, name, { sent: {}, actions: [name] })).record)
      }),
    ),
    delete: traced((id) => onRecord(id, (writing, stored) => remove(writing, resource, stored))),
  }
}
