import { isName, type Node, type NodeOf, nodesIn } from '../syntax.js'

const conjunctsOf = (node: Node): Node[] =>
  node.kind === 'binary' && node.operator === '&&' ? [node.left, node.right].flatMap(conjunctsOf) : [node]

const mentions = (node: Node, name: string): boolean => nodesIn(node).some((inner) => isName(inner, name))

/**
 * Turns `records.Member.exists(m, m.user == caller.id && m.team == self.id)`, which is one query for each `self`, into
 * `self.id in records.Member.map(m, m.user == caller.id, m.team)`, which is one query and a term. That pays only if
 * the request narrows the other records. The result shares no node with the original, so it can be compiled anew.
 */
export function asMembership(exists: NodeOf<'macro'>): NodeOf<'binary'> | undefined {
  const { name, of, variable, body, start, end } = structuredClone(exists)
  const [link, surplus] = conjunctsOf(body).filter((part) => mentions(part, 'self'))
  if (name !== 'exists' || variable === 'self' || mentions(of, 'self')) return undefined
  if (surplus || link?.kind !== 'binary' || link.operator !== '==') return undefined
  const [ours, theirs] = mentions(link.left, 'self') ? [link.left, link.right] : [link.right, link.left]
  if (mentions(ours, variable) || mentions(theirs, 'self')) return undefined
  const rest = conjunctsOf(body).filter((part) => part !== link)
  if (!rest.some((part) => mentions(part, 'caller') || mentions(part, 'params'))) return undefined
  const only = rest.reduce((left, right) => ({ kind: 'binary', operator: '&&', left, right, start, end }))
  const right: Node = { kind: 'macro', name: 'map', of, variable, only, body: theirs, start, end }
  return { kind: 'binary', operator: 'in', left: ours, right, start, end }
}
