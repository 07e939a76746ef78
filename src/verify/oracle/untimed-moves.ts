import type { Contract } from '../../model/contract.js'
import { ifStated, isOpen } from '../../model/open.js'
import { fieldsWith, type Resource } from '../../model/resources.js'
import type { Transition } from '../../model/states.js'
import type { Entry } from './ledger.js'
import { stateOf } from './moves.js'

// A move whose `After` is open may happen at any time. The oracle takes it that none has, until a reply says otherwise.

/** The rows that may move a record out of this state by themselves, at a time that the contract does not give. */
const untimedRows = ({ machines }: Contract, { name }: Resource, state: string | undefined): Transition[] =>
  machines
    .get(name)
    ?.transitions.filter(({ after, from }) => isOpen(after) && (isOpen(from) || from.includes(state ?? ''))) ?? []

/** Whether such a move may take the record from the state that it is in. */
export const mayMoveAnyTime = (contract: Contract, entry: Entry): boolean =>
  entry.lifecycle === 'live' && untimedRows(contract, entry.resource, stateOf(contract, entry)).length > 0

/** The record as it would be in each state to which moves that happen by themselves may have taken it. */
export function movedVersionsOf(contract: Contract, entry: Entry): Entry[] {
  const { resource, fields } = entry
  const machine = contract.machines.get(resource.name)
  if (!machine) return []
  const rows = new Set(untimedRows(contract, resource, stateOf(contract, entry)))
  const states = new Set<string>()
  for (const { to } of rows) {
    for (const state of isOpen(to) ? machine.states : [to]) states.add(state)
    for (const next of machine.transitions)
      if (next.after !== undefined && (isOpen(next.from) || next.from.some((state) => states.has(state))))
        rows.add(next)
  }
  const set = [...rows].flatMap(({ sets }) =>
    isOpen(sets) ? [...resource.fields.keys()] : sets.map(({ field }) => field),
  )
  const recomputed = fieldsWith(resource, 'recomputed').map(({ name }) => name)
  const unseen = new Set(
    [...entry.unseen, ...set, ...recomputed].filter((name) => name !== machine.field && name !== resource.id.name),
  )
  return [...states].map((state) => ({ ...entry, fields: { ...fields, [machine.field]: state }, unseen }))
}

/** Whether such a move can raise an event of this type. Without a type, whether it can raise any. */
export const mayComeAnyTime = ({ events, machines }: Contract, type: string | undefined): boolean =>
  events.rules
    .filter((rule) => rule.type === (type ?? rule.type))
    .flatMap(({ when }) => ifStated(when) ?? [])
    .some(({ action, resource }) =>
      machines.get(resource)?.transitions.some(({ move, after }) => move === action && isOpen(after)),
    )
