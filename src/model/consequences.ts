import { memo } from '../base/memo.js'
import type { Contract } from './contract.js'
import { deletedWith } from './deleting.js'
import { actionOfEffect, type Effect, effectsOf, type Occasion } from './effects.js'
import type { Endpoint } from './endpoints.js'
import { isOpen } from './open.js'
import type { Transition } from './states.js'

/** All that a write may lead to, at any remove. */
export interface Consequences {
  readonly effects: readonly Effect[]
  /** The rows of part 3 that the write or its effects may take, and that have a handler. */
  readonly handled: readonly Transition[]
}

const NONE: Consequences = { effects: [], handled: [] }

/** The actions that a write may count as, where they are more than its own. */
const COUNTS_AS: Partial<Record<string, readonly string[]>> = {
  put: ['create', 'replace', 'put', 'update'],
  replace: ['replace', 'update'],
  read: [],
  list: [],
}

/** What a request to the endpoint may do to its own record. */
export function occasionAt(endpoint: Endpoint): Occasion | undefined {
  const { does } = endpoint
  if (!('resource' in does)) return undefined
  const actions = does.kind === 'move' ? [does.move] : (COUNTS_AS[does.kind] ?? [does.kind])
  return { resource: does.resource, actions, endpoint }
}

/** The rows of part 3 that name a handler, each with its resource. */
export const handledMovesOf = memo(({ machines }: Contract) =>
  [...machines.values()].flatMap(({ resource, transitions }) =>
    transitions.flatMap((row) => (typeof row.handler === 'string' ? [{ resource, row, handler: row.handler }] : [])),
  ),
)

export function consequencesOf(contract: Contract, first: Occasion): Consequences {
  if (contract.effects.length === 0 && handledMovesOf(contract).length === 0) return NONE
  const [effects, handled] = [new Set<Effect>(), new Set<Transition>()]
  const withCascades = (occasion: Occasion): Occasion[] => {
    const doomed = occasion.actions.includes('delete') ? [...deletedWith(contract, occasion.resource)] : []
    return [occasion, ...doomed.map((resource) => ({ resource, actions: ['delete'] }))]
  }
  const occasions = withCascades(first)
  for (const occasion of occasions) {
    for (const { resource, row } of handledMovesOf(contract))
      if (resource === occasion.resource && occasion.actions.includes(row.move)) handled.add(row)
    for (const effect of effectsOf(contract.effects, occasion)) {
      const { does } = effect
      if (!effects.has(effect) && !isOpen(does))
        occasions.push(...withCascades({ resource: does.resource, actions: [actionOfEffect(does)] }))
      effects.add(effect)
    }
  }
  return { effects: [...effects], handled: [...handled] }
}

const byEndpoint = memo((contract: Contract) =>
  memo((endpoint: Endpoint) => {
    const occasion = occasionAt(endpoint)
    return occasion ? consequencesOf(contract, occasion) : NONE
  }),
)

export const consequencesAt = (contract: Contract, endpoint: Endpoint): Consequences => byEndpoint(contract)(endpoint)
