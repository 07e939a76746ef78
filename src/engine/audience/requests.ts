import { isList, type Json, type JsonObject, own } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { compile } from '../../expr/compile.js'
import type { Program } from '../../expr/program.js'
import { programFor, scopeFor } from '../../expr/programs.js'
import { isName, type Node, namesIn, nodesIn, parseExpression } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import type { QueryParameter } from '../../model/endpoints.js'
import type { StatedEndpoint } from '../../model/openness.js'
import type { Resource } from '../../model/resources.js'
import type { Context } from '../context.js'
import { bindingsFor, StoreHost } from '../evaluate.js'
import type { Reader } from './readers.js'

const MOST_QUERIES = 32

/**
 * The `params` of the requests that could ask a reader for this record: the record's own path, with each query that
 * anyone could try.
 */
export async function paramsFor(
  context: Context,
  resource: Resource,
  { endpoint, rules }: Reader,
  self: JsonObject,
): Promise<JsonObject[]> {
  const { contract } = context
  const path: [string, Json][] = [...endpoint.pathFields].map(([name, field]) => [name, own(self, field) ?? null])
  for (const [name, program] of addressesIn(contract)(endpoint)) {
    const bindings = await bindingsFor(context, program, { shape: resource, self })
    path.push([name, await program.evaluate(bindings, new StoreHost(context))])
  }
  const read = rules.flatMap((rule) => [...programFor(contract, rule).fieldsOf('params')])
  // No request has a path with a step missing.
  const isGiven = (name: string): boolean =>
    endpoint.pathSteps.has(name) || path.some(([given, value]) => given === name && value !== null)
  if (read.some((name) => name !== 'version' && endpoint.path.includes(`{${name}}`) && !isGiven(name))) return []
  let all: JsonObject[] = [Object.fromEntries(path)]
  for (const parameter of endpoint.parameters.filter(({ name }) => read.includes(name))) {
    const choices = [...new Set(choicesFor(parameter, self))]
    all = all
      .flatMap((params) => choices.map((value) => ({ ...params, [parameter.name]: value })))
      .slice(0, MOST_QUERIES)
  }
  return all
}

/** The values of a query parameter that anyone could try, and with which the list would still hold the record. */
function choicesFor(parameter: QueryParameter, self: JsonObject): readonly Json[] {
  const usual = parameter.default ?? null
  if (parameter.kind === 'value')
    return [usual, ...(parameter.schema.type === 'boolean' ? [true, false] : (parameter.schema.enum ?? []))]
  if (parameter.kind !== 'filter') return [usual]
  const value = own(self, parameter.field) ?? null
  if (parameter.test === 'is null') return usual === null ? [null, value === null] : [value === null]
  const passing =
    value === null || parameter.test === 'above' || parameter.test === 'below'
      ? []
      : parameter.test === 'one of'
        ? [[value]]
        : isList(value)
          ? value
          : [value]
  return usual === null ? [null, ...passing] : passing
}

/** For each path parameter that is no field, the value of the record that `Selects` equates it with. */
const addressesIn = memo((contract: Contract) =>
  memo(({ selects, path, pathFields, pathSteps }: StatedEndpoint): [string, Program][] => {
    if (!selects) return []
    const scope = { ...scopeFor(contract, selects), result: undefined, selects: false }
    const solve = (parameter: Node, value: Node): [string, Program][] => {
      if (parameter.kind !== 'field' || !isName(parameter.of, 'params')) return []
      const [{ field }, names] = [parameter, namesIn(value)]
      const isKnown = names.length > 0 && names.every((name) => name === 'self' || name === 'caller')
      return isKnown && path.includes(`{${field}}`) && !pathFields.has(field) && !pathSteps.has(field)
        ? [[field, compile(selects, scope, value)]]
        : []
    }
    return nodesIn(parseExpression(selects.text)).flatMap((node) =>
      node.kind === 'binary' && node.operator === '=='
        ? [...solve(node.left, node.right), ...solve(node.right, node.left)]
        : [],
    )
  }),
)
