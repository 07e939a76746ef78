import { type Json, type JsonObject, type MutableObject, own, type Scalar, sameJson, setOwn } from '../base/json.js'
import type { Endpoint } from '../model/endpoints.js'
import type { Assignment, Expression, Guard } from '../model/expression.js'
import { type Field, fieldWith, isServerOwned, type Resource, type Shape } from '../model/resources.js'
import { fromText } from '../wire/text-value.js'
import { assemble } from './assemble.js'
import { checkOfComputed, checkSent } from './checks.js'
import { applySets, compute, raiseCounter, recompute } from './compute.js'
import { type DraftContext, type Stored, subjectOf, type WriteContext, withDraft } from './context.js'
import { evaluate } from './evaluate.js'
import { enforce } from './guards.js'
import { complete } from './made-up-values.js'
import { chooseMove, rowsFor, takeMove } from './moves.js'
import { Refusal } from './refusal.js'
import { refuseIncomplete, save } from './save.js'
import { Duplicate } from './unique.js'

/** What a request, or a handler, asks to be written. */
export interface Write {
  readonly sent: JsonObject
  /** The shape that `sent` was checked against, if any. */
  readonly checkedAs?: Shape
  /** Values from a handler, which may set the server's own fields. */
  readonly trusted?: boolean
  /** The fields that the path gives. */
  readonly path?: ReadonlyMap<Field, Scalar>
  readonly guard?: Guard
  /** The endpoint's `Selects`. A new record must meet it, or it would not exist for the caller that created it. */
  readonly selects?: Expression
  readonly sets?: readonly Assignment[]
  /** The actions whose events it raises. */
  readonly actions: readonly string[]
  /** The endpoint whose own action it is. */
  readonly endpoint?: Endpoint
}

const TRIES_FOR_AN_ID = 20
const HOLDERS = ['tenant', 'owner'] as const

export async function create(context: WriteContext, resource: Resource, write: Write): Promise<Stored> {
  for (let tries = 1; ; tries++) {
    try {
      const record = propose(context, resource, write)
      return await createOnce(withDraft(context, { resource, stored: undefined, record }), write)
    } catch (error) {
      // An id that the server drew may be taken: by chance, or by a record from the data file.
      const isTaken = error instanceof Duplicate && error.field === resource.id
      if (!isTaken || givesId(write, resource.id) || keptId(resource, write.sent) || tries === TRIES_FOR_AN_ID)
        throw error
    }
  }
}

const givesId = ({ path, trusted, sent }: Write, id: Field): boolean =>
  path?.has(id) || ((trusted || !isServerOwned(id)) && own(sent, id.name) !== undefined)

/** The id that a client chose where the server would set one. Forms send null, 0 or empty text for "none". */
const keptId = ({ id, policies }: Resource, sent: JsonObject): Json | undefined =>
  (policies.sentIds === 'kept' && own(sent, id.name)) || undefined

function propose(context: WriteContext, resource: Resource, { sent, trusted, path }: Write): MutableObject {
  const { contract, inputs } = context
  const record = assemble({ contract, version: inputs.version, mode: 'whole', trusted }, resource, sent)
  const id = keptId(resource, sent)
  if (id) setOwn(record, resource.id.name, id)
  for (const [field, value] of path ?? [])
    if (field.serverSets === undefined || resource.policies.paths === 'trusted') setOwn(record, field.name, value)
  for (const rule of HOLDERS) {
    const field = fieldWith(resource, rule)
    if (!field || (trusted && own(sent, field.name) !== undefined)) continue
    const value = rule === 'tenant' ? context.tenant || inputs.caller?.tenant : inputs.caller?.id
    if (!value)
      throw new Refusal('forbidden', `Each ${resource.name} has a ${rule}, and this caller gives none.`, {
        at: field.at,
      })
    const typed = fromText(value, field.schema)
    // As 7, the tenant "007" would be another tenant.
    if (field.schema.type === 'integer' && !(/^-?\d+$/.test(value) && String(typed) === value))
      throw new Refusal('forbidden', `The ${rule} of a ${resource.name} is an integer, and this caller’s is not.`, {
        at: field.at,
      })
    setOwn(record, field.name, typed)
  }
  const machine = contract.machines.get(resource.name)
  const first = rowsFor(machine, 'create')[0]
  if (machine && first) setOwn(record, machine.field, first.to)
  return record
}

async function createOnce(context: DraftContext, write: Write): Promise<Stored> {
  const { contract, draft } = context
  const { guard, sets, selects } = write
  const validated = write.checkedAs === draft.resource && !write.trusted
  await checkSent(context, write.sent, validated)
  const checkComputed = checkOfComputed(context)
  complete(context)
  const firstMoves = rowsFor(contract.machines.get(draft.resource.name), 'create')
  // Whether anything but `Server sets` gives the record a value.
  const changesLater = Boolean(sets?.length || firstMoves.length > 1 || firstMoves[0]?.sets.length)
  const blameRequest = (error: unknown): never => {
    // An expression may fail only because the request lacks a field that it needs.
    if (error instanceof Refusal && error.condition === 'internal') refuseIncomplete(context)
    throw error
  }
  await (changesLater ? computeWhatCanBe(context) : computeAll(context)).catch(blameRequest)
  if (typeof keptId(draft.resource, write.sent) === 'number') await raiseCounter(context, draft.resource.id)
  checkPath(context, write)
  if (guard) await enforce(context, guard, 'forbidden', subjectOf(draft))
  if (firstMoves.length > 0) await takeMove(context, await chooseMove(context, 'create'))
  if (sets?.length) await applySets(context, sets).catch(blameRequest)
  if (changesLater) await recompute(context)
  if (selects) await checkSelected(context, selects)
  if (checkComputed) await checkComputed()
  return save(context, write.actions, write.endpoint)
}

async function checkSelected(context: DraftContext, selects: Expression): Promise<void> {
  const { name } = context.draft.resource
  if ((await evaluate(context, selects, subjectOf(context.draft))) !== true)
    throw new Refusal('not found', `There is no place here for such a ${name}.`, { at: selects.at, resource: name })
}

const lacks = ({ draft }: DraftContext, { name }: Field): boolean => own(draft.record, name) === undefined

const computeAll = (context: DraftContext): Promise<void> =>
  compute(context, (field) => lacks(context, field) || field.default !== undefined)

/**
 * Runs `Server sets`, and leaves out the recomputed fields if that is refused. They may need what `Sets` has yet to
 * give, and are computed again after that.
 */
async function computeWhatCanBe(context: DraftContext): Promise<void> {
  try {
    await computeAll(context)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    await compute(context, (field) => lacks(context, field) && !field.rules.has('recomputed'))
  }
}

/**
 * Refuses a new record that disagrees with the path. A path may name a field that the server owns, such as the tenant,
 * but cannot set it.
 */
function checkPath({ draft: { resource, record } }: DraftContext, { path }: Write): void {
  for (const [field, value] of resource.policies.paths === 'trusted' ? [] : (path ?? [])) {
    if (!sameJson(own(record, field.name), value)) {
      throw new Refusal(
        'not found',
        `There is no ${resource.name} with this ${field.name}, and only the server sets that field.`,
        { at: field.at },
      )
    }
  }
}
