import { isObject, type JsonObject, own, setOwn } from '../base/json.js'
import type { StatedTransition } from '../model/openness.js'
import type { Field, Resource, Shape } from '../model/resources.js'
import type { Violation } from '../schema/explain.js'
import { assemble } from './assemble.js'
import { checkOfComputed, checkSent, violationsOf } from './checks.js'
import { applySets, recompute } from './compute.js'
import { type DraftContext, pointerIn, type Stored, type WriteContext } from './context.js'
import type { Write } from './create.js'
import { enforce } from './guards.js'
import { complete } from './made-up-values.js'
import { chooseMove, guardSubject, rowsFor, takeMove } from './moves.js'
import { placeOfViolation } from './nesting.js'
import { brokenReferences } from './references.js'
import { invalid } from './refusal.js'
import { save } from './save.js'

/** Changes a stored record. The mode is `patch` for `update`, and `whole` for `replace`. */
export async function change(
  writing: WriteContext,
  resource: Resource,
  stored: Stored,
  mode: 'whole' | 'patch',
  write: Write,
): Promise<Stored> {
  const { contract, inputs } = writing
  const immutables: Violation[] = []
  // A body that replaces a record need not repeat what the path says of it.
  const inPath = mode === 'whole' ? [...(write.path ?? [])].filter(([{ schema }]) => !schema.items) : []
  // A shallow patch is the whole record again, with the members that were sent in place of their old values.
  const isShallow = mode === 'patch' && resource.policies.patches === 'shallow'
  const unsent = isShallow ? stored.record : Object.fromEntries(inPath.map(([{ name }, value]) => [name, value]))
  const sent = { ...unsent, ...write.sent }
  const record = assemble(
    {
      contract,
      version: inputs.version,
      mode: isShallow ? 'whole' : mode,
      trusted: write.trusted,
      onImmutable(path, { rules }) {
        if (rules.has('immutable') || resource.policies.changedKeys === 'refused')
          immutables.push({ path: pointerIn(writing, path), message: 'cannot be changed' })
      },
    },
    resource,
    sent,
    stored.record,
    write.checkedAs,
  )
  // Only a move changes the state, whoever asks.
  const state = contract.machines.get(resource.name)?.field
  if (state !== undefined) setOwn(record, state, own(stored.record, state) ?? null)
  const context = { ...writing, draft: { resource, stored, record } }
  await enforce(context, write.guard, 'forbidden', guardSubject(context))
  const row = await moveAskedFor(context, stored, write.sent)
  if (immutables.length > 0) throw invalid(immutables, { at: placeOfViolation(contract, resource, immutables) })
  await checkSent(
    context,
    { ...write.sent, ...(state !== undefined && { [state]: undefined }) },
    mode === 'whole' && write.checkedAs === resource && !write.trusted,
  )
  return finish(context, row, write)
}

export async function move(
  writing: WriteContext,
  resource: Resource,
  stored: Stored,
  name: string,
  write: Write,
): Promise<Stored> {
  const context = { ...writing, draft: { resource, stored, record: { ...stored.record } } }
  await checkInputReferences(context, write.checkedAs)
  await enforce(context, write.guard, 'forbidden', guardSubject(context))
  return finish(context, await chooseMove(context, name), write)
}

/** Checks the references in a request body that has a shape of its own, since guards may follow them. */
export async function checkInputReferences(context: WriteContext, shape: Shape | undefined): Promise<void> {
  const { input } = context.inputs
  const broken = shape && isObject(input) ? await brokenReferences(context, shape, input) : []
  if (shape && broken.length > 0) throw invalid(broken, { at: placeOfViolation(context.contract, shape, broken) })
}

/** The transition that an update asks for by sending another state. If `update` has none, the state sent is ignored. */
async function moveAskedFor(
  context: DraftContext,
  stored: Stored,
  sent: JsonObject,
): Promise<StatedTransition | undefined> {
  const { resource } = context.draft
  const machine = context.contract.machines.get(resource.name)
  const to = machine && own(sent, machine.field)
  if (
    !machine ||
    to === undefined ||
    to === own(stored.record, machine.field) ||
    rowsFor(machine, 'update').length === 0
  )
    return undefined
  const violations = violationsOf(context, resource.fields.get(machine.field) as Field, to)
  if (violations.length > 0) throw invalid(violations, { at: machine.at })
  return chooseMove(context, 'update', String(to))
}

async function finish(
  context: DraftContext,
  row: StatedTransition | undefined,
  { sets = [], actions, endpoint }: Write,
): Promise<Stored> {
  const checkComputed = checkOfComputed(context)
  if (row) await takeMove(context, row)
  await applySets(context, sets)
  complete(context)
  await recompute(context)
  if (checkComputed) await checkComputed()
  return save(context, row && !actions.includes(row.move) ? [...actions, row.move] : actions, endpoint)
}
