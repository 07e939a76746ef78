import { analyse } from '../expr/analyse.js'
import { type Place, placesOf } from '../expr/places.js'
import { isName, type Node, type NodeOf, nodesIn, parseExpression } from '../expr/syntax.js'
import type { Type } from '../expr/types.js'
import type { Contract } from '../model/contract.js'
import type { Expression, Template } from '../model/expression.js'
import type { Shape } from '../model/resources.js'
import { defaultVersionOf, membersIn } from '../model/versions.js'
import type { Comparison } from './comparison.js'
import { entails, isSame } from './meaning.js'
import type { Names } from './names.js'

/** An expression of a cell, or one that stands in a template. */
export type Written = Expression | { readonly text: string; readonly template: Template }

/**
 * Whether two expressions are the same but for spacing, quotes, brackets, the names of variables, renamed fields and
 * the order of operands.
 */
export function isSameExpression(comparison: Comparison, before: Written, after: Written): boolean {
  return (comparison.names.areKept && before.text === after.text) || isSame(...treesOf(comparison, before, after))
}

/** Whether the new condition is provably true wherever the old one is, and the other way round. */
export function relate(
  comparison: Comparison,
  before: Written,
  after: Written,
): Record<'admitsAll' | 'admitsNoMore', boolean> {
  if (comparison.names.areKept && before.text === after.text) return { admitsAll: true, admitsNoMore: true }
  const [old, fresh] = treesOf(comparison, before, after)
  return { admitsAll: entails(old, fresh), admitsNoMore: entails(fresh, old) }
}

/** The trees of an old and a new expression, both in the names of the new contract. */
export function treesOf({ before, after, names }: Comparison, old: Written, fresh: Written): [Node, Node] {
  if (names.areKept) return [parseExpression(old.text), parseExpression(fresh.text)]
  return [inNewNames(before, old, names), inNewNames(after, fresh)]
}

/**
 * Parses an expression, and renames its fields as the new contract does. Types say whose field a name is, so a rename
 * in one shape leaves the same name in another alone.
 */
function inNewNames(contract: Contract, written: Written, names?: Names): Node {
  const place = placesOf(contract).get('template' in written ? written.template : written)
  if (!place) return parseExpression(written.text)
  const { tree, typeAt } = analyse(written.text, place.scope())
  const newName = (of: Node, name: string): string => {
    if (isName(of, 'records')) return names?.shape(name) ?? name
    const [first = name, ...others] = ownersOf(contract, place, of, typeAt(of)).flatMap((shape) => {
      const field = fieldRead(contract, shape, name)
      return field === undefined ? [] : [names?.field(shape.name, field) ?? field]
    })
    return others.every((other) => other === first) ? first : name
  }
  // Others may hold the same tree, so the names go into a copy, whose nodes come in the same order.
  const copy = structuredClone(tree)
  const copies = nodesIn(copy)
  for (const [index, node] of nodesIn(tree).entries()) {
    const copied = copies[index] as Node
    if (node.kind === 'field') Object.assign(copied, { field: newName(node.of, node.field) })
    else if (node.kind === 'index' && isText(node.index))
      Object.assign(copied, { index: { ...node.index, value: newName(node.of, node.index.value) } })
  }
  return copy
}

const isText = (node: Node): node is NodeOf<'literal'> & { value: string } =>
  node.kind === 'literal' && typeof node.value === 'string'

/** The shapes that a value may have. `self` has several in a body that all events share. */
function ownersOf({ shapes }: Contract, place: Place, node: Node, { schema }: Type): Shape[] {
  const own = shapes.get(schema.title ?? '')
  if (own || node.kind !== 'name') return own ? [own] : []
  return (place.scope().names.get(node.name)?.anyOf ?? []).flatMap(
    // A request that OpenAPI declares has the record's fields, by their names.
    ({ title = '' }) => shapes.get(title) ?? (node.name === 'input' ? place.shape : undefined) ?? [],
  )
}

/** The field that a name reads. An event's body may also call a field by its name in the version of events. */
function fieldRead(contract: Contract, shape: Shape, name: string): string | undefined {
  if (shape.fields.has(name)) return name
  const member = membersIn(contract, shape, contract.events.version ?? defaultVersionOf(contract)).get(name)
  return member && 'field' in member ? member.field.name : undefined
}
