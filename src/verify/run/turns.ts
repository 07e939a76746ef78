import { memo } from '../../base/memo.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import type { Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { searchedBy } from '../setup/hints.js'

const MOST_AT_ONCE = 4

/** The resources that the fields of a shape refer to, at any depth. */
export function referredBy(contract: Contract, shape: Shape, seen = new Set<Shape>()): string[] {
  if (seen.has(shape)) return []
  seen.add(shape)
  const within = (schema: Schema): string[] => {
    const [inner, each] = [shapeOf(contract, schema), schema.items ?? schema.additionalProperties]
    return schema.reference ? [schema.reference] : inner ? referredBy(contract, inner, seen) : each ? within(each) : []
  }
  return [...shape.fields.values()].flatMap(({ schema }) => within(schema))
}

/** For each resource, all those that a write to it can bear on, or be refused for: its family. */
export const familiesOf = memo((contract: Contract): ReadonlyMap<string, ReadonlySet<string>> => {
  const families = new Map([...contract.shapes.keys()].map((name) => [name, new Set([name])]))
  for (const shape of contract.shapes.values()) {
    const searched = searchedBy(contract, shape.name)
    const requests = contract.endpoints.flatMap(({ does, request }) =>
      'resource' in does && does.resource === shape.name && 'shape' in request
        ? (contract.shapes.get(request.shape) ?? [])
        : [],
    )
    for (const other of [...[shape, ...requests].flatMap((from) => referredBy(contract, from)), ...searched]) {
      const joined = new Set([...(families.get(shape.name) ?? []), ...(families.get(other) ?? [])])
      for (const name of joined) families.set(name, joined)
    }
  }
  return families
})

/** The resources that a check needs to itself. */
export type Need = ReadonlySet<string> | 'all'

const clash = (a: Need, b: Need): boolean => a === 'all' || b === 'all' || [...a].some((name) => b.has(name))

/** Lets checks run side by side where they cannot disturb each other, and otherwise in the order in which they ask. */
export class Turns {
  readonly #running = new Set<{ need: Need }>()
  #waiting: { need: Need; start: () => void }[] = []

  /** Gives the function that ends the turn. One that has only paused goes to the front. */
  take(need: Need, isResuming = false): Promise<() => void> {
    return new Promise((resolve) => {
      const turn = {
        need,
        start: (): void =>
          resolve(() => {
            this.#running.delete(turn)
            this.#admit()
          }),
      }
      if (isResuming) this.#waiting.unshift(turn)
      else this.#waiting.push(turn)
      this.#admit()
    })
  }

  #admit(): void {
    const blocked = new Set<string>()
    let isBarred = false
    this.#waiting = this.#waiting.filter((turn) => {
      const { need } = turn
      isBarred ||= this.#running.size >= MOST_AT_ONCE
      if (isBarred) return true
      const isFree =
        ![...this.#running].some((other) => clash(other.need, need)) && (blocked.size === 0 || !clash(need, blocked))
      if (isFree) {
        this.#running.add(turn)
        turn.start()
      } else if (need === 'all') isBarred = true
      else for (const name of need) blocked.add(name)
      return !isFree
    })
  }
}
