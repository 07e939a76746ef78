import { Failure } from '../../base/failure.js'
import { fromPointer } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import type { Field, Resource, Shape } from '../../model/resources.js'
import type { Violation } from '../../schema/explain.js'
import { elementOf, shapeWithin } from '../nesting.js'
import { type Refusal, reasonsFor } from '../refusal.js'
import { Duplicate } from '../unique.js'
import { type HomeObstacle, nextStep, type Obstacle } from './obstacles.js'
import type { EditPlan } from './plan.js'

/** An obstacle that `serve` has met in a store, and the words that say where. */
export interface Problem {
  readonly obstacle: Obstacle
  readonly text: string
}

export const MOST_NAMED = 20

export const homeProblem = (obstacle: HomeObstacle): Problem => ({
  obstacle,
  text:
    obstacle.kind === 'resource-dropped'
      ? `${obstacle.name} has records, and is no resource now`
      : `${obstacle.sources.join(' and ')} have records, and would all be ${obstacle.name}`,
})

/** The problems behind the refusal of one stored record. */
export const problemsIn = ({ contract }: EditPlan, resource: Resource, id: string, refusal: Refusal): Problem[] =>
  reasonsFor(refusal, '').map((reason) => ({
    obstacle: obstacleBehind(contract, resource, refusal, reason),
    text: `${resource.name} ${id}: ${reason.path.slice(1) || 'it'} ${reason.message}`,
  }))

function obstacleBehind(contract: Contract, shape: Shape, refusal: Refusal, { path, message }: Violation): Obstacle {
  if (refusal instanceof Duplicate) return { kind: 'value-repeated', shape, field: refusal.field }
  if (!refusal.details.fields) return { kind: refusal.cause === undefined ? 'rule-broken' : 'formula-fails' }
  const place = fieldAt(contract, shape, fromPointer(path))
  if (!place) return { kind: 'key-changed' }
  if (message === 'is required') return { kind: 'value-missing', ...place }
  return { kind: message.startsWith('is not the id of') ? 'reference-broken' : 'value-unfit', ...place }
}

/** The innermost field on a path into a record. */
function fieldAt(
  contract: Contract,
  shape: Shape,
  [name, ...rest]: readonly string[],
): { shape: Shape; field: Field } | undefined {
  const field = name === undefined ? undefined : shape.fields.get(name)
  if (!field) return undefined
  for (let element = elementOf(field.schema); element; element = elementOf(element)) rest.shift()
  const inner = shapeWithin(contract, field.schema)
  return (inner && fieldAt(contract, inner, rest)) ?? { shape, field }
}

/** Throws a Failure that names the problems, if there are any, and the next step for each sort. */
export function refuseIfAny(plan: EditPlan, problems: readonly Problem[]): void {
  if (problems.length === 0) return
  const named = problems.slice(0, MOST_NAMED)
  const lines = [...named.map(({ text }) => text), ...(problems.length > MOST_NAMED ? ['…and more'] : [])]
  const steps = new Set(named.map(({ obstacle }) => nextStep(plan, obstacle)))
  throw new Failure(
    `Stored records break this contract, so nothing was changed:\n${lines.map((line) => `  ${line}`).join('\n')}`,
    [...steps, 'To start without these records, name another store with --db.'].join('\n'),
  )
}
