import { messageOf } from '../../base/failure.js'
import { entriesOf, type Json, type JsonObject, own } from '../../base/json.js'
import { change, move } from '../../engine/change.js'
import { contextFor, type Engine, type Stored, type WriteContext } from '../../engine/context.js'
import { create } from '../../engine/create.js'
import { isStoredFile } from '../../engine/files.js'
import { rowsFor } from '../../engine/moves.js'
import { invalid, Refusal } from '../../engine/refusal.js'
import { remove } from '../../engine/remove.js'
import { holderOf, storedIn } from '../../engine/selection.js'
import type { Caller } from '../../model/authentication.js'
import { type Contract, resourceNamed, shapeNamed } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isStatedTransition } from '../../model/openness.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { shapeSchema } from '../../schema/shape-schema.js'
import { validate } from '../../schema/validate.js'
import type { Reader } from '../../store/store.js'
import { withContent } from '../files.js'
import { wholeRecord } from './browse.js'
import type { Examples } from './examples.js'
import { LARGEST_FILE } from './largest-file.js'
import type { OpenedRecord } from './protocol.js'

// The console's operations on records. They write as a handler does: they skip the roles and guards of endpoints, but
// obey the rules of parts 2, 3 and 6.

export async function openRecord(engine: Engine, seq: number, examples: Examples): Promise<OpenedRecord> {
  const { contract } = engine
  const { resource, stored } = await find(contract, engine.store.reader, seq)
  const machine = contract.machines.get(resource.name)
  const state = String(machine && own(stored.record, machine.field))
  const rows = machine?.transitions.filter(isStatedTransition).filter(({ from }) => from.includes(state)) ?? []
  const moves: OpenedRecord['moves'][number][] = []
  for (const name of new Set(rows.map((row) => row.move))) {
    const taken = inputOf(contract, resource, name)
    const to = [...new Set(rows.filter((row) => row.move === name).map((row) => row.to))]
    moves.push({ move: name, to, input: taken && (await examples.input(taken.endpoint, taken.schema, stored.record)) })
  }
  return { seq, record: await wholeRecord(engine, resource, stored.record), moves, due: stored.row.due ?? undefined }
}

export function createRecord(
  engine: Engine,
  caller: Caller | undefined,
  resource: Resource,
  sent: JsonObject,
): Promise<number> {
  const machine = engine.contract.machines.get(resource.name)
  if (fieldWith(resource, 'state') && rowsFor(machine, 'create').length === 0)
    throw new Refusal('invalid', `The contract leaves the first state of ${resource.name} open. State it in part 3.`)
  return write(engine, caller, sent, async (writing) => {
    const { tenant, owner } = holderOf(resource, sent)
    const context = { ...writing, tenant: tenant || writing.tenant, owner: owner || writing.owner }
    const whole = await withContent(context, resource, sent)
    return (await create(context, resource, { sent: whole, trusted: true, actions: ['create'] })).row.seq
  })
}

/** Updates a record. Each of `changes` replaces a field's whole value, and `null` clears it. */
export const editRecord = (
  engine: Engine,
  caller: Caller | undefined,
  seq: number,
  changes: JsonObject,
): Promise<void> =>
  onRecord(engine, caller, seq, changes, async (context, resource, stored) => {
    const isKept = ([name, value]: [string, Json]): boolean => {
      const field = resource.fields.get(name)
      return field ? value !== null || field.required : resource.extensible
    }
    const sent = Object.fromEntries(
      entriesOf({ ...stored.record, ...(await withContent(context, resource, changes)) }).filter(isKept),
    )
    return change(context, resource, stored, 'whole', { sent, trusted: true, actions: ['update'] })
  })

export const moveRecord = (
  engine: Engine,
  caller: Caller | undefined,
  seq: number,
  name: string,
  input: Json,
): Promise<void> =>
  onRecord(engine, caller, seq, input, (context, resource, stored) => {
    if (name === 'update' || rowsFor(engine.contract.machines.get(resource.name), name).length === 0)
      throw new Refusal('not found', `${resource.name} has no move "${name}".`)
    const violations = validate(inputOf(engine.contract, resource, name)?.schema ?? {}, input, 'request')
    if (violations.length > 0) throw invalid(violations)
    return move(context, resource, stored, name, { sent: {}, actions: [name] })
  })

/** The content of one of a record's files, in base64. */
export async function fileOf({ contract, store }: Engine, seq: number, field: string): Promise<string> {
  const file = own((await find(contract, store.reader, seq)).stored.record, field)
  if (!isStoredFile(file)) throw new Refusal('not found', 'The record has no such file.')
  if (file.size > LARGEST_FILE)
    throw new Refusal('too large', 'This file is too large for the console. Fetch it with curl.')
  const chunks: Uint8Array[] = []
  for (let offset = 0; offset < file.size; ) {
    const chunk = await store.reader.chunkAt(file.key, offset)
    if (!chunk) throw new Refusal('not found', 'The file has just been replaced or deleted.')
    chunks.push(chunk.bytes)
    offset += chunk.bytes.length
  }
  return Buffer.concat(chunks).toString('base64')
}

export const removeRecord = (engine: Engine, caller: Caller | undefined, seq: number): Promise<void> =>
  onRecord(engine, caller, seq, {}, remove)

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

async function find(contract: Contract, reader: Reader, seq: number): Promise<{ resource: Resource; stored: Stored }> {
  const row = await reader.row(seq)
  if (!row || !contract.shapes.has(row.resource)) throw new Refusal('not found', 'This record is no longer there.')
  return { resource: resourceNamed(contract, row.resource), stored: storedIn(row) }
}

const onRecord = (
  engine: Engine,
  caller: Caller | undefined,
  seq: number,
  input: Json,
  step: (context: WriteContext, resource: Resource, stored: Stored) => Promise<unknown>,
): Promise<void> =>
  write(engine, caller, input, async (writing) => {
    const { resource, stored } = await find(engine.contract, writing.store, seq)
    const { tenant, owner } = stored.row
    await step({ ...writing, tenant: tenant || writing.tenant, owner: owner || undefined }, resource, stored)
  })

/**
 * Runs `work` in a transaction. A refusal reveals its cause, which clients are not told, because the person at the
 * console runs the service.
 */
function write<T>(
  engine: Engine,
  caller: Caller | undefined,
  input: Json,
  work: (context: WriteContext) => Promise<T>,
): Promise<T> {
  return engine.store
    .write((transaction) => work(contextFor(engine, transaction, { caller, input, params: {} })))
    .catch((error) => {
      if (!(error instanceof Refusal) || error.cause === undefined) throw error
      throw new Refusal('invalid', `The contract’s rules failed: ${messageOf(error.cause)}`, { at: error.details.at })
    })
}
