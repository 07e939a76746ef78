import { handledMovesOf } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { effectsOf, isStatedEffect, type StatedEffect } from '../../model/effects.js'
import { nameOf, showDoes } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import type { Report } from '../diagnostics/report.js'
import { needsValue } from './filling.js'

/** Checks that each effect can fill the records that it creates, and that none is sure to go on for ever. */
export function checkEffects(report: Report, contract: Contract): void {
  const effects = contract.effects.filter(isStatedEffect)
  for (const effect of effects) checkFilled(report, contract, effect)
  checkLoops(report, effects)
}

function checkFilled(report: Report, { shapes, machines }: Contract, { does, sets, at }: StatedEffect): void {
  const resource = does.kind === 'create' || does.kind === 'put' ? shapes.get(does.resource) : undefined
  if (!resource || resource.policies.missingValues === 'made up') return
  const first = machines.get(resource.name)?.transitions.filter(({ move }) => move === 'create') ?? []
  const given = [...sets, ...first.flatMap((row) => ifStated(row.sets) ?? [])].map(({ field }) => field)
  for (const field of resource.fields.values()) {
    if (!needsValue(field) || given.includes(field.name)) continue
    report.add(
      'unfilled-field',
      at,
      `This effect has nothing to fill the required field ${resource.name}.${field.name}.`,
      'Set it under Sets, or give it a Default or a "Server sets".',
    )
  }
}

/** Reports a ring of effects that each create a record, whatever happens. Any other ring may end, and is bounded as it runs. */
function checkLoops(report: Report, effects: readonly StatedEffect[]): void {
  const certain = effects.filter(({ does, onlyIf, forEach }) => does.kind === 'create' && !onlyIf && !forEach)
  const following = ({ does }: StatedEffect): StatedEffect[] =>
    effectsOf(certain, { resource: does.resource, actions: ['create'] }).filter(isStatedEffect)
  const looping = certain.find((effect) => {
    const reached = new Set(following(effect))
    for (const one of reached) for (const next of following(one)) reached.add(next)
    return reached.has(effect)
  })
  if (looping)
    report.add(
      'effect-loop',
      looping.at,
      `The effect "${showDoes(looping.does)}" leads back to itself, and would never stop.`,
      'Give one effect of the loop an "Only if", or narrow its When.',
    )
}

/** Reports a function that is named for a move and for an endpoint, since the two are given different things. */
export function checkMoveHandlers(report: Report, contract: Contract): void {
  for (const { row, handler } of handledMovesOf(contract)) {
    const endpoint = contract.endpoints.find((one) => one.handler === handler)
    if (endpoint)
      report.add(
        'duplicate',
        row.at,
        `"${handler}" is the handler of this move, and of ${nameOf(endpoint)} too.`,
        'A move’s handler runs whoever makes the move. Remove the endpoint’s, or give one another name.',
      )
  }
}
