import { memo } from '../../base/memo.js'
import { handledMovesOf } from '../../model/consequences.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import { isOpenIn, isServerOwned, type Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { isRead } from '../exchange/message.js'
import { callerKeyOf } from '../oracle/caller-records.js'
import { predictable } from './endpoints.js'
import { effectsCausedBy, searchedBy } from './hints.js'

const DEEPEST = 3

/** A resource that a shape refers to. */
export interface Referred {
  readonly resource: string
  /** Whether a value of the shape must refer to one. */
  readonly isNeeded: boolean
  readonly isSetByServer: boolean
  /** Whether the server sets it to the caller's id or tenant. */
  readonly isOfCaller?: boolean
}

/** What the fields of a shape refer to, and those of the shapes inside it. */
export function referredBy(contract: Contract, shape: Shape, depth = 0): Referred[] {
  return [...shape.fields.values()].flatMap((field) => {
    const within = (schema: Schema): Referred[] => {
      const [inner, each] = [shapeOf(contract, schema), schema.items ?? schema.additionalProperties]
      if (schema.reference) return [{ resource: schema.reference, isNeeded: !schema.nullable, isSetByServer: false }]
      if (each) return within(each)
      return inner && depth < DEEPEST ? referredBy(contract, inner, depth + 1) : []
    }
    return within(field.schema).map(({ resource, isNeeded, isSetByServer }) => ({
      resource,
      isNeeded: isNeeded && (field.required || isOpenIn(field, 'required')),
      isSetByServer: isSetByServer || isServerOwned(field),
      isOfCaller: callerKeyOf(field) !== undefined,
    }))
  })
}

/** For each resource, all those that a write to it can bear on, or be refused for: its family. */
export const familiesOf = memo((contract: Contract): ReadonlyMap<string, ReadonlySet<string>> => {
  const names = [...contract.shapes.keys()]
  // A handler may write to any resource.
  const isHandled =
    handledMovesOf(contract).length > 0 ||
    predictable(contract).some((endpoint) => endpoint.handler !== undefined && !isRead(endpoint))
  const all = new Set(names)
  const families = new Map(names.map((name) => [name, isHandled ? all : new Set([name])]))
  if (isHandled) return families
  for (const shape of contract.shapes.values()) {
    const searched = searchedBy(contract, shape.name)
    const requests = contract.endpoints.flatMap(({ does, request }) =>
      'resource' in does && does.resource === shape.name && 'shape' in request
        ? (contract.shapes.get(request.shape) ?? [])
        : [],
    )
    for (const other of [
      ...[shape, ...requests].flatMap((from) => referredBy(contract, from).map(({ resource }) => resource)),
      ...searched,
      ...effectsCausedBy(contract, shape.name).flatMap(({ does }) => ifStated(does)?.resource ?? []),
    ]) {
      const joined = new Set([...(families.get(shape.name) ?? []), ...(families.get(other) ?? [])])
      for (const name of joined) families.set(name, joined)
    }
  }
  return families
})
