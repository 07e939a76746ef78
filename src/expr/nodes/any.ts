import { anyValue } from '../../schema/any-value.js'
import type { Node, NodeOf } from '../syntax.js'
import { ANY, typeOf } from '../types.js'
import type { Compiled, Compiler } from './compiler.js'

/** Compiles `any()`, which gives some value that the field being set allows. */
export function anyCall(node: NodeOf<'call'>, compiler: Compiler): Compiled {
  const { result } = compiler.scope
  if (node.args.length > 0) {
    const hint = 'To test the items of a list, write list.exists(x, …).'
    return compiler.report('expression-type', node, 'any() takes no arguments.', hint)
  }
  // Its place reports that nothing stores the value.
  if (!result) return { type: ANY, run: () => null }
  if ((result.items ?? result).reference !== undefined) {
    const hint = 'Set it from another field, or let the client send it.'
    return compiler.report('expression-type', node, 'any() cannot give the id of a record.', hint)
  }
  return {
    type: typeOf(compiler.contract, result),
    run: ({ host }) => anyValue(result, { random: host.random, now: host.now }),
  }
}

export const isAnyCall = (node: Node): boolean => node.kind === 'call' && !node.target && node.name === 'any'

/** The nodes whose value is that of the whole expression: itself, or the branches of its `? :`. */
export const resultsOf = (node: Node): Node[] =>
  node.kind === 'conditional' ? [node.whenTrue, node.whenFalse].flatMap(resultsOf) : [node]
