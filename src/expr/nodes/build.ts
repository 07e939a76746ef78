import type { Node, NodeOf } from '../syntax.js'
import { ANY, BYTES } from '../types.js'
import { field, has, index } from './access.js'
import { anyCall } from './any.js'
import { apply, call } from './calls.js'
import { comparison } from './comparisons.js'
import { type Compiled, type Compiler, constant } from './compiler.js'
import { list, literal, map } from './literals.js'
import { andOr, conditional, not } from './logic.js'
import { allRecords, get, isRecords, sequence } from './lookups.js'
import { bind, macro } from './macros.js'
import { name } from './names.js'

/** Checks a node's types and turns it into a closure, in one pass. */
export function build(node: Node, compiler: Compiler): Compiled {
  switch (node.kind) {
    case 'literal':
      return literal(node)
    case 'bytes':
      return constant(BYTES, node.value)
    case 'list':
      return list(node, compiler)
    case 'map':
      return map(node, compiler)
    case 'name':
      return name(node, compiler)
    case 'field':
      return isRecords(node, compiler) ? (allRecords(node, compiler) ?? constant(ANY, null)) : field(node, compiler)
    case 'index':
      return index(node, compiler)
    case 'call':
      return ((!node.target && SPECIAL_CALLS.get(node.name)) || call)(node, compiler)
    case 'macro':
      return macro(node, compiler)
    case 'bind':
      return bind(node, compiler)
    case 'not':
      return not(node, compiler)
    case 'negate':
      return apply('-', [node.operand], node, compiler)
    case 'binary':
      return binary(node, compiler)
    case 'conditional':
      return conditional(node, compiler)
  }
}

const SPECIAL_CALLS = new Map(Object.entries({ has, get, sequence, any: anyCall }))

function binary(node: NodeOf<'binary'>, compiler: Compiler): Compiled {
  const { operator, left, right } = node
  if (operator === '&&' || operator === '||') return andOr(node, compiler)
  if (['+', '-', '*', '/', '%'].includes(operator)) return apply(operator, [left, right], node, compiler)
  return comparison(node, compiler)
}
