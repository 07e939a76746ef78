import type { JsonObject } from '../base/json.js'
import type { Collection, Family } from './collections.js'
import { effectOf, firstState, readsAsBeginning, stateProperty } from './effects.js'
import type { Fields } from './fields.js'
import type { Inputs } from './inputs.js'
import { allows, defaultOf, isReadOnly, isRequired, propertyNamed, typeOf, wordsAllowed } from './schemas.js'

/** The rows of a state machine, if only actions change the state. No evidence limits the states that they start from. */
export function proposeStates(fields: Fields, { home, collections }: Family, inputs: Inputs): JsonObject[] | undefined {
  const state = stateProperty(home)
  if (!state) proposeFirstWord(fields, home)
  if (!state || fields.has(state.name)) return undefined
  const actions = collections.flatMap(({ uses }) => uses).filter(({ kind }) => kind === 'action')
  const effects = actions
    .map(({ operation }) => effectOf(operation, home))
    .filter((effect) => effect.state !== undefined)
  const first = firstState(state, new Set(effects.flatMap((effect) => effect.state ?? [])))
  if (first === undefined) return undefined
  if (effects.length === 0 && !isRequired(home.record, state.name) && !readsAsBeginning(first)) return undefined
  fields.evidence.push(`Of the values of ${state.name}, ${first} reads most like a beginning.`)
  const isWritten = !isReadOnly(state.schema) && (inputs.onCreate.has(state.name) || inputs.onChange.has(state.name))
  // In a table of moves, a state such as `?` would read as an open cell.
  const isPlain = wordsAllowed(state.schema).every((word) => /^[A-Za-z][\w.-]*$/.test(word) && !/^tb[cd]$/i.test(word))
  if (isWritten || !isPlain || effects.length === 0) {
    fields.add(state.name, { default: first })
    return undefined
  }
  fields.add(state.name, {}, 'state')
  const from = wordsAllowed(state.schema)
  const unreached = from.filter((word) => word !== first && !effects.some((effect) => effect.state === word))
  if (unreached.length > 0)
    fields.evidence.push(`No action is named after ${unreached.join(' or ')}, so no move leads there.`)
  const moves = new Map(effects.map(({ verb, state: to }) => [verb, { from, move: verb, to }]))
  return [{ move: 'create', to: first }, ...moves.values()]
}

/** Gives a starting value to a state that is any text, from the choices of a filter or from its description. */
function proposeFirstWord(fields: Fields, { record, uses }: Collection): void {
  const state = propertyNamed(
    record,
    ['status', 'state'],
    (one) => typeOf(one) === 'string' && defaultOf(one) === undefined,
  )
  if (!state || fields.has(state.name)) return
  const filters = uses.flatMap(({ operation }) => operation.query).filter(({ name }) => name === state.name)
  const words = filters.flatMap(({ schema, description = '' }) => [
    ...wordsAllowed(schema),
    ...(description.match(/\w+/g) ?? []),
  ])
  const first = words.find((word) => readsAsBeginning(word) && allows(state.schema, word))
  if (first !== undefined) fields.add(state.name, { default: first })
}
