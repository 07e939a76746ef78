import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import type { StatedTransition } from '../../model/openness.js'
import type { StateMachine } from '../../model/states.js'
import type { Entry } from '../oracle/ledger.js'
import { rowsOf, showRow } from '../oracle/moves.js'
import { objectOf } from '../oracle/values.js'
import { type Call, withInput } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import type { SetupContext } from '../run/setup-context.js'
import { endpointsFor, endpointsTaking, routeTo } from '../setup/endpoints.js'
import { byRepeating, type CallRequirements, prepareRow, recordIn, settersFor } from '../setup/prepare.js'
import { unlessSkipped } from '../skip.js'
import { prepared } from './calls.js'
import type { Probe } from './probe.js'
import { readBack } from './read-back.js'

/** Probes that try every move from every state. */
export function moveProbes(contract: Contract): Probe[] {
  return [...contract.machines.values()].flatMap((machine) => {
    const { resource, states, at } = machine
    const rows = rowsOf(contract, resource)
    const starts = rows.filter(({ move }) => move === 'create').map(({ to }) => to)
    const isTimed = (state: string): boolean =>
      rows.some(({ to, after }) => to === state && ifStated(after) !== undefined)
    // A state that only a timer leads to is tried when that timer has been waited for.
    const reachable = states.filter(
      (state) => !isTimed(state) || starts.some((start) => routeTo(contract, resource, start, state)),
    )
    const illegal = reachable.map(
      (state): Probe => ({
        claim: { check: 'illegal_move_accepted', subject: `moves of ${resource} from ${state}`, at },
        resources: [resource],
        run: async (context) =>
          tryAllFrom(context, machine, await context.arrange((setup) => recordIn(setup, resource, state))),
      }),
    )
    return [...illegal, ...rows.flatMap((row) => rowProbes(contract, resource, row))]
  })
}

function rowProbes(contract: Contract, resource: string, row: StatedTransition): Probe[] {
  return endpointsTaking(contract, resource, row).flatMap((endpoint) =>
    (row.from.length > 0 ? row.from : [undefined]).map(
      (state): Probe => ({
        claim: { check: 'legal_move_refused', subject: showRow(resource, row, state), at: row.at },
        endpoint,
        run: async (context) => {
          const call = await context.arrange((setup) => taking(setup, resource, row, state, endpoint))
          await readBack(context, (await context.send(call)).entry)
        },
      }),
    ),
  )
}

async function taking(
  setup: SetupContext,
  resource: string,
  row: StatedTransition,
  state: string | undefined,
  endpoint: Endpoint,
): Promise<Call> {
  const focus = row.guard?.holds
  const take = (more: CallRequirements): Promise<Call> =>
    prepareRow(setup, resource, row, { focus, isFull: setup.attemptNumber % 2 === 0, ...more }, endpoint)
  if (
    !focus ||
    state === undefined ||
    setup.attemptNumber % 3 !== 1 ||
    settersFor(setup.contract, focus, resource).length === 0
  )
    return take({ state })
  return byRepeating(setup, await recordIn(setup, resource, state), focus, (target) => take({ target, within: [] }))
}

/** Sends all that the record's state does not allow: moves, changes of state by `update`, and guarded writes. */
export async function tryAllFrom(
  context: ProbeContext,
  { resource, field, states }: StateMachine,
  target: Entry,
): Promise<void> {
  const { contract } = context
  const wanted: CallRequirements['wanted'] = ({ requiredRefusals }) =>
    requiredRefusals.length === 1 &&
    ['illegal_move_accepted', 'endpoint_guard_ignored'].includes(requiredRefusals[0]?.check ?? '')
  const refuse = async (endpoint: Call['endpoint'], change?: CallRequirements['change']): Promise<void> => {
    const call = await unlessSkipped(() => prepared(context, endpoint, { target, wanted, change, tries: 3 }, 1))
    if (call && !(await context.send(call)).isAccepted) await readBack(context, target)
  }
  for (const endpoint of endpointsFor(contract, resource, 'move', 'update', 'replace', 'put', 'delete', 'read'))
    await refuse(endpoint)
  if (!rowsOf(contract, resource).some(({ move }) => move === 'update')) return
  for (const endpoint of endpointsTaking(contract, resource, { move: 'update' })) {
    for (const state of states) await refuse(endpoint, (call) => withInput(call, objectOf([[field, state]])))
    const stay = (call: Call): Call =>
      withInput(call, objectOf([[field, context.ledger.current(target).fields[field]]]))
    await unlessSkipped(async () => context.send(await prepared(context, endpoint, { target, change: stay }, 1)))
  }
}
