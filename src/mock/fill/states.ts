import { type Json, own } from '../../base/json.js'
import { change, move } from '../../engine/change.js'
import { type Stored, type WriteContext, withDraft } from '../../engine/context.js'
import { Refusal } from '../../engine/refusal.js'
import { save } from '../../engine/save.js'
import { declaredInput } from '../../expr/declared-bodies.js'
import { shapeNamed } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import { isStatedTransition, type StatedTransition } from '../../model/openness.js'
import type { Resource } from '../../model/resources.js'
import type { StateMachine } from '../../model/states.js'
import { generate } from '../../schema/generate.js'
import { shapeSchema } from '../../schema/shape-schema.js'
import { agreeing, conditionsOf } from '../console/subject.js'
import { endpointsOf } from '../resource-names.js'
import { Linker, type RecordsOf } from './linker.js'

const TRIES_FOR_A_MOVE = 8

/** Runs `work`, and gives its refusal in place of throwing it. A refused one leaves nothing written. */
export async function attempt<T>({ store }: WriteContext, work: () => Promise<T>): Promise<T | Refusal> {
  try {
    return await store.nested(work)
  } catch (error) {
    if (error instanceof Refusal) return error
    throw error
  }
}

/**
 * Takes a record to a state by the contract's own moves, so that their guards hold and their `Sets` are applied. It
 * stays where a guard stops it. A state that no move leads to is simply set.
 */
export async function bringToState(
  context: WriteContext,
  resource: Resource,
  from: Stored,
  state: string,
  recordsOf: RecordsOf,
): Promise<Stored> {
  const machine = context.contract.machines.get(resource.name) as StateMachine
  const way = wayBetween(machine, String(own(from.record, machine.field)), state)
  if (!way) {
    const isLedTo = machine.transitions.filter(isStatedTransition).some(({ to }) => to === state)
    const draft = { resource, stored: from, record: { ...from.record, [machine.field]: state } }
    const set = isLedTo ? from : await attempt(context, () => save(withDraft(context, draft), []))
    return set instanceof Refusal ? from : set
  }
  let stored = from
  for (const row of way) {
    const before = stored
    for (let tries = 0; stored === before && tries < TRIES_FOR_A_MOVE; tries++) {
      const moved = await attempt(context, () => take(context, resource, before, row, recordsOf, tries === 0))
      if (!(moved instanceof Refusal)) stored = moved
    }
    if (stored === before) break
  }
  return stored
}

/** The fewest moves that lead from one state to another. */
function wayBetween({ transitions }: StateMachine, from: string, to: string): StatedTransition[] | undefined {
  const ways = new Map<string, StatedTransition[]>([[from, []]])
  for (const [state, way] of ways) {
    for (const row of transitions.filter(isStatedTransition))
      if (row.from.includes(state) && !ways.has(row.to)) ways.set(row.to, [...way, row])
  }
  return ways.get(to)
}

/** Makes one move with a generated input. `withSets` also applies those of its endpoint, which may need a real request. */
async function take(
  writing: WriteContext,
  resource: Resource,
  stored: Stored,
  row: StatedTransition,
  recordsOf: RecordsOf,
  withSets: boolean,
): Promise<Stored> {
  const { contract, engine, now } = writing
  const { field } = contract.machines.get(resource.name) as StateMachine
  const endpoint = endpointsOf(contract, resource, 'move').find(
    ({ does }) => does.kind === 'move' && does.move === row.move,
  )
  const schema =
    endpoint?.request.kind === 'shape'
      ? shapeSchema(contract, shapeNamed(contract, endpoint.request.shape), {
          use: 'whole',
          version: undefined,
          closed: false,
        })
      : endpoint && declaredInput(endpoint)
  let input: Json = {}
  if (endpoint && schema) {
    const made = generate(schema, { random: engine.random, now, direction: 'request', optional: true, varied: true })
    const holder = { properties: new Map([['input', schema]]) }
    const linked = await new Linker(writing, resource, recordsOf, {}, 0).link(holder, { input: made })
    const conditions = [...conditionsOf(contract, endpoint), ...(row.guard ? [row.guard.holds] : [])]
    input = agreeing(linked.input ?? made, schema, conditions, stored.record)
  }
  const context = { ...writing, inputs: { ...writing.inputs, input } }
  const sets = withSets ? ifStated(endpoint?.sets) : undefined
  const moved = await (row.move === 'update'
    ? change(context, resource, stored, 'patch', { sent: { [field]: row.to }, trusted: true, actions: [] })
    : move(context, resource, stored, row.move, { sent: {}, sets, actions: [] }))
  if (own(moved.record, field) !== row.to)
    throw new Refusal('illegal move', `This input leads elsewhere than ${row.to}.`)
  return moved
}
