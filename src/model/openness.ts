import { consequencesAt } from './consequences.js'
import type { Contract } from './contract.js'
import { isStatedEffect } from './effects.js'
import type { Does, Endpoint } from './endpoints.js'
import { ifStated, isOpen, type Open } from './open.js'
import type { PartName } from './parts.js'
import { fieldWith, type Shape } from './resources.js'
import type { StateMachine, Transition } from './states.js'

type Stated<T> = { readonly [Key in keyof T]: Exclude<T[Key], Open> }

export type StatedEndpoint = Stated<Endpoint>

/** A transition with no open cell, except perhaps `After`: an open `After` only means that no timer makes the move. */
export type StatedTransition = Stated<Omit<Transition, 'after'>> & Pick<Transition, 'after'>

export const isStatedTransition = (transition: Transition): transition is StatedTransition =>
  ![transition.from, transition.to, transition.guard, transition.sets, transition.handler].some(isOpen)

/** Whether a row leaves open where its move leads from its states. The move's other rows hold all the same. */
export const isOpenPair = ({ from, move, to }: Transition): boolean => move !== 'create' && !isOpen(from) && isOpen(to)

/** The rows that leave this move open for a record in this state. */
export const openPairsFor = ({ transitions }: StateMachine, move: string, state: string): Transition[] =>
  transitions.filter((row) => row.move === move && isOpenPair(row) && ifStated(row.from)?.includes(state))

/** Whether the endpoint can be run, and tested, without a guess. */
export const isStatedEndpoint = (contract: Contract, endpoint: Endpoint): endpoint is StatedEndpoint =>
  openPartFor(contract, endpoint) === undefined

/** The part whose openness makes this endpoint answer 501. */
export function openPartFor(contract: Contract, endpoint: Endpoint): PartName | undefined {
  const { does, status, request, response, access, selects, guard, sets } = endpoint
  if (isOpen(does) || [status, request, response, access, selects, guard, sets].some(isOpen)) return 'endpoints'
  if (!isOpen(access) && !access.anyone && access.requirements.length === 0) return 'authentication'
  if (!('resource' in does)) return undefined
  const resource = contract.shapes.get(does.resource)
  if (!resource || hasOpenRule(resource, does)) return 'resources'
  if (hasOpenMove(contract, resource, does)) return 'states'
  return contract.effects.length > 0 ? openPartInEffects(contract, endpoint) : undefined
}

function openPartInEffects(contract: Contract, endpoint: Endpoint): PartName | undefined {
  for (const effect of consequencesAt(contract, endpoint).effects) {
    if (!isStatedEffect(effect)) return 'endpoints'
    const resource = contract.shapes.get(effect.does.resource)
    if (!resource || hasOpenRule(resource, effect.does)) return 'resources'
    if (hasOpenMove(contract, resource, effect.does)) return 'states'
  }
  return undefined
}

const creates = ({ kind }: Does): boolean => kind === 'create' || kind === 'put'

function hasOpenRule(resource: Shape, does: Does): boolean {
  const writes = !['read', 'list', 'delete'].includes(does.kind)
  if (resource.visibleIf.some(isOpen) || (writes && resource.mustHold.some(isOpen))) return true
  return [...resource.fields.values()].some(
    ({ serverSets, rules }) =>
      isOpen(serverSets) && (creates(does) || rules.has('derived') || (writes && rules.has('recomputed'))),
  )
}

function hasOpenMove(contract: Contract, resource: Shape, does: Does): boolean {
  const rows = (move: string): Transition[] =>
    contract.machines.get(resource.name)?.transitions.filter((row) => row.move === move) ?? []
  const lacks = (move: string): boolean =>
    !rows(move).some(isStatedTransition) || !rows(move).every((row) => isStatedTransition(row) || isOpenPair(row))
  if (does.kind === 'move') return lacks(does.move)
  if (creates(does) && fieldWith(resource, 'state') && lacks('create')) return true
  return ['update', 'replace', 'put'].includes(does.kind) && rows('update').length > 0 && lacks('update')
}
