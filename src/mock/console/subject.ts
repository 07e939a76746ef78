import { isObject, isScalar, type Json, type JsonObject, own } from '../../base/json.js'
import type { Context } from '../../engine/context.js'
import { evaluate } from '../../engine/evaluate.js'
import { rowsFor } from '../../engine/moves.js'
import { callersSearch, entriesIn } from '../../engine/search.js'
import { recordIn } from '../../engine/selection.js'
import { isName, type Node, parseExpression } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import type { Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import type { Term } from '../../model/term.js'
import { propertiesOf } from '../../schema/flatten.js'

const MOST_TRIED = 50

export async function newest(
  context: Context,
  resource: Resource,
  limit = 1,
  terms: readonly Term[] = [],
): Promise<JsonObject[]> {
  const entries = await entriesIn(context, await callersSearch(context, resource, terms), { newestFirst: true, limit })
  return entries.map(([, json]) => recordIn(json))
}

/** What must be true of a record, and perhaps of the input, for the endpoint to act on it. */
export const conditionsOf = (contract: Contract, { does, selects, guard }: Endpoint): Expression[] =>
  [
    ifStated(selects),
    ifStated(guard)?.holds,
    ...(does.kind === 'move' ? rowsFor(contract.machines.get(does.resource), does.move).slice(0, 1) : []).map(
      (row) => row.guard?.holds,
    ),
  ].filter((condition) => condition !== undefined)

/** Picks the record for an example to act on: a recent one that the endpoint would accept, or else the newest. */
export async function subjectFor(
  context: Context,
  endpoint: Endpoint,
  resource: Resource,
): Promise<JsonObject | undefined> {
  const { does } = endpoint
  const machine = context.contract.machines.get(resource.name)
  const from = does.kind === 'move' ? rowsFor(machine, does.move).flatMap((row) => row.from) : []
  const ready: Term[] = machine && from.length > 0 ? [{ field: machine.field, test: 'one of', values: from }] : []
  // A resource may stand under several parents, and a record that was made under one is not found under another.
  const isInReach = (record: JsonObject): boolean =>
    fieldsSelectedBy(endpoint).every((name) => isScalar(own(record, name)))
  const reachable = async (terms: readonly Term[]): Promise<JsonObject[]> =>
    (await newest(context, resource, MOST_TRIED, terms)).filter(isInReach)
  const candidates = await reachable(ready)
  const conditions = conditionsOf(context.contract, endpoint)
  for (const self of candidates) {
    // A condition that needs the input fails here, and so rules no record out.
    const verdicts = conditions
      .map(async (each) => evaluate(context, each, { shape: resource, self, old: self }))
      .map((verdict) => verdict.catch(() => true))
    if (!(await Promise.all(verdicts)).includes(false)) return self
  }
  return candidates[0] ?? (await reachable([]))[0]
}

/** Copies into `input` the values of the record that conditions such as `input.amount == self.total` tie it to. */
export function agreeing(input: Json, schema: Schema, conditions: readonly Expression[], record: JsonObject): Json {
  const ties = conditions.flatMap(({ text }) => tiesIn(parseExpression(text)))
  if (!isObject(input) || ties.length === 0) return input
  const properties = propertiesOf(schema)
  const tied = ties.filter(([member]) => properties.has(member)).map(([member, field]) => [member, own(record, field)])
  // If no tied member is at this level, this object may be a wrapper, so look inside it.
  const inner = [...properties].map(([name, property]) => {
    const member = own(input, name)
    return [name, member && agreeing(member, property, conditions, record)]
  })
  return { ...input, ...Object.fromEntries(tied.length > 0 ? tied : inner) }
}

function tiesIn(node: Node): [member: string, field: string][] {
  if (node.kind !== 'binary') return []
  const { operator, left, right } = node
  if (operator === '&&') return [...tiesIn(left), ...tiesIn(right)]
  const fieldOf = (name: string): string | undefined =>
    [left, right].flatMap((side) => (side.kind === 'field' && isName(side.of, name) ? side.field : []))[0]
  const [member, field] = [fieldOf('input'), fieldOf('self')]
  return ['==', '<=', '>='].includes(operator) && member && field ? [[member, field]] : []
}
