import { Node } from '../yaml/node.js'
import type { References } from './references.js'

export const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query']

type Inline = (node: Node) => Node

/**
 * The document with each path item, operation and `x-ninefold` in the place of the reference to it, so that an
 * overlay can aim at `$.paths['/pets'].get` however the files are split. A broken reference stays as it is.
 */
export function inlineOperations(references: References): Node {
  const inline =
    (innerFor: (key: string) => Inline | undefined): Inline =>
    (written) => {
      const node = references.resolve(written)
      if (!(node instanceof Node)) return written
      let changed: Map<string, Node> | undefined
      for (const key of node.keys()) {
        const inner = innerFor(key)
        if (!inner) continue
        const before = node.get(key)
        const after = inner(before)
        if (after !== before) changed = (changed ?? new Map(node.entries())).set(key, after)
      }
      return changed ? node.withEntries(changed) : node
    }
  const extension = inline(() => undefined)
  const operation = inline((key) => (key === 'x-ninefold' ? extension : undefined))
  const further = inline(() => operation)
  const pathItem = inline((key) =>
    METHODS.includes(key) ? operation : key === 'additionalOperations' ? further : undefined,
  )
  const pathItems = inline(() => pathItem)
  const inRoot = new Map([
    ['paths', pathItems],
    ['webhooks', pathItems],
    ['x-ninefold', extension],
  ])
  return inline((key) => inRoot.get(key))(references.root)
}
