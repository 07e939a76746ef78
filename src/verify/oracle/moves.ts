import { own } from '../../base/json.js'
import { programFor } from '../../expr/programs.js'
import type { Contract } from '../../model/contract.js'
import { isStatedTransition, openPairsFor, type StatedTransition } from '../../model/openness.js'
import type { Draft } from './draft.js'
import type { Forecast } from './forecast.js'
import type { Entry } from './ledger.js'

export const rowsOf = (contract: Contract, resource: string): StatedTransition[] =>
  contract.machines.get(resource)?.transitions.filter(isStatedTransition) ?? []

export function stateOf(contract: Contract, { resource, fields }: Entry): string | undefined {
  const field = contract.machines.get(resource.name)?.field
  const state = field === undefined ? undefined : own(fields, field)
  return typeof state === 'string' ? state : undefined
}

export const showRow = (resource: string, { move, to }: StatedTransition, from: string | undefined): string =>
  `${move} ${resource}${from === undefined ? '' : ` from ${from}`}${move === 'update' || move === 'create' ? ` to ${to}` : ''}`

/** Whether the contract leaves the move open from the record's state. If so, its outcome is not predicted. */
export function meetsOpenPair(forecast: Forecast, target: Entry, move: string): boolean {
  const { contract } = forecast.situation
  const [machine, state] = [contract.machines.get(target.resource.name), stateOf(contract, target)]
  if (!machine || openPairsFor(machine, move, state ?? '').length === 0) return false
  forecast.unpredictableBecause ??= `the contract does not say where ${move} leads from ${state}`
  return true
}

/** Takes the first of `rows` whose state and guard hold, or adds the refusal. `move` names the attempt. */
export async function takeRow(
  forecast: Forecast,
  draft: Draft,
  rows: readonly StatedTransition[],
  move: string,
): Promise<void> {
  const { contract, ledger } = forecast.situation
  const { target } = forecast
  const { resource } = draft.entry
  const machine = contract.machines.get(resource.name)
  const field = machine && resource.fields.get(machine.field)
  if (!field) return
  const state = target && stateOf(contract, target)
  const allowed = rows.filter(({ from }) => state === undefined || from.includes(state))
  const [first] = allowed
  if (!first) {
    const claim = {
      check: 'illegal_move_accepted',
      subject: `${move} from ${state}`,
      at: rows[0]?.at ?? machine.at,
    } as const
    forecast.refusals.push({ ...claim, error: 'illegal move', why: `no row allows it from ${state}` })
    return
  }
  let isSure = true
  let taken: StatedTransition | undefined
  for (const row of allowed) {
    const self = target ?? draft.entry
    const holds = row.guard ? await forecast.holds(row.guard.holds, self, ledger.with([self])) : true
    // On a stored record, a guard that searches may see the records before the move or after it.
    const searchesItself =
      target &&
      row.guard &&
      programFor(contract, row.guard.holds).searches.some((search) => search.resource === resource.name)
    const moved = { ...draft.entry, fields: { ...draft.entry.fields, [field.name]: row.to } }
    const holdsAfter =
      searchesItself && row.guard ? await forecast.holds(row.guard.holds, self, ledger.with([moved])) : holds
    isSure &&= holds !== undefined && holds === holdsAfter
    if (holds === false && holdsAfter === false) continue
    taken = row
    break
  }
  if (first.guard && !(taken && isSure)) {
    const claim = {
      check: 'move_guard_ignored',
      subject: showRow(resource.name, first, state),
      at: first.guard.holds.at,
    } as const
    forecast.refuseFor(first.guard, claim, 'illegal move', !isSure)
  }
  if (!isSure && allowed.length > 1) forecast.unpredictableBecause ??= `which row ${move} takes cannot be worked out`
  const row = taken ?? first
  forecast.row = row
  draft.set(field, row.to, 'wrong_state')
  await draft.assign(row.sets)
}
