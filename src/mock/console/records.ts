import { messageOf } from '../../base/failure.js'
import { entriesOf, type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import { toPointer } from '../../base/pointer.js'
import { change, move } from '../../engine/change.js'
import { violationsAsSent } from '../../engine/checks.js'
import {
  type Context,
  contextFor,
  type Engine,
  type Stored,
  type WriteContext,
  withDraft,
} from '../../engine/context.js'
import { create } from '../../engine/create.js'
import { isStoredFile } from '../../engine/files.js'
import { base64Of } from '../../engine/inline-files.js'
import { rowsFor } from '../../engine/moves.js'
import { invalid, Refusal } from '../../engine/refusal.js'
import { remove } from '../../engine/remove.js'
import { save } from '../../engine/save.js'
import { holderOf, storedIn } from '../../engine/selection.js'
import type { Caller } from '../../model/authentication.js'
import { type Contract, shapeNamed } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isStatedTransition } from '../../model/openness.js'
import { type Field, fieldWith, type Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { accepts } from '../../schema/accepts.js'
import { allowsNull } from '../../schema/flatten.js'
import { shapeSchema } from '../../schema/shape-schema.js'
import { validate } from '../../schema/validate.js'
import type { Holder, Reader } from '../../store/store.js'
import type { MockDefinition } from '../definition.js'
import { withContent } from '../files.js'
import { keyOf, wholeRecord, withFilesDescribed } from './browse.js'
import type { Examples } from './examples.js'
import { freeStatesOf } from './fields.js'
import { LARGEST_FILE } from './largest-file.js'
import type { OpenedRecord, RecordEdit, RecordKey } from './protocol.js'

// The console's operations on records. They write as a handler does: they skip the roles and guards of endpoints, but
// obey the rules of parts 2, 3 and 6.

/** One record. It is named by its key and not by its row, since a restart or a reset gives rows other numbers. */
export interface Address extends RecordKey {
  readonly resource: Resource
}

/** Who writes, and on what. */
export interface Writer {
  readonly engine: Engine
  readonly definition: MockDefinition
  readonly caller: Caller | undefined
}

export async function openRecord(engine: Engine, address: Address, examples: Examples): Promise<OpenedRecord> {
  const [{ contract }, { resource }] = [engine, address]
  const stored = await find(engine.store.reader, address)
  const machine = contract.machines.get(resource.name)
  const state = String(machine && own(stored.record, machine.field))
  const rows = machine?.transitions.filter(isStatedTransition).filter(({ from }) => from.includes(state)) ?? []
  const moves: OpenedRecord['moves'][number][] = []
  for (const name of new Set(rows.map((row) => row.move))) {
    const taken = inputOf(contract, resource, name)
    const to = [...new Set(rows.filter((row) => row.move === name).map((row) => row.to))]
    moves.push({ move: name, to, input: taken && (await examples.input(taken.endpoint, taken.schema, stored.record)) })
  }
  const record = await wholeRecord(engine, resource, stored.record)
  return { key: keyOf(resource, stored.record), record, moves, due: stored.row.due ?? undefined }
}

export const createRecord = (writer: Writer, resource: Resource, sent: JsonObject): Promise<void> =>
  write(writer, sent, async (writing) => {
    const state = fieldWith(resource, 'state')?.name
    const isFirstOpen = rowsFor(writing.contract.machines.get(resource.name), 'create').length === 0
    if (state !== undefined && isFirstOpen && own(sent, state) === undefined)
      throw invalid([
        { path: toPointer([state]), message: 'is required, since the contract leaves the first state open' },
      ])
    const { tenant, owner } = holderOf(resource, sent)
    const context = { ...writing, tenant: tenant || writing.tenant, owner: owner || writing.owner }
    refuseUnfit(context, resource, sent)
    const whole = await withContent(context, resource, sent)
    const stored = await create(context, resource, { sent: whole, trusted: true, actions: ['create'] })
    await setFreeState(context, writer.definition, resource, stored, sent)
  })

/** `data` is the stamp that the pulse has now. */
export const editRecord = (
  writer: Writer,
  address: Address,
  { changes, seen, seenIn }: RecordEdit,
  data: string,
): Promise<void> =>
  onRecord(writer, address, changes, async (context, resource, found) => {
    // In other data the same id may be another record's, which only the fields that were not edited may show.
    const telling = seenIn === undefined || seenIn === data ? [] : givenFields(resource)
    if (seen) refuseIfChanged(resource, found, [...new Set([...Object.keys(changes), ...telling])], seen)
    refuseUnfit(context, resource, changes)
    const stored = await setFreeState(context, writer.definition, resource, found, changes)
    const isKept = ([name, value]: [string, Json]): boolean => {
      const field = resource.fields.get(name)
      return field ? value !== null || takesNull(resource, field) : resource.extensible
    }
    const sent = Object.fromEntries(
      entriesOf({ ...stored.record, ...(await withContent(context, resource, changes)) }).filter(isKept),
    )
    await change(context, resource, stored, 'whole', { sent, trusted: true, actions: ['update'] })
  })

/** The fields that the server does not compute, and which so stay the same when a data file is loaded again. */
const givenFields = ({ fields }: Resource): string[] =>
  [...fields.values()].filter(({ serverSets }) => serverSets === undefined).map(({ name }) => name)

/**
 * Whether a null is sent on, to be stored, refused or taken as no value. Leaving it out would bring back the field's
 * default, or keep a value that clients cannot set.
 */
const takesNull = ({ policies }: Resource, { required, schema }: Field): boolean =>
  required || allowsNull(schema) || policies.emptyValues === 'null' || policies.unfitValues === 'fitted'

/** An inferred resource stores the nearest value that fits. At the console that would be saving what nobody typed. */
function refuseUnfit(context: Context, { fields, policies }: Resource, typed: JsonObject): void {
  if (policies.unfitValues === 'refused') return
  const violations = entriesOf(typed).flatMap(([name, value]) => {
    const field = fields.get(name)
    if (!field || field.schema.file || (value === null && !field.required)) return []
    return accepts(field.schema, value, 'reply') ? [] : violationsAsSent(context, field, value, 'request')
  })
  if (violations.length > 0) throw invalid(violations)
}

/** Refuses to write if any of these fields has a value that the page has not shown. */
function refuseIfChanged(resource: Resource, { record }: Stored, names: readonly string[], seen: JsonObject): void {
  const now = withFilesDescribed(resource, record)
  const changed = names.filter((name) => !sameJson(own(now, name) ?? null, own(seen, name) ?? null))
  if (changed.length > 0)
    throw new Refusal(
      'stale',
      `The ${new Intl.ListFormat('en-GB').format(changed)} of this ${resource.name} changed after you began to edit. Undo the edit to see it as it is now.`,
    )
}

/** Gives a record the state that `sent` asks for, if that needs no move. */
async function setFreeState(
  context: WriteContext,
  definition: MockDefinition,
  resource: Resource,
  stored: Stored,
  sent: JsonObject,
): Promise<Stored> {
  const field = fieldWith(resource, 'state')?.name ?? ''
  const state = freeStatesOf(definition, resource).find((each) => each === own(sent, field))
  if (state === undefined || state === own(stored.record, field)) return stored
  const draft = { resource, stored, record: { ...stored.record, [field]: state }, entered: context.now }
  return save(withDraft(context, draft), [])
}

export const moveRecord = (writer: Writer, address: Address, name: string, input: Json): Promise<void> =>
  onRecord(writer, address, input, async (context, resource, stored) => {
    const { contract } = context
    const machine = contract.machines.get(resource.name)
    if (!machine || rowsFor(machine, name).length === 0)
      throw new Refusal('not found', `${resource.name} has no move "${name}".`)
    // A move named `update` is made by sending the new state, which is then its input.
    if (name === 'update')
      return change(context, resource, stored, 'patch', {
        sent: { [machine.field]: input },
        trusted: true,
        actions: [name],
      })
    const violations = validate(inputOf(contract, resource, name)?.schema ?? {}, input, 'request')
    if (violations.length > 0) throw invalid(violations)
    return move(context, resource, stored, name, { sent: {}, actions: [name] })
  })

/** The content of one of a record's files, in base64. */
export async function fileOf({ store }: Engine, address: Address, field: string): Promise<string> {
  const file = own((await find(store.reader, address)).record, field)
  if (!isStoredFile(file)) throw new Refusal('not found', 'The record has no such file.')
  if (file.size > LARGEST_FILE)
    throw new Refusal('too large', 'This file is too large for the console. Fetch it with curl.')
  return base64Of(store.reader, file)
}

export const removeRecord = (writer: Writer, address: Address): Promise<void> => onRecord(writer, address, {}, remove)

/** The endpoint that makes this move, and the schema of its input. */
function inputOf(
  contract: Contract,
  resource: Resource,
  name: string,
): { endpoint: Endpoint; schema: Schema } | undefined {
  const endpoint = contract.endpoints.find(
    ({ does }) => does.kind === 'move' && does.move === name && does.resource === resource.name,
  )
  if (endpoint?.request.kind !== 'shape') return undefined
  const shape = shapeNamed(contract, endpoint.request.shape)
  return { endpoint, schema: shapeSchema(contract, shape, { use: 'whole', version: undefined, closed: false }) }
}

async function find(reader: Reader, { resource, id, tenant, owner }: Address): Promise<Stored> {
  const [row] = await reader.rows({ resource: resource.name, id, tenant, owner, terms: [] })
  if (!row)
    throw new Refusal('not found', `There is no ${resource.name} ${id} now. Close this, and choose one from the list.`)
  return storedIn(row)
}

/** The context in which a record is written: in its own tenant, or in the caller's if it has none. */
export const withinHolder = <Given extends Context>(context: Given, { tenant, owner }: Holder): Given => ({
  ...context,
  tenant: tenant || context.tenant,
  owner: owner || undefined,
})

/** Runs `step` on a record in a transaction. */
export const onRecord = (
  writer: Writer,
  address: Address,
  input: Json,
  step: (context: WriteContext, resource: Resource, stored: Stored) => Promise<unknown>,
): Promise<void> =>
  write(writer, input, async (context) => {
    await step(withinHolder(context, address), address.resource, await find(context.store, address))
  })

/**
 * Runs `work` in a transaction. A refusal reveals its cause, which clients are not told, because the person at the
 * console runs the service.
 */
function write({ engine, caller }: Writer, input: Json, work: (context: WriteContext) => Promise<void>): Promise<void> {
  return engine.store
    .write((transaction) => work(contextFor(engine, transaction, { caller, input, params: {} })))
    .catch((error) => {
      if (!(error instanceof Refusal) || error.cause === undefined) throw error
      throw new Refusal('invalid', `The contract’s rules failed: ${messageOf(error.cause)}`, { at: error.details.at })
    })
}
