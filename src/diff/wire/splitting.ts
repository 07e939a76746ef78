import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import type { Alternative } from './alternatives.js'
import { allows, kindOf, valuesOf } from './values.js'
import { constantsOf } from './variants.js'

/** An alternative cut into parts along the lines that divide `others`, since those may share its values among them. */
export function splitLike(whole: Alternative, others: readonly Alternative[]): Alternative[] {
  const [flat, schemas] = [flatten(whole.schema), others.map(({ schema }) => schema)]
  const parts = kindOf(flat) === 'number' ? ranges(flat, schemas) : kinds(flat, schemas)
  return parts.length < 2 ? [] : parts.map((part) => ({ ...whole, schema: { allOf: [whole.schema, part] } }))
}

/** One part for each value of the member by which `others` are told apart. */
function kinds({ properties }: Schema, others: readonly Schema[]): Schema[] {
  for (const name of new Set(others.flatMap(constantsOf).map((one) => one.name))) {
    const values = valuesOf(properties?.get(name) ?? {}) ?? []
    if (values.length > 1) return values.map((value) => ({ properties: new Map([[name, { enum: [value] }]]) }))
  }
  return []
}

const boundsOf = ({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Schema): number[] =>
  [minimum, maximum, exclusiveMinimum, exclusiveMaximum].filter((bound) => typeof bound === 'number')

/** One part for each bound that a number may meet, and one for each stretch between two such. */
function ranges(flat: Schema, others: readonly Schema[]): Schema[] {
  const numbers = others.map(flatten).filter((other) => kindOf(other) === 'number')
  if (numbers.length < 2) return []
  const cuts = [...new Set([flat, ...numbers].flatMap(boundsOf))].sort((a, b) => a - b)
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = flat
  const range = { minimum, maximum, exclusiveMinimum, exclusiveMaximum }
  const stretches = [undefined, ...cuts].flatMap((above, index) => {
    const below = cuts[index]
    const [low, high] = [above ?? (below ?? 0) - 2, below ?? (above ?? 0) + 2]
    const inside = flat.type === 'integer' ? Math.floor(low) + 1 : (low + high) / 2
    const isEmpty = (flat.type === 'integer' && inside >= high) || !allows(range, inside)
    return isEmpty ? [] : [{ exclusiveMinimum: above, exclusiveMaximum: below }]
  })
  return [...cuts.filter((cut) => allows(flat, cut)).map((cut) => ({ enum: [cut] })), ...stretches]
}
