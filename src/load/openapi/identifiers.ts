import { isObject } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Node } from '../yaml/node.js'
import type { Source } from '../yaml/source.js'

/** Whether a file may have an `$id`, a `$self` or an anchor. Most have none, and need not be walked for them. */
export const mayHaveIdentifiers: (source: Source) => boolean = memo(({ text }: Source) =>
  /\$(?:id|self|anchor|dynamicAnchor|recursiveAnchor)["']?\s*:/.test(text),
)

const LITERALS = new Set(['example', 'examples', 'default', 'enum', 'const'])

/** The items and members of a node that may be or hold schemas, which leaves out those that are only data. */
export const subschemasOf = (node: Node): Node[] => [
  ...node.items(),
  ...node.entries().flatMap(([key, member]) => (!LITERALS.has(key) || node.key === 'properties' ? [member] : [])),
]

export const urlOf = (text: string, base: URL): URL | undefined =>
  URL.canParse(text, base.href) ? new URL(text, base) : undefined

/** The address that a schema's `$id`, or a document's `$self`, gives to all that is within it. */
function ownAddress(node: Node, around: URL): URL | undefined {
  const id = (node.get('$id').text ?? (node.parent ? undefined : node.get('$self').text))?.split('#', 1)[0]
  return id ? urlOf(id, around) : undefined
}

/** The address that a reference in `node` is relative to, in a file that was read from `address`. */
export function baseOf(node: Node, address: URL): URL {
  const around = node.parent ? baseOf(node.parent, address) : address
  return ownAddress(node, around) ?? around
}

/** All that has an `$id`, a `$self` or an anchor, by its whole address. */
export function identifiedIn(root: Node, address: URL): Map<string, Node> {
  const found = new Map<string, Node>()
  const note = (href: string, node: Node): unknown => found.has(href) || found.set(href, node)
  const visit = (node: Node, around: URL): void => {
    for (const item of node.items()) visit(item, around)
    if (!isObject(node.value)) return
    const own = ownAddress(node, around)
    if (own) note(own.href, node)
    const base = own ?? around
    // Older drafts wrote an anchor as `$id: '#name'`.
    const anchors = [node.get('$anchor').text, node.get('$dynamicAnchor').text, node.get('$id').text?.split('#')[1]]
    for (const anchor of anchors) if (anchor) note(`${base.href}#${anchor}`, node)
    for (const [key, member] of node.entries()) if (!LITERALS.has(key) || node.key === 'properties') visit(member, base)
  }
  if (mayHaveIdentifiers(root.source)) visit(root, address)
  return found
}
