import { isList, isObject, isScalar, type Json, type Scalar } from '../../base/json.js'
import { memo, remember } from '../../base/memo.js'
import type { Path } from '../../base/pointer.js'
import { programFor } from '../../expr/programs.js'
import { nodesIn, parseExpression } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import type { Effect } from '../../model/effects.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { resourceOf } from '../exchange/schemas.js'

const known = memo((_: Contract) => new Map<string, Expression[]>())

export const effectsCausedBy = ({ effects }: Contract, resource: string): Effect[] =>
  effects.filter(({ when }) => ifStated(when)?.some((cause) => cause.resource === resource))

/** Every expression that decides something about a resource's records. */
export function expressionsAbout(contract: Contract, resource: string): readonly Expression[] {
  return remember(known(contract), resource, () => {
    const shape = contract.shapes.get(resource)
    const endpoints = contract.endpoints.filter((endpoint) => resourceOf(contract, endpoint) === shape)
    const rows = contract.machines.get(resource)?.transitions ?? []
    const events = contract.events.rules.filter(({ when }) =>
      ifStated(when)?.some((trigger) => trigger.resource === resource),
    )
    return [
      ...[...(shape?.fields.values() ?? [])].map(({ serverSets }) => ifStated(serverSets)),
      ...[...(shape?.mustHold ?? []), ...[...rows, ...endpoints].map(({ guard }) => guard)].map(
        (guard) => ifStated(guard)?.holds,
      ),
      ...[...rows, ...endpoints].flatMap(({ sets }) => (ifStated(sets) ?? []).map(({ value }) => value)),
      ...(shape?.visibleIf ?? []).map((row) => ifStated(row)),
      ...endpoints.map(({ selects }) => ifStated(selects)),
      ...events.map(({ onlyIf }) => ifStated(onlyIf)),
      ...effectsCausedBy(contract, resource).flatMap(({ onlyIf, forEach, selects, sets }) => [
        ...[onlyIf, forEach, selects].map(ifStated),
        ...(ifStated(sets) ?? []).map(({ value }) => value),
      ]),
    ].flatMap((expression) => expression ?? [])
  })
}

/** The resources whose records those expressions search. */
export const searchedBy = (contract: Contract, resource: string): string[] =>
  expressionsAbout(contract, resource).flatMap((expression) =>
    programFor(contract, expression).searches.flatMap((search) => search.resource ?? []),
  )

/** The field names and literals in some expressions, which suggest what values to try and where. */
export interface Hints {
  readonly fields: ReadonlySet<string>
  readonly literals: readonly Scalar[]
}

const hintsIn = memo(({ text }: Expression) => {
  const nodes = nodesIn(parseExpression(text))
  return {
    fields: nodes.flatMap((node) => (node.kind === 'field' ? [node.field] : [])),
    literals: nodes.flatMap((node) => (node.kind === 'literal' && node.value !== null ? [node.value] : [])),
  }
})

export const hintsFrom = (expressions: readonly Expression[]): Hints => ({
  fields: new Set(expressions.flatMap((expression) => hintsIn(expression).fields)),
  literals: expressions.flatMap((expression) => hintsIn(expression).literals),
})

/** Every place in a value, with what stands there. */
export function placesIn(value: Json | undefined, path: Path = []): { path: Path; value: Json }[] {
  if (value === undefined) return []
  const inner = isList(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : []
  return [{ path, value }, ...inner.flatMap(([step, member]) => placesIn(member, [...path, step]))]
}

export const scalarsIn = (value: Json | undefined, fields: ReadonlySet<string>): Scalar[] =>
  placesIn(value).flatMap(({ path, value: inner }) =>
    isScalar(inner) && path.some((step) => fields.has(String(step))) ? [inner] : [],
  )
